//! Ending a live command in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// While one lives, the first Ctrl-C or request to terminate is only noted, and the second ends
/// the program.
pub(crate) struct StopSignal {
    has_come: Arc<AtomicBool>,
    alive: Arc<()>,
}

impl StopSignal {
    pub(crate) fn catch() -> Self {
        let has_come = Arc::<AtomicBool>::default();
        for signal in [SIGINT, SIGTERM] {
            let caught = flag::register_conditional_default(signal, has_come.clone())
                .and_then(|_| flag::register(signal, has_come.clone()));
            if let Err(error) = caught {
                tracing::warn!("Ctrl-C will end the program at once: {error}");
            }
        }
        Self { has_come, alive: Arc::default() }
    }

    /// Also ends the program if this still lives 2 s after the signal, for work that may be held up.
    pub(crate) fn insisting(self) -> Self {
        let (has_come, alive) = (self.has_come.clone(), Arc::downgrade(&self.alive));
        std::thread::spawn(move || {
            while !has_come.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(200));
            }
            std::thread::sleep(Duration::from_secs(2));
            if alive.strong_count() > 0 {
                std::process::exit(1);
            }
        });
        self
    }

    pub(crate) fn has_come(&self) -> bool {
        self.has_come.load(Ordering::Relaxed)
    }
}

impl Drop for StopSignal {
    fn drop(&mut self) {
        self.has_come.store(true, Ordering::Relaxed);
    }
}
