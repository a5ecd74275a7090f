//! The words that the built-in world adds to the standard vocabulary, and those of scenario files.

mod actions;
mod command;
mod facts;
mod observations;

use std::sync::LazyLock;

use drillmaster_behavior::{ActionId, Dimension, ObservationId, Parameter, Type, Vocabulary, Word};
use drillmaster_world::Stance;
use serde::{Deserialize, Serialize};

pub(crate) use self::actions::Action;
pub(crate) use self::command::{CLOSE_ORDER, PRESENT_ORDER};
pub(crate) use self::facts::Fact;
pub(crate) use self::observations::{CrowdMeasure, Observation, Relation};

pub(crate) const ENTITY: &str = "entity";
pub(crate) const ROUTE: &str = "route";
pub(crate) const AREA: &str = "area";
pub(crate) const FORMATION: &str = "formation";
pub(crate) const MESSAGE: &str = "message";
pub(crate) const EVENT: &str = "event";
const GROUP: &str = "group";
/// Meters of a range that is left out.
pub(crate) const ANY_RANGE: f64 = 1e8;

pub(crate) static WORDS: LazyLock<Words<Observation>> = LazyLock::new(|| {
    let mut words = Words::after(drillmaster_world::vocabulary());
    observations::declare(&mut words);
    actions::declare(&mut words);
    command::declare(&mut words);
    words
});

pub(crate) static FACTS: LazyLock<Words<Fact>> = LazyLock::new(|| {
    let mut words = Words::after(Vocabulary::new());
    facts::declare(&mut words);
    words
});

/// Every word that behaviors may use in the built-in world, the standard ones first.
pub fn vocabulary() -> Vocabulary {
    WORDS.vocabulary.clone()
}

/// The words of a scenario's events, end conditions and measures, which read the ground truth.
pub fn scenario_vocabulary() -> Vocabulary {
    FACTS.vocabulary.clone()
}

/// A vocabulary, and what the ids of the words that were added to it mean.
pub(crate) struct Words<O> {
    pub(crate) vocabulary: Vocabulary,
    observations: Vec<Option<O>>,
    actions: Vec<Option<Action>>,
}

impl<O: Copy> Words<O> {
    fn after(vocabulary: Vocabulary) -> Self {
        let observations = vec![None; vocabulary.observations().count()];
        Self { observations, actions: vec![None; vocabulary.actions().count()], vocabulary }
    }

    pub(crate) fn observation(&self, id: ObservationId) -> Option<O> {
        *self.observations.get(usize::from(id.0))?
    }

    pub(crate) fn action(&self, id: ActionId) -> Option<Action> {
        *self.actions.get(usize::from(id.0))?
    }

    fn observe(&mut self, meaning: O, ty: impl Into<Type>, word: Word) {
        self.vocabulary.observation(word, ty.into());
        self.observations.push(Some(meaning));
    }

    fn act(&mut self, meaning: Action, word: Word) {
        self.vocabulary.action(word);
        self.actions.push(Some(meaning));
    }
}

/// Something that an entity remembers the latest time of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stimulus {
    FiredOn,
    Hit,
    Shelled,
    OwnShot,
    Gunfire,
    EnemySeen,
}

impl Stimulus {
    pub(crate) const COUNT: usize = 6;
    const NAMES: [&str; Self::COUNT] =
        ["fired_on", "hit", "shelled", "own_shot", "gunfire", "enemy_seen"];

    /// The name of its situation in a recording.
    pub(crate) fn event(self) -> &'static str {
        ["fired on", "hit", "shelled", "fired", "gunfire", "enemy seen"][self as usize]
    }

    /// What an entity hears and sees is not replayed, since it depends on where the entity is.
    pub(crate) fn of_event(name: &str) -> Option<Self> {
        [Self::FiredOn, Self::Hit, Self::Shelled, Self::OwnShot]
            .into_iter()
            .find(|it| is_spelling_of(name, it.event()))
    }
}

/// Whether a recording's `text` is a lowercase `name`, in any letter case and with any underscores
/// for its spaces.
pub fn is_spelling_of(text: &str, name: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b' ' } else { byte.to_ascii_lowercase() };
    text.bytes().map(plain).eq(name.bytes())
}

/// Whom a message goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Audience {
    Unit,
    Upward,
    Subunits,
    Side,
    Everyone,
}

impl Audience {
    pub(crate) const ALL: [Self; 5] =
        [Self::Unit, Self::Upward, Self::Subunits, Self::Side, Self::Everyone];

    pub(crate) fn name(self) -> &'static str {
        ["unit", "upward", "subunits", "side", "everyone"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|audience| audience.name() == name)
    }
}

fn word(
    name: &str,
    parameters: impl IntoIterator<Item = Parameter>,
    phrase: &str,
    doc: &str,
) -> Word {
    parameters.into_iter().fold(Word::new(name), Word::parameter).phrase(phrase).doc(doc)
}

fn handle(name: &str, kind: &str) -> Parameter {
    Parameter::new(name, Type::Handle(kind.into()))
}

/// A parameter that is named for its kind.
fn a(kind: &str) -> Parameter {
    handle(kind, kind)
}

fn target() -> Parameter {
    handle("target", ENTITY).default("target")
}

fn number(name: &str, dimension: Dimension) -> Parameter {
    Parameter::new(name, dimension.into())
}

fn size(name: &str, dimension: Dimension) -> Parameter {
    number(name, dimension).range(0.0, f64::INFINITY)
}

fn stances() -> Type {
    Type::choice(Stance::ALL.map(Stance::name))
}
