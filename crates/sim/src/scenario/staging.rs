//! Scenarios made from others: with recorded entities added, and one driven from outside.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::{Type, constant, parse_expr};
use drillmaster_world::{Body, EntityId, EntityState, Recording, Vec2};

use super::{Control, Placement, Scenario, Spot};
use crate::chance::{fingerprint, mix};

impl Scenario {
    /// Sets the clock at the start, and the seconds in a step. A behavior whose tick is no whole
    /// number of these ticks at the nearest.
    pub fn set_clock(&mut self, start: f64, step: f64) {
        self.record_period = (self.record_period as f64 * self.step / step).round().max(1.0) as u64;
        (self.start, self.step) = (start, step);
        self.note_change(start.to_bits() ^ mix(step.to_bits()));
    }

    /// Replays every track of a recording, and its events. A track takes the place of the entity
    /// of its name, or else becomes a new one with the track's side and, if it is known, type.
    /// Gives the entity of each track. The recording must be in this scenario's frame.
    pub fn replay(&mut self, recording: &Arc<Recording>) -> Vec<EntityId> {
        let known: BTreeMap<String, usize> =
            self.entities.iter().enumerate().map(|(index, it)| (it.name.clone(), index)).collect();
        let mut entities = Vec::new();
        for (number, track) in recording.tracks.iter().enumerate() {
            let index = known.get(&track.name).copied().unwrap_or(self.entities.len());
            if index == self.entities.len() {
                let kind = track.entity_type.as_ref().and_then(|name| self.catalog.types.get(name));
                let start = EntityState::at_rest(track.positions[0], Vec2::NORTH);
                let kind = kind.cloned().unwrap_or_else(|| self.catalog.walker());
                let side = track.side.as_ref().map(|name| self.side(name));
                self.entities
                    .push(Placement { side, ..Placement::new(track.name.clone(), kind, start) });
            }
            let entity = &mut self.entities[index];
            (entity.spot, entity.enters_later) = (Spot::Stated, false);
            entity.control = Control::Replay { recording: recording.clone(), track: number };
            entities.push(EntityId(index as u32));
            self.note_change(fingerprint(track.name.as_bytes()) ^ track.times.len() as u64);
        }
        self.cue_replayed_events();
        entities
    }

    /// Leaves an entity to whoever calls [`World`](drillmaster_world::World)'s methods for it. It
    /// perceives as one with a behavior does, with `watched` as its targets.
    pub fn drive_from_outside(
        &mut self,
        entity: EntityId,
        body: Body,
        start: EntityState,
        watched: &[EntityId],
    ) {
        let placement = &mut self.entities[entity.0 as usize];
        let was_replayed = matches!(placement.control, Control::Replay { .. });
        (placement.control, placement.watched) = (Control::Outside, watched.to_vec());
        (placement.body, placement.start) = (body, start);
        (placement.spot, placement.enters_later) = (Spot::Stated, false);
        self.note_change(entity.0.into());
        if was_replayed {
            self.cue_replayed_events();
        }
    }

    /// Gives a parameter of an entity's behavior another value, written as in a behavior. An error
    /// is a message.
    pub fn set_argument(&mut self, entity: &str, name: &str, value: &str) -> Result<(), String> {
        let id = self.entity(entity).ok_or_else(|| format!("there is no entity `{entity}`"))?;
        let Control::Behavior(assignment) = &mut self.entities[id.0 as usize].control else {
            return Err(format!("`{entity}` has no behavior"));
        };
        let parameters = assignment.drill.behavior().parameters();
        let index = parameters.iter().position(|it| &*it.name == name).ok_or_else(|| {
            let names: Vec<&str> = parameters.iter().map(|it| &*it.name).collect();
            format!("its behavior has no parameter `{name}`, only ({})", names.join(", "))
        })?;
        let ty = &parameters[index].ty;
        if matches!(ty, Type::Handle(_)) {
            return Err(format!("`{name}` is {}; set that in the scenario", ty.describe()));
        }
        let expr = parse_expr(value).map_err(|errors| errors[0].to_string())?;
        let value = constant(&expr, ty).map_err(|error| error.to_string())?;
        assignment.arguments.push((index, value));
        self.note_change(fingerprint(format!("{entity}.{name}={value}").as_bytes()));
        Ok(())
    }

    /// Makes all tasks keep to their first plans.
    pub fn forbid_replanning(&mut self) {
        self.replans = false;
        self.note_change(fingerprint(b"no replanning"));
    }

    /// Whether tasks may change their plans.
    pub fn replans(&self) -> bool {
        self.replans
    }

    /// The side of this name, which is added if it is new.
    pub(crate) fn side(&mut self, name: &str) -> usize {
        let number = self.organization.sides.number(name);
        number.unwrap_or_else(|| {
            Arc::make_mut(&mut self.organization).sides.insert(name, Default::default())
        })
    }

    /// So that a save of the original is not taken for one of this.
    fn note_change(&mut self, change: u64) {
        self.fingerprint = mix(self.fingerprint ^ mix(change));
    }
}
