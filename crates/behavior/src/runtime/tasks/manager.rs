//! The checker and the manager: what happens to the agenda on a tick.
//!
//! Methods that give an `Option<Status>` give the result of the whole call, if they have ended it.

use super::agenda::{Entry, Manager, Stage};
use super::planner::{Obstacle, Plan};
use crate::ast::ClauseKind::{self, Needs, Unless, When};
use crate::ast::TaskKind;
use crate::runtime::program::is_true;
use crate::runtime::trace::{Finding, Tracer};
use crate::runtime::{Host, Notice, Status};
use crate::{NodeId, limits};

const TO_START: &[ClauseKind] = &[When, Needs, Unless];
const TO_GO_ON: &[ClauseKind] = &[Needs, Unless];

impl<'a, H: Host, T: Tracer> Manager<'a, '_, H, T> {
    #[inline(never)]
    pub(in crate::runtime) fn tick(&mut self, is_starting: bool) -> Status {
        if is_starting {
            *self.word(self.library.height) = 0.0;
            *self.word(self.library.epoch) += 1.0;
        }
        self.drop_strays();
        if self.height() == 0 {
            self.push(&[0]);
        }
        // What these passes leave undone waits for the next tick.
        let mut has_run = [usize::MAX; limits::AGENDA];
        for pass in 0..has_run.len() {
            let top = self.entry(self.height() - 1);
            let is_committed =
                top.stage == Stage::Running && self.ticker.is_committed(&self.tables[top.index]);
            if !is_committed && let Some(result) = self.check().or_else(|| self.react()) {
                return result;
            }
            let Entry { index, task, stage } = self.entry(self.height() - 1);
            let result = match stage {
                Stage::Running if task.is_composite => self.plan_again(),
                Stage::Running if has_run[..pass].contains(&index) => break,
                Stage::Running => {
                    has_run[pass] = index;
                    // Nodes that succeed prove nothing: they run again until the effect is seen.
                    match self.ticker.tick(&self.tables[index], self.displaced) {
                        Status::Failure if self.is_achieved(task) => {
                            self.succeed(self.height() - 1)
                        }
                        Status::Failure => self.fail(),
                        Status::Success | Status::Running => break,
                    }
                }
                _ => self.take_up(),
            };
            if let Some(result) = result {
                return result;
            }
        }
        Status::Running
    }

    fn replans(&self) -> bool {
        self.ticker.program.replanning.is_some_and(|slot| is_true(self.ticker.words[slot as usize]))
    }

    /// Tests the running tasks from the bottom up. Those below a reaction or an abandoning task rest.
    fn check(&mut self) -> Option<Status> {
        let takes_over = |Entry { task, stage, .. }: Entry<'_>| {
            task.kind == TaskKind::Reaction || task.abandons && stage != Stage::Planned
        };
        let lowest = (0..self.height()).rfind(|&at| takes_over(self.entry(at))).unwrap_or(0);
        for at in lowest..self.height() {
            let Entry { index, task, stage } = self.entry(at);
            if stage != Stage::Running {
                continue;
            }
            if self.is_achieved(task) {
                // What lies below may have been resting, so it is tested too.
                return self.succeed(at).or_else(|| self.check());
            }
            if self.replans()
                && let Some(contingency) = self.unsatisfied(task, TO_GO_ON)
            {
                self.tell(index, contingency);
                self.discard(at + 1, true);
                self.suspend_top();
                break;
            }
        }
        None
    }

    /// Puts the best matching reaction on top. One under way yields only to those written before it.
    fn react(&mut self) -> Option<Status> {
        let (library, mut best) = (self.library, None);
        for &index in &library.reactions {
            let task = &library.tasks[index];
            if (0..self.height()).any(|at| self.entry(at).index == index) {
                break;
            }
            if !is_true(self.ticker.value(task.fits)) || self.unsatisfied(task, TO_START).is_some()
            {
                *self.word(task.spent) = 0.0;
            } else if *self.word(task.spent) == 0.0 && (task.abandons || !self.is_achieved(task)) {
                let causes = task.conditions.iter().filter(|it| it.kind == When);
                let rate = causes.map(|it| self.ticker.value(it.degree)).fold(1.0, f64::min);
                best = best.filter(|&(_, best)| best >= rate).or(Some((index, rate)));
            }
        }
        let (index, _) = best.filter(|_| self.height() < library.capacity)?;
        let top = self.entry(self.height() - 1);
        if top.stage == Stage::Running && !top.task.is_composite {
            self.suspend_top();
        }
        self.push(&[index]);
        None
    }

    fn suspend_top(&mut self) {
        let at = self.height() - 1;
        let Entry { index, task, .. } = self.entry(at);
        self.ticker.suspend(&self.tables[index]);
        self.put(at, task, Stage::Suspended);
        self.ticker.host.notice(Notice::Suspended(task.part()));
        self.note(index, task.span, Finding::Suspended);
    }

    /// Attends to a task on top that is not running.
    fn take_up(&mut self) -> Option<Status> {
        let at = self.height() - 1;
        let Entry { index, task, stage } = self.entry(at);
        if self.is_achieved(task) {
            if stage == Stage::Planned && at > 0 && !task.abandons {
                // If the plan wanted another of its outcomes, the next plan must do without it.
                self.spend(index);
                self.pop(None);
                return None;
            }
            return self.succeed(at);
        }
        let is_first_plan = at == 0 && stage == Stage::Planned;
        let kinds = if stage == Stage::Suspended { TO_GO_ON } else { TO_START };
        let hindrance =
            if self.replans() || is_first_plan { self.unsatisfied(task, kinds) } else { None };
        let Some(hindrance) = hindrance else { return self.start() };
        let remedy = match self.remedy() {
            Ok(remedy) => remedy,
            Err(obstacle) => return self.give_up(obstacle),
        };
        if stage != Stage::Suspended {
            self.tell(index, hindrance);
            self.put(at, task, Stage::Waiting);
        }
        self.adopt(&remedy.plan, remedy.similarity);
        None
    }

    fn start(&mut self) -> Option<Status> {
        let at = self.height() - 1;
        let Entry { index, task, stage } = self.entry(at);
        let plan = match task.is_composite.then(|| self.expand()).transpose() {
            Ok(plan) => plan,
            Err(obstacle) => return self.give_up(obstacle),
        };
        self.ticker.halt_displaced(self.displaced);
        self.ticker.tracer.forget_about(self.step, self.tables[index].node);
        *self.word(self.library.complaint) = 0.0;
        self.put(at, task, Stage::Running);
        if stage == Stage::Suspended {
            self.ticker.host.notice(Notice::Resumed(task.part()));
        } else {
            self.tell_all(index, &[When, Needs]);
            self.ticker.host.notice(Notice::Started(task.part()));
        }
        let finding = if stage == Stage::Suspended {
            Finding::Continued
        } else {
            Finding::Action(Status::Running)
        };
        self.note(index, task.span, finding);
        plan.iter().for_each(|plan| self.adopt(plan, None));
        None
    }

    /// The composite task on top has no steps left, and has not achieved what it is for.
    fn plan_again(&mut self) -> Option<Status> {
        if !self.replans() {
            return self.fail();
        }
        match self.expand() {
            Ok(plan) => self.adopt(&plan, None),
            Err(obstacle) => return self.give_up(obstacle),
        }
        None
    }

    fn adopt(&mut self, plan: &Plan, similarity: Option<f64>) {
        let (tasks, part) = (&self.library.tasks, self.entry(self.height() - 1).task.part());
        let steps: Vec<&str> = plan.steps.iter().map(|&step| &*tasks[step].name).collect();
        self.ticker.host.notice(Notice::Planned { part, steps: &steps, similarity });
        self.push(&plan.steps);
    }

    fn give_up(&mut self, obstacle: Obstacle) -> Option<Status> {
        let (task, mut cause) =
            (self.entry(self.height() - 1).task, obstacle.describe(self.library));
        if let Obstacle::Unestablished(fact, _) = obstacle {
            let (library, epoch) = (self.library, *self.word(self.library.epoch));
            let mut achievers =
                library.achievers[fact as usize].iter().map(|it| &library.tasks[it.0]);
            if let Some(spent) = achievers.find(|it| *self.word(it.spent) == epoch) {
                cause += &format!("; `{}` has been tried", spent.name);
            }
        }
        let complaint = (NodeId(task.key).with_text(&cause).0 >> 11) as f64;
        if std::mem::replace(self.word(self.library.complaint), complaint) != complaint {
            self.ticker.host.notice(Notice::NoPlan(task.part(), &cause));
        }
        self.fail()
    }

    fn spend(&mut self, index: usize) {
        let epoch = *self.word(self.library.epoch);
        *self.word(self.library.tasks[index].spent) = epoch;
    }

    /// Ends the task at `at`, whose postcondition has been observed.
    fn succeed(&mut self, at: usize) -> Option<Status> {
        let abandons = self.entry(at).task.abandons;
        self.discard(at + 1, true);
        self.pop(Some(Status::Success));
        *self.word(self.library.epoch) += 1.0;
        match at {
            0 => Some(Status::Success),
            _ => abandons.then(|| self.abandon()),
        }
    }

    /// Ends the task on top, and drops the rest of the plan that it was a step of.
    fn fail(&mut self) -> Option<Status> {
        let Entry { index, task, stage } = self.entry(self.height() - 1);
        self.spend(index);
        self.pop(Some(Status::Failure));
        if self.height() == 0 {
            return Some(Status::Failure);
        }
        if task.abandons && stage == Stage::Running {
            return Some(self.abandon());
        }
        if task.kind != TaskKind::Reaction {
            while self.height() > 1 && self.entry(self.height() - 1).stage == Stage::Planned {
                self.pop(None);
            }
        }
        None
    }

    fn abandon(&mut self) -> Status {
        self.discard(1, false);
        let is_achieved = self.is_achieved(self.entry(0).task);
        let result = if is_achieved { Status::Success } else { Status::Failure };
        self.pop(Some(result));
        result
    }
}
