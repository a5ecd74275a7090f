//! The observations that behaviors may read and the actions that they may take.

use std::collections::BTreeMap;

use crate::ast::Expr;
use crate::{Name, Type, limits, parse_expr};

/// An observation's place in the order of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObservationId(pub u16);

/// An action's place in the order of declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId(pub u16);

/// A parameter of an observation or action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in named arguments.
    pub name: Name,
    /// What it takes.
    pub ty: Type,
    /// What stands in when the argument is left out.
    pub default: Option<Expr>,
    /// The least and greatest constant argument, in run-time units.
    pub range: Option<(f64, f64)>,
    /// Applied to the argument before the host sees it.
    pub prepare: Option<fn(f64) -> f64>,
}

impl Parameter {
    /// A parameter that must be given.
    pub fn new(name: impl Into<Name>, ty: Type) -> Self {
        Self { name: name.into(), ty, default: None, range: None, prepare: None }
    }

    /// An expression that may name earlier parameters, and else whatever is in scope at the call.
    ///
    /// # Panics
    /// If the text is not an expression. Set the field from [`parse_expr`] for text from users.
    #[must_use]
    #[track_caller]
    pub fn default(self, expression: &str) -> Self {
        match parse_expr(expression) {
            Ok(default) => Self { default: Some(default), ..self },
            Err(errors) => panic!("the default of `{}`: {}", self.name, errors[0]),
        }
    }

    /// Makes constant arguments outside `low..=high` errors at load.
    #[must_use]
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// Has the host receive `prepare(argument)`, worked out at load if the argument is constant.
    #[must_use]
    pub fn prepared(self, prepare: fn(f64) -> f64) -> Self {
        Self { prepare: Some(prepare), ..self }
    }
}

/// An observation or action.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Word {
    /// Its name in behaviors.
    pub name: Name,
    /// In the order in which the host receives the arguments.
    pub parameters: Vec<Parameter>,
    /// What it means, for catalogs.
    pub doc: String,
    /// The values that an observation can take, in run-time units.
    pub range: Option<(f64, f64)>,
    /// A plain clause, in which `{name}` stands for the argument of that name.
    pub phrase: Option<String>,
}

impl Word {
    /// A word with no parameters.
    pub fn new(name: impl Into<Name>) -> Self {
        let name = name.into();
        Self { name, parameters: Vec::new(), doc: String::new(), range: None, phrase: None }
    }

    /// Adds a parameter after the others.
    ///
    /// # Panics
    /// Past [`limits::WORD_PARAMETERS`].
    #[must_use]
    #[track_caller]
    pub fn parameter(mut self, parameter: Parameter) -> Self {
        self.parameters.push(parameter);
        self.assert_fits();
        self
    }

    /// Says what it means.
    #[must_use]
    pub fn doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Says which values an observation can take.
    #[must_use]
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// Gives the wording for plain sentences, such as "the target is within {range}".
    #[must_use]
    pub fn phrase(self, phrase: impl Into<String>) -> Self {
        Self { phrase: Some(phrase.into()), ..self }
    }

    #[track_caller]
    fn assert_fits(&self) {
        let fits = self.parameters.len() <= limits::WORD_PARAMETERS;
        assert!(fits, "`{}` has more than {} parameters", self.name, limits::WORD_PARAMETERS);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum WordId {
    Observation(ObservationId),
    Action(ActionId),
}

/// What a host offers to behaviors.
///
/// Declaring a word panics if its name is taken, or if there are 65,536 of its kind.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    observations: Vec<(Word, Type)>,
    actions: Vec<Word>,
    ids: BTreeMap<Name, WordId>,
}

impl Vocabulary {
    /// A vocabulary with no words.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares an observation that gives a value of type `ty`.
    #[track_caller]
    pub fn observation(&mut self, word: Word, ty: Type) -> ObservationId {
        let id = ObservationId(self.observations.len().try_into().expect("too many observations"));
        self.claim(&word, WordId::Observation(id));
        self.observations.push((word, ty));
        id
    }

    /// Declares an action.
    #[track_caller]
    pub fn action(&mut self, word: Word) -> ActionId {
        let id = ActionId(self.actions.len().try_into().expect("too many actions"));
        self.claim(&word, WordId::Action(id));
        self.actions.push(word);
        id
    }

    #[track_caller]
    fn claim(&mut self, word: &Word, id: WordId) {
        word.assert_fits();
        assert!(!self.ids.contains_key(&word.name), "`{}` is declared twice", word.name);
        self.ids.insert(word.name.clone(), id);
    }

    /// Makes the name of an action call another one, which must have the same parameters.
    pub fn redirect(&mut self, name: &str, action: ActionId) {
        self.ids.insert(name.into(), WordId::Action(action));
    }

    /// The observation of this name.
    pub fn find_observation(&self, name: &str) -> Option<ObservationId> {
        match self.find(name)? {
            WordId::Observation(id) => Some(id),
            WordId::Action(_) => None,
        }
    }

    /// The action of this name.
    pub fn find_action(&self, name: &str) -> Option<ActionId> {
        match self.find(name)? {
            WordId::Action(id) => Some(id),
            WordId::Observation(_) => None,
        }
    }

    /// The observation or action of this name.
    pub fn word(&self, name: &str) -> Option<&Word> {
        Some(match self.find(name)? {
            WordId::Observation(id) => self.observation_word(id),
            WordId::Action(id) => self.action_word(id),
        })
    }

    /// The declaration of one of this vocabulary's observations.
    pub fn observation_word(&self, id: ObservationId) -> &Word {
        &self.observations[usize::from(id.0)].0
    }

    /// What one of this vocabulary's observations gives.
    pub fn observation_type(&self, id: ObservationId) -> &Type {
        &self.observations[usize::from(id.0)].1
    }

    /// The declaration of one of this vocabulary's actions.
    pub fn action_word(&self, id: ActionId) -> &Word {
        &self.actions[usize::from(id.0)]
    }

    /// All observations, in order of declaration.
    pub fn observations(&self) -> impl Iterator<Item = (ObservationId, &Word, &Type)> {
        self.observations
            .iter()
            .zip(0..=u16::MAX)
            .map(|((word, ty), id)| (ObservationId(id), word, ty))
    }

    /// All actions, in order of declaration.
    pub fn actions(&self) -> impl Iterator<Item = (ActionId, &Word)> {
        self.actions.iter().zip(0..=u16::MAX).map(|(word, id)| (ActionId(id), word))
    }

    /// The names of all words, in alphabetical order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.ids.keys().map(|name| &**name)
    }

    pub(crate) fn find(&self, name: &str) -> Option<WordId> {
        self.ids.get(name).copied()
    }

    /// The kinds of handle that words take or give, with repeats.
    pub(crate) fn handles(&self) -> impl Iterator<Item = &str> {
        let words = self.observations.iter().map(|(word, _)| word).chain(&self.actions);
        let taken = words.flat_map(|word| &word.parameters).map(|parameter| &parameter.ty);
        let given = self.observations.iter().map(|(_, ty)| ty);
        std::iter::once("entity").chain(taken.chain(given).filter_map(|ty| match ty {
            Type::Handle(kind) => Some(&**kind),
            _ => None,
        }))
    }
}
