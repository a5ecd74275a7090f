//! What the host does for each request.

use drillmaster_behavior::Trace;

use super::breakpoints::{self, Armed};
use super::rows::{Row, Rows, malformed};
use super::view::write_inspection;
use super::{Breakpoint, ListedBehavior, ListedEntity, Overview, Stop, values};
use crate::entity::Agent;
use crate::{Behavior, EntityId, Host, Result, Runtime, Vocabulary};

const BREAKPOINTS: usize = 256;

/// What all clients of a debugger have asked for.
#[derive(Debug, Default)]
pub(super) struct Session {
    /// The ticks that the host may still make; `None` for any number.
    allowance: Option<u64>,
    /// The runtime's count of ticks at the last poll.
    ticks: u64,
    breakpoints: Vec<Armed>,
    stop: Option<Stop>,
}

impl Session {
    pub(super) fn pause(&mut self) {
        self.allowance = Some(0);
    }

    pub(super) fn may_tick(&self) -> bool {
        self.allowance != Some(0)
    }

    /// Takes in the ticks since the last poll.
    pub(super) fn catch_up(&mut self, runtime: &mut Runtime, host: &mut dyn Host) {
        let ticked = runtime.ticks.abs_diff(std::mem::replace(&mut self.ticks, runtime.ticks));
        self.allowance = self.allowance.map(|left| left.saturating_sub(ticked));
        if ticked > 0
            && let Some(stop) = breakpoints::check(&mut self.breakpoints, runtime, host)
        {
            (self.allowance, self.stop) = (Some(0), Some(stop));
        }
    }

    pub(super) fn answer(
        &mut self,
        mut request: Row,
        runtime: &mut Runtime,
        mut host: &mut dyn Host,
        rows: &mut Rows,
    ) -> Result<()> {
        match request.kind.as_str() {
            "overview" => self.overview(runtime, host).write(rows),
            "words" => {
                let words = Vocabulary { words: runtime.words.all.clone() };
                words.observations().for_each(|word| rows.add("observation", &[&word]));
                words.actions().for_each(|word| rows.add("action", &[&word]));
            }
            "text" => rows.add("text", &[&runtime.behavior(&request.text())?.text()]),
            "inspect" => {
                let (agent, behavior) = runtime.agent(EntityId(request.get()?))?;
                let untraced = Trace::new();
                let trace = agent.details().map_or(&untraced, |details| &details.trace);
                let describe = |value, ty: &_| values::describe(runtime, value, ty);
                let inspection =
                    behavior.compiled.inspect(&agent.state, trace, &behavior.source, &describe);
                write_inspection(&inspection, rows);
            }
            "set" => set(runtime, EntityId(request.get()?), &request.text(), &request.text())?,
            "pause" => self.pause(),
            "resume" => (self.allowance, self.stop) = (None, None),
            "step" => (self.allowance, self.stop) = (request.maybe()?.or(Some(1)), None),
            "breakpoints" => self.set_breakpoints(request, runtime)?,
            "reload" => runtime.reload(&request.text(), &request.text(), &mut host)?,
            other => return Err(malformed(format!("`{other:.40}` is no request"))),
        }
        Ok(())
    }

    fn set_breakpoints(&mut self, mut request: Row, runtime: &Runtime) -> Result<()> {
        let mut armed = Vec::new();
        while !request.is_spent() {
            if armed.len() == BREAKPOINTS {
                return Err(malformed(format!("there can be at most {BREAKPOINTS} breakpoints")));
            }
            armed.push(Armed::new(Breakpoint::read(&mut request)?, runtime, &self.breakpoints)?);
        }
        (self.breakpoints, self.stop) = (armed, None);
        Ok(())
    }

    fn overview(&self, runtime: &Runtime, host: &mut dyn Host) -> Overview {
        let behavior = |behavior: &Behavior| ListedBehavior {
            name: behavior.name().to_owned(),
            entry: behavior.entry().to_owned(),
            revision: behavior.revision,
        };
        let entity = |agent: &Agent| {
            let behavior = &runtime.behaviors[usize::from(agent.behavior)];
            let running = behavior.compiled.running(&agent.state);
            ListedEntity {
                id: agent.id,
                name: agent.name().map_or_else(|| agent.id.to_string(), str::to_owned),
                behavior: behavior.name().to_owned(),
                action: running.map(|(id, _)| runtime.words.all.action_word(id).name.to_string()),
                side: agent.group("side").try_into().ok(),
                pose: host.pose(agent.id),
            }
        };
        Overview {
            time: runtime.now(),
            ticks: runtime.ticks,
            is_paused: !self.may_tick(),
            stop: self.stop,
            behaviors: runtime.behaviors().map(behavior).collect(),
            entities: runtime.agents.iter().map(entity).collect(),
        }
    }
}

/// Unlike [`Runtime::set`], this also reaches the locals of running networks.
fn set(runtime: &mut Runtime, id: EntityId, name: &str, text: &str) -> Result<()> {
    let (agent, behavior) = runtime.agent(id)?;
    let ty = behavior.compiled.type_named(&agent.state, name);
    let ty =
        ty.ok_or_else(|| malformed(format!("entity {id} has no variable `{name:.60}` now")))?;
    let value = values::read(runtime, text, ty)?;
    let (agent, behavior) = runtime.agent_mut(id)?;
    behavior.compiled.set_named(&mut agent.state, name, value);
    runtime.exchange();
    Ok(())
}
