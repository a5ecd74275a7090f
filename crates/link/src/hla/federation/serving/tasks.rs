//! The tasks that a simulator takes, from their arrival to their end.

use drillmaster_world::{Command, EntityId, EntityState, SAME_TIME, Task, Vec2};

use super::{Served, Server};
use crate::hla::federation::etr::{self, Course, Status};
use crate::hla::federation::objects::Object;
use crate::hla::federation::{Interaction, Result};
use crate::hla::fom::Value;

/// Meters from its destination at which an entity has completed a move, and from a point of its
/// path at which it makes for the next.
const THERE: f64 = 0.01;
const PASSED: f64 = 1.0;
/// The cosine of a tenth of a degree, within which a turn is complete.
const TURNED: f64 = 0.999_998_5;
/// Meters a second by which a follower may be faster than its leader.
const CATCHING_UP: f64 = 1.5;
/// How many statuses are kept for those who ask.
const MOST_FATES: usize = 4096;

impl<S: Served> Server<S> {
    pub(super) fn take_task(&mut self, interaction: &Interaction) -> Result<()> {
        let (model, parameters) = (self.federation.member.model.clone(), &interaction.parameters);
        let id = parameters.at("TaskId");
        if let Some((entity, task)) = self.added_task(interaction) {
            let is_taken = self.world.obey(entity, &task);
            return self
                .tell_status(id, if is_taken { Status::Completed } else { Status::Refused });
        }
        let class = model.interaction_name(interaction.class);
        // It may be another simulator's entity.
        let Some(entity) = self.actor(parameters.at("Entity")) else { return Ok(()) };
        let index = entity.0 as usize;
        if class == etr::CANCEL {
            return self.cancel(entity, parameters.at("Tasks").items());
        } else if class == etr::REQUEST_STATUS {
            return self.repeat_statuses(entity, parameters.at("Tasks").items());
        }
        let (details, state) =
            (parameters.at("TaskParameters"), self.world.snapshot(entity).map(|it| it.state));
        let task = state.and_then(|it| {
            etr::decode(class, details, (self.ground(), it, self.actors[index].command), &|it| {
                self.actor(it)
            })
        });
        let Some((task, course)) = task.filter(|it| self.world.obey(entity, &it.0)) else {
            return self.tell_status(id, Status::Refused);
        };
        let is_done = task == Task::Move(Command::Stop) && course.is_none();
        let slot = match task {
            Task::Stance(_) | Task::Reload => return self.tell_status(id, Status::Completed),
            Task::Move(command) => {
                (self.actors[index].command, self.actors[index].course) = (command, course);
                0
            }
            _ => 1,
        };
        let end = details
            .at("Duration")
            .number()
            .filter(|it| *it > 0.0)
            .map_or(f64::INFINITY, |it| self.time + it / 1000.0);
        if let Some((replaced, _)) = std::mem::replace(
            &mut self.actors[index].tasks[slot],
            (!is_done).then(|| (id.clone(), end)),
        ) {
            self.tell_status(&replaced, Status::Canceled)?;
        }
        self.tell_status(id, if is_done { Status::Completed } else { Status::Executing })
    }

    fn added_task(&self, interaction: &Interaction) -> Option<(EntityId, Task)> {
        let mut orders = self.federation.member.model.binding.orders.iter().enumerate();
        let (index, said) = orders
            .find_map(|(index, it)| Some((index, it.read(interaction, &self.federation)?)))?;
        let actor = |object: Option<&Object>| self.actor(&etr::uuid(object?.unique_id?));
        let arguments = said
            .arguments
            .iter()
            .zip(&said.entities)
            .map(|(&number, &it)| actor(it).map_or(number, EntityId::value));
        Some((actor(said.me)?, Task::Added(index, arguments.collect())))
    }

    /// Without any tasks named, this cancels all, and the entity's own plan too.
    fn cancel(&mut self, entity: EntityId, named: &[Value]) -> Result<()> {
        if named.is_empty() {
            self.world.obey(entity, &Task::TakeOver);
            // A completed turn leaves it moving.
            let actor = &mut self.actors[entity.0 as usize];
            if actor.command != Command::Stop {
                actor.tasks[0].get_or_insert((Value::Unset, 0.0));
            }
        }
        (0..2).try_for_each(|slot| {
            self.end_task(entity, slot, Status::Canceled, |it| {
                named.is_empty() || named.contains(&it.0)
            })
        })
    }

    fn end_task(
        &mut self,
        entity: EntityId,
        slot: usize,
        status: Status,
        is_over: impl Fn(&(Value, f64)) -> bool,
    ) -> Result<()> {
        let actor = &mut self.actors[entity.0 as usize];
        let Some((id, _)) = actor.tasks[slot].take_if(|it| is_over(it)) else { return Ok(()) };
        if slot == 0 {
            (actor.command, actor.course) = (Command::Stop, None);
        }
        self.world.obey(entity, &[Task::Move(Command::Stop), Task::HoldFire][slot]);
        self.tell_status(&id, status)
    }

    fn tell_status(&mut self, task: &Value, status: Status) -> Result<()> {
        if *task == Value::Unset {
            return Ok(());
        }
        self.fates.push_back((task.clone(), status));
        self.fates.drain(..self.fates.len().saturating_sub(MOST_FATES));
        self.send(etr::STATUS, &etr::status(task, status))
    }

    /// Without any tasks named, this tells of those under way.
    fn repeat_statuses(&mut self, entity: EntityId, named: &[Value]) -> Result<()> {
        let under_way = self.actors[entity.0 as usize].tasks.iter().flatten().map(|it| &it.0);
        let fate = |task: &Value| self.fates.iter().rfind(|it| it.0 == *task).cloned();
        let fates: Vec<_> = match named {
            [] => under_way.map(|task| (task.clone(), Status::Executing)).collect(),
            _ => named.iter().filter_map(fate).collect::<Vec<_>>(),
        };
        fates.iter().try_for_each(|(task, status)| self.tell_status(task, *status))
    }

    /// Before a step, gives a new command to each entity whose course asks for one.
    pub(super) fn steer(&mut self) {
        for (entity, actor) in (0..).map(EntityId).zip(&mut self.actors) {
            let mut state_of = |entity| self.world.snapshot(entity).map(|it| it.state);
            let command = match (&mut actor.course, actor.command) {
                (Some(Course::Through(rest)), Command::GoTo { point, speed }) => state_of(entity)
                    .filter(|it| it.position.distance(point) < PASSED)
                    .and_then(|_| rest.pop())
                    .map(|point| Command::GoTo { point, speed }),
                (&mut Some(Course::Beside { leader, ahead, right }), _) => {
                    Some(state_of(leader).map_or(
                        Command::Stop,
                        |EntityState { position, heading, speed }| {
                            let point = position
                                + heading * (ahead + speed * self.staged.step)
                                + Vec2::new(heading.y, -heading.x) * right;
                            Command::GoTo { point, speed: speed + CATCHING_UP }
                        },
                    ))
                }
                _ => None,
            };
            if let Some(command) = command.filter(|&it| it != actor.command) {
                actor.command = command;
                self.world.obey(entity, &Task::Move(command));
            }
        }
    }

    /// After a step, ends the tasks that an entity in this state has done.
    pub(super) fn complete_tasks(&mut self, entity: EntityId, state: EntityState) -> Result<()> {
        let actor = &mut self.actors[entity.0 as usize];
        let is_last_leg = actor
            .course
            .as_ref()
            .is_none_or(|it| matches!(it, Course::Through(rest) if rest.is_empty()));
        let is_there = |point: Vec2| point.distance(state.position) < THERE && state.speed == 0.0;
        let has_arrived =
            is_last_leg && matches!(actor.command, Command::GoTo { point, .. } if is_there(point));
        // One that was moving goes on in its new direction.
        if matches!(actor.course, Some(Course::Turn(to)) if to.dot(state.heading) > TURNED)
            && let Some((task, _)) = actor.tasks[0].take()
        {
            self.tell_status(&task, Status::Completed)?;
        }
        let now = self.next + SAME_TIME;
        (0..2).try_for_each(|slot| {
            self.end_task(entity, slot, Status::Completed, |it| {
                it.1 <= now || slot == 0 && has_arrived
            })
        })
    }
}
