//! One entity whose next action is chosen from outside, as in reinforcement learning.
//!
//! Its behavior gives way to a tree that takes whichever action a variable names. So it keeps its
//! arguments and the features and trees of its file, and actions start and halt as they always do.

use std::sync::Arc;

use drillmaster_behavior::{
    Expression, Source, Type, did_you_mean, parse_expr, parse_node, render,
};
use drillmaster_world::{Drill, EntityId};

use super::Simulation;
use crate::Scenario;
use crate::scenario::{Control, UNDER_ORDERS};

const TREE: &str = "steered_from_outside";
const CHOICE: &str = "action_from_outside";

/// A scenario with one entity to steer.
#[derive(Clone, Debug)]
pub struct Takeover {
    scenario: Arc<Scenario>,
    entity: EntityId,
    /// The index of the variable [`CHOICE`].
    choice: usize,
    observations: Vec<(Expression, usize)>,
}

impl Takeover {
    /// `observations` are expressions and `actions` nodes, as in the entity's own first tree.
    pub fn new(
        scenario: &Scenario,
        name: &str,
        observations: &[String],
        actions: &[String],
    ) -> Result<Self, String> {
        let entity = scenario.entity(name).ok_or_else(|| {
            let meant = did_you_mean(name, scenario.entities.iter().map(|it| &*it.name));
            let help = meant
                .map_or("use a name as in its tracks".into(), |it| format!("did you mean `{it}`?"));
            format!("the scenario has no entity `{name}`; {help}")
        })?;
        let (vocabulary, mut steered) = (scenario.vocabulary(), scenario.clone());
        let Control::Behavior(assignment) = &mut steered.entities[entity.0 as usize].control else {
            return Err(format!(
                "`{name}` has no behavior to replace; give it one, if only `tree idle {{ wait }}`"
            ));
        };
        let (source, old) = (assignment.source.clone(), assignment.drill.clone());
        let entry = source.file().tree(old.behavior().name().trim_end_matches(UNDER_ORDERS));
        let parameters = entry.map_or(&[][..], |tree| &tree.parameters);
        let observe = |text: &String| {
            let expression = parse_expr(text)
                .and_then(|expr| Expression::compile(&expr, parameters, source.file(), vocabulary));
            let refuse = |errors: Vec<_>| render("observations", text, &errors);
            Ok((expression.map_err(refuse)?, parameters.len()))
        };
        let observations = observations.iter().map(observe).collect::<Result<_, String>>()?;

        let heading = parameters.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let mut text =
            format!("{}\ntree {TREE}({heading}) {{ reactive_selector {{\n", source.text());
        for (index, action) in actions.iter().enumerate() {
            parse_node(action).map_err(|errors| render("actions", action, &errors))?;
            text += &format!("guard({CHOICE} == {index}) {{\n{action}\n}}\n");
        }
        text += &format!("false }} }}\nblackboard {{ {CHOICE}: number }}\n");
        let source = Source::parse("actions", text);
        let drill = match source.has_errors() {
            true => Err(source.diagnostics().to_vec()),
            false => Drill::compile(source.file(), Some(TREE), vocabulary),
        };
        let drill = drill.map_err(|errors| source.render(&errors))?;
        let choice = drill.behavior().find_variable(CHOICE).expect("it is in the file");
        // The file's own variables keep their indices. Those after them held the arguments of orders.
        assignment.variables.retain(|&(index, _)| index < choice);
        assignment.arguments.splice(0..0, old.arguments_of(name).iter().copied());
        (assignment.drill, assignment.source) = (drill.into(), source.into());
        Ok(Self { scenario: steered.into(), entity, choice, observations })
    }

    /// What each observation gives.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.observations.iter().map(|it| it.0.ty())
    }

    /// A run at its start, for the other methods.
    pub fn start(&self, seed: u64) -> Simulation {
        Simulation::new(self.scenario.clone(), seed)
    }

    /// What the entity's next decision would see.
    pub fn observe(&self, run: &mut Simulation) -> Vec<f64> {
        let mut agents = std::mem::take(&mut run.agents);
        let place =
            agents.iter().position(|it| it.entity == self.entity).expect("it has a behavior");
        run.bind(&mut agents[place..=place]);
        let Control::Behavior(assignment) = &self.scenario.placement(self.entity).control else {
            unreachable!("it has a behavior")
        };
        let (state, mut host) = agents[place].parts(run);
        let read = |(expression, count): &(Expression, usize)| {
            let argument = |index| assignment.drill.behavior().parameter(state, index);
            expression.evaluate(&(0..*count).map(argument).collect::<Vec<_>>(), &mut host)
        };
        let values = self.observations.iter().map(read).collect();
        run.agents = agents;
        values
    }

    /// Lets one of the entity's ticks pass, in which it takes the action with this index.
    pub fn step(&self, run: &mut Simulation, action: usize) {
        if let Control::Behavior(assignment) = &self.scenario.placement(self.entity).control
            && let Some(agent) = run.agents.iter_mut().find(|it| it.entity == self.entity)
        {
            assignment.drill.behavior().set_variable(&mut agent.state, self.choice, action as f64);
        }
        for _ in 0..run.traits[self.entity.0 as usize].tick_period {
            if !run.has_ended() {
                run.advance();
            }
        }
    }

    /// Whether an end condition has held or the entity is destroyed, as opposed to time running out.
    pub fn is_decided(&self, run: &Simulation) -> bool {
        run.state.end.is_some() || !run.entity(self.entity).is_alive()
    }
}
