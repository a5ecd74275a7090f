//! Experiments as TOML.

mod layout;
mod lessons;
mod methods;
mod models;
mod practice;
mod recordings;
mod words;

use std::path::Path;

use drillmaster_behavior::Span;
use drillmaster_world::Setting;
use toml::{Spanned, Value};

use self::layout::{Root, Table, Text, Version};
use super::types::{EntityType, keep_one_type};
use super::{Experiment, Options};
use crate::document::{Document, span_of};
use crate::{Behavior, Result, Stage};

const VERSION: i64 = 1;

impl Experiment {
    /// Reads an experiment's file, and the files that it names from its own folder. `options` go
    /// before what it says.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let document = &Document::read(path.as_ref())?;
        check_version(document)?;
        let root: Root = document.parse()?;
        let options = &staged(document, &root, options)?;
        let (induce, thesis) = methods::read(document, &root)?;
        let mut experiment = Self::new(Vec::new());
        if root.practice.is_none() {
            experiment.method = options.method(root.method, induce, thesis)?;
        }
        experiment.seed = root.seed.unwrap_or(experiment.seed);
        experiment.individuals = root.individuals;
        let load = |name: &Text| {
            let behavior = Behavior::load_mapped(
                document.beside(name.get_ref()),
                options.selection.stage.mapping(),
            );
            behavior.map_err(|error| document.blame(span_of(name), error))
        };
        if options.start.is_none() {
            experiment.start = root.start.as_ref().map(load).transpose()?;
        }
        if options.compare.is_empty() {
            experiment.compare = root.compare.iter().map(load).collect::<Result<_>>()?;
        }
        options.apply(&mut experiment)?;
        if let Some(table) = &root.practice {
            practice::read(document, (&root, table), options, &mut experiment)?;
        }
        words::read(document, &root, &mut experiment)?;
        let types = root.types.values();
        let bodies = types.map(|table| body(document, &table.body)).collect::<Result<Vec<_>>>()?;
        experiment.body = body(document, &root.body)?;
        experiment.fits_body = root.fit_body.unwrap_or(true);
        if experiment.is_practice() && root.recording.is_empty() {
            return Ok(experiment);
        }
        recordings::read(document, &root, options, &mut experiment)?;

        if let Some(index) = choose_type(document, &root, options, &mut experiment)?
            && let Some((table, body)) = root.types.values().zip(bodies).nth(index)
        {
            experiment.leaves = table.leaves.as_ref().map(words::plain).or(experiment.leaves);
            experiment.fits_body = table.fit_body.unwrap_or(experiment.fits_body);
            experiment.body.retain(|general| body.iter().all(|own| own.0 != general.0));
            experiment.body.extend(body);
        }
        Ok(experiment)
    }
}

/// `options`, with the file's federation, mapping and scenario where they have none.
fn staged(document: &Document<'_>, root: &Root, options: &Options) -> Result<Options> {
    let (mut options, stage) = (options.clone(), &options.selection.stage);
    options.hla.mapping = stage.mapping().cloned();
    options.hla = options.hla.over(&root.hla, document)?;
    if root.practice.is_some() && options.hla.has_address() {
        return Err(document.error(
            Span::default(),
            "practice takes place in the built-in world",
            "leave out the federation, or the `[practice]` table",
        ));
    }
    let mapping = options.hla.mapping.clone();
    // Practice loads its scenario itself, with the behavior that it starts from.
    let is_wanted = stage.scenario().is_none() && root.practice.is_none();
    options.selection.stage = match root.scenario.as_ref().filter(|_| is_wanted) {
        Some(name) => Stage::load(Some(&document.beside(name.get_ref())), mapping)
            .map_err(|error| document.blame(span_of(name), error))?,
        None => stage.with_mapping(mapping),
    };
    Ok(options)
}

fn check_version(document: &Document<'_>) -> Result<()> {
    let help = format!("an experiment begins with `experiment = {VERSION}`");
    match document.parse()? {
        Version { experiment: Some(version), .. } => match version.get_ref().as_integer() {
            Some(VERSION) => Ok(()),
            Some(other) if other > VERSION => {
                let message = format!("this experiment is of version {other}");
                Err(document.error(span_of(&version), message, "use a newer Drillmaster"))
            }
            _ => Err(document.error(span_of(&version), "this is no version", help)),
        },
        Version { scenario: Some(Value::Integer(_)), .. } => Err(document.error(
            Span::default(),
            "this is a scenario, not an experiment",
            "record it with `drillmaster run`, and learn from the tracks",
        )),
        Version { .. } => Err(document.error(Span::default(), "the version is missing", help)),
    }
}

fn body(document: &Document<'_>, table: &Table<Spanned<Value>>) -> Result<Vec<(Setting, f64)>> {
    let read = |(key, value): (&Text, &Spanned<Value>)| {
        let name = key.get_ref();
        if Setting::named(name).is_none() {
            let error = crate::document::unknown(
                span_of(key),
                "setting",
                name,
                &Setting::ALL.map(Setting::name),
            );
            return Err(document.show(error));
        }
        document.expression(value, |expr| Setting::read(name, Span::default(), expr))
    };
    table.iter().map(read).collect()
}

/// Keeps the subjects of one type, and gives its index among the file's.
fn choose_type(
    document: &Document<'_>,
    root: &Root,
    options: &Options,
    experiment: &mut Experiment,
) -> Result<Option<usize>> {
    let types: Vec<EntityType<'_>> = (root.types.iter())
        .map(|(name, table)| EntityType {
            name: name.get_ref(),
            names: &table.names,
            markings: &table.markings,
            track_types: &table.track_types,
        })
        .collect();
    if let Some(wanted) = &options.entity_type {
        return keep_one_type(&types, Some(wanted), experiment);
    }
    let place = root.learn.as_ref().or(root.types.keys().min_by_key(|name| span_of(name)));
    keep_one_type(&types, root.learn.as_ref().map(|name| name.get_ref().as_str()), experiment)
        .map_err(|error| document.blame(place.map_or(Span::default(), span_of), error))
}
