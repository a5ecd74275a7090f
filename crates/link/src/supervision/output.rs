//! What a program prints: copied to its log, and watched for the address that it listens on.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What `drillmaster rti` prints before its address.
pub(super) const LISTENING: &str = "listening on ";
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
    address: Option<String>,
    last: VecDeque<String>,
    is_over: bool,
}

impl Output {
    /// Reads `pipe` on a thread of its own, so that the program never blocks on printing.
    pub(super) fn watch(pipe: PipeReader, log: File) -> io::Result<Arc<Self>> {
        let output = Arc::new(Self::default());

        let shared = output.clone();
        std::thread::Builder::new()
            .name("output".into())
            .spawn(move || shared.copy(pipe, Some(log)))?;
        Ok(output)
    }

    /// The first that it has named, waiting at most `limit` for that.
    pub(super) fn address(&self, limit: Duration) -> Option<String> {
        self.wait(limit, |seen| seen.address.is_some()).address.clone()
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
        if let Some((_, address)) = line.split_once(LISTENING) {
            self.address.get_or_insert_with(|| address.trim().to_owned());
        }
        if !line.trim().is_empty() {
            // Control characters would act on the terminal that shows the error.
            self.last.push_back(line.chars().filter(|it| !it.is_control()).take(200).collect());
            self.last.drain(..self.last.len().saturating_sub(LAST_LINES));
        }
    }
}
