//! Putting behaviors on a force: who gets one, whom its rules mean, and what its body may do.

use std::sync::Arc;

use drillmaster_behavior::{Dimension, Type};
use drillmaster_world::{Body, Drill, Marking, Quantity, Setting, Spread};

use super::document::{Read, Table, Value};
use super::entities::Listing;
use super::roster::Roster;
use super::types::read_body;
use super::{Assignment, Control, Placement, Reading, Scenario};
use crate::chance::Dice;

const CRITERIA: [&str; 4] = ["side", "unit", "type", "marking"];
const KEYS: &[&str] = &[
    "side",
    "unit",
    "type",
    "marking",
    "behavior",
    "entry",
    "arguments",
    "target",
    "vary",
    "body",
];

/// Who an entity parameter stands for, worked out anew before each tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Leader,
    Ahead,
    Superior,
    NearestEnemy,
    NearestFriend,
}

impl Rule {
    const ALL: [(&str, Self); 5] = [
        ("the leader", Self::Leader),
        ("the one ahead", Self::Ahead),
        ("the superior", Self::Superior),
        ("the nearest enemy", Self::NearestEnemy),
        ("the nearest friend", Self::NearestFriend),
    ];

    /// The rule that a value spells for an entity, unless it is a name.
    pub(super) fn read(
        value: Value<'_>,
        entity: &Placement,
        roster: &Roster,
    ) -> Read<Option<Self>> {
        let text = value.text()?;
        if roster.get(text).is_some() || !text.starts_with("the ") {
            return Ok(None);
        }
        let rule = value.choice(&Self::ALL)?;
        let (key, has_it) = match rule {
            Self::NearestEnemy | Self::NearestFriend => ("side", entity.side.is_some()),
            _ => ("unit", entity.unit.is_some()),
        };
        let message = format!("`{}` has no {key}, so nobody is {text}", entity.name);
        match has_it {
            true => Ok(Some(rule)),
            false => Err(value.error(message, format!("give it a `{key}`"))),
        }
    }
}

/// Which entities an `[[assign]]` table is for. All that it states must hold.
struct Criteria<'a> {
    side: Option<usize>,
    unit: Option<usize>,
    entity_type: Option<usize>,
    marking: Option<&'a str>,
}

impl Reading<'_> {
    /// Gives each entity that nothing moves yet the behavior of the last table that it fits.
    pub(super) fn read_assignments(
        &mut self,
        tables: Vec<Value<'_>>,
        listings: &[Listing<'_>],
        roster: &Roster,
    ) -> Read<()> {
        let mut own_bodies = vec![None; self.entities.len()];
        listings.iter().for_each(|it| own_bodies[it.entity] = it.table.get("body"));
        for value in tables.into_iter().rev() {
            let table = value.table(KEYS)?;
            table.need("behavior", "\"best.drill\"")?;
            let criteria = self.criteria(&table)?;
            let mut chosen: Vec<usize> =
                (0..self.entities.len()).filter(|&it| self.fits(it, &criteria)).collect();
            if chosen.is_empty() {
                let help = "check its `side`, `unit`, `type` and `marking`: all must fit";
                return Err(value.error("no entity fits this assignment", help));
            }
            chosen.retain(|&it| matches!(self.entities[it].control, Control::Idle));
            if chosen.is_empty() {
                return Err(value.error(
                    "all who fit this assignment have a behavior, route or replay already",
                    "remove it; an entity's own table goes first, and then the last assignment",
                ));
            }
            for index in chosen {
                self.read_control(&table, index, roster)?;
                let entity = &mut self.entities[index];
                if let (Some(own), Control::Behavior(given)) =
                    (own_bodies[index], &mut entity.control)
                {
                    entity.body = read_body(own, entity.body)?;
                    given.keep_settings(own)?;
                }
            }
        }
        Ok(())
    }

    fn criteria<'a>(&self, table: &Table<'a>) -> Read<Criteria<'a>> {
        if CRITERIA.iter().all(|key| table.get(key).is_none()) {
            let help = "add a `side`, `unit`, `type` or `marking`; `marking = \"*\"` is everyone";
            return Err(table.whole.error("this assignment does not say who it is for", help));
        }
        Ok(Criteria {
            side: table.optional("side", |it| self.organization.sides.find(it))?,
            unit: table.optional("unit", |it| self.organization.units.find(it))?,
            entity_type: table.optional("type", |it| self.catalog.types.find(it))?,
            marking: table.optional("marking", Value::name)?,
        })
    }

    fn fits(&self, index: usize, criteria: &Criteria<'_>) -> bool {
        let entity = &self.entities[index];
        let names = [entity.name.as_str(), Marking::parse(&entity.name).name];
        entity.entity_type.object.is_none()
            && criteria.side.is_none_or(|side| entity.side == Some(side))
            && criteria
                .unit
                .is_none_or(|unit| self.organization.chain(entity.unit).any(|it| it == unit))
            && criteria
                .entity_type
                .is_none_or(|it| self.catalog.types.name(it) == entity.entity_type.name)
            && criteria.marking.is_none_or(|pattern| names.iter().any(|it| is_like(it, pattern)))
    }

    /// The body of an entity with this behavior, which says once for each type where they conflict.
    pub(super) fn limited_body(&mut self, index: usize, assignment: &Assignment) -> Body {
        let Placement { name, entity_type: kind, .. } = &self.entities[index];
        let (wanted, parameters) =
            (assignment.drill.body_over(kind.body, name), assignment.drill.behavior().parameters());
        let limited = wanted.within(&kind.body);
        let settings = Setting::ALL.into_iter().filter(|&it| wanted.get(it) != limited.get(it));
        let settings =
            settings.map(|it| (it.name(), wanted.get(it), limited.get(it), it.dimension()));
        let paces = parameters.iter().enumerate().filter_map(|(index, parameter)| {
            let given = assignment.arguments.iter().rfind(|it| it.0 == index).map(|it| it.1);
            let (pace, most) = (given.or(parameter.default)?, kind.body.max_speed);
            (parameter.ty == Type::Number(Dimension::SPEED) && pace > most).then_some((
                &*parameter.name,
                pace,
                most,
                Dimension::SPEED,
            ))
        });
        let file = assignment.source.file_name();
        for (what, wanted, limit, dimension) in settings.chain(paces) {
            if self.conflicts.insert(format!("{file}\n{}\n{what}", kind.name)) {
                let (unit, kind) = (dimension.unit(), &kind.name);
                tracing::warn!(
                    "{file} has `{what} = {wanted} {unit}`, but a {kind} such as `{name}` is held \
                     to {limit} {unit}; to allow it, change the `body` of `[type.{kind}]`"
                );
            }
        }
        limited
    }
}

/// The spread from which a table has an entity's numbers drawn, less its stated `arguments`.
pub(super) fn read_spread(
    table: &Table<'_>,
    drill: &Drill,
    arguments: &[(usize, f64)],
) -> Read<Option<Arc<Spread>>> {
    let Some(value) = table.get("vary") else { return Ok(None) };
    if !value.flag()? {
        return Ok(None);
    }
    let spread = drill.spread().ok_or_else(|| {
        value.error(
            format!("`{}` has no spread to draw from", drill.behavior().name()),
            "learn it from several subjects with --individuals, or give its file the deviations, \
             as in `spread { speed = 0.1 m/s }`",
        )
    })?;
    let is_stated = |quantity| arguments.iter().any(|it| Quantity::Parameter(it.0) == quantity);
    Ok(Some(spread.without(is_stated).into()))
}

impl Assignment {
    /// Leaves the settings of a `body` table out of the draws.
    pub(super) fn keep_settings(&mut self, body: Value<'_>) -> Read<()> {
        let stated = body.entries()?;
        let is_stated = |quantity| matches!(quantity, Quantity::Setting(it) if stated.iter().any(|key| key.key == it.name()));
        self.spread =
            self.spread.take().map(|it| Arc::unwrap_or_clone(it).without(is_stated).into());
        Ok(())
    }

    /// Whether it only follows others of its unit, and so has nothing to do when it leads.
    pub(crate) fn only_follows(&self) -> bool {
        let is_route =
            |ty: &Type| matches!(ty, Type::Handle(kind) if &**kind == crate::words::ROUTE);
        self.rules.iter().any(|it| matches!(it.1, Rule::Leader | Rule::Ahead))
            && !self.drill.behavior().parameters().iter().any(|it| is_route(&it.ty))
    }
}

impl Scenario {
    /// This scenario with the numbers that a seed draws for those who vary.
    pub(crate) fn drawn(mut self: Arc<Self>, seed: u64) -> Arc<Self> {
        let varies =
            |it: &Placement| matches!(&it.control, Control::Behavior(it) if it.spread.is_some());
        if !self.entities.iter().any(varies) {
            return self;
        }
        for Placement { name, entity_type, body, control, .. } in
            &mut Arc::make_mut(&mut self).entities
        {
            let Control::Behavior(assignment) = control else { continue };
            let Some(spread) = assignment.spread.take() else { continue };
            let mut dice = Dice::new(seed, &format!("spread of {name}"));
            // Three uniform draws are nearly normal, and never more than three deviations out.
            for (quantity, value) in
                spread.draw(|| 2.0 * (dice.draw() + dice.draw() + dice.draw()) - 3.0)
            {
                let (name, value) = match quantity {
                    Quantity::Parameter(index)
                        if assignment.arguments.iter().any(|it| it.0 == index) =>
                    {
                        continue;
                    }
                    Quantity::Parameter(index) => {
                        assignment.arguments.push((index, value));
                        (&*assignment.drill.behavior().parameters()[index].name, value)
                    }
                    Quantity::Setting(setting) => {
                        let value =
                            body.with(&[(setting, value)]).within(&entity_type.body).get(setting);
                        body.set(setting, value);
                        (setting.name(), value)
                    }
                };
                assignment.drawn.push((name.to_owned(), value));
            }
        }
        self
    }
}

/// Whether a name fits a pattern in which `*` is any text and `?` any one character.
fn is_like(name: &str, pattern: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // Whether the pattern so far fits each beginning of the name, by length.
    let mut fits = vec![false; name.len() + 1];
    fits[0] = true;
    for symbol in pattern.chars() {
        if symbol == '*' {
            (0..name.len()).for_each(|length| fits[length + 1] |= fits[length]);
            continue;
        }
        for (length, &letter) in name.iter().enumerate().rev() {
            fits[length + 1] = fits[length] && (symbol == '?' || symbol == letter);
        }
        fits[0] = false;
    }
    fits[name.len()]
}
