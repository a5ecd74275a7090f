//! Saving a run, and going on from there exactly.
//!
//! A save is [`HEADER`], then four little-endian 64-bit numbers (the version, the scenario's
//! fingerprint, and the length and fingerprint of the rest), then a [`Saved`] in postcard's format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::Trace;
use drillmaster_world::EntityId;
use serde::{Deserialize, Serialize};

use super::recorder::Recorder;
use super::state::State;
use super::{Sharing, Simulation};
use crate::{Scenario, fingerprint};

const HEADER: &[u8] = b"drillmaster save\n";
/// Raise it with any change to what is saved, or to what a saved behavior state means.
const VERSION: u64 = 2;

/// Why some bytes cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are something else.
    #[error("this is not a saved run; `drillmaster run --save FILE` writes one")]
    NotASave,
    /// They have this version of the format.
    #[error(
        "this run was saved in format {0}, and this Drillmaster reads {VERSION}; use the one that saved it"
    )]
    OtherVersion(u64),
    /// Some are missing or changed.
    #[error("this saved run is cut off or damaged; save it again")]
    Damaged,
    /// They come from another scenario.
    #[error(
        "this run was saved from another scenario, or the scenario or one of its files has changed since"
    )]
    OtherScenario,
}

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    state: Cow<'a, State>,
    agents: Vec<SavedAgent>,
    recorder: Option<Cow<'a, Recorder>>,
    traces: Cow<'a, BTreeMap<EntityId, Trace>>,
}

#[derive(Serialize, Deserialize)]
struct SavedAgent {
    words: Vec<f64>,
    trail_place: Option<(EntityId, usize)>,
}

impl Simulation {
    /// All that is needed, beside the scenario, to go on from here; the recording so far included.
    pub fn save(&self) -> Vec<u8> {
        let agents = self
            .agents
            .iter()
            .map(|it| SavedAgent { words: it.state.words().to_vec(), trail_place: it.trail_place });
        let saved = Saved {
            state: Cow::Borrowed(&self.state),
            agents: agents.collect(),
            recorder: self.recorder.as_ref().map(Cow::Borrowed),
            traces: Cow::Borrowed(&self.traces),
        };
        let body = postcard::to_allocvec(&saved).expect("the state is plain data");
        let numbers = [VERSION, self.scenario.fingerprint, body.len() as u64, fingerprint(&body)];
        [HEADER, numbers.map(u64::to_le_bytes).as_flattened(), &body].concat()
    }

    /// The world that [`save`](Self::save) gave these bytes for.
    pub fn restore(scenario: Arc<Scenario>, bytes: &[u8]) -> Result<Self, RestoreError> {
        let mut rest = bytes.strip_prefix(HEADER).ok_or(RestoreError::NotASave)?;
        let mut number = || {
            let (first, others) = rest.split_first_chunk().ok_or(RestoreError::Damaged)?;
            rest = others;
            Ok(u64::from_le_bytes(*first))
        };
        let version = number()?;
        if version != VERSION {
            return Err(RestoreError::OtherVersion(version));
        }
        let (origin, length, checksum) = (number()?, number()?, number()?);
        if length != rest.len() as u64 || checksum != fingerprint(rest) {
            return Err(RestoreError::Damaged);
        }
        if origin != scenario.fingerprint {
            return Err(RestoreError::OtherScenario);
        }
        let saved: Saved<'_> = postcard::from_bytes(rest).map_err(|_| RestoreError::Damaged)?;
        let mut simulation = Self::unstarted(scenario, saved.state.seed);
        let mut fits = saved.agents.len() == simulation.agents.len()
            && saved.state.entities.len() == simulation.state.entities.len();
        for (agent, saved) in simulation.agents.iter_mut().zip(saved.agents) {
            fits &= agent.state.restore(&saved.words);
            agent.trail_place = saved.trail_place;
        }
        simulation.sharing = Sharing::new(&simulation.scenario, &mut simulation.agents);
        simulation.state = saved.state.into_owned();
        simulation.recorder = saved.recorder.map(Cow::into_owned);
        simulation.traces = saved.traces.into_owned();
        if fits { Ok(simulation) } else { Err(RestoreError::OtherScenario) }
    }
}
