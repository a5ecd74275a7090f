//! What any source shows of one moment. The page's `run/model.ts` has the same types.

use drillmaster_behavior::Inspection;
use drillmaster_sim::Circumstances;
use drillmaster_studio::{Folder, Refusal};
use drillmaster_world::{Stance, Vec2};
use serde::Serialize;
use serde_json::Value;

use super::breakpoints::{Breakpoint, Stop};
use super::live::Live;
use super::log::Log;

/// Where a run's state comes from. It shows one moment, which can be moved.
pub(super) trait Source: Send {
    /// What stays put.
    fn scene(&self) -> Value;

    /// The time shown, and the seconds of a step.
    fn clock(&self) -> (f64, f64);

    fn standing(&self) -> Standing;

    /// The entities that are present.
    fn figures(&self) -> Vec<Figure>;

    /// The events, and how many of them have happened by the moment shown.
    fn log(&self) -> (&Log, usize);

    /// Where an entity has been in the last seconds.
    fn trail(&self, name: &str, seconds: f64) -> Vec<[f32; 2]>;

    fn subject(&self, name: &str) -> Option<Subject>;

    /// Goes on by one step. Returns false if playing must stop there.
    fn advance(&mut self) -> bool;

    /// Shows the latest moment that it has up to a time.
    fn seek(&mut self, time: f64);

    /// Hears that it is played, or no longer.
    fn set_playing(&mut self, _is_playing: bool) {}

    /// Whether it moves on by itself, and is not to be advanced while it plays.
    fn keeps_own_time(&self) -> bool {
        false
    }

    /// Fetches the present state of such a source, and says whether it is playing.
    fn catch_up(&mut self, _selected: Option<&str>) -> Option<bool> {
        None
    }

    /// Answers the methods that only this kind of source has.
    fn call(&mut self, method: &str, request: Value, folder: &Folder) -> Result<Value, Refusal>;

    fn as_live(&mut self) -> Option<&mut Live> {
        None
    }
}

/// How a run stands. Times are seconds on its clock.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Standing {
    /// `live`, `joined` or `left` for an exercise, `recorded` for tracks alone, or `attached`.
    pub(super) kind: &'static str,
    pub(super) time: f64,
    pub(super) start: f64,
    /// The latest moment that can be shown, and the one by which the run ends.
    pub(super) reached: f64,
    pub(super) end: f64,
    pub(super) step: f64,
    pub(super) seed: Option<u64>,
    /// How it came out, once it has ended.
    pub(super) outcome: Option<String>,
    /// The scenario's path.
    pub(super) scenario: Option<String>,
    /// Whether that has been edited since the start.
    pub(super) is_stale: bool,
    /// Whether it is a past run that nobody has gone on with.
    pub(super) is_review: bool,
    /// Whether nobody has a position, so that there is no map.
    pub(super) lacks_places: bool,
    /// Why an edit is not in force, or what else has gone wrong.
    pub(super) problem: Option<String>,
    /// What the user should know about the source.
    pub(super) remark: Option<String>,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub(super) stop: Option<Stop>,
    /// The entities that are under a person's control.
    pub(super) driven: Vec<String>,
    /// While a recording is made: who has been driven, with the present one last.
    pub(super) takes: Vec<String>,
}

/// `Figure` in the page's `map/types.ts`.
#[derive(Default, Serialize)]
pub(super) struct Figure {
    pub(super) name: String,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) heading: Option<f64>,
    pub(super) speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) aim: Option<f64>,
    pub(super) side: Option<String>,
    #[serde(rename = "type")]
    pub(super) entity_type: Option<String>,
    pub(super) stance: Option<Stance>,
    pub(super) damage: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) leads: Option<String>,
}

impl Figure {
    pub(super) fn position(&self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }
}

/// All that is known of the selected entity.
#[derive(Default, Serialize)]
pub(super) struct Subject {
    pub(super) name: String,
    pub(super) circumstances: Option<Circumstances>,
    pub(super) inspection: Option<Inspection>,
    pub(super) behavior: Option<Running>,
}

/// The behavior that an entity runs at the moment shown, which may since have been edited.
#[derive(Serialize)]
pub(super) struct Running {
    pub(super) file: String,
    pub(super) entry: String,
    /// Tells texts apart.
    pub(super) key: String,
    /// Left out if the page has it.
    pub(super) text: Option<String>,
}

impl Running {
    pub(super) fn new(file: String, entry: &str, text: &str) -> Self {
        let key = format!("{:x}", drillmaster_sim::fingerprint(text.as_bytes()));
        Self { file, entry: entry.to_owned(), key, text: Some(text.to_owned()) }
    }
}
