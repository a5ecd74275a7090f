//! Planning for a task on the agenda: its own steps, or what to do while it cannot run.

use super::agenda::{Manager, Stage};
use super::planner::{Obstacle, Plan, Planner};
use crate::limits;
use crate::runtime::Host;
use crate::runtime::program::is_true;
use crate::runtime::trace::Tracer;

/// What to do about a task whose precondition does not hold.
pub(super) struct Remedy {
    /// The alternative, if there is one, is the last step.
    pub(super) plan: Plan,
    /// That of the alternative. Without one, the steps restore the precondition.
    pub(super) similarity: Option<f64>,
}

impl<'a, H: Host, T: Tracer> Manager<'a, '_, H, T> {
    /// A planner for the top entry, with the tasks of a pool that are neither under way nor spent.
    fn planner(&mut self, pool: Option<usize>) -> Planner<'a> {
        let (library, epoch) = (self.library, *self.word(self.library.epoch));
        let mut is_usable = vec![false; library.tasks.len()];
        for &index in pool.iter().flat_map(|&pool| &library.pools[pool]) {
            let task = &library.tasks[index];
            is_usable[index] =
                *self.word(task.spent) != epoch && is_true(self.ticker.value(task.fits));
        }
        for (at, entry) in (0..self.height()).map(|at| (at, self.entry(at))) {
            is_usable[entry.index] &= entry.stage == Stage::Planned && at + 1 < self.height();
        }
        let degrees: Vec<f64> = library.atoms.iter().map(|&atom| self.ticker.value(atom)).collect();
        Planner::new(library, is_usable, &degrees)
    }

    /// The most steps that a plan can have now. Each reaction keeps its place on the agenda free.
    fn room(&self) -> usize {
        let taken = self.height() + self.library.reactions.len();
        self.library.capacity.saturating_sub(taken).min(limits::PLAN)
    }

    /// The steps of the composite task on top.
    pub(super) fn expand(&mut self) -> Result<Plan, Obstacle> {
        let task = self.entry(self.height() - 1).task;
        let plan = self.planner(task.pool).plan(&task.outcomes, self.room())?;
        if plan.steps.is_empty() { Err(Obstacle::Impossible) } else { Ok(plan) }
    }

    /// The best way on for the task on top. The task itself competes with the alternatives, as one
    /// with the same postcondition.
    pub(super) fn remedy(&mut self) -> Result<Remedy, Obstacle> {
        let (library, top, room) = (self.library, self.height() - 1, self.room());
        let (blocked, stage) = (self.entry(top).task, self.entry(top).stage);
        // A composite's own tasks are its parts, so its alternatives are its superior's.
        let started =
            (0..top).rev().map(|at| self.entry(at)).filter(|it| it.stage != Stage::Planned);
        let inherited = started.filter_map(|it| it.task.pool).next();
        let own = blocked.pool.filter(|_| !blocked.is_composite);
        let mut planner = self.planner(own.or(inherited).or(blocked.pool));

        let needed = if stage == Stage::Suspended { &blocked.to_go_on } else { &blocked.to_start };
        let mut best = planner.plan(needed, room).and_then(|plan| match plan.steps.is_empty() {
            true => Err(Obstacle::Impossible),
            false => Ok(Remedy {
                plan: Plan { cost: plan.cost + blocked.cost, ..plan },
                similarity: None,
            }),
        });
        let rank = |Remedy { plan, similarity }: &Remedy| {
            let abandons = plan.steps.iter().any(|&step| library.tasks[step].abandons);
            (abandons, -similarity.unwrap_or(1.0), plan.cost, -plan.rate)
        };
        let usable = (0..library.tasks.len()).filter(|&index| room > 0 && planner.is_usable[index]);
        let rated = usable.map(|index| (index, library.similarity(blocked, &library.tasks[index])));
        let mut alternatives: Vec<_> = rated.filter(|it| it.1 > 0.0).collect();
        alternatives.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (index, similarity) in alternatives {
            let task = &library.tasks[index];
            let at_best = (task.abandons, -similarity, task.weight(), -1.0);
            if best.as_ref().is_ok_and(|best| rank(best) <= at_best) || self.is_achieved(task) {
                continue;
            }
            planner.is_usable[index] = false;
            let linked = planner.plan(&task.to_start, room - 1);
            planner.is_usable[index] = true;
            let Ok(mut plan) = linked else { continue };
            plan.steps.push(index);
            plan.cost += task.weight();
            let remedy = Remedy { plan, similarity: Some(similarity) };
            if !best.as_ref().is_ok_and(|best| rank(best) <= rank(&remedy)) {
                best = Ok(remedy);
            }
        }
        best
    }
}
