//! Times on the command line: seconds, or a number with its unit.

use drillmaster_behavior::{Dimension, constant, parse_expr};

const EXAMPLE: &str = "seconds, or a unit as in \"2 min\"";

/// A time on a recording's clock, which may be negative.
pub(super) fn moment(text: &str) -> Result<f64, String> {
    let with_unit = || constant(&parse_expr(text).ok()?, &Dimension::TIME.into()).ok();
    let seconds = text.trim().parse().ok().or_else(with_unit);
    seconds.filter(|it: &f64| it.is_finite()).ok_or_else(|| format!("give {EXAMPLE}"))
}

/// A time since the start of a run.
pub(super) fn elapsed(text: &str) -> Result<f64, String> {
    Some(moment(text)?).filter(|&it| it >= 0.0).ok_or_else(|| "a run starts at 0 s".to_owned())
}

pub(super) fn duration(text: &str) -> Result<f64, String> {
    let seconds = moment(text).ok().filter(|&it| it >= 0.001);
    seconds.ok_or_else(|| format!("give at least 0.001 {EXAMPLE}"))
}

/// A duration for which a connection waits.
pub(super) fn wait(text: &str) -> Result<f64, String> {
    Some(duration(text)?).filter(|&it| it <= 86_400.0).ok_or_else(|| "give at most 24 h".to_owned())
}
