//! The phase table: which unit has which tasks in each phase, and what waits for what.

use drillmaster_behavior::ast::Expr;

use super::Reading;
use super::document::{Read, Table, Value};
use super::named::Named;
use super::roster::Roster;
use super::script::{Formula, Script};

const PHASE_KEYS: &[&str] = &["name", "at", "when", "until", "wait_for", "tasks"];
/// Different tasks in a scenario, each of which takes room in the state of all who may lead.
const MOST_ORDERS: usize = 100;
const MOST_DUTIES: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Phases {
    pub(crate) list: Vec<Phase>,
    /// What commanders can order besides, each after the number of the message that names it.
    pub(crate) on_call: Vec<(usize, Vec<Tasking>)>,
    /// The tasks with their arguments, each once.
    pub(crate) orders: Vec<Expr>,
    /// By unit: whether it, or another under the same top unit, has a task. Empty if none has.
    pub(crate) takes_part: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Phase {
    pub(crate) name: String,
    /// The earliest time on the clock at which it begins, and what else must hold.
    pub(crate) at: f64,
    pub(crate) when: Option<Formula>,
    /// Ends it whatever has been done.
    pub(crate) until: Option<Formula>,
    /// The units whose tasks it waits for; without a list, all.
    pub(crate) wait_for: Option<Vec<usize>>,
    pub(crate) tasks: Vec<Tasking>,
}

/// One task of one unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tasking {
    pub(crate) unit: usize,
    /// An index into [`Phases::orders`].
    pub(crate) order: usize,
}

/// A task as the scenario writes it.
pub(super) struct Written<'a> {
    pub(super) tasking: Tasking,
    pub(super) value: Value<'a>,
}

impl Phases {
    pub(crate) fn task_name(&self, order: usize) -> &str {
        self.orders[order].as_call().map_or("", |call| call.0)
    }
}

impl Reading<'_> {
    pub(super) fn read_phases(
        &mut self,
        scenario: &Table<'_>,
        script: &mut Script,
        roster: &Roster,
    ) -> Read<Phases> {
        let (mut phases, mut written, mut names) =
            (Phases::default(), Vec::new(), Named::new("phase"));
        for value in scenario.list("phase")? {
            let table = value.table(PHASE_KEYS)?;
            let name = table.need("name", "\"approach\"")?;
            if names.insert(name.name()?, ()) < phases.list.len() {
                return Err(name.error("two phases have this name", "rename one"));
            }
            let tasks = table.need("tasks", "{ UNIT = \"TASK\" }")?;
            let tasks = self.read_tasks(tasks, &mut phases.orders, &mut written)?;
            phases.list.push(Phase {
                name: name.name()?.to_owned(),
                at: table.optional("at", Value::seconds)?.unwrap_or(0.0),
                when: table.optional("when", |it| self.condition(it, script, roster))?,
                until: table.optional("until", |it| self.condition(it, script, roster))?,
                wait_for: table.optional("wait_for", |it| self.read_awaited(it, &tasks))?,
                tasks,
            });
        }
        for call in scenario.entries("on_call")? {
            let tasks = self.read_tasks(call, &mut phases.orders, &mut written)?;
            phases.on_call.push((self.messages.insert(call.key_name()?, ()), tasks));
        }
        if written.is_empty() {
            return Ok(phases);
        }
        let organization = &self.organization;
        let top = |unit| organization.chain(Some(unit)).last();
        let tops: std::collections::BTreeSet<_> =
            written.iter().map(|it| top(it.tasking.unit)).collect();
        phases.takes_part =
            (0..organization.units.len()).map(|it| tops.contains(&top(it))).collect();
        self.put_under_orders(&phases, &written, roster)?;
        Ok(phases)
    }

    /// `{ UNIT = "TASK", UNIT = ["TASK", ...] }`
    fn read_tasks<'v>(
        &self,
        tasks: Value<'v>,
        orders: &mut Vec<Expr>,
        written: &mut Vec<Written<'v>>,
    ) -> Read<Vec<Tasking>> {
        let first = written.len();
        for row in tasks.entries()? {
            let unit = self.organization.units.find_in(row.key, row)?;
            if self.organization.units[unit].members.is_empty() {
                let message =
                    format!("`{}` has no members of its own, so nobody leads it", row.key);
                return Err(
                    row.error(message, "give it an entity, or give the task to its subunits")
                );
            }
            for value in if row.is_text() { vec![row] } else { row.list()? } {
                let call = value.expression()?;
                if call.as_call().is_none() {
                    return Err(
                        value.error("this is not a task", "write it as in \"move(to: hill)\"")
                    );
                }
                let order = orders.iter().position(|it| *it == call).unwrap_or(orders.len());
                if order == MOST_ORDERS || written.len() == MOST_DUTIES {
                    let message = format!(
                        "there are more than {MOST_ORDERS} different tasks, or {MOST_DUTIES} in all"
                    );
                    return Err(value.error(message, "join some into missions"));
                }
                orders.extend((order == orders.len()).then_some(call));
                written.push(Written { tasking: Tasking { unit, order }, value });
            }
        }
        Ok(written[first..].iter().map(|it| it.tasking).collect())
    }

    fn read_awaited(&self, list: Value<'_>, tasks: &[Tasking]) -> Read<Vec<usize>> {
        let awaited = |value: Value<'_>| {
            let unit = self.organization.units.find(value)?;
            match tasks.iter().any(|it| it.unit == unit) {
                true => Ok(unit),
                false => Err(value.error(
                    "this unit has no task in this phase",
                    "give it one, or do not wait for it",
                )),
            }
        };
        list.list()?.into_iter().map(awaited).collect()
    }
}
