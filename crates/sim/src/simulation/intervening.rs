//! An instructor's changes to a run that is under way. Each is logged, and an error changes nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_world::EntityId;

use super::driving::Steering;
use super::recorder::Recorder;
use super::{ReloadError, Sharing, Simulation, start};
use crate::scenario::Control;
use crate::{Files, Scenario};

/// What is in force of those changes. A save does not hold it.
#[derive(Clone, Debug, Default)]
pub(super) struct Interventions {
    /// The tables of the behaviors that entities have in the place of their own.
    pub(super) given: BTreeMap<EntityId, String>,
    pub(super) driven: BTreeMap<EntityId, Steering>,
}

impl Simulation {
    /// Like [`reload_behaviors`](Self::reload_behaviors), in a run with interventions. `files` has
    /// the behaviors that were [given](Self::give_behavior). The world keeps its step.
    pub fn reload_amended(&mut self, edited: &Scenario, files: &dyn Files) -> Result<(), String> {
        let amended = self.amended(edited, &self.interventions.given, files)?;
        self.go_on_with(amended, None);
        self.log(None, "reloaded", |_, _| {});
        Ok(())
    }

    /// Starts an entity on the `behavior`, `entry`, `arguments` and `target` of a TOML table, or
    /// without one on what `written` gives it. That is the scenario as its files have it now.
    pub fn give_behavior(
        &mut self,
        id: EntityId,
        table: Option<&str>,
        written: &Scenario,
        files: &dyn Files,
    ) -> Result<(), String> {
        self.require_ours(id)?;
        let mut given = self.interventions.given.clone();
        match table {
            Some(table) => given.insert(id, table.to_owned()),
            None => given.remove(&id),
        };
        let amended = self.amended(written, &given, files)?;
        self.interventions.given = given;
        self.interventions.driven.remove(&id);
        self.go_on_with(amended, Some(id));
        self.come_to_rest(id);
        self.trace(id);
        self.look(id);
        self.log(Some(id), "given a behavior", |scenario, details| {
            if let Control::Behavior(assignment) = &scenario.placement(id).control {
                details.put("to do", assignment.drill.behavior().name());
            }
        });
        Ok(())
    }

    /// Brings in the idle entity of a TOML table with a `name` and a `position`, and perhaps a
    /// `type`, `side` and `heading`. It belongs to no unit, nor to any group of an end or a measure.
    pub fn add_entity(&mut self, table: &str, files: &dyn Files) -> Result<EntityId, String> {
        if self.told.is_some() {
            return Err("only the other simulator can add entities to its world".to_owned());
        }
        let mut scenario = (*self.scenario).clone();
        scenario.add_entity(table, files)?;
        let id = EntityId(self.state.entities.len() as u32);
        let placement = scenario.placement(id);
        let mut entity = start::entity(&scenario, placement, self.state.seed);
        let (no_hazards, wanted) = (Default::default(), entity.state.position);
        let ground = scenario.terrain.ground(placement.entity_type.mover(), &no_hazards);
        entity.state.position = ground.nearest_free(wanted).unwrap_or(wanted);
        entity.history.push(entity.state.position, self.retention);
        self.state.entities.push(entity);
        self.recorder.iter_mut().for_each(Recorder::add_entity);
        self.surroundings.is_current = false;
        self.go_on_with(scenario.into(), None);
        self.log(Some(id), "entered", |_, details| _ = details.put("cause", "the instructor"));
        Ok(id)
    }

    /// Takes an entity out of the world. It counts as lost, and everyone forgets it.
    pub fn remove_entity(&mut self, id: EntityId) -> Result<(), String> {
        let placement = self.scenario.placement(id);
        if self.told.is_some() || !placement.control.is_simulated() {
            return Err(format!("`{}` is not moved by this run, so it stays", placement.name));
        }
        self.interventions.driven.remove(&id);
        self.part_from_all(id);
        let entity = self.entity_mut(id);
        (entity.is_present, entity.health) = (false, 0.0);
        self.state.entities.iter_mut().for_each(|it| it.contacts.retain(|it| it.entity != id));
        (self.are_ranks_stale, self.surroundings.is_current) = (true, false);
        self.log(Some(id), "removed", |_, details| _ = details.put("cause", "the instructor"));
        self.muster();
        Ok(())
    }

    /// Sets a parameter, variable or local of an entity's behavior to a constant or a named thing.
    pub fn set_value(&mut self, id: EntityId, name: &str, text: &str) -> Result<(), String> {
        let scenario = self.scenario.clone();
        let unknown = || format!("`{}` has no variable `{name}` now", scenario.placement(id).name);
        let (assignment, agent) = self.agent_of(&scenario, id).ok_or_else(unknown)?;
        let (behavior, state) = (assignment.drill.behavior(), &mut self.agents[agent].state);
        let ty = behavior.type_named(state, name).ok_or_else(unknown)?;
        behavior.set_named(state, name, scenario.read_value(text.trim(), ty)?);
        self.sharing.exchange(&mut self.agents);
        self.log(Some(id), "variable set", |_, details| {
            details.put("variable", name).put("to", text.trim());
        });
        Ok(())
    }

    /// Refuses an entity that this world cannot tell what to do.
    pub(super) fn require_ours(&self, id: EntityId) -> Result<(), String> {
        let placement = self.scenario.placement(id);
        let cause = match &placement.control {
            _ if !self.entity(id).is_active() => "is destroyed, or not in the world",
            _ if placement.entity_type.object.is_some() => "is an object",
            Control::Replay { .. } => "is replayed from a recording",
            Control::Remote => "belongs to another simulator",
            Control::Idle if self.told.is_some() => "is left to the other simulator",
            _ => return Ok(()),
        };
        Err(format!("`{}` {cause}", placement.name))
    }

    /// A scenario that was read again, with all that has become different in this run.
    fn amended(
        &self,
        written: &Scenario,
        given: &BTreeMap<EntityId, String>,
        files: &dyn Files,
    ) -> Result<Arc<Scenario>, String> {
        let now = &*self.scenario;
        if written.setting != now.setting {
            return Err(ReloadError::OtherScenario.to_string());
        }
        let mut amended = Arc::unwrap_or_clone(Arc::new(written.clone()).drawn(self.seed()));
        (amended.organization, amended.frame) = (now.organization.clone(), now.frame);
        // Cues hold messages by number.
        let has_cues = !now.cues.is_empty();
        for (index, placement) in now.entities.iter().enumerate() {
            let is_left = self.told.is_some() && matches!(placement.control, Control::Idle);
            match amended.entities.get_mut(index) {
                Some(listed) if is_left || !placement.control.is_simulated() => {
                    *listed = placement.clone();
                }
                Some(listed) => listed.is_surveyed = placement.is_surveyed,
                None => {
                    let mut added = placement.clone();
                    if added.control.is_simulated() {
                        added.control = Control::Idle;
                    }
                    amended.entities.push(added);
                }
            }
        }
        given.iter().try_for_each(|(&id, table)| amended.give(id, table, files))?;
        amended.keep_pace_with(now);
        match has_cues {
            true => amended.cue_replayed_events(),
            false => amended.cues = Arc::default(),
        }
        Sharing::check(&amended).map_err(|error| error.to_string())?;
        Ok(amended.into())
    }
}
