//! The words of a scenario's events, end conditions and measures.

use drillmaster_behavior::{Dimension, Type};

use super::{AREA, EVENT, GROUP, MESSAGE, Words, a, handle, word};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Fact {
    Time,
    Alive,
    Lost,
    Health,
    Inside,
    Distance,
    Sees,
    Shots,
    Holding,
    Passes,
    Sent,
    HasHappened,
    TimeSince,
    Phase,
    TasksDone,
    TasksFailed,
    TasksLeft,
}

#[rustfmt::skip]
pub(super) fn declare(words: &mut Words<Fact>) {
    let count = Dimension::NONE;
    let both = || [a(GROUP), handle("other", GROUP)];
    words.observe(Fact::Time, Dimension::TIME, word("time", [], "the time",
        "The time on the scenario's clock."));
    words.observe(Fact::Alive, count, word("alive", [a(GROUP)], "how many of {group} are alive",
        "How many of the group are not destroyed, those still to enter included."));
    words.observe(Fact::Lost, count, word("lost", [a(GROUP)], "the losses of {group}",
        "How many of the group are destroyed."));
    words.observe(Fact::Health, count, word("health", [a(GROUP)], "the health of {group}",
        "The group's mean health, from 0 to 1."));
    words.observe(Fact::Inside, count, word("inside", [a(GROUP), a(AREA)], "how many of {group} are in {area}",
        "How many of the group are alive and in the area."));
    words.observe(Fact::Distance, Dimension::LENGTH, word("distance", both(), "the distance from {group} to {other}",
        "The least distance between living members of the two. Unknown if one has none."));
    words.observe(Fact::Sees, Type::Bool, word("sees", both(), "{group} sees {other}",
        "Whether a living member of the group has a living member of the other in sight."));
    words.observe(Fact::Shots, count, word("shots", [a(GROUP)], "the shots of {group}",
        "How many rounds the group has fired."));
    words.observe(Fact::Holding, Type::Bool, word("holding", [a(GROUP)], "{group} has an object",
        "Whether a member of the group holds an object."));
    words.observe(Fact::Passes, count, word("passes", [a(GROUP)], "the passes of {group}",
        "How many of the group's passes were caught by the one they were meant for."));
    words.observe(Fact::Sent, count, word("sent", [a(MESSAGE)], "how often {message} was sent",
        "How often the message has been sent."));
    words.observe(Fact::HasHappened, Type::Bool, word("has_happened", [a(EVENT)], "{event} has happened",
        "Whether the scenario's event has happened."));
    words.observe(Fact::TimeSince, Dimension::TIME, word("time_since", [a(EVENT)], "the time since {event}",
        "The time since the scenario's event last happened. Unknown before it has."));
    words.observe(Fact::Phase, count, word("phase", [], "the number of the phase",
        "The [phase](units.md) that began last, counted from 1; 0 before the first."));
    words.observe(Fact::TasksDone, count, word("tasks_done", [a(GROUP)], "the tasks that {group} has done",
        "How many tasks the group's units have done."));
    words.observe(Fact::TasksFailed, count, word("tasks_failed", [a(GROUP)], "the tasks that {group} has failed at",
        "How many tasks the group's units have failed at."));
    words.observe(Fact::TasksLeft, count, word("tasks_left", [a(GROUP)], "the tasks that {group} has left",
        "How many tasks the group's units still have, in this phase and later ones."));
}
