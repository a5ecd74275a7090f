//! Entity types: one run of learning gives one behavior, for the subjects of one type.

use std::collections::BTreeSet;

use drillmaster_world::{Pair, Track};

use super::Experiment;
use crate::pairs::listed;
use crate::{Error, Result};

/// Which entities are of a type. With no rule, those whose track has the type's own name as its type.
#[derive(Clone, Copy, Default)]
pub(super) struct EntityType<'a> {
    pub(super) name: &'a str,
    pub(super) names: &'a [String],
    /// What their markings begin with.
    pub(super) markings: &'a [String],
    pub(super) track_types: &'a [String],
}

impl EntityType<'_> {
    /// How closely it fits, if at all: a name before the longest beginning before a track's type.
    fn fit(&self, track: &Track) -> Option<usize> {
        let has_rule =
            [self.names, self.markings, self.track_types].iter().any(|it| !it.is_empty());
        let is_listed =
            |own: &String| self.track_types.contains(own) || !has_rule && own == self.name;
        let is_named = self.names.iter().any(|it| *it == track.name || it == track.marking().name);
        let beginnings = self.markings.iter().filter(|prefix| track.name.starts_with(*prefix));
        (is_named.then_some(usize::MAX))
            .or(beginnings.map(|prefix| prefix.len() + 1).max())
            .or(track.entity_type.as_ref().is_some_and(is_listed).then_some(0))
    }
}

/// Keeps the subjects of the type that is `wanted`, or else of the only type that there are any of,
/// and gives its index. Where no types are declared, `wanted` is a track's type.
pub(super) fn keep_one_type(
    declared: &[EntityType<'_>],
    wanted: Option<&str>,
    experiment: &mut Experiment,
) -> Result<Option<usize>> {
    if experiment.has_teams() {
        return match wanted.is_none() && declared.is_empty() {
            true => Ok(None),
            false => {
                Err(Error::input("types are for pairs; a team is chosen by its members' names"))
            }
        };
    }
    if experiment.pairs.is_empty() {
        return Err(Error::input("every recording is held out; leave one to learn from"));
    }
    let implied = wanted.map(|name| EntityType { name, ..EntityType::default() });
    let types = if declared.is_empty() { implied.as_slice() } else { declared };
    if types.is_empty() {
        return Ok(None);
    }
    let type_of = |pair: &Pair| {
        let fits =
            types.iter().enumerate().filter_map(|(at, it)| Some((it.fit(pair.subject())?, at)));
        fits.max_by_key(|&(fit, index)| (fit, usize::MAX - index)).map(|(_, index)| index)
    };
    let present: BTreeSet<usize> = experiment.pairs.iter().filter_map(type_of).collect();
    let chosen = match wanted {
        Some(name) => Some(types.iter().position(|it| it.name == name).ok_or_else(|| {
            let names = listed(types.iter().map(|it| it.name));
            Error::input(format!("there is no type `{name}`\nchoose from {names}"))
        })?),
        None if present.len() > 1 => {
            return Err(Error::input(format!(
                "the subjects are of several types: {}\nchoose one with `learn = \"TYPE\"` at the top of the file, or with --type TYPE",
                listed(present.iter().map(|&index| types[index].name))
            )));
        }
        None => present.first().copied(),
    };
    let Some(chosen) = chosen.filter(|index| present.contains(index)) else {
        let describe = |pair: &Pair| match pair.subject() {
            Track { name, entity_type: Some(own), .. } => format!("{name} ({own})"),
            track => track.name.clone(),
        };
        return Err(Error::input(format!(
            "no subject is of {}\nthe subjects are {}; an experiment's type matches them by `names`, `markings` or `track_types`",
            wanted.map_or("any of the types".to_owned(), |name| format!("the type `{name}`")),
            listed(experiment.pairs.iter().map(describe).collect::<BTreeSet<_>>())
        )));
    };
    for pairs in [&mut experiment.pairs, &mut experiment.held_out] {
        pairs.retain(|pair| {
            let is_kept = type_of(pair) == Some(chosen);
            if !is_kept {
                tracing::info!(
                    "{} is left out: its subject is no `{}`",
                    pair.name(),
                    types[chosen].name
                );
            }
            is_kept
        });
    }
    Ok(Some(chosen))
}
