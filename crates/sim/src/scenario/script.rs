//! A scenario's timed and conditional events, its end conditions and its measures.

use std::sync::Arc;

use drillmaster_behavior::ast::{Expr, ExprKind, File, Parameter};
use drillmaster_behavior::{Diagnostic, Expression, Type};
use drillmaster_world::EntityId;

use super::Reading;
use super::document::{Read, Table, Value, unknown};
use super::named::Named;
use super::roster::Roster;
use crate::terrain::FeatureId;
use crate::words::{AREA, EVENT, FACTS, MESSAGE};

const EVENT_KEYS: &[&str] = &[
    "at", "when", "every", "message", "to", "value", "shell", "weapon", "rounds", "destroy",
    "enter", "block", "clear",
];

pub(crate) type Group = Arc<[EntityId]>;

#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub(crate) events: Named<ScriptedEvent>,
    /// The first that holds ends the run, and gives the outcome its name.
    pub(crate) ends: Named<Formula>,
    pub(crate) measures: Named<Formula>,
    /// What the values of type `group` in formulas stand for.
    pub(crate) groups: Vec<Group>,
}

impl Default for Script {
    fn default() -> Self {
        Self {
            events: Named::new("event"),
            ends: Named::new("end"),
            measures: Named::new("measure"),
            groups: Vec::new(),
        }
    }
}

/// An expression about the true state of the world.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub(crate) text: String,
    pub(crate) expression: Expression,
    /// The numbers of the things that it names.
    pub(crate) arguments: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptedEvent {
    /// The earliest time on the clock.
    pub(crate) at: f64,
    pub(crate) when: Option<Formula>,
    /// Seconds after which it may happen again. Without this it happens once.
    pub(crate) every: Option<f64>,
    pub(crate) effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Enter(Group),
    Message {
        message: usize,
        to: Group,
        value: f64,
    },
    Shell {
        area: usize,
        weapon: usize,
        rounds: u32,
    },
    Destroy(Group),
    /// Fells a bridge or lays a minefield, or the reverse.
    Hazard(FeatureId, bool),
}

impl Reading<'_> {
    pub(super) fn read_script(&mut self, scenario: &Table<'_>, roster: &Roster) -> Read<Script> {
        let mut script = Script::default();
        let events = scenario.entries("event")?;
        for event in &events {
            let table = event.table(EVENT_KEYS)?;
            let effects = self.effects(&table, roster)?;
            script
                .events
                .insert(event.key_name()?, ScriptedEvent { effects, ..Default::default() });
        }
        for (number, event) in events.into_iter().enumerate() {
            let table = event.table(EVENT_KEYS)?;
            if table.get("at").is_none() && table.get("when").is_none() {
                return Err(event
                    .error("this event has no time", "add `at = \"30 s\"` or `when = \"...\"`"));
            }
            let when = table.optional("when", |it| self.condition(it, &mut script, roster))?;
            let event = &mut script.events[number];
            table.set("at", &mut event.at, Value::seconds)?;
            (event.when, event.every) = (when, table.optional("every", Value::seconds)?);
        }
        for end in scenario.entries("end")? {
            let condition = self.condition(end, &mut script, roster)?;
            script.ends.insert(end.key_name()?, condition);
        }
        for measure in scenario.entries("measure")? {
            let formula = self.formula(measure, &mut script, roster)?;
            script.measures.insert(measure.key_name()?, formula);
        }
        Ok(script)
    }

    fn effects(&mut self, table: &Table<'_>, roster: &Roster) -> Read<Vec<Effect>> {
        let group =
            |it: Value<'_>| roster.group(it.text()?, it, &self.entities, &self.organization);
        let (entering, destroyed) =
            (table.optional("enter", group)?, table.optional("destroy", group)?);
        let mut effects: Vec<Effect> = entering.clone().map(Effect::Enter).into_iter().collect();
        match table.get("message") {
            Some(name) => effects.push(Effect::Message {
                to: group(table.need("to", "\"NAME\"")?)?,
                message: self.messages.insert(name.name()?, ()),
                value: table
                    .optional("value", |it| it.constant(&Type::Number(Default::default())))?
                    .unwrap_or(0.0),
            }),
            None => table.refuse(&["to", "value"], "without a `message`")?,
        }
        match table.get("shell") {
            Some(area) => effects.push(Effect::Shell {
                area: self.areas.find(area)?,
                weapon: self.catalog.weapons.find(table.need("weapon", "\"mortar\"")?)?,
                rounds: table.optional("rounds", |it| it.count(1..=1000))?.unwrap_or(1),
            }),
            None => table.refuse(&["weapon", "rounds"], "without `shell`")?,
        }
        effects.extend(destroyed.map(Effect::Destroy));
        for (key, is_hazard) in [("block", true), ("clear", false)] {
            let Some(value) = table.get(key) else { continue };
            let name = value.text()?;
            let named = self.terrain.changeable().filter(|(_, feature)| feature.name == name);
            let before = effects.len();
            effects.extend(named.map(|(id, _)| Effect::Hazard(id, is_hazard)));
            if effects.len() == before {
                let names = self.terrain.changeable().map(|(_, feature)| feature.name.as_str());
                return Err(unknown(value.span(), "bridge or minefield", name, names));
            }
        }
        for entity in entering.iter().flat_map(|group| group.iter()) {
            self.entities[entity.0 as usize].enters_later = true;
        }
        Ok(effects)
    }

    pub(super) fn condition(
        &self,
        value: Value<'_>,
        script: &mut Script,
        roster: &Roster,
    ) -> Read<Formula> {
        let formula = self.formula(value, script, roster)?;
        match formula.expression.ty() {
            Type::Bool => Ok(formula),
            other => Err(value.error(
                format!("this gives {}, not true or false", other.describe()),
                "compare it, as in `alive(red) == 0`",
            )),
        }
    }

    /// Compiles an expression, in which each name of a thing becomes a parameter.
    fn formula(&self, value: Value<'_>, script: &mut Script, roster: &Roster) -> Read<Formula> {
        let mut expr = value.expression()?;
        let text = expr.to_string();
        let mut named = Vec::new();
        expr.visit_mut(&mut |expr| {
            let ExprKind::Call { name, arguments } = &mut expr.kind else { return };
            let Some(word) = FACTS.vocabulary.word(name) else { return };
            for (position, argument) in arguments.iter_mut().enumerate() {
                let parameter = match &argument.name {
                    Some(name) => word.parameters.iter().find(|it| it.name == *name),
                    None => word.parameters.get(position),
                };
                let name = match &argument.value.kind {
                    ExprKind::Text(text) => text.clone(),
                    ExprKind::Call { name, arguments } if arguments.is_empty() => name.clone(),
                    _ => continue,
                };
                let Some(parameter) = parameter else { continue };
                let stand_in =
                    Parameter::new(format!("{name} #{}", named.len()), parameter.ty.clone());
                argument.value = Expr::name(stand_in.name.clone());
                named.push((name, stand_in));
            }
        });
        let mut arguments = Vec::new();
        for (name, parameter) in &named {
            arguments.push(match &parameter.ty {
                Type::Handle(kind) if &**kind == AREA => self.areas.find_in(name, value)?,
                Type::Handle(kind) if &**kind == EVENT => script.events.find_in(name, value)?,
                Type::Handle(kind) if &**kind == MESSAGE => self.messages.find_in(name, value)?,
                _ => {
                    script.groups.push(roster.group(
                        name,
                        value,
                        &self.entities,
                        &self.organization,
                    )?);
                    script.groups.len() - 1
                }
            } as f64);
        }
        let parameters: Vec<Parameter> = named.into_iter().map(|it| it.1).collect();
        let expression =
            Expression::compile(&expr, &parameters, &File::default(), &FACTS.vocabulary)
                .map_err(|mut errors: Vec<Diagnostic>| value.blame(errors.swap_remove(0)))?;
        Ok(Formula { text, expression, arguments })
    }
}
