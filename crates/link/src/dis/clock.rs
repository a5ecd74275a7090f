//! From timestamps, which wrap every hour and start anywhere, to one clock for all senders.

use std::collections::BTreeMap;

use super::layout::{HOUR, STAMP_UNIT};
use crate::exercise::Identifier;

/// Seconds by which a step of a sender's clock may differ from that between the arrivals. Within
/// this it is believed, so that an exercise may run faster or slower than real time.
const GREATEST_SKEW: f64 = 30.0;
/// Seconds by which a PDU may be older than the one before it. More means a restarted sender.
const GREATEST_DISORDER: f64 = 3.0;
/// A clock that runs at less than this share of real time is no clock: many tools stamp a constant.
const SLOWEST: f64 = 0.01;
/// Seconds within which two arrivals may be copies of one PDU, and of one frame of a simulator.
const COPY: f64 = 0.002;
const FRAME: f64 = 0.5;

/// A PDU's timestamp, and the seconds at which it arrived.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub(super) stamp: u32,
    pub(super) arrival: f64,
}

impl Reading {
    /// Seconds since an earlier reading by the stamps, and by the arrivals, which count the hours.
    fn since(self, earlier: Self) -> (f64, f64) {
        let gap = self.arrival - earlier.arrival;
        let step = (f64::from(self.stamp >> 1) - f64::from(earlier.stamp >> 1)) * STAMP_UNIT;
        (step + ((gap - step) / HOUR).round() * HOUR, gap)
    }

    /// Whether the stamps have stood still, if more than `least` seconds have passed.
    fn has_stalled(self, earlier: Self, least: f64) -> Option<bool> {
        let (step, gap) = self.since(earlier);
        (gap > least).then_some(step.abs() < SLOWEST * gap)
    }
}

#[derive(Clone, Copy, Debug)]
struct Sender {
    latest: Reading,
    time: f64,
    has_stalled: bool,
}

/// Follows each sender's stamps from the time at which its first PDU arrived, since they are free
/// of the network's jitter. Where they make no sense, it follows the arrivals.
#[derive(Debug, Default)]
pub(super) struct Clock {
    senders: BTreeMap<(u16, u16), Sender>,
    /// Seconds by which the latest state's time was ahead of its arrival.
    lead: f64,
}

impl Clock {
    /// The time of an entity's state, given the reading of its state before.
    pub(super) fn of_state(
        &mut self,
        id: Identifier,
        now: Reading,
        before: Option<Reading>,
    ) -> f64 {
        let first = Sender { latest: now, time: now.arrival + self.lead, has_stalled: false };
        let sender = self.senders.entry((id.site, id.application)).or_insert(first);
        let has_stalled = before.and_then(|before| now.has_stalled(before, COPY));
        sender.has_stalled =
            (has_stalled.or(now.has_stalled(sender.latest, FRAME))).unwrap_or(sender.has_stalled);
        (sender.time, sender.latest) = (sender.time_of(now), now);
        self.lead = sender.time - now.arrival;
        sender.time
    }

    /// The time of any other PDU. Those do not set a sender's clock.
    pub(super) fn of_event(&self, id: Identifier, now: Reading) -> f64 {
        let sender = self.senders.get(&(id.site, id.application));
        sender.map_or(now.arrival + self.lead, |sender| sender.time_of(now))
    }
}

impl Sender {
    fn time_of(&self, now: Reading) -> f64 {
        let (step, gap) = now.since(self.latest);
        let is_believed = step > -GREATEST_DISORDER && (step - gap).abs() < GREATEST_SKEW;
        self.time + if is_believed && !self.has_stalled { step } else { gap }
    }
}
