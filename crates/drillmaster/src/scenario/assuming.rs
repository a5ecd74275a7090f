//! Telling placeholders what they return, without changing any file.

use std::cell::RefCell;
use std::collections::BTreeSet;

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Name, Source, parse_expr};

use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Assumptions {
    /// Each with the text of its placeholder, or none for all others.
    results: Vec<(Option<String>, Expr)>,
    /// The texts of the placeholders that have asked for a result.
    asked: RefCell<BTreeSet<Name>>,
}

impl Assumptions {
    /// From `TEXT=RESULT` and `RESULT`.
    pub(super) fn parse(assumptions: &[impl AsRef<str>]) -> Result<Self> {
        let parse = |assumption: &str| {
            let (text, result) = assumption
                .rsplit_once('=')
                .map_or((None, assumption), |(text, result)| (Some(text), result));
            let result = parse_expr(result).map_err(|errors| {
                Error::input(format!(
                    "cannot assume `{assumption}`: {}\nWrite TEXT=RESULT, with a result such as `success` or `30 m`.",
                    errors[0]
                ))
            })?;
            Ok((text.map(|text| text.trim().to_owned()), result))
        };
        let results = assumptions.iter().map(|it| parse(it.as_ref())).collect::<Result<_>>()?;
        Ok(Self { results, ..Self::default() })
    }

    /// A file that is not a behavior comes back as it is.
    pub(super) fn apply(&self, text: String) -> String {
        if self.results.is_empty() {
            return text;
        }
        let source = Source::parse("", text).assuming(|placeholder| {
            self.asked.borrow_mut().insert(placeholder.into());
            let given = |text| self.results.iter().rev().find(|it| it.0.as_deref() == text);
            given(Some(placeholder.trim())).or(given(None)).map(|it| it.1.clone())
        });
        source.text().to_owned()
    }

    /// Refuses a text that no placeholder has, as it is probably misspelled.
    pub(super) fn require_used(&self) -> Result<()> {
        let asked = self.asked.borrow();
        let mut texts = self.results.iter().filter_map(|it| it.0.as_deref());
        match texts.find(|text| !asked.iter().any(|asked| asked.trim() == *text)) {
            Some(text) => Err(Error::input(format!(
                "no placeholder without a result says {}; `drillmaster check` lists them",
                Expr::text(text)
            ))),
            None => Ok(()),
        }
    }
}
