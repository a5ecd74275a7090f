//! The tick loop.

use super::program::{CURSOR, MEMORY, Operation, Program, Run, SUCCEED, is_true};
use super::{Call, Host, Status};
use crate::ActionId;

impl Program {
    #[inline(always)]
    pub(super) fn tick(&self, words: &mut [f64], host: &mut impl Host) -> Status {
        let cursor = words[CURSOR].to_bits() as u32;
        let mut at = cursor.saturating_sub(1);
        while let Some(step) = self.steps.get(at as usize) {
            let succeeded = match step.operation {
                Operation::Within { id, ref arguments, low, high } => {
                    let value = self.observe(id, arguments, words, host);
                    if (low <= value) & (value <= high) {
                        // Keeps this a real branch. As a conditional move, it would make each step
                        // wait for the observation before it, which is slower by half on large trees.
                        std::hint::black_box(());
                        at = step.next[1];
                    } else {
                        at = step.next[0];
                    }
                    continue;
                }
                Operation::Test(term) => is_true(self.value(term, words, host)),
                Operation::Set(slot, term) => {
                    words[slot as usize] = self.value(term, words, host);
                    true
                }
                Operation::Act { id, ref arguments, node } => {
                    // Jumps go forward, so a tick meets the running step only as its first.
                    let starting = at + 1 != cursor;
                    let here = f64::from_bits(u64::from(at) + 1);
                    if starting && self.recall.last_action.is_some() {
                        self.remember_start(here, id, arguments.operands, words, host);
                    }
                    let mut memory = if starting { 0.0 } else { words[MEMORY] };
                    let call = Call { starting, memory: &mut memory, node };
                    let status = self.with_arguments(arguments, words, host, |host, values| {
                        host.act(id, values, call)
                    });
                    if status == Status::Running {
                        (words[CURSOR], words[MEMORY]) = (here, memory);
                        return Status::Running;
                    }
                    status == Status::Success
                }
            };
            at = step.next[usize::from(succeeded)];
        }
        (words[CURSOR], words[MEMORY]) = (0.0, 0.0);
        if at == SUCCEED { Status::Success } else { Status::Failure }
    }

    pub(super) fn halt(&self, words: &mut [f64], host: &mut impl Host) {
        if let Some((id, ..)) = self.action_at(words[CURSOR]) {
            host.halt(id);
        }
        (words[CURSOR], words[MEMORY]) = (0.0, 0.0);
    }

    #[inline(never)]
    fn remember_start(
        &self,
        here: f64,
        id: ActionId,
        arguments: Run,
        words: &mut [f64],
        host: &mut impl Host,
    ) {
        let Some(last_action) = self.recall.last_action else { return };
        if words[last_action as usize].to_bits() == here.to_bits() {
            return;
        }
        if let Some(since) = self.recall.since
            && !self.last_action_is(id, arguments, true, words, host)
        {
            words[since as usize] = host.now();
        }
        words[last_action as usize] = here;
    }
}
