//! Giving a stand-in's behavior the routes, areas, formations, messages and entities that it names.

use std::sync::Arc;

use drillmaster_behavior::{Type, Variable};
use drillmaster_world::{Bindings, Drill, EntityId, Marking, WorldError};

use super::roster::Roster;
use super::{Control, Scenario};
use crate::words::{AREA, ENTITY, FORMATION, MESSAGE, ROUTE};

impl Scenario {
    /// Binds the names of a behavior for one subject of this [`cast`](Self::cast) of `original`:
    /// each to what the subject's `arguments` there say, or else to the thing of that name.
    pub(crate) fn bind(
        &mut self,
        entity: usize,
        drill: &Drill,
        original: &Self,
    ) -> Result<Bindings, WorldError> {
        let subject = self.entities[entity].name.clone();
        let mut bindings = Bindings::default();
        for (index, parameter) in open_parameters(drill, &subject) {
            let value = self.value_of(&subject, parameter, original)?;
            if parameter.ty == Type::entity() {
                self.entities[entity].watched.extend(EntityId::from_value(value));
            }
            bindings.parameters.push((index, value));
        }
        for (index, variable) in drill.behavior().variables().iter().enumerate() {
            if variable.default.is_none() && kind_of(variable).is_some_and(|it| it != ENTITY) {
                bindings.variables.push((index, self.value_of(&subject, variable, original)?));
            }
        }
        Ok(bindings)
    }

    fn value_of(
        &mut self,
        subject: &str,
        wanted: &Variable,
        original: &Self,
    ) -> Result<f64, WorldError> {
        let (kind, own_name) = (kind_of(wanted).unwrap_or(ENTITY), &*wanted.name);
        let stated = original.stated_argument(subject, wanted);
        if let Some(given) = self.given_route.filter(|_| kind == ROUTE)
            && (own_name == ROUTE || stated.is_some() || self.routes.number(own_name).is_none())
        {
            return Ok(given as f64);
        }
        let name = match stated {
            Some(value) if kind != ENTITY || value.is_nan() => return Ok(value),
            Some(value) => original.entities[value as usize].name.as_str(),
            None => own_name,
        };
        let number = match kind {
            ROUTE => self.routes.number(name),
            AREA => self.areas.number(name),
            FORMATION => self.catalog.formations.number(name),
            MESSAGE => (self.messages.number(name))
                .or_else(|| Some(Arc::make_mut(&mut self.messages).insert(name, ()))),
            _ => Roster::new(&self.entities).get(name).map(|id| id.0 as usize),
        };
        number.map(|number| number as f64).ok_or_else(|| {
            let cause = match kind {
                ENTITY => format!("the recording has no entity `{name}`; name it after one"),
                ROUTE => format!("there is no route of that name; give --route FILE, or a --scenario that has `[route.{name}]`"),
_ => format!(
"there is no {kind} of that name; give a --scenario that has `[{kind}.{name}]`"
                ),
            };
            WorldError(format!("`{own_name}` has no value: {cause}"))
        })
    }

    /// Whether this scenario has a value for a parameter of an entity's behavior that takes a route.
    pub fn has_route_for(&self, entity: &str, parameter: &Variable) -> bool {
        self.stated_argument(entity, parameter).is_some()
            || self.routes.number(&parameter.name).is_some()
    }

    /// What this scenario gives the behavior of a recorded entity's namesake under the same name.
    fn stated_argument(&self, entity: &str, wanted: &Variable) -> Option<f64> {
        let roster = Roster::new(&self.entities);
        let id = roster.get(entity).or_else(|| roster.get(Marking::parse(entity).name))?;
        let Control::Behavior(given) = &self.placement(id).control else { return None };
        let behavior = given.drill.behavior();
        let parameters = given.arguments.iter().map(|it| (&behavior.parameters()[it.0], it.1));
        let variables = given.variables.iter().map(|it| (&behavior.variables()[it.0], it.1));
        let mut all = parameters.chain(variables);
        all.find(|(it, _)| it.name == wanted.name && it.ty == wanted.ty).map(|it| it.1)
    }
}

/// The parameters, each after its index, that name a thing and have no value for this subject.
pub(crate) fn open_parameters<'a>(
    drill: &'a Drill,
    subject: &str,
) -> impl Iterator<Item = (usize, &'a Variable)> + use<'a> {
    let own = drill.arguments_of(subject);
    drill.behavior().parameters().iter().enumerate().filter(move |&(index, parameter)| {
        kind_of(parameter).is_some()
            && parameter.default.is_none()
            && drill.target_parameter() != Some(index)
            && own.iter().all(|it| it.0 != index)
    })
}

fn kind_of(variable: &Variable) -> Option<&str> {
    match &variable.ty {
        Type::Handle(kind) => Some(&**kind),
        _ => None,
    }
}
