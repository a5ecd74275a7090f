//! Episodes in a scenario: the subject is simulated, and the rest of its recording is replayed.

use std::sync::{Arc, Mutex, PoisonError};

use drillmaster_behavior::{ActionId, Vocabulary};
use drillmaster_world::{
    AddedWords, Bindings, Body, Cast, Drill, EntityId, Episode, Identity, LocalFrame, Outcome,
    OutsideWorld, Pair, Simulator, Team, Trial, Visitor, WorldError,
};

use crate::words::WORDS;
use crate::{Mirror, Scenario, Simulation};

pub(crate) const CAST: Cast = Cast { subject: EntityId(0), target: EntityId(1) };

/// Stages episodes with a scenario's terrain, perception and entity types. The recordings must be
/// in the scenario's frame. The subject's body is that of its behavior, whatever its type.
#[derive(Debug)]
pub struct Staging {
    scenario: Arc<Scenario>,
    /// The scenario as cast for each pair so far.
    casts: Mutex<Vec<(Pair, Arc<Scenario>)>>,
}

impl Staging {
    /// Of the scenario's entities only those take part that a recording has too.
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self { scenario, casts: Mutex::default() }
    }

    /// Open ground, with ground truth and no collisions.
    pub fn on_open_ground() -> Self {
        Self::new(Scenario::bare().into())
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn cast(&self, pair: &Pair) -> Arc<Scenario> {
        let mut casts = self.casts.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &Pair| {
            Arc::ptr_eq(&known.recording, &pair.recording)
                && (known.subject, known.target) == (pair.subject, pair.target)
        };
        let index = casts.iter().position(|cast| is_same(&cast.0)).unwrap_or_else(|| {
            casts.push((pair.clone(), self.scenario.cast(pair).into()));
            casts.len() - 1
        });
        casts[index].1.clone()
    }

    /// The entities of a pair's recording, as an [outside world](Self::simulate_outside) must number them.
    pub fn identities(&self, pair: &Pair) -> Vec<Identity> {
        self.cast(pair).roll()
    }

    /// The same stage, for behaviors that use added words.
    pub fn with_words(self, added: Arc<AddedWords>) -> Self {
        Self::new(Scenario { added: Some(added), ..(*self.scenario).clone() }.into())
    }

    /// Where on earth its scenario lies, if that is known.
    pub fn frame(&self) -> Option<LocalFrame> {
        self.scenario.frame
    }

    /// The scenario in which a behavior takes the place of a team, for as long as that was recorded.
    pub fn team_scenario(&self, team: &Team, drill: &Drill) -> Result<Scenario, WorldError> {
        let (mut scenario, bindings) = self.scenario.cast_team(team, drill)?;
        scenario.take_over(team, drill, bindings)?;
        let end = team.recording.span().map_or(team.start(), |span| span.1).min(team.to);
        Ok(Scenario { duration: end - team.start(), record_period: 1, ..scenario })
    }

    /// Runs a trial without restarts in a world that is at the start of its episode.
    pub fn simulate_outside(
        &self,
        trial: &Trial<'_>,
        outside: &mut dyn OutsideWorld,
        outcome: &mut Outcome,
    ) -> Result<(), WorldError> {
        let (scenario, bindings) = self.prepared(trial)?;
        let mut mirror = Mirror::new(&scenario, 1, &[CAST.subject], outside)?;
        CAST.conduct_with(&mut mirror, trial, &bindings, outcome)
    }

    fn prepared(&self, trial: &Trial<'_>) -> Result<(Scenario, Bindings), WorldError> {
        let Trial { episode, drill, .. } = *trial;
        let body = drill.body_of(&episode.pair.subject().name);
        let mut scenario = self.cast(&episode.pair).timed(episode, &body);
        let bindings = scenario.bind(0, drill, &self.scenario)?;
        Ok((scenario, bindings))
    }

    /// The world at the start of an episode.
    pub(crate) fn world(&self, episode: &Episode, body: &Body) -> Simulation {
        start(self.cast(&episode.pair).timed(episode, body), &episode.pair)
    }
}

/// Its chance is that of the run that was recorded.
fn start(scenario: Scenario, pair: &Pair) -> Simulation {
    let seed = pair.seed.or_else(|| pair.recording.note("seed")?.parse().ok());
    Simulation::new(scenario.into(), seed.unwrap_or(1))
}

impl Simulator for Staging {
    fn vocabulary(&self) -> &Vocabulary {
        self.scenario.vocabulary()
    }

    fn can_restart(&self) -> bool {
        true
    }

    /// The standard actions fail only for want of a target, which ground truth always gives.
    fn never_fails(&self, action: ActionId) -> bool {
        WORDS.action(action).is_none()
            && (self.scenario.is_ground_truth
                || WORDS.vocabulary.find_action("wait") == Some(action))
    }

    fn suggested_leaves(&self) -> &[&str] {
        if self.scenario.is_ground_truth { &[] } else { &["can_see", "not can_see"] }
    }

    fn admit(&self, drill: &Drill, pair: &Pair) -> Result<(), WorldError> {
        self.scenario.cast(pair).bind(0, drill, &self.scenario).map(drop)
    }

    fn simulate(&self, trial: &Trial<'_>, outcome: &mut Outcome) -> Result<(), WorldError> {
        let (scenario, bindings) = self.prepared(trial)?;
        CAST.conduct_with(&mut start(scenario, &trial.episode.pair), trial, &bindings, outcome)
    }

    fn survey(
        &self,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError> {
        CAST.survey(&mut self.world(episode, body), episode, body, visit)
    }
}
