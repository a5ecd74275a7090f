//! Refuses a file that is plainly of another kind than a command wants, and says what takes it.
//! Its reader would only complain of its syntax.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

/// Bytes in which a file must show its kind.
const BEGINNING: u64 = 1 << 16;
const RECORDING_ENDINGS: [&str; 6] = ["csv", "gpx", "acmi", "pcap", "pcapng", "dislog"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Behavior,
    /// Of BehaviorTree.CPP or SimBionic.
    ForeignBehavior,
    Recording,
    Scenario,
    Experiment,
    Analysis,
    Mapping,
}

impl Kind {
    /// Lets pass whatever is in doubt, for the reader to judge.
    pub(super) fn require(self, path: &Path) -> Result<()> {
        let (shown, wanted) = (path.display(), self.name());
        let best = path.join("best.drill");
        Err(Error::input(match Self::of(path) {
            Some(kind) if kind != self => {
                format!("{shown} is {}, not {wanted}; {}", kind.name(), kind.next_step(path))
            }
            _ if self == Self::Recording || !path.is_dir() => return Ok(()),
            _ if self == Self::Behavior && best.is_file() => {
                format!("{shown} is a result folder; its behavior is {}", best.display())
            }
            _ => format!("{shown} is a folder; name the file of {wanted}"),
        }))
    }

    /// Refuses to let `option` write over a file of any of these kinds.
    pub(super) fn spare(path: &Path, option: &str) -> Result<()> {
        Self::of(path).map_or(Ok(()), |kind| {
            let (shown, kind) = (path.display(), kind.name());
            Err(Error::input(format!(
                "{shown} is {kind}, and would be lost; give {option} another name"
            )))
        })
    }

    fn of(path: &Path) -> Option<Self> {
        let (ending, text) = (path.extension()?.to_str()?.to_ascii_lowercase(), beginning(path)?);
        let is_marked = |key: &str| text.lines().any(|line| is_version_mark(line, key));
        let marks = [
            ("scenario", Self::Scenario),
            ("experiment", Self::Experiment),
            ("odds", Self::Analysis),
            ("mapping", Self::Mapping),
        ];
        match ending.as_str() {
            ending if is_marked("drill") => (ending == "drill").then_some(Self::Behavior),
            "sbj" => Some(Self::ForeignBehavior),
            "xml" => text.contains("<BehaviorTree").then_some(Self::ForeignBehavior),
            "toml" => marks.into_iter().find(|it| is_marked(it.0)).map(|it| it.1),
            ending => RECORDING_ENDINGS.contains(&ending).then_some(Self::Recording),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Behavior => "a .drill behavior",
            Self::ForeignBehavior => "another tool's behavior",
            Self::Recording => "a recording",
            Self::Scenario => "a scenario",
            Self::Experiment => "an experiment",
            Self::Analysis => "an analysis of strategies",
            Self::Mapping => "a mapping",
        }
    }

    fn next_step(self, path: &Path) -> String {
        let file = quoted(path);
        match self {
            Self::Behavior => format!(
                "`drillmaster show {file}` reads it, and a scenario gives it to an entity with `behavior = {path:?}`"
            ),
            Self::ForeignBehavior => {
                let translated = quoted(&path.with_extension("drill"));
                format!("`drillmaster convert {file} {translated}` translates it")
            }
            Self::Recording => format!("`drillmaster inspect {file}` says what is in it"),
            Self::Scenario => format!("`drillmaster run {file} --out DIR` checks and runs it"),
            Self::Experiment => format!("`drillmaster learn {file} --out DIR` runs it"),
            Self::Analysis => format!("`drillmaster odds {file}` runs it"),
            Self::Mapping => format!("give it as `--mapping {file}`"),
        }
    }
}

/// Of an ordinary file only, since a pipe can be read just once.
pub(super) fn beginning(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = File::open(Some(path).filter(|it| it.is_file())?).ok()?;
    file.take(BEGINNING).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

/// Whether a line starts as `drill 1` or `scenario = 1` does.
fn is_version_mark(line: &str, key: &str) -> bool {
    let rest = line.trim_start().strip_prefix(key).filter(|it| it.starts_with([' ', '\t', '=']));
    rest.is_some_and(|it| it.trim_start_matches([' ', '\t', '=']).starts_with(char::is_numeric))
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).map_or("FILE".into(), Into::into)
}
