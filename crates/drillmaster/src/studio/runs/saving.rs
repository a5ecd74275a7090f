//! Saving a run as a result folder, with what it takes to run it again.

use std::path::PathBuf;

use drillmaster_studio::{Folder, Refusal};
use serde::{Deserialize, Serialize};

use super::acts::Act;
use super::live::Live;
use super::sources::Texts;
use crate::{ResultFolder, Run, Running, Scenario};

pub(super) const SCRIPT: &str = "studio.json";

/// The contents of [`SCRIPT`].
#[derive(Deserialize, Serialize)]
pub(super) struct Script {
    pub(super) version: u32,
    pub(super) scenario: String,
    /// As they were at the start.
    pub(super) texts: Texts,
    /// Each after its step.
    pub(super) acts: Vec<(u64, Act)>,
}

#[derive(Deserialize)]
pub(super) struct Destination {
    pub(super) out: String,
}

/// Nothing that is there is replaced.
pub(super) fn free_path(
    Destination { out }: &Destination,
    folder: &Folder,
) -> Result<PathBuf, Refusal> {
    let path = folder.resolve(out)?;
    match path.symlink_metadata().is_ok() {
        true => Err(Refusal::conflict(format!("`{out}` is there already; choose another name"))),
        false => Ok(path),
    }
}

impl Live {
    /// All that has happened, up to the latest moment.
    pub(super) fn result(&self) -> Run {
        let world = &self.timeline.head.world;
        Running::of(Scenario(world.scenario().clone()), world.clone()).result()
    }

    pub(super) fn save(&self, to: Destination, folder: &Folder) -> Result<(), Refusal> {
        let mut result = ResultFolder::new(free_path(&to, folder)?)?;
        let mut texts = self.first.texts.clone();
        let behaviors = self.first.written.behavior_files();
        // Other behaviors were only open in the page.
        texts.retain(|path, _| {
            !path.ends_with(".drill")
                || behaviors.iter().any(|it| super::sources::page_path(it) == *path)
        });
        let acts = match &self.link {
            Some(link) => {
                link.result()?.add_to(&mut result);
                Vec::new()
            }
            None => {
                self.result().add_to(&mut result);
                self.timeline.acts.clone()
            }
        };
        let script = Script { version: 1, scenario: self.first.path.clone(), texts, acts };
        result.add(SCRIPT, serde_json::to_string(&script).map_err(Refusal::failure)? + "\n");
        Ok(result.write()?)
    }
}
