//! The sections that show recorded and simulated subjects over time and on a map.

use drillmaster_learn::validate::{Conduct, Measurement, Moment};
use drillmaster_report::{Chart, Map, Page, Picture};
use drillmaster_world::{EntityState, Episode};

use super::{counted, introduce, judged, meters, pair_names};

/// Pairs that are shown, and pairs that are drawn at all.
const OPEN_PAIRS: usize = 1;
const MOST_PAIRS: usize = 8;
/// Meters per second below which a subject is said to stand.
const STANDING: f64 = 0.05;

pub(super) fn write_moments(page: &mut Page, measured: &Measurement) {
    if judged(measured).errors.stretches.is_none() {
        return;
    }
    page.heading("Disagreements").paragraph(
        "The behavior was put in the recorded state every few seconds. At these moments it then strayed farthest from the recorded subject, worst first. Times are on the recording's clock.",
    );
    let names = pair_names(measured);
    for behavior in &measured.behaviors {
        introduce(page, behavior, measured);
        let row = |moment: &Moment| {
            let time = |seconds: f64| (seconds * 10.0).round() / 10.0;
            [
                names[moment.pair].clone(),
                format!("{}\u{a0}to\u{a0}{}", time(moment.from), time(moment.to)),
                meters(moment.error),
                meters(moment.distance),
                conduct(moment.recorded),
                conduct(moment.simulated),
                moment.action.clone().unwrap_or_else(|| "none".to_owned()),
            ]
        };
        let headers = [
            "Pair",
            "Time (s)",
            "Off by",
            "Gap before",
            "The subject",
            "The behavior",
            "Its action",
        ];
        match behavior.moments.is_empty() {
            true => page.paragraph("It never strays by more than the noise of the recordings."),
            false => page.table(headers, behavior.moments.iter().map(row)),
        };
    }
}

fn conduct(Conduct { speed, distance, .. }: Conduct) -> String {
    let whole = |text: String| text.replace(' ', "\u{a0}");
    let gap = whole(format!("gap then {}", meters(distance)));
    match speed < STANDING {
        true => format!("stood still; {gap}"),
        false => format!("{} {gap}", whole(format!("went {} m/s;", super::amount(speed)))),
    }
}

pub(super) fn write_tracks(page: &mut Page, measured: &Measurement) {
    let (errors, names) = (&judged(measured).errors.pairs, pair_names(measured));
    let mut order: Vec<usize> = (0..errors.len()).collect();
    order.retain(|&pair| !errors[pair].distance.is_nan());
    order.sort_by(|&a, &b| errors[b].distance.total_cmp(&errors[a].distance));
    let (name, has_moments) = (&judged(measured).name, judged(measured).errors.stretches.is_some());
    page.heading("Tracks").paragraph(format!(
        "Whole runs, with no restarts{}.{} Where lines coincide, the last hides the others.",
        if order.len() > 1 { "; the pair with the greatest error comes first" } else { "" },
        if has_moments {
            format!(" Shading marks the disagreements of {name}.")
        } else {
            String::new()
        },
    ));
    for (rank, &pair) in order.iter().take(MOST_PAIRS).enumerate() {
        let title = format!("Pair {}, off by {}", names[pair], meters(errors[pair].distance));
        let draw = |page: &mut Page| {
            for (kind, picture) in pictures(measured, pair, &names[pair]) {
                page.picture(format!("{kind}-{}", pair + 1), picture);
            }
        };
        match rank < OPEN_PAIRS {
            true => draw(page.subheading(title)),
            false => _ = page.folded(title, draw),
        }
    }
    if order.len() > MOST_PAIRS {
        let rest = counted(order.len() - MOST_PAIRS, "more pair");
        page.paragraph(format!("Not drawn: {rest}, with smaller errors."));
    }
}

fn pictures(measured: &Measurement, pair: usize, name: &str) -> Vec<(&'static str, Picture)> {
    let own = judged(measured);
    let recorded = &own.episodes[pair];
    let simulated =
        || measured.behaviors.iter().map(|it| (&it.name, &it.episodes[pair], &it.runs[pair]));
    let chart = |title: &str,
                 unit: &str,
                 as_recorded: fn(&Episode, usize) -> f64,
                 of: fn(&Episode, usize, &EntityState) -> f64| {
        let point = |episode: &Episode, (tick, state): (usize, &EntityState)| {
            (episode.time(tick), of(episode, tick, state))
        };
        let known = (0..recorded.ticks()).map(|tick| match recorded.is_known[tick] {
            true => (recorded.time(tick), as_recorded(recorded, tick)),
            false => (f64::NAN, f64::NAN),
        });
        let chart =
            Chart::new(format!("{title}, {name}"), "Time (s)", unit).line("recorded", known);
        let chart = simulated().fold(chart, |chart, (name, episode, states)| {
            chart.dashed(name, states.iter().enumerate().map(|it| point(episode, it)))
        });
        let moments = own.moments.iter().filter(|moment| moment.pair == pair);
        moments.fold(chart, |chart, moment| chart.band(moment.from, moment.to)).draw()
    };
    let distance = chart(
        "Distance to the target",
        "Meters",
        |episode, tick| episode.distances()[tick],
        |episode, tick, state| state.position.distance(episode.target()[tick]),
    );
    if !recorded.has_positions {
        return vec![("distance", distance)];
    }
    let positions =
        |states: &[EntityState]| states.iter().map(|it| it.position).collect::<Vec<_>>();
    let map = Map::new(format!("Tracks, {name}"))
        .faint_track("target", recorded.target().iter().copied())
        .track("recorded", positions(&recorded.subject));
    let map =
        simulated().fold(map, |map, (name, _, states)| map.dashed_track(name, positions(states)));
    let speed = chart(
        "Speed",
        "Meters per second",
        |episode, tick| episode.subject[tick].speed,
        |_, _, state| state.speed,
    );
    vec![("distance", distance), ("speed", speed), ("map", map.draw())]
}
