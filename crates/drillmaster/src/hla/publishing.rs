//! Putting a scenario's own entities into a federation.

use drillmaster_link::exercise::{Exercise, ExerciseError, Message, Oddities, Stamped};
use drillmaster_link::hla::federation::Participant;

use super::site::Site;
use super::{HlaOptions, failed};
use crate::Result;

struct Publishing {
    participant: Participant,
    /// The programs that were started for the federation, which end after we have left.
    _site: Site,
}

/// Joins a federation as an exercise for a [`Member`](crate::exercise::Member), whose clock runs at
/// most `speed` times as fast as the wall's.
pub(crate) fn publish(options: &HlaOptions, speed: f64) -> Result<Box<dyn Exercise>> {
    let mut settings = options.only_settings()?;
    settings.speed = speed;
    let site = Site::open(options, vec![settings])?.remove(0);
    let participant = Participant::join(&site.settings).map_err(failed)?;
    Ok(Box::new(Publishing { participant, _site: site }))
}

impl Exercise for Publishing {
    fn send(&mut self, time: f64, message: &Message) -> Result<(), ExerciseError> {
        self.participant.send(time, message)
    }

    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Result<(), ExerciseError> {
        self.participant.advance(time, received)
    }

    fn leave(&mut self) -> Result<(), ExerciseError> {
        self.participant.leave()
    }

    fn oddities(&self) -> Oddities {
        self.participant.oddities()
    }
}
