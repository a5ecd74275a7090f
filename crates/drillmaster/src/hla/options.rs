//! Which federation to join and how, from a command line or an `[hla]` table.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use drillmaster_behavior::{Diagnostic, Dimension, Span, Type, Vocabulary, constant};
use drillmaster_link::hla::federate::ConnectOptions;
use drillmaster_link::hla::federation::{Model, Settings, Timing};
use drillmaster_link::hla::fom::Module;
use drillmaster_link::hla::mapping;
use drillmaster_world::{AddedObservation, AddedWords};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::failed;
use crate::document::{Document, span_of};
use crate::{Error, Result, vocabulary};

pub(super) const USUAL_FEDERATION: &str = "Drillmaster";
const USUAL_PATIENCE: f64 = 30.0;
/// What `--fom` calls our own module.
const BUILT_IN: &str = "drillmaster";
/// Bytes in a FOM module, beyond which it is not even read.
const LARGEST_MODULE: u64 = 32 << 20;

/// A mapping file: observations and actions that are a FOM's attributes and interactions.
#[derive(Clone, Debug)]
pub struct Mapping(pub(crate) Arc<mapping::Mapping>);

impl Mapping {
    /// Reads and checks one. Whether it fits a FOM is checked on joining a federation.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            mapping: Option<u32>,
        }

        let (path, document) = (path.as_ref(), Document::of_any_size(path.as_ref())?);
        let refuse = |message, help| Err(document.error(Span::default(), message, help));
        match document.parse::<Version>()?.mapping {
            Some(1) => {}
            Some(2..) => {
                return refuse("this mapping is of a later version", "use a newer Drillmaster");
            }
            _ => {
                return refuse(
                    "this file does not say that it is a mapping",
                    "start it with the line `mapping = 1`",
                );
            }
        }
        let read = mapping::Mapping::new(
            &path.display().to_string(),
            document.text(),
            document.parse()?,
            vocabulary(),
        );
        Ok(Self(read.map_err(Error::input)?.into()))
    }

    /// The built-in words, and those of a mapping if there is one.
    pub fn vocabulary(mapping: Option<&Self>) -> Vocabulary {
        mapping.map_or_else(vocabulary, |it| it.0.words().vocabulary().clone())
    }

    /// A condition or a number to compare for each observation, as an experiment lists leaves.
    pub(crate) fn leaves(&self) -> Vec<String> {
        let leaves = |AddedObservation { name, ty, .. }: &AddedObservation| match ty {
            Type::Choice(choices) => choices.iter().map(|it| format!("{name} == {it}")).collect(),
            Type::Bool => vec![name.clone(), format!("not {name}")],
            _ => vec![name.clone()],
        };
        self.0.words().observations().iter().flat_map(leaves).collect()
    }

    /// Its words for a federation, or else for the built-in world.
    pub(crate) fn words(&self, is_outside: bool) -> Arc<AddedWords> {
        if is_outside { self.0.words().clone() } else { self.0.words().standing_in().into() }
    }
}

/// Which federations to join, and how. Without an address none is joined.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HlaOptions {
    /// Of RTIs: `HOST[:PORT]`, or that after `tls://`, or `local` for one inside this process.
    pub addresses: Vec<String>,
    /// The names of federations. Learning shares its work among several.
    pub federations: Vec<String>,
    /// The files of FOM modules. `drillmaster` stands for our own.
    pub foms: Vec<PathBuf>,
    /// Further words.
    pub mapping: Option<Mapping>,
    /// For TLS, a PEM file with the RTI's certificate or that of its authority.
    pub trust: Option<PathBuf>,
    /// Whether to go by the clock on the wall, without time management.
    pub is_real_time: bool,
    /// Whether a run brings entities of its own, instead of controlling a simulator's.
    pub publishes: bool,
    /// Seconds of such a federation in one on the wall.
    pub speed: Option<f64>,
    /// Seconds on the wall to pause at each tick of managed time.
    pub delay: Option<f64>,
    /// Seconds on the wall to wait for the RTI, for time to advance, and for entities to appear.
    pub patience: Option<f64>,
    /// The simulator's name for the scenario to load.
    pub load: Option<String>,
    /// The entities to control, if not all that have behaviors or are marked `[c]`.
    pub control: Vec<String>,
    /// The most outside runs that calibrating and confirming may take.
    pub external_evaluations: Option<usize>,
    /// How many outside runs a score is the mean of.
    pub repeats: Option<usize>,
    /// A command that starts the RTI. No file can give this, or the next two.
    pub start_rti: Option<String>,
    /// A command that starts a simulator, for each federation.
    pub start_simulator: Option<String>,
    /// A command that makes the simulator load a scenario.
    pub load_command: Option<String>,
    /// The folder for the logs of those commands.
    pub logs: PathBuf,
}

/// One text, or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "write text in quotes, or a list of such texts")]
enum Texts {
    One(String),
    Several(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a map")]
pub(crate) struct HlaTable {
    address: Option<Texts>,
    federation: Option<Texts>,
    fom: Option<Texts>,
    mapping: Option<Spanned<String>>,
    trust: Option<String>,
    real_time: bool,
    publish: bool,
    tick_delay: Option<Spanned<Value>>,
    patience: Option<Spanned<Value>>,
    load: Option<String>,
    control: Option<Texts>,
    external_evaluations: Option<usize>,
    repeats: Option<Spanned<usize>>,
}

impl HlaOptions {
    /// These options, and for those that are not set, the `[hla]` table of a scenario's file.
    pub fn over_scenario(&self, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            hla: HlaTable,
        }

        let document = Document::of_any_size(path)?;
        // The scenario's own reader says better what else is wrong with a file.
        match document.text().contains("hla") && document.parse::<toml::Table>().is_ok() {
            true => self.over(&document.parse::<File>()?.hla, &document),
            false => Ok(self.clone()),
        }
    }

    pub(crate) fn over(&self, table: &HlaTable, document: &Document<'_>) -> Result<Self> {
        let list = |own: &[String], texts: &Option<Texts>| match (own, texts) {
            ([], Some(Texts::One(text))) => vec![text.clone()],
            ([], Some(Texts::Several(texts))) => texts.clone(),
            _ => own.to_vec(),
        };
        let seconds = |value: &Option<Spanned<Value>>| {
            let read = |value| {
                document.expression(value, |expr| {
                    let error = Diagnostic::error(expr.span, "this is out of range")
                        .with_help("give 0.001 s to 24 h");
                    Some(constant(expr, &Dimension::TIME.into())?)
                        .filter(|it| (0.001..=86_400.0).contains(it))
                        .ok_or(error)
                })
            };
            value.as_ref().map(read).transpose()
        };
        if let Some(repeats) =
            table.repeats.as_ref().filter(|it| !(1..=1000).contains(it.get_ref()))
        {
            return Err(document.error(span_of(repeats), "this is out of range", "give 1 to 1000"));
        }
        let module =
            |name: &String| if name == BUILT_IN { name.into() } else { document.beside(name) };
        let mapping = table.mapping.as_ref().filter(|_| self.mapping.is_none()).map(|name| {
            Mapping::load(document.beside(name.get_ref()))
                .map_err(|error| document.blame(span_of(name), error))
        });
        Ok(Self {
            addresses: list(&self.addresses, &table.address),
            federations: list(&self.federations, &table.federation),
            foms: if self.foms.is_empty() {
                list(&[], &table.fom).iter().map(module).collect()
            } else {
                self.foms.clone()
            },
            mapping: mapping.transpose()?.or(self.mapping.clone()),
            trust: self.trust.clone().or(table.trust.as_ref().map(|name| document.beside(name))),
            is_real_time: self.is_real_time || table.real_time,
            publishes: self.publishes || table.publish,
            delay: self.delay.or(seconds(&table.tick_delay)?),
            patience: self.patience.or(seconds(&table.patience)?),
            load: self.load.clone().or(table.load.clone()),
            control: list(&self.control, &table.control),
            external_evaluations: self.external_evaluations.or(table.external_evaluations),
            repeats: self.repeats.or(table.repeats.as_ref().map(|it| *it.get_ref())),
            ..self.clone()
        })
    }

    /// Whether they name a federation to join.
    pub fn has_address(&self) -> bool {
        !self.addresses.is_empty() || self.start_rti.is_some()
    }

    /// Of each federation. Its FOM and mapping are checked here, before anything is contacted.
    pub(crate) fn settings(&self) -> Result<Vec<Settings>> {
        let modules = self.foms.iter().map(|path| module(path)).collect::<Result<_>>()?;
        let model = Model::new(modules, self.mapping.as_ref().map(|it| &*it.0)).map_err(failed)?;
        let usual = [USUAL_FEDERATION.to_owned()];
        let names = if self.federations.is_empty() { &usual[..] } else { &self.federations };
        // An RTI that is started says where it listens.
        let unknown = [String::new()];
        let addresses = if self.addresses.is_empty() { &unknown[..] } else { &self.addresses };
        let count = names.len().max(addresses.len());
        let pairs: Vec<_> =
            addresses.iter().cycle().zip(names.iter().cycle()).take(count).collect();
        if ![1, count].contains(&names.len()) || ![1, count].contains(&addresses.len()) {
            return Err(Error::input("give --hla ADDR once, or once for each --federation"));
        } else if let Some((_, (_, name))) =
            pairs.iter().enumerate().find(|(index, it)| pairs[..*index].contains(it))
        {
            return Err(Error::input(format!(
                "the federation `{name}` is named twice; give each its own name or RTI"
            )));
        }
        let settings = |(address, name): (&String, &String)| Settings {
            connection: ConnectOptions {
                trust: self.trust.clone(),
                patience: Duration::from_secs_f64(self.patience.unwrap_or(USUAL_PATIENCE)),
                ..ConnectOptions::new(address)
            },
            federation: name.clone(),
            model: model.clone(),
            timing: if self.is_real_time { Timing::Real } else { Timing::Managed },
            speed: self.speed.unwrap_or(1.0),
            delay: Duration::from_secs_f64(self.delay.unwrap_or(0.0)),
        };
        Ok(pairs.into_iter().map(settings).collect())
    }

    /// Of the one federation that anything but learning joins.
    pub(crate) fn only_settings(&self) -> Result<Settings> {
        let only = <[Settings; 1]>::try_from(self.settings()?);
        only.map(|[it]| it)
            .map_err(|_| Error::input("only `learn` can use several federations; name one"))
    }
}

fn module(path: &Path) -> Result<Module> {
    if path == Path::new(BUILT_IN) {
        return Ok(Module::built_in());
    }
    let name = path.display().to_string();
    let unreadable = |cause| Error::input(format!("cannot read the FOM module {name}: {cause}"));
    let facts = path.metadata().map_err(unreadable)?;
    if !facts.is_file() || facts.len() > LARGEST_MODULE {
        return Err(Error::input(format!(
            "{name} is no FOM module; name an XML file of at most 32 MB"
        )));
    }
    let content = drillmaster_formats::require_reachable(path).and_then(|()| std::fs::read(path));
    Ok(Module { content: content.map_err(unreadable)?, name })
}
