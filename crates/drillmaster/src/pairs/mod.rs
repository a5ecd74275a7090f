//! From recordings on disk, and what the user says of them, to subjects and their targets.

mod leaps;
mod naming;
mod suggested;
mod teams;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use drillmaster_formats::{
    ErrorKind, ReadOptions, merge_recordings, read_distances, read_merged, read_recording,
};
use drillmaster_world::{DistanceSeries, Pair, Recording, Track};

pub(crate) use self::naming::{is_same_file, listed, short_names};
use self::suggested::Suggested;
use crate::stage::judged_by;
use crate::{Error, Result, Stage};

/// Which subjects to take from recordings, and which part of their time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Each `SUBJECT:TARGET` or `FILE=SUBJECT:TARGET`. Without any, markings decide.
    pub pairs: Vec<String>,
    /// In place of pairs, the members of a team with its leader first, or one lone subject.
    pub team: Vec<String>,
    /// The file of the route that subjects are to go: GPX, GeoJSON, or a table of `x,y`.
    pub route: Option<PathBuf>,
    /// The seed of the chance in a replay; by default that of the run that was recorded.
    pub seed: Option<u64>,
    /// Nothing before this time on a recording's clock is used.
    pub from: Option<f64>,
    /// Nothing after this time on a recording's clock is used.
    pub to: Option<f64>,
    /// How to read tables that do not explain themselves.
    pub reading: ReadOptions,
    /// The ground on which recordings are laid. Its scenario moves the target of a file that has
    /// only distances.
    pub stage: Stage,
    /// Recordings that are taken in the place of the files at these paths, which need not exist.
    pub in_memory: BTreeMap<PathBuf, Arc<Recording>>,
}

impl Selection {
    /// The whole time of these pairs.
    pub fn of(pairs: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { pairs: pairs.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Reads recordings and finds the pairs in them: at least one, in the order of the files.
    /// Files that hold a pair only together, such as one GPX file for each person, are merged.
    pub fn read(&self, paths: &[PathBuf]) -> Result<Vec<Pair>> {
        Ok(self.read_holding_out(paths, &[])?.0)
    }

    /// As [`read`](Self::read), with the pairs of `held_out` apart. A file in both lists is held out.
    pub fn read_holding_out(
        &self,
        paths: &[PathBuf],
        held_out: &[PathBuf],
    ) -> Result<(Vec<Pair>, Vec<Pair>)> {
        self.pick(self.sources(paths, held_out)?)
    }

    /// Reads each file once.
    pub(crate) fn sources(&self, paths: &[PathBuf], held_out: &[PathBuf]) -> Result<Vec<Source>> {
        let mut all: Vec<PathBuf> = Vec::new();
        for path in paths.iter().chain(held_out) {
            if !all.iter().any(|earlier| is_same_file(earlier, path)) {
                all.push(path.clone());
            }
        }
        let read = |(path, name): (&PathBuf, String)| {
            let is_held_out = held_out.iter().any(|held| is_same_file(held, path));
            let paths = std::slice::from_ref(path);
            let source = match self.in_memory.get(path) {
                Some(recording) => {
                    Source::new(paths, self.stage.lay((**recording).clone(), &name)?, name)
                }
                None => Source::read(paths, name, &self.reading, &self.stage)?,
            };
            Ok(Source { is_held_out, ..source })
        };
        all.iter().zip(short_names(&all)).map(read).collect()
    }

    /// The pairs to learn from, and those that are held out.
    pub(crate) fn pick(&self, sources: Vec<Source>) -> Result<(Vec<Pair>, Vec<Pair>)> {
        let sources = self.merge_incomplete(sources)?;
        let mut found = vec![Vec::new(); sources.len()];
        for text in &self.pairs {
            for (source, pair) in resolve(text, &sources)? {
                if !found[source].contains(&pair) {
                    found[source].push(pair);
                }
            }
        }
        if self.pairs.is_empty() {
            found = sources.iter().map(Source::marked_pairs).collect();
        }
        if found.iter().all(Vec::is_empty) {
            return Err(Error::input(format!(
                "name the entity to imitate and the one that it reacts to, as in --pair {}; `inspect` finds who follows whom\n{}",
                example(&sources),
                entities(sources.iter())
            )));
        }
        let (mut pairs, mut held_out) = (Vec::new(), Vec::new());
        for (source, found) in sources.iter().zip(found) {
            if found.is_empty() && source.is_held_out {
                let entities = entities([source]);
                return Err(Error::input(format!("no pair is there to hold out\n{entities}")));
            } else if found.is_empty() {
                tracing::warn!("{} has none of the pairs; it is left out", source.name);
            }
            let (from, to) = self.window(source)?;
            for &(subject, target) in &found {
                source.require_no_pause(&[subject, target], (from, to))?;
                source.require_earthly_ways(&[subject, target], (from, to))?;
            }
            let route = self.route_in(source)?;
            let pair = |(subject, target)| Pair {
                from,
                to,
                route: route.clone(),
                seed: self.seed,
                ..Pair::new(&source.name, source.recording.clone(), subject, target)
            };
            let list = if source.is_held_out { &mut held_out } else { &mut pairs };
            let judged = |pair| match &source.distances {
                Some(distances) => judged_by(distances.clone(), pair),
                None => pair,
            };
            list.extend(found.into_iter().map(pair).map(judged));
        }
        Ok((pairs, held_out))
    }

    fn window(&self, source: &Source) -> Result<(f64, f64)> {
        let (from, to) = (
            self.from.or(source.from).unwrap_or(f64::NEG_INFINITY),
            self.to.or(source.to).unwrap_or(f64::INFINITY),
        );
        match from < to {
            true => Ok((from, to)),
            false => Err(Error::input(format!(
                "`from` ({from} s) must be earlier than `to` ({to} s); both are times on the recording's clock"
            ))),
        }
    }

    fn finds_any_in(&self, source: &Source) -> bool {
        let is_there = |text: &String| {
            let limited = text.match_indices('=').filter(|(at, _)| source.is_called(&text[..*at]));
            let mut readings = limited.map(|(at, _)| &text[at + 1..]).chain([text.as_str()]);
            readings.any(|names| !source.readings(names).is_empty())
        };
        match self.pairs.is_empty() {
            true if !self.team.is_empty() || source.has_suggested_team() => {
                self.members_in(source).is_some()
            }
            true => !source.marked_pairs().is_empty(),
            false => self.pairs.iter().any(is_there),
        }
    }

    /// Joins the files that have no pair by themselves, where that gives them one.
    fn merge_incomplete(&self, mut sources: Vec<Source>) -> Result<Vec<Source>> {
        for is_held_out in [false, true] {
            let is_part = |source: &Source| {
                source.is_held_out == is_held_out
                    && source.distances.is_none()
                    && !self.finds_any_in(source)
            };
            let parts: Vec<&Source> = sources.iter().filter(|source| is_part(source)).collect();
            if parts.len() < 2 {
                continue;
            }
            let are_lone_tracks = parts.iter().all(|part| part.recording.tracks.len() == 1);
            match Source::merged(&parts) {
                Ok(whole) if are_lone_tracks || self.finds_any_in(&whole) => {
                    sources.retain(|source| !is_part(source));
                    sources.push(whole);
                }
                Err(error) if are_lone_tracks => return Err(error),
                _ => {}
            }
        }
        Ok(sources)
    }
}

/// One recording, and the files that it came from.
pub(crate) struct Source {
    paths: Vec<PathBuf>,
    pub(crate) name: String,
    pub(crate) recording: Arc<Recording>,
    /// If the file has only these, the recording is a run of the scenario.
    pub(crate) distances: Option<Arc<DistanceSeries>>,
    pub(crate) is_held_out: bool,
    /// Its own times, for where the selection has none.
    pub(crate) from: Option<f64>,
    pub(crate) to: Option<f64>,
    /// Its own route, for where the selection has none.
    pub(crate) route: Option<PathBuf>,
    suggested: Suggested,
}

impl Source {
    /// Reads one file, or merges several.
    pub(crate) fn read(
        paths: &[PathBuf],
        name: String,
        options: &ReadOptions,
        stage: &Stage,
    ) -> Result<Self> {
        let read = match paths {
            [only] => read_recording(only, options),
            _ => read_merged(paths, options),
        };
        let (recording, distances) = match (read, stage.scenario(), paths) {
            (Err(error), Some(scenario), [only]) if error.kind() == ErrorKind::DistancesOnly => {
                scenario.require_entities()?;
                (scenario.run(1).recording, Some(read_distances(only)?.into()))
            }
            (read, ..) => (stage.lay(read?, &name)?, None),
        };
        Ok(Self { distances, ..Self::new(paths, recording, name) })
    }

    fn new(paths: &[PathBuf], recording: Recording, name: String) -> Self {
        Self {
            paths: paths.to_vec(),
            name,
            recording: recording.into(),
            distances: None,
            is_held_out: false,
            from: None,
            to: None,
            route: None,
            suggested: Suggested::Nothing,
        }
    }

    fn merged(parts: &[&Self]) -> Result<Self> {
        let owned = |part: &&Self| (part.paths[0].clone(), (*part.recording).clone());
        let name = match parts {
            [first, second] => format!("{} + {}", first.name, second.name),
            _ => format!("{} + {} more", parts[0].name, parts.len() - 1),
        };
        Ok(Self {
            paths: parts.iter().flat_map(|part| part.paths.clone()).collect(),
            name,
            recording: Arc::new(merge_recordings(parts.iter().map(owned).collect())?),
            distances: None,
            route: parts[0].route.clone(),
            suggested: Suggested::Nothing,
            ..*parts[0]
        })
    }

    fn is_at(&self, file: &str) -> bool {
        self.paths.iter().any(|path| is_same_file(path, Path::new(file)))
    }

    fn is_called(&self, file: &str) -> bool {
        let ends_so =
            |path: &PathBuf| path.ends_with(file) || path.with_extension("").ends_with(file);
        !file.is_empty() && (self.is_at(file) || self.paths.iter().any(ends_so))
    }

    fn index_of(&self, track: &Track) -> usize {
        let index = self.recording.tracks.iter().position(|own| own.name == track.name);
        index.expect("the track is this recording's")
    }

    /// Each way to read `names` as two entities of this recording.
    fn readings(&self, names: &str) -> Vec<(usize, usize)> {
        let find = |name: &str| {
            let track = self.recording.find(name).or_else(|| self.recording.find(name.trim()))?;
            Some(self.index_of(track))
        };
        let both = |(at, _)| Some((find(&names[..at])?, find(&names[at + 1..])?));
        names.match_indices(':').filter_map(both).collect()
    }

    /// The marked pairs whose subjects are marked `[c]`, or all if none is; or else those suggested.
    fn marked_pairs(&self) -> Vec<(usize, usize)> {
        if let Suggested::Pairs(pairs) = &self.suggested {
            return pairs.clone();
        }
        let mut pairs = self.recording.marked_pairs();
        if pairs.iter().any(|(subject, _)| subject.marking().controlled) {
            pairs.retain(|(subject, _)| subject.marking().controlled);
        }
        pairs.iter().map(|pair| (self.index_of(pair.0), self.index_of(pair.1))).collect()
    }
}

/// The sources that have the pair `text`, by index, each with its subject and target.
fn resolve(text: &str, sources: &[Source]) -> Result<Vec<(usize, (usize, usize))>> {
    let everywhere: Vec<usize> = (0..sources.len()).collect();
    let mut scopes = vec![(everywhere, text)];
    for (at, _) in text.match_indices('=') {
        let called = sources_called(&text[..at], sources)?;
        scopes.extend((!called.is_empty()).then_some((called, &text[at + 1..])));
    }
    for (scope, names) in &scopes {
        let mut found = Vec::new();
        for &index in scope {
            let source = &sources[index];
            match source.readings(names)[..] {
                [] => {}
                [(subject, target)] if subject == target => {
                    return Err(Error::input(format!(
                        "the pair `{text}` names one entity twice; the target is the entity that the subject reacts to\n{}",
                        entities([source])
                    )));
                }
                [pair] => found.push((index, pair)),
                _ => {
                    return Err(Error::input(format!(
                        "the pair `{text}` can be split in several ways in {}; rename an entity that has `:` in its name",
                        source.name
                    )));
                }
            }
        }
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let (scope, names) = scopes.last().expect("one scope is all sources");
    let scope: Vec<&Source> = scope.iter().map(|&index| &sources[index]).collect();
    let cause = why_missing(names, &scope, sources);
    Err(Error::input(format!("the pair `{text}` is not found: {cause}\n{}", entities(scope))))
}

fn sources_called(file: &str, sources: &[Source]) -> Result<Vec<usize>> {
    let matching = |test: fn(&Source, &str) -> bool| -> Vec<usize> {
        (0..sources.len()).filter(|&index| test(&sources[index], file)).collect()
    };
    let called = Some(matching(Source::is_at)).filter(|exact| !exact.is_empty());
    let called = called.unwrap_or_else(|| matching(Source::is_called));
    if called.len() > 1 {
        let names = listed(called.iter().map(|&index| &sources[index].name));
        return Err(Error::input(format!("`{file}` could be any of {names}; give its folder too")));
    }
    Ok(called)
}

fn why_missing(names: &str, scope: &[&Source], sources: &[Source]) -> String {
    let Some((subject, target)) = names.split_once(':') else {
        return format!("write it as SUBJECT:TARGET, as in {}", example(sources));
    };
    let is_missing = |name: &&str| scope.iter().all(|source| source.recording.find(name).is_none());
    match ([subject, target].into_iter().find(is_missing), subject.split_once('=')) {
        (Some(_), Some((file, _))) if is_missing(&subject) => {
            format!("there is no entity `{subject}`, and no recording `{file}` among those given")
        }
        (Some(name), _) => format!("there is no entity `{name}`"),
        (None, _) => "no one recording has both entities".to_owned(),
    }
}

fn example(sources: &[Source]) -> String {
    let mut tracks = sources.iter().map(|source| &source.recording.tracks);
    match tracks.find(|tracks| tracks.len() >= 2) {
        Some(tracks) => {
            let pair = format!("{}:{}", tracks[1].name, tracks[0].name);
            shlex::try_quote(&pair).map_or("SUBJECT:TARGET".into(), Into::into)
        }
        None => "SUBJECT:TARGET".to_owned(),
    }
}

fn entities<'a>(sources: impl IntoIterator<Item = &'a Source>) -> String {
    let line = |source: &Source| {
        let names = listed(source.recording.tracks.iter().map(|track| &track.name));
        format!("  {} has the entities {names}", source.name)
    };
    sources.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
