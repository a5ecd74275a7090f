//! Running a scenario in a DIS or HLA exercise, at an address that the user gave in the page.
//!
//! The exercise has a thread, which owns the real world and hands the session a fork after each
//! step. An act is tried on that fork at once, and then done to the real world before its next step.

use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, Weak};

use drillmaster_link::dis::{DisExercise, Network, address};
use drillmaster_sim::Simulation;
use drillmaster_studio::Refusal;
use serde::Deserialize;
use serde_json::{Value, json};

use super::acts::Act;
use super::live::Live;
use super::session::Session;
use super::sources::{Sources, Texts};
use super::{Shared, lock, spawn};
use crate::exercise::{Member, Settings};
use crate::hla::{self, HlaOptions};
use crate::{Changes, Error, Result, Run, read_text};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Request {
    protocol: Protocol,
    /// Where to send to; for DIS it may be empty.
    address: String,
    #[serde(default)]
    listen: String,
    #[serde(default)]
    is_broadcast: bool,
    #[serde(default)]
    federation: String,
    /// The scenario that the other simulator is to load.
    #[serde(default)]
    load: String,
    #[serde(default)]
    unsaved: Texts,
    seed: Option<u64>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Protocol {
    Dis,
    /// With entities of our own.
    HlaPublish,
    /// In charge of a simulator's entities.
    HlaControl,
}

/// The session's end of an exercise.
pub(super) struct Link {
    /// Those that the real world has yet to get.
    pub(super) acts: Vec<Act>,
    place: String,
    is_leaving: bool,
    /// Set once it has been left; with the run, unless none could be kept.
    end: Option<Option<Run>>,
}

impl Link {
    pub(super) fn is_over(&self) -> bool {
        self.end.is_some()
    }

    pub(super) fn leave(&mut self) {
        self.is_leaving = true;
    }

    pub(super) fn remark(&self) -> String {
        format!("{} the exercise at {}", if self.is_over() { "Left" } else { "In" }, self.place)
    }

    pub(super) fn result(&self) -> Result<&Run> {
        let run = self.end.as_ref().and_then(Option::as_ref);
        run.ok_or_else(|| Error::input("leave the exercise first, and then save its run"))
    }
}

/// What a scenario's file suggests, for the user to confirm. No name in it is looked up.
pub(super) fn addresses(path: &str) -> Result<Value, Refusal> {
    let file = toml::from_str::<Value>(&read_text(Path::new(path))?).unwrap_or_default();
    let (dis, hla) = (&file["exercise"]["dis"], &file["hla"]);
    let first = |value: &Value| value.as_str().or(value[0].as_str()).unwrap_or_default().to_owned();
    let (protocol, address) = match first(&hla["address"]) {
        address if address.is_empty() => ("dis", first(&dis["send"])),
        address => (if hla["publish"] == true { "hlaPublish" } else { "hlaControl" }, address),
    };
    Ok(json!({
        "protocol": protocol,
        "address": address,
        "listen": first(&dis["listen"]),
        "isBroadcast": dis["broadcast"] == true,
        "federation": first(&hla["federation"]),
        "load": first(&hla["load"]),
    }))
}

/// Returns once the exercise has been joined, or has refused.
pub(super) fn join(session: &Shared, path: &str, request: Request) -> Result<(), Refusal> {
    if request.unsaved.contains_key(path) {
        return Err(Refusal::input(format!(
            "save {path} first; an exercise runs it as it is on disk"
        )));
    }
    let changes =
        Changes { is_outside: request.protocol == Protocol::HlaControl, ..Changes::default() };
    let sources = Sources::load(path, request.unsaved.clone(), changes)?.into();
    let (joined, outcome) = channel();
    let place = [&request.address, &request.listen]
        .map(|it| it.trim())
        .into_iter()
        .find(|it| !it.is_empty());
    let mut attendant = Attendant {
        session: Arc::downgrade(session),
        sources,
        place: place.ok_or(Refusal::input("give the address of the exercise"))?.to_owned(),
        joined: Some(joined),
        generation: 0,
    };
    spawn(move || {
        let (run, result) =
            attendant.take_part(&request).unwrap_or_else(|error| (None, Err(error)));
        attendant.finish(run, result);
    })?;
    Ok(outcome.recv().map_err(Refusal::failure)??)
}

/// The exercise's end of a session.
struct Attendant {
    session: Weak<Mutex<Session>>,
    sources: Arc<Sources>,
    place: String,
    /// Until the first state has been shown.
    joined: Option<Sender<Result<()>>>,
    /// The session's, for as long as it shows this exercise.
    generation: u64,
}

impl Attendant {
    fn take_part(&mut self, request: &Request) -> Result<(Option<Run>, Result<()>)> {
        let (sources, seed) = (self.sources.clone(), request.seed.unwrap_or(1));
        let path = Path::new(&sources.path);
        if request.protocol == Protocol::HlaControl {
            let options = hla_options(request, path)?;
            let attend = &mut |world: &mut Simulation| self.attend(world);
            return Ok(
                match hla::run_attended(path, &sources.changes, &options, (seed, None), attend) {
                    Ok(run) => (Some(run), Ok(())),
                    Err(cut) => (cut.so_far.map(|it| *it), Err(cut.error)),
                },
            );
        }
        let settings = Settings::load_without_addresses(path, &sources.written)?;
        let exercise = match request.protocol {
            Protocol::Dis => Box::new(join_dis(request, &settings)?),
            _ => hla::publish(&hla_options(request, path)?, settings.speed)?,
        };
        let (mut member, mut running) =
            Member::start(exercise, &sources.written, settings, None, seed)?;
        let mut result = Ok(());
        while self.attend(&mut running.simulation)
            && result.is_ok()
            && !member.is_over()
            && !running.has_ended()
        {
            result = member.step(&mut running);
        }
        let mut run = running.result();
        result = result.and_then(|()| member.leave(&mut running));
        member.sum_up(&mut run);
        Ok((Some(run), result))
    }

    /// Comes between steps. Returns whether to go on.
    fn attend(&mut self, world: &mut Simulation) -> bool {
        let Some(session) = self.session.upgrade() else { return false };
        let mut session = lock(&session);
        if let Some(joined) = self.joined.take() {
            world.trace_all();
            let link =
                Link { acts: Vec::new(), place: self.place.clone(), is_leaving: false, end: None };
            session.restart(Live::of(world.clone(), self.sources.clone(), Some(link)));
            session.set_playing(true);
            session.source.seek(f64::INFINITY);
            self.generation = session.generation();
            return joined.send(Ok(())).is_ok();
        }
        let is_ours = session.generation() == self.generation;
        let Some(live) = session.source.as_live().filter(|_| is_ours) else { return false };
        let Some(link) = &mut live.link else { return false };
        let goes_on = !link.is_leaving;
        for act in std::mem::take(&mut link.acts) {
            if let Err(error) = act.apply(world, &mut self.sources) {
                live.problem = Some(error.to_string());
            }
        }
        live.timeline.follow(world, &self.sources);
        if live.timeline.shows_head() {
            // The present cannot stand still, so a view that an act has brought there plays.
            let plays = live.passes_breakpoints();
            session.set_playing(plays);
        }
        session.touch();
        goes_on
    }

    fn finish(self, run: Option<Run>, result: Result<()>) {
        if let Some(joined) = self.joined {
            let ended = || Error::input("the exercise ended before it began");
            _ = joined.send(Err(result.err().unwrap_or_else(ended)));
            return;
        }
        let Some(session) = self.session.upgrade() else { return };
        let mut session = lock(&session);
        let is_ours = session.generation() == self.generation;
        if let Some(live) = session.source.as_live().filter(|_| is_ours) {
            live.problem = result.err().map(|error| format!("The exercise was lost: {error}"));
            live.link.iter_mut().zip([run]).for_each(|(link, run)| link.end = Some(run));
            session.touch();
        }
    }
}

fn join_dis(request: &Request, settings: &Settings) -> Result<DisExercise> {
    let given = |text: &str| {
        let found = (!text.trim().is_empty()).then(|| address(text.trim()));
        found.transpose().map_err(|cause| Error::input(format!("cannot use `{text}`: {cause}")))
    };
    let mut dis = settings.dis.clone().unwrap_or_default();
    (dis.member, dis.speed) = (Some(settings.application), settings.speed);
    dis.network = Network {
        send: given(&request.address)?.into_iter().collect(),
        listen: given(&request.listen)?,
        is_broadcast: request.is_broadcast,
        ..dis.network
    };
    DisExercise::join(dis).map_err(Error::input)
}

/// No file can name a program to start, and the page does not either.
fn hla_options(request: &Request, path: &Path) -> Result<HlaOptions> {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|it| !it.is_empty());
    let address =
        given(&request.address).ok_or_else(|| Error::input("give the address of the RTI"))?;
    Ok(HlaOptions {
        addresses: vec![address],
        federations: given(&request.federation).into_iter().collect(),
        publishes: request.protocol == Protocol::HlaPublish,
        load: given(&request.load).filter(|_| request.protocol == Protocol::HlaControl),
        ..HlaOptions::default().over_scenario(path)?
    })
}
