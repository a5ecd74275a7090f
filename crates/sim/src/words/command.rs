//! The words with which units report, and commanders hand out tasks.

use drillmaster_behavior::{Dimension, Parameter, Type};

use super::{Action, ENTITY, MESSAGE, Observation, ROUTE, Words, a, handle, number, word};

pub(crate) const PRESENT_ORDER: &str = "present_order";
pub(crate) const CLOSE_ORDER: &str = "close_order";

#[rustfmt::skip]
pub(super) fn declare(words: &mut Words<Observation>) {
    let plain = Dimension::NONE;
    words.observe(Observation::IsObstructed, Type::Bool, word("is_obstructed", [a(ROUTE)], "{route} is obstructed",
        "Whether it knows of a minefield or a fallen bridge on the route."));
    words.observe(Observation::PresentOrder, plain, word(PRESENT_ORDER, [], "the number of its unit's task",
        "For a leader, which of the scenario's different [tasks](units.md) its unit has now, counted from 1; else 0."));
    words.observe(Observation::TasksToReassign, plain, word("tasks_to_reassign", [], "the number of tasks to reassign",
        "How many tasks its subunits have failed at that `reassign` could hand to another."));

    words.act(Action::Report, word("report", [a(MESSAGE), handle("about", ENTITY).default("none")], "report {message}",
        "Sends a message to its `superior`, in the name of its unit if it leads one, and succeeds at once."));
    words.act(Action::Reassign, word("reassign", [], "hand a failed subunit's tasks to another",
        "Hands the tasks of a subunit that has failed to the fittest other. Fails if there is nothing that it can hand out."));
    words.act(Action::CallOn, word("call_on", [a(MESSAGE)], "order {message}",
        "Gives its subunits the scenario's `on_call` tasks of this name. Fails if they have them already, or are destroyed."));
    words.act(Action::CloseOrder, word(CLOSE_ORDER, [number("order", plain), Parameter::new("is_done", Type::Bool)], "report the end of task {order}",
        "Reports its unit's `present_order` as done or failed. A leader does this by itself when the task ends."));
}
