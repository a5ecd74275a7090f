//! Writing an exercise to disk while it runs.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use drillmaster_formats::{LiveLines, ReadOptions, events_path};
use drillmaster_link::exercise::{Exercise, Message, Sampler, Sampling, Stamped};
use drillmaster_world::LocalFrame;
use serde::Serialize;

use super::{Counts, counts, failed};
use crate::{Error, Result, read_recording, write_recording};

/// How often the files are forced to the disk, against a loss of power.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// Appends an exercise to a track CSV file and its events. Whatever [`advance`](Self::advance) has
/// received is in the files when it returns, and they can be read at any moment.
pub(crate) struct Recorder<'a> {
    exercise: &'a mut dyn Exercise,
    sampler: Sampler,
    lines: LiveLines,
    tracks: Growing,
    events: Growing,
    /// The thread that syncs the files, and what ends it by being dropped.
    syncer: (JoinHandle<()>, Sender<()>),
    received: Vec<Stamped>,
    is_over: bool,
    summary: RecordSummary,
}

/// What has been recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub(crate) struct RecordSummary {
    /// Of this format.
    pub version: u32,
    /// The file of tracks.
    pub file: PathBuf,
    /// Seconds of listening.
    pub duration: f64,
    /// Seconds from the first row to the last, on the exercise's clock, which may run faster.
    pub span: f64,
    /// How many entities were seen.
    pub entities: usize,
    /// How many of their states came.
    pub states: u64,
    /// How many other messages came: fire, detonations, departures, starts and stops.
    pub other_messages: u64,
    /// What was left out, and how often.
    pub left_out: Counts,
}

struct Growing {
    path: PathBuf,
    file: File,
}

impl Growing {
    fn create(path: PathBuf) -> Result<Self> {
        let file =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(&path));
        let file = file.map_err(|error| Error::input(cannot_write(&path, &error)))?;
        Ok(Self { path, file })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::failure(cannot_write(&self.path, &error)))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

impl<'a> Recorder<'a> {
    /// Starts the track CSV file `path`, and the file of events beside it. The time-outs of
    /// `sampling` are the exercise's. `frame` becomes the recording's origin.
    pub(crate) fn start(
        exercise: &'a mut dyn Exercise,
        path: &Path,
        sampling: Sampling,
        frame: Option<LocalFrame>,
    ) -> Result<Self> {
        let start = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let (tracks, events) = (Growing::create(path.into())?, Growing::create(events_path(path))?);
        let files: Vec<File> =
            [&tracks, &events].iter().flat_map(|it| it.file.try_clone()).collect();
        let (alive, ended) = channel();
        // On a thread of its own, so that a slow disk does not hold up the writing.
        let syncer = std::thread::spawn(move || {
            let mut goes_on = true;
            while goes_on {
                goes_on = ended.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout);
                files.iter().for_each(|file| _ = file.sync_data());
            }
        });
        Ok(Self {
            sampler: Sampler::new(Sampling { timeouts: exercise.timeouts(), ..sampling }),
            lines: LiveLines::new(start, frame, exercise.notes(), exercise.value_names()),
            summary: RecordSummary { version: 1, file: path.into(), ..RecordSummary::default() },
            syncer: (syncer, alive),
            received: Vec::new(),
            is_over: false,
            exercise,
            tracks,
            events,
        })
    }

    /// Records until the exercise's clock reads `time`. Says whether anything came.
    pub(crate) fn advance(&mut self, time: f64) -> Result<bool> {
        let advanced = self.exercise.advance(time, &mut self.received);
        let has_news = !self.received.is_empty();
        for stamped in self.received.drain(..) {
            self.is_over |= stamped.message == Message::Stop { is_final: true };
            match stamped.message {
                Message::Entity(_) => self.summary.states += 1,
                _ => self.summary.other_messages += 1,
            }
            self.sampler.take(stamped, &mut self.lines);
        }
        self.tracks.append(self.lines.tracks.as_bytes())?;
        self.events.append(&self.lines.events)?;
        self.lines.tracks.clear();
        self.lines.events.clear();
        (self.summary.duration, self.summary.entities) = (time, self.sampler.names().count());
        advanced.map(|()| has_news).map_err(failed)
    }

    /// Whether the exercise has been declared to be over.
    pub(crate) fn is_over(&self) -> bool {
        self.is_over
    }

    /// What has been recorded so far.
    pub(crate) fn summary(&self) -> RecordSummary {
        let left_out = counts(&self.exercise.oddities().and(self.sampler.oddities()));
        RecordSummary { left_out, span: self.lines.span(), ..self.summary.clone() }
    }

    /// Leaves the exercise and closes the files. Without any entity, they are removed.
    pub(crate) fn finish(self) -> Result<RecordSummary> {
        let summary = self.summary();
        let Self { exercise, sampler, tracks, events, syncer: (syncer, alive), .. } = self;
        drop((alive, tracks.file, events.file));
        _ = syncer.join();
        if summary.entities == 0 {
            [&tracks.path, &events.path].into_iter().for_each(|path| _ = fs::remove_file(path));
        } else if sampler.names().has_repeats() {
            let renamed =
                read_recording(&tracks.path, &ReadOptions::default()).and_then(|mut all| {
                    all.rename(&sampler.names().corrections());
                    write_recording(&tracks.path, &all)
                });
            if let Err(error) = renamed {
                tracing::warn!("the first entity with a repeated marking keeps that name: {error}");
            }
        }
        exercise.leave().map_err(failed)?;
        Ok(summary)
    }
}

impl fmt::Display for RecordSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, duration, span, entities, states, other_messages, left_out, .. } = self;
        match entities {
            0 => write!(out, "No entity came in {duration:.1} s, so nothing was kept")?,
            _ => write!(
                out,
                "Recorded {span:.1} s in {}\n  entities: {entities}\n  states: {states}\n  \
                 other messages: {other_messages}",
                file.display()
            )?,
        }
        left_out.iter().try_for_each(|(kind, count)| write!(out, "\n  left out: {kind} ({count})"))
    }
}
