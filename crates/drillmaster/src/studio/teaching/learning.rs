//! The service `learning`. The results of the experiment `NAME.toml` go to the folder `NAME`.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_report::draw_tree;
use drillmaster_studio::{Folder, Refusal, Service, answer};
use serde::Deserialize;
use serde_json::{Value, json};

use super::job::Job;
use super::lesson::Lesson;
use super::results::{behaviors_in, holds_other_work};
use super::trying::Subjects;
use crate::studio::lock;
use crate::{read_text, vocabulary};

static WORDS: LazyLock<Vocabulary> = LazyLock::new(vocabulary);

pub(crate) struct Learning {
    folder: Folder,
    /// By their result folders.
    jobs: Mutex<BTreeMap<String, Arc<Job>>>,
    /// Of the experiment that was last tried.
    subjects: Mutex<Option<Arc<Subjects>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    /// The result folder.
    path: String,
    /// Of a generation, or of a pair or team.
    index: usize,
    /// A behavior.
    text: String,
    resume: bool,
    /// Whether a result that has been edited may be replaced.
    replace: bool,
}

impl Service for Learning {
    fn call(&self, method: &str, request: Value) -> Result<Value, Refusal> {
        let job = |it: &Request| lock(&self.jobs).get(&it.path).cloned();
        match method {
            "describe" => answer(request, Lesson::text),
            "start" => answer(request, |it| self.start(it)),
            "stop" => answer(request, |it| Ok(job(&it).map(|job| job.stop()))),
            "status" => answer(request, |it| Ok(job(&it).map(|job| job.status(it.index)))),
            "generation" => {
                answer(request, |it| Ok(job(&it).and_then(|job| job.generation(it.index))))
            }
            "result" => answer(request, |it: Request| self.result(&it.path)),
            "pictures" => answer(request, |texts: Vec<String>| {
                Ok(Vec::from_iter(texts.iter().map(|it| picture(it))))
            }),
            "tidy" => answer(request, |it: Request| Ok(Source::parse("", it.text).formatted())),
            "score" => {
                answer(request, |it: Request| Ok(self.subjects(&it.path)?.score(&it.text)?))
            }
            "replay" => answer(request, |it: Request| {
                Ok(self.subjects(&it.path)?.replay(&it.text, it.index)?)
            }),
            _ => Err(Refusal::unknown(method)),
        }
    }
}

impl Learning {
    pub(crate) fn new(folder: &Folder) -> Self {
        Self { folder: folder.clone(), jobs: Mutex::default(), subjects: Mutex::default() }
    }

    fn experiment(&self, out: &str) -> Result<String, Refusal> {
        let name = format!("{out}.toml");
        match self.folder.resolve(&name)?.is_file() {
            true => Ok(name),
            false => Err(Refusal::input(format!(
                "There is no experiment {name} to say what this was learned from."
            ))),
        }
    }

    fn start(&self, Request { path, resume, replace, .. }: Request) -> Result<(), Refusal> {
        let (experiment, out) = (self.experiment(&path)?, self.folder.resolve(&path)?);
        self.folder.resolve(&format!("{path}/checkpoint.jsonl"))?;
        let mut jobs = lock(&self.jobs);
        if jobs.get(&path).is_some_and(|job| job.is_running()) {
            return Err(Refusal::input("It is learning already."));
        }
        if !replace && holds_other_work(&out) {
            return Err(Refusal::conflict(format!(
                "The folder {path} holds files that were changed after learning, or that learning did not write."
            )));
        }
        jobs.insert(path.clone(), Job::start(&experiment, &path, resume));
        Ok(())
    }

    /// The behaviors in a result folder, the chosen one first, and how learning ended.
    fn result(&self, out: &str) -> Result<Value, Refusal> {
        let folder = self.folder.resolve(out)?;
        let summary = read_text(&folder.join("summary.json")).ok();
        let summary: Value =
            summary.and_then(|it| serde_json::from_str(&it).ok()).unwrap_or_default();
        let trade_offs = summary["front"].as_array().map_or(&[][..], Vec::as_slice);
        let member = |name: &String| {
            let figures = match name.as_str() {
                "best.drill" => &summary,
                _ => trade_offs.iter().find(|it| it["file"] == **name).unwrap_or(&Value::Null),
            };
            let text = read_text(&folder.join(name)).ok()?;
            Some(
                json!({ "text": text, "file": name, "nodes": figures["nodes"], "error": figures["training_error"] }),
            )
        };
        Ok(json!({
            "trees": Value::from_iter(behaviors_in(&folder).iter().filter_map(member)),
            "unfinished": summary["stopped"].as_bool().unwrap_or(summary.is_null() && folder.join("checkpoint.jsonl").exists()),
        }))
    }

    fn subjects(&self, out: &str) -> Result<Arc<Subjects>, Refusal> {
        let name = self.experiment(out)?;
        let mut last = lock(&self.subjects);
        let subjects = match last.take().filter(|it| it.is_current_for(name.as_ref())) {
            Some(subjects) => subjects,
            None => Arc::new(Subjects::load(name.as_ref())?),
        };
        Ok(last.insert(subjects).clone())
    }
}

/// The first behavior of a file, as SVG.
fn picture(text: &str) -> Option<String> {
    let source = Source::parse("", text);
    let tree = source.file().trees().next()?;
    Some(draw_tree("", &tree.root, &WORDS, source.file()).svg().to_owned())
}
