//! `drillmaster convert`: rewrites a recording or a behavior.

use std::path::{Path, PathBuf};

use crate::exchange::are_behaviors;
use crate::exchange::convert_mapped;
use crate::{Error, Result, add_noise, read_recording, shuffle_names, write_recording};
use clap::{Args, ValueEnum};
use drillmaster_formats::{ReadOptions, read_merged};
use drillmaster_world::{Coordinates, Geodetic, LocalFrame};

use super::file_kinds::beginning;
use super::hla_options::MappingArgument;
use super::read_options::ReadArguments;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The recording, or several of different entities to merge; or a behavior: .drill, .xml of
    /// BehaviorTree.CPP, or .sbj of SimBionic
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The file to write: .csv, .geojson, .acmi or .pcap, with .gz or without; for a behavior .drill,
    /// .xml, .dot or .mmd
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Write over a recording that Drillmaster did not write
    #[arg(long)]
    replace: bool,
    /// The place on earth of x = 0, y = 0
    #[arg(long, value_name = "LAT,LON", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<LocalFrame>,
    /// Whether a CSV file gets x,y or lat,lon [default: as the source does]
    #[arg(long, value_enum, value_name = "KIND")]
    coordinates: Option<Kind>,
    /// Add normal noise of this standard deviation to x and y, and drop speeds and headings
    #[arg(long, value_name = "METERS", value_parser = meters)]
    noise: Option<f64>,
    /// Rename the entities E1, E2, ... in a random order, and drop what their behaviors logged
    #[arg(long)]
    shuffle_names: bool,
    /// The seed of the noise and of the order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    mapping: MappingArgument,
    #[command(flatten)]
    reading: ReadArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Meters,
    Geographic,
}

pub(super) fn origin(text: &str) -> Result<LocalFrame, &'static str> {
    let place = || {
        let (lat, lon) = text.split_once(',')?;
        Some(Geodetic::new(lat.trim().parse().ok()?, lon.trim().parse().ok()?, 0.0))
    };
    let place = place().filter(|place| place.is_valid());
    place.map(LocalFrame::new).ok_or("expected a latitude and a longitude, as in 59.91,10.75")
}

fn meters(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('m').trim_end().parse().ok();
    number.filter(|it| (0.0..=1e4).contains(it)).ok_or("expected meters from 0 to 10000, as in 0.3")
}

fn behavior(arguments: &Arguments) -> Result<()> {
    let Arguments { inputs, output, origin, coordinates, noise, shuffle_names, .. } = arguments;
    let [input] = &inputs[..] else {
        return Err(Error::input("give one behavior at a time; only recordings can be merged"));
    };
    if origin.is_some() || coordinates.is_some() || noise.is_some() || *shuffle_names {
        let options = "--origin, --coordinates, --noise and --shuffle-names";
        return Err(Error::input(format!("{options} are for recordings, not for behaviors")));
    }
    for note in convert_mapped(input, output, arguments.mapping.load()?.as_ref())? {
        tracing::warn!("{note}");
    }
    Ok(())
}

/// Whether `output` is somebody's recording, and only came last in a list such as `*.csv`.
fn is_original(output: &Path, inputs: &[PathBuf], options: &ReadOptions) -> bool {
    let is_csv = |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    is_csv(output)
        && inputs.iter().all(|input| is_csv(input) && input != output)
        && beginning(output).is_some_and(|text| !text.starts_with("# drillmaster tracks"))
        && read_recording(output, options).is_ok()
}

pub(crate) fn run(arguments: Arguments) -> Result<()> {
    if arguments.inputs.iter().any(|input| are_behaviors(input, &arguments.output)) {
        return behavior(&arguments);
    }
    let options = arguments.reading.options();
    if !arguments.replace && is_original(&arguments.output, &arguments.inputs, &options) {
        return Err(Error::input(format!(
            "the last name is the file to write, and {} is a recording; name another file after it, or add --replace",
            arguments.output.display()
        )));
    }
    let mut recording = read_merged(&arguments.inputs, &options)?;
    if let Some(frame) = arguments.origin {
        if let Some(Geodetic { lat, lon, .. }) = recording.frame.map(|own| own.origin())
            && !frame.reaches(lat, lon)
        {
            return Err(Error::input(format!(
                "the recording lies at {lat:.4}, {lon:.4}, too far from --origin; name a nearer place"
            )));
        }
        recording = recording.reframed(frame);
    }
    recording.coordinates = match arguments.coordinates {
        Some(Kind::Meters) => Coordinates::Meters,
        Some(Kind::Geographic) if recording.frame.is_none() => {
            return Err(Error::input("the recording has no place on earth; add --origin LAT,LON"));
        }
        Some(Kind::Geographic) => Coordinates::Geographic,
        None => recording.coordinates,
    };
    if let Some(deviation) = arguments.noise {
        add_noise(&mut recording, deviation, arguments.seed);
    }
    if arguments.shuffle_names {
        shuffle_names(&mut recording, arguments.seed);
    }
    write_recording(&arguments.output, &recording)
}
