//! The service `examples`: copies of the built-in examples, and runs of their demos.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use drillmaster_studio::{Folder, Refusal, Service, answer};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lock;
use crate::ResultFolder;
use crate::cli::{LIFELINE, own_command};
use crate::examples::{demos, files_of};

pub(super) struct Examples {
    folder: Folder,
    /// By their folders.
    runs: Arc<Mutex<BTreeMap<String, DemoRun>>>,
}

#[derive(Deserialize)]
struct Request {
    name: String,
    /// A folder that does not exist yet.
    out: String,
}

#[derive(Clone, Default, Serialize)]
struct DemoRun {
    name: String,
    /// The last line of its log.
    doing: String,
    succeeded: Option<bool>,
}

impl Service for Examples {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        let entry = |(name, demo): (&str, crate::examples::Demo)| json!({ "name": name, "description": demo.description });
        match method {
            "list" => Ok(demos().map(entry).collect()),
            "copy" => answer(request, |it| self.copy(&it)),
            "run" => answer(request, |it| self.run(it)),
            "runs" => Ok(json!(*lock(&self.runs))),
            _ => Err(Refusal::unknown(method)),
        }
    }
}

impl Examples {
    pub(super) fn new(folder: &Folder) -> Self {
        Self { folder: folder.clone(), runs: Arc::default() }
    }

    fn copy(&self, Request { name, out }: &Request) -> Result<(), Refusal> {
        let path = self.folder.resolve(out)?;
        if demos().all(|demo| demo.0 != name) {
            return Err(Refusal::input(format!("there is no example `{name}`")));
        } else if path.exists() {
            return Err(Refusal::conflict(format!("there already is a folder `{out}`")));
        }
        let mut copy = ResultFolder::new(path.join("example"))?;
        files_of(name).for_each(|(file, contents)| copy.add(file, contents));
        Ok(copy.write()?)
    }

    /// The folder is new, so the demo meets no file but the built-in ones.
    fn run(&self, request: Request) -> Result<(), Refusal> {
        self.copy(&request)?;
        let Request { name, out } = request;
        let mut command = own_command().map_err(Refusal::failure)?;
        command.args(["demo", &name, "--out"]).arg(self.folder.resolve(&out)?).env(LIFELINE, "1");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(Refusal::failure)?;
        let runs = self.runs.clone();
        let note = move |change: &dyn Fn(&mut DemoRun)| {
            change(lock(&runs).entry(out.clone()).or_default());
        };
        note(&|run| *run = DemoRun { name: name.clone(), ..DemoRun::default() });
        std::thread::spawn(move || {
            let _lifeline = child.stdin.take();
            let log = BufReader::new(child.stderr.take().expect("it is piped"));
            for line in log.lines().map_while(Result::ok) {
                note(&|run| run.doing = line.trim().trim_start_matches("INFO ").to_owned());
            }
            let succeeded = child.wait().is_ok_and(|status| status.success());
            note(&|run| run.succeeded = Some(succeeded));
        });
        Ok(())
    }
}
