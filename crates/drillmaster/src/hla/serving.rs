//! The built-in world as a federate of its own.

use std::path::PathBuf;

use drillmaster_link::exercise::Pace;
use drillmaster_link::hla::federation::{Served, Server, Staged};
use drillmaster_sim::Simulation;
use drillmaster_world::{EntityId, Happening, Snapshot, Task};

use super::site::{Site, USUAL_FRAME};
use super::{HlaOptions, failed};
use crate::{Changes, Error, Result, Scenario};

/// What [`serve`] simulates.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub(crate) struct Serving {
    /// The files of the scenarios that can be loaded. A lone one is loaded at once.
    pub scenarios: Vec<PathBuf>,
    /// Of a scenario that is loaded without one.
    pub seed: u64,
    /// Whether to start at once, and leave at the scenario's end.
    pub starts: bool,
}

struct BuiltIn {
    /// Each after the names by which it can be loaded.
    scenarios: Vec<([String; 4], Scenario)>,
    seed: u64,
    world: Option<Simulation>,
}

impl BuiltIn {
    fn find(&self, name: &str) -> std::result::Result<&Scenario, String> {
        let named = self.scenarios.iter().find(|it| it.0.iter().any(|own| own == name));
        named.map(|it| &it.1).ok_or_else(|| {
            let known: Vec<&str> = self.scenarios.iter().map(|it| &*it.0[0]).collect();
            format!("there is no scenario {name:?} to load; choose from {}", known.join(", "))
        })
    }
}

impl Served for BuiltIn {
    fn load(&mut self, name: &str, seed: Option<u64>) -> std::result::Result<Staged, String> {
        let scenario = self.find(name)?.0.clone();
        self.world = Some(Simulation::serving(&scenario, seed.unwrap_or(self.seed)));
        Ok(Staged {
            identities: scenario.roll(),
            frame: scenario.frame().unwrap_or(*USUAL_FRAME),
            step: scenario.step(),
        })
    }

    fn snapshot(&mut self, entity: EntityId) -> Option<Snapshot> {
        self.world.as_mut()?.snapshot(entity)
    }

    fn obey(&mut self, entity: EntityId, task: &Task) -> bool {
        self.world.as_mut().is_some_and(|world| world.obey_task(entity, task))
    }

    fn step(&mut self) -> Vec<Happening> {
        self.world.iter_mut().for_each(Simulation::advance);
        self.world.as_mut().map(Simulation::happenings).unwrap_or_default()
    }

    fn has_ended(&self) -> bool {
        self.world.as_ref().is_none_or(Simulation::has_ended)
    }
}

/// Joins a federation as its simulator, tells `ready` the RTI's address, and serves until the RTI
/// is lost or `goes_on` says no.
pub(crate) fn serve(
    serving: &Serving,
    options: &HlaOptions,
    ready: impl FnOnce(&str) -> Result<()>,
    mut goes_on: impl FnMut() -> bool,
) -> Result<()> {
    let changes = Changes { mapping: options.mapping.clone(), ..Changes::default() };
    let mut scenarios = Vec::new();
    for path in &serving.scenarios {
        let scenario = Scenario::load_with(path, &changes)?;
        scenario.require_entities()?;
        let [stem, file, whole] = [path.file_stem(), path.file_name(), Some(path.as_os_str())]
            .map(|it| it.unwrap_or_default().to_string_lossy().into_owned());
        scenarios.push(([stem, file, whole, scenario.0.name().to_owned()], scenario));
    }
    let first = options
        .load
        .clone()
        .or(scenarios.first().filter(|_| scenarios.len() == 1).map(|it| it.0[0].clone()));
    let world = BuiltIn { scenarios, seed: serving.seed, world: None };
    first.iter().try_for_each(|name| world.find(name).map(drop)).map_err(Error::input)?;
    if serving.starts && first.is_none() {
        return Err(Error::input("--start needs one scenario; choose it with --load"));
    }
    let site = Site::open(options, vec![options.only_settings()?])?.remove(0);
    let mut server = Server::join(&site.settings, world).map_err(failed)?;
    first.iter().for_each(|name| server.load(name, None));
    ready(&site.settings.connection.address)?;
    if serving.starts {
        // The first turn tells the starting state.
        server.turn().map_err(failed)?;
        server.start();
    }
    let speed = options.speed.filter(|_| !options.is_real_time);
    while !(serving.starts && server.has_ended()) && goes_on() {
        let pace = speed.map(Pace::new);
        let seconds = server.turn().map_err(failed)?;
        pace.inspect(|pace| std::thread::sleep(pace.until(seconds)));
    }
    Ok(())
}
