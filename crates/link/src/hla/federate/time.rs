//! Time management, in seconds whichever way the federation counts.

use super::{Advance, Federate, Result, TimeType};
use crate::hla::protocol::calls::{Answer, Call};
use crate::hla::protocol::values::{Empty, One, Opaque};

impl Federate {
    /// The logical time that was last granted.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Makes others wait for this federate. Gives its logical time, which in a federation under
    /// way is that of the others; that instant may already be closed to new messages.
    pub fn enable_regulation(&mut self, lookahead: f64) -> Result<f64> {
        let call = Call::EnableRegulation(One { value: self.encode_time(lookahead) });
        self.confirm("regulate time", call).map(|_| self.time)
    }

    /// Makes this federate wait for others, and get messages in the order of their stamps.
    pub fn enable_constrained(&mut self) -> Result<f64> {
        self.confirm("constrain time", Call::EnableConstrained(Empty {})).map(|_| self.time)
    }

    /// Lets others advance without this federate.
    pub fn disable_regulation(&mut self) -> Result<()> {
        self.call("stop regulating time", Call::DisableRegulation(Empty {})).map(drop)
    }

    /// Lets a constrained federate get receive-order messages also while it is not advancing.
    pub fn enable_asynchronous_delivery(&mut self) -> Result<()> {
        self.call("deliver asynchronously", Call::EnableAsynchronous(Empty {})).map(drop)
    }

    /// The time up to which the other federates let this one advance (GALT), if any regulates.
    pub fn time_bound(&mut self) -> Result<Option<f64>> {
        match self.call("tell the time bound", Call::QueryBound(Empty {}))? {
            Some(Answer::QueryBound(answer)) if answer.result.is_valid => {
                self.decode_time(&answer.result.value.unwrap_or_default()).map(Some)
            }
            Some(Answer::QueryBound(_)) => Ok(None),
            _ => Err(self.garbled("the time bound")),
        }
    }

    /// Asks for a later time; [`Callback::Granted`](super::Callback::Granted) follows. Pipelined.
    pub fn request_advance(&mut self, time: f64, how: Advance) -> Result<()> {
        let call = match how {
            Advance::Complete => Call::Advance,
            Advance::Available => Call::AdvanceAvailable,
            Advance::NextMessage => Call::NextMessage,
            Advance::NextMessageAvailable => Call::NextMessageAvailable,
        };
        self.pipeline("advance time", call(One { value: self.encode_time(time) }))?;
        self.is_advancing = true;
        Ok(())
    }

    /// Asks for a later time and waits for the grant, whose time it gives. The messages that came
    /// with it, and the grant itself, are then in the queue of callbacks.
    pub fn advance(&mut self, time: f64, how: Advance) -> Result<f64> {
        self.request_advance(time, how)?;
        let awaited = format_args!("logical time {time}, which another federate is holding back");
        self.insist(awaited, |federate| !federate.is_advancing).map(|()| self.time)
    }

    pub(super) fn encode_time(&self, seconds: f64) -> Opaque {
        let bytes = match self.time_type {
            TimeType::Float => seconds.to_be_bytes(),
            TimeType::Integer => {
                ((seconds * self.options.ticks_per_second).round() as i64).to_be_bytes()
            }
        };
        Opaque { data: bytes.to_vec() }
    }

    pub(super) fn decode_time(&self, time: &Opaque) -> Result<f64> {
        let bytes = time.data[..].try_into().map_err(|_| self.garbled("a logical time"))?;
        Ok(match self.time_type {
            TimeType::Float => f64::from_be_bytes(bytes),
            TimeType::Integer => i64::from_be_bytes(bytes) as f64 / self.options.ticks_per_second,
        })
    }
}
