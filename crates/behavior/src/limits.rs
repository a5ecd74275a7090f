//! What the parser and compiler refuse, so that no file can exhaust time, memory or the stack.

/// Bytes of source text.
pub const FILE_SIZE: usize = 2 << 20;
/// Bytes in a name.
pub const NAME_LENGTH: usize = 128;
/// Levels of nodes within nodes, and of operations within an expression, as written.
pub const NESTING: usize = 100;
/// Levels of nodes and operations together, once subtrees and features are inlined.
pub const EXPANDED_NESTING: usize = 256;
/// Nodes and operations in one behavior, once subtrees and features are inlined.
pub const EXPANDED_SIZE: usize = 200_000;
/// The sum of the expanded sizes of all trees and features in a file that is checked.
pub const CHECKED_SIZE: usize = 10 * EXPANDED_SIZE;
/// Parameters of a tree or feature, and names in a choice.
pub const PARAMETERS: usize = 64;
/// Parameters of an observation or action.
pub const WORD_PARAMETERS: usize = 16;
/// Blackboard variables in a file.
pub const VARIABLES: usize = 1000;
/// States of one network.
pub const STATES: usize = 256;
/// Candidates that one option of a reasoner scores.
pub const CANDIDATES: usize = 256;
/// Layers of a neural network, with the one that gives its output.
pub const LAYERS: usize = 4;
/// Inputs of a neural network, and neurons in a layer. With a bias, their weights fill a list.
pub const NEURONS: usize = PARAMETERS - 1;
/// Sliding windows and models with decision points in one behavior.
pub const HISTORIES: usize = 256;
/// Errors and warnings reported for one file.
pub const DIAGNOSTICS: usize = 50;
/// Tasks that one call can come to use. Each version, and each set of arguments, counts.
pub const TASKS: usize = 4096;
/// Alternatives in the disjunctive normal form of a task's preconditions, or of its postconditions.
pub const NORMAL_FORM: usize = 64;
/// Conditions in one of those alternatives.
pub const CONJUNCTION: usize = 32;
/// Different conditions on one quantity that the planner compares by their values. With more, it
/// matches only equal ones.
pub const COMPARED: usize = 64;
/// The greatest cost of a task. The least is its inverse.
pub const COST: f64 = 1000.0;
/// Steps of one plan.
pub const PLAN: usize = 32;
/// Tasks that one call has under way or planned, at all levels together.
pub const AGENDA: usize = 64;
/// Links that the planner tries for one plan, or for one contingency.
pub const SEARCH: usize = 20_000;
