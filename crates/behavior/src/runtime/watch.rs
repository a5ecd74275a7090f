//! A condition on a running entity, for a breakpoint.

use super::program::{FIRST_PARAMETER, Program, TermId, is_true};
use super::{Behavior, Host, State};
use crate::Name;

/// A condition over one behavior's observations, features, parameters, variables and locals.
/// [`Behavior::watch`] compiles one.
#[derive(Clone, Debug)]
pub struct Watch {
    pub(crate) program: Program,
    pub(crate) term: TermId,
    /// Its words are the entry's own parameters, these locals, and then the rest of the variables.
    pub(crate) parameters: usize,
    pub(crate) locals: Vec<Name>,
}

impl Watch {
    /// Whether it holds for an entity with the behavior that it was compiled for. A local of a
    /// network that is not running is unknown. The host is only asked for observations.
    pub fn holds(&self, behavior: &Behavior, state: &State, host: &mut impl Host) -> bool {
        let all = &*state.0;
        let named = if self.locals.is_empty() { Vec::new() } else { behavior.named(all) };
        let local = |name| named.iter().find(|it| it.name == name).map(|it| all[it.slot as usize]);
        let declared = &all[FIRST_PARAMETER..behavior.first_variable() + behavior.variables.len()];
        let (own, rest) = declared.split_at(self.parameters);
        let mut words = own.to_vec();
        words.extend(self.locals.iter().map(|name| local(name).unwrap_or(f64::NAN)));
        words.extend(rest);
        is_true(self.program.value(self.term, &words, host))
    }
}
