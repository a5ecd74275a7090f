//! A subject and its target, taken from a recording and laid on the ticks of a body.

use std::sync::Arc;

use crate::{
    AT_REST, Body, DistanceSeries, Dynamics, EntityState, Motion, Recording, Track, Trail, Vec2,
};

/// The most ticks in one episode: 11 days at 10 Hz.
pub const MOST_TICKS: usize = 10_000_000;
/// Past this many ticks, an episode needs a row for every `MOST_TICKS_PER_ROW`, or a few lines of
/// text could stand for gigabytes.
const FREE_TICKS: f64 = 1e6;
const MOST_TICKS_PER_ROW: f64 = 1000.0;
/// Seconds of the target's past that are kept from before the start, for its velocity and trail.
const LEAD_IN: f64 = 30.0;
/// Seconds of a hole that scoring still bridges with a straight line.
const BRIDGED_HOLE: f64 = 3.0;
/// Seconds by which two times may differ and still be the same moment.
pub const SAME_TIME: f64 = 1e-6;

/// A subject and its target in a recording.
#[derive(Clone, Debug)]
pub struct Pair {
    /// What to call the recording in reports.
    pub source: String,
    /// The whole recording; worlds may replay its other entities and events too.
    pub recording: Arc<Recording>,
    /// The index of the subject's track.
    pub subject: usize,
    /// The index of the target's track.
    pub target: usize,
    /// Nothing before this time on the recording's clock is used.
    pub from: f64,
    /// Nothing after this time on the recording's clock is used.
    pub to: f64,
    /// If only these were recorded, the subject's track holds nothing but its start and their times.
    pub distances: Option<Arc<DistanceSeries>>,
    /// What a behavior gets as its `route`, in the recording's meters.
    pub route: Option<Arc<crate::Polyline>>,
    /// The seed of a run's chance; by default that of the run that was recorded.
    pub seed: Option<u64>,
}

/// Why a pair gives no episode.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct EpisodeError(pub String);

impl Pair {
    /// The whole of two tracks.
    pub fn new(source: &str, recording: Arc<Recording>, subject: usize, target: usize) -> Self {
        let source = source.to_owned();
        Self {
            source,
            recording,
            subject,
            target,
            from: f64::NEG_INFINITY,
            to: f64::INFINITY,
            distances: None,
            route: None,
            seed: None,
        }
    }

    /// The subject's track.
    pub fn subject(&self) -> &Track {
        &self.recording.tracks[self.subject]
    }

    /// The target's track.
    pub fn target(&self) -> &Track {
        &self.recording.tracks[self.target]
    }

    /// The pair's name in messages and reports.
    pub fn name(&self) -> String {
        format!("{}:{} in {}", self.subject().name, self.target().name, self.source)
    }

    /// From the subject's first row beside the target's track to the end of that track.
    pub fn span(&self) -> Result<(f64, f64), EpisodeError> {
        let (subject, target) = (&self.subject().times, &self.target().times);
        let (first, last) = (target[0], target[target.len() - 1]);
        let (earliest, end) = (first.max(self.from), last.min(self.to));
        let row = subject.partition_point(|&time| time < earliest - SAME_TIME);
        let start = subject.get(row).copied().unwrap_or(earliest);
        if start < end {
            return Ok((start, end));
        }
        let is_trimmed = self.from.is_finite() || self.to.is_finite();
        Err(EpisodeError(format!(
            "{} is too short: the subject starts at {} s and the target's track runs from {first} to {last} s{}",
            self.name(),
            subject[0],
            if is_trimmed { "; `from` and `to` are times on that clock" } else { "" },
        )))
    }

    /// How many rows the recording has of the subject between two times.
    pub fn rows_between(&self, start: f64, end: f64) -> usize {
        self.subject().times.iter().filter(|time| (start..=end).contains(time)).count()
    }

    /// The usual seconds between the subject's rows.
    pub fn usual_interval(&self) -> f64 {
        self.subject().usual_interval()
    }

    /// This pair up to the subject's last row, after which there is nothing to compare with.
    pub fn while_recorded(&self) -> Self {
        let last = self.subject().times[self.subject().times.len() - 1];
        Self { to: self.to.min(last), ..self.clone() }
    }
}

/// A [`Pair`] at every tick. All columns have one entry per tick, the start included.
#[derive(Clone, Debug)]
pub struct Episode {
    /// Where it comes from.
    pub pair: Pair,
    /// The time of the first tick, on the recording's clock.
    pub start: f64,
    /// Seconds between ticks.
    pub tick: f64,
    /// The subject as recorded. Speeds are measured over the second around each step.
    pub subject: Vec<EntityState>,
    /// False where only distances were recorded: `subject` then holds just the starting state.
    pub has_positions: bool,
    /// Whether the subject's headings were recorded, not taken from its direction of travel.
    pub has_heading: bool,
    /// Whether both tracks are known here, exactly or across a short hole.
    pub is_known: Vec<bool>,
    /// Whether the subject was sampled at or closely around this tick.
    pub is_sampled: Vec<bool>,
    target: TargetPath,
    distances: Vec<f64>,
}

/// The target's positions from `lead_in` ticks before the start.
#[derive(Clone, Debug, Default)]
struct TargetPath {
    lead_in: usize,
    positions: Vec<Vec2>,
    trail: Vec<Vec2>,
    trail_lengths: Vec<u32>,
}

impl TargetPath {
    fn new(lead_in: usize, positions: Vec<Vec2>) -> Self {
        let mut trail = Vec::new();
        let trail_lengths = (positions.iter())
            .map(|&position| {
                Trail::extend(&mut trail, position);
                trail.len() as u32
            })
            .collect();
        Self { lead_in, positions, trail, trail_lengths }
    }
}

impl Episode {
    /// Samples `pair` every `tick` seconds, up to the first tick at or past its end.
    pub fn new(pair: &Pair, tick: f64) -> Result<Self, EpisodeError> {
        let (start, end) = pair.span()?;
        let steps = ((end - start - SAME_TIME) / tick).ceil();
        let (subject, target) = (pair.subject(), pair.target());
        let rows = subject.times.len().max(target.times.len());
        let most = (rows as f64 * MOST_TICKS_PER_ROW).clamp(FREE_TICKS, MOST_TICKS as f64);
        if steps >= most {
            return Err(EpisodeError(format!(
                "{} spans {} s in {rows} rows, more than {most} ticks of {tick} s; check its times, or choose a part with `from` and `to`",
                pair.name(),
                end - start,
            )));
        }
        let time = |step: isize| start + step as f64 * tick;
        let steps = 0..=steps as isize;
        let lead_in = (((start - target.times[0]).min(LEAD_IN) + SAME_TIME) / tick) as usize;
        let path = (-(lead_in as isize)..=*steps.end()).map(|step| target.position_at(time(step)));
        let target_path = TargetPath::new(lead_in, path.collect());

        let bridged = |track: &Track| BRIDGED_HOLE.max(3.0 * track.usual_interval());
        let (subject_hole, target_hole) = (bridged(subject), bridged(target));
        let closely = 1.5 * tick;
        let is_known = |time: f64| {
            time <= end + SAME_TIME
                && subject.gap_at(time) <= subject_hole
                && target.gap_at(time) <= target_hole
        };
        let has_heading = subject.headings.iter().any(|heading| heading.is_finite());
        let facing_target =
            (target_path.positions[lead_in] - subject.position_at(start)).direction();
        let mut episode = Self {
            pair: pair.clone(),
            start,
            tick,
            subject: recorded_states(subject, steps.clone().map(time), tick, facing_target),
            has_positions: true,
            has_heading,
            is_known: steps.clone().map(time).map(is_known).collect(),
            is_sampled: (steps.map(time))
                .map(|time| is_known(time) && subject.gap_at(time) <= closely)
                .collect(),
            target: target_path,
            distances: Vec::new(),
        };
        match &pair.distances {
            Some(series) => episode.set_distances(
                (0..episode.ticks()).map(|step| series.at(episode.time(step))).collect(),
            ),
            None => episode.measure_distances(),
        }
        Ok(episode)
    }

    /// This episode with other estimates of where the two were, such as smoothed ones.
    pub fn with_tracks(&self, subject: Vec<EntityState>, target: &[Vec2]) -> Self {
        let lead_in = self.target.lead_in;
        let positions = [&self.target.positions[..lead_in], target].concat();
        let mut episode =
            Self { subject, target: TargetPath::new(lead_in, positions), ..self.clone() };
        episode.measure_distances();
        episode
    }

    /// This episode without its first `ticks` ticks.
    pub fn skipping(&self, ticks: usize) -> Self {
        Self {
            pair: self.pair.clone(),
            start: self.time(ticks),
            subject: self.subject[ticks..].to_vec(),
            is_known: self.is_known[ticks..].to_vec(),
            is_sampled: self.is_sampled[ticks..].to_vec(),
            target: TargetPath { lead_in: self.target.lead_in + ticks, ..self.target.clone() },
            distances: self.distances[ticks..].to_vec(),
            ..*self
        }
    }

    fn measure_distances(&mut self) {
        self.distances = (self.subject.iter().zip(self.target()))
            .map(|(subject, &target)| subject.position.distance(target))
            .collect();
    }

    /// The number of ticks, the start included.
    pub fn ticks(&self) -> usize {
        self.subject.len()
    }

    /// The time of a tick on the recording's clock.
    pub fn time(&self, step: usize) -> f64 {
        self.start + step as f64 * self.tick
    }

    /// The target's positions.
    #[inline]
    pub fn target(&self) -> &[Vec2] {
        &self.target.positions[self.target.lead_in..]
    }

    /// The target's positions, after those that are kept from before the start.
    pub fn target_with_lead_in(&self) -> &[Vec2] {
        &self.target.positions
    }

    /// Meters between the subject and the target, as recorded.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// Replaces the recorded distances, for a recording that holds nothing else.
    pub fn set_distances(&mut self, distances: Vec<f64>) {
        assert_eq!(distances.len(), self.ticks());
        self.distances = distances;
        self.has_positions = false;
        self.is_sampled.fill(false);
    }

    /// The target's motion at a tick, over `window` ticks.
    #[inline]
    pub fn target_motion(&self, step: usize, window: usize) -> Motion {
        Motion::along(&self.target.positions[..=self.target.lead_in + step], window, self.tick)
    }

    /// The target's trail up to a tick.
    #[inline]
    pub fn target_trail(&self, step: usize) -> Trail<'_> {
        let length = self.target.trail_lengths[self.target.lead_in + step] as usize;
        Trail { points: &self.target.trail[..length], forgotten: 0 }
    }

    /// The state in which a simulated subject starts.
    pub fn starting_state(&self, body: &Body) -> EntityState {
        let track = self.pair.subject();
        let row = track.times.partition_point(|&time| time < self.start - SAME_TIME);
        let first = self.subject[0];
        let speed = match track.speeds.get(row) {
            _ if row + 1 >= track.times.len() => 0.0,
            Some(&speed) if speed >= 0.0 => speed,
            _ if row > 0 => first.speed,
            // With no past to go by, a first step that the body can take from rest is taken so.
            _ => {
                let speed = first.position.distance(self.subject[1].position) / self.tick;
                let from_rest = Dynamics::new(body, self.tick).speeds(0.0, speed.max(body.speed)).1;
                if speed <= 1.05 * from_rest { 0.0 } else { self.subject[1].speed }
            }
        };
        EntityState { speed, ..first }
    }
}

fn recorded_states(
    track: &Track,
    times: impl Iterator<Item = f64>,
    tick: f64,
    heading_at_rest: Option<Vec2>,
) -> Vec<EntityState> {
    let (first, last) = (track.times[0], track.times[track.times.len() - 1]);
    let half_window = tick.max(1.0) / 2.0;
    let mut heading = heading_at_rest.unwrap_or(Vec2::NORTH);
    let state_at = |time: f64| {
        let middle = (time - tick / 2.0).max(first + tick / 2.0);
        let (from, to) = ((middle - half_window).max(first), (middle + half_window).min(last));
        let velocity =
            Motion::between(track.position_at(from), track.position_at(to), to - from).velocity;
        let speed = velocity.length();
        let traveling = velocity.direction().filter(|_| speed >= AT_REST);
        heading = track.heading_at(time).or(traveling).unwrap_or(heading);
        EntityState { position: track.position_at(time), heading, speed }
    };
    times.map(state_at).collect()
}
