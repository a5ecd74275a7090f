//! What is fuzzed, from which seeds, and with which changes.

use std::path::Path;

use rand_chacha::ChaCha8Rng;

use crate::{bytes, packets, readers, text, wire};

/// What was read, or the refusal.
pub(crate) type Answer = Result<String, String>;

pub(crate) struct Target {
    pub(crate) name: &'static str,
    /// Whether a file of this name and text is a seed.
    pub(crate) takes: fn(&str, &str) -> bool,
    /// Makes one change, which may take from a second input.
    pub(crate) mutate: fn(&mut Vec<u8>, &[u8], &mut ChaCha8Rng),
    pub(crate) read: fn(&Path, &[u8]) -> Answer,
}

type Read = fn(&Path, &[u8]) -> Answer;

const fn of_text(name: &'static str, takes: fn(&str, &str) -> bool, read: Read) -> Target {
    Target { name, takes, mutate: text::mutate, read }
}

const fn of_any(name: &'static str, takes: fn(&str, &str) -> bool, read: Read) -> Target {
    Target { name, takes, mutate: text_or_bytes, read }
}

pub(crate) const TARGETS: &[Target] = &[
    of_text("language", |name, _| name.ends_with(".drill"), readers::language),
    of_any("recordings", is_recording, readers::recording),
    of_any(
        "maps",
        |name, _| ends_in(name, "geojson asc tif msdl.xml route.csv route.gpx"),
        readers::map,
    ),
    of_text("scenarios", |_, text| declares(text, "scenario"), readers::scenario),
    of_text("experiments", |_, text| declares(text, "experiment"), readers::experiment),
    of_text("learning", |name, _| name == "pair.csv", readers::learning),
    of_text("mappings", |_, text| declares(text, "mapping"), readers::mapping),
    of_text(
        "odds",
        |name, text| declares(text, "odds") || ends_in(name, "evidence.json runs.csv"),
        readers::odds,
    ),
    of_text("btcpp", |name, _| name.ends_with("btcpp.xml"), readers::import),
    of_text("simbionic", |name, _| name.ends_with("sbj"), readers::import),
    of_any("saves", |name, _| ends_in(name, "field.save checkpoint.jsonl"), readers::save),
    of_any("runtime-saves", |name, _| name == "runtime.save", readers::runtime_save),
    of_any("captures", |name, _| ends_in(name, "short.pcap pcapng dislog"), readers::recording),
    Target {
        name: "dis",
        takes: |name, _| name.ends_with("datagrams"),
        mutate: packets::mutate_datagrams,
        read: readers::datagrams,
    },
    of_text("foms", |_, text| text.contains("<objectModel"), readers::fom),
    Target {
        name: "rti",
        takes: |name, _| name == "rti.calls",
        mutate: packets::mutate_frames,
        read: wire::calls,
    },
    Target {
        name: "federate",
        takes: |name, _| name == "rti.callbacks",
        mutate: packets::mutate_frames,
        read: wire::callbacks,
    },
];

fn ends_in(name: &str, endings: &str) -> bool {
    endings.split(' ').any(|ending| name.ends_with(ending))
}

fn declares(text: &str, format: &str) -> bool {
    text.lines().any(|line| line == format!("{format} = 1"))
}

fn is_recording(name: &str, text: &str) -> bool {
    ends_in(name, "csv gz zip acmi gpx txt short.events.jsonl")
        && !name.contains("route")
        && !ends_in(name, "runs.csv")
        && text.len() < 5000
}

fn text_or_bytes(input: &mut Vec<u8>, donor: &[u8], random: &mut ChaCha8Rng) {
    let mutate = if str::from_utf8(input).is_ok() { text::mutate } else { bytes::mutate };
    mutate(input, donor, random);
}
