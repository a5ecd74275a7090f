//! Putting behaviors in charge of a federation's entities.

use std::path::Path;
use std::sync::Arc;

use drillmaster_link::hla::federation::Controller;
use drillmaster_sim::{Mirror, Simulation};
use drillmaster_world::{EntityId, LocalFrame, Marking, SAME_TIME, World};

use super::carrying::check_drill;
use super::site::{ATTEMPTS, Site, USUAL_FRAME};
use super::{HlaOptions, Mapping, failed};
use crate::exercise::ENDED;
use crate::{Behavior, Changes, Error, Result, Run, Running, Scenario};

/// Seconds of a run that has no scenario to say how long it lasts.
const USUAL_DURATION: f64 = 3600.0;

/// Why a run in a federation did not come to its end, and what it had come to.
#[derive(Debug)]
#[non_exhaustive]
pub(crate) struct Interrupted {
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
/// each step. If the options start the simulator, a run that is interrupted starts over with a new one.
pub(crate) fn run(
    path: &Path,
    changes: &Changes,
    options: &HlaOptions,
    (seed, until): (u64, Option<f64>),
    goes_on: &mut dyn FnMut(f64) -> bool,
) -> Result<Run, Interrupted> {
    run_attended(path, changes, options, (seed, until), &mut |world| goes_on(world.elapsed()))
}

/// The same, where `goes_on` may look into the world and change it.
pub(crate) fn run_attended(
    path: &Path,
    changes: &Changes,
    options: &HlaOptions,
    (seed, until): (u64, Option<f64>),
    goes_on: &mut dyn FnMut(&mut Simulation) -> bool,
) -> Result<Run, Interrupted> {
    let settings = options.only_settings()?;
    let (model, changes) = (
        settings.model.clone(),
        Changes { mapping: options.mapping.clone(), is_outside: true, ..changes.clone() },
    );
    let loading = options.load.as_deref().map(|scenario| (scenario, seed));
    let is_behavior = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("drill"));
    let listed = (!is_behavior).then(|| Scenario::load_with(path, &changes)).transpose()?;
    let (mut awaited, mut has_target) = (options.control.clone(), false);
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
        has_target = drill.target_parameter().is_some();
    }

    let mut site = Site::open(options, vec![settings])?.remove(0);
    let awaited: Vec<&str> = awaited.iter().map(String::as_str).collect();
    let mut attempt = |site: &mut Site| -> Result<Run, Interrupted> {
        let mut controller = site.gather(loading, &awaited).map_err(failed)?;
        let (mut scenario, named) = match &listed {
            Some(scenario) => (scenario.clone(), &options.control[..]),
            None => {
                let entities = controller.entities();
                let names = entities.iter().map(|it| &*it.0);
                (of_marked((path, has_target), &changes, names, &options.control, until)?, &[][..])
            }
        };
        let frame = frame_of(&scenario, &controller)?;
        Arc::make_mut(&mut scenario.0).place_on_earth(frame);
        controller.begin(scenario.0.roll(), frame).map_err(failed)?;
        conduct(scenario, named, &mut controller, (seed, until), goes_on)
    };
    let mut result = attempt(&mut site);
    for _ in 1..if options.start_simulator.is_some() { ATTEMPTS } else { 1 } {
        if let Err(Interrupted { error, so_far: Some(earlier) }) = result {
            if error.is_bad_input() {
                return Err(Interrupted { error, so_far: Some(earlier) });
            }
            tracing::warn!("{error}; starting the run over");
            let recovered = site.recover().map_err(|error| failed(error).into());
            result = recovered
                .and_then(|()| attempt(&mut site))
                .map_err(|later| Interrupted { so_far: later.so_far.or(Some(earlier)), ..later });
        }
    }
    result
}

/// Where a scenario lies, given where the federation's entities are.
fn frame_of(scenario: &Scenario, controller: &Controller) -> Result<LocalFrame> {
    let entities = controller.entities();
    let place = entities[0].1;
    match scenario.0.frame() {
        Some(frame) if !entities.iter().any(|it| frame.reaches(it.1.lat, it.1.lon)) => {
            let fix =
                format!("set it to `{{ lat = {:.5}, lon = {:.5} }}` or near", place.lat, place.lon);
            Err(Error::input(format!(
                "the federation's entities lie far from the scenario's `origin`; {fix}"
            )))
        }
        Some(frame) => Ok(frame),
        None if USUAL_FRAME.origin().distance(place) < 1e5 => Ok(*USUAL_FRAME),
        None => Ok(LocalFrame::at(place.lat, place.lon)),
    }
}

/// Steps a run that has begun to its end.
fn conduct(
    scenario: Scenario,
    named: &[String],
    controller: &mut Controller,
    (seed, until): (u64, Option<f64>),
    goes_on: &mut dyn FnMut(&mut Simulation) -> bool,
) -> Result<Run, Interrupted> {
    let controlled = controlled(&scenario.0, named)?;
    let mut mirror =
        Mirror::new(&scenario.0, seed, &controlled, controller).map_err(Error::failure)?;
    let (end, mut stepped) = (until.unwrap_or(f64::INFINITY) - SAME_TIME, Ok(()));
    while stepped.is_ok()
        && !mirror.has_ended()
        && mirror.simulation().elapsed() < end
        && goes_on(mirror.simulation_mut())
    {
        stepped = mirror.step();
    }
    let was_ended = mirror.has_ended() && !mirror.simulation().has_ended();
    let mut run = Running::of(scenario, mirror.into_simulation()).result();
    if was_ended {
        ENDED.clone_into(&mut run.summary.result.outcome);
    }
    let refusals = run.recording.events.iter().filter(|it| it.name == "task refused").count();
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
    (behavior, has_target): (&Path, bool),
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
    let lacks_target = |name: &&str| {
        Marking::parse(name)
            .target
            .is_none_or(|target| !names.iter().any(|it| is_called(it, target)))
    };
    let unpaired =
        names.iter().copied().filter(|name| has_target && is_ours(name)).find(lacks_target);
    for name in names {
        text += &format!("[[entity]]\nname = {}\nposition = [0, 0]\n", quoted(name));
        if is_ours(name) {
            text += &format!("behavior = {file}\n");
        }
    }
    Scenario::read_beside(&behavior.with_extension("toml"), &text, changes).map_err(|error| match unpaired {
        Some(name) => Error::input(format!(
            "{} needs a target, and `{name}` is not marked with one, as F1-W1 is; run a scenario that gives it the `behavior` and a `target`",
            behavior.display()
        )),
        None => error,
    })
}
