//! Opening a result folder. Its tracks play at once. Meanwhile its scenario is run again, and if
//! that gives the same bytes, the debugger has the whole state of every moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_formats::{events_jsonl, track_csv};
use drillmaster_studio::{Folder, Refusal};
use drillmaster_world::SAME_TIME;
use serde::Deserialize;

use super::acts::Act;
use super::live::Live;
use super::recorded::Recorded;
use super::saving::{SCRIPT, Script};
use super::session::Session;
use super::sources::Sources;
use super::view::Source;
use super::{Shared, lock, spawn};
use crate::files::{LARGEST_SAVE, read_at_most};
use crate::read_recording;

/// Scenarios that are tried for a result that does not name its file.
const MOST_CANDIDATES: usize = 50;
const ONLY_TRACKS: &str =
    "so this shows its tracks and what its log says, but no variables or perception";

/// What is needed of `summary.json`.
#[derive(Clone, Deserialize)]
struct Summary {
    scenario: String,
    seed: u64,
    duration: f64,
    exercise: Option<serde_json::Value>,
}

pub(super) fn open(folder: &Folder, path: &str, scenarios: &[String]) -> Result<Shared, Refusal> {
    let root = PathBuf::from(path);
    let recording = read_recording(&root.join("tracks.csv"), &Default::default())?;
    let summary: Option<Summary> = read_json(&root.join("summary.json"));
    let name = summary.as_ref().map(|it| &*it.scenario).or(recording.note("scenario"));
    let load = |path: &str, texts| {
        folder.resolve(path).ok()?;
        Sources::load(path, texts, Default::default()).ok()
    };
    let script = read_json::<Script>(&root.join(SCRIPT)).filter(|it| it.version == 1);
    let scripted = script.and_then(|it| Some((load(&it.scenario, it.texts)?, it.acts)));
    let found = scripted.or_else(|| {
        let name = name?;
        let mut all =
            scenarios.iter().take(MOST_CANDIDATES).filter_map(|it| load(it, Default::default()));
        Some((all.find(|it| it.written.0.name() == name)?, Vec::new()))
    });
    let mut recorded = Recorded::new(recording, found.as_ref().map(|it| &it.0));
    let repeatable = summary.filter(|it| it.exercise.is_none()).zip(found);
    recorded.remark = match repeatable {
        Some(_) => "Running the scenario again, to show variables and perception too…".to_owned(),
        None => format!("This run cannot be repeated here, {ONLY_TRACKS}."),
    };
    let mut fallback = recorded.clone();
    let session = Session::start(Box::new(recorded))?;
    let Some((summary, (sources, acts))) = repeatable else { return Ok(session) };
    let weak = Arc::downgrade(&session);
    spawn(move || {
        let again = run_again(sources, acts, &summary, &|| weak.strong_count() > 0);
        let mut source: Box<dyn Source> = match again.filter(|live| is_same(live, &root)) {
            Some(live) => Box::new(live),
            None => {
                fallback.remark = format!("Its scenario comes out differently now, {ONLY_TRACKS}.");
                Box::new(fallback)
            }
        };
        if let Some(session) = weak.upgrade() {
            let mut session = lock(&session);
            source.seek(session.source.clock().0);
            session.replace(source);
        }
    })?;
    Ok(session)
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    let text = String::from_utf8(read_at_most(path, LARGEST_SAVE).ok()?).ok()?;
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

fn run_again(
    sources: Sources,
    acts: Vec<(u64, Act)>,
    summary: &Summary,
    is_wanted: &dyn Fn() -> bool,
) -> Option<Live> {
    let (mut live, mut acts) = (Live::start(sources, summary.seed), acts.into_iter().peekable());
    loop {
        while let Some((_, act)) = acts.next_if(|it| it.0 <= live.world().steps()) {
            live.timeline.act(act).ok()?;
        }
        if live.world().elapsed() > summary.duration - SAME_TIME {
            live.is_review = true;
            return Some(live);
        }
        (is_wanted() && live.timeline.advance()).then_some(())?;
    }
}

fn is_same(live: &Live, root: &Path) -> bool {
    let recording = live.timeline.head.world.recording();
    let has = |name, bytes: &[u8]| {
        read_at_most(&root.join(name), LARGEST_SAVE).is_ok_and(|it| it == bytes)
    };
    has("tracks.csv", track_csv(&recording).as_ref())
        && has("events.jsonl", events_jsonl(&recording.events).as_ref())
}
