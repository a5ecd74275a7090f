//! `drillmaster record`: records a live exercise.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use crate::exercise::Recorder;
use crate::hla::{HlaOptions, listen};
use crate::{Error, Result};
use clap::Args;
use drillmaster_link::dis::{DisSettings, Network, address};
use drillmaster_link::exercise::{Exercise, Sampling};
use drillmaster_world::LocalFrame;

use super::console;
use super::convert::origin;
use super::dis_options::DisArguments;
use super::hla_options::{HlaArguments, MappingArgument};
use super::stopping::StopSignal;
use super::times::duration;

/// Writes to the files in a second of the exercise.
const WRITES_PER_SECOND: f64 = 10.0;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The track CSV file to write, or a folder for a tracks.csv
    #[arg(long, value_name = "FILE.csv")]
    out: PathBuf,
    /// Write over an earlier recording
    #[arg(long)]
    replace: bool,
    /// Stop after this long: seconds, or with a unit as in "2 min" [default: at Ctrl-C]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    duration: Option<f64>,
    /// Stop when the exercise has been heard, and then silent for this long
    #[arg(long, value_name = "TIME", value_parser = duration)]
    until_silent: Option<f64>,
    /// The time between the rows that dead reckoning adds [default: 0.5 s; over HLA 1 s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    interval: Option<f64>,
    /// The place on earth of x = 0, y = 0 [default: the earliest position]
    #[arg(long, value_name = "LAT,LON", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<LocalFrame>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Listen for DIS at this address or multicast group [default: 127.0.0.1:3000]
    #[arg(long, visible_alias = "listen", value_name = "ADDR", value_parser = address)]
    dis: Option<SocketAddr>,
    #[command(flatten)]
    dis_options: DisArguments,
    #[command(flatten)]
    mapping: MappingArgument,
    #[command(flatten)]
    hla: HlaArguments,
    /// The seed of the scenario that --load names
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "HLA")]
    seed: u64,
}

impl Arguments {
    fn join(&self, hla: &HlaOptions) -> Result<Box<dyn Exercise>> {
        self.hla.require_address(hla)?;
        if hla.has_address() {
            return match self.dis.is_none() && self.dis_options == DisArguments::default() {
                true => listen(hla, self.seed),
                false => {
                    Err(Error::input("a recording is of DIS or of HLA; drop the options of one"))
                }
            };
        }
        let network = Network { listen: self.dis, ..Network::default() };
        Ok(Box::new(self.dis_options.join(DisSettings { network, ..DisSettings::default() })?))
    }

    fn tracks_path(&self) -> Result<PathBuf> {
        let path = match self.out.extension().filter(|_| !self.out.is_dir()) {
            None => self.out.join("tracks.csv"),
            Some(ending) if ending.eq_ignore_ascii_case("csv") => self.out.clone(),
            Some(_) => {
                return Err(Error::input(format!(
                    "cannot record to {}: name a .csv file or a folder, and `convert` it \
                     afterward; --capture FILE.pcap keeps the traffic itself",
                    self.out.display()
                )));
            }
        };
        // An exercise cannot be had again.
        let is_precious =
            |path: &&Path| !self.replace && path.metadata().is_ok_and(|it| it.len() > 0);
        match self.dis_options.capture.as_deref().into_iter().chain([&*path]).find(is_precious) {
            Some(old) => Err(Error::input(format!(
                "{} exists; name another file, or add --replace",
                old.display()
            ))),
            None => Ok(path.clone()),
        }
    }
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    let path = arguments.tracks_path()?;
    let hla = arguments.hla.options(arguments.mapping.load()?, path.parent().unwrap_or(&path));
    // Joining a federation can take long, and Ctrl-C should end that at once.
    let early = (!hla.has_address()).then(StopSignal::catch);
    let mut exercise = arguments.join(&hla)?;
    let stop = early.unwrap_or_else(StopSignal::catch);
    let mut sampling = Sampling::default();
    sampling.interval =
        arguments.interval.unwrap_or(if hla.has_address() { 1.0 } else { sampling.interval });
    let is_managed = hla.load.is_some() && !hla.is_real_time;
    let writes_per_second =
        if is_managed { (1.0 / sampling.interval).max(1.0) } else { WRITES_PER_SECOND };
    let mut recorder = Recorder::start(&mut *exercise, &path, sampling, arguments.origin)?;
    if hla.has_address() {
        tracing::info!("recording the federation");
    }
    let end = arguments.duration.unwrap_or(f64::INFINITY);
    let patience = arguments.until_silent.unwrap_or(f64::INFINITY);
    let (status, mut last_heard) = (console::status_line(), f64::INFINITY);
    for writes in 1u64.. {
        let time = (writes as f64 / writes_per_second).min(end);
        if recorder.advance(time)? {
            last_heard = time;
        }
        let is_over = hla.has_address() && recorder.is_over();
        if time >= end || is_over || time - last_heard >= patience || stop.has_come() {
            break;
        } else if time.fract() == 0.0 && !status.is_hidden() {
            let so_far = recorder.summary();
            let (entities, states) = (so_far.entities, so_far.states);
            status.set_message(format!("{entities} entities, {states} states; Ctrl-C stops"));
        }
    }
    status.finish_and_clear();
    let summary = recorder.finish()?;
    if arguments.json { console::print_json(&summary) } else { console::print(summary) }
}
