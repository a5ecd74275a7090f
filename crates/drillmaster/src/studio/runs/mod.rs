//! The `runs` service: it plays scenarios, past runs and exercises, and lets the page look inside.
//!
//! A [`Session`] paces a [`Source`], and the page polls it for frames. Each source gives the same
//! [`view`] of a moment, so the page's panels do not know where state comes from.

mod acts;
mod attached;
mod breakpoints;
mod choices;
mod joining;
mod live;
mod log;
mod past;
mod recorded;
mod saving;
mod session;
mod sources;
mod takes;
mod timeline;
mod view;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use drillmaster_studio::{Folder, Refusal, Service, answer};
use serde::Deserialize;
use serde_json::{Value, json};

use self::attached::Attached;
use self::live::Live;
use self::session::Session;
use self::sources::{Sources, Texts};
use self::view::Source;
use super::lock;

/// Runs that are open at once. Opening another closes the one that was looked at least lately.
const MOST_SESSIONS: usize = 12;

/// What stands for a path, for the run of a host that has been attached to.
const HOST: &str = "";

type Shared = Arc<Mutex<Session>>;

pub(super) struct Runs {
    folder: Folder,
    /// By the path of the scenario or the result, so that a page that is reloaded finds its run.
    sessions: Mutex<BTreeMap<String, Shared>>,
}

#[derive(Deserialize)]
struct Opening {
    path: String,
    #[serde(default)]
    unsaved: Texts,
    /// Starts a scenario again, with this seed.
    seed: Option<u64>,
    /// Those that a past run may have come from.
    #[serde(default)]
    scenarios: Vec<String>,
}

impl Service for Runs {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        let path = request["path"].as_str().unwrap_or_default().to_owned();
        self.folder.resolve(&path)?;
        match method {
            "open" => answer(request, |request| self.open(request)),
            "close" => Ok(json!(lock(&self.sessions).remove(&path).is_some())),
            "attach" => answer(request, |request| {
                self.keep(HOST, Session::start(Box::new(Attached::to(request, &self.folder)?))?);
                Ok(())
            }),
            "addresses" => joining::addresses(&path),
            "join" => answer(request, |request| joining::join(&self.find(&path)?, &path, request)),
            _ => lock(&*self.find(&path)?).call(method, request, &self.folder),
        }
    }
}

impl Runs {
    pub(super) fn new(folder: &Folder) -> Self {
        Self { folder: folder.clone(), sessions: Mutex::default() }
    }

    fn find(&self, path: &str) -> Result<Shared, Refusal> {
        let session = lock(&self.sessions).get(path).cloned();
        session
            .ok_or_else(|| Refusal::conflict(format!("the run of {path} is closed; open it again")))
    }

    fn open(&self, Opening { path, unsaved, seed, scenarios }: Opening) -> Result<(), Refusal> {
        let start = |seed| -> Result<Live, Refusal> {
            Ok(Live::start(Sources::load(&path, unsaved, Default::default())?, seed))
        };
        match (self.find(&path), seed) {
            (Ok(_), None) => {}
            (Err(closed), _) if path == HOST => return Err(closed),
            (Ok(session), Some(seed)) => lock(&session).restart(start(seed)?),
            _ if self.folder.resolve(&path)?.is_dir() => {
                self.keep(&path, past::open(&self.folder, &path, &scenarios)?);
            }
            _ => self.keep(&path, Session::start(Box::new(start(seed.unwrap_or(1))?))?),
        }
        Ok(())
    }

    fn keep(&self, path: &str, session: Shared) {
        let mut sessions = lock(&self.sessions);
        if sessions.len() >= MOST_SESSIONS {
            let oldest =
                sessions.iter().min_by_key(|it| lock(it.1).looked_at()).map(|it| it.0.clone());
            sessions.remove(&oldest.unwrap_or_default());
        }
        sessions.insert(path.to_owned(), session);
    }
}

/// With the stack that compiling a behavior was sized for.
fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Refusal> {
    std::thread::Builder::new().stack_size(16 << 20).spawn(work).map(drop).map_err(Refusal::failure)
}

fn not_here(source: &dyn Source, method: &str) -> Refusal {
    Refusal::input(format!("`{method}` cannot be done in a run that is {}", source.standing().kind))
}
