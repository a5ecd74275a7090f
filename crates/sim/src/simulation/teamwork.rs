//! Running a recorded team, and watching one.

use drillmaster_world::{
    AT_REST, Drill, EntityHost, EntityId, Event, Glimpse, MOST_TICKS, SAME_TIME, Team, TeamRun,
    TeamSimulator, TeamTrial, Track, World, WorldError,
};

use super::Simulation;
use super::recorder::tidy;
use crate::Staging;

/// Meters from the end of its route at which an entity has arrived.
const ARRIVED: f64 = 1.0;
/// Seconds for which a run waits when nobody moves: before anyone has arrived, and after.
const PATIENCE: [f64; 2] = [7200.0, 120.0];
/// Seconds for which the others may go on after the first has arrived.
const STRAGGLING: f64 = 1800.0;
/// Meters per second of the slowest progress that a run waits for.
const SLOWEST: f64 = 0.05;
/// Rows of all members in one run.
const MOST_ROWS: usize = MOST_TICKS / 2;

impl TeamSimulator for Staging {
    fn vocabulary(&self) -> &drillmaster_behavior::Vocabulary {
        self.scenario().vocabulary()
    }

    fn run(&self, trial: &TeamTrial<'_>) -> Result<TeamRun, WorldError> {
        let TeamTrial { team, drill, until, keeps_events } = *trial;
        let (mut scenario, bindings) = self.scenario().cast_team(team, drill)?;
        scenario.take_over(team, drill, bindings)?;
        let begin = if keeps_events { Simulation::recorded } else { Simulation::new };
        let mut world = begin(scenario.into(), seed(team));
        let route = world.scenario.entities[0].route.map(|it| &world.scenario.routes[it]);
        let length = route.filter(|route| !route.is_loop).map(|route| route.line.length());
        let (start, tick) = (team.start(), drill.body().tick);
        let recorded = || team.recording.span().map_or(start, |span| span.1).min(team.to);
        let end = match (until, length) {
            (Some(end), _) => end,
            (None, Some(length)) => {
                let most = (MOST_ROWS / team.members.len() - 1) as f64 * tick;
                team.to.min(start + (PATIENCE[0] + length / SLOWEST).min(most))
            }
            (None, None) if team.to.is_finite() => team.to,
            (None, None) => recorded(),
        };
        let steps = count_steps(team, end, tick)?;
        let mut run = TeamRun { tracks: team.tracks().map(blank).collect(), ..TeamRun::default() };
        let (mut moved_at, is_open) = (start, until.is_none() && length.is_some());
        for step in 0..=steps {
            let (now, members) = (tidy(world.time()), &world.state.entities[..team.members.len()]);
            (0..).map(EntityId).zip(&mut run.tracks).for_each(|(id, it)| world.add_row(id, it));
            let has_arrived = |it: &super::Entity| {
                it.place.zip(length).is_some_and(|(place, length)| place.1 >= length - ARRIVED)
            };
            run.arrival = run.arrival.or(members.iter().any(has_arrived).then_some(now));
            let is_still = members.iter().all(|it| it.state.speed < AT_REST);
            moved_at = if is_still { moved_at } else { now };
            let are_all_there = members.iter().all(|it| has_arrived(it) || !it.is_alive());
            let is_over = are_all_there && is_still && step > 0
                || run.arrival.is_some_and(|arrival| now > arrival + STRAGGLING);
            if is_open && now > moved_at + PATIENCE[usize::from(run.arrival.is_some())] {
                let kept = run.tracks[0].times.partition_point(|&it| it <= moved_at + 10.0);
                let kept: Vec<usize> = (0..kept).collect();
                run.tracks.iter_mut().for_each(|track| *track = track.select(&kept));
                break;
            } else if is_open && is_over || step == steps {
                break;
            }
            world.advance();
        }
        let last = run.tracks[0].times[run.tracks[0].times.len() - 1];
        let is_member = |name: &str| team.tracks().any(|track| track.name == name);
        let is_theirs = |event: &Event| {
            is_member(&event.entity)
                || event.details.get("by").and_then(|it| it.as_str()).is_some_and(is_member)
        };
        run.events = world.recording().events;
        run.events.retain(|event| is_theirs(event) && event.time <= last + SAME_TIME);
        Ok(run)
    }

    fn survey(
        &self,
        team: &Team,
        drill: &Drill,
        visit: &mut dyn FnMut(Glimpse<'_>),
    ) -> Result<(), WorldError> {
        let (scenario, bindings) = self.scenario().cast_team(team, drill)?;
        let steps = count_steps(team, team.end(), scenario.step)?;
        let world = &mut Simulation::new(scenario.into(), seed(team));
        for step in 0..=steps {
            for (member, bindings) in bindings.iter().enumerate() {
                let (time, entity) = (world.time(), EntityId(member as u32));
                let body = world.scenario.placement(entity).body;
                let trail_place = &mut None;
                let host = &mut EntityHost { world, entity, body: &body, trail_place, log: None };
                visit(Glimpse { step, time, member, host, bindings });
            }
            world.advance();
        }
        Ok(())
    }
}

fn seed(team: &Team) -> u64 {
    team.seed.or_else(|| team.recording.note("seed")?.parse().ok()).unwrap_or(1)
}

/// The whole steps from the team's start to a time.
fn count_steps(team: &Team, end: f64, tick: f64) -> Result<usize, WorldError> {
    let steps = ((end - team.start() + SAME_TIME) / tick) as usize;
    match steps <= MOST_ROWS / team.members.len() {
        true => Ok(steps),
        false => Err(WorldError(format!(
            "{} spans {} s, more than {MOST_ROWS} rows of {tick} s; check its times, or choose a part with `from` and `to`",
            team.name(),
            end - team.start(),
        ))),
    }
}

fn blank(recorded: &Track) -> Track {
    let (side, entity_type) = (recorded.side.clone(), recorded.entity_type.clone());
    Track { name: recorded.name.clone(), side, entity_type, ..Track::default() }
}

impl Simulation {
    fn add_row(&self, id: EntityId, track: &mut Track) {
        let (entity, scenario) = (self.entity(id), &self.scenario);
        let position = entity.state.position;
        let ground = scenario.terrain.relief_extent().map(|_| scenario.terrain.height(position));
        let on_route = || entity.place.and_then(|it| scenario.routes[it.0].line.height(it.1));
        track.times.push(tidy(self.time()));
        track.positions.push(position);
        track.heights.push(ground.or_else(on_route).unwrap_or(f64::NAN));
        track.headings.push(entity.state.heading.heading());
        track.speeds.push(entity.state.speed);
        track.stances.push(scenario.placement(id).entity_type.stances.map(|_| entity.stance));
        track.aims.push(entity.aim.heading());
        track.damages.push(1.0 - entity.health);
    }
}
