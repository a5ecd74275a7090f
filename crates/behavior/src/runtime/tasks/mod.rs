//! Goal planning, after Kim and Choi: a library of tasks, a planner that links them, and a manager
//! that checks and runs the plan.
//!
//! A call of a task is one control, with a table for each task that it may come to use. Its plans
//! lie on an agenda in the entity's words. Only planning allocates.

mod agenda;
pub(crate) mod library;
mod linking;
mod manager;
mod planner;
pub(crate) mod values;

pub(super) use agenda::{Manager, Stage, entry_at};
