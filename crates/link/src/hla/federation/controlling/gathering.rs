//! Loading a scenario, waiting for its entities, and starting it.

use std::time::{Duration, Instant};

use drillmaster_world::{Geodetic, Marking};

use super::Controller;
use crate::exercise::{Message, fitted_marking};
use crate::hla::federate::{Advance, ObjectHandle};
use crate::hla::federation::objects::Object;
use crate::hla::federation::orders::Filling;
use crate::hla::federation::{Federation, FederationError, Result, Timing};

/// How often a scenario is loaded before its entities are given up on.
const LOADS: u32 = 3;
/// Between two looks at whether what is waited for has come.
const GLANCE: Duration = Duration::from_millis(20);

/// A scenario to load.
#[derive(Clone, Copy)]
pub struct Loading<'a> {
    /// As the simulator knows it.
    pub scenario: &'a str,
    /// Of the simulator's chance.
    pub seed: u64,
    /// What loads it in place of an interaction.
    pub command: Option<&'a dyn Fn() -> Result<()>>,
}

impl Controller {
    /// Loads a scenario, if one is given, and waits until the entities of these names are there,
    /// or without names until any is. A scenario whose entities do not appear is loaded again.
    pub fn gather(&mut self, loading: Option<Loading<'_>>, awaited: &[&str]) -> Result<()> {
        let patience = self.federation.patience;
        self.federation.needed.clear();
        self.has_loaded = loading.is_some();
        for attempt in 1..=if self.has_loaded { LOADS } else { 1 } {
            if let Some(loading) = loading {
                if attempt > 1 {
                    tracing::warn!(
                        "the entities of `{}` have not appeared; loading it again",
                        loading.scenario
                    );
                }
                self.load(loading)?;
            }
            let (began, mut glances) = (Instant::now(), 0);
            while began.elapsed() < patience {
                self.idle(glances > 3)?;
                glances += 1;
                let is_whole =
                    self.fresh().next().is_some() && self.fresh().all(|it| it.1.is_complete());
                if awaited.iter().all(|name| self.find(name).is_some())
                    && (is_whole || !awaited.is_empty() && glances > 50)
                {
                    return Ok(());
                }
            }
        }
        let there: Vec<String> = self.present().map(|it| it.1.name()).take(20).collect();
        let missing = awaited.iter().find(|name| self.find(name).is_none());
        Err(FederationError::failure(format!(
            "{} in {} s{}; {}",
            missing.map_or("no entity has appeared".to_owned(), |name| format!("`{name}` has not appeared")),
            patience.as_secs_f64(),
            loading.map_or(String::new(), |it| format!(", after loading `{}` {LOADS} times", it.scenario)),
            match (there.is_empty(), loading) {
                (true, None) => "see that the simulator has joined this federation, and name its scenario with --load".to_owned(),
                (true, _) => "see that the simulator has joined this federation, and has a scenario of that name".to_owned(),
                _ => format!("the federation has {}", there.join(", ")),
            }
        )))
    }

    /// Where time is managed, waits until another federate regulates it: a load that is sent before
    /// the simulator listens is lost. `crash` says how the simulator has ended, if that is known.
    pub fn await_simulator(&mut self, crash: &mut dyn FnMut() -> Option<String>) -> Result<()> {
        let (began, Federation { member, patience, .. }) = (Instant::now(), &mut self.federation);
        while member.timing == Timing::Managed && member.federate.time_bound()?.is_none() {
            if let Some(crash) = crash() {
                return Err(FederationError::failure(crash));
            } else if began.elapsed() > *patience {
                return Err(FederationError::failure(format!(
                    "no simulator has regulated the federation's time for {} s; start one, check --federation, or add --real-time for one without time management",
                    patience.as_secs_f64()
                )));
            }
            std::thread::sleep(GLANCE);
        }
        Ok(())
    }

    fn load(&mut self, Loading { scenario, seed, command }: Loading<'_>) -> Result<()> {
        // So that whatever was there before is known to be old.
        self.idle(false)?;
        self.stale = self.federation.objects.theirs.keys().copied().collect();
        let member = &mut self.federation.member;
        match (command, &member.model.clone().binding.load) {
            (Some(command), _) => command(),
            (None, Some(order)) => member.send_record(
                order.class,
                &order.write(&Filling { scenario, seed, ..Filling::default() }),
                self.time,
            ),
            (None, None) => Err(FederationError::input(
                "the FOM has nothing that loads a scenario; add `[load]` to a mapping, or give --load-command",
            )),
        }
    }

    /// Managed time goes on to the next whole second, at which a waiting simulator can be started.
    fn idle(&mut self, may_sleep: bool) -> Result<()> {
        let member = &self.federation.member;
        self.time = match member.timing {
            Timing::Managed => self.time.floor() + 1.0,
            _ => member.now(),
        };
        if may_sleep || member.timing != Timing::Managed {
            std::thread::sleep(GLANCE);
        }
        self.federation.pass(self.time, Advance::Available)?;
        self.federation.messages.clear();
        self.federation.unnamed.clear();
        self.federation.interactions.clear();
        Ok(())
    }

    fn fresh(&self) -> impl Iterator<Item = (ObjectHandle, &Object)> {
        self.federation
            .objects
            .theirs
            .iter()
            .map(|it| (*it.0, it.1))
            .filter(|it| !self.stale.contains(&it.0))
    }

    pub(super) fn present(&self) -> impl Iterator<Item = (ObjectHandle, &Object)> {
        self.fresh().filter(|it| it.1.is_complete())
    }

    /// By the whole name, or as much as a marking holds, or the identifier, or the marking's own name.
    pub(super) fn find(&self, name: &str) -> Option<ObjectHandle> {
        let (fitted, own) = (fitted_marking(name), Marking::parse(name));
        let tests: [&dyn Fn(&Object) -> bool; 3] = [
            &|it| *it.report.marking == *name || it.report.id.to_string() == name,
            &|it| *it.report.marking == *fitted.trim(),
            &|it| {
                let theirs = Marking::parse(&it.report.marking);
                theirs.name == own.name && (own.target.is_none() || own.target == theirs.target)
            },
        ];
        tests.into_iter().find_map(|test| {
            let mut fitting = self.present().filter(|it| test(it.1));
            fitting.next().filter(|_| fitting.next().is_none()).map(|it| it.0)
        })
    }

    /// The names of the entities that are there, each with its place.
    pub fn entities(&self) -> Vec<(String, Geodetic)> {
        self.present().map(|(_, it)| (it.name(), it.report.spatial.pose().place)).collect()
    }

    /// Starts the scenario if one was loaded. Another's exercise is left as it is.
    pub(super) fn start(&mut self) -> Result<()> {
        if self.has_loaded {
            self.federation.needed = self.fresh().filter_map(|it| it.1.owner).collect();
            for object in self.federation.objects.theirs.values_mut() {
                (object.time, object.report.spatial.is_frozen) =
                    (object.time.map(|_| self.time), false);
            }
            self.federation.tell(self.time, &Message::Start)?;
        }
        Ok(())
    }
}
