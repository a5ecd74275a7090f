//! The `[[recording]]` tables.

use std::path::PathBuf;

use drillmaster_behavior::{Dimension, Span, Type, constant};
use drillmaster_formats::ReadOptions;
use toml::{Spanned, Value};

use super::layout::{RecordingTable, Root, Text, Texts};
use super::words::plain;
use crate::document::{Document, span_of};
use crate::learning::{Experiment, Options};
use crate::pairs::{Source, is_same_file, short_names};
use crate::{Result, Selection, Stage};

/// Reads the recordings, and gives the experiment their pairs.
pub(super) fn read(
    document: &Document<'_>,
    root: &Root,
    options: &Options,
    experiment: &mut Experiment,
) -> Result<()> {
    if let Some(stretch) = root.recording.iter().find_map(|table| table.stretches.first()) {
        let help =
            "to trim a recording, give `from` and `to`, and list it again for each further part";
        return Err(document.error(span_of(stretch), "stretches are for learning models", help));
    }
    let Root { recording, pairs, team, subject, route, .. } = root;
    let (listing, stage) =
        (Listing { recording, pairs, team, subject, route }, experiment.stage.clone());
    let recordings = gather(document, &listing, options, &stage, &mut |selection, sources| {
        experiment.take(selection, sources.into_iter().map(|(_, source)| source).collect())
    })?;
    experiment.recordings = recordings;
    Ok(())
}

/// What an experiment of any kind says about its recordings.
pub(super) struct Listing<'a> {
    pub(super) recording: &'a [RecordingTable],
    pub(super) pairs: &'a Option<Texts>,
    pub(super) team: &'a Option<Texts>,
    pub(super) subject: &'a Option<Text>,
    pub(super) route: &'a Option<Text>,
}

/// Is handed recordings that have the same subjects, each after the index of its table.
type Taker<'a> = dyn FnMut(&Selection, Vec<(usize, Source)>) -> Result<()> + 'a;

/// Reads the recordings, and gives all of their files.
pub(super) fn gather(
    document: &Document<'_>,
    listing: &Listing<'_>,
    options: &Options,
    stage: &Stage,
    take: &mut Taker<'_>,
) -> Result<Vec<PathBuf>> {
    if listing.recording.is_empty() {
        let help = "add a table `[[recording]]` with `path = \"FILE\"`";
        return Err(document.error(Span::default(), "the experiment has no recording", help));
    }
    let files = listing.recording.iter().map(|table| paths(document, &table.path));
    let mut files = files.collect::<Result<Vec<_>>>()?;
    let is_among =
        |paths: &[PathBuf], path: &PathBuf| paths.iter().any(|it| is_same_file(it, path));
    for path in &options.held_out {
        if !files.iter().any(|paths| is_among(paths, path)) {
            files.push(vec![path.clone()]);
        }
    }
    let names = short_names(&files.iter().map(|paths| paths[0].clone()).collect::<Vec<_>>());
    let given = &options.selection;
    let is_overridden = !(given.pairs.is_empty() && given.team.is_empty());
    // Recordings that share the general subjects, then each that has its own.
    let general = subjects(document, listing.pairs, listing.team, listing.subject, given)?;
    let mut groups = vec![(general, Vec::new())];
    for (index, (paths, name)) in files.iter().zip(names).enumerate() {
        let table = listing.recording.get(index);
        let mut source = match table {
            Some(table) => source(document, table, paths, name, &given.reading, stage)?,
            None => Source::read(paths, name, &given.reading, stage)?,
        };
        source.is_held_out |= options.held_out.iter().any(|path| is_among(paths, path));
        let route = table.and_then(|table| table.route.as_ref()).or(listing.route.as_ref());
        source.route = route.map(|name| document.beside(name.get_ref()));
        let own = table.map(|it| subjects(document, &it.pairs, &it.team, &it.subject, given));
        match own.transpose()?.flatten().filter(|_| !is_overridden) {
            Some(own) => groups.push((Some(own), vec![(index, source)])),
            None => groups[0].1.push((index, source)),
        }
    }
    for (named, sources) in groups.into_iter().filter(|(_, sources)| !sources.is_empty()) {
        match named {
            _ if is_overridden => take(given, sources)?,
            Some((selection, span)) => {
                take(&selection, sources).map_err(|error| document.blame(span, error))?
            }
            None => take(given, sources).map_err(|error| {
                let advice = "in the file, that is `pairs = [\"SUBJECT:TARGET\"]`";
                document.blame(Span::default(), format!("{error}\n{advice}"))
            })?,
        }
    }
    Ok(files.concat())
}

/// The selection of whichever of `pairs`, `team` and `subject` a table has, and where it says so.
fn subjects(
    document: &Document<'_>,
    pairs: &Option<Texts>,
    team: &Option<Texts>,
    subject: &Option<Text>,
    given: &Selection,
) -> Result<Option<(Selection, Span)>> {
    let of_team = |team: Vec<String>| Selection { team, ..given.clone() };
    let mut stated = [
        pairs.as_ref().map(|it| (Selection { pairs: plain(it), ..given.clone() }, span_of(it))),
        team.as_ref().map(|it| (of_team(plain(it)), span_of(it))),
        subject.as_ref().map(|it| (of_team(vec![it.get_ref().clone()]), span_of(it))),
    ]
    .into_iter()
    .flatten();
    match (stated.next(), stated.next()) {
        (_, Some((_, span))) => Err(document.error(
            span,
            "the subjects are named twice",
            "keep one of `pairs`, `team` and `subject`",
        )),
        (first, None) => Ok(first),
    }
}

fn paths(document: &Document<'_>, value: &Spanned<Value>) -> Result<Vec<PathBuf>> {
    let items = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), |it| it);
    let paths: Option<Vec<_>> =
        items.iter().map(|it| Some(document.beside(it.as_str()?))).collect();
    paths.filter(|paths| !paths.is_empty()).ok_or_else(|| {
        let help = "write a file's name in quotes, or a list of files to merge";
        document.error(span_of(value), "this is no path", help)
    })
}

fn source(
    document: &Document<'_>,
    table: &RecordingTable,
    paths: &[PathBuf],
    name: String,
    given: &ReadOptions,
    stage: &Stage,
) -> Result<Source> {
    let (from, to) = times(document, &table.from, &table.to)?;
    let mut source = Source::read(paths, name, &laid_over(given, &table.read), stage)
        .map_err(|error| document.blame(span_of(&table.path), error))?;
    (source.from, source.to, source.is_held_out) = (from, to, table.held_out);
    Ok(source)
}

/// `from` and `to`, in seconds.
pub(super) fn times(
    document: &Document<'_>,
    first: &Option<Spanned<Value>>,
    last: &Option<Spanned<Value>>,
) -> Result<(Option<f64>, Option<f64>)> {
    let time = |value: &Spanned<Value>| match *value.get_ref() {
        Value::Integer(seconds) => Ok(seconds as f64),
        Value::Float(seconds) if seconds.is_finite() => Ok(seconds),
        _ => document.expression(value, |expr| constant(expr, &Type::Number(Dimension::TIME))),
    };
    let (from, to) = (first.as_ref().map(time).transpose()?, last.as_ref().map(time).transpose()?);
    if let (Some(from), Some(to), Some(place)) = (from, to, last)
        && from >= to
    {
        let help = "both are times on the recording's clock";
        return Err(document.error(span_of(place), "`to` must be later than `from`", help));
    }
    Ok((from, to))
}

fn laid_over(first: &ReadOptions, second: &ReadOptions) -> ReadOptions {
    let (first, second) = (first.clone(), second.clone());
    ReadOptions {
        columns: second.columns.into_iter().chain(first.columns).collect(),
        units: second.units.into_iter().chain(first.units).collect(),
        header: if first.header.is_empty() { second.header } else { first.header },
        delimiter: first.delimiter.or(second.delimiter),
        decimal: first.decimal.or(second.decimal),
        date_order: first.date_order.or(second.date_order),
        frame_rate: first.frame_rate.or(second.frame_rate),
        repeated: first.repeated.or(second.repeated),
        exercise: first.exercise.or(second.exercise),
        timeout: first.timeout.or(second.timeout),
    }
}
