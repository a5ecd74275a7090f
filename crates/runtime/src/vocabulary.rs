//! Declaring words from their signatures.

use drillmaster_behavior::ast::{self, ExprKind, Item};
use drillmaster_behavior::{self as core, Diagnostic, Parameter, Source, Type, Word, limits};

use crate::{ActionId, Error, ErrorKind, ObservationId, Result};

/// Of observations, and of actions. It leaves room for the words of messages.
const MOST_WORDS: usize = 65_000;

/// Types of other languages, which would otherwise be taken for kinds of thing.
const FOREIGN_TYPES: [&str; 10] =
    ["boolean", "double", "f32", "f64", "float", "int", "integer", "str", "string", "void"];

/// What your simulator offers to behaviors.
///
/// A word is declared by its signature, in the notation of a `.drill` file. A type is a unit such
/// as `m/s`, `number`, `bool`, `entity`, `choice(walk, run)`, or any other name for a kind of
/// thing that you number yourself, such as `door`.
///
/// Observations and actions are each numbered from 0, in the order of their declaration.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub(crate) words: core::Vocabulary,
}

/// A word as it was declared.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    word: &'a Word,
    result: Option<&'a Type>,
}

impl<'a> Signature<'a> {
    /// Its name in behaviors.
    pub fn name(self) -> &'a str {
        &self.word.name
    }

    /// The name and type of each argument, in the order in which the host receives them.
    pub fn parameters(self) -> impl ExactSizeIterator<Item = (&'a str, String)> {
        self.word.parameters.iter().map(|parameter| (&*parameter.name, parameter.ty.to_string()))
    }

    /// The type that an observation gives; `None` for an action.
    pub fn result(self) -> Option<String> {
        self.result.map(Type::to_string)
    }
}

/// As it is declared.
impl std::fmt::Display for Signature<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())?;
        for (index, Parameter { name, ty, default, .. }) in self.word.parameters.iter().enumerate()
        {
            write!(out, "{}{name}: {ty}", if index == 0 { "(" } else { ", " })?;
            default.iter().try_for_each(|default| write!(out, " = {default}"))?;
        }
        out.write_str(if self.word.parameters.is_empty() { "" } else { ")" })?;
        self.result.iter().try_for_each(|ty| write!(out, ": {ty}"))
    }
}

impl Vocabulary {
    /// A vocabulary with no words.
    pub fn new() -> Self {
        Self::default()
    }

    /// Declares something that behaviors can read, such as `health: number` or
    /// `distance(to: entity = target): m`.
    ///
    /// A default may name an earlier parameter, or something that the caller has in scope.
    pub fn declare_observation(&mut self, signature: &str) -> Result<ObservationId> {
        let (word, result) = self.read(signature, self.words.observations().size_hint().0)?;
        let help = "add the type that it gives, as in `is_armed: bool` or `range(to: entity): m`";
        Ok(self.words.observation(word, result.ok_or_else(|| mistake(signature, help))?))
    }

    /// Declares something that behaviors can do, such as `reload` or `walk(pace: m/s = 1 m/s)`.
    pub fn declare_action(&mut self, signature: &str) -> Result<ActionId> {
        let declared = self.words.actions().size_hint().0;
        match self.read(signature, declared)? {
            (word, None) => Ok(self.words.action(word)),
            _ => Err(mistake(signature, "an action gives no value, so leave out the last type")),
        }
    }

    /// The observations, in order of id.
    pub fn observations(&self) -> impl Iterator<Item = Signature<'_>> {
        self.words.observations().map(|(_, word, ty)| Signature { word, result: Some(ty) })
    }

    /// The actions, in order of id.
    pub fn actions(&self) -> impl Iterator<Item = Signature<'_>> {
        self.words.actions().map(|(_, word)| Signature { word, result: None })
    }

    fn read(&self, signature: &str, declared: usize) -> Result<(Word, Option<Type>)> {
        let (word, result) = parse(signature).map_err(|cause| mistake(signature, cause))?;
        if self.words.word(&word.name).is_some() {
            let message = format!("`{}` is declared twice; give each word its own name", word.name);
            return Err(Error::new(ErrorKind::InUse, message));
        }
        if declared >= MOST_WORDS {
            let message = format!("a vocabulary has at most {MOST_WORDS} words of each kind");
            return Err(Error::new(ErrorKind::Value, message));
        }
        Ok((word, result))
    }
}

fn mistake(signature: &str, cause: impl std::fmt::Display) -> Error {
    let shown: String = signature.trim().chars().take(200).collect();
    Error::new(ErrorKind::Text, format!("cannot declare `{shown}`: {cause}"))
}

fn parse(signature: &str) -> Result<(Word, Option<Type>), String> {
    let first = |errors: &[Diagnostic]| errors[0].to_string();
    let (head, result) = split_result(signature);
    let result = result.map(core::parse_type).transpose().map_err(|errors| first(&errors))?;
    let source = Source::parse("", format!("drill 1 feature {head} = 0"));
    let name = head.split('(').next().unwrap_or(head).trim();
    let is_name = |name: &str| core::parse_expr(name).is_ok_and(|it| it.as_name() == Some(name));
    let feature = match &source.file().items[..] {
        _ if !is_name(name) => return Err("start it with a name, such as `can_see`".into()),
        _ if source.has_errors() => return Err(first(source.diagnostics())),
        [Item::Feature(feature)] => feature,
        _ => return Err("write one word, as `NAME(PARAMETER: TYPE, ...)`".into()),
    };
    if feature.parameters.len() > limits::WORD_PARAMETERS {
        return Err(format!("a word has at most {} parameters", limits::WORD_PARAMETERS));
    }
    for ty in feature.parameters.iter().map(|parameter| &parameter.ty).chain(&result) {
        if matches!(ty, Type::Handle(kind) if FOREIGN_TYPES.contains(&&*kind.to_lowercase())) {
            return Err(format!("`{ty}` is no type; write `number`, `bool` or a unit such as `m`"));
        }
    }
    let mut word = Word::new(feature.name.clone());
    for ast::Parameter { name, ty, default, .. } in &feature.parameters {
        if word.parameters.iter().any(|earlier| earlier.name == *name) {
            return Err(format!("there are two parameters named `{name}`"));
        }
        // A default with a name in it can only be judged where the word is used.
        if let Some(default) = default.as_ref().filter(|default| !has_names(default)) {
            core::constant(default, ty).map_err(|error| format!("`{name}`: {error}"))?;
        }
        let mut parameter = Parameter::new(name.clone(), ty.clone());
        parameter.default = default.clone();
        word.parameters.push(parameter);
    }
    Ok((word, result))
}

/// Splits at the colon that is outside all parentheses.
fn split_result(signature: &str) -> (&str, Option<&str>) {
    let mut depth = 0_usize;
    let colon = signature.find(|character| {
        depth = (depth + usize::from(character == '(')).saturating_sub((character == ')').into());
        character == ':' && depth == 0
    });
    colon.map_or((signature, None), |at| (&signature[..at], Some(&signature[at + 1..])))
}

fn has_names(expr: &ast::Expr) -> bool {
    let mut found = false;
    expr.visit(&mut |part| found |= matches!(part.kind, ExprKind::Call { .. }));
    found
}
