//! The values of expressions at each tick of a recording.
//!
//! They are worked out by an ordinary behavior that sets one variable for each. So features, their
//! windows and gauges are computed by the very code that computes them in a run.

use drillmaster_behavior::ast::{
    Blackboard, Composite, Expr, File, Item, Node, NodeKind, Parameter, Tree,
};
use drillmaster_behavior::{Diagnostic, Dimension, Span, Type, Vocabulary, constant, type_of};
use drillmaster_world::{Agent, Drill, EntityId, TARGET, TeamSimulator};

use super::Lesson;
use crate::{Error, Result};

/// The name by which labels and filters read the label of the present stretch.
const STRETCH: &str = "stretch";

/// The columns that are wanted of a behavior's file.
#[derive(Clone, Debug)]
pub(crate) struct Sheet {
    file: File,
    vocabulary: Vocabulary,
    /// Those of the file's first tree.
    pub(crate) parameters: Vec<Parameter>,
    /// What only a recording can tell: the stretch, and then one for each glance.
    hindsight: Vec<Parameter>,
    glances: Vec<Glance>,
    pub(super) columns: Vec<(Expr, Type)>,
}

/// `next(...)`: the value of a column at a later tick.
#[derive(Clone, Copy, Debug)]
struct Glance {
    column: usize,
    until: Until,
}

#[derive(Clone, Copy, Debug)]
enum Until {
    /// At least one tick.
    Seconds(f64),
    /// This column is true.
    Holds(usize),
}

/// One subject's values in one recording.
#[derive(Clone, Debug, Default)]
pub(super) struct Filled {
    pub(super) times: Vec<f64>,
    /// By column, and then by tick.
    pub(super) values: Vec<Vec<f64>>,
}

impl Sheet {
    /// `labels` are those that stretches have.
    pub(crate) fn new(file: &File, labels: &[String], vocabulary: Vocabulary) -> Self {
        let entry = file.trees().next();
        let stretch = Parameter::new(STRETCH, Type::choice(labels.iter().map(String::as_str)));
        Self {
            file: file.clone(),
            vocabulary,
            parameters: entry.map_or(Vec::new(), |tree| tree.parameters.clone()),
            hindsight: Vec::from_iter((!labels.is_empty()).then_some(stretch)),
            glances: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// Adds what a running behavior with these parameters can read, and gives its column.
    pub(crate) fn add(
        &mut self,
        expr: &Expr,
        expected: Option<&Type>,
        parameters: &[Parameter],
    ) -> Result<usize, Diagnostic> {
        let ty = type_of(expr, expected, parameters, &self.file, &self.vocabulary)?;
        let column = (expr.clone(), ty);
        Ok(self.columns.iter().position(|other| *other == column).unwrap_or_else(|| {
            self.columns.push(column);
            self.columns.len() - 1
        }))
    }

    /// Adds what may also use `next(...)` and `stretch`.
    pub(crate) fn add_in_hindsight(
        &mut self,
        expr: &Expr,
        expected: Option<&Type>,
    ) -> Result<usize, Diagnostic> {
        let (mut expr, mut failure) = (expr.clone(), None);
        expr.visit_mut(&mut |part| {
            if part.as_call().is_some_and(|(name, given)| name == "next" && !given.is_empty()) {
                match self.glance(part) {
                    Ok(variable) => part.kind = variable.kind,
                    Err(error) => _ = failure.get_or_insert(error),
                }
            }
        });
        let parameters = [&self.parameters[..], &self.hindsight].concat();
        failure.map_or_else(|| self.add(&expr, expected, &parameters), Err)
    }

    pub(crate) fn ty(&self, column: usize) -> &Type {
        &self.columns[column].1
    }

    /// The variable that stands for a call of `next`.
    fn glance(&mut self, call: &Expr) -> Result<Expr, Diagnostic> {
        let (given, parameters) =
            (call.as_call().map_or(&[][..], |it| it.1), self.parameters.clone());
        if given.len() > 2 || given.iter().any(|argument| argument.name.is_some()) {
            return Err(Diagnostic::error(call.span, "wrong arguments for `next`")
                .with_help("write `next(x)`, `next(x, 2 s)` or `next(x, CONDITION)`"));
        }
        let column = self.add(&given[0].value, None, &parameters)?;
        let until = match given.get(1).map(|argument| &argument.value) {
            None => Until::Seconds(0.0),
            Some(later) => match constant(later, &Dimension::TIME.into()) {
                Ok(seconds) if seconds > 0.0 => Until::Seconds(seconds),
                Ok(_) => return Err(Diagnostic::error(later.span, "this must be more than 0 s")),
                Err(_) => Until::Holds(self.add(later, Some(&Type::Bool), &parameters)?),
            },
        };
        // No name in a file has a space.
        let name = format!("next {}", self.glances.len());
        self.hindsight.push(Parameter::new(&*name, self.ty(column).clone()));
        self.glances.push(Glance { column, until });
        Ok(Expr::name(name))
    }

    /// The behavior that fills the sheet. Its first variables are the hindsight, then the columns.
    pub(super) fn compile(&self) -> Result<Drill, Diagnostic> {
        let name = |column: usize| format!("column {column}");
        let own =
            self.columns.iter().enumerate().map(|(at, it)| Parameter::new(name(at), it.1.clone()));
        // A variable that names a thing and has no value would be given the thing of its name.
        let unbound = |variable: Parameter| match variable.ty {
            Type::Handle(_) => variable.with_default(Expr::name("none")),
            _ => variable,
        };
        let variables = self.hindsight.iter().cloned().chain(own).map(unbound).collect();
        let set = |(column, (value, _)): (usize, &(Expr, Type))| {
            Node::from(NodeKind::Set { variable: name(column).into(), value: value.clone() })
        };
        let root = Node::composite(
            Composite::Sequence,
            self.columns.iter().enumerate().map(set).collect::<Vec<_>>(),
        );
        // Without a target, the first entity that it names would be taken for one.
        let mut parameters = self.parameters.clone();
        if parameters.iter().all(|parameter| &*parameter.name != TARGET) {
            parameters.push(Parameter::new(TARGET, Type::entity()));
        }
        let mut items = vec![
            Item::Tree(Tree::new("the table", parameters, root)),
            Item::Blackboard(Blackboard { variables, shared: None, span: Span::default() }),
        ];
        items.extend(self.file.items.iter().cloned());
        Drill::compile(&File { items }, None, &self.vocabulary)
            .map_err(|mut all| all.swap_remove(0))
    }

    /// The values of each member of a lesson's team.
    pub(super) fn fill(
        &self,
        drill: &Drill,
        lesson: &Lesson,
        simulator: &dyn TeamSimulator,
    ) -> Result<Vec<Filled>> {
        let first = self.survey(drill, lesson, simulator, &[])?;
        if self.glances.is_empty() {
            return Ok(first);
        }
        let ahead = |filled: &Filled| -> Vec<Vec<f64>> {
            self.glances.iter().map(|glance| glance.values(filled, drill.body().tick)).collect()
        };
        self.survey(drill, lesson, simulator, &first.iter().map(ahead).collect::<Vec<_>>())
    }

    /// `ahead` has, for each member, the values of each glance.
    fn survey(
        &self,
        drill: &Drill,
        lesson: &Lesson,
        simulator: &dyn TeamSimulator,
        ahead: &[Vec<Vec<f64>>],
    ) -> Result<Vec<Filled>> {
        let (behavior, team) = (drill.behavior(), &lesson.team);
        let agent = |(member, name): (u32, &str)| {
            let target = lesson.target_of(member as usize);
            Agent::new(drill, EntityId(member), name, target)
        };
        let names = Vec::from_iter(team.tracks().map(|track| track.name.as_str()));
        let mut agents: Vec<Agent> = (0..).zip(names.iter().copied()).map(agent).collect();
        let empty = Filled { times: Vec::new(), values: vec![Vec::new(); self.columns.len()] };
        let mut filled = vec![empty; agents.len()];
        let first_glance = self.hindsight.len() - self.glances.len();
        let surveyed = simulator.survey(team, drill, &mut |mut glimpse| {
            let (member, time) = (glimpse.member, glimpse.time);
            let state = &mut agents[member].state;
            for &(index, value) in &glimpse.bindings.parameters {
                behavior.set_parameter(state, index, value);
            }
            let stretch = (first_glance > 0).then(|| (0, lesson.label_at(names[member], time)));
            let glances = ahead.get(member).into_iter().flatten().map(|it| it[glimpse.step]);
            let known = stretch.into_iter().chain((first_glance..).zip(glances));
            for (index, value) in known.chain(glimpse.bindings.variables.iter().copied()) {
                behavior.set_variable(state, index, value);
            }
            behavior.tick(state, &mut glimpse.host);
            filled[member].times.push(time);
            for (index, column) in (self.hindsight.len()..).zip(&mut filled[member].values) {
                column.push(behavior.variable(state, index));
            }
        });
        surveyed.map(|()| filled).map_err(|cause| Error::input(format!("{}: {cause}", team.source)))
    }
}

impl Glance {
    /// Unknown where the recording ends too soon.
    fn values(self, filled: &Filled, tick: f64) -> Vec<f64> {
        let column = &filled.values[self.column];
        match self.until {
            Until::Seconds(seconds) => {
                let later = column.iter().copied().skip(((seconds / tick).round() as usize).max(1));
                later.chain(std::iter::repeat(f64::NAN)).take(column.len()).collect()
            }
            Until::Holds(condition) => {
                let (mut values, condition) =
                    (vec![f64::NAN; column.len()], &filled.values[condition]);
                for row in (1..column.len()).rev() {
                    values[row - 1] = if condition[row] > 0.0 { column[row] } else { values[row] };
                }
                values
            }
        }
    }
}
