//! Sending tasks, and canceling them.

use drillmaster_world::{EntityId, OutsideWorld, Task};

use super::Controller;
use crate::hla::federation::etr::{self, Ground};
use crate::hla::federation::objects::Object;
use crate::hla::federation::orders::Filling;
use crate::hla::federation::{FederationError, Result, new_uuid};
use crate::hla::fom::Value;
use crate::hla::mapping::{Fill, Form};

impl Controller {
    fn unique_id(&self, entity: EntityId) -> Value {
        self.object(entity).and_then(|it| it.unique_id).map_or(Value::Unset, etr::uuid)
    }

    pub(super) fn cancel(&mut self, entity: EntityId, slot: usize) -> Result<()> {
        let task = self.parts[entity.0 as usize].tasks[slot]
            .take()
            .filter(|it| self.open.remove(it).is_some());
        task.map_or(Ok(()), |task| {
            self.send(etr::CANCEL, entity, vec![("Tasks", Value::List(vec![etr::uuid(task)]))])
        })
    }

    fn send(
        &mut self,
        class: &str,
        entity: EntityId,
        mut parameters: Vec<(&str, Value)>,
    ) -> Result<()> {
        let model = &self.federation.member.model;
        let (Some(class), Some(_)) = (model.interaction(class), self.object(entity)) else {
            return Ok(());
        };
        parameters.push(("Entity", self.addressed(entity)?));
        self.federation.member.send_record(class, &Value::record(parameters), self.time)
    }

    fn addressed(&self, entity: EntityId) -> Result<Value> {
        Some(self.unique_id(entity)).filter(|it| *it != Value::Unset).ok_or_else(|| {
            let name = &self.identities[entity.0 as usize].name;
            FederationError::input(format!(
                "`{name}` has no UniqueId, so its simulator takes no NETN-ETR tasks for it"
            ))
        })
    }

    pub(super) fn give(&mut self, entity: EntityId, task: &Task) -> Result<()> {
        let (model, Some(now)) = (self.federation.member.model.clone(), self.snapshot(entity))
        else {
            return Ok(());
        };
        if *task == Task::TakeOver {
            let simulator = self.object(entity).and_then(|it| it.owner);
            self.federation.needed.extend(simulator);
        }
        let slot = match task {
            Task::Added(index, arguments) => return self.give_added(entity, *index, arguments),
            Task::TakeOver if self.unique_id(entity) == Value::Unset => return Ok(()),
            Task::TakeOver => {
                return self.send(etr::CANCEL, entity, vec![("Tasks", Value::List(Vec::new()))]);
            }
            Task::Stance(_) | Task::Reload => None,
            Task::Move(_) => Some(0),
            _ => Some(1),
        };
        // ETR would queue a task behind the one under way.
        slot.into_iter().try_for_each(|slot| self.cancel(entity, slot))?;
        let ground = Ground { frame: self.frame, height: now.height };
        for (class, parameters) in
            etr::encode(task, &model, (ground, now.state.position), &|it| self.unique_id(it))
        {
            let (id, is_concurrent) = (new_uuid(), slot != Some(0));
            let mode = ("TaskMode", Value::Integer(is_concurrent.into()));
            self.send(
                class,
                entity,
                vec![("TaskId", etr::uuid(id)), mode, ("TaskParameters", parameters)],
            )?;
            self.open.insert(id, (entity, class.rsplit('.').next().unwrap_or(class).to_owned()));
            slot.into_iter().for_each(|slot| self.parts[entity.0 as usize].tasks[slot] = Some(id));
        }
        Ok(())
    }

    fn give_added(&mut self, entity: EntityId, index: usize, arguments: &[f64]) -> Result<()> {
        let model = self.federation.member.model.clone();
        let order = &model.binding.orders[index];
        if order.fills.iter().any(|it| matches!(it.1, Fill::Entity(None, Form::UniqueId))) {
            self.addressed(entity)?;
        }
        let now = |object: &Object| {
            let mut now = object.clone();
            now.report = self.federation.objects.report_at(&model, object, self.time);
            now
        };
        let entities = arguments
            .iter()
            .map(|&it| Some(now(self.object(EntityId::from_value(it)?)?)))
            .collect();
        let record = order.write(&Filling {
            me: self.object(entity),
            arguments,
            entities,
            ..Filling::default()
        });
        if let Ok(id) = record.at("TaskId").bytes().try_into() {
            self.open.insert(id, (entity, order.name.clone()));
        }
        self.federation.member.send_record(order.class, &record, self.time)
    }
}
