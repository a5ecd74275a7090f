//! Joining a federation to record it.

use drillmaster_link::exercise::{Exercise, ExerciseError, Message, Oddities, Stamped};
use drillmaster_link::hla::federation::{Federation, Timing};

use super::site::Site;
use super::{HlaOptions, failed};
use crate::Result;

/// A federation, with the programs that were started for it.
struct Attended {
    federation: Federation,
    notes: Vec<(String, String)>,
    _site: Site,
}

impl Exercise for Attended {
    fn send(&mut self, time: f64, message: &Message) -> Result<(), ExerciseError> {
        self.federation.send(time, message)
    }

    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Result<(), ExerciseError> {
        self.federation.advance(time, received)
    }

    fn leave(&mut self) -> Result<(), ExerciseError> {
        self.federation.leave()
    }

    fn value_names(&self) -> Vec<String> {
        self.federation.value_names()
    }

    fn notes(&self) -> Vec<(String, String)> {
        self.notes.clone()
    }

    fn oddities(&self) -> Oddities {
        self.federation.oddities()
    }
}

/// Joins a federation to record it. It holds nobody up, unless it is to load a scenario: it then
/// starts that, and keeps time with the simulator.
pub(crate) fn listen(options: &HlaOptions, seed: u64) -> Result<Box<dyn Exercise>> {
    let mut settings = options.only_settings()?;
    if options.load.is_none() && !options.is_real_time {
        settings.timing = Timing::Listening;
    }
    let mut site = Site::open(options, vec![settings])?.remove(0);
    let federation = match options.load.as_deref() {
        Some(scenario) => {
            site.gather(Some((scenario, seed)), &[]).and_then(|it| it.into_exercise())
        }
        None => Federation::join(&site.settings),
    };
    let notes = options
        .load
        .iter()
        .flat_map(|name| [("scenario", name.clone()), ("seed", seed.to_string())]);
    let notes = notes.map(|(key, value)| (key.to_owned(), value)).collect();
    Ok(Box::new(Attended { federation: federation.map_err(failed)?, notes, _site: site }))
}
