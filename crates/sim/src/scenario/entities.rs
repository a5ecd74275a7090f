//! The entities of a scenario, and what moves each of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_behavior::Type;
use drillmaster_world::{Body, Drill, EntityId, EntityState, Marking, Recording, Vec2};

use super::document::{Read, Table, Value, unknown};
use super::files::Library;
use super::places::Route;
use super::types::{Catalog, EntityType, read_body};

const KEYS: &[&str] = &[
    "name",
    "type",
    "position",
    "heading",
    "start_speed",
    "body",
    "behavior",
    "entry",
    "arguments",
    "target",
    "route",
    "speed",
    "loop",
    "replay",
    "track",
];

/// An entity as a scenario starts it.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) name: String,
    pub(crate) entity_type: Arc<EntityType>,
    pub(crate) body: Body,
    pub(crate) start: EntityState,
    pub(crate) control: Control,
}

/// What moves an entity.
#[derive(Clone, Debug)]
pub(crate) enum Control {
    /// Only commands from outside, through `World::command`.
    Outside,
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

/// A behavior with the values of its parameters.
#[derive(Clone, Debug)]
pub(crate) struct Assignment {
    pub(crate) drill: Arc<Drill>,
    pub(crate) target: Option<EntityId>,
    /// By the index of the parameter.
    pub(crate) arguments: Vec<(usize, f64)>,
}

/// Finds entities by name, or by the name in their marking where that is unique.
struct Roster<'a>(BTreeMap<&'a str, Option<EntityId>>);

impl<'a> Roster<'a> {
    fn new(tables: &[Table<'a>]) -> Read<Self> {
        let (mut marked, mut exact) = (BTreeMap::new(), BTreeMap::new());
        for (index, table) in (0..).zip(tables) {
            let value = table.need("name", "\"A1\"")?;
            let (name, id) = (value.name()?, Some(EntityId(index)));
            if exact.insert(name, id).is_some() {
                return Err(value.error(format!("two entities are named `{name}`"), "rename one"));
            }
            marked.entry(Marking::parse(name).name).and_modify(|it| *it = None).or_insert(id);
        }
        marked.extend(exact);
        Ok(Self(marked))
    }

    fn get(&self, name: &str) -> Option<EntityId> {
        *self.0.get(name)?
    }

    fn find(&self, value: Value<'_>) -> Read<EntityId> {
        let name = value.text()?;
        let known = self.0.iter().filter(|(_, id)| id.is_some()).map(|(&name, _)| name);
        self.get(name).ok_or_else(|| unknown(value.span(), "entity", name, known))
    }
}

pub(super) fn read(
    entities: &[Value<'_>],
    catalog: &Catalog,
    library: &mut Library<'_>,
) -> Read<Vec<Placement>> {
    let tables: Vec<_> = entities.iter().map(|it| it.table(KEYS)).collect::<Read<_>>()?;
    let roster = Roster::new(&tables)?;
    tables.iter().map(|table| read_one(table, catalog, &roster, library)).collect()
}

fn read_one(
    table: &Table<'_>,
    catalog: &Catalog,
    roster: &Roster<'_>,
    library: &mut Library<'_>,
) -> Read<Placement> {
    let name = table.need("name", "\"A1\"")?.name()?;
    let entity_type = table.optional("type", |it| catalog.find(it))?.unwrap_or(catalog.walker());
    let mut body = entity_type.body;
    let assignment = table.optional("behavior", |it| assign(it, table, name, roster, library))?;
    match &assignment {
        Some(assignment) => body = assignment.drill.body_over(body, name),
        None => table.refuse(&["entry", "arguments", "target"], "without a `behavior`")?,
    }
    let body = table.optional("body", |it| read_body(it, body))?.unwrap_or(body);
    if table.get("route").is_none() {
        table.refuse(&["speed", "loop"], "without a `route`")?;
    }
    let control = if let Some(file) = table.get("replay") {
        let keys = ["behavior", "route", "position", "heading", "start_speed"];
        table.refuse(&keys, "on a replayed entity")?;
        replay(file, table, library)?
    } else if let Some(assignment) = assignment {
        table.refuse(&["route", "track"], "on an entity with a `behavior`")?;
        Control::Behavior(assignment)
    } else if let Some(points) = table.get("route") {
        let is_loop = table.optional("loop", Value::flag)?.unwrap_or(false);
        let speed = table.optional("speed", Value::speed)?.unwrap_or(body.speed);
        Control::Route { route: Arc::new(Route::read(points, is_loop)?), speed }
    } else {
        Control::Outside
    };
    let start = starting_state(table, &control)?;
    Ok(Placement { name: name.to_owned(), entity_type, body, start, control })
}

fn starting_state(table: &Table<'_>, control: &Control) -> Read<EntityState> {
    let position = match (table.get("position"), control) {
        (_, Control::Replay { .. }) => Vec2::ZERO,
        (None, Control::Route { route, .. }) => route.waypoints[0].at,
        _ => table.need("position", "[0, 0]")?.point()?,
    };
    let ahead = match control {
        Control::Route { route, .. } => {
            route.waypoints.iter().find_map(|waypoint| (waypoint.at - position).direction())
        }
        _ => None,
    };
    Ok(EntityState {
        position,
        heading: table.optional("heading", Value::heading)?.or(ahead).unwrap_or(Vec2::NORTH),
        speed: table.optional("start_speed", Value::speed)?.unwrap_or(0.0),
    })
}

fn replay(file: Value<'_>, table: &Table<'_>, library: &mut Library<'_>) -> Read<Control> {
    let recording = library.recording(file)?;
    let value = table.get("track").map_or_else(|| table.need("name", "\"A1\""), Ok)?;
    let (name, tracks) = (value.text()?, &recording.tracks);
    let found = recording.find(name);
    let track = found.and_then(|found| tracks.iter().position(|it| it.name == found.name));
    let names = tracks.iter().map(|track| track.name.as_str());
    let track = track.ok_or_else(|| unknown(value.span(), "track", name, names))?;
    Ok(Control::Replay { recording, track })
}

fn assign(
    file: Value<'_>,
    table: &Table<'_>,
    name: &str,
    roster: &Roster<'_>,
    library: &mut Library<'_>,
) -> Read<Assignment> {
    let drill = library.drill(file, table.get("entry"))?;
    let (behavior, parameters) = (drill.behavior(), drill.behavior().parameters());
    let marked = Marking::parse(name).target.and_then(|target| roster.get(target));
    let target = table.optional("target", |it| roster.find(it))?.or(marked);
    if drill.target_parameter().is_none() {
        table.refuse(&["target"], "on a behavior with no parameter of type `entity`")?;
    }
    let mut arguments = Vec::new();
    for value in table.entries("arguments")? {
        let names = parameters.iter().map(|parameter| &*parameter.name);
        let index = (behavior.find_parameter(value.key))
            .ok_or_else(|| unknown(value.key_span, "parameter", value.key, names))?;
        let ty = &parameters[index].ty;
        let is_entity = *ty == Type::entity() && value.is_text();
        arguments.push((
            index,
            if is_entity { roster.find(value)?.value() } else { value.constant(ty)? },
        ));
    }
    for (index, parameter) in parameters.iter().enumerate() {
        let is_target = drill.target_parameter() == Some(index);
        let is_given = arguments.iter().chain(drill.arguments_of(name)).any(|it| it.0 == index);
        if !(is_given || parameter.default.is_some() || is_target && target.is_some()) {
            let help = match is_target {
                true => "add `target = \"NAME\"`".to_owned(),
                false => format!("add `arguments = {{ {} = \"...\" }}`", parameter.name),
            };
            let message = format!("`{}` needs a value for `{}`", behavior.name(), parameter.name);
            return Err(file.error(message, help));
        }
    }
    Ok(Assignment { drill, target, arguments })
}
