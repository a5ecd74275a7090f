//! A federate over the HLA 4 Federate Protocol.
//!
//! Calls that set things up wait for their answers. Those of every time step (`update`, `send`,
//! `delete`, the requests for updates and `request_advance`) are pipelined: they leave at once, and
//! an exception that one raises is returned by a later call, at the latest by [`Federate::sync`].
//! Callbacks wait in a queue for [`Federate::next_callback`]. No wait is without a limit.

mod calls;
mod objects;
mod time;
mod types;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

pub use types::{
    Advance, AttributeHandle, Callback, ClassHandle, ConnectOptions, FederateHandle,
    InteractionHandle, ObjectHandle, ParameterHandle, RtiError, TimeType,
};

pub use super::fom::{Module as FomModule, Order};
use super::protocol::calls::{self as wire, Answer, Call};
use super::protocol::values::{Empty, File, Module, Modules, Number, Source, Text};
use super::session::Client;

type Result<T> = std::result::Result<T, RtiError>;

/// The resign action "cancel acquisitions, delete objects, divest the rest".
const LEAVE_NOTHING: i32 = 4;

/// One connection to an RTI. Dropping it resigns and disconnects.
pub struct Federate {
    session: Client,
    options: ConnectOptions,
    /// What each call that is still unanswered was to do, by its sequence number.
    unanswered: BTreeMap<u32, &'static str>,
    /// The first exception of a pipelined call that has not been reported yet.
    refusal: Option<RtiError>,
    callbacks: VecDeque<Callback>,
    /// The federation that is joined, and whether this federate created it.
    joined: Option<(String, bool)>,
    reserved: BTreeSet<String>,
    /// The outcome of the request that is being waited for, which comes as a callback.
    confirmed: Option<bool>,
    time_type: TimeType,
    time: f64,
    is_advancing: bool,
}

impl Federate {
    /// Opens a session with the RTI.
    pub fn connect(options: &ConnectOptions) -> Result<Self> {
        let mut federate = Self {
            session: Client::open(options)?,
            options: options.clone(),
            unanswered: BTreeMap::new(),
            refusal: None,
            callbacks: VecDeque::new(),
            joined: None,
            reserved: BTreeSet::new(),
            confirmed: None,
            time_type: TimeType::Float,
            time: 0.0,
            is_advancing: false,
        };
        federate.call("connect", Call::Connect(Empty {}))?;
        Ok(federate)
    }

    /// Creates a federation. Gives `false` if there already is one of that name. A module with
    /// the word `MIM` in its name takes the place of the standard MIM.
    pub fn create(&mut self, name: &str, modules: &[FomModule], time: TimeType) -> Result<bool> {
        let (federation, time) = (name.to_owned(), time.name().to_owned());
        let mim = modules.iter().find(|module| is_mim(module)).map(module);
        let modules = without_mim(modules);
        let call = match mim {
            Some(mim) => {
                Call::CreateWithMimAndTime(wire::CreateWithMim { federation, modules, mim, time })
            }
            None => Call::CreateWithModulesAndTime(wire::Create { federation, modules, time }),
        };
        match self.call("create the federation", call) {
            Err(error) if error.is("FederationExecutionAlreadyExists") => Ok(false),
            answer => answer.map(|_| true),
        }
    }

    /// Joins a federation and adds `modules` to its FOM. With an empty `name` the RTI picks one.
    pub fn join(&mut self, federation: &str, name: &str, modules: &[FomModule]) -> Result<()> {
        let (kind, modules) = ("Drillmaster".to_owned(), without_mim(modules));
        let joined = Some((federation.to_owned(), false));
        let (federation, name) = (federation.to_owned(), name.to_owned());
        let call = if name.is_empty() {
            Call::JoinWithModules(wire::Join { kind, federation, modules })
        } else {
            Call::JoinWithNameAndModules(wire::JoinWithName { name, kind, federation, modules })
        };
        let Some(Answer::JoinWithModules(answer) | Answer::JoinWithNameAndModules(answer)) =
            self.call("join the federation", call)?
        else {
            return Err(self.garbled("its answer to joining"));
        };
        (self.joined, self.time) = (joined, 0.0);
        self.time_type = TimeType::named(&answer.result.time).ok_or_else(|| {
            RtiError::Settings(format!(
                "the federation counts time as {}; create it with HLAfloat64Time or \
                 HLAinteger64Time",
                answer.result.time
            ))
        })?;
        Ok(())
    }

    /// Joins a federation, creating it if need be. One created so is destroyed on resigning,
    /// unless others are still in it.
    pub fn create_and_join(
        &mut self,
        federation: &str,
        name: &str,
        modules: &[FomModule],
        time: TimeType,
    ) -> Result<()> {
        let mut tries = 0;
        loop {
            let created = self.create(federation, modules, time)?;
            match self.join(federation, name, if created { &[] } else { modules }) {
                // Its last federate destroyed it between the two calls.
                Err(error) if error.is("FederationExecutionDoesNotExist") && tries < 3 => {
                    tries += 1
                }
                Err(error) => return Err(error),
                Ok(()) => {
                    self.joined = Some((federation.to_owned(), created));
                    return Ok(());
                }
            }
        }
    }

    /// Leaves the federation, and deletes this federate's objects.
    pub fn resign(&mut self) -> Result<()> {
        self.call("resign", Call::Resign(Number { value: LEAVE_NOTHING }))?;
        self.callbacks.clear();
        self.reserved.clear();
        self.is_advancing = false;
        match self.joined.take() {
            Some((federation, true)) => self.destroy(&federation).map(drop),
            _ => Ok(()),
        }
    }

    /// Destroys a federation. Gives `false` if it is in use or already gone.
    pub fn destroy(&mut self, federation: &str) -> Result<bool> {
        match self.call("destroy the federation", Call::Destroy(Text::from(federation))) {
            Err(error) if error.is("FederatesCurrentlyJoined") => Ok(false),
            Err(error) if error.is("FederationExecutionDoesNotExist") => Ok(false),
            answer => answer.map(|_| true),
        }
    }

    /// The next callback, waiting at most `wait` for it. Zero takes only what has arrived.
    pub fn next_callback(&mut self, wait: Duration) -> Result<Option<Callback>> {
        self.wait_until(wait, |federate| !federate.callbacks.is_empty())?;
        Ok(self.callbacks.pop_front())
    }

    /// Waits until every pipelined call has been answered.
    pub fn sync(&mut self) -> Result<()> {
        self.insist("the RTI to answer", |federate| federate.unanswered.is_empty())
    }

    /// How often the session has been resumed after a dropped connection.
    pub fn resumptions(&self) -> usize {
        self.session.resumptions()
    }
}

impl Drop for Federate {
    fn drop(&mut self) {
        // The session ends after these calls, whatever their answers.
        if let Some((federation, created)) = self.joined.take() {
            let _ = self.post("resign", Call::Resign(Number { value: LEAVE_NOTHING }));
            if created {
                let _ = self.post("destroy", Call::Destroy(Text { text: federation }));
            }
        }
        let _ = self.post("disconnect", Call::Disconnect(Empty {}));
    }
}

fn module(module: &FomModule) -> Module {
    let file = File { name: module.name.clone(), content: module.content.clone() };
    Module { source: Some(Source::File(file)) }
}

fn without_mim(modules: &[FomModule]) -> Modules {
    Modules { modules: modules.iter().filter(|module| !is_mim(module)).map(module).collect() }
}

fn is_mim(module: &FomModule) -> bool {
    let file = module.name.rsplit(['/', '\\']).next().unwrap_or_default();
    file.split(|letter: char| !letter.is_ascii_uppercase()).any(|word| word == "MIM")
}
