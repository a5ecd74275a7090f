//! The section that sets the behaviors' errors beside the baselines'.

use drillmaster_learn::validate::{Errors, Measurement, Measures, Unseen};
use drillmaster_report::{Bars, Page, number};

use super::{amount, baseline_name, counted, judged, pair_names};

/// A baseline this many times worse than the best gets no bar, which would dwarf the others.
const FAR_BEHIND: f64 = 5.0;

/// The behaviors, and then the baselines.
pub(super) fn contenders(measured: &Measurement) -> impl Iterator<Item = (String, &Measures)> {
    let behaviors = measured.behaviors.iter().map(|it| (it.name.clone(), &it.errors));
    behaviors.chain(measured.baselines.iter().map(|it| (baseline_name(it), &it.errors)))
}

pub(super) fn write(page: &mut Page, measured: &Measurement) {
    let own = &judged(measured).errors;
    page.heading("Errors").paragraph(format!(
        "The behavior takes the subject's place from its first recorded state, while the target is replayed. Errors are root mean squares. {}",
        match measured.unseen {
            Unseen::All => "The constant gap is the mean distance in these same recordings, so that baseline has seen the answers.",
            _ => "The constant gap is the mean distance in the data that was learned from.",
        }
    ));
    let part = if own.held_out.is_some() { "on held-out data" } else { "over whole runs" };
    let best_baseline = measured.baselines[0].errors.decisive().distance.max(1e-4);
    let mut bars = Bars::new(format!("Distance error {part}"), "Meters; less is better");
    for (index, (name, measures)) in contenders(measured).enumerate() {
        let error = (measures.decisive().distance * 1e4).round() / 1e4;
        bars = match index < measured.behaviors.len() {
            true => bars.emphasized(name, error),
            false if error > FAR_BEHIND * best_baseline => bars,
            false => bars.bar(name, error),
        };
    }
    page.picture("errors", bars.draw());

    if own.held_out.is_some() {
        table(page, measured, "Held-out part of whole runs", |measures| measures.held_out);
    }
    table(page, measured, "Whole runs", |measures| Some(measures.whole));
    if own.stretches.is_some() {
        page.paragraph(format!(
            "Over a whole run, one early or late decision changes all that follows. Putting the subject back in its recorded state every {} s shows how well it does from moment to moment:",
            number(measured.stretch_seconds)
        ));
        table(page, measured, "Short stretches", |measures| measures.stretches);
    }
    if measured.pairs.len() > 1 {
        let summary =
            format!("Whole runs of each of the {}", counted(measured.pairs.len(), "pair"));
        page.folded(summary, |page| write_pairs(page, measured));
    }
}

const COLUMNS: [&str; 4] =
    ["Distance (m)", "Position (m)", "Speed (m/s)", "Distance, squared (m²)"];

fn cells(errors: Errors) -> [String; 4] {
    [errors.distance, errors.position, errors.speed, errors.distance_squared].map(amount)
}

fn table(
    page: &mut Page,
    measured: &Measurement,
    title: &str,
    of: impl Fn(&Measures) -> Option<Errors>,
) {
    let rows: Vec<_> =
        contenders(measured).filter_map(|(name, it)| Some((name, of(it)?))).collect();
    let least = (0..rows.len())
        .min_by(|&a, &b| rows[a].1.distance.abs().total_cmp(&rows[b].1.distance.abs()));
    let rows = rows.into_iter().map(|(name, errors)| [name].into_iter().chain(cells(errors)));
    page.table_with_emphasis([title].into_iter().chain(COLUMNS), rows, least);
}

fn write_pairs(page: &mut Page, measured: &Measurement) {
    let (names, baseline) = (pair_names(measured), &measured.baselines[0]);
    let compared = format!("Distance for {} (m)", baseline.name);
    for behavior in &measured.behaviors {
        super::introduce(page, behavior, measured);
        let row = |(pair, name): (usize, &String)| {
            let baseline = amount(baseline.errors.pairs[pair].distance);
            [name.clone()].into_iter().chain(cells(behavior.errors.pairs[pair])).chain([baseline])
        };
        let headers = ["Pair"].into_iter().chain(COLUMNS).chain([&*compared]);
        page.table(headers, names.iter().enumerate().map(row));
    }
}
