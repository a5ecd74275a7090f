//! What the words mean that a user has added for an outside simulator.

use drillmaster_behavior::{ActionId, Call, ObservationId, Status, Type};
use drillmaster_world::{EntityHost, EntityId, SAME_TIME, Task, Track, Values, World};

use super::Simulation;
use crate::scenario::Control;
use crate::words::WORDS;

impl Simulation {
    pub(super) fn observe_added(&mut self, id: ObservationId, arguments: &[f64]) -> Option<f64> {
        let index = self.scenario.added.as_ref()?.observation_index(id)?;
        self.added_value(EntityId::from_value(arguments[0])?, index)
    }

    /// As the outside simulator tells it, or else as it was recorded, or else by its stand-in.
    pub(super) fn added_value(&mut self, entity: EntityId, index: usize) -> Option<f64> {
        if let Some(told) = &self.told {
            return told.values.get(entity.0 as usize)?.get(index).copied();
        }
        let scenario = self.scenario.clone();
        let (observation, placement) =
            (&scenario.added.as_ref()?.observations()[index], scenario.placement(entity));
        let track: Option<&Track> = match &placement.control {
            Control::Replay { recording, track } => Some(&recording.tracks[*track]),
            _ => scenario.cast_from.as_ref().and_then(|it| it.track(&placement.name)),
        };
        if let Some((track, column)) =
            track.and_then(|it| Some((it, it.column(&observation.name)?)))
        {
            let row = track
                .times
                .partition_point(|&time| time <= self.time() + SAME_TIME)
                .checked_sub(1)?;
            return match (column, &observation.ty) {
                (Values::Numbers(numbers), _) => Some(numbers[row]),
                (Values::Text(texts), Type::Choice(names)) => {
                    names.iter().position(|name| **name == *texts[row]).map(|index| index as f64)
                }
                (Values::Text(_), _) => None,
            };
        }
        let mut host = EntityHost {
            world: self,
            entity,
            body: &placement.body,
            trail_place: &mut None,
            log: None,
        };
        Some(observation.like.as_ref()?.evaluate(&[], &mut host))
    }

    pub(super) fn take_added(
        &mut self,
        entity: EntityId,
        id: ActionId,
        arguments: &[f64],
        call: Call<'_>,
    ) -> Status {
        let Some(index) = self.scenario.added.as_ref().and_then(|it| it.action_index(id)) else {
            return Status::Failure;
        };
        if call.starting {
            let moves = self.added_action_moves(index);
            if moves {
                self.entity_mut(entity).orders.helm.take(id);
            }
            if let Some(told) = &mut self.told {
                told.tasks.push((entity, Task::Added(index, arguments.to_vec()), moves));
            }
        }
        *call.memory += 1.0;
        match *call.memory < f64::from(self.scenario.placement(entity).body.ticks_per_decision) {
            true => Status::Running,
            false => Status::Success,
        }
    }

    fn added_action_moves(&self, index: usize) -> bool {
        let like = self.scenario.added.as_ref().and_then(|it| it.actions()[index].like);
        like.is_some_and(|like| WORDS.action(like).is_none_or(|action| action.steers(true)))
    }
}
