//! One federation, with the programs that are started for it.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use drillmaster_link::hla::federation::{Controller, FederationError, Loading, Settings};
use drillmaster_link::hla::rti::{Rti, RtiOptions};
use drillmaster_link::supervision::{Launch, Process, StartedRti, SupervisionError};
use drillmaster_world::LocalFrame;

use super::{HlaOptions, failed};
use crate::{Error, Result};

/// Where a scenario lies that does not say.
pub(super) static USUAL_FRAME: LazyLock<LocalFrame> = LazyLock::new(|| LocalFrame::at(0.0, 0.0));
/// The address of an RTI inside this process.
pub(super) const LOCAL: &str = "local";
/// How often one run is tried in one federation.
pub(super) const ATTEMPTS: usize = 3;
/// The least time that an RTI is given to start.
const STARTUP: Duration = Duration::from_secs(60);

type Federated<T> = std::result::Result<T, FederationError>;

/// An RTI that is ours to run. Several federations may share it.
enum OwnRti {
    Embedded(Rti),
    Started(Box<Mutex<StartedRti>>),
}

pub(super) struct Site {
    pub(super) settings: Settings,
    // Dropped in this order, so that each can still resign.
    controller: Option<Controller>,
    simulator: Option<Process>,
    rti: Option<Arc<OwnRti>>,
    start_simulator: Option<Vec<String>>,
    load_command: Option<Vec<String>>,
    /// Of the simulator and of loading.
    log: PathBuf,
}

fn words(option: &str, command: &Option<String>) -> Result<Option<Vec<String>>> {
    let split = |command: &String| {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        words.ok_or_else(|| {
            Error::input(format!(
                "{option} needs a program and its arguments, with every quote closed"
            ))
        })
    };
    command.as_ref().map(split).transpose()
}

fn supervised(error: SupervisionError) -> FederationError {
    if error.is_bad_input { FederationError::input(error) } else { FederationError::failure(error) }
}

impl Site {
    /// Starts the programs that the options name, for each federation.
    pub(super) fn open(options: &HlaOptions, all: Vec<Settings>) -> Result<Vec<Self>> {
        let start_simulator = words("--start-simulator", &options.start_simulator)?;
        let load_command = words("--load-command", &options.load_command)?;
        let is_local = options.addresses.iter().any(|address| address == LOCAL);
        let rti = match words("--start-rti", &options.start_rti)? {
            Some(_) if is_local || options.addresses.len() > 1 => {
                return Err(Error::input(
                    "--start-rti starts one RTI; give its address with one --hla, or none",
                ));
            }
            Some(command) => {
                let launch = Launch { command, log: options.logs.join("rti.log") };
                let startup = all[0].connection.patience.max(STARTUP);
                let rti = StartedRti::start(launch, options.addresses.first().cloned(), startup);
                Some(OwnRti::Started(Box::new(rti.map_err(supervised).map_err(failed)?.into())))
            }
            None if is_local => {
                let rti = Rti::start(&RtiOptions::default()).map_err(Error::failure)?;
                tracing::info!("the RTI is listening on {}", rti.address());
                Some(OwnRti::Embedded(rti))
            }
            None => None,
        };
        let (rti, is_alone) = (rti.map(Arc::new), all.len() == 1);
        let open = |(number, settings): (usize, Settings)| {
            let mut site = Self {
                rti: rti.clone().filter(|_| !is_local || settings.connection.address == LOCAL),
                settings,
                controller: None,
                simulator: None,
                start_simulator: start_simulator.clone(),
                load_command: load_command.clone(),
                log: options.logs.join(if is_alone {
                    "simulator.log".to_owned()
                } else {
                    format!("simulator-{number}.log")
                }),
            };
            site.start().map(|()| site).map_err(failed)
        };
        (1..).zip(all).map(open).collect()
    }

    fn started_rti(&self) -> Option<MutexGuard<'_, StartedRti>> {
        match self.rti.as_deref()? {
            OwnRti::Started(rti) => Some(rti.lock().unwrap_or_else(PoisonError::into_inner)),
            OwnRti::Embedded(_) => None,
        }
    }

    fn start(&mut self) -> Federated<()> {
        let own = match self.rti.as_deref() {
            Some(OwnRti::Embedded(rti)) => Some(rti.address()),
            _ => self.started_rti().map(|it| it.address().to_owned()),
        };
        let address = &mut self.settings.connection.address;
        *address = own.unwrap_or(address.clone());
        if let Some(command) = &self.start_simulator {
            let launch = Launch { command: self.filled(command, &[]), log: self.log.clone() };
            self.simulator = Some(Process::start("the simulator", &launch).map_err(supervised)?);
        }
        Ok(())
    }

    fn filled(&self, command: &[String], more: &[(&str, &str)]) -> Vec<String> {
        let usual = [
            ("{rti}", &*self.settings.connection.address),
            ("{federation}", &self.settings.federation),
        ];
        let fill = |word: &String| {
            usual
                .iter()
                .chain(more)
                .fold(word.clone(), |word, (key, value)| word.replace(key, value))
        };
        command.iter().map(fill).collect()
    }

    /// After a failure, starts the RTI again if it has ended, and the simulator in any case, since
    /// it may be stuck. Those that are not ours to run are left alone.
    pub(super) fn recover(&mut self) -> Federated<()> {
        (self.controller, self.simulator) = (None, None);
        self.started_rti().map_or(Ok(()), |mut rti| rti.revive()).map_err(supervised)?;
        self.start()
    }

    /// A controller, once the scenario with this name and seed is loaded, if there is one, and
    /// these entities are there.
    pub(super) fn gather(
        &mut self,
        load: Option<(&str, u64)>,
        awaited: &[&str],
    ) -> Federated<Controller> {
        let mut controller =
            self.controller.take().map_or_else(|| Controller::join(&self.settings), Ok)?;
        controller.await_simulator(&mut || self.simulator.as_mut()?.ending())?;
        let (scenario, seed) = load.unwrap_or_default();
        let run_command = || self.load(scenario, seed);
        let command =
            self.load_command.as_ref().map(|_| &run_command as &dyn Fn() -> Federated<()>);
        controller.gather(load.map(|_| Loading { scenario, seed, command }), awaited)?;
        Ok(controller)
    }

    /// Keeps a controller whose run has gone well for the next one.
    pub(super) fn keep(&mut self, controller: Controller) {
        self.controller = Some(controller);
    }

    fn load(&self, scenario: &str, seed: u64) -> Federated<()> {
        // The name may come from a recording, and must not become an option of the user's program.
        if scenario.starts_with('-') {
            return Err(FederationError::input(format!(
                "a scenario's name cannot start with a dash, as {scenario:?} does"
            )));
        }
        let template = self.load_command.as_deref().unwrap_or_default();
        let words =
            self.filled(template, &[("{seed}", &seed.to_string()), ("{scenario}", scenario)]);
        let spawn = || {
            self.log.parent().map_or(Ok(()), fs::create_dir_all)?;
            let log = File::options().create(true).append(true).open(&self.log)?;
            Command::new(&words[0])
                .args(&words[1..])
                .stdin(Stdio::null())
                .stdout(log.try_clone()?)
                .stderr(log)
                .spawn()
        };
        let mut child = spawn().map_err(|error| {
            FederationError::input(format!("cannot run --load-command, `{}`: {error}", words[0]))
        })?;
        let (began, patience) = (Instant::now(), self.settings.connection.patience);
        let cause = loop {
            match child.try_wait().map_err(FederationError::failure)? {
                Some(status) if status.success() => return Ok(()),
                Some(status) => break format!("failed ({status})"),
                None if began.elapsed() > patience => {
                    // These fail only if it has ended meanwhile.
                    let _ = child.kill().and_then(|()| child.wait());
                    break format!("took over {} s", patience.as_secs_f64());
                }
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        };
        Err(FederationError::failure(format!("--load-command {cause}; see {}", self.log.display())))
    }
}
