//! The service `recordings`: what a recording holds, and what could be learned from it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use drillmaster_studio::{Folder, Refusal, Service, answer};
use drillmaster_world::Track;
use serde::Deserialize;
use serde_json::{Value, json};
use tracing::Level;

use super::tracks::playable;
use crate::studio::scene::scene;
use crate::suggestions::suggest_between;
use drillmaster_formats::ReadOptions;
use drillmaster_world::Recording;

use crate::{Stage, Suggestion, SuggestionKind, read_recording};

const MOST_EVENTS: usize = 2000;
const MOST_SUGGESTIONS: usize = 20;

pub(crate) struct Recordings(Folder);

#[derive(Deserialize)]
struct Request {
    path: String,
    #[serde(default)]
    read: ReadOptions,
    /// The ground to lay it on.
    scenario: Option<String>,
    from: Option<f64>,
    to: Option<f64>,
}

impl Service for Recordings {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        match method {
            "open" => answer(request, |it| self.open(it)),
            "suggest" => answer(request, |it| self.suggest(it)),
            _ => Err(Refusal::unknown(method)),
        }
    }
}

impl Recordings {
    pub(crate) fn new(folder: &Folder) -> Self {
        Self(folder.clone())
    }

    fn read(&self, request: &Request) -> Result<Recording, Refusal> {
        self.0.resolve(&request.path)?;
        Ok(read_recording(Path::new(&request.path), &request.read)?)
    }

    fn open(&self, request: Request) -> Result<Value, Refusal> {
        let stage = Stage::load(request.scenario.as_deref().map(Path::new), None)?;
        let (recording, warnings) =
            with_warnings(|| Ok::<_, Refusal>(stage.lay(self.read(&request)?, &request.path)?));
        let recording = recording?;
        let notable = recording.events.iter().filter(|it| !crate::replay::is_action(it));
        let event = |it: &drillmaster_world::Event| json!({ "time": it.time, "entity": it.entity, "name": it.name });
        Ok(json!({
            "tracks": playable(&Vec::from_iter(&recording.tracks)),
            "events": Value::from_iter(notable.take(MOST_EVENTS).map(event)),
            "scene": stage.scenario().map(|it| scene(&it.0)),
            "warnings": warnings,
        }))
    }

    fn suggest(&self, request: Request) -> Result<Vec<Value>, Refusal> {
        let recording = self.read(&request)?;
        let marked =
            recording.marked_pairs().into_iter().map(|(subject, target): (&Track, &Track)| {
                let title = format!("{} reacts to {}", subject.name, target.name);
                choice(
                    title,
                    "Its name says so.",
                    json!({ "pairs": [[subject.name, target.name]] }),
                )
            });
        let (from, to) = (request.from.unwrap_or(f64::MIN), request.to.unwrap_or(f64::MAX));
        let found = suggest_between(&recording, &[PathBuf::new()], &request.read, from, to);
        Ok(marked.chain(found.iter().flat_map(choices)).take(MOST_SUGGESTIONS).collect())
    }
}

fn choice(title: String, evidence: &str, subjects: Value) -> Value {
    json!({ "title": title, "evidence": evidence, "subjects": subjects })
}

/// A team in single file can also be learned as followers.
fn choices(suggestion: &Suggestion) -> Vec<Value> {
    let text = suggestion.to_string();
    // Between its title and its command.
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let evidence = lines[1..lines.len() - 1].join("\n");
    let pairs: Vec<(&str, &str)> = suggestion.sure_pairs().collect();
    let following = match pairs[..] {
        [] => None,
        [(subject, target)] => Some(format!("{subject} follows {target}")),
        _ => Some(format!("Each follows the one before: {}", suggestion.order.join(", "))),
    };
    let team = (suggestion.kind == SuggestionKind::Team)
        .then(|| choice(suggestion.title(), &evidence, json!({ "team": suggestion.order })));
    let followers = following.map(|title| choice(title, &evidence, json!({ "pairs": pairs })));
    team.into_iter().chain(followers).collect()
}

/// Readers log what they assume or leave out, and a user of the page sees no log.
fn with_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    #[derive(Clone, Default)]
    struct Log(Arc<Mutex<Vec<String>>>);

    impl io::Write for Log {
        fn write(&mut self, line: &[u8]) -> io::Result<usize> {
            let text = String::from_utf8_lossy(line).trim().to_owned();
            self.0.lock().expect("logging does not panic").push(text);
            Ok(line.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let log = Log::default();
    let writer = log.clone();
    let plain = tracing_subscriber::fmt().with_ansi(false).with_level(false).with_target(false);
    let listener =
        plain.without_time().with_max_level(Level::WARN).with_writer(move || writer.clone());
    let result = tracing::subscriber::with_default(listener.finish(), work);
    let warnings = log.0.lock().expect("logging does not panic").clone();
    (result, warnings)
}
