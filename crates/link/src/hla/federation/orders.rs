//! The interactions that a mapping has made actions of.

use drillmaster_world::Vec2;

use super::etr::{as_written, uuid};
use super::objects::Object;
use super::{Federation, Interaction, new_uuid};
use crate::exercise::Message;
use crate::hla::fom::Value;
use crate::hla::mapping::{Fill, Form, Order};

/// What fills an order.
#[derive(Default)]
pub(super) struct Filling<'a> {
    pub(super) me: Option<&'a Object>,
    pub(super) arguments: &'a [f64],
    /// By argument, the entity that it is, as it is now.
    pub(super) entities: Vec<Option<Object>>,
    pub(super) scenario: &'a str,
    pub(super) seed: u64,
}

/// What an order says.
pub(super) struct Said<'a> {
    pub(super) me: Option<&'a Object>,
    /// NaN for an entity, and for what is not sent.
    pub(super) arguments: Vec<f64>,
    pub(super) entities: Vec<Option<&'a Object>>,
    pub(super) scenario: Option<String>,
    pub(super) seed: Option<u64>,
}

impl Order {
    /// Its parameters, as a record.
    pub(super) fn write(&self, filling: &Filling<'_>) -> Value {
        let mut record = Value::Unset;
        for (path, fill) in &self.fills {
            let value = match fill {
                Fill::Constant(value) => value.clone(),
                Fill::Argument(index, _, _) if filling.arguments[*index].is_nan() => Value::Unset,
                Fill::Argument(index, quantity, datatype) => {
                    quantity.to_value(filling.arguments[*index], datatype)
                }
                Fill::Entity(index, form) => {
                    let entity = index.map_or(filling.me, |index| filling.entities[index].as_ref());
                    entity.map_or(Value::Unset, |it| told(it, *form))
                }
                Fill::Task => uuid(new_uuid()),
                Fill::Scenario => filling.scenario.into(),
                Fill::Seed => Value::Integer(filling.seed.into()),
            };
            record.set(path, value);
        }
        record
    }

    /// None unless the interaction is of this order's class and has its constants.
    pub(super) fn read<'a>(
        &self,
        interaction: &Interaction,
        federation: &'a Federation,
    ) -> Option<Said<'a>> {
        let (arguments, entities) = (vec![f64::NAN; self.arguments], vec![None; self.arguments]);
        let mut said = (interaction.class == self.class).then_some(Said {
            me: None,
            arguments,
            entities,
            scenario: None,
            seed: None,
        })?;
        for (path, fill) in &self.fills {
            let value = interaction.parameters.at(path);
            match fill {
                Fill::Constant(Value::Text(text)) if value.text().is_some_and(|it| it != text) => {
                    return None;
                }
                Fill::Constant(constant)
                    if constant
                        .number()
                        .is_some_and(|it| value.number().map(as_written) != Some(it)) =>
                {
                    return None;
                }
                Fill::Constant(_) | Fill::Task => {}
                Fill::Argument(index, quantity, _) => {
                    let written = if let Value::Number(it) = value {
                        &Value::Number(as_written(*it))
                    } else {
                        value
                    };
                    said.arguments[*index] = quantity.of_value(written);
                }
                Fill::Entity(index, form) => {
                    let entity = index.map_or(&mut said.me, |index| &mut said.entities[index]);
                    *entity = entity.or_else(|| meant(value, *form, federation));
                }
                Fill::Scenario => said.scenario = value.text().map(str::to_owned),
                Fill::Seed => {
                    said.seed =
                        if let Value::Integer(it) = value { (*it).try_into().ok() } else { None }
                }
            }
        }
        Some(said)
    }
}

fn told(entity: &Object, form: Form) -> Value {
    let (whole, id) = (|number: u16| Value::Integer(number.into()), entity.report.id);
    match form {
        Form::UniqueId => entity.unique_id.map_or(Value::Unset, uuid),
        Form::InstanceName => Value::Text(entity.instance_name.clone()),
        Form::Name => Value::Text(entity.name()),
        Form::Identifier => Value::record([
            (
                "FederateIdentifier",
                Value::record([
                    ("SiteID", whole(id.site)),
                    ("ApplicationID", whole(id.application)),
                ]),
            ),
            ("EntityNumber", whole(id.entity)),
        ]),
        Form::Position => Value::record(
            ["X", "Y", "Z"].into_iter().zip(entity.report.spatial.position.map(Value::Number)),
        ),
    }
}

/// A position means the entity that is nearest to it.
fn meant<'a>(value: &Value, form: Form, federation: &'a Federation) -> Option<&'a Object> {
    if form != Form::Position {
        return federation.objects.all().find(|it| told(it, form) == *value);
    }
    let [x, y, z] = [value.at("X").number()?, value.at("Y").number()?, value.at("Z").number()?];
    let distance = |entity: &Object| {
        let [a, b, c] = entity.report.spatial.position;
        Vec2::new(Vec2::new(a - x, b - y).length(), c - z).length()
    };
    federation.objects.all().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

impl Federation {
    /// For a recording: the action that another member has sent.
    pub(super) fn order_as_message(&self, interaction: &Interaction) -> Option<Message> {
        let mut orders = self.member.model.binding.orders.iter();
        let (order, said) =
            orders.find_map(|order| Some((order, order.read(interaction, self)?)))?;
        let target = said.entities.iter().flatten().next().map(|it| it.report.id);
        Some(Message::Action {
            name: order.name.as_str().into(),
            entity: said.me.map(|it| it.report.id),
            target,
        })
    }
}
