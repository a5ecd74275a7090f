//! Matches arguments to parameters, and fills in defaults.

use super::Checked;
use super::compiler::Compiler;
use super::declarations::own_default;
use super::names::{Binding, Scope};
use super::terms::{Code, Value};
use crate::ast::{self, Argument, Expr};
use crate::{Diagnostic, Parameter, Span, Type, Word};

/// A parameter of a word or of a definition.
pub(super) trait Declared {
    fn name(&self) -> &str;
    fn ty(&self) -> &Type;
}

macro_rules! declared {
    ($($type:ty),+) => {$(
        impl Declared for $type {
            fn name(&self) -> &str {
                &self.name
            }

            fn ty(&self) -> &Type {
                &self.ty
            }
        }
    )+};
}
declared!(Parameter, ast::Parameter);

/// A call whose arguments each belong to a different parameter.
pub(super) struct Site<'a, P> {
    callee: &'a str,
    parameters: &'a [P],
    arguments: &'a [Argument],
    span: Span,
}

impl<'a, P: Declared> Site<'a, P> {
    pub(super) fn new(
        callee: &'a str,
        parameters: &'a [P],
        arguments: &'a [Argument],
        span: Span,
    ) -> Checked<Self> {
        let site = Self { callee, parameters, arguments, span };
        for (position, argument) in arguments.iter().enumerate() {
            let fault = match &argument.name {
                None if position >= parameters.len() => {
                    format!("too many arguments for `{callee}`")
                }
                None if position > 0 && arguments[position - 1].name.is_some() => {
                    "an argument without a name cannot follow one with a name".into()
                }
                None => continue,
                Some(name) => {
                    match parameters.iter().position(|declared| declared.name() == &**name) {
                        None => format!("`{callee}` has no parameter `{name}`"),
                        Some(index) if site.position_of(index) == Some(position) => continue,
                        Some(_) => format!("`{name}` is given twice"),
                    }
                }
            };
            return Err(site.error(argument.span, fault));
        }
        Ok(site)
    }

    fn position_of(&self, index: usize) -> Option<usize> {
        self.arguments.iter().enumerate().position(|(position, argument)| match &argument.name {
            Some(name) => &**name == self.parameters[index].name(),
            None => position == index,
        })
    }

    /// What is written for the parameter at `index`.
    pub(super) fn given(&self, index: usize) -> Option<&'a Expr> {
        self.position_of(index).map(|position| &self.arguments[position].value)
    }

    #[cold]
    fn missing(&self, parameter: &P) -> Diagnostic {
        let (name, wanted) = (parameter.name(), parameter.ty().describe());
        self.error(self.span, format!("`{}` needs {wanted} for `{name}`", self.callee))
    }

    #[cold]
    fn error(&self, span: Span, message: String) -> Diagnostic {
        let list = self
            .parameters
            .iter()
            .map(|declared| format!("{}: {}", declared.name(), declared.ty()));
        let list = list.collect::<Vec<_>>().join(", ");
        Diagnostic::error(span, message).with_help(match list.is_empty() {
            true => format!("`{}` takes no arguments", self.callee),
            false => format!("it is called as `{}({list})`", self.callee),
        })
    }
}

/// The arguments of a control or rule, by the place of their parameters.
pub(super) struct Named<'a> {
    callee: &'a str,
    parameters: &'static [&'static str],
    given: Vec<Option<&'a Expr>>,
    pub(super) span: Span,
}

impl<'a> Named<'a> {
    pub(super) fn new(
        callee: &'a str,
        parameters: &'static [&'static str],
        arguments: &'a [Argument],
        span: Span,
    ) -> Checked<Self> {
        let mut named = Self { callee, parameters, given: vec![None; parameters.len()], span };
        for (position, argument) in arguments.iter().enumerate() {
            let (index, name) = match argument.name.as_deref() {
                Some(name) => (parameters.iter().position(|&known| known == name), name),
                None => (Some(position).filter(|&position| position < parameters.len()), ""),
            };
            let fault = match index {
                Some(index) if named.given[index].replace(&argument.value).is_none() => continue,
                Some(index) => format!("`{}` is given twice", parameters[index]),
                None if name.is_empty() => format!("too many arguments for `{callee}`"),
                None => format!("`{callee}` has no parameter `{name}`"),
            };
            return Err(named
                .error(argument.span, fault)
                .suggesting(name, parameters.iter().copied()));
        }
        Ok(named)
    }

    pub(super) fn get(&self, index: usize) -> Option<&'a Expr> {
        self.given[index]
    }

    pub(super) fn need(&self, index: usize) -> Checked<&'a Expr> {
        let message = || format!("`{}` needs its `{}`", self.callee, self.parameters[index]);
        self.given[index].ok_or_else(|| self.error(self.span, message()))
    }

    fn error(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::error(span, message).with_help(match self.parameters {
            [] => format!("`{}` takes no arguments", self.callee),
            names => format!("it is written `{}({})`", self.callee, names.join(", ")),
        })
    }
}

impl<'a> Compiler<'a> {
    /// The arguments that the host receives for a call of `word`.
    pub(super) fn bind_word(
        &mut self,
        word: &'a Word,
        arguments: &'a [Argument],
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Vec<Code>> {
        let site = Site::new(&word.name, &word.parameters, arguments, span)?;
        let start = self.bindings.len();
        let mut codes = Vec::with_capacity(word.parameters.len());
        for (index, parameter) in word.parameters.iter().enumerate() {
            let code = match (site.given(index), &parameter.default) {
                (Some(given), _) => self.typed(given, &parameter.ty, scope)?,
                (None, Some(default)) => {
                    let inner =
                        Scope { bindings: start..start + index, outer: Some(scope), ..*scope };
                    // The default's own spans are not places in this file.
                    self.typed(default, &parameter.ty, &inner).map_err(|cause| {
                        match self.has_given_up {
                            true => Diagnostic { span, ..cause },
                            false => site.missing(parameter).with_help(format!(
                                "pass one, or declare it: the default `{default}` fails here ({})",
                                cause.message
                            )),
                        }
                    })?
                }
                (None, None) => return Err(site.missing(parameter)),
            };
            let span = site.given(index).map_or(span, |given| given.span);
            codes.push(self.for_host(code, parameter, span)?);
            let value = Value { code, ty: parameter.ty.clone() };
            self.bindings.push(Binding::new(&parameter.name, value));
        }
        Ok(codes)
    }

    /// Checks an argument against its range, and prepares it.
    pub(super) fn for_host(
        &mut self,
        code: Code,
        parameter: &Parameter,
        span: Span,
    ) -> Checked<Code> {
        if let Some((value, (low, high))) = self.as_constant(code).zip(parameter.range)
            && (value < low || value > high)
        {
            let show = |value| match parameter.ty {
                Type::Number(dimension) => Expr::number(value, dimension).to_string(),
                _ => value.to_string(),
            };
            let allowed = match (low.is_finite(), high.is_finite()) {
                (true, false) => format!("at least {}", show(low)),
                (false, true) => format!("at most {}", show(high)),
                _ => format!("from {} to {}", show(low), show(high)),
            };
            let message = format!("`{}` must be {allowed}, not {}", parameter.name, show(value));
            return Err(Diagnostic::error(span, message));
        }
        Ok(parameter.prepare.map_or(code, |prepare| self.map(prepare, code)))
    }

    /// Binds the parameters of a tree or feature, and gives the scope of its body.
    pub(super) fn bind_definition(
        &mut self,
        name: &'a str,
        parameters: &'a [ast::Parameter],
        arguments: &'a [Argument],
        span: Span,
        scope: &Scope<'_>,
    ) -> Checked<Scope<'a>> {
        let site = Site::new(name, parameters, arguments, span)?;
        let start = self.bindings.len();
        let inner =
            |count| Scope { bindings: start..start + count, outer: None, owner: Some(name) };
        for (index, parameter) in parameters.iter().enumerate() {
            self.size += 1;
            let ty = &parameter.ty;
            let code = match (site.given(index), own_default(parameter)) {
                (Some(given), _) => self.typed(given, ty, scope)?,
                (None, Some(default)) => {
                    self.inline(name, span, |compiler| compiler.typed(default, ty, &inner(index)))?
                }
                (None, None) => {
                    let is_handed_down =
                        parameter.default.is_some() || matches!(ty, Type::Handle(_));
                    match self.parameter(&parameter.name, scope).filter(|_| is_handed_down) {
                        Some(value) if value.ty == *ty => value.code,
                        _ => return Err(site.missing(parameter)),
                    }
                }
            };
            self.bindings.push(Binding::new(&parameter.name, Value { code, ty: ty.clone() }));
        }
        Ok(inner(parameters.len()))
    }
}
