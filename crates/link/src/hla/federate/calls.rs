//! Pairing calls with their answers, and queuing the callbacks that arrive in between.

use std::fmt::Display;
use std::time::{Duration, Instant};

use prost::Message as _;

use super::objects::REQUEST_UPDATE;
use super::types::Handle;
use super::{
    AttributeHandle, Callback, ClassHandle, Federate, FederateHandle, InteractionHandle,
    ObjectHandle, ParameterHandle, Result, RtiError,
};
use crate::hla::protocol::callbacks::{CallbackRequest, Notice};
use crate::hla::protocol::calls::{Answer, Call, CallRequest, CallResponse};
use crate::hla::protocol::frame::{Frame, Kind};
use crate::hla::protocol::values::{Opaque, Values};

/// Pipelining pauses at this many unanswered calls, so that a slow RTI slows the sender.
const MOST_UNANSWERED: usize = 4096;

/// The answer to a call, by its sequence number. Most calls have nothing to say in theirs.
type Answered = (u32, Result<Option<Answer>>);

impl Federate {
    pub(super) fn post(&mut self, purpose: &'static str, call: Call) -> Result<u32> {
        let number = self.session.call(&CallRequest { call: Some(call) }.encode_to_vec())?;
        self.unanswered.insert(number, purpose);
        Ok(number)
    }

    pub(super) fn pipeline(&mut self, purpose: &'static str, call: Call) -> Result<()> {
        if self.unanswered.len() >= MOST_UNANSWERED {
            self.insist("the RTI to answer", |it| it.unanswered.len() < MOST_UNANSWERED / 2)?;
        }
        self.post(purpose, call).map(drop)
    }

    pub(super) fn call(&mut self, purpose: &'static str, call: Call) -> Result<Option<Answer>> {
        // An earlier call's exception must not be taken for this one's.
        self.sync()?;
        let number = self.post(purpose, call)?;
        let (start, waited) = (Instant::now(), self.options.patience);
        while start.elapsed() < waited {
            let left = waited.saturating_sub(start.elapsed());
            if let Some(answer) = self.receive(left, Some(number))? {
                return answer;
            }
        }
        Err(RtiError::TimedOut { what: format!("the RTI to {purpose}"), waited })
    }

    /// Makes a call whose outcome comes as a callback, and waits for that.
    pub(super) fn confirm(&mut self, purpose: &'static str, call: Call) -> Result<bool> {
        self.confirmed = None;
        self.call(purpose, call)?;
        self.insist(format_args!("the RTI to {purpose}"), |it| it.confirmed.is_some())?;
        Ok(self.confirmed == Some(true))
    }

    pub(super) fn insist(&mut self, what: impl Display, done: fn(&Self) -> bool) -> Result<()> {
        let waited = self.options.patience;
        match self.wait_until(waited, done)? {
            true => Ok(()),
            false => Err(RtiError::TimedOut { what: what.to_string(), waited }),
        }
    }

    pub(super) fn wait_until(&mut self, limit: Duration, done: fn(&Self) -> bool) -> Result<bool> {
        let start = Instant::now();
        let mut is_over = false;
        loop {
            if let Some(refusal) = self.refusal.take() {
                return Err(refusal);
            }
            if done(self) || is_over {
                return Ok(done(self));
            }
            self.receive(limit.saturating_sub(start.elapsed()), None)?;
            is_over = start.elapsed() >= limit;
        }
    }

    /// Takes in all that has arrived, and gives the answer to the `awaited` call if it was there.
    fn receive(
        &mut self,
        wait: Duration,
        awaited: Option<u32>,
    ) -> Result<Option<Result<Option<Answer>>>> {
        let mut found = None;
        for frame in self.session.receive(wait)? {
            if frame.kind == Kind::Callback {
                self.take_callback(&frame.payload)?;
                continue;
            }
            match self.read_answer(&frame)? {
                (number, answer) if Some(number) == awaited => found = Some(answer),
                (_, Err(refusal)) => drop(self.refusal.get_or_insert(refusal)),
                (_, Ok(_)) => {}
            }
        }
        Ok(found)
    }

    fn read_answer(&mut self, frame: &Frame) -> Result<Answered> {
        let number = frame.word(0).ok_or_else(|| self.garbled("an answer"))?;
        let response =
            CallResponse::decode(&frame.payload[4..]).map_err(|_| self.garbled("an answer"))?;
        let call = self.unanswered.remove(&number).unwrap_or("carry out a call");
        let answer = match response.answer {
            // Any object may go while a request about it is under way.
            Some(Answer::Exception(raised))
                if call == REQUEST_UPDATE && raised.name == "ObjectInstanceNotKnown" =>
            {
                Ok(None)
            }
            Some(Answer::Exception(raised)) => {
                Err(RtiError::Refused { call, exception: raised.name, details: raised.details })
            }
            answer => Ok(answer),
        };
        Ok((number, answer))
    }

    fn take_callback(&mut self, bytes: &[u8]) -> Result<()> {
        let request = CallbackRequest::decode(bytes).map_err(|_| self.garbled("a callback"))?;
        // Advisories, and services that this federate takes no part in, decode to nothing.
        let Some(notice) = request.notice else { return Ok(()) };
        let callback = match notice {
            Notice::ConnectionLost(why) | Notice::Resigned(why) => {
                return Err(self.session.give_up(format!("it dismissed us: {}", why.text)));
            }
            Notice::Reserved(_) | Notice::NotReserved(_) => {
                self.confirmed = Some(matches!(notice, Notice::Reserved(_)));
                return Ok(());
            }
            Notice::Regulating(time) | Notice::Constrained(time) => {
                (self.time, self.confirmed) = (self.decode_time(&time.value)?, Some(true));
                return Ok(());
            }
            Notice::Granted(time) => {
                (self.time, self.is_advancing) = (self.decode_time(&time.value)?, false);
                Callback::Granted { time: self.time }
            }
            Notice::Discover(found) => Callback::Discovered {
                object: ObjectHandle(self.decode_handle(&found.object)?),
                class: ClassHandle(self.decode_handle(&found.class)?),
                name: found.name,
                owner: FederateHandle(self.decode_handle(&found.producer)?),
            },
            Notice::Reflect(message) | Notice::ReflectWithTime(message) => Callback::Reflected {
                object: ObjectHandle(self.decode_handle(&message.of)?),
                values: self.decode_values(message.values, AttributeHandle)?,
                tag: message.tag,
                time: self.stamp(message.time)?,
            },
            Notice::Receive(message) | Notice::ReceiveWithTime(message) => Callback::Received {
                interaction: InteractionHandle(self.decode_handle(&message.of)?),
                values: self.decode_values(message.values, ParameterHandle)?,
                tag: message.tag,
                time: self.stamp(message.time)?,
            },
            Notice::Remove(removal) | Notice::RemoveWithTime(removal) => Callback::Removed {
                object: ObjectHandle(self.decode_handle(&removal.object)?),
                time: self.stamp(removal.time)?,
            },
            Notice::Provide(request) => Callback::UpdateRequested {
                object: ObjectHandle(self.decode_handle(&request.of)?),
                attributes: (request.attributes.handles.iter())
                    .map(|handle| self.decode_handle(handle).map(AttributeHandle))
                    .collect::<Result<_>>()?,
            },
        };
        self.callbacks.push_back(callback);
        Ok(())
    }

    fn decode_values<T>(&self, values: Values, of: fn(Handle) -> T) -> Result<Vec<(T, Vec<u8>)>> {
        let values = values.values.into_iter();
        values.map(|value| Ok((of(self.decode_handle(&value.of)?), value.bytes))).collect()
    }

    fn stamp(&self, time: Option<Opaque>) -> Result<Option<f64>> {
        time.map(|time| self.decode_time(&time)).transpose()
    }

    /// Ends the session, since nothing that follows a message that makes no sense can be trusted.
    pub(super) fn garbled(&self, what: &str) -> RtiError {
        self.session.give_up(format!("cannot make sense of {what} that it sent"))
    }
}
