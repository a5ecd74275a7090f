//! Checks names, types and units, and inlines a syntax tree into a program, in one pass.

mod calls;
mod compiler;
mod controls;
mod curves;
mod declarations;
mod expressions;
mod functions;
mod fuzzy;
mod links;
mod models;
mod names;
mod networks;
mod nodes;
mod normal_forms;
mod placeholders;
mod reasoners;
mod sheets;
mod tasks;
mod terms;
mod versions;
mod watches;
mod windows;

use self::compiler::Compiler;
pub use self::fuzzy::fuzzy_sets;
use self::names::{Definition, Definitions, Scope};
use crate::ast::{Expr, File, Parameter, TaskKind, Tree};
use crate::{Behavior, Diagnostic, Expression, Span, Type, Vocabulary, limits};

type Checked<T> = Result<T, Diagnostic>;

/// Compiles the tree named `entry`, or else the first, with whatever it uses.
///
/// Gives only errors, and none about trees that the entry does not call; see [`check`].
pub fn compile(
    file: &File,
    entry: Option<&str>,
    vocabulary: &Vocabulary,
) -> Result<Behavior, Vec<Diagnostic>> {
    compile_entry(file, entry, vocabulary, false)
}

/// Like [`compile`], but a placeholder that has not been told what it returns fails, or is unknown.
pub fn compile_draft(
    file: &File,
    entry: Option<&str>,
    vocabulary: &Vocabulary,
) -> Result<Behavior, Vec<Diagnostic>> {
    compile_entry(file, entry, vocabulary, true)
}

fn compile_entry(
    file: &File,
    entry: Option<&str>,
    vocabulary: &Vocabulary,
    is_draft: bool,
) -> Result<Behavior, Vec<Diagnostic>> {
    let tree = match entry {
        None => file.trees().next().ok_or_else(|| {
            Diagnostic::error(Span::default(), "the file has no tree")
                .with_help("add one, as in `tree NAME { ... }`")
        }),
        Some(name) => file.tree(name).ok_or_else(|| {
            Diagnostic::error(Span::default(), format!("the file has no tree named `{name}`"))
                .suggesting(name, file.trees().map(|tree| &*tree.name))
        }),
    };
    let tree = tree.map_err(|error| vec![error])?;
    let definitions = Definitions::of(file, vocabulary)?;
    let mut compiler = Compiler::new(&definitions, vocabulary);
    compiler.is_draft = is_draft;
    let (parameters, variables) = compiler.entry(tree, true);
    let (program, initial) = compiler.finish()?;
    Ok(Behavior { name: tree.name.clone(), parameters, variables, program, initial })
}

/// The errors and warnings of every tree, feature and variable, in the order of the text.
pub fn check(file: &File, vocabulary: &Vocabulary) -> Vec<Diagnostic> {
    let definitions = match Definitions::of(file, vocabulary) {
        Ok(definitions) => definitions,
        Err(errors) => return errors,
    };
    let mut compiler = Compiler::new(&definitions, vocabulary);
    compiler.is_draft = true;
    compiler.declare_variables();
    compiler.gauges();
    let mut diagnostics = compiler.diagnostics;
    let mut total_size = 0;
    // The first version of a behavior brings the others with it.
    let is_first = |tree: &&Tree| matches!(definitions.find(&tree.name), Some(Definition::Tree(first)) if std::ptr::eq(first, *tree));
    let trees = file.trees().filter(is_first).map(Definition::Tree);
    let values =
        file.features().map(Definition::Feature).chain(file.models().map(Definition::Model));
    for (index, definition) in trees.chain(values).enumerate() {
        let mut compiler = Compiler::new(&definitions, vocabulary);
        (compiler.warns, compiler.is_draft) = (true, true);
        // Writing out a whole library for each of its tasks would take the square of its size.
        let is_mission =
            matches!(definition, Definition::Tree(it) if it.task_kind() == Some(TaskKind::Mission));
        compiler.is_shallow = index > 0 && !(is_mission && total_size < limits::CHECKED_SIZE / 4);
        match definition {
            Definition::Tree(tree) => _ = compiler.entry(tree, index == 0),
            Definition::Feature(feature) => compiler.feature_alone(feature),
            Definition::Model(model) => compiler.model_alone(model),
            Definition::Variable(..) => {}
        }
        total_size += compiler.size.max(compiler.evaluated);
        diagnostics.append(&mut compiler.diagnostics);
        tidy(&mut diagnostics);
        if compiler.has_given_up {
            break;
        }
        if total_size > limits::CHECKED_SIZE {
            let limit = limits::CHECKED_SIZE;
            let message =
                format!("the file's trees expand to more than {limit} nodes and operations");
            diagnostics.insert(
                0,
                Diagnostic::error(definition.span(), message).with_help("split the file"),
            );
            break;
        }
    }
    tidy(&mut diagnostics);
    diagnostics
}

/// Drops repeats, which inlining causes, and what is past the limit, warnings first.
fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| {
        (!a.is_error(), a.span, &a.message).cmp(&(!b.is_error(), b.span, &b.message))
    });
    diagnostics.dedup();
    diagnostics.truncate(limits::DIAGNOSTICS);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
}

/// The value, in run-time units, of an expression that needs no file, vocabulary or entity.
pub fn constant(expr: &Expr, expected: &Type) -> Result<f64, Diagnostic> {
    let (definitions, vocabulary) = (Definitions::default(), Vocabulary::new());
    let mut compiler = Compiler::new(&definitions, &vocabulary);
    let value = compiler.constant(expr, expected, &Scope::default())?;
    if value.is_nan() && !matches!(expected, Type::Handle(_)) {
        let message = format!("expected {}, but this is unknown", expected.describe());
        return Err(Diagnostic::error(expr.span, message));
    }
    Ok(value)
}

/// The type that an expression would have in a tree of `file` with these parameters. It must be
/// `expected`, if that is given.
pub fn type_of(
    expr: &Expr,
    expected: Option<&Type>,
    parameters: &[Parameter],
    file: &File,
    vocabulary: &Vocabulary,
) -> Result<Type, Diagnostic> {
    let definitions = Definitions::of(file, vocabulary).map_err(|mut all| all.swap_remove(0))?;
    let mut compiler = Compiler::new(&definitions, vocabulary);
    let scope = compiler.declare_parameters(parameters, None);
    compiler.declare_variables();
    match expected {
        Some(ty) => compiler.typed(expr, ty, &scope).map(|_| ty.clone()),
        None => compiler.expr(expr, None, &scope).map(|value| value.ty),
    }
}

impl Expression {
    /// Compiles an expression that may use `parameters`, the features of `file` and observations.
    pub fn compile(
        expr: &Expr,
        parameters: &[Parameter],
        file: &File,
        vocabulary: &Vocabulary,
    ) -> Result<Self, Vec<Diagnostic>> {
        let definitions = Definitions::of(file, vocabulary)?;
        let mut compiler = Compiler::new(&definitions, vocabulary);
        if let Some(error) = declarations::unknown_types(parameters, vocabulary).next() {
            return Err(vec![error]);
        }
        let scope = compiler.declare_parameters(parameters, None);
        let value = compiler.expr(expr, None, &scope).map_err(|error| vec![error])?;
        let (program, _) = compiler.finish()?;
        Ok(Self { program, term: value.code.term, ty: value.ty, parameters: parameters.len() })
    }
}
