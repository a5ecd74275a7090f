//! The conditions of breakpoints.

use super::compiler::Compiler;
use super::names::Definitions;
use crate::ast::{Expr, File, Parameter};
use crate::runtime::control::Kind;
use crate::{Behavior, Diagnostic, Type, Vocabulary, Watch};

impl Behavior {
    /// Compiles a condition as if it stood in the entry of this behavior, which is from `file`.
    pub fn watch(
        &self,
        condition: &Expr,
        file: &File,
        vocabulary: &Vocabulary,
    ) -> Result<Watch, Diagnostic> {
        let first = |mut errors: Vec<Diagnostic>| errors.swap_remove(0);
        let definitions = Definitions::of(file, vocabulary).map_err(first)?;
        let own = &self.parameters[..self.parameters.len() - definitions.descriptors.len()];
        let mut parameters: Vec<_> =
            own.iter().map(|it| Parameter::new(it.name.clone(), it.ty.clone())).collect();
        for control in &self.program.controls {
            let Kind::Network(network) = &control.kind else { continue };
            for (name, ty) in &network.declared {
                if parameters.iter().all(|it| it.name != *name) {
                    parameters.push(Parameter::new(name.clone(), ty.clone()));
                }
            }
        }
        let mut compiler = Compiler::new(&definitions, vocabulary);
        let scope = compiler.declare_parameters(&parameters, None);
        compiler.declare_variables();
        let words = compiler.initial.len();
        let term = compiler.typed(condition, &Type::Bool, &scope)?.term;
        let (program, initial) = compiler.finish().map_err(first)?;
        if initial.len() > words {
            let message = "a breakpoint has no memory and draws no chance";
            return Err(Diagnostic::error(condition.span, message)
                .with_help("keep the value in a variable of the behavior, and test that"));
        }
        let locals = parameters[own.len()..].iter().map(|it| it.name.clone()).collect();
        Ok(Watch { program, term, parameters: own.len(), locals })
    }
}
