//! Recording a federation, and putting behaviors in charge of its entities.

use std::path::Path;

use drillmaster_link::exercise::{Exercise, ExerciseError, Message, Oddities, Stamped};
use drillmaster_link::hla::federation::{Federation, Timing};
use drillmaster_sim::Mirror;
use drillmaster_world::{EntityId, Marking, SAME_TIME, World};

use super::carrying::check_drill;
use super::site::{Site, USUAL_FRAME};
use super::{HlaOptions, Mapping, failed};
use crate::{Behavior, Changes, Error, Result, Run, Running, Scenario};

/// Seconds of a run that has no scenario to say how long it lasts.
const USUAL_DURATION: f64 = 3600.0;

/// A federation, with the programs that were started for it.
struct Attended {
    federation: Federation,
    notes: Vec<(String, String)>,
    _site: Site,
}

impl Exercise for Attended {
    fn send(&mut self, time: f64, message: &Message) -> Result<(), ExerciseError> {
        self.federation.send(time, message)
    }

    fn advance(&mut self, time: f64, received: &mut Vec<Stamped>) -> Result<(), ExerciseError> {
        self.federation.advance(time, received)
    }

    fn leave(&mut self) -> Result<(), ExerciseError> {
        self.federation.leave()
    }

    fn value_names(&self) -> Vec<String> {
        self.federation.value_names()
    }

    fn notes(&self) -> Vec<(String, String)> {
        self.notes.clone()
    }

    fn oddities(&self) -> Oddities {
        self.federation.oddities()
    }
}

/// Joins a federation to record it. It holds nobody up, unless it is to load a scenario: it then
/// starts that, and keeps time with the simulator.
#[doc(hidden)]
pub fn listen(options: &HlaOptions, seed: u64) -> Result<Box<dyn Exercise>> {
    let mut settings = options.only_settings()?;
    if options.load.is_none() && !options.is_real_time {
        settings.timing = Timing::Listening;
    }
    let mut site = Site::open(options, vec![settings])?.remove(0);
    let federation = match options.load.as_deref() {
        Some(scenario) => {
            site.gather(Some((scenario, seed)), &[]).and_then(|it| it.into_exercise())
        }
        None => Federation::join(&site.settings),
    };
    let notes = options
        .load
        .iter()
        .flat_map(|name| [("scenario", name.clone()), ("seed", seed.to_string())]);
    let notes = notes.map(|(key, value)| (key.to_owned(), value)).collect();
    Ok(Box::new(Attended { federation: federation.map_err(failed)?, notes, _site: site }))
}

/// Why a run in a federation did not come to its end, and what it had come to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Interrupted {
    /// The cause.
    pub error: Error,
    /// None if it never began.
    pub so_far: Option<Box<Run>>,
}

impl From<Error> for Interrupted {
    fn from(error: Error) -> Self {
        Self { error, so_far: None }
    }
}

/// Controls a federation's entities: those that have behaviors in the scenario at `path` or, if
/// that is a `.drill` file, those that are marked `[c]`. `goes_on` is told the seconds so far before
/// each step.
pub fn run(
    path: &Path,
    changes: &Changes,
    options: &HlaOptions,
    (seed, until): (u64, Option<f64>),
    goes_on: &mut dyn FnMut(f64) -> bool,
) -> Result<Run, Interrupted> {
    let settings = options.only_settings()?;
    let (model, changes) = (
        settings.model.clone(),
        Changes { mapping: options.mapping.clone(), is_outside: true, ..changes.clone() },
    );
    let loading = options.load.as_deref().map(|scenario| (scenario, seed));
    let is_behavior = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("drill"));
    let listed = (!is_behavior).then(|| Scenario::load_with(path, &changes)).transpose()?;
    let mut awaited = options.control.clone();
    if let Some(Scenario(scenario)) = &listed {
        let (controlled, roll) = (controlled(scenario, &options.control)?, scenario.roll());
        for (id, drill) in scenario.assigned().into_iter().filter(|it| controlled.contains(&it.0)) {
            let user = format!("the behavior of `{}`", roll[id.0 as usize].name);
            check_drill(&user, drill, scenario.vocabulary(), &model)?;
        }
        awaited = controlled.iter().map(|id| roll[id.0 as usize].name.clone()).collect();
    } else {
        let words = Mapping::vocabulary(options.mapping.as_ref());
        let drill =
            Behavior::load_mapped(path, options.mapping.as_ref())?.drill_for(&[], &words)?;
        check_drill(&path.display().to_string(), &drill, &words, &model)?;
    }

    let mut site = Site::open(options, vec![settings])?.remove(0);
    let awaited: Vec<&str> = awaited.iter().map(String::as_str).collect();
    let mut controller = site.gather(loading, &awaited).map_err(failed)?;
    let entities = controller.entities();
    let (scenario, named) = match listed {
        Some(scenario) => (scenario, &options.control[..]),
        None => (
            of_marked(path, &changes, entities.iter().map(|it| &*it.0), &options.control, until)?,
            &[][..],
        ),
    };
    let place = entities[0].1;
    let frame = match scenario.0.frame() {
        Some(frame) if !entities.iter().any(|it| frame.reaches(it.1.lat, it.1.lon)) => {
            let (lat, lon) = (place.lat, place.lon);
            let fix = format!("set it to `{{ lat = {lat:.5}, lon = {lon:.5} }}` or near");
            return Err(Error::input(format!(
                "the federation's entities lie far from the scenario's `origin`; {fix}"
            ))
            .into());
        }
        Some(frame) => frame,
        None if USUAL_FRAME.origin().distance(place) < 1e5 => *USUAL_FRAME,
        None => drillmaster_world::LocalFrame::at(place.lat, place.lon),
    };
    let scenario = Scenario(scenario.0.placed(frame).into());
    controller.begin(scenario.0.roll(), frame).map_err(failed)?;
    let controlled = controlled(&scenario.0, named)?;
    let mut mirror =
        Mirror::new(&scenario.0, seed, &controlled, &mut controller).map_err(Error::failure)?;
    let (end, mut stepped) = (until.unwrap_or(f64::INFINITY) - SAME_TIME, Ok(()));
    while stepped.is_ok()
        && !mirror.has_ended()
        && mirror.simulation().elapsed() < end
        && goes_on(mirror.simulation().elapsed())
    {
        stepped = mirror.step();
    }
    let run = Running::of(scenario, mirror.into_simulation()).result();
    let refusals = run.recording().events.iter().filter(|it| it.name == "task refused").count();
    if refusals > 0 {
        tracing::warn!("the simulator refused {refusals} tasks; see `task refused` in the events");
    }
    match controller.take_failure().map_or_else(|| controller.finish(), Err) {
        Ok(()) => Ok(run),
        Err(error) => Err(Interrupted { error: failed(error), so_far: Some(run.into()) }),
    }
}

/// Those of a scenario's entities that have behaviors and, if any are named, are among those.
fn controlled(scenario: &drillmaster_sim::Scenario, named: &[String]) -> Result<Vec<EntityId>> {
    let roll = scenario.roll();
    let is_called = |id: &EntityId, name: &String| is_called(&roll[id.0 as usize].name, name);
    let mut ids: Vec<EntityId> = scenario.assigned().iter().map(|it| it.0).collect();
    if let Some(name) = named.iter().find(|name| !ids.iter().any(|id| is_called(id, name))) {
        return Err(Error::input(format!(
            "cannot control `{name}`: the scenario has no entity of that name with a `behavior`"
        )));
    }
    ids.retain(|id| named.is_empty() || named.iter().any(|name| is_called(id, name)));
    match ids.is_empty() {
        true => Err(Error::input(
            "the scenario controls nobody; give an entity of the federation a `behavior` in it",
        )),
        false => Ok(ids),
    }
}

fn is_called(marking: &str, name: &str) -> bool {
    marking == name || Marking::parse(marking).name == name
}

/// A scenario in which the marked or the named entities have one behavior, and know the truth.
fn of_marked<'a>(
    behavior: &Path,
    changes: &Changes,
    names: impl Iterator<Item = &'a str>,
    named: &[String],
    until: Option<f64>,
) -> Result<Scenario> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let duration = until.unwrap_or(USUAL_DURATION);
    let mut text =
        format!("scenario = 1\nduration = \"{duration} s\"\nperception = \"ground truth\"\n");
    let file = quoted(&behavior.file_name().unwrap_or_default().to_string_lossy());
    let names: std::collections::BTreeSet<&str> = names.collect();
    let is_ours = |name: &str| match named {
        [] => Marking::parse(name).controlled,
        _ => named.iter().any(|it| is_called(name, it)),
    };
    if !names.iter().any(|name| is_ours(name)) {
        let some: Vec<&str> = names.into_iter().take(20).collect();
        return Err(Error::input(format!(
            "no entity of the federation is marked [c]; choose from {} with --control",
            some.join(", ")
        )));
    }
    for name in names {
        text += &format!("[[entity]]\nname = {}\nposition = [0, 0]\n", quoted(name));
        if is_ours(name) {
            text += &format!("behavior = {file}\n");
        }
    }
    Scenario::read_beside(&behavior.with_extension("toml"), &text, changes)
}
