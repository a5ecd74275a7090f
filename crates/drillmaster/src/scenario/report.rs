//! The `report.html` of a run: how it came out, over all seeds if there were several, and its review.

use drillmaster_report::{Chart, Page, Tone, clock, number};

use super::review::add_review;
use super::{Repeats, Run, RunResult, Spread};

const MOST_LISTED_RUNS: usize = 200;

pub(super) fn page(run: &Run) -> Page {
    let (summary, result) = (&run.summary, &run.summary.result);
    let seeds = match &summary.repeats {
        Some(repeats) => format!("{} runs, from seed {}", repeats.runs.len(), result.seed),
        None => format!("seed {}", result.seed),
    };
    let mut page = Page::new(summary.title()).subtitle(format!("After-action review · {seeds}"));
    if let Some(repeats) = &summary.repeats {
        add_repeats(&mut page, repeats);
        page.heading(format!("The run with seed {}", result.seed));
    }
    if let Some(count) = run.recording.note("events left out") {
        page.notice(
            Tone::Warning,
            format!("The log is full: the last {count} events are missing."),
        );
    }
    let labels = labels(result);
    page.figures(&labels.into_iter().zip(values(result)).collect::<Vec<_>>());
    add_review(&mut page, &run.recording, &run.scenario.0);
    page
}

impl Run {
    /// Adds its playback, timeline and map to another report.
    pub(crate) fn add_review(&self, page: &mut Page) {
        add_review(page, &self.recording, &self.scenario.0);
    }
}

fn labels(result: &RunResult) -> Vec<String> {
    let sides = result.sides.iter().map(|side| format!("{} lost", side.side));
    let measures = result.measures.iter().map(|measure| measure.0.clone());
    ["Outcome", "Duration"].map(String::from).into_iter().chain(sides).chain(measures).collect()
}

/// In the order of [`labels`].
fn values(result: &RunResult) -> impl Iterator<Item = String> {
    let sides = result.sides.iter().map(|side| format!("{} of {}", side.lost, side.entities));
    let measures = result.measures.iter().map(|measure| number(measure.1));
    [result.outcome.clone(), clock(result.duration)].into_iter().chain(sides).chain(measures)
}

fn add_repeats(page: &mut Page, repeats: &Repeats) {
    let runs = repeats.runs.len();
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let outcome = |(name, count): &(String, usize)| {
        let (low, high) = wilson_interval(*count, runs);
        let range = format!("{} to {}", percent(low), percent(high));
        [name.clone(), count.to_string(), percent(*count as f64 / runs as f64), range]
    };
    page.heading("Outcomes");
    page.table(["Outcome", "Runs", "Share", "95% interval"], repeats.outcomes.iter().map(outcome));

    let mut losses =
        Chart::new("Losses", "Entities lost", "Runs with at least so many (%)").whole_x();
    for (index, (side, spread)) in repeats.losses.iter().enumerate() {
        let mut lost: Vec<usize> = repeats.runs.iter().map(|run| run.sides[index].lost).collect();
        lost.sort_unstable();
        let share = |least| (runs - lost.partition_point(|&it| it < least)) as f64 / runs as f64;
        losses = losses.line(
            side,
            (0..=spread.greatest as usize + 1).map(|it| (it as f64, 100.0 * share(it))),
        );
    }
    if repeats.losses.iter().any(|(_, spread)| spread.greatest > 0.0) {
        page.picture("losses-over-runs", losses.draw());
    }

    let row = |name: String, spread: &Spread| {
        let Spread { count, mean, deviation, least, greatest } = *spread;
        [name].into_iter().chain([mean, deviation, least, greatest, count as f64].map(number))
    };
    let rows = ([row("Duration (s)".to_owned(), &repeats.duration)].into_iter())
        .chain(repeats.losses.iter().map(|(side, spread)| row(format!("{side} lost"), spread)))
        .chain(repeats.measures.iter().map(|(name, spread)| row(name.clone(), spread)));
    page.table(["", "Mean", "Standard deviation", "Least", "Greatest", "Runs"], rows);

    let title = match runs > MOST_LISTED_RUNS {
        true => format!("The first {MOST_LISTED_RUNS} runs"),
        false => "Each run".to_owned(),
    };
    page.folded(title, |page| {
        let listed = repeats.runs.iter().take(MOST_LISTED_RUNS);
        page.paragraph("To review one, run the scenario again with its --seed.").table(
            ["Seed".to_owned()].into_iter().chain(labels(&repeats.runs[0])),
            listed.map(|run| [run.seed.to_string()].into_iter().chain(values(run))),
        );
    });
}

/// The chances that could well give `count` of `runs`, at 95% confidence.
fn wilson_interval(count: usize, runs: usize) -> (f64, f64) {
    const Z: f64 = 1.96;
    let (count, runs) = (count as f64, runs as f64);
    let reach = Z * (count * (runs - count) / runs + Z * Z / 4.0).sqrt();
    let bound = |reach: f64| ((count + Z * Z / 2.0 + reach) / (runs + Z * Z)).clamp(0.0, 1.0);
    (bound(-reach), bound(reach))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_has_its_published_value() {
        // The first example of Newcombe (1998).
        let (low, high) = super::wilson_interval(81, 263);
        assert!((low - 0.2553).abs() < 1e-4 && (high - 0.3662).abs() < 1e-4);
    }
}
