//! The calls of one session: connecting, creating and joining, and the way to all other services.

use std::collections::btree_map::Entry;
use std::fmt;
use std::sync::{Arc, Mutex};

use prost::Message;

use super::federation::{FederateId, Federation};
use super::modules::merged;
use super::outcome::{Reply, Result, exception, handle, raise, response};
use super::{MOST_FEDERATIONS, Server};
use crate::hla::federate::TimeType;
use crate::hla::fom::Fom;
use crate::hla::protocol::calls::{Call, CallRequest, JoinWithName, Joined, Membership};
use crate::hla::protocol::values::Module;
use crate::hla::session::{Outbox, lock};

/// The federate at the other end of a session.
pub(super) struct Caller {
    outbox: Arc<Outbox>,
    is_connected: bool,
    place: Option<Place>,
}

struct Place {
    federation: Arc<Mutex<Federation>>,
    id: FederateId,
    /// For the log.
    title: String,
}

impl Caller {
    pub(super) fn new(outbox: Arc<Outbox>) -> Self {
        Self { outbox, is_connected: false, place: None }
    }

    /// The encoded answer to an encoded call.
    pub(super) fn answer(&mut self, server: &Server, mut bytes: &[u8]) -> Vec<u8> {
        let request = CallRequest::decode(bytes);
        let field = prost::encoding::decode_key(&mut bytes).map_or(0, |(field, _)| field);
        let outcome = match request {
            Ok(CallRequest { call: Some(call) }) => self.serve(server, call),
            Ok(_) => raise("RTIinternalError", unsupported(field)),
            Err(error) => raise("RTIinternalError", format!("the call is garbled: {error}")),
        };
        if let Err(raised) = &outcome {
            tracing::debug!("{self}, call {field}: {}: {}", raised.name, raised.details);
        }
        response(field, outcome)
    }

    /// Lets out the answers and callbacks that the calls so far have caused.
    pub(super) fn flush(&self) {
        match &self.place {
            Some(place) => lock(&place.federation).flush(),
            None => self.outbox.flush(),
        }
    }

    /// Takes a federate that has not resigned out of its federation.
    pub(super) fn abandon(&mut self, cause: &str) {
        if let Some(place) = self.place.take() {
            tracing::warn!("{} is out, with its objects: {cause}", place.title);
            lock(&place.federation).remove(place.id, true);
        }
    }

    fn serve(&mut self, server: &Server, call: Call) -> Result<Reply> {
        match call {
            Call::Connect(_)
            | Call::ConnectWithCredentials(_)
            | Call::ConnectWithConfiguration(_)
            | Call::ConnectWithBoth(_) => {
                if std::mem::replace(&mut self.is_connected, true) {
                    return raise("AlreadyConnected", "the federate is connected already");
                }
            }
            Call::Disconnect(_) if self.place.is_some() => {
                return raise("FederateIsExecutionMember", "resign before disconnecting");
            }
            Call::Disconnect(_) => self.is_connected = false,
            _ if !self.is_connected => return raise("NotConnected", "connect first"),
            Call::Create(new) | Call::CreateWithTime(new) => {
                server.create(new.federation, None, vec![new.module], &new.time)?;
            }
            Call::CreateWithModules(new) | Call::CreateWithModulesAndTime(new) => {
                server.create(new.federation, None, new.modules.modules, &new.time)?;
            }
            Call::CreateWithMim(new) | Call::CreateWithMimAndTime(new) => {
                server.create(new.federation, Some(new.mim), new.modules.modules, &new.time)?;
            }
            Call::Destroy(name) => server.destroy(&name.text)?,
            Call::Join(join) | Call::JoinWithModules(join) => {
                let (kind, federation, modules) = (join.kind, join.federation, join.modules);
                let join = JoinWithName { name: String::new(), kind, federation, modules };
                return self.join(server, join);
            }
            Call::JoinWithName(join) | Call::JoinWithNameAndModules(join) => {
                return self.join(server, join);
            }
            call => {
                let outside = || exception("FederateNotExecutionMember", "join a federation first");
                let place = self.place.as_ref().ok_or_else(outside)?;
                let mut federation = lock(&place.federation);
                if !federation.has(place.id) {
                    return Err(outside());
                }
                let Call::Resign(action) = call else { return federation.serve(place.id, call) };
                federation.resign(place.id, action.value)?;
                tracing::debug!("{self} resigned");
                drop(federation);
                self.place = None;
            }
        }
        Ok(Reply::new())
    }

    fn join(&mut self, server: &Server, join: JoinWithName) -> Result<Reply> {
        if self.place.is_some() {
            return raise("FederateAlreadyExecutionMember", format!("{self} must resign first"));
        }
        let shared = lock(&server.federations).get(&join.federation).cloned();
        let shared = shared.ok_or_else(|| missing(&join.federation))?;
        let mut federation = lock(&shared);
        if federation.is_destroyed {
            return Err(missing(&join.federation));
        }
        let fom = merged(federation.fom.clone(), join.modules.modules, "FOM")?;
        let (id, name) = federation.admit(&join.name, self.outbox.clone())?;
        federation.fom = fom;
        let time = federation.time_type.name().to_owned();
        drop(federation);
        let title = format!("{name:?} of {:?}", join.federation);
        tracing::debug!("{title} joined");
        self.place = Some(Place { federation: shared, id, title });
        Ok(Joined { result: Membership { federate: handle(id), time } }.encode_to_vec())
    }
}

impl fmt::Display for Caller {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.place.as_ref().map_or("a federate", |place| &place.title))
    }
}

impl Server {
    fn create(
        &self,
        name: String,
        mim: Option<Module>,
        modules: Vec<Module>,
        time: &str,
    ) -> Result<()> {
        let exists = exception("FederationExecutionAlreadyExists", format!("{name} exists"));
        if lock(&self.federations).contains_key(&name) {
            return Err(exists);
        }
        let known = if time.is_empty() { Some(TimeType::Float) } else { TimeType::named(time) };
        let Some(time_type) = known else {
            let details = format!("{time} is neither HLAfloat64Time nor HLAinteger64Time");
            return raise("CouldNotCreateLogicalTimeFactory", details);
        };
        // Reading a FOM takes a while, in which other federations go on.
        let fom = merged(merged(Fom::default(), Vec::from_iter(mim), "MIM")?, modules, "FOM")?;
        let mut federations = lock(&self.federations);
        if federations.len() >= MOST_FEDERATIONS {
            return raise("RTIinternalError", format!("there are {MOST_FEDERATIONS} federations"));
        }
        let Entry::Vacant(entry) = federations.entry(name) else { return Err(exists) };
        tracing::debug!("the federation {:?} is created", entry.key());
        entry.insert(Arc::new(Mutex::new(Federation::new(fom, time_type))));
        Ok(())
    }

    fn destroy(&self, name: &str) -> Result<()> {
        let mut federations = lock(&self.federations);
        let mut federation = lock(federations.get(name).ok_or_else(|| missing(name))?);
        if !federation.federates.is_empty() {
            return raise("FederatesCurrentlyJoined", format!("{name} still has federates"));
        }
        federation.is_destroyed = true;
        drop(federation);
        federations.remove(name);
        Ok(())
    }
}

fn missing(federation: &str) -> crate::hla::protocol::values::Exception {
    exception("FederationExecutionDoesNotExist", format!("there is no federation {federation}"))
}

fn unsupported(field: u32) -> String {
    let service = match field {
        13 | 14 => "listing federations",
        20..=22 => "synchronization points",
        23..=34 => "save and restore",
        40..=42 | 52..=55 | 66 | 67 => "directed interactions",
        44 | 46 | 133 | 134 => "update rates",
        73..=77 => "choice of transportation",
        78..=88 => "ownership management",
        105 => "retraction",
        109..=123 | 143..=155 => "data distribution management",
        156..=178 => "switches",
        _ => "such service",
    };
    format!("Drillmaster's RTI has no {service} (call {field})")
}
