//! Scenarios from a few lines of text, and questions about their runs.

use std::sync::Arc;

use drillmaster_behavior::{Expression, Type, ast, parse_expr};
use drillmaster_sim::{Scenario, ScenarioError, Simulation, vocabulary};
use drillmaster_world::{Body, EntityHost, EntityId, Event, Recording, World};

/// `text` may use the sides `blue` and `red`, and the `trees` as the behavior `b`.
pub(crate) fn try_scenario(text: &str, trees: &str) -> Result<Scenario, ScenarioError> {
    let duration = if text.contains("duration") { "" } else { "duration = '2 min'" };
    let text = format!("scenario = 1\nside = {{ blue = {{}}, red = {{}} }}\n{duration}\n{text}");
    let behavior = format!("drill 1\n{trees}");
    Scenario::parse("s.toml", &text, &[("b", &*behavior)].as_slice())
}

pub(crate) struct Stage {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) world: Simulation,
}

#[track_caller]
pub(crate) fn stage(text: &str, trees: &str) -> Stage {
    Stage::new(try_scenario(text, trees).unwrap_or_else(|error| panic!("{error}")), 1)
}

impl Stage {
    pub(crate) fn new(scenario: impl Into<Arc<Scenario>>, seed: u64) -> Self {
        let scenario = scenario.into();
        Self { world: Simulation::recorded(scenario.clone(), seed), scenario }
    }

    pub(crate) fn until(&mut self, time: f64) -> &mut Self {
        while self.world.time() < time - 1e-6 {
            self.world.advance();
        }
        self
    }

    #[track_caller]
    pub(crate) fn id(&self, name: &str) -> EntityId {
        self.scenario.entity(name).unwrap()
    }

    pub(crate) fn at(&self, name: &str) -> drillmaster_world::Vec2 {
        self.world.state(self.id(name)).position
    }

    /// The value of an expression in the behavior of `who`. It may name other entities.
    #[track_caller]
    pub(crate) fn ask(&mut self, who: &str, text: &str) -> f64 {
        let mut names: Vec<&str> = text.split(|it: char| !it.is_alphanumeric()).collect();
        names.retain(|name| self.scenario.entity(name).is_some());
        names.sort_unstable();
        names.dedup();
        let parameters: Vec<_> =
            names.iter().map(|&name| ast::Parameter::new(name, Type::entity())).collect();
        let arguments: Vec<_> = names.iter().map(|name| self.id(name).value()).collect();
        let expr = parse_expr(text).unwrap();
        let expression =
            Expression::compile(&expr, &parameters, &Default::default(), &vocabulary()).unwrap();
        let (entity, body) = (self.id(who), &Body::default());
        expression.evaluate(
            &arguments,
            &mut EntityHost {
                world: &mut self.world,
                entity,
                body,
                trail_place: &mut None,
                log: None,
            },
        )
    }

    #[track_caller]
    pub(crate) fn holds(&mut self, who: &str, condition: &str) -> &mut Self {
        assert_eq!(
            self.ask(who, condition),
            1.0,
            "for {who} at {} s: {condition}",
            self.world.time()
        );
        self
    }

    pub(crate) fn events(&self, name: &str) -> Vec<Event> {
        named(&self.world.recording(), name)
    }

    /// The time and entity of each event with a name.
    pub(crate) fn when(&self, name: &str) -> Vec<String> {
        self.events(name).iter().map(|event| format!("{} {}", event.time, event.entity)).collect()
    }

    pub(crate) fn measure(&self, name: &str) -> f64 {
        self.world.conclusion().measures.iter().find(|it| it.0 == name).unwrap().1
    }
}

pub(crate) fn named(recording: &Recording, name: &str) -> Vec<Event> {
    recording.events.iter().filter(|event| event.name == name).cloned().collect()
}

pub(crate) const SKIRMISH: [(&str, &str); 3] = [
    ("skirmish.toml", include_str!("../../../../examples/skirmish/skirmish.toml")),
    ("attack.drill", include_str!("../../../../examples/skirmish/attack.drill")),
    ("defend.drill", include_str!("../../../../examples/skirmish/defend.drill")),
];

pub(crate) fn skirmish() -> Arc<Scenario> {
    Scenario::parse(SKIRMISH[0].0, SKIRMISH[0].1, &SKIRMISH.as_slice()).unwrap().into()
}
