//! What a member's rules may ask about, and how that is written.

use drillmaster_behavior::{Source, compile};

use super::Lesson;
use crate::numeric::to_digits;

/// Kinds of message that are looked at; the commonest come first.
const MOST_MESSAGES: usize = 8;
/// Names that learned files use for their own parts.
const OWN_NAMES: [&str; 13] = [
    "route",
    "team",
    "walk",
    "probe",
    "partner",
    "other",
    "signal",
    "foe",
    "shoot",
    "pace",
    "first",
    "second",
    "last_rest",
];

/// Each after its name.
const FEATURES: [(&str, &str); 5] = [
    ("partner", "partner = member(if(is_leader, 2, 1))"),
    (
        "waypoints_ahead",
        "waypoints_ahead(route: route, other: entity) = progress(route) - progress(route, other)",
    ),
    ("lead", "lead(route: route, other: entity) = along(route) - along(route, other)"),
    ("has_come", "has_come(signal: message) = time_since_message(signal) <= time_at_rest"),
    ("has_not_moved", "has_not_moved = time_at_rest >= time_since_start"),
];

/// What a word measures. Members are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sense {
    Along,
    Progress,
    Slope,
    SinceStart,
    OwnRest,
    SinceShot,
    /// The time that a member has been still, or has been moving.
    Rest(usize),
    Movement(usize),
    /// How far it is ahead of a member: in meters, or in waypoints.
    Lead(usize),
    WaypointsAhead(usize),
    /// The time since one of the messages came.
    Message(usize),
    /// The time since something was felt or heard.
    Stimulus,
    /// The distance to the nearest of some kind of entity.
    Range,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) sense: Sense,
    /// An expression.
    pub(super) text: String,
    pub(super) unit: &'static str,
}

impl Word {
    /// A comparison with a threshold.
    pub(super) fn test(&self, is_above: bool, threshold: f64) -> String {
        let relation = match is_above {
            true if self.unit == "s" && threshold > 0.0 => ">=",
            true => ">",
            false => "<",
        };
        format!("{} {relation} {}", self.text, amount(threshold, self.unit))
    }
}

/// A number with its unit, without the dust of arithmetic.
pub(super) fn amount(value: f64, unit: &str) -> String {
    format!("{} {unit}", to_digits(value, 6) + 0.0).trim_end().to_owned()
}

/// What a behavior calls another member.
pub(super) fn member(other: usize, size: usize) -> String {
    if size == 2 { "partner".to_owned() } else { format!("member({})", other + 1) }
}

/// Of two words that fit alike, the earlier is used.
pub(super) fn for_member(own: usize, size: usize, messages: &[String]) -> Vec<Word> {
    let mut words = Vec::new();
    let mut add = |sense, text: &str, unit| words.push(Word { sense, text: text.to_owned(), unit });
    for (index, name) in messages.iter().enumerate() {
        add(Sense::Message(index), &format!("time_since_message({name})"), "s");
    }
    for other in (0..size).filter(|&other| other != own) {
        let who = member(other, size);
        add(Sense::Rest(other), &format!("time_at_rest({who})"), "s");
        add(Sense::Movement(other), &format!("time_moving({who})"), "s");
        add(Sense::Lead(other), &format!("lead(route, {who})"), "m");
        add(Sense::WaypointsAhead(other), &format!("waypoints_ahead(route, {who})"), "");
    }
    let kinds: &[&str] =
        if size == 1 { &["enemy", "friend", "entity", "neutral"] } else { &["enemy", "neutral"] };
    for kind in kinds {
        add(Sense::Range, &format!("distance(nearest_{kind})"), "m");
    }
    for stimulus in
        ["fired_on", "shelled", "hit"].into_iter().chain((size == 1).then_some("gunfire"))
    {
        add(Sense::Stimulus, &format!("time_since({stimulus})"), "s");
    }
    add(Sense::Slope, "slope", "");
    add(Sense::OwnRest, "time_at_rest", "s");
    add(Sense::SinceStart, "time_since_start", "s");
    add(Sense::SinceShot, "time_since(own_shot)", "s");
    add(Sense::Along, "along(route)", "m");
    add(Sense::Progress, "progress(route)", "");
    words
}

/// Some nodes in order: as one sequence, unless there is only one.
pub(super) fn sequence(nodes: impl IntoIterator<Item = String>) -> String {
    let nodes: Vec<String> = nodes.into_iter().collect();
    let inside = |node: &String| {
        let lines = node.strip_prefix("sequence {\n").and_then(|it| it.strip_suffix("\n}"));
        lines.unwrap_or(node).to_owned() + "\n"
    };
    match &nodes[..] {
        [only] => only.clone(),
        _ => format!("sequence {{\n{}}}", nodes.iter().map(inside).collect::<String>()),
    }
}

pub(super) fn all_features() -> String {
    FEATURES.iter().map(|it| format!("feature {}\n", it.1)).collect()
}

fn mentions(text: &str, name: &str) -> bool {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    code.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|it| it == name)
}

/// A whole file: some trees, between the variables and the features that they use.
pub(super) fn file(
    preamble: &str,
    variables: &[String],
    messages: &[String],
    trees: &str,
) -> String {
    let used = messages.iter().filter(|name| mentions(trees, name));
    let variables: Vec<String> =
        used.map(|name| format!("{name}: message")).chain(variables.iter().cloned()).collect();
    let blackboard = match variables.is_empty() {
        true => String::new(),
        false => format!("\nblackboard {{\n{}\n}}\n", variables.join("\n")),
    };
    let features = FEATURES.iter().filter(|it| mentions(trees, it.0));
    let features: String = features.map(|it| format!("feature {}\n", it.1)).collect();
    format!("{preamble}{blackboard}\n{trees}\n{features}")
}

/// The names of the recordings' messages, as far as a behavior can use them.
pub(super) fn messages(lesson: &Lesson<'_>) -> Vec<String> {
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    for event in lesson.teams().iter().flat_map(|team| &team.recording.events) {
        if event.event.eq_ignore_ascii_case("report") {
            *counts.entry(&event.name).or_default() += 1;
        }
    }
    let mut names: Vec<&str> = counts.keys().copied().collect();
    names.sort_by_key(|name| std::cmp::Reverse(counts[name]));
    names.truncate(MOST_MESSAGES);
    let vocabulary = lesson.simulator.vocabulary();
    names.retain(|&name| {
        let is_taken = OWN_NAMES.contains(&name)
            || name.starts_with("part_")
            || FEATURES.iter().any(|it| it.0 == name)
            || vocabulary.find_action(name).is_some()
            || vocabulary.find_observation(name).is_some();
        let text = format!("drill 1 tree probe({name}: message) {{ send({name}) set_stance(prone) }}");
        let is_usable = !is_taken && name.chars().all(|c| c.is_alphanumeric() || c == '_') && {
            let source = Source::parse("", text);
            !source.has_errors() && compile(source.file(), None, vocabulary).is_ok()
        };
        if !is_usable {
            tracing::warn!(
                "the message {name:?} is not learned; give it a name of one word that the language does not use"
            );
        }
        is_usable
    });
    names.into_iter().map(str::to_owned).collect()
}
