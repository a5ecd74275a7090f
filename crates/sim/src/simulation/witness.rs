//! Logging each entity's actions, with the reasons for them.
//!
//! An action that is taken again at the next tick is logged once, from its first start to its last
//! end. One that fails at once is not logged, except as a reason for what was done instead.

use drillmaster_behavior::{ActionId, Call, Host, Notice, ObservationId, Status, Type, Word};
use drillmaster_world::{EntityHost, EntityId, SAME_TIME};
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::noticing::Untried;
use super::recorder::{Moment, Recorder};
use crate::Scenario;
use crate::words::{
    ANY_RANGE, AREA, Action, ENTITY, FORMATION, MESSAGE, Observation, ROUTE, WORDS,
};

/// How many of a tick's latest findings are given as the reason for an action.
const REASONS: usize = 8;
/// How many of an observation's arguments are shown.
const SHOWN_ARGUMENTS: usize = 3;

/// An unbroken series of one action by one leaf, on one target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Spell {
    node: u64,
    action: u16,
    target: Option<EntityId>,
    times: u64,
    /// When it last ended, and whether in failure; none while it runs.
    ended: Option<(Moment, bool)>,
}

/// Something that a behavior found out in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    Observed(ObservationId, [f64; SHOWN_ARGUMENTS], f64),
    Failed(ActionId),
}

/// A host that passes everything on, and notes it.
pub(super) struct Witness<'a> {
    pub(super) host: EntityHost<'a, Simulation>,
    pub(super) scenario: &'a Scenario,
    pub(super) behavior: &'a str,
    pub(super) recorder: &'a mut Recorder,
    pub(super) findings: &'a mut Vec<Finding>,
    pub(super) untried: Vec<Untried>,
}

impl Recorder {
    /// Logs the ends of an entity's actions that last ended before a time.
    pub(super) fn close_spells(&mut self, id: EntityId, before: f64, scenario: &Scenario) {
        let mut spells = std::mem::take(&mut self.spells[id.0 as usize]);
        spells.retain(|spell| {
            let Some((moment, has_failed)) =
                spell.ended.filter(|it| it.0.time < before - SAME_TIME)
            else {
                return true;
            };
            self.add(moment, Some(id), "end", action_name(spell.action, scenario), |details| {
                details
                    .put("result", if has_failed { "failure" } else { "success" })
                    .put("times", spell.times);
            });
            false
        });
        self.spells[id.0 as usize] = spells;
    }
}

fn action_name(action: u16, scenario: &Scenario) -> &str {
    &scenario.vocabulary().action_word(ActionId(action)).name
}

impl<'a> Witness<'a> {
    pub(super) fn new(
        host: EntityHost<'a, Simulation>,
        scenario: &'a Scenario,
        behavior: &'a str,
        recorder: &'a mut Recorder,
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        Self { host, scenario, behavior, recorder, findings, untried: Vec::new() }
    }

    fn spells(&mut self) -> &mut Vec<Spell> {
        &mut self.recorder.spells[self.host.entity.0 as usize]
    }

    /// What a gauge observes is a reason for its modes, and not for every action.
    fn log_mode(&mut self, gauge: &str, level: f64, mode: &str, is_on: bool) {
        let (moment, level) = (self.recorder.moment(self.host.now()), (level * 1e3).round() / 1e3);
        let name = if is_on { "mode began" } else { "mode ended" };
        self.recorder.add(moment, Some(self.host.entity), "situation", name, |details| {
            let mut because = vec![format!("{gauge} is {level}")];
            because.extend(reasons(self.findings, self.scenario));
            details.put("mode", mode).put("because", because.join(", "));
        });
    }

    fn start(&mut self, id: ActionId, arguments: &[f64], node: u64, is_resuming: bool) {
        let (word, scenario) = (self.scenario.vocabulary().action_word(id), self.scenario);
        let is_entity = |ty: &Type| matches!(ty, Type::Handle(kind) if &**kind == ENTITY);
        let target = word.parameters.iter().position(|it| is_entity(&it.ty));
        let target = target.and_then(|index| EntityId::from_value(arguments[index]));
        if let Some(spell) =
            self.spells().iter_mut().find(|it| (it.node, it.target) == (node, target))
        {
            (spell.times, spell.ended) = (spell.times + 1, None);
            return;
        }
        self.spells().push(Spell { node, action: id.0, target, times: 1, ended: None });
        let moment = self.recorder.moment(self.host.now());
        self.recorder.add(moment, Some(self.host.entity), "start", &word.name, |details| {
            details.put("behavior", self.behavior).entity("target", target, scenario);
            details.put("action", describe_call(word, arguments, scenario));
            if is_resuming {
                details.put("resumed", true);
            }
            let reasons = reasons(self.findings, scenario);
            if !reasons.is_empty() {
                details.put("because", reasons.join(", "));
            }
        });
    }
}

impl Host for Witness<'_> {
    fn now(&self) -> f64 {
        self.host.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        let value = self.host.observe(id, arguments);
        let kept = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(f64::NAN));
        self.findings.push(Finding::Observed(id, kept, value));
        value
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        let (is_starting, is_resuming, node) = (call.starting, call.resuming, call.node.0);
        let status = self.host.act(id, arguments, call);
        // A stance changes only at the end of the step, so this one was there already.
        let is_idle = WORDS.action(id) == Some(Action::SetStance)
            && f64::from(self.host.world.entity(self.host.entity).stance as u8) == arguments[0];
        // The end of a unit's task is logged as its report.
        let is_idle = is_idle || WORDS.action(id) == Some(Action::CloseOrder);
        if is_starting && status != Status::Failure && !is_idle {
            self.log_starts();
            self.start(id, arguments, node, is_resuming);
        }
        if status == Status::Failure {
            self.findings.push(Finding::Failed(id));
        }
        if status != Status::Running {
            let moment = self.recorder.moment(self.host.now());
            let running = self
                .spells()
                .iter_mut()
                .filter(|spell| spell.ended.is_none() && spell.node == node);
            running.for_each(|spell| spell.ended = Some((moment, status == Status::Failure)));
        }
        status
    }

    fn notice(&mut self, notice: Notice<'_>) {
        match notice {
            Notice::Switched { gauge, level, mode, is_on } => {
                self.log_mode(gauge, level, mode, is_on)
            }
            Notice::Gauged(_) => self.findings.clear(),
            _ => self.log_notice(notice),
        }
    }

    fn halt(&mut self, id: ActionId) {
        self.host.halt(id);
        let moment = self.recorder.moment(self.host.now());
        if let Some(index) =
            self.spells().iter().position(|spell| spell.ended.is_none() && spell.action == id.0)
        {
            let spell = self.spells().remove(index);
            self.recorder.add(
                moment,
                Some(self.host.entity),
                "halt",
                action_name(spell.action, self.scenario),
                |details| {
                    details.put("times", spell.times);
                },
            );
        }
    }
}

fn reasons(findings: &[Finding], scenario: &Scenario) -> Vec<String> {
    let mut reasons: Vec<String> = Vec::new();
    for finding in findings.iter().rev() {
        let reason = match *finding {
            Finding::Failed(id) => format!("{} failed", action_name(id.0, scenario)),
            // These only fill in arguments that were left out, or pick the unit's task.
            Finding::Observed(id, ..)
                if matches!(
                    WORDS.observation(id),
                    Some(Observation::Me | Observation::UsualSpeed | Observation::PresentOrder)
                ) =>
            {
                continue;
            }
            Finding::Observed(id, arguments, value) => {
                let call =
                    describe_call(scenario.vocabulary().observation_word(id), &arguments, scenario);
                format!(
                    "{call} is {}",
                    describe(value, scenario.vocabulary().observation_type(id), scenario)
                )
            }
        };
        if !reasons.contains(&reason) {
            reasons.insert(0, reason);
        }
        if reasons.len() == REASONS {
            break;
        }
    }
    reasons
}

/// Leaves out arguments that say nothing, and those that the host got in another form.
fn describe_call(word: &Word, arguments: &[f64], scenario: &Scenario) -> String {
    let shown: Vec<String> = (word.parameters.iter().zip(arguments))
        .filter(|&(parameter, &value)| {
            let is_usual = match &*parameter.name {
                "rank" | "draw" => value == 1.0,
                "moving" | "value" => value == 0.0,
                "about" => value.is_nan(),
                _ => value == ANY_RANGE,
            };
            parameter.prepare.is_none() && !is_usual
        })
        .map(|(parameter, &value)| describe(value, &parameter.ty, scenario))
        .collect();
    if shown.is_empty() {
        word.name.to_string()
    } else {
        format!("{}({})", word.name, shown.join(", "))
    }
}

pub(super) fn describe(value: f64, ty: &Type, scenario: &Scenario) -> String {
    let number = value as usize;
    match ty {
        Type::Handle(_) if value.is_nan() => "none",
        _ if value.is_nan() => "unknown",
        _ if value.is_infinite() => "infinite",
        Type::Bool => {
            if value > 0.0 {
                "true"
            } else {
                "false"
            }
        }
        Type::Choice(names) => &names[number],
        Type::Handle(kind) => match &**kind {
            ROUTE => scenario.routes.name(number),
            AREA => scenario.areas.name(number),
            FORMATION => scenario.catalog.formations.name(number),
            MESSAGE => scenario.messages.name(number),
            _ => &scenario.entities[number].name,
        },
        Type::Number(dimension) => {
            return format!("{} {}", (value * 100.0).round() / 100.0, dimension.unit())
                .trim_end()
                .to_owned();
        }
        _ => return value.to_string(),
    }
    .to_owned()
}
