//! What a program prints: copied to its log, and watched for the lines that are waited for.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Longer lines are taken in pieces.
const LONGEST_LINE: u64 = 4096;
/// How many lines an error quotes.
const LAST_LINES: usize = 5;

#[derive(Default)]
pub(super) struct Output {
    seen: Mutex<Seen>,
    changed: Condvar,
}

#[derive(Default)]
struct Seen {
    /// For each text that is watched for, the rest of the first line that had it.
    found: BTreeMap<String, Option<String>>,
    last: VecDeque<String>,
    is_over: bool,
}

impl Output {
    /// Reads `pipe` on a thread of its own, so that the program never blocks on printing.
    pub(super) fn watch(
        pipe: PipeReader,
        log: Option<File>,
        texts: &[&str],
    ) -> io::Result<Arc<Self>> {
        let output = Arc::new(Self::default());
        output.seen().found = texts.iter().map(|text| (text.to_string(), None)).collect();
        let shared = output.clone();
        std::thread::Builder::new().name("output".into()).spawn(move || shared.copy(pipe, log))?;
        Ok(output)
    }

    /// What follows `text` in its line, waiting at most `limit` for that line.
    pub(super) fn after(&self, text: &str, limit: Duration) -> Option<String> {
        let rest = |seen: &Seen| seen.found.get(text).cloned().flatten();
        rest(&self.wait(limit, |seen| rest(seen).is_some()))
    }

    /// Waits briefly for the end of what an ended program has printed, which a child of its own may
    /// put off for ever.
    pub(super) fn settle(&self) {
        drop(self.wait(Duration::from_millis(500), |seen| seen.is_over));
    }

    /// The last lines, each on an indented line of its own.
    pub(super) fn last_words(&self) -> String {
        self.seen().last.iter().flat_map(|line| ["\n  | ", line]).collect()
    }

    fn copy(&self, pipe: PipeReader, mut log: Option<File>) {
        let (mut pipe, mut bytes) = (BufReader::new(pipe), Vec::new());
        while let Ok(1..) = pipe.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
            if let Some(Err(error)) = log.as_mut().map(|log| log.write_all(&bytes)) {
                tracing::warn!("cannot write a program's log any further: {error}");
                log = None;
            }
            self.seen().note(&String::from_utf8_lossy(&bytes));
            self.changed.notify_all();
            bytes.clear();
        }
        self.seen().is_over = true;
        self.changed.notify_all();
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, limit: Duration, done: impl Fn(&Seen) -> bool) -> MutexGuard<'_, Seen> {
        let waited = self.changed.wait_timeout_while(self.seen(), limit, |seen| !done(seen));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Seen {
    fn note(&mut self, line: &str) {
        for (text, rest) in self.found.iter_mut().filter(|(_, rest)| rest.is_none()) {
            *rest = line.split_once(text.as_str()).map(|(_, rest)| rest.to_owned());
        }
        if !line.trim().is_empty() {
            // Control characters would act on the terminal that shows the error.
            self.last.push_back(line.chars().filter(|it| !it.is_control()).take(200).collect());
            self.last.drain(..self.last.len().saturating_sub(LAST_LINES));
        }
    }
}
