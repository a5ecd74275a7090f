//! Running the phase table, and what commanders can change about it.

use drillmaster_world::{EntityId, SAME_TIME, World};
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::recorder::Details;
use crate::Scenario;
use crate::scenario::{Control, Phase, Tasking};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Operation {
    /// The index of the phase that is under way, or else due next.
    phase: usize,
    has_begun: bool,
    duties: Vec<Duty>,
    /// By unit, the duty that it is carrying out.
    present: Vec<Option<usize>>,
}

/// A task that has been given to a unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Duty {
    /// None for one on call, which goes before the others and belongs to no phase.
    phase: Option<usize>,
    order: usize,
    /// The unit that the scenario gives it to, and the one that has it now.
    role: usize,
    unit: usize,
    progress: Progress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Progress {
    Open,
    Done,
    Failed,
    /// It has failed, and the unit's tasks have gone to another.
    Relieved,
    /// Its phase ended first, or the unit got another in its place.
    Dropped,
}

impl Operation {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let phases = scenario.phases.list.iter().enumerate();
        let duties = phases
            .flat_map(|(index, it)| it.tasks.iter().map(move |it| Duty::new(Some(index), *it)));
        let present = vec![None; scenario.phases.takes_part.len()];
        Self { phase: 0, has_begun: false, duties: duties.collect(), present }
    }

    /// That of the phase that began last, from 1.
    pub(super) fn phase_number(&self) -> usize {
        self.phase + usize::from(self.has_begun)
    }

    fn is_due(&self, duty: &Duty) -> bool {
        duty.progress == Progress::Open
            && duty.phase.is_none_or(|it| it == self.phase && self.has_begun)
    }

    fn open_of(&self, unit: usize) -> impl Iterator<Item = &Duty> + Clone {
        self.duties.iter().filter(move |it| it.unit == unit && it.progress == Progress::Open)
    }
}

impl Duty {
    fn new(phase: Option<usize>, Tasking { unit, order }: Tasking) -> Self {
        Self { phase, order, role: unit, unit, progress: Progress::Open }
    }
}

impl Simulation {
    /// Begins and ends phases, and tells each unit its task.
    pub(super) fn direct(&mut self) {
        if self.state.operation.present.is_empty() {
            return;
        }
        let scenario = self.scenario.clone();
        loop {
            self.fail_duties_of_the_destroyed();
            let Some(phase) = scenario.phases.list.get(self.state.operation.phase) else { break };
            if !self.move_on(phase) {
                break;
            }
        }
        let operation = &self.state.operation;
        let mut present = vec![None; operation.present.len()];
        let due = || operation.duties.iter().enumerate().filter(|it| operation.is_due(it.1));
        for (index, duty) in due().filter(|it| it.1.phase.is_none()).chain(due()) {
            present[duty.unit].get_or_insert(index);
        }
        for (unit, index) in present.into_iter().enumerate() {
            let before = std::mem::replace(&mut self.state.operation.present[unit], index);
            if let Some(index) = index.filter(|_| index != before) {
                self.log_duty(index, "situation", "ordered", |_| {});
            }
        }
    }

    /// Begins or ends the present phase, if it is time to. The last one ends only by its `until`.
    fn move_on(&mut self, phase: &Phase) -> bool {
        let operation = &self.state.operation;
        let holds = |formula| self.evaluate(formula) > 0.0;
        if !operation.has_begun {
            let begins =
                self.time() + SAME_TIME >= phase.at && phase.when.as_ref().is_none_or(holds);
            if begins {
                self.state.operation.has_begun = true;
                self.log(None, "phase began", |_, details| _ = details.put("phase", &*phase.name));
            }
            return begins;
        }
        let present = Some(operation.phase);
        let is_awaited = |duty: &Duty| {
            (duty.phase, duty.progress) == (present, Progress::Open)
                && phase.wait_for.as_ref().is_none_or(|units| units.contains(&duty.role))
        };
        let is_last = operation.phase + 1 == self.scenario.phases.list.len();
        let is_complete = !is_last && !operation.duties.iter().any(is_awaited);
        // With nothing to wait for, a phase that has an `until` lasts that long.
        let is_endless =
            phase.until.is_some() && phase.wait_for.as_ref().is_some_and(Vec::is_empty);
        let ends = is_complete && !is_endless || phase.until.as_ref().is_some_and(holds);
        if ends {
            let operation = &mut self.state.operation;
            let open = operation
                .duties
                .iter_mut()
                .filter(|it| (it.phase, it.progress) == (present, Progress::Open));
            open.for_each(|duty| duty.progress = Progress::Dropped);
            (operation.phase, operation.has_begun) = (operation.phase + 1, false);
        }
        ends
    }

    fn fail_duties_of_the_destroyed(&mut self) {
        for index in 0..self.state.operation.duties.len() {
            let duty = &self.state.operation.duties[index];
            let mut members = self.scenario.organization.units[duty.unit].members.iter();
            if self.state.operation.is_due(duty) && !members.any(|&id| self.entity(id).is_alive()) {
                self.state.operation.duties[index].progress = Progress::Failed;
                self.log_duty(index, "situation", "task failed", |details| {
                    _ = details.put("cause", "the unit is destroyed")
                });
            }
        }
    }

    fn unit_led_by(&self, id: EntityId) -> Option<usize> {
        self.scenario.placement(id).unit.filter(|_| self.ranks(id).first() == Some(&id))
    }

    /// The unit in whose name an entity's tasks are logged: the one that it leads, or led until it
    /// was lost, if that takes part in the phases.
    pub(super) fn unit_spoken_for(&self, id: EntityId) -> Option<usize> {
        let takes_part = |&unit: &usize| self.scenario.phases.takes_part.get(unit) == Some(&true);
        let unit = self.scenario.placement(id).unit.filter(takes_part)?;
        let mut members = self.scenario.organization.units[unit].members.iter();
        (members.find(|&&it| it == id || self.entity(it).is_active()) == Some(&id)).then_some(unit)
    }

    fn duty_of(&self, leader: EntityId) -> Option<usize> {
        *self.state.operation.present.get(self.unit_led_by(leader)?)?
    }

    /// From 1, or 0 if it has none.
    pub(super) fn present_order(&self, id: EntityId) -> usize {
        self.duty_of(id).map_or(0, |index| self.state.operation.duties[index].order + 1)
    }

    /// Ends the present task of a leader's unit and reports that, unless the order has changed.
    pub(super) fn close_order(&mut self, leader: EntityId, order: usize, is_done: bool) {
        let Some(index) = self.duty_of(leader).filter(|_| self.present_order(leader) == order)
        else {
            return;
        };
        let progress = &mut self.state.operation.duties[index].progress;
        if *progress != Progress::Open {
            return;
        }
        *progress = if is_done { Progress::Done } else { Progress::Failed };
        let (scenario, superior) = (self.scenario.clone(), self.superior(leader));
        self.log_duty(
            index,
            "report",
            if is_done { "task done" } else { "task failed" },
            |details| {
                details.entity("by", Some(leader), &scenario).entity("to", superior, &scenario);
            },
        );
    }

    fn commands(&self, commander: EntityId, unit: usize) -> bool {
        let own = self.unit_led_by(commander);
        self.scenario.organization.chain(Some(unit)).skip(1).any(|above| Some(above) == own)
    }

    /// The failed duties that a commander can hand to other subunits, each with the fittest.
    pub(super) fn reassignments(
        &self,
        commander: EntityId,
    ) -> impl Iterator<Item = (usize, usize)> {
        let duties = self.state.operation.duties.iter().enumerate();
        duties
            .filter(move |(_, it)| {
                it.progress == Progress::Failed && self.commands(commander, it.unit)
            })
            .filter_map(move |(index, duty)| Some((index, self.taker(commander, duty)?)))
    }

    /// Of the subunits that have failed at nothing and are free or rank lower: one of the same
    /// type, then one that is free, then the lowest.
    fn taker(&self, commander: EntityId, failed: &Duty) -> Option<usize> {
        let (operation, scenario) = (&self.state.operation, &*self.scenario);
        let again = Some(failed).filter(|it| it.phase.is_none_or(|phase| phase == operation.phase));
        let handed = again.into_iter().chain(operation.open_of(failed.unit));
        handed.clone().next()?;
        let kind = |id: EntityId| &scenario.placement(id).entity_type.name;
        let wanted = scenario.organization.units[failed.role].members.first().map(|&id| kind(id));
        let rated = (0..operation.present.len()).filter_map(|unit| {
            let leader =
                *self.state.units[unit].ranks.first().filter(|_| self.commands(commander, unit))?;
            let Control::Behavior(assignment) = &scenario.placement(leader).control else {
                return None;
            };
            let knows = |duty: &Duty| {
                assignment.source.file().tree(scenario.phases.task_name(duty.order)).is_some()
            };
            let has_failed = |duty: &Duty| {
                duty.unit == unit && matches!(duty.progress, Progress::Failed | Progress::Relieved)
            };
            let role = operation.open_of(unit).map(|duty| duty.role).min();
            let can = role.is_none_or(|role| role > failed.role)
                && !operation.duties.iter().any(has_failed);
            (can && handed.clone().all(knows)).then_some((
                Some(kind(leader)) == wanted,
                role.is_none(),
                role,
                unit,
            ))
        });
        rated.max().map(|best| best.3)
    }

    /// Hands the tasks of a subunit that has failed to another, which drops its own of those phases.
    pub(super) fn reassign(&mut self, commander: EntityId) {
        let Some((index, taker)) = self.reassignments(commander).next() else { return };
        let operation = &mut self.state.operation;
        let failed = operation.duties[index];
        let again = Duty { progress: Progress::Open, ..failed };
        let again = Some(again).filter(|it| it.phase.is_none_or(|phase| phase == operation.phase));
        let handed: Vec<Duty> =
            again.into_iter().chain(operation.open_of(failed.unit).copied()).collect();
        for duty in &mut operation.duties {
            let is_replaced = duty.unit == taker && handed.iter().any(|it| it.phase == duty.phase);
            duty.progress = match duty.progress {
                Progress::Failed if duty.unit == failed.unit => Progress::Relieved,
                Progress::Open if duty.unit == failed.unit || is_replaced => Progress::Dropped,
                other => other,
            };
        }
        operation.duties.extend(handed.iter().map(|&duty| Duty { unit: taker, ..duty }));
        let scenario = self.scenario.clone();
        let (units, orders) = (&scenario.organization.units, &scenario.phases.orders);
        self.log_for(commander, "situation", "reassigned", |details| {
            let tasks: Vec<String> = handed.iter().map(|it| orders[it.order].to_string()).collect();
            details
                .put("from", units.name(failed.unit))
                .put("to", units.name(taker))
                .put("tasks", tasks.join(", "));
        });
    }

    /// The tasks on call under a message that a commander's subunits can take and do not have.
    pub(super) fn callable(&self, commander: EntityId, message: usize) -> Vec<Tasking> {
        let called = self.scenario.phases.on_call.iter().filter(|it| it.0 == message);
        let is_new = |&Tasking { unit, order }: &Tasking| {
            !self.state.operation.open_of(unit).any(|it| it.phase.is_none() && it.order == order)
                && !self.state.units[unit].ranks.is_empty()
                && self.commands(commander, unit)
        };
        called.flat_map(|it| it.1.iter().copied()).filter(is_new).collect()
    }

    pub(super) fn call_on(&mut self, commander: EntityId, message: usize) {
        let tasks = self.callable(commander, message);
        self.state.operation.duties.extend(tasks.into_iter().map(|it| Duty::new(None, it)));
    }

    /// How many tasks with this progress the units of these entities have.
    pub(super) fn count_tasks(&self, group: &[EntityId], progress: Progress) -> usize {
        let counts = |duty: &&Duty| {
            (duty.progress == progress
                || (duty.progress, progress) == (Progress::Relieved, Progress::Failed))
                && group.iter().any(|&id| self.scenario.placement(id).unit == Some(duty.unit))
        };
        self.state.operation.duties.iter().filter(counts).count()
    }

    fn log_duty(&mut self, index: usize, event: &str, name: &str, more: impl FnOnce(&mut Details)) {
        let (Duty { phase, order, unit, .. }, now) =
            (self.state.operation.duties[index], self.time());
        let Some(recorder) = &mut self.recorder else { return };
        recorder.add_for_unit(now, unit, event, name, |details| {
            details.put("task", self.scenario.phases.orders[order].to_string());
            phase
                .iter()
                .for_each(|&it| _ = details.put("phase", &*self.scenario.phases.list[it].name));
            more(details);
        });
    }

    /// Logs what a leader has done in the name of its unit.
    pub(super) fn log_for(
        &mut self,
        id: EntityId,
        event: &str,
        name: &str,
        more: impl FnOnce(&mut Details),
    ) {
        let (unit, now) = (self.unit_led_by(id), self.time());
        if let Some(recorder) = &mut self.recorder {
            recorder.add_for(now, (id, unit), &self.scenario, event, name, more);
        }
    }
}
