//! Canonical source for a syntax tree. `Source::formatted` leaves it as it is.

use std::fmt::{Display, Formatter, Result, Write};

use super::*;
use crate::Unit;

impl Display for File {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        writeln!(out, "drill {VERSION}")?;
        self.items.iter().try_for_each(|item| writeln!(out, "\n{item}"))
    }
}

impl Display for Item {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::Tree(tree) => tree.fmt(out),
            Self::Feature(Feature { name, parameters, value, terms, .. }) if !terms.is_empty() => {
                write!(out, "fuzzy {name}{} = {value} {}", InParentheses(parameters), Lines(terms))
            }
            Self::Feature(Feature { name, parameters, value, .. }) => {
                write!(out, "feature {name}{} = {value}", InParentheses(parameters))
            }
            Self::Model(model) => model.fmt(out),
            Self::Blackboard(Blackboard { variables, shared, .. }) => match shared {
                Some(group) => write!(out, "shared {group} {}", Lines(variables)),
                None => write!(out, "blackboard {}", Lines(variables)),
            },
            Self::Gauge(Gauge { variable, rules, modes }) => {
                let mode = |Mode { variable, arguments }: &Mode| {
                    format!("mode {}{}", variable.name, InParentheses(arguments))
                };
                let lines: Vec<_> =
                    rules.iter().map(Expr::to_string).chain(modes.iter().map(mode)).collect();
                write!(out, "gauge {} {}", Started(variable), Lines(&lines))
            }
            Self::Descriptor(descriptor) => descriptor.fmt(out),
            Self::Block(Block { kind, label, entries, .. }) => {
                write!(out, "{kind} ")?;
                label.iter().try_for_each(|label| write!(out, "{} ", Quoted(label)))?;
                Lines(entries).fmt(out)
            }
        }
    }
}

impl Tree {
    /// Its first line, without the brace and the defaults: `tree fight(foe: entity) for morale: low`.
    pub fn heading(&self) -> String {
        let bare = |parameter: &Parameter| Parameter { default: None, ..parameter.clone() };
        self.heading_with(&self.parameters.iter().map(bare).collect::<Vec<_>>())
    }

    fn heading_with(&self, parameters: &[Parameter]) -> String {
        let keyword = if self.is_network() { "network" } else { "tree" };
        let keyword = self.task_kind().map_or(keyword, TaskKind::keyword);
        let mut heading = format!("{keyword} {}{}", self.name, InParentheses(parameters));
        for (index, Qualifier { descriptor, value, .. }) in self.version.iter().enumerate() {
            heading += &format!("{} {descriptor}: {value}", if index == 0 { " for" } else { "," });
        }
        heading
    }
}

impl Display for Tree {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_str(&self.heading_with(&self.parameters))?;
        if self.is_network() || self.task_kind().is_some() {
            return write_braces(out, &self.root, 0);
        }
        out.write_str(" {\n  ")?;
        write_node(out, &self.root, 1)?;
        out.write_str("\n}")
    }
}

impl Display for Descriptor {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "descriptor {}", Started(&self.variable))?;
        let mut open = 0;
        for (value, &depth) in self.values().iter().zip(&self.depths).skip(1) {
            (depth..open).try_for_each(|_| out.write_str(" }"))?;
            write!(out, "{} {value}", if depth > open { " {" } else { " " })?;
            open = depth;
        }
        (0..open).try_for_each(|_| out.write_str(" }"))?;
        out.write_str(if open == 0 { " {}" } else { "" })
    }
}

/// `NAME` or `NAME = START`
struct Started<'a>(&'a Parameter);

impl Display for Started<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_str(&self.0.name)?;
        self.0.default.iter().try_for_each(|start| write!(out, " = {start}"))
    }
}

impl Display for Transition {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        self.links.iter().try_for_each(|link| write!(out, "{link} "))?;
        match &self.destination {
            Destination::Goto(state) => write!(out, "goto {state}"),
            Destination::Interrupt(state) => write!(out, "interrupt {state}"),
            Destination::Succeed => out.write_str("succeed"),
            Destination::Fail => out.write_str("fail"),
        }
    }
}

impl Display for Link {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match self {
            Self::When(condition) => write!(out, "when {condition}"),
            Self::Set(variable, value) => write!(out, "set {variable} = {value}"),
        }
    }
}

impl Display for Parameter {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "{}: {}", self.name, self.ty)?;
        self.default.iter().try_for_each(|default| write!(out, " = {default}"))
    }
}

impl Display for Entry {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "{} = {}", self.key, self.value)
    }
}

impl Display for Mark {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "@{}{}", self.name, InParentheses(self.argument.as_slice()))
    }
}

/// One node to a line, with no line end after the last.
impl Display for Node {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write_node(out, self, 0)
    }
}

impl Node {
    /// What it says before its `{`, without marks: `timeout(2 s)`, or all of a leaf.
    pub fn heading(&self) -> String {
        match &self.kind {
            NodeKind::Leaf(expr) => expr.to_string(),
            NodeKind::Set { variable, value } => format!("set {variable} = {value}"),
            NodeKind::Composite { kind, .. } => kind.keyword().into(),
            NodeKind::Control { kind, arguments, .. } => {
                format!("{}{}", kind.keyword(), InParentheses(arguments))
            }
            NodeKind::Network { .. } => "network".into(),
            NodeKind::Task { kind, .. } => kind.keyword().into(),
            NodeKind::State { name, .. } => format!("state {name}"),
        }
    }
}

fn write_node(out: &mut Formatter<'_>, node: &Node, depth: usize) -> Result {
    node.marks.iter().try_for_each(|mark| write!(out, "{mark} "))?;
    out.write_str(&node.heading())?;
    match node.kind {
        NodeKind::Leaf(_) | NodeKind::Set { .. } => Ok(()),
        _ => write_braces(out, node, depth),
    }
}

fn write_braces(out: &mut Formatter<'_>, node: &Node, depth: usize) -> Result {
    let (locals, before, after): (&[_], &[_], &[_]) = match &node.kind {
        NodeKind::Network { locals, transitions, .. } => (locals, transitions, &[]),
        NodeKind::State { transitions, .. } => (&[], &[], transitions),
        _ => (&[], &[], &[]),
    };
    let line = format!("\n{:1$}", "", 2 * (depth + 1));
    let clauses = if let NodeKind::Task { clauses, .. } = &node.kind { &clauses[..] } else { &[] };
    out.write_str(" {")?;
    clauses.iter().try_for_each(|clause| write!(out, "{line}{clause}"))?;
    locals.iter().try_for_each(|local| write!(out, "{line}local {local}"))?;
    before.iter().try_for_each(|transition| write!(out, "{line}{transition}"))?;
    for child in node.children() {
        out.write_str(&line)?;
        write_node(out, child, depth + 1)?;
    }
    after.iter().try_for_each(|transition| write!(out, "{line}{transition}"))?;
    if clauses.len() + locals.len() + before.len() + node.children().len() + after.len() > 0 {
        out.write_str(&line[..line.len() - 2])?;
    }
    out.write_char('}')
}

impl Display for Argument {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        self.name.iter().try_for_each(|name| write!(out, "{name}: "))?;
        self.value.fmt(out)
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        match &self.kind {
            ExprKind::Number { value, unit } => write_number(out, *value, *unit),
            ExprKind::Bool(value) => write!(out, "{value}"),
            ExprKind::Text(text) => Quoted(text).fmt(out),
            ExprKind::Call { name, arguments } => write!(out, "{name}{}", InParentheses(arguments)),
            ExprKind::Unary { operator: UnaryOperator::Not, operand } => {
                // `not a < b` would parse the same, but people read it both ways.
                write!(out, "not {}", Operand(operand, Precedence::Sum))
            }
            ExprKind::Unary { operator: UnaryOperator::Negate, operand } => match operand.kind {
                // Without parentheses the sign would become part of the number.
                ExprKind::Number { .. } => write!(out, "-({operand})"),
                _ => write!(out, "-{}", Operand(operand, Precedence::Negation)),
            },
            ExprKind::Binary { operator, left, right } => {
                let (same, tighter) = (operator.precedence(), operator.precedence().tighter());
                let left = Operand(left, if operator.is_comparison() { tighter } else { same });
                write!(out, "{left} {} {}", operator.symbol(), Operand(right, tighter))
            }
        }
    }
}

fn write_number(out: &mut Formatter<'_>, value: f64, unit: Unit) -> Result {
    if value == 0.0 || (1e-6..1e15).contains(&value.abs()) {
        write!(out, "{value}")?;
    } else {
        write!(out, "{value:e}")?;
    }
    let unit = unit.to_string();
    let is_attached = unit.is_empty() || unit.starts_with(['°', '%']);
    write!(out, "{}{unit}", if is_attached { "" } else { " " })
}

/// An expression, in parentheses if it binds less tightly than this.
struct Operand<'a>(&'a Expr, Precedence);

impl Display for Operand<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Self(expr, needed) = *self;
        let precedence = match expr.kind {
            ExprKind::Binary { operator, .. } => operator.precedence(),
            ExprKind::Unary { operator: UnaryOperator::Not, .. } => Precedence::Not,
            _ => Precedence::Negation,
        };
        if precedence < needed { write!(out, "({expr})") } else { expr.fmt(out) }
    }
}

/// `(a, b)`, or nothing for an empty list.
pub(super) struct InParentheses<'a, T>(pub(super) &'a [T]);

impl<T: Display> Display for InParentheses<'_, T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Some((first, rest)) = self.0.split_first() else { return Ok(()) };
        write!(out, "({first}")?;
        rest.iter().try_for_each(|element| write!(out, ", {element}"))?;
        out.write_char(')')
    }
}

/// Braces at the top level, with one element to a line.
struct Lines<'a, T>(&'a [T]);

impl<T: Display> Display for Lines<'_, T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_char('{')?;
        self.0.iter().try_for_each(|element| write!(out, "\n  {element}"))?;
        out.write_str(if self.0.is_empty() { "}" } else { "\n}" })
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        out.write_char('"')?;
        self.0.chars().try_for_each(|character| match character {
            '"' | '\\' => write!(out, "\\{character}"),
            '\n' => out.write_str("\\n"),
            '\r' => out.write_str("\\r"),
            '\t' => out.write_str("\\t"),
            _ => out.write_char(character),
        })?;
        out.write_char('"')
    }
}
