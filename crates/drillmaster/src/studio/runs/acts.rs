//! What an instructor can do to a run. Acts are data, so that a run can be repeated with them.

use std::collections::BTreeMap;
use std::sync::Arc;

use drillmaster_sim::{Simulation, Steering};
use drillmaster_world::{Command, EntityId, Vec2};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::sources::{Sources, Texts};
use crate::{Error, Result};

/// Multiples of its usual speed that a driver can ask of a body.
const FASTEST: f64 = 10.0;
/// Meters from the origin, as for a scenario.
const FARTHEST: f64 = 1e7;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "act", rename_all = "camelCase")]
pub(super) enum Act {
    /// Puts edited behaviors in force.
    Reload {
        texts: Texts,
    },
    /// Without an order, the entity gets back what the scenario gave it.
    Give {
        entity: String,
        order: Option<Order>,
    },
    Add {
        entity: String,
        kind: String,
        side: Option<String>,
        position: Vec2,
        order: Option<Order>,
    },
    Remove {
        entity: String,
    },
    Set {
        entity: String,
        name: String,
        value: String,
    },
    Take {
        entity: String,
    },
    HandBack {
        entity: String,
    },
    Steer {
        entity: String,
        steering: Steering,
    },
}

/// A behavior or mission to carry out.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(super) struct Order {
    pub(super) file: String,
    /// That of the file, which the service fills in.
    #[serde(default)]
    pub(super) text: String,
    entry: String,
    #[serde(default)]
    arguments: BTreeMap<String, String>,
}

impl Act {
    /// Carries it out, or else changes nothing.
    pub(super) fn apply(&self, world: &mut Simulation, sources: &mut Arc<Sources>) -> Result<()> {
        let scenario = world.scenario().clone();
        let find = |name: &str| -> Result<EntityId> {
            scenario
                .entity(name)
                .ok_or_else(|| Error::input(format!("there is no entity `{name}`")))
        };
        let done = match self {
            Self::Reload { texts } => {
                let edited = sources.with(texts)?;
                let done = edited.files(|files| world.reload_amended(&edited.written.0, files))?;
                done.map(|()| *sources = edited.into())
            }
            Self::Give { entity, order } => {
                let (id, texts) =
                    (find(entity)?, order.iter().map(|it| (it.file.clone(), it.text.clone())));
                let edited = sources.with(&texts.collect())?;
                let (table, written) =
                    (order.as_ref().map(|it| it.table(sources)), &edited.written.0);
                let done = edited
                    .files(|files| world.give_behavior(id, table.as_deref(), written, files))?;
                done.map(|()| *sources = edited.into())
            }
            Self::Add { entity, kind, side, position, order: Some(order) } => {
                let (kind, side, order) = (kind.clone(), side.clone(), Some(order.clone()));
                let add = Self::Add {
                    entity: entity.clone(),
                    kind,
                    side,
                    position: *position,
                    order: None,
                };
                let acts = [add, Self::Give { entity: entity.clone(), order }];
                // An order that is refused must not leave the entity behind.
                let mut trial = (world.fork(), sources.clone());
                acts.iter().try_for_each(|act| act.apply(&mut trial.0, &mut trial.1))?;
                return acts.iter().try_for_each(|act| act.apply(world, sources));
            }
            Self::Add { entity, kind, side, position, order: None } => {
                let mut table = Table::from_iter([
                    ("name".to_owned(), Value::from(&**entity)),
                    ("type".to_owned(), Value::from(&**kind)),
                    ("position".to_owned(), Value::from(vec![position.x, position.y])),
                ]);
                table.extend(side.as_deref().map(|side| ("side".to_owned(), side.into())));
                sources.files(|files| world.add_entity(&table.to_string(), files).map(drop))?
            }
            Self::Remove { entity } => world.remove_entity(find(entity)?),
            Self::Set { entity, name, value } => world.set_value(find(entity)?, name, value),
            Self::Take { entity } => world.take_control(find(entity)?),
            Self::HandBack { entity } => {
                world.hand_back(find(entity)?);
                Ok(())
            }
            Self::Steer { entity, steering } => {
                world.steer(find(entity)?, bounded(*steering));
                Ok(())
            }
        };
        done.map_err(Error::input)
    }
}

impl Order {
    /// As a scenario would assign it.
    fn table(&self, sources: &Sources) -> String {
        let arguments = self.arguments.iter().map(|it| (it.0.clone(), Value::from(&**it.1)));
        let table = Table::from_iter([
            ("behavior".to_owned(), sources.name_of(&self.file).into()),
            ("entry".to_owned(), Value::from(&*self.entry)),
            ("arguments".to_owned(), Table::from_iter(arguments).into()),
        ]);
        table.to_string()
    }
}

fn bounded(steering: Steering) -> Steering {
    let near =
        |at: Vec2| Vec2::new(at.x.clamp(-FARTHEST, FARTHEST), at.y.clamp(-FARTHEST, FARTHEST));
    let course = match steering.course {
        Command::Go { direction, speed } => {
            (near(direction).direction()).map_or(Command::Stop, |direction| Command::Go {
                direction,
                speed: speed.clamp(0.0, FASTEST),
            })
        }
        Command::GoTo { point, speed } => {
            Command::GoTo { point: near(point), speed: speed.clamp(0.0, FASTEST) }
        }
        Command::Face(point) => Command::Face(near(point)),
        Command::Stop => Command::Stop,
    };
    Steering { course, aim: steering.aim.map(near), ..steering }
}
