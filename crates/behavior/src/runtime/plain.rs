//! A shorter tick loop, for trees that only test observations and take actions.

use super::program::{Arguments, CURSOR, MEMORY, Operation, Program, SUCCEED, Slot, Step};
use super::{Behavior, Call, Host, State, Status};
use crate::{ActionId, NodeId, ObservationId};

/// Room for the arguments of a step, and one spare value. A power of two, so a mask bounds an index.
const VALUES: usize = 4;

/// A [`Step`] in one line of the cache, whose arguments are made without a branch.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct PlainStep {
    values: [f64; VALUES],
    /// For an observation, the bounds within which it holds.
    low: f64,
    high: f64,
    next: [u32; 2],
    /// The word of the state that replaces the value at `position`, which may be the spare one.
    slot: u16,
    position: u8,
    count: u8,
    id: u16,
    is_action: bool,
}

impl PlainStep {
    fn of(&Step { ref operation, next }: &Step) -> Option<Self> {
        let (id, Arguments { operands, template }, bounds) = match *operation {
            Operation::Within { id, arguments, low, high } => (id.0, arguments, Some((low, high))),
            Operation::Act { id, arguments, .. } => (id.0, arguments, None),
            _ => return None,
        };
        let template = template.filter(|_| usize::from(operands.count) < VALUES)?;
        let (position, slot) = template.replaced.unwrap_or((VALUES as u8 - 1, CURSOR as Slot));
        let (low, high) = bounds.unwrap_or_default();
        Some(Self {
            values: *template.values.first_chunk()?,
            low,
            high,
            next,
            slot: slot.try_into().ok()?,
            position,
            count: operands.count,
            id,
            is_action: bounds.is_none(),
        })
    }
}

/// A faster way to tick a behavior, for a loop over many entities. It makes arguments in place, so
/// threads cannot share one.
#[derive(Clone, Debug)]
pub struct Plain {
    steps: Vec<PlainStep>,
    /// One for each step.
    nodes: Vec<NodeId>,
}

impl Plain {
    /// None unless it has nothing but sequences and selectors over comparisons and actions, whose
    /// arguments are few and simple.
    pub fn of(behavior: &Behavior) -> Option<Self> {
        let Program { steps, histories, gauges, recall, .. } = &behavior.program;
        if histories.len() + gauges.len() > 0 || recall.last_action.is_some() {
            return None;
        }
        let node = |step: &Step| match step.operation {
            Operation::Act { node, .. } => node,
            _ => NodeId::default(),
        };
        Some(Self {
            steps: steps.iter().map(PlainStep::of).collect::<Option<_>>()?,
            nodes: steps.iter().map(node).collect(),
        })
    }

    /// Does just what [`Behavior::tick`] does.
    #[inline(always)]
    pub fn tick(&mut self, state: &mut State, host: &mut impl Host) -> Status {
        let words = &mut *state.0;
        assert!(words.len() > MEMORY);
        let cursor = words[CURSOR].to_bits() as u32;
        let mut at = cursor.saturating_sub(1);
        while let Some(step) = self.steps.get_mut(at as usize) {
            // In a copy, the host would wait longer for each argument.
            step.values[usize::from(step.position) % VALUES] = words[usize::from(step.slot)];
            let arguments = &step.values[..usize::from(step.count) % VALUES];
            if step.is_action {
                let starting = at + 1 != cursor;
                let mut memory = if starting { 0.0 } else { words[MEMORY] };
                // Without a panic, a host that ignores the node does not pay for it.
                let node = self.nodes.get(at as usize).copied().unwrap_or_default();
                let call = Call { starting, resuming: false, memory: &mut memory, node };
                let status = host.act(ActionId(step.id), arguments, call);
                if status == Status::Running {
                    (words[CURSOR], words[MEMORY]) = (f64::from_bits(u64::from(at) + 1), memory);
                    return status;
                }
                at = step.next[usize::from(status == Status::Success)];
                continue;
            }
            let value = host.observe(ObservationId(step.id), arguments);
            if (step.low <= value) & (value <= step.high) {
                // A real branch, as in the general loop.
                std::hint::black_box(());
                at = step.next[1];
            } else {
                at = step.next[0];
            }
        }
        (words[CURSOR], words[MEMORY]) = (0.0, 0.0);
        if at == SUCCEED { Status::Success } else { Status::Failure }
    }
}
