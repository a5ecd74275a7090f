//! Ending a live command in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// While one lives, the first Ctrl-C or request to terminate is only noted, and the second ends
/// the program.
pub(crate) struct StopSignal(Arc<AtomicBool>);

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
        Self(has_come)
    }

    pub(crate) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Drop for StopSignal {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
