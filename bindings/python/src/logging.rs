//! Keeps the library's messages until Python hands them to its `logging`.

use std::fmt::Debug;
use std::sync::{Mutex, Once};

use pyo3::prelude::*;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

static LINES: Mutex<Vec<(u8, String)>> = Mutex::new(Vec::new());

struct Keeper;

impl<S: Subscriber> tracing_subscriber::Layer<S> for Keeper {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let level = match *event.metadata().level() {
            Level::ERROR => 40,
            Level::WARN => 30,
            _ => 20,
        };
        let mut text = String::new();
        event.record(&mut |_: &Field, value: &dyn Debug| text += &format!("{value:?}"));
        LINES.lock().expect("keeping does not panic").push((level, text));
    }
}

/// Not done on import, because the command line has a log of its own.
pub(crate) fn start() {
    static STARTED: Once = Once::new();
    let keeper = || tracing_subscriber::registry().with(Keeper.with_filter(LevelFilter::INFO));
    STARTED.call_once(|| _ = keeper().try_init());
}

/// The messages since the last call, each after its level in Python's numbers.
#[pyfunction]
pub(crate) fn take_logs() -> Vec<(u8, String)> {
    std::mem::take(&mut LINES.lock().expect("keeping does not panic"))
}
