//! A journal of scores, from which a run that was broken off retraces its steps.
//!
//! The first line names the format and the inputs. Each further line is one score with a checksum,
//! so a line that was torn or damaged is only worked out again.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use drillmaster_learn::{LearnError, Score, Watcher};
use drillmaster_world::WorldError;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Experiment;
use super::fingerprint::{Fingerprint, differences, fingerprint};
use crate::files::{LARGEST_SAVE, read_at_most};
use crate::{Error, Result, write_atomically};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    checkpoint: u32,
    #[serde(default)]
    inputs: Fingerprint,
}

/// A [`Watcher`] that keeps every score in a file. Nothing is written before the input is accepted.
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    header: String,
    earlier: BTreeMap<u128, Score>,
    /// Bytes of the earlier run's file that are kept: its whole lines.
    kept: u64,
    journal: Mutex<Option<File>>,
}

impl Checkpoint {
    /// Starts afresh, in the place of any earlier checkpoint; or if it `resumes`, goes on from one
    /// at `path`. That must be of the same inputs, but for the number of evaluations or epochs.
    pub fn open(path: &Path, experiment: &Experiment, resumes: bool) -> Result<Self> {
        Self::of(path, fingerprint(experiment)?, resumes)
    }

    pub(super) fn of(path: &Path, inputs: Fingerprint, resumes: bool) -> Result<Self> {
        if !resumes {
            return Ok(Self::empty(path, inputs));
        }
        let bytes = match read_at_most(path, LARGEST_SAVE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            Err(error) => return Err(refusal(path, &format!("it cannot be read: {error}"))),
            Ok(bytes) => bytes,
        };
        let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') else {
            tracing::warn!("there is no checkpoint in {}; starting afresh", path.display());
            return Ok(Self::empty(path, inputs));
        };
        let text = String::from_utf8_lossy(&bytes[..last]);
        let header = text.lines().next().and_then(|line| serde_json::from_str::<Header>(line).ok());
        let header = header.ok_or_else(|| refusal(path, "its first line is damaged"))?;
        if header.checkpoint != VERSION {
            let cause = format!("its format is version {}, not {VERSION}", header.checkpoint);
            return Err(refusal(path, &cause));
        }
        if let Some(names) = differences(&inputs, &header.inputs) {
            return Err(refusal(path, &format!("that run differs in its {names}")));
        }
        let earlier = scores(&text);
        tracing::info!("resuming with {} scores from {}", earlier.len(), path.display());
        Ok(Self { earlier, kept: last as u64 + 1, ..Self::empty(path, inputs) })
    }

    fn empty(path: &Path, inputs: Fingerprint) -> Self {
        let header = serde_json::to_string(&Header { checkpoint: VERSION, inputs });
        Self {
            path: path.to_owned(),
            header: header.expect("a header is valid JSON") + "\n",
            earlier: BTreeMap::new(),
            kept: 0,
            journal: Mutex::new(None),
        }
    }

    /// Puts the scores in order, so that the file does not depend on which thread was faster.
    pub fn close(self) -> Result<()> {
        if self.journal.into_inner().expect("writing does not panic").is_none() {
            return Ok(());
        }
        let bytes = fs::read(&self.path).map_err(|error| cannot_write(&self.path, &error))?;
        let scores = scores(&String::from_utf8_lossy(&bytes));
        let lines: String = scores.iter().map(|(&key, score)| line(key, score)).collect();
        write_atomically(&self.path, self.header + &lines)
    }

    fn open_journal(&self) -> io::Result<File> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        // A file system that has no locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        file.set_len(self.kept)?;
        if self.kept == 0 {
            file.write_all(self.header.as_bytes())?;
        }
        Ok(file)
    }
}

impl Watcher for Checkpoint {
    fn accepted(&self) -> Result<(), LearnError> {
        let file = self.open_journal().map_err(|error| match error.kind() {
            io::ErrorKind::WouldBlock => LearnError::Input(format!(
                "another run is writing {}; wait for it, or name another folder with --out",
                self.path.display()
            )),
            _ => cannot_write(&self.path, &error),
        })?;
        *self.journal.lock().expect("writing does not panic") = Some(file);
        Ok(())
    }

    fn recall(&self, key: u128) -> Option<Score> {
        self.earlier.get(&key).cloned()
    }

    fn remember(&self, key: u128, score: &Score) -> Result<(), LearnError> {
        let line = line(key, score);
        let mut journal = self.journal.lock().expect("writing does not panic");
        let written = journal.as_mut().map_or(Ok(()), |file| file.write_all(line.as_bytes()));
        written.map_err(|error| cannot_write(&self.path, &error))
    }
}

/// `[KEY, SCORE, CHECKSUM]`
fn line(key: u128, score: &Score) -> String {
    let score = serde_json::to_string(score).expect("a score is valid JSON");
    let entry = format!("\"{key:032x}\",{score}");
    format!("[{entry},\"{:016x}\"]\n", xxh3_64(entry.as_bytes()))
}

/// The scores of the lines that are as they were written.
fn scores(text: &str) -> BTreeMap<u128, Score> {
    let read = |text: &str| {
        let (key, score, _): (&str, Score, &str) = serde_json::from_str(text).ok()?;
        let key = u128::from_str_radix(key, 16).ok()?;
        (line(key, &score).trim_end() == text).then_some((key, score))
    };
    text.lines().skip(1).filter_map(read).collect()
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::input(format!(
        "cannot resume from {}: {cause}; give the same inputs, or leave out --resume to start afresh",
        path.display()
    ))
}

fn cannot_write(path: &Path, error: &io::Error) -> LearnError {
    WorldError(format!("cannot write {}: {error}", path.display())).into()
}
