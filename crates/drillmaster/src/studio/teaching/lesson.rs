//! The choices made in the page, as the text of an experiment.

use drillmaster_studio::Refusal;
use serde::{Deserialize, Serialize};

use drillmaster_formats::ReadOptions;

/// Paths start from the folder of the experiment's file.
#[derive(Deserialize, Serialize)]
pub(super) struct Lesson {
    method: String,
    seed: u32,
    #[serde(default, skip_serializing)]
    pairs: Vec<(String, String)>,
    team: Option<Vec<String>>,
    subject: Option<String>,
    scenario: Option<String>,
    route: Option<String>,
    recording: Vec<Part>,
}

/// A recording, or a stretch of one.
#[derive(Deserialize, Serialize)]
struct Part {
    path: String,
    from: Option<f64>,
    to: Option<f64>,
    #[serde(default, skip_serializing_if = "is_usual")]
    read: ReadOptions,
}

fn is_usual(reading: &ReadOptions) -> bool {
    *reading == ReadOptions::default()
}

impl Lesson {
    pub(super) fn text(self) -> Result<String, Refusal> {
        #[derive(Serialize)]
        struct File {
            experiment: u32,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            pairs: Vec<String>,
            #[serde(flatten)]
            rest: Lesson,
        }

        let pairs =
            self.pairs.iter().map(|(subject, target)| format!("{subject}:{target}")).collect();
        toml::to_string(&File { experiment: 1, pairs, rest: self }).map_err(Refusal::input)
    }
}
