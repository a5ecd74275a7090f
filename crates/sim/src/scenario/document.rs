//! Typed values out of TOML, with errors that point at the text.

use std::ops::RangeInclusive;

use drillmaster_behavior::ast::Expr;
use drillmaster_behavior::{Diagnostic, Dimension, Span, Type, constant, parse_expr, render};
use drillmaster_world::Vec2;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Bytes in one TOML file.
const LARGEST_FILE: usize = 32 << 20;
/// Meters from the origin, on either axis.
pub(crate) const FARTHEST: f64 = 1e7;
/// The seconds that any stretch of time may last.
pub(crate) const DURATIONS: RangeInclusive<f64> = 0.0..=1e9;

pub(crate) type Read<T> = Result<T, Problem>;

/// What is wrong with a file.
#[derive(Debug)]
pub(crate) enum Problem {
    /// At a place in the file being read.
    Here(Diagnostic),
    /// In a file that it names, as a finished message.
    Elsewhere(String),
}

impl Problem {
    pub(crate) fn at(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Here(Diagnostic::error(span, message).with_help(help))
    }

    /// Says how to mend it, unless there is a likely misspelling to point out.
    pub(crate) fn or_help(self, help: &str) -> Self {
        match self {
            Self::Here(error)
                if !error.help.as_ref().is_some_and(|it| it.starts_with("did you")) =>
            {
                Self::Here(error.with_help(help))
            }
            other => other,
        }
    }

    pub(crate) fn render(self, file_name: &str, text: &str) -> String {
        match self {
            Self::Here(diagnostic) => render(file_name, text, &[diagnostic]),
            Self::Elsewhere(message) => message,
        }
    }
}

/// A name that is none of those `known`. `what` is a noun such as "route".
pub(crate) fn unknown<'a>(
    span: Span,
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Problem {
    const LISTED: usize = 30;
    let known: Vec<&str> = known.into_iter().collect();
    let help = match known.len() {
        0 => format!("the scenario has no {what}; add one"),
        1..=LISTED => format!("choose from `{}`", known.join("`, `")),
        _ => format!("choose from `{}` and so on", known[..LISTED].join("`, `")),
    };
    let error = Diagnostic::error(span, format!("unknown {what} `{name}`")).with_help(help);
    Problem::Here(error.suggesting(name, known))
}

pub(crate) struct Document<'a>(Spanned<DeValue<'a>>);

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a str) -> Read<Self> {
        if text.len() > LARGEST_FILE {
            let message = format!("the file is larger than {} MB", LARGEST_FILE >> 20);
            return Err(Problem::at(Span::default(), message, "make many entities with `count`"));
        }
        let table = DeTable::parse(text).map_err(|error| {
            let span = error.span().map_or(Span::default(), |at| {
                // An error at the very end of a line or of the file still needs a place to show.
                let last = text.char_indices().next_back().map_or(0, |(index, _)| index);
                let start = at.start.min(last);
                let first = text.get(start..).and_then(|rest| rest.chars().next());
                Span { start, end: at.end.max(start + first.map_or(0, char::len_utf8)) }
            });
            let help = "this is TOML: text and quantities go in quotes, as in `speed = \"2 m/s\"`";
            Problem::at(span, error.message(), help)
        })?;
        Ok(Self(Spanned::new(0..0, DeValue::Table(table.into_inner()))))
    }

    pub(crate) fn root(&self) -> Value<'_> {
        Value { key: "the file", key_span: Span::default(), value: &self.0 }
    }
}

/// A value, and the key that it or its list stands under.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub(crate) key: &'a str,
    pub(crate) key_span: Span,
    value: &'a Spanned<DeValue<'a>>,
}

fn checked_name(name: &str, span: Span) -> Read<&str> {
    if (1..=200).contains(&name.len()) && name.trim() == name && !name.contains(char::is_control) {
        return Ok(name);
    }
    let help = "use 1 to 200 characters on one line, with no space at either end";
    Err(Problem::at(span, "this cannot be a name", help))
}

fn span_of<T>(spanned: &Spanned<T>) -> Span {
    Span { start: spanned.span().start, end: spanned.span().end }
}

impl<'a> Value<'a> {
    pub(crate) fn span(self) -> Span {
        span_of(self.value)
    }

    pub(crate) fn error(self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::at(self.span(), message, help)
    }

    fn expected(self, what: &str, example: &str) -> Problem {
        let key = self.key;
        self.error(format!("`{key}` needs {what} here"), format!("write it as in `{example}`"))
    }

    pub(crate) fn is_text(self) -> bool {
        self.value.get_ref().is_str()
    }

    pub(crate) fn is_table(self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(crate) fn text(self) -> Read<&'a str> {
        let example = || format!("{} = \"...\"", self.key);
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes", &example()))
    }

    /// Text that can stand for something in files and messages.
    pub(crate) fn name(self) -> Read<&'a str> {
        checked_name(self.text()?, self.span())
    }

    /// Its key, as such a name.
    pub(crate) fn key_name(self) -> Read<&'a str> {
        checked_name(self.key, self.key_span)
    }

    pub(crate) fn flag(self) -> Read<bool> {
        let example = || format!("{} = true", self.key);
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false", &example()))
    }

    /// The one of `choices` that this text names.
    pub(crate) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Read<T> {
        let name = self.text()?;
        let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
        found.ok_or_else(|| unknown(self.span(), self.key, name, choices.iter().map(|it| it.0)))
    }

    fn bare_number(self) -> Option<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix()).ok()? as f64,
            DeValue::Float(it) => it.as_str().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    pub(crate) fn count(self, range: RangeInclusive<u32>) -> Read<u32> {
        let (low, high) = range.into_inner();
        let fits =
            |number: &f64| number.fract() == 0.0 && (low.into()..=high.into()).contains(number);
        self.bare_number().filter(fits).map(|number| number as u32).ok_or_else(|| {
            let example = format!("{} = {}", self.key, low.max(1));
            self.expected(&format!("a whole number from {low} to {high}"), &example)
        })
    }

    /// An expression of the behavior language: text, or a bare number, `true` or `false`.
    pub(crate) fn expression(self) -> Read<Expr> {
        let text = match (self.value.get_ref(), self.bare_number()) {
            (_, Some(number)) => number.to_string(),
            (DeValue::Boolean(truth), _) => truth.to_string(),
            _ => self.text()?.to_owned(),
        };
        parse_expr(&text).map_err(|mut errors| self.blame(errors.swap_remove(0)))
    }

    /// Moves an error inside this value's text to the value's place in the file.
    pub(crate) fn blame(self, error: Diagnostic) -> Problem {
        Problem::Here(Diagnostic { span: self.span(), ..error })
    }

    /// A value of the behavior language, in meters, seconds and degrees.
    pub(crate) fn constant(self, ty: &Type) -> Read<f64> {
        if let (Type::Number(dimension), Some(number)) = (ty, self.bare_number())
            && *dimension != Dimension::NONE
        {
            let example = format!("{} = \"{number} {}\"", self.key, dimension.unit());
            return Err(self.expected("a unit", &example));
        }
        constant(&self.expression()?, ty).map_err(|error| self.blame(error))
    }

    pub(crate) fn quantity(self, dimension: Dimension, range: RangeInclusive<f64>) -> Read<f64> {
        let number = self.constant(&Type::Number(dimension))?;
        if range.contains(&number) {
            return Ok(number);
        }
        let ((low, high), unit) = (range.into_inner(), dimension.unit());
        let help = format!("give a value from {low} to {high} {unit}");
        Err(self.error(format!("`{}` is out of range", self.key), help.trim_end()))
    }

    pub(crate) fn seconds(self) -> Read<f64> {
        self.quantity(Dimension::TIME, DURATIONS)
    }

    pub(crate) fn length(self) -> Read<f64> {
        self.quantity(Dimension::LENGTH, 0.0..=1e6)
    }

    /// From 0 to 1, or to 100 %.
    pub(crate) fn share(self) -> Read<f64> {
        self.quantity(Dimension::NONE, 0.0..=1.0)
            .map_err(|it| it.or_help("give 0 to 1, or write it as in \"60 %\""))
    }

    /// A plain number that is not negative.
    pub(crate) fn amount(self) -> Read<f64> {
        self.quantity(Dimension::NONE, 0.0..=1e6)
    }

    pub(crate) fn speed(self) -> Read<f64> {
        self.quantity(Dimension::SPEED, 0.0..=1e4)
    }

    /// A unit vector, from degrees clockwise from north.
    pub(crate) fn heading(self) -> Read<Vec2> {
        self.quantity(Dimension::ANGLE, -360.0..=360.0).map(Vec2::from_heading)
    }

    pub(crate) fn point(self) -> Read<Vec2> {
        let numbers: Option<Vec<f64>> =
            self.list().ok().and_then(|items| items.into_iter().map(Self::bare_number).collect());
        match numbers.as_deref() {
            Some(&[x, y]) if x.abs().max(y.abs()) <= FARTHEST => Ok(Vec2::new(x, y)),
            Some(&[_, _]) => Err(self.error(
                format!("this is more than {} km from the origin", FARTHEST / 1000.0),
                "positions are meters east and north",
            )),
            _ => Err(self.expected("two numbers, meters east and north,", "[120, -35.5]")),
        }
    }

    pub(crate) fn points(self, least: usize) -> Read<Vec<Vec2>> {
        let points: Vec<Vec2> = self.list()?.into_iter().map(Self::point).collect::<Read<_>>()?;
        match points.len() < least {
            true => Err(self.expected(&format!("{least} or more points"), "[[0, 0], [50, 20]]")),
            false => Ok(points),
        }
    }

    pub(crate) fn list(self) -> Read<Vec<Self>> {
        match self.value.get_ref() {
            DeValue::Array(items) => Ok(items.iter().map(|value| Self { value, ..self }).collect()),
            DeValue::Table(_) => Err(self.expected("a list", &format!("[[{}]]", self.key))),
            _ => Err(self.expected("a list", &format!("{} = [...]", self.key))),
        }
    }

    /// The values of a table with any keys, in the order of the file.
    pub(crate) fn entries(self) -> Read<Vec<Self>> {
        let DeValue::Table(table) = self.value.get_ref() else {
            let is_list = self.value.get_ref().is_array();
            let example = if is_list {
                format!("[{}.NAME]", self.key)
            } else {
                format!("{} = {{ KEY = VALUE }}", self.key)
            };
            return Err(self.expected("a table", &example));
        };
        let mut entries: Vec<Self> = (table.iter())
            .map(|(key, value)| Self { key: key.get_ref(), key_span: span_of(key), value })
            .collect();
        entries.sort_by_key(|entry| entry.key_span);
        Ok(entries)
    }

    /// A table that may have only these keys.
    pub(crate) fn table(self, keys: &[&str]) -> Read<Table<'a>> {
        let entries = self.entries()?;
        match entries.iter().find(|entry| !keys.contains(&entry.key)) {
            Some(entry) => Err(unknown(entry.key_span, "key", entry.key, keys.iter().copied())),
            None => Ok(Table { whole: self, entries }),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Table<'a> {
    pub(crate) whole: Value<'a>,
    entries: Vec<Value<'a>>,
}

impl<'a> Table<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<Value<'a>> {
        self.entries.iter().find(|entry| entry.key == key).copied()
    }

    /// `example` is a value, as it would be written.
    pub(crate) fn need(&self, key: &str, example: &str) -> Read<Value<'a>> {
        self.get(key).ok_or_else(|| {
            self.whole.error(format!("`{key}` is missing"), format!("add `{key} = {example}`"))
        })
    }

    pub(crate) fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Read<T>,
    ) -> Read<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Changes `field` if the key is given.
    pub(crate) fn set<T>(
        &self,
        key: &str,
        field: &mut T,
        read: impl FnOnce(Value<'a>) -> Read<T>,
    ) -> Read<()> {
        self.optional(key, |value| read(value).map(|new| *field = new)).map(drop)
    }

    pub(crate) fn set_each<const N: usize>(
        &self,
        read: fn(Value<'a>) -> Read<f64>,
        fields: [(&str, &mut f64); N],
    ) -> Read<()> {
        fields.into_iter().try_for_each(|(key, field)| self.set(key, field, read))
    }

    /// The items under a key, or none if it is left out.
    pub(crate) fn list(&self, key: &str) -> Read<Vec<Value<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), Value::list)
    }

    /// The entries under a key, or none if it is left out.
    pub(crate) fn entries(&self, key: &str) -> Read<Vec<Value<'a>>> {
        self.get(key).map_or(Ok(Vec::new()), Value::entries)
    }

    /// Refuses any of `keys`, which would have no effect for the given reason.
    pub(crate) fn refuse(&self, keys: &[&str], reason: &str) -> Read<()> {
        match self.entries.iter().find(|entry| keys.contains(&entry.key)) {
            Some(entry) => {
                let message = format!("`{}` has no effect {reason}", entry.key);
                Err(Problem::at(entry.key_span, message, "remove it"))
            }
            None => Ok(()),
        }
    }
}
