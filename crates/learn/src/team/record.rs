//! What one member did and could observe at each tick of the recordings, with the noise removed.

use std::ops::Range;
use std::sync::Arc;

use drillmaster_behavior::{Expression, parse_expr};
use drillmaster_world::{Polyline, Stance, Team, Track, Vec2, WorldError};

use super::Lesson;
use super::gait::{Gait, Halt};
use super::words::{self, Sense, Word};
use crate::error::Result;

/// A word's value at each tick; NaN where it is unknown.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) word: Word,
    pub(super) values: Vec<f64>,
}

/// A halt, in ticks.
#[derive(Clone, Debug)]
pub(super) struct Stay {
    /// The tick on which it arrives, and the last on which it is still there.
    pub(super) from: usize,
    pub(super) to: usize,
    /// The index of the recording.
    pub(super) run: usize,
    /// Whether the recording begins with it, and whether it ends with it.
    pub(super) is_first: bool,
    pub(super) is_last: bool,
    pub(super) point: Vec2,
}

/// The ticks of all recordings follow each other.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// Seconds between ticks.
    pub(super) tick: f64,
    /// The greatest of its gaits' noises and blurs.
    pub(super) noise: f64,
    pub(super) blur: f64,
    /// The time of each tick, on its recording's clock.
    pub(super) times: Vec<f64>,
    pub(super) stances: Vec<Option<Stance>>,
    pub(super) headings: Vec<Option<Vec2>>,
    pub(super) stays: Vec<Stay>,
    pub(super) columns: Vec<Column>,
    /// Of each recording.
    pub(super) routes: Vec<Arc<Polyline>>,
}

impl Record {
    /// That of each member.
    pub(super) fn of_all(lesson: &Lesson<'_>, tick: f64, messages: &[String]) -> Result<Vec<Self>> {
        let blank = |member: usize| {
            let words = words::for_member(member, lesson.size(), messages);
            let columns = words.into_iter().map(|word| Column { word, values: Vec::new() });
            Self { tick, columns: columns.collect(), ..Self::default() }
        };
        let mut records: Vec<Self> = (0..lesson.size()).map(blank).collect();
        for (run, (team, gaits)) in lesson.teams().iter().zip(lesson.gaits()).enumerate() {
            let mut recording = (*team.recording).clone();
            for (member, gait) in on_ticks(team, gaits, tick).iter().enumerate() {
                let track = &mut recording.tracks[team.members[member]];
                *track = records[member].add_run(track, gait, run);
                records[member].routes.extend(team.route.clone());
            }
            let clean = Team { recording: recording.into(), ..team.clone() };
            survey(lesson, &clean, messages, &mut records)?;
        }
        records.iter_mut().for_each(Self::drop_what_says_nothing);
        Ok(records)
    }

    /// Adds the ticks and stays of a recording, and gives its track on those ticks without noise.
    fn add_run(&mut self, track: &Track, gait: &Gait, run: usize) -> Track {
        let (start, end) = (gait.halts[0].from, gait.halts[gait.halts.len() - 1].to);
        let (first, tick) = (self.times.len(), self.tick);
        let step = |time: f64| ((time - start) / tick).round() as usize;
        let mut outline = Track::default();
        for (index, halt) in gait.halts.iter().enumerate() {
            outline.times.extend([halt.from, halt.to]);
            outline.positions.extend([halt.point; 2]);
            let next = gait.halts.get(index + 1);
            for row in next.map_or(Vec::new(), |next| gait.telling_rows(track, halt, next)) {
                outline.times.push(track.times[row]);
                outline.positions.push(track.positions[row]);
            }
            self.stays.push(Stay {
                from: first + step(halt.from),
                to: first + step(halt.to),
                run,
                is_first: index == 0,
                is_last: next.is_none(),
                point: halt.point,
            });
        }
        let times: Vec<f64> = (0..=step(end)).map(|it| start + it as f64 * tick).collect();
        let row = |&time: &f64| track.rows_between(time, time).end.saturating_sub(1);
        let rows: Vec<usize> = times.iter().map(row).collect();
        self.stances.extend(rows.iter().map(|&row| track.stances.get(row).copied().flatten()));
        self.headings.extend(times.iter().map(|&time| track.heading_at(time)));
        self.times.extend(&times);
        (self.noise, self.blur) = (self.noise.max(gait.noise), self.blur.max(gait.blur));
        let positions = times.iter().map(|&time| outline.position_at(time)).collect();
        Track { times, positions, columns: Vec::new(), ..track.select(&rows) }
    }

    /// Of the words for the nearest entity, those that name nobody or the same as an earlier one.
    fn drop_what_says_nothing(&mut self) {
        let mut kept: Vec<Column> = Vec::new();
        for column in std::mem::take(&mut self.columns) {
            let is_same = |other: &Column| {
                let same = |(a, b): (&f64, &f64)| a.to_bits() == b.to_bits();
                other.word.sense == Sense::Range
                    && other.values.iter().zip(&column.values).all(same)
            };
            let is_optional = matches!(column.word.sense, Sense::Range | Sense::Stimulus);
            let is_known = column.values.iter().any(|it| it.is_finite());
            if !is_optional || is_known && !kept.iter().any(is_same) {
                kept.push(column);
            }
        }
        self.columns = kept;
    }

    /// The column of a word that every member has.
    pub(super) fn values(&self, sense: Sense) -> &[f64] {
        let column = self.columns.iter().find(|it| it.word.sense == sense);
        &column.expect("every member has this word").values
    }

    /// Each move, as the stays before and after it.
    pub(super) fn moves(&self) -> impl Iterator<Item = (&Stay, &Stay)> + Clone {
        self.stays.windows(2).filter(|pair| !pair[0].is_last).map(|pair| (&pair[0], &pair[1]))
    }

    /// The ticks of each move.
    pub(super) fn moving(&self) -> Vec<Range<usize>> {
        self.moves().map(|(before, after)| before.to + 1..after.from + 1).collect()
    }

    /// The ticks in some seconds.
    pub(super) fn ticks(&self, seconds: f64) -> usize {
        (seconds / self.tick).round() as usize
    }

    /// Whether a stay is at the end of its route.
    pub(super) fn is_at_end(&self, stay: &Stay) -> bool {
        let left = self.routes[stay.run].length() - self.values(Sense::Along)[stay.to];
        left < 5.0 + 3.0 * self.noise
    }
}

impl Stay {
    pub(super) fn ticks(&self) -> Range<usize> {
        self.from..self.to + 1
    }
}

/// The gaits with their halts on ticks. A member that sets out just as another stops, as near as
/// the recording can tell, does so a tick later: a cause comes before its effect.
fn on_ticks(team: &Team, gaits: &[Gait], tick: f64) -> Vec<Gait> {
    let start = team.start();
    let last = start + ((team.end() - start) / tick + 1e-6).floor() * tick;
    let snapped = |time: f64| (start + ((time - start) / tick).round() * tick).clamp(start, last);
    let on_ticks = |(member, gait): (usize, &Gait)| {
        let others = || gaits.iter().enumerate().filter(|it| it.0 != member).map(|it| it.1);
        let mut halts: Vec<Halt> = Vec::new();
        for (index, halt) in gait.halts.iter().enumerate() {
            let stops = others().filter_map(|other| {
                let next = other.halts.partition_point(|it| it.from < halt.to - tick);
                let stop = other.halts[1..].get(next.max(1) - 1)?;
                (stop.from < halt.to + 2.0 * gait.blur.max(other.blur))
                    .then(|| snapped(stop.from) + tick)
            });
            let to = stops.fold(snapped(halt.to), f64::max).min(last);
            let from =
                snapped(halt.from).max(halts.last().map_or(start, |it| it.to + tick)).min(last);
            let is_last = index + 1 == gait.halts.len();
            if index == 0 || is_last || from < to {
                halts.push(Halt { from, to: if is_last { last } else { to }, ..*halt });
            }
        }
        Gait { halts, ..gait.clone() }
    };
    gaits.iter().enumerate().map(on_ticks).collect()
}

/// Fills the columns for one recording.
fn survey(
    lesson: &Lesson<'_>,
    team: &Team,
    messages: &[String],
    records: &mut [Record],
) -> Result<()> {
    let parameters: String = messages.iter().map(|name| format!(", {name}: message")).collect();
    let body = drillmaster_world::Body { tick: records[0].tick, ..lesson.body() };
    let (preamble, features) = (lesson.preamble(&body), words::all_features());
    let text = format!("{preamble}\ntree probe(route: route{parameters}) {{ wait }}\n{features}");
    let (source, drill) = lesson.compile(&text)?;
    let (file, vocabulary) = (source.file(), lesson.simulator.vocabulary());
    let parameters = &file.tree("probe").expect("it was written above").parameters;
    let compile = |column: &Column| {
        let compiled = parse_expr(&column.word.text)
            .and_then(|expr| Expression::compile(&expr, parameters, file, vocabulary));
        compiled.map_err(|errors| WorldError(format!("`{}`: {}", column.word.text, errors[0])))
    };
    let expressions = records.iter().map(|record| record.columns.iter().map(compile).collect());
    let expressions: Vec<Vec<Expression>> = expressions.collect::<Result<_, _>>()?;
    lesson.simulator.survey(team, &drill, &mut |mut glimpse| {
        let arguments: Vec<f64> = glimpse.bindings.parameters.iter().map(|it| it.1).collect();
        let columns = records[glimpse.member].columns.iter_mut();
        for (column, expression) in columns.zip(&expressions[glimpse.member]) {
            column.values.push(expression.evaluate(&arguments, &mut glimpse.host));
        }
    })?;
    for Record { columns, times, .. } in records {
        for Column { values, .. } in columns {
            values.resize(times.len(), values.last().copied().unwrap_or(f64::NAN));
        }
    }
    Ok(())
}
