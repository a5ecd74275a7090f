//! What could be learned from a recording that has no labels.

use std::fmt;
use std::path::PathBuf;

use drillmaster_formats::ReadOptions;
use drillmaster_learn::structure::{File, FoundTeam, Link, structure};
use drillmaster_world::Recording;
use serde::Serialize;

/// Something to learn from a recording, with the evidence for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// What sort of thing it is.
    pub kind: SuggestionKind,
    /// A file from its front, or a team in order of command.
    pub order: Vec<String>,
    /// Whether the first of a file follows the last.
    ring: bool,
    /// For a team, only if it goes in single file.
    pairs: Vec<Following>,
    #[serde(flatten)]
    team: Option<Teamwork>,
    /// The `learn` command for it, quoted for a POSIX shell.
    pub command: String,
}

/// What a [`Suggestion`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SuggestionKind {
    /// Entities of which each follows the one before.
    Follow,
    /// Entities that move together.
    Team,
}

/// In meters, seconds and shares.
#[derive(Clone, Debug, Serialize)]
struct Following {
    subject: String,
    target: String,
    share: f64,
    distance: f64,
    lag: Option<f64>,
    likeness: f64,
    doubtful: bool,
}

#[derive(Clone, Debug, Serialize)]
struct Teamwork {
    leader: String,
    leader_doubtful: bool,
    places: Vec<Place>,
    scatter: f64,
    likeness: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Place {
    name: String,
    right: f64,
    ahead: f64,
}

/// Who follows whom and who moves as a team, from positions alone; the largest first. The commands
/// name the `files` that the recording came from, and how they were read.
pub fn suggest(recording: &Recording, files: &[PathBuf], reading: &ReadOptions) -> Vec<Suggestion> {
    suggest_between(recording, files, reading, f64::NEG_INFINITY, f64::INFINITY)
}

pub(crate) fn suggest_between(
    recording: &Recording,
    files: &[PathBuf],
    reading: &ReadOptions,
    from: f64,
    to: f64,
) -> Vec<Suggestion> {
    let found = structure(recording, from, to);
    let teams = found.teams.iter().map(|team| Suggestion::of_team(team, recording));
    let mut all: Vec<_> =
        teams.chain(found.files.iter().map(|it| Suggestion::of_file(it, recording))).collect();
    all.sort_by_key(|it| std::cmp::Reverse(it.order.len()));
    let file = |path: &PathBuf| {
        let name = path.to_string_lossy();
        quoted(&if name.starts_with('-') { format!("./{name}") } else { name.into_owned() })
    };
    let times = [("from", from), ("to", to)].into_iter().filter(|it| it.1.is_finite());
    let times = times.map(|(name, time)| option(name, &time.to_string()));
    let inputs: Vec<String> =
        files.iter().map(file).chain(reading_options(reading)).chain(times).collect();
    for suggestion in &mut all {
        let subjects: Vec<String> = match suggestion.kind {
            SuggestionKind::Team => vec![option("team", &suggestion.order.join(","))],
            SuggestionKind::Follow => {
                suggestion.pairs().map(|pair| option("pair", &pair)).collect()
            }
        };
        suggestion.command =
            format!("drillmaster learn {} {} --out learned", inputs.join(" "), subjects.join(" "));
    }
    all
}

fn reading_options(reading: &ReadOptions) -> Vec<String> {
    // These choices are spelled on the command line as their variants are.
    fn choice(name: &str, value: Option<impl fmt::Debug>) -> Option<String> {
        value.map(|it| option(name, &format!("{it:?}").to_lowercase()))
    }
    let columns =
        reading.columns.iter().map(|(ours, theirs)| option("column", &format!("{ours}={theirs}")));
    let units =
        reading.units.iter().map(|(ours, unit)| option("column-unit", &format!("{ours}={unit}")));
    let others = [
        (!reading.header.is_empty()).then(|| option("header", &reading.header.join(","))),
        choice("delimiter", reading.delimiter),
        choice("decimal", reading.decimal),
        choice("date-order", reading.date_order),
        choice("frame-rate", reading.frame_rate),
        choice("repeated", reading.repeated),
    ];
    columns.chain(units).chain(others.into_iter().flatten()).collect()
}

fn option(name: &str, value: &str) -> String {
    format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
}

fn quoted(word: &str) -> String {
    match word.chars().all(|it| it.is_ascii_alphanumeric() || ",.:/_-".contains(it)) {
        true => word.to_owned(),
        false => shlex::try_quote(&word.replace(char::is_control, "?"))
            .map_or_else(|_| "''".to_owned(), Into::into),
    }
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

impl Following {
    fn of(link: &Link, recording: &Recording) -> Self {
        Self {
            subject: recording.tracks[link.subject].name.clone(),
            target: recording.tracks[link.target].name.clone(),
            share: hundredths(link.share),
            distance: hundredths(link.distance),
            lag: link.lag.map(hundredths),
            likeness: hundredths(link.likeness),
            doubtful: link.is_wide,
        }
    }
}

impl Suggestion {
    /// Each `SUBJECT:TARGET` that is in no doubt.
    pub fn pairs(&self) -> impl Iterator<Item = String> {
        self.sure_pairs().map(|(subject, target)| format!("{subject}:{target}"))
    }

    pub(crate) fn sure_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().filter(|it| !it.doubtful).map(|it| (&*it.subject, &*it.target))
    }

    fn of_file(file: &File, recording: &Recording) -> Self {
        Self {
            kind: SuggestionKind::Follow,
            order: file.order().iter().map(|&it| recording.tracks[it].name.clone()).collect(),
            ring: file.is_ring(),
            pairs: file.links.iter().map(|link| Following::of(link, recording)).collect(),
            team: None,
            command: String::new(),
        }
    }

    fn of_team(team: &FoundTeam, recording: &Recording) -> Self {
        let places = team.members.iter().map(|&(track, place)| Place {
            name: recording.tracks[track].name.clone(),
            right: hundredths(place.x),
            ahead: hundredths(place.y),
        });
        let places: Vec<Place> = places.collect();
        Self {
            kind: SuggestionKind::Team,
            order: places.iter().map(|place| place.name.clone()).collect(),
            ring: false,
            pairs: team.links.iter().map(|link| Following::of(link, recording)).collect(),
            team: Some(Teamwork {
                leader: places[0].name.clone(),
                leader_doubtful: team.is_leader_doubtful,
                places,
                scatter: hundredths(team.scatter),
                likeness: hundredths(team.likeness),
            }),
            command: String::new(),
        }
    }

    /// What it is, in one line.
    pub fn title(&self) -> String {
        let (count, names) = (self.order.len(), self.order.join(", "));
        let title = match self.kind {
            SuggestionKind::Team => format!("A team of {count}, in order of command: {names}"),
            _ if self.ring => format!("A ring of {count}, each behind the one before: {names}"),
            _ => format!("A file of {count}, from the front: {names}"),
        };
        title.replace(char::is_control, " ")
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        if let Some(team) = &self.team {
            lines.push(format!(
                "They stay together, and neighbors share {:.0}% of their changes of velocity.",
                100.0 * team.likeness
            ));
            let doubt = if team.leader_doubtful {
                ", but another leader would fit nearly as well"
            } else {
                ""
            };
            lines.push(format!(
                "The others keep these places beside {} to within {:.1} m on average{doubt}:",
                team.leader, team.scatter
            ));
            lines.extend(team.places[1..].iter().map(|Place { name, right, ahead }| {
                let side = if *right < 0.0 { "left" } else { "right" };
                let end = if *ahead > 0.0 { "ahead" } else { "behind" };
                format!("  {name}: {:.1} m {side}, {:.1} m {end}", right.abs(), ahead.abs())
            }));
        }
        for Following { subject, target, share, distance, lag, likeness, doubtful } in &self.pairs {
            let how = lag
                .map_or("heads for it".to_owned(), |lag| format!("on its trail {lag:.1} s later"));
            let doubt = if *doubtful {
                "; so far back that someone may be missing between them"
            } else {
                ""
            };
            lines.push(format!(
                "{subject} follows {target} at {distance:.1} m: {how}, for {:.0}% of the way; velocities {:.0}% alike{doubt}",
                100.0 * share,
                100.0 * likeness
            ));
        }
        lines.push(self.command.clone());
        write!(out, "{}", self.title())?;
        lines.iter().try_for_each(|line| write!(out, "\n  {}", line.replace(char::is_control, " ")))
    }
}
