//! The state in which a scenario starts, and what is worked out once for each entity.

use drillmaster_world::{Agent, Dynamics, EntityId, EntityState, Orders, SAME_TIME, Stance, Vec2};

use super::command::Operation;
use super::history::{History, Retention};
use super::playback::play;
use super::state::{Entity, Gun, State, UnitState};
use crate::Scenario;
use crate::chance::{Dice, fingerprint};
use crate::scenario::{Assignment, Control, Placement, Spot};
use crate::words::{Stimulus, WORDS};

/// Seconds of a replayed entity's past that count for its velocity and trail, as in an episode.
const LEAD_IN: f64 = 30.0;

/// An entity's constants in steps and cosines, kept close together for the loops over all entities.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traits {
    pub(super) dynamics: Dynamics,
    /// Steps over which it measures velocities.
    pub(super) window: usize,
    /// Steps between two ticks of its behavior.
    pub(super) tick_period: u64,
    /// Steps between two looks, and the first step with one. Entities look at different times.
    pub(super) look_period: u64,
    pub(super) first_look: u64,
    /// Of half its field of view.
    pub(super) view_cosine: f64,
    /// The cosine and sine of the greatest turn of its aim in one step.
    pub(super) aim_turn: (f64, f64),
    pub(super) weapon: Option<usize>,
}

impl Traits {
    pub(super) fn new(scenario: &Scenario, placement: &Placement) -> Self {
        let kind = &placement.entity_type;
        let look_period = scenario.period(kind.sensor.interval);
        // The phase follows the name and the clock, so that a replay looks when the run did.
        let elapsed =
            (scenario.start / scenario.step).round().rem_euclid(look_period as f64) as u64;
        let phase = fingerprint(placement.name.as_bytes()) % look_period;
        let turn = Vec2::from_heading((kind.aim_rate * scenario.step).min(180.0));
        let view = kind.sensor.field_of_view;
        Self {
            dynamics: Dynamics::new(&placement.body, scenario.step),
            window: placement.body.window_steps(scenario.step),
            tick_period: scenario.period(placement.body.tick),
            look_period,
            first_look: (phase + look_period - elapsed) % look_period,
            view_cosine: if view < 360.0 { Vec2::from_heading(view / 2.0).y } else { -2.0 },
            aim_turn: (turn.y, turn.x),
            weapon: kind.weapon.as_ref().and_then(|it| scenario.catalog.weapons.number(&it.name)),
        }
    }
}

pub(super) fn retention(scenario: &Scenario, traits: &[Traits]) -> Retention {
    let on_trails = ["follow", "keep_place"].map(|name| WORDS.vocabulary.find_action(name));
    let mut last_drill = std::ptr::null();
    let needs_trails = |placement: &Placement| match &placement.control {
        Control::Behavior(Assignment { drill, .. }) => {
            let is_new = !std::ptr::eq(std::mem::replace(&mut last_drill, &**drill), &**drill);
            is_new && drill.behavior().actions().into_iter().any(|id| on_trails.contains(&Some(id)))
        }
        other => matches!(other, Control::Outside),
    };
    Retention {
        steps: traits.iter().map(|traits| traits.window).max().unwrap_or(1),
        trails: scenario.entities.iter().any(needs_trails),
    }
}

pub(super) fn agents(scenario: &Scenario, seed: u64) -> Vec<Agent> {
    let agent = |(id, placement): (EntityId, &Placement)| {
        let Control::Behavior(Assignment { drill, target, arguments, variables, .. }) =
            &placement.control
        else {
            return None;
        };
        let mut agent =
            Agent { body: placement.body, ..Agent::new(drill, id, &placement.name, *target) };
        agent.seed(drill.behavior(), seed, &placement.name);
        drill.behavior().set_replanning(&mut agent.state, scenario.replans);
        for &(index, value) in arguments {
            drill.behavior().set_parameter(&mut agent.state, index, value);
        }
        for &(index, value) in variables {
            drill.behavior().set_variable(&mut agent.state, index, value);
        }
        Some(agent)
    };
    (0..).map(EntityId).zip(&scenario.entities).filter_map(agent).collect()
}

/// Where a seed starts each entity.
pub(crate) fn starting_states(scenario: &Scenario, seed: u64) -> Vec<EntityState> {
    let retention = Retention { steps: 1, trails: false };
    state(scenario, seed, retention).entities.into_iter().map(|it| it.state).collect()
}

pub(super) fn state(scenario: &Scenario, seed: u64, retention: Retention) -> State {
    let mut entities: Vec<Entity> =
        scenario.entities.iter().map(|it| entity(scenario, it, seed)).collect();
    let organization = &scenario.organization;
    for (_, unit) in organization.units.iter() {
        let Some((leader, followers)) = unit.members.split_first() else { continue };
        let EntityState { position, heading, .. } = entities[leader.0 as usize].state;
        for (rank, &member) in followers.iter().enumerate() {
            if scenario.placement(member).spot == Spot::InFormation {
                let offset =
                    scenario.catalog.formations[unit.formation].offset(rank, unit.spacing, heading);
                let state = &mut entities[member.0 as usize].state;
                (state.position, state.heading) = (position + offset, heading);
            }
        }
    }
    let hazards = scenario.terrain.hazards();
    for (entity, placement) in entities.iter_mut().zip(&scenario.entities) {
        if let Control::Replay { recording, track } = &placement.control {
            let (track, step) = (&recording.tracks[*track], scenario.step);
            let lead_in =
                (((scenario.start - track.times[0]).min(LEAD_IN) + SAME_TIME) / step) as u32;
            entity.state.position =
                track.position_at(scenario.start - f64::from(lead_in + 1) * step);
            for before in (0..=lead_in).rev() {
                play(entity, track, scenario.start - f64::from(before) * step, step);
                entity.history.push(entity.state.position, retention);
            }
            continue;
        }
        // One placed on a minefield is meant to be there; one in a wall is not.
        let no_hazards = Default::default();
        let ground = scenario.terrain.ground(placement.entity_type.mover(), &no_hazards);
        entity.state.position =
            ground.nearest_free(entity.state.position).unwrap_or(entity.state.position);
        (entity.aim, entity.orders) = (entity.state.heading, Orders::coasting(&entity.state));
        entity.history.push(entity.state.position, retention);
    }
    for (id, placement) in (0..).map(EntityId).zip(&scenario.entities) {
        let entity = &mut entities[id.0 as usize];
        let here = entity.state.position;
        entity.place = placement.route.map(|it| (it, scenario.routes[it].line.nearest(here)));
        if let Some(holder) = placement.holder {
            entities[holder.0 as usize].held = Some(id);
            let position = entities[holder.0 as usize].state.position;
            let object = &mut entities[id.0 as usize];
            (object.state.position, object.history) = (position, History::default());
            object.history.push(position, retention);
        }
    }
    let units = organization
        .units
        .iter()
        .map(|(_, it)| UnitState { formation: it.formation, ranks: Vec::new() });
    State {
        seed,
        steps: 0,
        dice: Dice::new(seed, ""),
        entities,
        units: units.collect(),
        operation: Operation::new(scenario),
        hazards,
        requests: Vec::new(),
        rounds: Vec::new(),
        sent: vec![0; scenario.messages.len()],
        happened: vec![None; scenario.script.events.len()],
        cues_played: 0,
        end: None,
    }
}

pub(super) fn entity(scenario: &Scenario, placement: &Placement, seed: u64) -> Entity {
    let (mut state, mut dice) = (placement.start, Dice::new(seed, &placement.name));
    if let Spot::Within(area) = placement.spot {
        state.position = scenario.areas[area].draw(&mut dice);
    }
    Entity {
        state,
        is_present: !placement.enters_later,
        health: placement.health,
        stance: if placement.entity_type.stances.is_some() {
            placement.stance
        } else {
            Stance::Standing
        },
        aim: state.heading,
        suppression: 0.0,
        felt: [f64::NEG_INFINITY; Stimulus::COUNT],
        dice,
        orders: Orders::default(),
        navigator: Default::default(),
        history: History::default(),
        progress: Vec::new(),
        place: None,
        advance: None,
        gait: (state.speed >= drillmaster_world::AT_REST, scenario.start),
        errand: None,
        kept_off: 0.0,
        contacts: Vec::new(),
        inbox: Vec::new(),
        heard: Vec::new(),
        gun: Gun {
            magazine: placement.magazine,
            reserve: placement.reserve,
            ready_at: scenario.start,
            ..Gun::default()
        },
        keeper: placement.holder,
        escorting: 0,
        held: None,
        pass: None,
        passes: 0,
    }
}
