//! Federations as a place to try candidates.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use drillmaster_behavior::{ActionId, Vocabulary};
use drillmaster_link::hla::federation::{Controller, FederationError};
use drillmaster_sim::Staging;
use drillmaster_world::{
    Body, Command, Drill, EntityId, Episode, Happening, HappeningKind, Identity, Outcome,
    OutsideWorld, Pair, Recording, Simulator, Snapshot, Task, Trial, Visitor, WorldError,
};

use super::HlaOptions;
use super::site::{ATTEMPTS, Site, USUAL_FRAME};
use crate::{Error, Result, Stage};

/// The federations that are free, and how many are left in all.
struct Pool {
    free: Vec<Site>,
    alive: usize,
}

/// Runs trials in whichever federation is free.
pub(super) struct Outside {
    pub(super) staging: Staging,
    load: Option<String>,
    repeats: usize,
    pool: Mutex<Pool>,
    returned: Condvar,
    runs: AtomicUsize,
}

/// What to set up for one run.
pub(super) struct Cue<'a> {
    pub(super) recording: &'a Recording,
    /// Its first `awaited` must appear.
    pub(super) identities: Vec<Identity>,
    pub(super) awaited: usize,
    /// Seconds of the scenario that pass before the run.
    pub(super) start: f64,
}

/// A world whose refusals end a trial, and whose subject's movement commands are noted by tick.
struct Watched<'a> {
    controller: &'a mut Controller,
    commands: &'a mut Vec<Option<Command>>,
}

impl OutsideWorld for Watched<'_> {
    fn identities(&self) -> &[Identity] {
        self.controller.identities()
    }

    fn snapshot(&self, entity: EntityId) -> Option<Snapshot> {
        self.controller.snapshot(entity)
    }

    fn task(&mut self, entity: EntityId, task: &Task) -> Result<(), WorldError> {
        if let (Task::Move(command), Some(last)) = (task, self.commands.last_mut()) {
            *last = Some(*command);
        }
        self.controller.task(entity, task)
    }

    fn advance(&mut self, seconds: f64) -> Result<Vec<Happening>, WorldError> {
        self.commands.push(None);
        let happenings = self.controller.advance(seconds)?;
        let is_alive = |entity| self.snapshot(entity).is_some_and(|it| it.damage < 1.0);
        match happenings.iter().find(|it| it.kind == HappeningKind::Refused && is_alive(it.entity))
        {
            Some(Happening { entity, name, .. }) => Err(WorldError(format!(
                "the simulator refused the task {} for `{}`; leave its action out of the `leaves`",
                name.as_deref().unwrap_or_default(),
                self.identities()[entity.0 as usize].name
            ))),
            None => Ok(happenings),
        }
    }

    fn has_ended(&self) -> bool {
        self.controller.has_ended()
    }

    fn takes_reloads(&self) -> bool {
        self.controller.takes_reloads()
    }
}

impl Outside {
    /// Starts the programs that the options name. Nothing is joined before the first run.
    pub(super) fn open<'a>(
        options: &HlaOptions,
        stage: &Stage,
        sources: impl IntoIterator<Item = (&'a str, &'a Recording)>,
    ) -> Result<Self> {
        let unopened = Self::unopened(options, stage, sources)?;
        let free = Site::open(options, options.settings()?)?;
        Ok(Self { pool: Mutex::new(Pool { alive: free.len(), free }), ..unopened })
    }

    /// The same checks, and no federation: for a search whose runs all take place on a farm.
    pub(super) fn unopened<'a>(
        options: &HlaOptions,
        stage: &Stage,
        sources: impl IntoIterator<Item = (&'a str, &'a Recording)>,
    ) -> Result<Self> {
        let settings = options.settings()?;
        if !settings[0].model.can_load() && options.load_command.is_none() {
            return Err(Error::input(
                "each outside run needs its scenario loaded, and the FOM has nothing for that; add `[load]` to a mapping, or give --load-command",
            ));
        }
        if let Some((source, _)) =
            sources.into_iter().find(|it| options.load.is_none() && it.1.note("scenario").is_none())
        {
            return Err(Error::input(format!(
                "{source} does not say which scenario it shows; name the simulator's with --load, or add the line `# scenario: NAME` at its top"
            )));
        }
        Ok(Self {
            staging: stage.staging(true),
            load: options.load.clone(),
            repeats: options.repeats.unwrap_or(1),
            pool: Mutex::new(Pool { alive: 0, free: Vec::new() }),
            returned: Condvar::new(),
            runs: AtomicUsize::new(0),
        })
    }

    /// The runs that have come to their end.
    pub(super) fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    pub(super) fn federations(&self) -> usize {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner).alive
    }

    /// Runs a trial, and gives the movement command of each tick that has a new one.
    pub(super) fn try_out(
        &self,
        trial: &Trial<'_>,
        outcome: &mut Outcome,
    ) -> Result<Vec<Option<Command>>, WorldError> {
        let Episode { pair, start, .. } = trial.episode;
        let cue = Cue {
            recording: &pair.recording,
            identities: self.staging.identities(pair),
            awaited: 2,
            start: *start,
        };
        self.perform(&cue, &mut |controller| {
            let mut commands = vec![None];
            self.staging.simulate_outside(
                trial,
                &mut Watched { controller, commands: &mut commands },
                outcome,
            )?;
            Ok(commands)
        })
    }

    /// Does a run, and does it again if the federation fails it. A federation that goes on failing
    /// is left to itself, as long as there is another.
    pub(super) fn perform<T>(
        &self,
        cue: &Cue<'_>,
        run: &mut dyn FnMut(&mut Controller) -> Result<T, WorldError>,
    ) -> Result<T, WorldError> {
        let lock = || self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let waited =
                self.returned.wait_while(lock(), |pool| pool.free.is_empty() && pool.alive > 0);
            let site = waited.unwrap_or_else(PoisonError::into_inner).free.pop();
            let mut site = site.ok_or_else(|| given_up("no federation is left"))?;
            let mut result = self.attempt(&mut site, cue, run);
            for _ in 1..ATTEMPTS {
                if let Some(error) = result.as_ref().err().filter(|it| !it.is_bad_input) {
                    tracing::warn!("{error}; trying that run again");
                    result = site.recover().and_then(|()| self.attempt(&mut site, cue, run));
                }
            }
            let mut pool = lock();
            self.returned.notify_all();
            match result {
                Err(error) if !error.is_bad_input && pool.alive > 1 => {
                    pool.alive -= 1;
                    tracing::warn!(
                        "{error}; going on without the federation `{}`",
                        site.settings.federation
                    );
                }
                Err(error) if !error.is_bad_input => {
                    pool.alive -= 1;
                    return Err(given_up(error));
                }
                _ => {
                    pool.free.push(site);
                    return result.map_err(|error| WorldError(error.to_string()));
                }
            }
        }
    }

    fn attempt<T>(
        &self,
        site: &mut Site,
        cue: &Cue<'_>,
        run: &mut dyn FnMut(&mut Controller) -> Result<T, WorldError>,
    ) -> Result<T, FederationError> {
        let scenario = self.load.as_deref().or(cue.recording.note("scenario")).unwrap_or_default();
        let seed = cue.recording.note("seed").and_then(|it| it.parse().ok()).unwrap_or(1);
        let awaited: Vec<&str> =
            cue.identities.iter().take(cue.awaited).map(|it| &*it.name).collect();
        let mut controller = site.gather(Some((scenario, seed)), &awaited)?;
        let frame = cue.recording.frame.or(self.staging.frame()).unwrap_or(*USUAL_FRAME);
        controller.begin(cue.identities.clone(), frame)?;
        if controller.snapshot(EntityId(0)).is_none() {
            return Err(FederationError::input(format!(
                "`{}` lies far from where it was recorded; give the recording the `# origin:` of the simulator's scenario",
                awaited[0]
            )));
        }
        let skipped =
            if cue.start > 0.0 { controller.advance(cue.start).map(drop) } else { Ok(()) };
        let result = skipped.and_then(|()| run(&mut controller));
        let result = result
            .map_err(|error| controller.take_failure().unwrap_or(FederationError::input(error)))?;
        controller.finish()?;
        site.keep(controller);
        self.runs.fetch_add(1, Ordering::Relaxed);
        Ok(result)
    }
}

fn given_up(cause: impl std::fmt::Display) -> WorldError {
    WorldError(format!(
        "{cause}\nThe scores so far are in the checkpoint: once the federation is back, add --resume to go on"
    ))
}

impl Simulator for Outside {
    fn vocabulary(&self) -> &Vocabulary {
        self.staging.vocabulary()
    }

    fn can_restart(&self) -> bool {
        false
    }

    fn repeats(&self) -> usize {
        self.repeats
    }

    fn never_fails(&self, action: ActionId) -> bool {
        self.staging.never_fails(action)
    }

    fn admit(&self, drill: &Drill, pair: &Pair) -> Result<(), WorldError> {
        self.staging.admit(drill, pair)
    }

    fn simulate(&self, trial: &Trial<'_>, outcome: &mut Outcome) -> Result<(), WorldError> {
        self.try_out(trial, outcome).map(drop)
    }

    /// A recording is looked through without any simulator.
    fn survey(
        &self,
        episode: &Episode,
        body: &Body,
        visit: &mut Visitor<'_>,
    ) -> Result<(), WorldError> {
        self.staging.survey(episode, body, visit)
    }
}
