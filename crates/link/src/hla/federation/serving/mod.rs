//! A simulator as a federate: it publishes its entities, takes tasks, and loads scenarios.

mod tasks;
mod telling;

use std::collections::VecDeque;
use std::time::Duration;

use drillmaster_world::{Command, EntityId, Happening, Identity, LocalFrame, Snapshot, Task};

use super::etr::{self, Course, Ground, Status};
use super::{Federation, Interaction, Result, Settings, Timing, Uuid, new_uuid, tidy};
use crate::exercise::{self, Identifier, Message};
use crate::hla::federate::Advance;
use crate::hla::fom::Value;

/// On the wall, between two looks for messages while nothing runs.
const REST: Duration = Duration::from_millis(20);

/// A simulator that can be served.
pub trait Served {
    /// Puts a scenario at its start, or says why not.
    fn load(&mut self, scenario: &str, seed: Option<u64>) -> std::result::Result<Staged, String>;

    /// An entity as it is now, unless it is absent.
    fn snapshot(&mut self, entity: EntityId) -> Option<Snapshot>;

    /// Gives an entity a task. False if it is refused.
    fn obey(&mut self, entity: EntityId, task: &Task) -> bool;

    /// Lets one step pass.
    fn step(&mut self) -> Vec<Happening>;

    /// Whether the scenario has come to its end.
    fn has_ended(&self) -> bool;
}

/// A scenario that has been loaded.
pub struct Staged {
    /// Its entities, by number.
    pub identities: Vec<Identity>,
    /// Where on earth it lies.
    pub frame: LocalFrame,
    /// Seconds in a step.
    pub step: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Loaded. A task starts it as well as an order to start does.
    Ready,
    Running,
    Paused,
    /// Or not loaded yet.
    Over,
}

struct Actor {
    unique_id: Uuid,
    command: Command,
    course: Option<Course>,
    /// The tasks under way for its movement and for its weapon, each with the time of its end.
    tasks: [Option<(Value, f64)>; 2],
}

/// A simulator's place in a federation.
pub struct Server<S> {
    world: S,
    federation: Federation,
    staged: Staged,
    names: exercise::Mapping,
    actors: Vec<Actor>,
    /// The statuses that have been told lately, each after its task.
    fates: VecDeque<(Value, Status)>,
    phase: Phase,
    time: f64,
    /// The time of the next state, with which all that is sent is stamped.
    next: f64,
    /// Whether the others have not been told the present state.
    has_changed: bool,
    quiet_turns: u32,
    shots: u16,
}

fn identifier(entity: EntityId) -> Identifier {
    let last = u32::from(Identifier::LAST_ENTITY);
    Identifier::new(1, (entity.0 / last + 1) as u16, (entity.0 % last + 1) as u16)
}

impl<S: Served> Server<S> {
    /// Joins a federation, with no scenario loaded.
    pub fn join(settings: &Settings, world: S) -> Result<Self> {
        let heard = [&[etr::TASK, etr::CANCEL, etr::REQUEST_STATUS][..], &etr::TASKS].concat();
        let federation = Federation::join_with(settings, &heard, Advance::Complete)?;
        Ok(Self {
            world,
            time: federation.epoch,
            next: federation.epoch,
            federation,
            staged: Staged { identities: Vec::new(), frame: LocalFrame::at(0.0, 0.0), step: 1.0 },
            names: exercise::Mapping::default(),
            actors: Vec::new(),
            fates: VecDeque::new(),
            phase: Phase::Over,
            has_changed: false,
            quiet_turns: 0,
            shots: 0,
        })
    }

    /// Loads a scenario, which then waits to be started. One that the simulator refuses is logged.
    pub fn load(&mut self, scenario: &str, seed: Option<u64>) {
        match self.world.load(scenario, seed) {
            Ok(staged) => self.staged = staged,
            Err(cause) => return tracing::warn!("{cause}"),
        }
        tracing::debug!("loaded `{scenario}`");
        self.names = exercise::Mapping::default();
        self.names.add_sides(self.staged.identities.iter().filter_map(|it| it.side.as_deref()));
        let actor = |_| Actor {
            unique_id: new_uuid(),
            command: Command::Stop,
            course: None,
            tasks: [None, None],
        };
        (self.actors, self.phase, self.has_changed) =
            (self.staged.identities.iter().map(actor).collect(), Phase::Ready, true);
    }

    /// Starts the scenario, or lets it go on after a pause.
    pub fn start(&mut self) {
        if self.phase != Phase::Over {
            self.phase = Phase::Running;
        }
    }

    /// Whether its scenario has run to the end.
    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Over && !self.actors.is_empty()
    }

    /// Takes what has come, steps if it is running, tells the result, and waits for the others.
    /// Gives the seconds that were simulated.
    pub fn turn(&mut self) -> Result<f64> {
        let orders = self.take_orders();
        let is_managed = self.federation.member.timing == Timing::Managed;
        let is_running = self.phase == Phase::Running;
        self.next = match (is_running, is_managed) {
            (true, _) => tidy(self.time + self.staged.step),
            // A controller starts it on a whole second, and finds it waiting for just that one.
            (false, true) => self.time.floor() + 1.0,
            (false, false) => self.federation.member.now(),
        };
        orders.iter().try_for_each(|interaction| self.take_task(interaction))?;
        let mut happenings = Vec::new();
        if is_running {
            self.steer();
            happenings = self.world.step();
        }
        if is_running && self.world.has_ended() {
            self.phase = Phase::Over;
        }
        if std::mem::take(&mut self.has_changed) || is_running {
            self.publish()?;
            self.quiet_turns = 0;
        }
        happenings.iter().try_for_each(|happening| self.tell_fire(happening))?;
        if is_running && self.phase == Phase::Over {
            self.federation.tell(self.next, &Message::Stop { is_final: true })?;
        }
        self.quiet_turns = self.quiet_turns.saturating_add(1);
        if !is_running && (self.quiet_turns > 8 || !is_managed) {
            std::thread::sleep(REST);
        }
        self.time = self.next;
        self.federation.pass(self.time, Advance::Complete)?;
        Ok(if is_running { self.staged.step } else { 0.0 })
    }

    /// Loads, starts and stops. Gives the interactions that may be tasks.
    fn take_orders(&mut self) -> Vec<Interaction> {
        let (model, mut others) = (self.federation.member.model.clone(), Vec::new());
        for interaction in std::mem::take(&mut self.federation.interactions) {
            let load =
                model.binding.load.as_ref().and_then(|it| it.read(&interaction, &self.federation));
            match load.map(|said| (said.scenario.unwrap_or_default(), said.seed)) {
                Some((scenario, seed)) => {
                    self.load(&scenario, seed);
                    others.clear();
                }
                None => others.push(interaction),
            }
        }
        for stamped in std::mem::take(&mut self.federation.messages) {
            match stamped.message {
                Message::Start => self.start(),
                Message::Stop { is_final }
                    if matches!(self.phase, Phase::Running | Phase::Paused) =>
                {
                    (self.phase, self.has_changed) =
                        (if is_final { Phase::Over } else { Phase::Paused }, true);
                }
                _ => {}
            }
        }
        if self.phase == Phase::Ready
            && others.iter().any(|it| self.actor(it.parameters.at("Entity")).is_some())
        {
            self.start();
        }
        others
    }

    fn actor(&self, unique_id: &Value) -> Option<EntityId> {
        self.actors
            .iter()
            .position(|it| it.unique_id == unique_id.bytes())
            .map(|index| EntityId(index as u32))
    }

    fn ground(&self) -> Ground {
        Ground { frame: self.staged.frame, height: 0.0 }
    }

    fn send(&mut self, class: &str, record: &Value) -> Result<()> {
        let member = &mut self.federation.member;
        member
            .model
            .interaction(class)
            .map_or(Ok(()), |class| member.send_record(class, record, self.next))
    }
}
