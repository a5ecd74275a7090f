//! Blackboards that entities share.
//!
//! Each entity reads its own copy and notes what it writes, so ticks need no access to each other.
//! Between ticks the host collects the writes in entity order and hands the results back.

use std::collections::BTreeMap;

use super::{Behavior, State, Variable};
use crate::{Name, Type};

/// The shared variables of all entities in a world, whatever their behaviors.
#[derive(Clone, Debug, Default)]
pub struct Boards {
    /// By kind of group, group and variable: the type, and the index of the value.
    places: BTreeMap<(Name, u64, Name), (Type, usize)>,
    values: Vec<f64>,
}

/// Where one entity's shared variables are on the [`Boards`].
#[derive(Clone, Debug, Default)]
pub struct Membership {
    /// The words of the entity's copy and of what it has written, and the index on the boards.
    places: Vec<(usize, usize, usize)>,
}

/// Two behaviors declare one shared variable with different types.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardError(String);

impl std::fmt::Display for BoardError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for BoardError {}

impl Behavior {
    /// The shared variables, each with the kind of group that shares it.
    pub fn shared(&self) -> impl Iterator<Item = (&Name, &Variable)> {
        let variable = |copy: u32| &self.variables[copy as usize - self.first_variable()];
        self.program.shared.iter().map(move |shared| (&shared.group, variable(shared.copy)))
    }
}

impl Boards {
    /// Boards that nobody has joined.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an entity. `group` is given each kind that its file names, as in `shared side`, and
    /// returns a number for the entity's group of that kind. A variable starts with the value
    /// that the state of its first member has.
    pub fn join(
        &mut self,
        behavior: &Behavior,
        state: &State,
        mut group: impl FnMut(&str) -> u64,
    ) -> Result<Membership, BoardError> {
        behavior.assert_fits(state.0.len());
        let mut places = Vec::new();
        for (shared, (kind, Variable { name, ty, .. })) in
            behavior.program.shared.iter().zip(behavior.shared())
        {
            let (known, index) =
                self.places.entry((kind.clone(), group(kind), name.clone())).or_insert_with(|| {
                    self.values.push(state.0[shared.copy as usize]);
                    (ty.clone(), self.values.len() - 1)
                });
            if known != ty {
                return Err(BoardError(format!(
                    "the shared variable `{name}` is `{ty}` in `{}`, but `{known}` in another behavior of the {kind}; give it one type",
                    behavior.name
                )));
            }
            places.push((shared.copy as usize, shared.written as usize, *index));
        }
        Ok(Membership { places })
    }

    /// Applies what an entity has written. Call it for each entity in order once all have been
    /// ticked, and then [`deliver`](Self::deliver) to each.
    pub fn collect(&mut self, member: &Membership, state: &mut State) {
        let words = &mut *state.0;
        for &(_, written, index) in &member.places {
            if std::mem::take(&mut words[written + 1]) != 0.0 {
                self.values[index] = words[written];
            }
        }
    }

    /// Brings an entity's copies up to date.
    pub fn deliver(&self, member: &Membership, state: &mut State) {
        for &(copy, _, index) in &member.places {
            state.0[copy] = self.values[index];
        }
    }
}
