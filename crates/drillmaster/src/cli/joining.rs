//! The options with which `run` puts a scenario's entities into an exercise.

use std::net::SocketAddr;
use std::path::Path;

use crate::exercise::{Member, SPEEDS, Settings};
use crate::hla::{self, HlaOptions};
use crate::{Error, Result, Running, Scenario};
use clap::Args;
use drillmaster_link::dis::{Version, address};
use drillmaster_link::exercise::Exercise;
use drillmaster_world::LocalFrame;

use super::convert::origin;
use super::dis_options::DisArguments;

/// Flatten this last into a command's arguments, because it starts a heading in the help.
#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Taking part in an exercise")]
pub(super) struct JoiningArguments {
    /// Send our entities over DIS to this address or multicast group; repeats
    #[arg(long, value_name = "ADDR", value_parser = address)]
    dis: Vec<SocketAddr>,
    /// Listen for DIS here; without --dis, those on this machine who send to it are answered
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// The version of DIS to send, 6 or 7 [default: 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(6..=7))]
    dis_version: Option<u8>,
    #[command(flatten)]
    dis_options: DisArguments,
    /// Our site and application, as in 1.4800
    #[arg(long, value_name = "SITE.APPLICATION", value_parser = application)]
    application: Option<(u16, u16)>,
    /// Run this many times as fast as real time
    #[arg(long, value_name = "FACTOR", value_parser = speed)]
    speed: Option<f64>,
    /// Stand frozen until the exercise is started
    #[arg(long)]
    wait_for_start: bool,
    /// The place on earth of a scenario that has no `origin`
    #[arg(long, value_name = "LAT,LON", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<LocalFrame>,
    /// Join no exercise, even if the scenario names one
    #[arg(long, conflicts_with_all = ["dis", "listen"])]
    pub(super) offline: bool,
}

fn application(text: &str) -> Result<(u16, u16), &'static str> {
    let number = |text: &str| text.parse().ok().filter(|number| (1..u16::MAX).contains(number));
    let both = text.split_once('.').and_then(|(site, rest)| number(site).zip(number(rest)));
    both.ok_or("write two numbers from 1 to 65534, as in 1.4800")
}

pub(super) fn speed(text: &str) -> Result<f64, String> {
    let speed = text.parse().ok().filter(|speed| SPEEDS.contains(speed));
    speed.ok_or_else(|| format!("write a number from {} to {}", SPEEDS.start(), SPEEDS.end()))
}

impl JoiningArguments {
    /// Starts a run in the exercise that these options or the scenario name, if there is one.
    /// `obstacle` is another option that was given, and that an exercise rules out.
    pub(super) fn start(
        &self,
        path: &Path,
        scenario: &Scenario,
        seed: u64,
        obstacle: Option<&str>,
        federation: Option<&HlaOptions>,
    ) -> Result<Option<(Member, Running)>> {
        let mut settings = Settings::load(path, scenario)?;
        if self.offline || !self.names_exercise() && settings.dis.is_none() && federation.is_none()
        {
            return match self.offline || *self == Self::default() {
                true => Ok(None),
                false => Err(Error::input("these options are for an exercise; add --dis ADDR")),
            };
        }
        if let Some(option) = obstacle {
            let message =
                format!("{option} cannot be used in an exercise; drop it, or run --offline");
            return Err(Error::input(message));
        }
        if let Some(own) = self.application {
            (settings.application.site, settings.application.application) = own;
        }
        settings.speed = self.speed.unwrap_or(settings.speed);
        settings.waits_for_start |= self.wait_for_start;
        let exercise = match federation {
            Some(_)
                if self.names_exercise()
                    || self.dis_version.is_some()
                    || self.dis_options != DisArguments::default() =>
            {
                return Err(Error::input(
                    "a run joins either DIS or HLA; drop the options for one of them",
                ));
            }
            Some(options) => hla::publish(options, settings.speed)?,
            None => self.join(&settings)?,
        };
        Member::start(exercise, scenario, settings, self.origin, seed).map(Some)
    }

    /// The speed of a run that controls a federation's entities, or none for one that is offline.
    pub(super) fn beside_tasking(&self) -> Result<Option<Option<f64>>> {
        match self.offline || *self == (Self { speed: self.speed, ..Self::default() }) {
            true => Ok((!self.offline).then_some(self.speed)),
            false => Err(Error::input(
                "of the options for an exercise, only --speed goes with --hla; add --publish to bring entities of our own",
            )),
        }
    }

    fn names_exercise(&self) -> bool {
        !self.dis.is_empty() || self.listen.is_some()
    }

    fn join(&self, settings: &Settings) -> Result<Box<dyn Exercise>> {
        let mut dis = settings.dis.clone().unwrap_or_default();
        (dis.member, dis.speed) = (Some(settings.application), settings.speed);
        if !self.dis.is_empty() {
            // Where the scenario listens and whether it broadcasts went with its own addresses.
            dis.network = Default::default();
            dis.network.send.clone_from(&self.dis);
        }
        dis.network.listen = self.listen.or(dis.network.listen);
        if let Some(version) = self.dis_version {
            dis.version = if version == 6 { Version::Six } else { Version::Seven };
        }
        Ok(Box::new(self.dis_options.join(dis)?))
    }
}
