//! A recording with its subject simulated.

use drillmaster_sim::is_spelling_of;
use drillmaster_world::{
    Activity, Change, Condition, Drill, EntityState, Episode, Event, Outcome, Pair, Recording,
    SAME_TIME, Simulator, Stance, Track, Trial,
};

use crate::{Behavior, Error, Result, Stage};

/// Situations that hold only for the subject as it was recorded. Its stand-in is not destroyed.
const OWN_SITUATIONS: &[&str] = &[
    "blocked",
    "noticed",
    "no way",
    "fired",
    "burst",
    "gunfire",
    "enemy seen",
    "passed",
    "caught",
    "took command",
    "destroyed",
];

/// The pair's recording with `behavior` in the place of its subject, until the target's track ends.
///
/// Only the subject's starting state is taken from the recording. Its new track has a row at each
/// tick and at each of the target's samples, and its actions replace what the recorded subject did
/// and noticed among the events.
pub fn replay(behavior: &Behavior, pair: &Pair, stage: &Stage) -> Result<Recording> {
    let simulator = stage.simulator()?;
    let drill = behavior.drill_in(std::slice::from_ref(pair), &*simulator)?;
    let (mut track, actions) = simulate(&drill, pair, &*simulator)?;
    for (height, &position) in track.heights.iter_mut().zip(&track.positions) {
        *height = stage.ground_height(position).unwrap_or(*height);
    }
    let mut recording = (*pair.recording).clone();
    recording.events.retain(|event| event.entity != track.name || !is_own(event));
    recording.events.extend(actions);
    recording.events.sort_by(|a, b| a.time.total_cmp(&b.time));
    recording.tracks[pair.subject] = track;
    Ok(recording)
}

/// Whether an event tells what its entity did or noticed, rather than what was done to it.
fn is_own(event: &Event) -> bool {
    is_action(event)
        || is_spelling_of(&event.event, "report")
        || OWN_SITUATIONS.iter().any(|name| is_spelling_of(&event.name, name))
}

/// Whether an event is the start or the end of something that an entity did.
pub(crate) fn is_action(event: &Event) -> bool {
    [Change::Start, Change::End, Change::Halt].map(Change::name).contains(&&*event.event)
}

/// The simulated subject's track and actions.
pub(crate) fn simulate(
    drill: &Drill,
    pair: &Pair,
    simulator: &dyn Simulator,
) -> Result<(Track, Vec<Event>)> {
    let episode = Episode::new(pair, drill.body().tick).map_err(Error::input)?;
    let mut outcome = Outcome { activities: Some(Vec::new()), ..Outcome::default() };
    let trial = Trial { episode: &episode, drill, restarts: &[] };
    simulator.simulate(&trial, &mut outcome).map_err(Error::failure)?;
    let ticks = Track {
        times: (0..episode.ticks()).map(|step| episode.time(step)).collect(),
        positions: outcome.states.iter().map(|state| state.position).collect(),
        headings: outcome.states.iter().map(|state| state.heading.heading()).collect(),
        ..Track::default()
    };
    let clock = Clock::of(pair, episode.start);
    let times = row_times(pair, &ticks.times, &clock)?;
    // A state's speed is that of the step which led to it.
    let step_to = |time: f64| ticks.times.partition_point(|&tick| tick < time - SAME_TIME);
    let steps = || times.iter().map(|&time| step_to(time).min(episode.ticks() - 1));
    let heading = |(&time, step): (&f64, usize)| {
        let between = ticks.heading_at(time).filter(|_| ticks.gap_at(time) > 0.0);
        between.map_or(ticks.headings[step], |heading| heading.heading())
    };
    let recorded = pair.subject();
    let first_row = recorded.times.partition_point(|&time| time < episode.start - SAME_TIME);
    let height = recorded.heights.get(first_row).or(recorded.heights.last());
    let conditions: Vec<Condition> =
        steps().filter_map(|step| outcome.conditions.get(step).copied()).collect();
    let mut track = Track {
        name: recorded.name.clone(),
        positions: times.iter().map(|&time| ticks.position_at(time)).collect(),
        heights: height.map_or(Vec::new(), |&height| vec![height; times.len()]),
        headings: times.iter().zip(steps()).map(heading).collect(),
        speeds: steps().map(|step| outcome.states[step].speed).collect(),
        side: recorded.side.clone(),
        entity_type: recorded.entity_type.clone(),
        times,
        ..Track::default()
    };
    let is_unusual = |(condition, state): (&Condition, &EntityState)| {
        condition.damage > 0.0
            || condition.stance.is_some_and(|stance| stance != Stance::Standing)
            || condition.aim != state.heading
    };
    if pair.recording.tracks.iter().any(is_tactical)
        || outcome.conditions.iter().zip(&outcome.states).any(is_unusual)
    {
        track.stances = conditions.iter().filter_map(|it| it.stance).map(Some).collect();
        track.aims = conditions.iter().map(|it| it.aim.heading()).collect();
        track.damages = conditions.iter().map(|it| it.damage).collect();
    }
    let event = |(activity, times): (Activity, usize)| Event {
        time: clock.as_recorded(activity.time),
        entity: recorded.name.clone(),
        event: activity.change.name().to_owned(),
        name: simulator.vocabulary().action_word(activity.action).name.to_string(),
        details: (activity.change != Change::Start)
            .then(|| ("times".to_owned(), times.into()))
            .into_iter()
            .collect(),
    };
    let activities = joined(&outcome.activities.unwrap_or_default(), episode.tick);
    Ok((track, activities.into_iter().map(event).collect()))
}

pub(crate) fn is_tactical(track: &Track) -> bool {
    !(track.stances.is_empty() && track.aims.is_empty() && track.damages.is_empty())
}

/// Joins the runs of an action that starts again at once. Each end comes with how often it ran.
fn joined(activities: &[Activity], tick: f64) -> Vec<(Activity, usize)> {
    let (mut kept, mut runs) = (Vec::<(Activity, usize)>::new(), 1);
    for &next in activities {
        let is_resumed = |(last, _): &mut (Activity, usize)| {
            (last.change, last.action, last.node) == (Change::End, next.action, next.node)
                && next.time <= last.time + tick + SAME_TIME
        };
        if next.change != Change::Start {
            kept.push((next, runs));
        } else if kept.pop_if(is_resumed).is_some() {
            runs += 1;
        } else {
            runs = 1;
            kept.push((next, 1));
        }
    }
    kept
}

/// The target's sample times, and the ticks that fall between them.
fn row_times(pair: &Pair, ticks: &[f64], clock: &Clock) -> Result<Vec<f64>> {
    let (start, end) = pair.span().map_err(Error::input)?;
    let is_inside = |time: &f64| (start - SAME_TIME..=end + SAME_TIME).contains(time);
    let samples: Vec<f64> = pair.target().times.iter().copied().filter(is_inside).collect();
    let ticks = ticks.iter().copied().filter(is_inside);
    let between = ticks.filter(|&tick| same_moment(&samples, tick).is_none());
    let mut times: Vec<f64> = between.map(|tick| clock.as_recorded(tick)).collect();
    times.extend(samples);
    times.sort_by(f64::total_cmp);
    times.dedup();
    Ok(times)
}

/// The times at which the subject starts and the other entities were sampled, in order.
struct Clock(Vec<f64>);

impl Clock {
    fn of(pair: &Pair, start: f64) -> Self {
        let tracks = pair.recording.tracks.iter().enumerate();
        let others = tracks.filter(|&(index, _)| index != pair.subject);
        let mut times: Vec<f64> = others.flat_map(|(_, track)| &track.times).copied().collect();
        times.push(start);
        times.sort_by(f64::total_cmp);
        times.dedup();
        Self(times)
    }

    /// The recording's own value for a moment, or else one in which three ticks of 0.1 s make 0.3 s.
    fn as_recorded(&self, time: f64) -> f64 {
        let tidy = if time.abs() < 1e6 { (time * 1e9).round() / 1e9 } else { time };
        same_moment(&self.0, time).unwrap_or(tidy)
    }
}

fn same_moment(times: &[f64], time: f64) -> Option<f64> {
    let next = times.get(times.partition_point(|&other| other < time - SAME_TIME));
    next.copied().filter(|&next| next <= time + SAME_TIME)
}
