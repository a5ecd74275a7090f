//! Puts the members of units under orders.
//!
//! Any member may come to lead, so each one's behavior gets a tree around it that runs the unit's
//! present task instead while it leads. A unit's plan is then part of an ordinary entity's state,
//! and is saved, reloaded and traced as such.

use std::sync::Arc;

use drillmaster_behavior::ast::{
    Argument, BinaryOperator, Blackboard, Composite, Control as Decorator, Expr, ExprKind, Item,
    Node, Parameter, Tree,
};
use drillmaster_behavior::{Diagnostic, Dimension, Span, Type, constant};
use drillmaster_world::Drill;

use super::document::{Problem, Read, Value};
use super::phases::{Phases, Written};
use super::roster::Roster;
use super::{Assignment, Control, Reading};
use crate::words::{CLOSE_ORDER, PRESENT_ORDER};

/// Follows the name of a behavior in that of the tree which is wrapped around it.
pub(crate) const UNDER_ORDERS: &str = " under orders";

/// A behavior under orders, and the values of the variables that hold the orders' arguments.
type Wrapped = (Arc<Drill>, Vec<(usize, f64)>);

impl Reading<'_> {
    pub(super) fn put_under_orders(
        &mut self,
        phases: &Phases,
        written: &[Written<'_>],
        roster: &Roster,
    ) -> Read<()> {
        let mut done: Vec<(Arc<Drill>, Wrapped)> = Vec::new();
        for index in 0..self.entities.len() {
            let entity = &self.entities[index];
            let Some(unit) = entity.unit.filter(|&unit| phases.takes_part[unit]) else { continue };
            let own: Vec<_> = written.iter().filter(|it| it.tasking.unit == unit).collect();
            for Written { tasking, value } in &own {
                require_task(
                    &entity.name,
                    &entity.control,
                    phases.task_name(tasking.order),
                    *value,
                )?;
            }
            let Control::Behavior(assignment) = &entity.control else { continue };
            if own.is_empty() && self.organization.units[unit].superior.is_none() {
                continue;
            }
            let mut assignment = assignment.clone();
            let known = done.iter().find(|it| Arc::ptr_eq(&it.0, &assignment.drill));
            let (drill, values) = match known {
                Some((_, wrapped)) => wrapped.clone(),
                None => {
                    let wrapped = self.wrap(&assignment, phases, written, roster)?;
                    done.push((assignment.drill.clone(), wrapped.clone()));
                    wrapped
                }
            };
            assignment.drill = drill;
            assignment.variables.extend(values);
            self.entities[index].control = Control::Behavior(assignment);
        }
        Ok(())
    }

    /// The parameters and variables of the behavior keep their indices.
    fn wrap(
        &mut self,
        assignment: &Assignment,
        phases: &Phases,
        written: &[Written<'_>],
        roster: &Roster,
    ) -> Read<Wrapped> {
        let (source, behavior) = (&assignment.source, assignment.drill.behavior());
        let mut file = source.file().clone();
        let own = source.file().tree(behavior.name()).expect("it was compiled from this file");
        let (mut branches, mut variables, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (order, call) in phases.orders.iter().enumerate() {
            let Some(task) = source.file().tree(phases.task_name(order)) else { continue };
            let place = written
                .iter()
                .find(|it| it.tasking.order == order)
                .expect("each order is written")
                .value;
            let mut arguments = Vec::new();
            for (parameter, value) in self.order_arguments(call, task, own, place, roster)? {
                let mut held = parameter.name.clone();
                if let Some(value) = value {
                    held = format!("{held} of order {}", order + 1).into();
                    values.push((behavior.variables().len() + variables.len(), value));
                    variables.push(Parameter::new(held.clone(), parameter.ty.clone()));
                }
                arguments.push(Argument::named(parameter.name.clone(), Expr::name(held)));
            }
            branches.push(branch(order + 1, Expr::call(task.name.clone(), arguments)));
        }
        if branches.is_empty() {
            return Ok((assignment.drill.clone(), values));
        }
        let handed_on = own
            .parameters
            .iter()
            .map(|it| Argument::named(it.name.clone(), Expr::name(it.name.clone())));
        let ordered = guard(
            BinaryOperator::Greater,
            0,
            Node::composite(Composite::ReactiveSelector, branches),
        );
        let otherwise = Node::leaf(Expr::call(own.name.clone(), handed_on.collect()));
        let root = Node::composite(Composite::ReactiveSelector, vec![ordered, otherwise]);
        let name = format!("{}{UNDER_ORDERS}", own.name);
        // A file's `individual` blocks are for its first behavior.
        let is_first = source.file().trees().next().is_some_and(|first| first.name == own.name);
        let place = if is_first { 0 } else { file.items.len() };
        file.items.insert(place, Item::Tree(Tree::new(&*name, own.parameters.clone(), root)));
        file.items.push(Item::Blackboard(Blackboard {
            variables,
            shared: None,
            span: Span::default(),
        }));
        match self.library.compile(&file, Some(&name)) {
            Ok(drill) => Ok((Arc::new(drill), values)),
            Err(errors) => Err(Problem::Elsewhere(source.render(&errors))),
        }
    }

    /// The task's parameters that do not keep their defaults. Each has a value, or else that of
    /// the parameter of its name in the entity's `own` behavior.
    fn order_arguments<'t>(
        &mut self,
        call: &Expr,
        task: &'t Tree,
        own: &Tree,
        place: Value<'_>,
        roster: &Roster,
    ) -> Read<Vec<(&'t Parameter, Option<f64>)>> {
        let given = call.as_call().map_or(&[][..], |call| call.1);
        let usage = || format!("it is declared as `{}`", task.heading());
        let (mut arguments, mut used) = (Vec::new(), 0);
        for (index, parameter) in task.parameters.iter().enumerate() {
            let Parameter { name, ty, default, .. } = parameter;
            let expr = Argument::find(given, index, name);
            used += usize::from(expr.is_some());
            let is_own = own.parameters.iter().any(|it| it.name == *name && it.ty == *ty);
            let thing = match expr.map(|it| (it.as_name(), &it.kind)) {
                Some((_, ExprKind::Text(text))) => Some(&**text),
                Some((name, _)) => name.filter(|name| *name != "none"),
                None => Some(&**name),
            };
            let value = match (expr, ty, thing) {
                (None, ..) if default.as_ref().is_some_and(|it| it.as_name() != Some(name)) => {
                    continue;
                }
                (None, ..) if is_own => None,
                (_, Type::Handle(kind), Some(thing)) => {
                    Some(self.thing(kind, thing, roster).ok_or_else(|| {
                        place.error(format!("there is no {kind} `{thing}` for `{name}`"), usage())
                    })?)
                }
                (Some(expr), ..) => Some(constant(expr, ty).map_err(|error| place.blame(error))?),
                (None, ..) => {
                    return Err(place.error(
                        format!("`{}` needs {} for `{name}`", task.name, ty.describe()),
                        usage(),
                    ));
                }
            };
            arguments.push((parameter, value));
        }
        match used == given.len() {
            true => Ok(arguments),
            false => {
                Err(place.error(format!("these arguments do not fit `{}`", task.name), usage()))
            }
        }
    }
}

fn require_task(entity: &str, control: &Control, task: &str, place: Value<'_>) -> Read<()> {
    let help = "any member may come to lead its unit, so each needs a `behavior` file with the unit's tasks";
    let Control::Behavior(Assignment { source, .. }) = control else {
        return Err(place.error(format!("`{entity}` has no behavior"), help));
    };
    if source.file().tree(task).is_some() {
        return Ok(());
    }
    let message =
        format!("{}, the behavior of `{entity}`, has no task `{task}`", source.file_name());
    let error = Diagnostic::error(place.span(), message).with_help(help);
    Err(Problem::Here(error.suggesting(task, source.file().trees().map(|it| &*it.name))))
}

fn number(value: usize) -> Expr {
    Expr::number(value as f64, Dimension::NONE)
}

fn guard(comparison: BinaryOperator, order: usize, node: Node) -> Node {
    let condition = Expr::binary(comparison, Expr::name(PRESENT_ORDER), number(order));
    Node::control(Decorator::Guard, vec![Argument::positional(condition)], vec![node])
}

/// Runs a task while it is the order of this number, and says how it ended.
fn branch(order: usize, task: Expr) -> Node {
    let close = |is_done| {
        let arguments = [number(order), Expr::bool(is_done)].map(Argument::positional);
        Node::leaf(Expr::call(CLOSE_ORDER, arguments.into()))
    };
    let done = Node::composite(Composite::Sequence, vec![Node::leaf(task), close(true)]);
    guard(
        BinaryOperator::Equal,
        order,
        Node::composite(Composite::Selector, vec![done, close(false)]),
    )
}
