//! Experiments that learn a behavior's models: the file as a whole, its subjects and its stretches.

use std::path::Path;

use drillmaster_behavior::Span;
use drillmaster_behavior::ast::{Expr, Feature};
use serde::Deserialize;
use toml::Spanned;

use super::layout::{RecordingTable, StretchTable, Table, Text, Texts};
use super::models::{self, ModelTable};
use super::recordings::{self, Listing};
use crate::document::{Document, span_of, unknown};
use crate::learning::Options;
use crate::models::{Lesson, ModelExperiment, Sheet, Stretch, is_name};
use crate::pairs::{Source, is_same_file};
use crate::{Behavior, Changes, Error, Result, Scenario, Selection, Stage, vocabulary};

/// The names that a choice or a descriptor has room for.
const MOST_NAMES: usize = 63;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Root {
    #[serde(rename = "experiment")]
    _version: u32,
    behavior: Text,
    seed: Option<u64>,
    scenario: Option<Text>,
    trial: Option<Text>,
    pairs: Option<Texts>,
    team: Option<Texts>,
    subject: Option<Text>,
    route: Option<Text>,
    #[serde(default)]
    roles: Table<Vec<Text>>,
    #[serde(default)]
    recording: Vec<RecordingTable>,
    #[serde(default)]
    model: Table<ModelTable>,
}

impl ModelExperiment {
    /// Whether a file is an experiment of this kind, be it sound or not.
    pub(crate) fn is_in(path: &Path) -> bool {
        let table = Document::read(path).and_then(|document| document.parse::<toml::Table>());
        table.is_ok_and(|it| {
            it.contains_key("model") || it.contains_key("behavior") && it.contains_key("recording")
        })
    }

    /// Reads an experiment's file, and the files that it names from its own folder. Of `options`,
    /// the selection, the held-out recordings and the seed go before what it says.
    pub(crate) fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let document = &Document::read(path.as_ref())?;
        super::check_version(document)?;
        refuse_options_of_trees(options)?;
        let root: Root = document.parse()?;
        let behavior = document.beside(root.behavior.get_ref());
        let skeleton =
            Behavior::load(&behavior).map_err(|it| document.blame(span_of(&root.behavior), it))?;
        let edit = Some((behavior.clone(), models::with_blank_answers(skeleton.source())));
        let changes = Changes { edit, ..Changes::default() };
        let scenario = |name: &Text| {
            let scenario = Scenario::load_with(document.beside(name.get_ref()), &changes);
            scenario.map_err(|error| document.blame(span_of(name), error))
        };
        let mut stage = options.selection.stage.clone();
        if let Some(name) = root.scenario.as_ref().filter(|_| stage.scenario().is_none()) {
            stage = Stage::of(scenario(name)?);
        }
        if let Some(name) = &root.trial
            && !scenario(name)?.behavior_files().iter().any(|file| is_same_file(file, &behavior))
        {
            let help = format!("give an entity in it the `behavior` {}", root.behavior.get_ref());
            return Err(document.error(
                span_of(name),
                "this scenario has no place for the result",
                help,
            ));
        }
        let (mut lessons, mut labels) = (Vec::new(), Vec::new());
        let Root { recording, pairs, team, subject, route, .. } = &root;
        let listing = Listing { recording, pairs, team, subject, route };
        let recordings =
            recordings::gather(document, &listing, options, &stage, &mut |selection, sources| {
                for (number, source) in sources {
                    let tables = recording.get(number).map_or(&[][..], |table| &table.stretches);
                    let stretch = |table| stretch(document, table, &source, &mut labels);
                    let stretches = tables.iter().map(stretch).collect::<Result<_>>()?;
                    lessons.extend(lessons_in(selection, source, stretches)?);
                }
                Ok(())
            })?;
        let file = skeleton.source().file();
        let mut sheet = Sheet::new(file, &labels, vocabulary());
        // One that needs arguments of its own, or a model that is yet to be learned, has no column.
        let column = |Feature { name, .. }: &Feature| {
            let column = sheet.add(&Expr::name(name.clone()), None, &sheet.parameters.clone());
            Some((name.to_string(), column.ok()?))
        };
        let features = file.features().filter_map(column).collect();
        Ok(Self {
            path: path.as_ref().to_owned(),
            courses: models::read(document, &root.model, &skeleton, &mut sheet)?,
            roles: roles(document, &root.roles, &lessons)?,
            trial: root.trial.as_ref().map(|name| document.beside(name.get_ref())),
            seed: options.seed.or(root.seed).unwrap_or(1),
            skeleton,
            sheet,
            features,
            lessons,
            recordings,
            stage,
        })
    }
}

fn refuse_options_of_trees(options: &Options) -> Result<()> {
    let given = [
        ("--method", options.method.is_some()),
        ("--evaluations", options.evaluations.is_some()),
        ("--epochs", options.epochs.is_some()),
        ("--start", options.start.is_some()),
        ("--individuals", options.individuals.is_some()),
        ("--compare", !options.compare.is_empty()),
        ("--type", options.entity_type.is_some()),
    ];
    given.iter().find(|option| option.1).map_or(Ok(()), |(name, _)| {
        Err(Error::input(format!(
            "{name} is for learning a tree, and this experiment learns models; leave it out"
        )))
    })
}

fn lessons_in(
    selection: &Selection,
    source: Source,
    stretches: Vec<Stretch>,
) -> Result<Vec<Lesson>> {
    let is_held_out = source.is_held_out;
    let lessons: Vec<Lesson> = if source.distances.is_some() {
        return Err(Error::input(format!(
            "{} has only distances, and models need tracks",
            source.name
        )));
    } else if selection.team.is_empty() {
        let (pairs, held_out) = selection.pick(vec![source])?;
        pairs.into_iter().chain(held_out).map(Lesson::of_pair).collect()
    } else {
        let (teams, held_out) = selection.pick_teams(vec![source])?;
        teams.into_iter().chain(held_out).map(Lesson::of_team).collect()
    };
    Ok(lessons
        .into_iter()
        .map(|it| Lesson { is_held_out, stretches: stretches.clone(), ..it })
        .collect())
}

/// Adds its label to `labels`, if that is new.
fn stretch(
    document: &Document<'_>,
    written: &Spanned<StretchTable>,
    source: &Source,
    labels: &mut Vec<String>,
) -> Result<Stretch> {
    let table = written.get_ref();
    let (from, to) = recordings::times(document, &table.from, &table.to)?;
    let label = match (&table.label, table.leave_out) {
        (None, true) => None,
        (Some(label), false) => {
            let name = require_name(document, label, "label")?;
            if !labels.contains(&name) {
                labels.push(name.clone());
            }
            if labels.len() > MOST_NAMES {
                let help = format!("keep to {MOST_NAMES}");
                return Err(document.error(span_of(label), "there are too many labels", help));
            }
            labels.iter().position(|known| *known == name)
        }
        _ => {
            let help = "give it either `label = \"NAME\"` or `leave_out = true`";
            return Err(document.error(span_of(written), "what is this stretch for?", help));
        }
    };
    let track = |name: &Text| {
        let found = source.recording.find(name.get_ref()).map(|track| track.name.clone());
        let known = Vec::from_iter(source.recording.tracks.iter().map(|it| it.name.as_str()));
        found.ok_or_else(|| document.show(unknown(span_of(name), "entity", name.get_ref(), &known)))
    };
    Ok(Stretch {
        from: from.unwrap_or(f64::NEG_INFINITY),
        to: to.unwrap_or(f64::INFINITY),
        entities: table.entities.iter().map(track).collect::<Result<_>>()?,
        label,
    })
}

/// The stated roles in the order of the file, and then one for each subject that has none.
fn roles(
    document: &Document<'_>,
    stated: &Table<Vec<Text>>,
    lessons: &[Lesson],
) -> Result<Vec<(String, Vec<String>)>> {
    let mut free = Vec::new();
    for track in lessons.iter().flat_map(|lesson| lesson.team.tracks()) {
        if !free.contains(&(track.name.as_str(), track.marking().name)) {
            free.push((track.name.as_str(), track.marking().name));
        }
    }
    let (mut roles, mut stated) = (Vec::new(), Vec::from_iter(stated));
    stated.sort_by_key(|(name, _)| span_of(name));
    for (name, members) in stated {
        let mut tracks = Vec::new();
        for member in members {
            let (wanted, before) = (member.get_ref().as_str(), tracks.len());
            let taken = free.extract_if(.., |(whole, marked)| [*whole, *marked].contains(&wanted));
            tracks.extend(taken.map(|(whole, _)| whole.to_owned()));
            if tracks.len() == before {
                let message = format!("`{wanted}` is no subject, or has a role already");
                return Err(document.error(span_of(member), message, "name each subject once"));
            }
        }
        if tracks.is_empty() {
            return Err(document.error(span_of(name), "nobody has this role", "list its subjects"));
        }
        roles.push((require_name(document, name, "role")?, tracks));
    }
    for (whole, marked) in free {
        let plain = marked.replace(|letter: char| !letter.is_alphanumeric(), "_");
        let numbered = (1..).map(|number| format!("subject_{number}"));
        let is_free =
            |name: &String| is_name(name) && name != "any" && roles.iter().all(|it| it.0 != *name);
        let name =
            [plain.clone(), format!("subject_{plain}")].into_iter().chain(numbered).find(is_free);
        roles.push((name.expect("the numbers do not end"), vec![whole.to_owned()]));
        if roles.len() > MOST_NAMES {
            break;
        }
    }
    if roles.len() > MOST_NAMES {
        let help = "let subjects share them, as in `roles = { driver = [\"A\", \"B\"] }`";
        return Err(document.error(
            Span::default(),
            format!("there are more than {MOST_NAMES} roles"),
            help,
        ));
    }
    Ok(roles)
}

fn require_name(document: &Document<'_>, text: &Text, what: &str) -> Result<String> {
    if is_name(text.get_ref()) && text.get_ref() != "any" {
        return Ok(text.get_ref().clone());
    }
    let help = "use letters, digits and `_`, and no word of the language";
    Err(document.error(span_of(text), format!("a {what} cannot have this name"), help))
}
