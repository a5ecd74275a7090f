//! A mapping fitted to a FOM.

use std::sync::Arc;

use drillmaster_behavior::{Diagnostic, Type, Unit, render};

use super::layout::{Table, Text, span_of};
use super::{Mapping, MappingError, Quantity, Read, error};
use crate::hla::fom::{ClassId, Classes, Datatype, Extent, Fom, MemberId, Shape, Value};
use crate::hla::rpr::ENTITY_CLASS;

/// Where each word of a mapping lies in a FOM.
#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    /// By observation.
    pub(crate) readings: Vec<Reading>,
    /// By action.
    pub(crate) orders: Vec<Order>,
    /// Its arguments are the scenario and the seed.
    pub(crate) load: Option<Order>,
    /// The class as which the entities of a type are registered.
    pub(crate) classes: Vec<(String, ClassId)>,
}

/// The part of an attribute that an observation reads.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) name: Arc<str>,
    pub(crate) class: ClassId,
    pub(crate) attribute: MemberId,
    /// Of the whole attribute, and of the part.
    pub(crate) datatype: Arc<Datatype>,
    pub(crate) part: Arc<Datatype>,
    pub(crate) path: String,
    pub(crate) quantity: Quantity,
    /// Whether the class is not one of entities, so that all entities read the same value.
    pub(crate) is_shared: bool,
}

/// The interaction that an action sends.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) name: String,
    pub(crate) class: ClassId,
    pub(crate) arguments: usize,
    /// Each after the path that it fills, which starts with a parameter.
    pub(crate) fills: Vec<(String, Fill)>,
}

/// What goes into one part of an interaction.
#[derive(Clone, Debug)]
pub(crate) enum Fill {
    Constant(Value),
    /// The argument with this index.
    Argument(usize, Quantity, Arc<Datatype>),
    /// The entity that is the argument with this index, or else the one that acts.
    Entity(Option<usize>, Form),
    /// A new identifier.
    Task,
    Scenario,
    Seed,
}

/// How a datatype tells an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    UniqueId,
    Identifier,
    InstanceName,
    Name,
    /// Earth-centered.
    Position,
}

impl Form {
    fn of(datatype: &Datatype) -> Option<Self> {
        let has = |field| datatype.part(field).is_some();
        Some(match &datatype.shape {
            _ if datatype.name == "RTIobjectId" => Self::InstanceName,
            Shape::Array(element, _) if matches!(element.shape, Shape::Character(_)) => Self::Name,
            Shape::Array(_, Extent::Fixed(16)) => Self::UniqueId,
            _ if has("FederateIdentifier") && has("EntityNumber") => Self::Identifier,
            _ if ["X", "Y", "Z"].into_iter().all(has) => Self::Position,
            _ => return None,
        })
    }
}

impl Mapping {
    pub(crate) fn bind(&self, fom: &Fom) -> Result<Binding, MappingError> {
        self.binding(fom).map_err(|error| MappingError(render(&self.name, &self.text, &[error])))
    }

    fn binding(&self, fom: &Fom) -> Read<Binding> {
        let mut binding = Binding::default();
        let entities = fom.objects.find(ENTITY_CLASS);
        let is_entity = |class| entities.is_some_and(|it| fom.objects.is_a(class, it));
        for ((name, table), quantity) in self.root.observation.iter().zip(&self.observed) {
            let class = find_class(&fom.objects, &table.class)?;
            let (attribute, datatype, part) =
                find_part(fom, &fom.objects, class, table.attribute.get_ref(), &table.attribute)?;
            if let Some(misfit) = quantity.misfit(&part) {
                return Err(Diagnostic::error(span_of(&table.attribute), misfit));
            }
            // An attribute of a class above the entities' is read from the entities.
            let class = entities.filter(|&it| fom.objects.is_a(it, class)).unwrap_or(class);
            binding.readings.push(Reading {
                name: name.get_ref().as_str().into(),
                class,
                attribute,
                datatype,
                part,
                path: table.attribute.get_ref().split_once('.').map_or("", |it| it.1).to_owned(),
                quantity: quantity.clone(),
                is_shared: !is_entity(class),
            });
        }
        for ((name, table), taken) in self.root.action.iter().zip(&self.taken) {
            binding.orders.push(order(
                fom,
                name.get_ref(),
                &table.interaction,
                &table.set,
                Some(taken),
            )?);
        }
        let load = self
            .root
            .load
            .as_ref()
            .map(|table| order(fom, "load", &table.interaction, &table.set, None));
        binding.load = load.transpose()?;
        for (entity_type, name) in &self.root.class {
            let class = find_class(&fom.objects, name)?;
            if !is_entity(class) {
                return Err(error(
                    name,
                    "this is no class of entities",
                    &format!("name one below `{ENTITY_CLASS}`"),
                ));
            }
            binding.classes.push((entity_type.get_ref().clone(), class));
        }
        Ok(binding)
    }
}

fn find_class(classes: &Classes, name: &Text) -> Read<ClassId> {
    let text = name.get_ref();
    match (classes.find(text), &classes.ending_in(text)[..]) {
        (Some(class), _) | (None, &[class]) => Ok(class),
        (None, []) => {
            let last = classes.iter().filter_map(|(_, class)| class.name.rsplit('.').next());
            Err(error(name, "the FOM has no such class", "pass the module that has it with --fom")
                .suggesting(text, last))
        }
        (None, several) => {
            let names: Vec<&str> =
                several.iter().filter_map(|&it| Some(&*classes.class(it)?.name)).collect();
            Err(error(
                name,
                "several classes have this name",
                &format!("write one of {}", names.join(", ")),
            ))
        }
    }
}

/// The member that a path starts with, its datatype, and that of the part at the path's end.
fn find_part(
    fom: &Fom,
    classes: &Classes,
    class: ClassId,
    path: &str,
    place: &Text,
) -> Read<(MemberId, Arc<Datatype>, Arc<Datatype>)> {
    let unknown = |whole: &str, name: &str, known: Vec<&str>| {
        let help = match known.len() {
            0 => "remove it".to_owned(),
            count => format!("choose from {}", known[..count.min(30)].join(", ")),
        };
        error(place, format!("`{whole}` has no `{name}`"), &help).suggesting(name, known)
    };
    let mut names = path.split('.');
    let first = names.next().unwrap_or_default();
    let (id, member) = classes.members(class).find(|it| it.1.name == first).ok_or_else(|| {
        let whole = classes.class(class).map_or("", |it| &it.name);
        unknown(whole, first, classes.members(class).map(|it| &*it.1.name).collect())
    })?;
    let datatype =
        fom.datatype_of(member).map_err(|cause| Diagnostic::error(span_of(place), cause.0))?;
    let mut part = &datatype;
    for name in names {
        part = part.part(name).ok_or_else(|| {
            unknown(&part.name, name, part.fields().iter().map(|it| &*it.0).collect())
        })?;
    }
    Ok((id, datatype.clone(), part.clone()))
}

/// `taken` are an action's parameters; loading has none.
fn order(
    fom: &Fom,
    name: &str,
    interaction: &Text,
    set: &Table<toml::Value>,
    taken: Option<&[(String, Quantity)]>,
) -> Read<Order> {
    let class = find_class(&fom.interactions, interaction)?;
    let mut fills = Vec::new();
    for (key, value) in set {
        // TOML reads `A.B = 1` as a table within a table.
        let mut pending = vec![(key.get_ref().clone(), value)];
        while let Some((path, value)) = pending.pop() {
            let inner = |(name, value)| (format!("{path}.{name}"), value);
            match value {
                toml::Value::Table(table) => {
                    pending.extend(table.iter().map(|(name, it)| inner((name.clone(), it))))
                }
                toml::Value::Array(items) => pending.extend(
                    items.iter().enumerate().map(|(index, it)| inner((index.to_string(), it))),
                ),
                _ => {
                    let (_, whole, part) = find_part(fom, &fom.interactions, class, &path, key)?;
                    let fill = fill(value, part, taken)
                        .map_err(|cause| Diagnostic::error(span_of(key), cause))?;
                    let mut trial = Value::Unset;
                    trial.set(path.split_once('.').map_or("", |it| it.1), fill.example());
                    whole
                        .encode(&trial)
                        .map_err(|cause| error(key, cause.0, "give a value that the FOM allows"))?;
                    fills.push((path, fill));
                }
            }
        }
    }
    Ok(Order { name: name.to_owned(), class, arguments: taken.map_or(0, <[_]>::len), fills })
}

impl Fill {
    /// A value that a datatype must be able to hold.
    fn example(&self) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Task => Value::Bytes(vec![0; 16]),
            Self::Scenario => "a".into(),
            Self::Seed => Value::Integer(1),
            Self::Argument(..) | Self::Entity(..) => Value::Unset,
        }
    }
}

fn fill(
    value: &toml::Value,
    datatype: Arc<Datatype>,
    taken: Option<&[(String, Quantity)]>,
) -> Result<Fill, String> {
    let variable = match value {
        toml::Value::String(text) => match text.strip_prefix('$') {
            Some(variable) if !variable.starts_with('$') => variable,
            unescaped => return Ok(Fill::Constant(unescaped.unwrap_or(text).into())),
        },
        toml::Value::Integer(number) => {
            return Ok(Fill::Constant(Value::Integer((*number).into())));
        }
        toml::Value::Float(number) => return Ok(Fill::Constant((*number).into())),
        toml::Value::Boolean(truth) => return Ok(Fill::Constant(Value::Integer((*truth).into()))),
        _ => return Err("this is no value of a FOM; write a number, or text in quotes".to_owned()),
    };
    let entity = |index| {
        let forms = "use a UUID, an entity identifier, a text or a location";
        let form = Form::of(&datatype)
            .ok_or_else(|| format!("`{}` cannot tell an entity; {forms}", datatype.name));
        form.map(|form| Fill::Entity(index, form))
    };
    let (name, unit) = variable.split_once(' ').unwrap_or((variable, ""));
    let taken = match (name, taken) {
        ("task", _) => return Ok(Fill::Task),
        ("scenario", None) => return Ok(Fill::Scenario),
        ("seed", None) => return Ok(Fill::Seed),
        (_, None) => {
            return Err(format!("there is no `${name}`; choose from $scenario, $seed and $task"));
        }
        ("me", _) => return entity(None),
        (_, Some(taken)) => taken,
    };
    let index = taken.iter().position(|it| it.0 == name).ok_or_else(|| {
        let own: String = taken.iter().map(|it| format!("${}, ", it.0)).collect();
        format!("there is no `${name}`; choose from {own}$me and $task")
    })?;
    let mut quantity = taken[index].1.clone();
    if quantity.ty == Type::entity() {
        return entity(Some(index));
    }
    if !unit.is_empty() {
        let fitting =
            Unit::parse(unit.trim()).filter(|it| Type::from(it.dimension()) == quantity.ty);
        quantity.factor = fitting
            .ok_or_else(|| format!("`{unit}` is no unit of {}", quantity.ty.describe()))?
            .factor();
    }
    quantity.misfit(&datatype).map_or(Ok(Fill::Argument(index, quantity, datatype)), Err)
}
