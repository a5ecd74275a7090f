//! Practice whose runs take place on a farm.

use drillmaster_behavior::Source;
use drillmaster_behavior::ast::File;
use drillmaster_learn::practice::Arena;
use drillmaster_learn::{Farm, LearnError, answer, ask};

type Outcome = Result<Option<Vec<f64>>, LearnError>;

/// Sends each candidate as text, with its seeds. No seeds ask for its unlikeness.
pub(super) struct Farmed<'a>(pub(super) &'a dyn Farm);

impl Arena for Farmed<'_> {
    fn play(&self, behavior: &File, seeds: &[u64]) -> Outcome {
        ask(self.0, &(behavior.to_string(), seeds))
    }

    fn unlikeness(&self, behavior: &File) -> Result<Option<f64>, LearnError> {
        Ok(self.play(behavior, &[])?.and_then(|values| values.first().copied()))
    }
}

/// Does a job of a [`Farmed`] arena in the real one.
pub(super) fn evaluate(job: &[u8], arena: &dyn Arena) -> Result<Vec<u8>, LearnError> {
    answer(job, |(text, seeds): (String, Vec<u64>)| -> Outcome {
        let source = Source::parse("", text);
        match &seeds[..] {
            _ if source.has_errors() => Ok(None),
            [] => Ok(arena.unlikeness(source.file())?.map(|value| vec![value])),
            _ => arena.play(source.file(), &seeds),
        }
    })
}
