//! A member that publishes and moves entities of its own, which needs nothing but RPR.

use std::collections::BTreeMap;

use drillmaster_world::SAME_TIME;

use super::{Federation, Result, Settings, Timing};
use crate::exercise::{
    EntityReport, Exercise, ExerciseError, Identifier, Message, Oddities, Pace, Stamped,
};

type Exercised = std::result::Result<(), ExerciseError>;

/// A federation in which we have entities.
///
/// In managed time, members like this one all send at the time that they have been granted, and
/// whether one gets another's messages for that time before its own grant is a race. So those are
/// always held back until the next advance, and every run comes out the same.
pub struct Participant {
    federation: Federation,
    /// Keeps managed time from running ahead of the wall's.
    pace: Option<Pace>,
    held: Vec<Stamped>,
    /// The latest report of each of our entities, with its time.
    told: BTreeMap<Identifier, (f64, EntityReport)>,
}

impl Participant {
    /// Joins. The speed in `settings` also limits managed time.
    pub fn join(settings: &Settings) -> Result<Self> {
        let mut federation = Federation::join(settings)?;
        federation.objects.defer_requests();
        let pace = (settings.timing == Timing::Managed).then(|| Pace::new(settings.speed));
        Ok(Self { federation, pace, held: Vec::new(), told: BTreeMap::new() })
    }

    /// A moving entity's latest report may be seconds old, so a latecomer gets it brought up to date.
    fn answer_requests(&mut self, time: f64) -> Exercised {
        for id in self.federation.objects.take_requests() {
            if let Some((then, report)) = self.told.get(&id) {
                let spatial = report.spatial.after(time - then);
                self.send(time, &Message::Entity(EntityReport { spatial, ..report.clone() }))?;
            }
        }
        Ok(())
    }
}

impl Exercise for Participant {
    fn send(&mut self, time: f64, message: &Message) -> Exercised {
        match message {
            Message::Entity(report) => self.told.insert(report.id, (time, report.clone())),
            Message::Left(id) => self.told.remove(id),
            _ => None,
        };
        self.federation.send(time, message)
    }

    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Exercised {
        self.federation.advance(time, &mut self.held)?;
        if let Some(pace) = &self.pace {
            std::thread::sleep(pace.until(time));
            self.held.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        let due = self.held.partition_point(|it| self.pace.is_none() || it.time < time - SAME_TIME);
        received.extend(self.held.drain(..due));
        self.answer_requests(time)
    }

    fn leave(&mut self) -> Exercised {
        self.federation.leave()
    }

    fn oddities(&self) -> Oddities {
        self.federation.oddities()
    }
}
