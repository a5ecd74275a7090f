//! What a member does beside moving: which way it faces, what it sends, and when it fires.

use std::ops::Range;

use drillmaster_world::{Event, Team, Vec2, bearing};

use crate::numeric::{least, quantile};
use crate::team::choices::Choice;
use crate::team::record::{Record, Stay};
use crate::team::words::{Sense, amount};

/// The share of its arrivals or departures that a message must go with.
const AS_A_RULE: f64 = 0.6;
/// Degrees within which a member faces the way that it is thought to.
const FACING: f64 = 12.0;
/// Seconds without a shot that do not end a spell of firing: time enough to reload.
const LULL: f64 = 4.5;
const LEAST_SHOTS: usize = 3;

/// The degrees to the right of the way ahead that a member faces while halted. None if it stays as
/// it arrived. Without recorded headings it faces ahead.
pub(super) fn facing(record: &Record) -> Option<f64> {
    let (along, shots) = (record.values(Sense::Along), record.values(Sense::SinceShot));
    let views = |stay: &Stay| {
        let (route, place) = (&record.routes[stay.run], along[stay.to]);
        let clear = place + 2.0 + stay.point.distance(route.point(place));
        let next = *route.points().get(route.places().partition_point(|&it| it <= clear))?;
        let calm =
            stay.ticks().filter(|&tick| shots[tick] > LULL).filter_map(|it| record.headings[it]);
        let off = |way: Vec2| quantile(calm.clone().map(|heading| bearing(way, heading)), 0.5);
        Some((off(next - stay.point)?, off(route.direction(place - (clear - place)))?))
    };
    let halts = record.stays.iter().filter(|stay| !stay.is_first && stay.from < stay.to);
    let views: Vec<(f64, f64)> = halts.filter_map(views).collect();
    let Some(usual) = quantile(views.iter().map(|it| it.0), 0.5) else { return Some(0.0) };
    let angle = if usual.abs() < FACING { 0.0 } else { (usual / 5.0).round() * 5.0 };
    let ahead = views.iter().filter(|it| (it.0 - angle).abs() < FACING).count();
    let as_arrived = views.iter().filter(|it| it.1.abs() < FACING).count();
    // The two differ only at corners, so a few halts near one must not decide.
    (as_arrived <= ahead + views.len() / 4).then_some(angle)
}

/// The actions that send a member's messages.
#[derive(Debug, Default)]
pub(super) struct Signals {
    pub(super) at_start: Vec<String>,
    pub(super) on_departure: Vec<String>,
    pub(super) on_arrival: Vec<String>,
}

impl Signals {
    /// Each message belongs to the start or end of a move that is nearest to it in time.
    pub(super) fn of(record: &Record, teams: &[Team], member: usize, messages: &[String]) -> Self {
        let mut signals = Self::default();
        let moves = record.moves().count() as f64;
        for name in messages {
            let (mut counts, mut audience) = ([0.0; 3], None);
            for (run, team) in teams.iter().enumerate() {
                let sender = &team.recording.tracks[team.members[member]].name;
                let is_it = |it: &&Event| {
                    it.event.eq_ignore_ascii_case("report")
                        && (&it.name, &it.entity) == (name, sender)
                        && (team.start()..=team.end()).contains(&it.time)
                };
                let mut moments: Vec<(f64, usize)> = Vec::new();
                for stay in record.stays.iter().filter(|stay| stay.run == run) {
                    moments.push((record.times[stay.from], if stay.is_first { 0 } else { 2 }));
                    moments.extend((!stay.is_last).then(|| (record.times[stay.to], 1)));
                }
                let mut used = vec![false; moments.len()];
                for event in team.recording.events.iter().filter(is_it) {
                    let next =
                        moments.partition_point(|it| it.0 < event.time).min(moments.len() - 1);
                    let nearest = least([next.saturating_sub(1), next], |&it| {
                        (moments[it].0 - event.time).abs()
                    });
                    used[nearest.unwrap_or(next)] = true;
                    audience = event.details.get("audience").and_then(|it| it.as_str());
                }
                moments.iter().zip(used).filter(|it| it.1).for_each(|it| counts[it.0.1] += 1.0);
            }
            let send = match audience {
                Some(to @ ("upward" | "subunits" | "side" | "everyone")) => {
                    format!("send({name}, to: {to})")
                }
                _ => format!("send({name})"),
            };
            let lists = [&mut signals.at_start, &mut signals.on_departure, &mut signals.on_arrival];
            for ((list, count), chances) in
                lists.into_iter().zip(counts).zip([teams.len() as f64, moves, moves])
            {
                if count > 0.0 && count >= AS_A_RULE * chances {
                    list.push(send.clone());
                }
            }
        }
        signals
    }
}

/// When a member fires while halted, and at whom.
pub(super) struct Firing {
    /// Option 1 is to fire.
    pub(super) choice: Choice,
    pub(super) shots: usize,
    /// An expression.
    pub(super) foe: String,
    /// Seconds between two shots, where that is slower than weapons are.
    interval: Option<f64>,
}

impl Firing {
    pub(super) fn of(record: &Record, halts: &[Range<usize>], seed: u64) -> Option<Self> {
        let since = record.values(Sense::SinceShot);
        let is_shot = |&tick: &usize| {
            tick > 0 && since[tick] < since[tick - 1] + record.tick / 2.0 && since[tick].is_finite()
        };
        let shots: Vec<usize> = halts.iter().flat_map(Range::clone).filter(is_shot).collect();
        let range = record.columns.iter().find(|it| it.word.sense == Sense::Range)?;
        let foe = range.word.text.strip_prefix("distance(")?.strip_suffix(')')?.to_owned();
        let usual = quantile(shots.windows(2).map(|it| (it[1] - it[0]) as f64), 0.5)? * record.tick;
        let (lull, mut is_firing) = (record.ticks(LULL.max(2.0 * usual)), vec![false; since.len()]);
        for pair in shots.windows(2).filter(|it| it[1] - it[0] <= lull) {
            is_firing[pair[0]..=pair[1]].fill(true);
        }
        (shots.len() >= LEAST_SHOTS).then_some(())?;
        let mut choice =
            Choice::induce(record, halts, 2, &|tick| Some(usize::from(is_firing[tick])), seed)?;
        let mut firing_ticks = is_firing.iter().filter(|&&it| it).count();
        if !choice.can_be(1) {
            // Nothing tells when, so the shots are spread over the halts.
            choice = Choice::induce(record, halts, 2, &|_| Some(1), seed)?;
            firing_ticks = halts.iter().map(Range::len).sum();
        }
        let interval = (firing_ticks as f64 / shots.len() as f64 * record.tick).max(usual);
        let interval = (interval > 0.8).then(|| (10.0 * interval).round() / 10.0);
        Some(Self { choice, shots: shots.len(), foe, interval })
    }

    /// The tree `shoot`, at the pace of the quickest of some members.
    pub(super) fn tree<'a>(all: impl Iterator<Item = &'a Self>) -> Option<String> {
        let interval = least(all.map(|it| it.interval), |it| it.unwrap_or(0.0))?;
        let pause = interval.map_or(String::new(), |seconds| {
            format!("sequence {{ time_since(own_shot) < {}  aim_at(foe) }}\n", amount(seconds, "s"))
        });
        Some(format!(
            "\ntree shoot(foe: entity) {{\nselector {{\nsequence {{ magazine == 0  reload }}\n{pause}fire(foe)\n}}\n}}\n"
        ))
    }
}
