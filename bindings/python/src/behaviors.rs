//! Vocabularies, and checking and showing behaviors.

use drillmaster::runtime::{self, Signature};
use drillmaster::unsupported::{Showing, vocabulary};
use drillmaster_behavior::{Source, Unit};
use drillmaster_exchange::{to_btcpp, to_dot, to_mermaid};
use drillmaster_report::tree_in_words;
use pyo3::prelude::*;

use crate::{raise, refuse};

#[pyclass(frozen, module = "drillmaster._native")]
pub(crate) struct Vocabulary(pub(crate) runtime::Vocabulary);

#[pymethods]
impl Vocabulary {
    #[new]
    fn new(observations: Vec<String>, actions: Vec<String>) -> PyResult<Self> {
        let mut words = runtime::Vocabulary::new();
        observations
            .iter()
            .try_for_each(|it| words.declare_observation(it).map(drop))
            .map_err(refuse)?;
        actions.iter().try_for_each(|it| words.declare_action(it).map(drop)).map_err(refuse)?;
        Ok(Self(words))
    }
}

/// A word's name, the name and type of each parameter, and an observation's type.
type Parts = (String, Vec<(String, String)>, Option<String>);

#[pyfunction]
pub(crate) fn signature(text: String, is_action: bool) -> PyResult<Parts> {
    let Vocabulary(words) = match is_action {
        true => Vocabulary::new(Vec::new(), vec![text])?,
        false => Vocabulary::new(vec![text], Vec::new())?,
    };
    let word: Signature<'_> =
        words.observations().chain(words.actions()).next().expect("there is one");
    let parameters = word.parameters().map(|(name, ty)| (name.to_owned(), ty));
    Ok((word.name().to_owned(), parameters.collect(), word.result()))
}

/// In meters, seconds and degrees, if this is a unit.
#[pyfunction]
pub(crate) fn unit_size(text: &str) -> Option<f64> {
    Unit::parse(text).map(Unit::factor)
}

/// Refuses text with errors of syntax, and if `has_words` with any others. Without a vocabulary
/// the words are the built-in world's.
#[pyfunction]
pub(crate) fn check(
    name: &str,
    text: &str,
    has_words: bool,
    words: Option<&Vocabulary>,
) -> PyResult<()> {
    match words {
        _ if !has_words => {
            let source = Source::parse(name, text);
            if source.has_errors() {
                Err(refuse(source.render(source.diagnostics())))
            } else {
                Ok(())
            }
        }
        Some(words) => runtime::Runtime::new(words.0.clone(), 0)
            .load(name, text, None)
            .map(drop)
            .map_err(refuse),
        None => drillmaster::Behavior::parse(name, text).map(drop).map_err(raise),
    }
}

fn meanings(words: Option<&Vocabulary>) -> drillmaster_behavior::Vocabulary {
    words.map_or_else(vocabulary, |words| runtime::unsupported::words_of(&words.0).clone())
}

#[pyfunction]
pub(crate) fn draw(text: &str, words: Option<&Vocabulary>) -> String {
    let (source, words) = (Source::parse("", text), meanings(words));
    Showing::of(source.file(), &words).svg()
}

/// The text in the format of a file ending, and notes on what differs there.
#[pyfunction]
pub(crate) fn translate(
    text: &str,
    ending: &str,
    words: Option<&Vocabulary>,
) -> PyResult<(String, Vec<String>)> {
    let (source, words) = (Source::parse("", text), meanings(words));
    match ending {
        ".dot" => Ok((to_dot(source.file(), &words), Vec::new())),
        ".mmd" => Ok((to_mermaid(source.file(), &words), Vec::new())),
        _ => (to_btcpp(&source, &words).map(|it| (it.text, it.notes)))
            .map_err(|it| refuse(it.message)),
    }
}

/// The first behavior of a file.
#[pyfunction]
pub(crate) fn in_words(text: &str, words: Option<&Vocabulary>) -> String {
    let (source, words) = (Source::parse("", text), meanings(words));
    let sentences =
        source.file().trees().take(1).flat_map(|it| tree_in_words(it, &words, source.file()));
    sentences.map(|it| "  ".repeat(it.depth) + &it.text).collect::<Vec<_>>().join("\n")
}
