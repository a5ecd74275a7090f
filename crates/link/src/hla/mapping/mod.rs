//! Mapping files, which turn a FOM's attributes into observations and its interactions into actions.
//!
//! A [`Mapping`] declares its words without a FOM, so that behaviors can be checked and learned
//! with no federation at hand. [`Mapping::bind`] then fits them to one.

mod binding;
mod layout;
mod quantity;

use std::sync::Arc;

use drillmaster_behavior::ast::File;
use drillmaster_behavior::{
    Diagnostic, Expression, Parameter, Source, Type, Vocabulary, Word, limits, parse_expr, render,
};
use drillmaster_world::AddedWords;

pub(crate) use self::binding::{Binding, Fill, Form, Order};
pub use self::layout::MappingFile;
use self::layout::{ActionTable, ObservationTable, Text, span_of};
use self::quantity::Quantity;

/// Of each kind.
const MOST_WORDS: usize = 200;
/// What `$NAME` means in every action.
const GIVEN: [&str; 2] = ["me", "task"];
/// Columns that every recording has.
const COLUMNS: [&str; 12] =
    ["entity", "x", "y", "z", "lat", "lon", "alt", "side", "type", "damage", "id", "enumeration"];

/// What is wrong with a mapping: the file, the line, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MappingError(pub String);

type Read<T> = Result<T, Diagnostic>;

/// A mapping file that is sound by itself.
#[derive(Debug)]
pub struct Mapping {
    name: String,
    text: String,
    root: MappingFile,
    words: Arc<AddedWords>,
    /// By observation.
    observed: Vec<Quantity>,
    /// By action, its parameters.
    taken: Vec<Vec<(String, Quantity)>>,
}

impl Mapping {
    /// Checks a file with this `text`, which messages call `name`. Its words come after those of `base`.
    pub fn new(
        name: &str,
        text: &str,
        file: MappingFile,
        base: Vocabulary,
    ) -> Result<Self, MappingError> {
        Self::read(name, text, file, base)
            .map_err(|error| MappingError(render(name, text, &[error])))
    }

    /// Its words.
    pub fn words(&self) -> &Arc<AddedWords> {
        &self.words
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn read(name: &str, text: &str, root: MappingFile, base: Vocabulary) -> Read<Self> {
        if let Some(excess) =
            root.observation.keys().nth(MOST_WORDS).or(root.action.keys().nth(MOST_WORDS))
        {
            return Err(error(
                excess,
                "there are too many words",
                &format!("keep to {MOST_WORDS} of each kind"),
            ));
        }
        let mut words = AddedWords::after(base.clone());
        let observed = root
            .observation
            .iter()
            .map(|(name, table)| observation(name, table, &base, &mut words));
        let observed = observed.collect::<Read<_>>()?;
        let taken = root.action.iter().map(|(name, table)| action(name, table, &base, &mut words));
        let taken = taken.collect::<Read<_>>()?;
        Ok(Self {
            name: name.to_owned(),
            text: text.to_owned(),
            root,
            words: words.into(),
            observed,
            taken,
        })
    }
}

fn error(place: &Text, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error(span_of(place), message).with_help(help)
}

/// A name that a behavior can write.
fn checked_name(name: &Text) -> Read<&str> {
    let text = name.get_ref().as_str();
    let declared = Source::parse("", format!("drill 1 feature {text} = 1"));
    match !declared.has_errors() && declared.file().features().any(|it| &*it.name == text) {
        true => Ok(text),
        false => Err(error(
            name,
            "this cannot be a name",
            "use letters, digits and `_`, and no word of the language",
        )),
    }
}

fn new_word(name: &Text, doc: Option<&str>, words: &AddedWords) -> Read<Word> {
    let text = checked_name(name)?;
    if words.vocabulary().word(text).is_some() || COLUMNS.contains(&text) {
        return Err(error(name, format!("`{text}` has a meaning already"), "choose another name"));
    }
    Ok(Word::new(text).doc(doc.unwrap_or_default()))
}

fn observation(
    name: &Text,
    table: &ObservationTable,
    base: &Vocabulary,
    words: &mut AddedWords,
) -> Read<Quantity> {
    let quantity = Quantity::read(&table.ty)?;
    if quantity.ty == Type::entity() {
        return Err(error(
            &table.ty,
            "an observation cannot give an entity",
            "map a number, a truth or a choice",
        ));
    }
    let word = new_word(name, table.doc.as_deref(), words)?;
    let like = table.like.as_ref().map(|like| stand_in(like, &quantity.ty, base)).transpose()?;
    let who = Parameter::new("who", Type::entity()).default("me");
    words.add_observation(word.parameter(who), quantity.ty.clone(), like);
    Ok(quantity)
}

fn stand_in(like: &Text, ty: &Type, base: &Vocabulary) -> Read<Expression> {
    let compiled = parse_expr(like.get_ref())
        .and_then(|expr| Expression::compile(&expr, &[], &File { items: Vec::new() }, base));
    let expression = compiled
        .map_err(|mut errors| Diagnostic { span: span_of(like), ..errors.swap_remove(0) })?;
    // A choice is stood in for by its number, counted from 0.
    let fits = expression.ty() == ty
        || matches!((ty, expression.ty()), (Type::Choice(_), Type::Number(_)));
    let misfit = || format!("this is {}, not {}", expression.ty().describe(), ty.describe());
    if fits { Ok(expression) } else { Err(error(like, misfit(), "make it fit the `type`")) }
}

fn action(
    name: &Text,
    table: &ActionTable,
    base: &Vocabulary,
    words: &mut AddedWords,
) -> Read<Vec<(String, Quantity)>> {
    let mut word = new_word(name, table.doc.as_deref(), words)?;
    let (mut taken, mut like_id) = (Vec::new(), None);
    if let Some(like) = &table.like {
        let id = base.find_action(like.get_ref()).ok_or_else(|| {
            error(
                like,
                "there is no such action",
                "name one of the built-in actions, without arguments",
            )
            .suggesting(like.get_ref(), base.actions().map(|(_, word)| &*word.name))
        })?;
        (word.parameters, like_id) = (base.action_word(id).parameters.clone(), Some(id));
        if let Some(own) = table.parameters.keys().next() {
            return Err(error(
                own,
                "an action has the parameters of the one that it is `like`",
                "remove `parameters`",
            ));
        }
        if word
            .parameters
            .iter()
            .any(|it| matches!(it.ty, Type::Handle(_)) && it.ty != Type::entity())
        {
            return Err(error(
                like,
                "a route, area or message means nothing to a federation",
                "name another action",
            ));
        }
        taken.extend(
            word.parameters.iter().map(|it| (it.name.to_string(), Quantity::of(it.ty.clone()))),
        );
    }
    let mut own: Vec<_> = table.parameters.iter().collect();
    own.sort_by_key(|(name, _)| span_of(name));
    for (parameter, ty) in own {
        let (text, quantity) = (checked_name(parameter)?, Quantity::read(ty)?);
        if GIVEN.contains(&text) {
            return Err(error(
                parameter,
                format!("`${text}` has a meaning already"),
                "choose another name",
            ));
        }
        if word.parameters.len() == limits::WORD_PARAMETERS {
            return Err(error(
                parameter,
                "there are too many parameters",
                &format!("keep to {}", limits::WORD_PARAMETERS),
            ));
        }
        let declared = Parameter::new(text, quantity.ty.clone());
        word = word.parameter(if text == "target" && quantity.ty == Type::entity() {
            declared.default("target")
        } else {
            declared
        });
        taken.push((text.to_owned(), quantity));
    }
    words.add_action(word, like_id);
    Ok(taken)
}
