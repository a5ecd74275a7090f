//! Conservative time management, exact also with a lookahead of zero.
//!
//! Each regulating federate has a [`Bound`] below which it will stamp no more messages. A request
//! that is still pending raises it already, or two federates would wait for each other for ever.
//! A constrained federate is granted a time once the bounds of all the others allow it.

use prost::Message;

use super::delivery::Postmark;
use super::federation::{Federate, FederateId, Federation};
use super::outcome::{Reply, Result, exception, raise};
use crate::hla::federate::{Advance, TimeType};
use crate::hla::fom::Order;
use crate::hla::protocol::callbacks::Notice;
use crate::hla::protocol::calls::{Perhaps, Queried};
use crate::hla::protocol::values::{One, Opaque};

/// A time or an interval as its eight bytes. Neither is ever negative, and then the bytes of a
/// float are in the same order as its value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Time(i64);

impl Time {
    const ZERO: Self = Self(0);
    const END: Self = Self(i64::MAX);

    pub(super) fn encode(self) -> Opaque {
        Opaque { data: self.0.to_be_bytes().to_vec() }
    }

    fn decode(bytes: &Opaque, kind: TimeType, fault: &str) -> Result<Self> {
        let time = bytes.data[..].try_into().ok().and_then(|bytes| match kind {
            TimeType::Integer => Some(i64::from_be_bytes(bytes)).filter(|time| *time >= 0),
            TimeType::Float => Some(f64::from_be_bytes(bytes))
                .filter(|time| *time >= 0.0)
                .map(|time| time.abs().to_bits() as i64),
        });
        let details = || format!("that is no {} from zero on", kind.name());
        time.map(Self).ok_or_else(|| exception(fault, details()))
    }

    fn float(self) -> f64 {
        f64::from_bits(self.0 as u64)
    }

    fn plus(self, interval: Self, kind: TimeType) -> Self {
        Self(match kind {
            TimeType::Integer => self.0.saturating_add(interval.0),
            TimeType::Float => (self.float() + interval.float()).to_bits() as i64,
        })
    }

    fn shown(self, kind: TimeType) -> String {
        match kind {
            TimeType::Integer => self.0.to_string(),
            TimeType::Float => self.float().to_string(),
        }
    }
}

/// No message is stamped before `time`, nor with it if that instant is closed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Bound {
    time: Time,
    is_closed: bool,
}

#[derive(Clone, Copy)]
struct Request {
    /// What the others' bounds must reach.
    goal: Bound,
    stops_at_message: bool,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Advance,
    Regulation,
    Constraint,
}

#[derive(Default)]
pub(super) struct Clock {
    /// What was last granted.
    now: Bound,
    /// Present from the request to regulate on, since others must not run ahead meanwhile.
    lookahead: Option<Time>,
    /// What others may already have been granted on. The bound never falls below it.
    promised: Bound,
    request: Option<Request>,
    pub(super) is_constrained: bool,
    is_asynchronous: bool,
}

impl Clock {
    /// Whether receive-order messages are delivered now.
    pub(super) fn takes_unordered(&self) -> bool {
        !self.is_constrained || self.is_asynchronous || self.request.is_some()
    }

    pub(super) fn time_reply(&self) -> Reply {
        One { value: self.now.time.encode() }.encode_to_vec()
    }

    pub(super) fn lookahead_reply(&self) -> Result<Reply> {
        Ok(One { value: self.lookahead()?.encode() }.encode_to_vec())
    }

    fn lookahead(&self) -> Result<Time> {
        self.lookahead.ok_or_else(|| exception("TimeRegulationIsNotEnabled", "enable it first"))
    }

    /// The bound on its messages once it has reached `place`, if it is regulating.
    fn bound_at(&self, place: Bound, kind: TimeType) -> Option<Bound> {
        let lookahead = self.lookahead?;
        let is_closed = place.is_closed && lookahead == Time::ZERO;
        Some(Bound { time: place.time.plus(lookahead, kind), is_closed }.max(self.promised))
    }

    fn check_idle(&self) -> Result<()> {
        let fault = match self.request.map(|request| request.purpose) {
            Some(Purpose::Advance) => "InTimeAdvancingState",
            Some(Purpose::Regulation) => "RequestForTimeRegulationPending",
            Some(Purpose::Constraint) => "RequestForTimeConstrainedPending",
            None => return Ok(()),
        };
        raise(fault, "wait for the earlier request to be granted")
    }
}

impl Federate {
    /// Where its pending request would take it now, or else where it is.
    fn destination(&self) -> Bound {
        let Some(request) = self.clock.request else { return self.clock.now };
        let message = self.mailbox.earliest().filter(|_| request.stops_at_message);
        Bound { time: request.goal.time.min(message.unwrap_or(Time::END)), ..request.goal }
    }

    fn grant(&mut self, purpose: Purpose) {
        let place = self.destination();
        self.mailbox.deliver_until(place.time);
        self.clock.now = self.clock.now.max(place);
        self.clock.request = None;
        self.clock.is_constrained |= purpose == Purpose::Constraint;
        let notice = match purpose {
            Purpose::Advance => Notice::Granted,
            Purpose::Regulation => Notice::Regulating,
            Purpose::Constraint => Notice::Constrained,
        };
        self.mailbox.notify(notice(One { value: self.clock.now.time.encode() }));
    }
}

impl Federation {
    /// Grants every request that can be. A grant moves no bound, so one pass finds them all.
    pub(super) fn grant(&mut self) {
        let due = self.federates.iter().filter_map(|(id, federate)| {
            let purpose = federate.clock.request?.purpose;
            let waits = federate.clock.is_constrained || purpose == Purpose::Constraint;
            let bound = self.bound_on(*id).filter(|_| waits);
            bound.is_none_or(|bound| federate.destination() <= bound).then_some((*id, purpose))
        });
        for (id, purpose) in due.collect::<Vec<_>>() {
            self.federate(id).grant(purpose);
        }
    }

    /// The least of the other federates' bounds. One that waits for its next message may yet be
    /// woken earlier, but only by a message that is itself within these bounds.
    fn bound_on(&self, id: FederateId) -> Option<Bound> {
        (self.federates.iter().filter(|(other, _)| **other != id))
            .filter_map(|(_, other)| other.clock.bound_at(other.destination(), self.time_type))
            .min()
    }

    pub(super) fn bound_reply(&self, id: FederateId) -> Reply {
        let value = self.bound_on(id).map(|bound| bound.time.encode());
        Queried { result: Perhaps { is_valid: value.is_some(), value } }.encode_to_vec()
    }

    /// Checks the stamp of a message that the federate would like to send in `order`.
    pub(super) fn postmark(
        &self,
        id: FederateId,
        stamp: Option<&Opaque>,
        order: Order,
    ) -> Result<Postmark> {
        let (Federate { name, clock, .. }, kind) = (&self.federates[&id], self.time_type);
        let stamp = stamp.map(|it| Time::decode(it, kind, "InvalidLogicalTime")).transpose()?;
        let bound = clock.bound_at(clock.request.map_or(clock.now, |it| it.goal), kind);
        let order = match (stamp, bound, order) {
            (Some(time), Some(bound), Order::Timestamp) => {
                if (Bound { time, is_closed: false }) < bound {
                    let (time, least) = (time.shown(kind), bound.time.shown(kind));
                    let rule = if bound.is_closed { "after" } else { "at least" };
                    let details = format!("the stamp is {time}, and must be {rule} {least}");
                    return raise("InvalidLogicalTime", details);
                }
                Order::Timestamp
            }
            _ => Order::Receive,
        };
        Ok(Postmark { sender: name.clone(), stamp, order })
    }

    pub(super) fn advance(&mut self, id: FederateId, time: &Opaque, how: Advance) -> Result<()> {
        let kind = self.time_type;
        let time = Time::decode(time, kind, "InvalidLogicalTime")?;
        let clock = &self.federate(id).clock;
        clock.check_idle()?;
        if time < clock.now.time {
            let (time, now) = (time.shown(kind), clock.now.time.shown(kind));
            return raise("LogicalTimeAlreadyPassed", format!("{time} is before {now}"));
        }
        let is_closed = matches!(how, Advance::Complete | Advance::NextMessage);
        let stops_at_message = matches!(how, Advance::NextMessage | Advance::NextMessageAvailable);
        let goal = Bound { time, is_closed };
        self.request(id, Request { goal, stops_at_message, purpose: Purpose::Advance });
        Ok(())
    }

    pub(super) fn enable_regulation(&mut self, id: FederateId, lookahead: &Opaque) -> Result<()> {
        let lookahead = Time::decode(lookahead, self.time_type, "InvalidLookahead")?;
        // A latecomer starts where it can send nothing into another federate's past.
        let constrained = (self.federates.iter())
            .filter(|(other, federate)| **other != id && federate.clock.is_constrained);
        let reached = constrained.map(|(_, other)| other.clock.now).max().unwrap_or_default();
        let clock = &mut self.federate(id).clock;
        clock.check_idle()?;
        if clock.lookahead.is_some() {
            return raise("TimeRegulationAlreadyEnabled", "the federate is regulating already");
        }
        (clock.lookahead, clock.promised) = (Some(lookahead), reached.max(clock.now));
        let goal = Bound { time: clock.promised.time, is_closed: false };
        self.request(id, Request { goal, stops_at_message: false, purpose: Purpose::Regulation });
        Ok(())
    }

    pub(super) fn disable_regulation(&mut self, id: FederateId) -> Result<()> {
        let clock = &mut self.federate(id).clock;
        clock.lookahead()?;
        clock.lookahead = None;
        self.grant();
        Ok(())
    }

    pub(super) fn enable_constrained(&mut self, id: FederateId) -> Result<()> {
        let clock = &self.federate(id).clock;
        clock.check_idle()?;
        if clock.is_constrained {
            return raise("TimeConstrainedAlreadyEnabled", "the federate is constrained already");
        }
        let goal = clock.now;
        self.request(id, Request { goal, stops_at_message: false, purpose: Purpose::Constraint });
        Ok(())
    }

    pub(super) fn disable_constrained(&mut self, id: FederateId) -> Result<()> {
        let federate = self.federate(id);
        if !std::mem::take(&mut federate.clock.is_constrained) {
            return raise("TimeConstrainedIsNotEnabled", "enable it first");
        }
        federate.mailbox.deliver_held();
        federate.mailbox.deliver_until(Time::END);
        self.grant();
        Ok(())
    }

    pub(super) fn set_asynchronous(&mut self, id: FederateId, is_on: bool) -> Result<()> {
        let federate = self.federate(id);
        if std::mem::replace(&mut federate.clock.is_asynchronous, is_on) == is_on {
            let state = if is_on { "Enabled" } else { "Disabled" };
            return raise(&format!("AsynchronousDeliveryAlready{state}"), "nothing would change");
        }
        federate.mailbox.deliver_held();
        Ok(())
    }

    fn request(&mut self, id: FederateId, request: Request) {
        let federate = self.federate(id);
        federate.clock.request = Some(request);
        federate.mailbox.deliver_held();
        self.grant();
    }
}
