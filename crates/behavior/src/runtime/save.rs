//! An entity's state as bytes: a signature, then as little-endian 64-bit numbers the version, the
//! behavior's fingerprint, the words, and a checksum of those numbers.

use std::fmt;

use super::program::Operation;
use super::ticker::mix;
use super::{Behavior, State};
use crate::NodeId;

const SIGNATURE: &[u8; 8] = b"DRILLSAV";
const VERSION: u64 = 1;

/// Why saved bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are something else.
    NotASave,
    /// They are in this version of the format, which another release reads.
    Version(u64),
    /// They are cut off or changed.
    Damaged,
    /// They are of another behavior, or of this one before an edit.
    OtherBehavior,
}

impl fmt::Display for RestoreError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotASave => out.write_str("this is not the saved state of a behavior"),
            Self::Version(version) => write!(out, "this state is saved in format {version}, and this program reads format {VERSION}; use the release that saved it"),
            Self::Damaged => out.write_str("this saved state is cut off or damaged; use another copy"),
            Self::OtherBehavior => out.write_str("this state was saved from another behavior; restore it with that one, and then reload"),
        }
    }
}

impl std::error::Error for RestoreError {}

impl Behavior {
    /// All that one entity remembers, in the middle of an action or not.
    pub fn save(&self, state: &State) -> Vec<u8> {
        let words = &*state.0;
        self.assert_fits(words.len());
        let mut numbers = vec![VERSION, self.fingerprint()];
        numbers.extend(words.iter().map(|word| word.to_bits()));
        numbers.push(checksum(&numbers));
        SIGNATURE.iter().copied().chain(numbers.into_iter().flat_map(u64::to_le_bytes)).collect()
    }

    /// Replaces a state by one that was [saved](Self::save), or else leaves it as it is. The host
    /// is not called: an action that was running goes on at the next tick, without starting again.
    pub fn restore(&self, state: &mut State, saved: &[u8]) -> Result<(), RestoreError> {
        let words = &mut *state.0;
        self.assert_fits(words.len());
        let is_cut_off = SIGNATURE.starts_with(saved);
        let body = saved.strip_prefix(SIGNATURE).ok_or(if is_cut_off {
            RestoreError::Damaged
        } else {
            RestoreError::NotASave
        })?;
        let (numbers, odd_bytes) = body.as_chunks();
        let numbers: Vec<u64> = numbers.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
        match numbers[..] {
            [version, ..] if version != VERSION => Err(RestoreError::Version(version)),
            [_, fingerprint, ref saved @ .., sum]
                if odd_bytes.is_empty() && sum == checksum(&numbers[..numbers.len() - 1]) =>
            {
                if fingerprint != self.fingerprint() || saved.len() != words.len() {
                    return Err(RestoreError::OtherBehavior);
                }
                words.iter_mut().zip(saved).for_each(|(word, &bits)| *word = f64::from_bits(bits));
                Ok(())
            }
            _ => Err(RestoreError::Damaged),
        }
    }

    /// A hash of all that gives the words of a state their meaning.
    fn fingerprint(&self) -> u64 {
        let program = &self.program;
        let mut hash = NodeId(self.initial.len() as u64).with_text(&self.name);
        for variable in self.parameters.iter().chain(&self.variables) {
            hash = hash.with_text(&variable.name).with_text(&variable.ty.to_string());
        }
        for (step, origin) in program.steps.iter().zip(&program.origins) {
            let action = if let Operation::Act { id, .. } = step.operation {
                u64::from(id.0) + 1
            } else {
                0
            };
            hash = [origin.node.0, action, step.next[0].into(), step.next[1].into()]
                .into_iter()
                .fold(hash, NodeId::with_word);
        }
        let tables = program
            .controls
            .iter()
            .flat_map(|control| &control.tables)
            .map(|table| (table.node, table.base));
        let slots = [program.dice, program.recall.last_action, program.recall.since]
            .map(|slot| slot.unwrap_or(0));
        let slots = slots
            .into_iter()
            .chain(program.shared.iter().map(|shared| shared.copy))
            .map(|slot| (NodeId(0), slot));
        tables
            .chain(slots)
            .chain(program.named.iter().copied())
            .fold(hash, |hash, (name, slot)| hash.with_word(name.0).with_word(slot.into()))
            .0
    }
}

fn checksum(numbers: &[u64]) -> u64 {
    numbers.iter().fold(0, |sum, number| mix(sum ^ number))
}
