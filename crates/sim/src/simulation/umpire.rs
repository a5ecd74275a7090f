//! Running a scenario's events, and judging its end conditions and measures by the ground truth.

use drillmaster_behavior::{ActionId, Call, Host, ObservationId, Status};
use drillmaster_world::{EntityId, SAME_TIME, World};
use serde::Serialize;

use super::Simulation;
use super::command::Progress;
use super::observing::truth;
use super::state::{Letter, Round};
use crate::scenario::{Effect, Formula, HAZARD_CHANGES};
use crate::terrain::FeatureId;
use crate::words::{FACTS, Fact};

/// How a run stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Conclusion {
    /// The name of the end condition that has held, or else `time ran out` or `unfinished`.
    pub outcome: String,
    /// Of each side that has entities.
    pub sides: Vec<SideLosses>,
    /// The scenario's measures by name, in meters, seconds and degrees; NaN where unknown.
    pub measures: Vec<(String, f64)>,
}

/// What a run has cost one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SideLosses {
    /// Its name.
    pub side: String,
    /// How many entities it has had.
    pub entities: usize,
    /// How many of those are destroyed.
    pub lost: usize,
}

impl Simulation {
    /// How the run stands now.
    pub fn conclusion(&self) -> Conclusion {
        let scenario = &self.scenario;
        let side =
            |(side, _): (&str, _)| SideLosses { side: side.to_owned(), entities: 0, lost: 0 };
        let mut sides: Vec<SideLosses> = scenario.organization.sides.iter().map(side).collect();
        for (entity, placement) in self.state.entities.iter().zip(&scenario.entities) {
            if let Some(side) = placement.side {
                sides[side].entities += 1;
                sides[side].lost += usize::from(!entity.is_alive());
            }
        }
        sides.retain(|side| side.entities > 0);
        let measures =
            scenario.script.measures.iter().map(|(name, it)| (name.to_owned(), self.evaluate(it)));
        Conclusion { outcome: self.outcome().to_owned(), sides, measures: measures.collect() }
    }

    fn outcome(&self) -> &str {
        match self.state.end {
            Some(end) => self.scenario.script.ends.name(end),
            None if self.has_ended() => "time ran out",
            None => "unfinished",
        }
    }

    pub(super) fn evaluate(&self, formula: &Formula) -> f64 {
        formula.expression.evaluate(&formula.arguments, &mut Umpire(self))
    }

    /// Goes through the events once, in order, so each sees what those before it did.
    pub(super) fn run_events(&mut self) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        for (number, (name, event)) in scenario.script.events.iter().enumerate() {
            let due = match (self.state.happened[number], event.every) {
                (None, _) => event.at,
                (Some(last), Some(every)) => last + every,
                (Some(_), None) => continue,
            };
            if now + SAME_TIME >= due
                && event.when.as_ref().is_none_or(|when| self.evaluate(when) > 0.0)
            {
                self.state.happened[number] = Some(now);
                self.log(None, name, |_, details| {
                    event.when.iter().for_each(|when| _ = details.put("because", &*when.text));
                });
                event.effects.iter().for_each(|effect| self.bring_about(effect, name));
            }
        }
    }

    pub(super) fn judge(&mut self) {
        let scenario = self.scenario.clone();
        let mut ends = scenario.script.ends.iter().enumerate();
        if self.state.end.is_none()
            && let Some((number, (name, end))) = ends.find(|(_, (_, end))| self.evaluate(end) > 0.0)
        {
            self.state.end = Some(number);
            self.log(None, name, |_, details| {
                _ = details.put("ends", true).put("because", &*end.text)
            });
        }
    }

    fn bring_about(&mut self, effect: &Effect, event: &str) {
        let (scenario, now) = (self.scenario.clone(), self.time());
        let is_simulated = |id: &&EntityId| scenario.placement(**id).control.is_simulated();
        match effect {
            Effect::Enter(group) => {
                for &id in group.iter().filter(is_simulated) {
                    if !std::mem::replace(&mut self.entity_mut(id).is_present, true) {
                        (self.are_ranks_stale, self.surroundings.is_current) = (true, false);
                        self.log(Some(id), "entered", |_, details| _ = details.put("cause", event));
                    }
                }
            }
            &Effect::Message { message, ref to, value } => {
                self.state.sent[message] += 1;
                for &id in to.iter() {
                    self.deliver(id, Letter { message, sender: None, value, about: None }, now);
                }
                self.log_at(now, None, "report", scenario.messages.name(message), |_, details| {
                    details.put("value", value).put("cause", event);
                });
            }
            &Effect::Shell { area, weapon, rounds } => {
                for _ in 0..rounds {
                    let point = scenario.areas[area].draw(&mut self.state.dice);
                    self.state.rounds.push(Round {
                        lands_at: now,
                        point,
                        weapon,
                        by: None,
                        hits: None,
                        is_indirect: true,
                    });
                }
                self.land_rounds();
            }
            Effect::Destroy(group) => {
                for &id in group.iter().filter(is_simulated) {
                    if self.entity(id).is_alive() {
                        self.destroy(id, None, event);
                    }
                }
            }
            &Effect::Hazard(feature, is_hazard) => self.set_hazard(feature, is_hazard),
        }
    }

    pub(super) fn set_hazard(&mut self, feature: FeatureId, is_hazard: bool) {
        if self.state.hazards.set(feature, is_hazard) {
            self.log(None, HAZARD_CHANGES[usize::from(!is_hazard)].0, |scenario, details| {
                let feature = scenario.terrain.feature(feature);
                details.put("kind", feature.kind.name()).put("feature", &*feature.name);
            });
        }
    }

    fn fact(&self, fact: Fact, arguments: &[f64]) -> Option<f64> {
        let number =
            |index: usize| arguments.get(index).filter(|it| **it >= 0.0).map(|&it| it as usize);
        let group = |index| Some(self.scenario.script.groups.get(number(index)?)?.iter().copied());
        let active = |index| Some(group(index)?.filter(|&id| self.entity(id).is_active()));
        let members = || Some(group(0)?.map(|id| self.entity(id)));
        let place = |id| self.entity(id).state.position;
        let tasks = |progress| {
            Some(self.count_tasks(self.scenario.script.groups.get(number(0)?)?, progress) as f64)
        };
        Some(match fact {
            Fact::Time => self.time(),
            Fact::Alive => members()?.filter(|it| it.is_alive()).count() as f64,
            Fact::Lost => members()?.filter(|it| !it.is_alive()).count() as f64,
            Fact::Health => members()?.map(|it| it.health).sum::<f64>() / members()?.count() as f64,
            Fact::Inside => {
                let area = self.scenario.areas.by_value(arguments[1])?;
                active(0)?.filter(|&id| area.contains(place(id))).count() as f64
            }
            Fact::Distance | Fact::Sees => {
                let others = active(1)?;
                let mut pairs = active(0)?
                    .flat_map(|a| others.clone().map(move |b| (a, b)))
                    .filter(|(a, b)| a != b);
                match fact {
                    Fact::Sees => truth(pairs.any(|(a, b)| self.sees(a, b))),
                    _ => pairs.map(|(a, b)| place(a).distance(place(b))).reduce(f64::min)?,
                }
            }
            Fact::Shots => members()?.map(|it| it.gun.shots).sum::<u64>() as f64,
            Fact::Holding => truth(members()?.any(|it| it.held.is_some())),
            Fact::Passes => members()?.map(|it| it.passes).sum::<u64>() as f64,
            Fact::Phase => self.state.operation.phase_number() as f64,
            Fact::TasksDone => tasks(Progress::Done)?,
            Fact::TasksFailed => tasks(Progress::Failed)?,
            Fact::TasksLeft => tasks(Progress::Open)?,
            Fact::Sent => *self.state.sent.get(number(0)?)? as f64,
            Fact::HasHappened => truth(self.state.happened.get(number(0)?)?.is_some()),
            Fact::TimeSince => self.time() - (*self.state.happened.get(number(0)?)?)?,
        })
    }
}

/// The host of formulas, which only observe.
struct Umpire<'a>(&'a Simulation);

impl Host for Umpire<'_> {
    fn now(&self) -> f64 {
        self.0.time()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        FACTS.observation(id).and_then(|fact| self.0.fact(fact, arguments)).unwrap_or(f64::NAN)
    }

    fn act(&mut self, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
        Status::Failure
    }

    fn halt(&mut self, _: ActionId) {}
}
