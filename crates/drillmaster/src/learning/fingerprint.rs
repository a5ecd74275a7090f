//! A hash of each input that scores depend on.

use std::collections::BTreeMap;
use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use drillmaster_world::Pair;
use xxhash_rust::xxh3::Xxh3;

use super::{Experiment, Method};
use crate::Result;

/// By what a message calls the input.
pub(super) type Fingerprint = BTreeMap<String, String>;

pub(super) fn fingerprint(experiment: &Experiment) -> Result<Fingerprint> {
    // No `..`, so that a new field cannot be forgotten here.
    let Experiment {
        pairs,
        held_out,
        method,
        objectives,
        leaves,
        body,
        fits_body,
        start,
        individuals,
        stage,
        hla,
        seed,
        features,
        // Teams are learned in seconds, and keep no scores.
        teams: _,
        held_out_teams: _,
        regimen,
        compare: _,
        farm: _,
        recordings: _,
    } = experiment;
    let all = || pairs.iter().chain(held_out);
    let mut recordings: Vec<_> = all().map(|pair| &pair.recording).collect();
    recordings.dedup_by(|a, b| Arc::ptr_eq(a, b));
    let roles = |pairs: &[Pair]| -> Vec<String> { pairs.iter().map(Pair::name).collect() };
    let mut times: Vec<_> = all().map(|pair| (pair.from, pair.to)).collect();
    if times.iter().all(|&window| window == times[0]) {
        times.truncate(1);
    }
    let objectives: Vec<String> = objectives.iter().map(|objective| objective.name()).collect();
    let features: Vec<_> = features.iter().map(|it| (&it.name, it.value.to_string())).collect();
    let algorithm = method.algorithm();
    // Only the thesis's scores come from an outside simulator.
    let outside = match method {
        Method::Thesis(_) if hla.has_address() => {
            format!(" outside: {:?}", (&hla.load, hla.repeats.unwrap_or(1)))
        }
        _ => String::new(),
    };
    let routes: Vec<_> = all().flat_map(|pair| &pair.route).collect();
    let inputs: [(&str, &dyn Debug); 14] = [
        ("recordings", &(recordings, all().flat_map(|pair| &pair.distances).collect::<Vec<_>>())),
        ("pairs", &roles(pairs)),
        ("held-out pairs", &roles(held_out)),
        ("times (from, to)", &times),
        ("leaves", leaves),
        ("features", &features),
        ("body", &(body, fits_body)),
        ("objectives", &objectives),
        ("method", &(algorithm.name(), algorithm.plan()?, method.settings())),
        ("seed", seed),
        ("start file", &start.as_ref().map(|start| start.source().file().to_string())),
        ("individuals", individuals),
        ("scenario", &(stage.identity() + &outside)),
        ("program version", &env!("CARGO_PKG_VERSION")),
    ];
    let routes = (!routes.is_empty()).then_some(("route", &routes as &dyn Debug));
    let practice = regimen.as_ref().map(|it| it.identity());
    let practice = practice.as_ref().map(|it| ("practice", it as &dyn Debug));
    Ok(fingerprint_of(inputs.into_iter().chain(routes).chain(practice)))
}

pub(super) fn fingerprint_of<'a>(
    inputs: impl IntoIterator<Item = (&'a str, &'a dyn Debug)>,
) -> Fingerprint {
    inputs.into_iter().map(|(name, input)| (name.to_owned(), hash(input))).collect()
}

/// The names of the inputs of `own` that `other` does not share, if there are any.
pub(super) fn differences(own: &Fingerprint, other: &Fingerprint) -> Option<String> {
    let differing = own.iter().filter(|(name, hash)| other.get(*name) != Some(hash));
    let names: Vec<&str> = differing.map(|(name, _)| name.as_str()).collect();
    (!names.is_empty()).then(|| names.join(", "))
}

/// Debug text gives every number in full, and is fixed for one version of the program.
fn hash(input: &dyn Debug) -> String {
    struct Hasher(Xxh3);

    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.update(text.as_bytes());
            Ok(())
        }
    }

    let mut hasher = Hasher(Xxh3::new());
    write!(hasher, "{input:?}").expect("hashing does not fail");
    format!("{:032x}", hasher.0.digest128())
}
