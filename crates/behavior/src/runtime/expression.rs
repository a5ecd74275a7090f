//! A compiled expression that stands outside any behavior.

use super::Host;
use super::program::{Program, TermId};
use crate::{ObservationId, Type};

/// An expression that is ready to evaluate, such as a feature or an objective. It has no state,
/// so it cannot use the blackboard, `doing` or `time_in_action`.
#[derive(Clone, Debug)]
pub struct Expression {
    pub(crate) program: Program,
    pub(crate) term: TermId,
    pub(crate) ty: Type,
    pub(crate) parameters: usize,
}

impl Expression {
    /// What it gives.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The observations that it can read, each once, in order of id.
    pub fn observations(&self) -> Vec<ObservationId> {
        self.program.observations()
    }

    /// Its value. The host is only asked for observations.
    ///
    /// # Panics
    /// Unless there is one argument for each parameter.
    pub fn evaluate(&self, arguments: &[f64], host: &mut impl Host) -> f64 {
        assert_eq!(arguments.len(), self.parameters, "one argument is needed for each parameter");
        self.program.value(self.term, arguments, host)
    }
}
