//! What moves each entity: a behavior, a route or a recording.

use std::sync::Arc;

use drillmaster_behavior::{Source, Type, Variable};
use drillmaster_world::{Drill, EntityId, Marking, Recording, Spread};

use super::Reading;
use super::assigning::{Rule, read_spread};
use super::document::{Read, Table, Value, unknown};
use super::places::Route;
use super::roster::Roster;
use super::types::read_body;
use crate::words::{AREA, ENTITY, FORMATION, MESSAGE, ROUTE};

/// What moves an entity.
#[derive(Clone, Debug)]
pub(crate) enum Control {
    /// Nothing, unless it is escorted.
    Idle,
    /// A behavior that is ticked from outside, through the `World` trait.
    Outside,
    /// Another simulator, which tells its state at each step.
    Remote,
    Behavior(Assignment),
    Route {
        route: Arc<Route>,
        speed: f64,
    },
    /// One of the recording's tracks, by index.
    Replay {
        recording: Arc<Recording>,
        track: usize,
    },
}

/// A behavior with the values that it starts from, each after its index.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) drill: Arc<Drill>,
    pub(crate) source: Arc<Source>,
    pub(crate) target: Option<EntityId>,
    pub(crate) arguments: Vec<(usize, f64)>,
    pub(crate) variables: Vec<(usize, f64)>,
    /// The entity parameters that go by a rule.
    pub(crate) rules: Vec<(usize, Rule)>,
    /// What each run draws further values from.
    pub(crate) spread: Option<Arc<Spread>>,
    /// What this run drew, by name.
    pub(crate) drawn: Vec<(String, f64)>,
}

impl Control {
    /// Its behavior, if it has one.
    pub(crate) fn assignment(&self) -> Option<&Assignment> {
        match self {
            Self::Behavior(assignment) => Some(assignment),
            _ => None,
        }
    }

    /// Whether this world decides what becomes of it.
    pub(crate) fn is_simulated(&self) -> bool {
        !matches!(self, Self::Replay { .. } | Self::Remote)
    }

    /// Whether it needs perception.
    pub(crate) fn decides(&self) -> bool {
        matches!(self, Self::Behavior(_) | Self::Outside)
    }
}

impl Reading<'_> {
    pub(super) fn read_control(
        &mut self,
        table: &Table<'_>,
        index: usize,
        roster: &Roster,
    ) -> Read<()> {
        let name = self.entities[index].name.clone();
        let mut assignment =
            table.optional("behavior", |it| self.assign(it, table, index, roster))?;
        let mut body = self.entities[index].body;
        match &mut assignment {
            Some(assignment) => {
                body = self.limited_body(index, assignment);
                table.optional("body", |it| assignment.keep_settings(it))?;
            }
            None => {
                table.refuse(&["entry", "arguments", "target", "vary"], "without a `behavior`")?
            }
        }
        let body = table.optional("body", |it| read_body(it, body))?.unwrap_or(body);
        if table.get("route").is_none() {
            table.refuse(&["speed", "loop"], "without a `route`")?;
        }
        if table.get("replay").is_none() {
            table.refuse(&["track"], "without `replay`")?;
        }
        let control = if let Some(file) = table.get("replay") {
            let keys = ["behavior", "route", "position", "heading", "start_speed", "holder"];
            table.refuse(&keys, "on a replayed entity")?;
            self.replay(file, table, &name)?
        } else if let Some(assignment) = assignment {
            table.refuse(
                &["route"],
                "beside a `behavior`, which takes routes through `arguments`",
            )?;
            self.entities[index].watched = assignment.entities();
            Control::Behavior(assignment)
        } else if let Some(value) = table.get("route") {
            let route = if value.is_text() {
                table.refuse(&["loop"], "here, but has in the route's own table")?;
                self.routes[self.routes.find(value)?].clone()
            } else {
                Arc::new(Route::read(value, table.optional("loop", Value::flag)?.unwrap_or(false))?)
            };
            Control::Route {
                route,
                speed: table.optional("speed", Value::speed)?.unwrap_or(body.speed),
            }
        } else {
            Control::Idle
        };
        (self.entities[index].body, self.entities[index].control) = (body, control);
        Ok(())
    }

    fn replay(&mut self, file: Value<'_>, table: &Table<'_>, own_name: &str) -> Read<Control> {
        let recording = self.library.recording(file)?;
        let name = table.optional("track", Value::text)?.unwrap_or(own_name);
        let (found, tracks) = (recording.find(name), &recording.tracks);
        let track = found.and_then(|found| tracks.iter().position(|it| it.name == found.name));
        let place = table.get("track").or(table.get("name")).unwrap_or(file).span();
        let names = tracks.iter().map(|track| track.name.as_str());
        let track = track.ok_or_else(|| unknown(place, "track", name, names))?;
        Ok(Control::Replay { recording, track })
    }

    fn assign(
        &mut self,
        file: Value<'_>,
        table: &Table<'_>,
        entity: usize,
        roster: &Roster,
    ) -> Read<Assignment> {
        let name = &*self.entities[entity].name.clone();
        let (drill, source) = self.library.drill(file, table.get("entry"))?;
        let behavior = drill.behavior();
        let marked = Marking::parse(name).target.and_then(|target| roster.get(target));
        let rule = table.optional("target", |it| Rule::read(it, &self.entities[entity], roster))?;
        let mut rules: Vec<_> = drill.target_parameter().zip(rule.flatten()).into_iter().collect();
        let target = match rule.flatten() {
            Some(_) => None,
            None => table.optional("target", |it| roster.find(it))?.or(marked),
        };
        if drill.target_parameter().is_none() {
            table.refuse(&["target"], "on a behavior with no parameter of type `entity`")?;
        }
        let (mut arguments, mut variables) = (Vec::new(), Vec::new());
        for value in table.entries("arguments")? {
            if let Some(index) = behavior.find_parameter(value.key)
                && behavior.parameters()[index].ty == Type::entity()
                && let Some(rule) = Rule::read(value, &self.entities[entity], roster)?
            {
                rules.push((index, rule));
            } else if let Some(index) = behavior.find_parameter(value.key) {
                arguments
                    .push((index, self.argument(value, &behavior.parameters()[index].ty, roster)?));
            } else if let Some(index) = behavior.find_variable(value.key) {
                variables
                    .push((index, self.argument(value, &behavior.variables()[index].ty, roster)?));
            } else {
                let names =
                    behavior.parameters().iter().chain(behavior.variables()).map(|it| &*it.name);
                return Err(unknown(value.key_span, "parameter", value.key, names));
            }
        }
        let missing = |wanted: &Variable, is_target: bool| {
            let help = match is_target {
                true => "add `target = \"NAME\"`, or a rule such as \"the one ahead\"".to_owned(),
                false => format!("add `arguments = {{ {} = \"...\" }}`", wanted.name),
            };
            let what = wanted.ty.describe();
            file.error(format!("`{}` needs {what} as `{}`", behavior.name(), wanted.name), help)
        };
        for (index, parameter) in behavior.parameters().iter().enumerate() {
            let is_target = drill.target_parameter() == Some(index);
            let is_given = arguments.iter().chain(drill.arguments_of(name)).any(|it| it.0 == index)
                || rules.iter().any(|it| it.0 == index);
            if !(is_given || parameter.default.is_some() || is_target && target.is_some()) {
                let value = self
                    .units_route(entity, parameter)
                    .or_else(|| self.namesake(parameter, roster));
                arguments.push((index, value.ok_or_else(|| missing(parameter, is_target))?));
            }
        }
        for (index, variable) in behavior.variables().iter().enumerate() {
            let is_named_thing = matches!(&variable.ty, Type::Handle(kind) if &**kind != ENTITY);
            if is_named_thing
                && variable.default.is_none()
                && variables.iter().all(|it| it.0 != index)
            {
                let value = self.namesake(variable, roster);
                variables.push((index, value.ok_or_else(|| missing(variable, false))?));
            }
        }
        let spread = read_spread(table, &drill, &arguments)?;
        Ok(Assignment {
            drill,
            source,
            target,
            arguments,
            variables,
            rules,
            spread,
            drawn: Vec::new(),
        })
    }

    /// The route of an entity's unit, if that is what the parameter takes.
    fn units_route(&self, entity: usize, parameter: &Variable) -> Option<f64> {
        let route = self.organization.units[self.entities[entity].unit?].route?;
        let takes_route = matches!(&parameter.ty, Type::Handle(kind) if &**kind == ROUTE);
        let has_namesake =
            &*parameter.name != ROUTE && self.routes.number(&parameter.name).is_some();
        (takes_route && !has_namesake).then_some(route as f64)
    }

    fn argument(&mut self, value: Value<'_>, ty: &Type, roster: &Roster) -> Read<f64> {
        let Type::Handle(kind) = ty else { return value.constant(ty) };
        if value.text()? == "none" {
            return Ok(f64::NAN);
        }
        Ok(match &**kind {
            ROUTE => self.routes.find(value)? as f64,
            AREA => self.areas.find(value)? as f64,
            FORMATION => self.catalog.formations.find(value)? as f64,
            MESSAGE => self.messages.insert(value.name()?, ()) as f64,
            _ => roster.find(value)?.value(),
        })
    }

    /// The route, area, formation, message or entity that has a parameter's own name.
    fn namesake(&mut self, parameter: &Variable, roster: &Roster) -> Option<f64> {
        let Type::Handle(kind) = &parameter.ty else { return None };
        self.thing(kind, &parameter.name, roster)
    }

    pub(super) fn thing(&mut self, kind: &str, name: &str, roster: &Roster) -> Option<f64> {
        Some(match kind {
            ROUTE => self.routes.number(name)? as f64,
            AREA => self.areas.number(name)? as f64,
            FORMATION => self.catalog.formations.number(name)? as f64,
            MESSAGE => self.messages.insert(name, ()) as f64,
            _ => roster.get(name)?.value(),
        })
    }
}

impl Assignment {
    /// Those that it is given as its target or as arguments.
    fn entities(&self) -> Vec<EntityId> {
        let parameters = self.drill.behavior().parameters();
        let given =
            self.arguments.iter().filter(|(index, _)| parameters[*index].ty == Type::entity());
        given.filter_map(|&(_, value)| EntityId::from_value(value)).chain(self.target).collect()
    }
}
