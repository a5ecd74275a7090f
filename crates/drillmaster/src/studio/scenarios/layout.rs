//! Where each table and value of a TOML text stands.
//!
//! Edits are cut into the text at these places. Printing a parsed document instead would regroup
//! dotted keys and change line ends.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml_edit::{Document, InlineTable, Item, Table};

/// One step of the way to a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Step {
    Index(usize),
    Key(String),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

pub(super) fn joined(path: &[Step], step: impl Into<Step>) -> Vec<Step> {
    [path, &[step.into()]].concat()
}

pub(super) fn value_at<'a>(data: &'a Value, path: &[Step]) -> Option<&'a Value> {
    path.iter().try_fold(data, |value, step| match step {
        Step::Index(index) => value.get(index),
        Step::Key(key) => value.get(key),
    })
}

/// The items of a list or the entries of a table, each after its step.
pub(super) fn children(value: &Value) -> Vec<(Step, &Value)> {
    match value {
        Value::Array(items) => (0..).map(Step::Index).zip(items).collect(),
        Value::Object(table) => table.iter().map(|(key, it)| (key.as_str().into(), it)).collect(),
        _ => Vec::new(),
    }
}

/// The values at a pattern such as `entity.*.side`, each after its path.
pub(super) fn matching<'a>(data: &'a Value, pattern: &str) -> Vec<(Vec<Step>, &'a Value)> {
    pattern.split('.').fold(vec![(Vec::new(), data)], |found, part| {
        let below = found.into_iter().flat_map(|(path, value)| {
            let fitting =
                children(value).into_iter().filter(|it| part == "*" || it.0 == part.into());
            fitting.map(move |(step, child)| (joined(&path, step), child))
        });
        below.collect()
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// `[table]` or `[[table]]`
    Header,
    /// `key = value`
    Line,
    /// Between brackets or braces.
    Enclosed,
}

#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub(super) path: Vec<Step>,
    /// How many steps of the path are those of the header or brackets that it stands under.
    pub(super) owner: usize,
    pub(super) form: Form,
    /// Of its first key, if it has any.
    pub(super) start: usize,
    /// Empty for a header.
    pub(super) value: Range<usize>,
}

pub(super) struct Layout<'a> {
    pub(super) text: &'a str,
    pub(super) data: Value,
    /// In the order of the text.
    pub(super) statements: Vec<Statement>,
}

impl<'a> Layout<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, String> {
        let document = Document::parse(text).map_err(|error| error.message().to_owned())?;
        let mut layout = Self { text, data: Value::Null, statements: Vec::new() };
        layout.data = layout.read_table(document.as_table(), &[], 0);
        layout.statements.sort_by_key(|it| it.start);
        Ok(layout)
    }

    fn read_table(&mut self, table: &Table, path: &[Step], mut owner: usize) -> Value {
        if !path.is_empty() && !table.is_dotted() && !table.is_implicit() {
            let start = table.span().map_or(0, |it| it.start);
            let (path, form) = (path.to_vec(), Form::Header);
            owner = path.len();
            self.statements.push(Statement { path, owner: 0, form, start, value: start..start });
        }
        let mut data = Map::new();
        for (key, item) in table {
            let path = joined(path, key);
            let value = match item {
                Item::None => continue,
                Item::Table(table) => self.read_table(table, &path, owner),
                Item::ArrayOfTables(tables) => (tables.iter().enumerate())
                    .map(|(at, it)| self.read_table(it, &joined(&path, Step::Index(at)), owner))
                    .collect(),
                Item::Value(value) => {
                    let span = value.span().unwrap_or_default();
                    let start = self.skip_blanks(self.line_start(span.start));
                    let (path, form) = (path.clone(), Form::Line);
                    self.statements.push(Statement {
                        path: path.clone(),
                        owner,
                        form,
                        start,
                        value: span,
                    });
                    self.read_value(value, &path)
                }
            };
            data.insert(key.to_owned(), value);
        }
        data.into()
    }

    fn read_value(&mut self, value: &toml_edit::Value, path: &[Step]) -> Value {
        use toml_edit::Value as Toml;
        let mut enclosed = Vec::new();
        let data = match value {
            Toml::String(it) => it.value().as_str().into(),
            Toml::Integer(it) => (*it.value()).into(),
            Toml::Float(it) => (*it.value()).into(),
            Toml::Boolean(it) => (*it.value()).into(),
            Toml::Datetime(it) => it.value().to_string().into(),
            Toml::InlineTable(table) => self.read_inline(table, path, &mut enclosed),
            Toml::Array(items) => Value::from_iter(items.iter().enumerate().map(|(at, item)| {
                let path = joined(path, Step::Index(at));
                enclosed.push((path.clone(), item.span().unwrap_or_default()));
                self.read_value(item, &path)
            })),
        };
        enclosed.sort_by_key(|it| it.1.start);
        let (owner, mut after) = (path.len(), value.span().map_or(0, |it| it.start + 1));
        for (path, value) in enclosed {
            let start = self.skip_blanks(self.comma_after(after).unwrap_or(after));
            after = value.end;
            self.statements.push(Statement { path, owner, form: Form::Enclosed, start, value });
        }
        data
    }

    fn read_inline(
        &mut self,
        table: &InlineTable,
        path: &[Step],
        enclosed: &mut Vec<(Vec<Step>, Range<usize>)>,
    ) -> Value {
        let entries = table.iter().map(|(key, value)| {
            let path = joined(path, key);
            if let Some(dotted) = value.as_inline_table().filter(|it| it.is_dotted()) {
                return (key, self.read_inline(dotted, &path, enclosed));
            }
            enclosed.push((path.clone(), value.span().unwrap_or_default()));
            (key, self.read_value(value, &path))
        });
        entries.collect()
    }

    pub(super) fn statement(&self, path: &[Step]) -> Option<&Statement> {
        self.statements.iter().find(|it| it.path == path)
    }

    /// Those that spell out a path or go on from it, but for what lies within their brackets.
    pub(super) fn parts(&self, path: &[Step]) -> Vec<&Statement> {
        let is_part = |it: &&Statement| {
            it.path.starts_with(path) && (it.form != Form::Enclosed || it.owner < path.len())
        };
        self.statements.iter().filter(is_part).collect()
    }

    /// What stands directly between the brackets, or under the header, at a path.
    pub(super) fn members(&self, path: &[Step]) -> Vec<&Statement> {
        let is_member = |it: &&Statement| {
            it.form != Form::Header && it.owner == path.len() && it.path.starts_with(path)
        };
        self.statements.iter().filter(is_member).collect()
    }

    /// The path of the innermost thing that is written at an offset.
    pub(super) fn path_at(&self, offset: usize) -> Vec<Step> {
        let end = |it: &Statement| match it.form {
            Form::Header => self.line_end(it.start),
            _ => it.value.end,
        };
        let found = self.statements.iter().rfind(|it| (it.start..end(it)).contains(&offset));
        found.map(|it| it.path.clone()).unwrap_or_default()
    }

    /// Where a statement writes the key at this depth of its path, if it does.
    pub(super) fn key_range(&self, statement: &Statement, depth: usize) -> Option<Range<usize>> {
        let before = statement.path.get(statement.owner..depth)?;
        let mut to_skip = before.iter().filter(|it| matches!(it, Step::Key(_))).count();
        let (mut start, mut quote, mut is_escaped) = (statement.start, None, false);
        for (at, letter) in (statement.start..).zip(self.text[statement.start..].bytes()) {
            match (quote, letter) {
                _ if is_escaped => is_escaped = false,
                (Some(b'"'), b'\\') => is_escaped = true,
                (Some(open), _) if open == letter => quote = None,
                (None, b'"' | b'\'') => quote = Some(letter),
                (None, b'[') => start = at + 1,
                (None, b'.' | b'=' | b']') if to_skip == 0 => {
                    return Some(self.skip_blanks(start)..self.text[..at].trim_end().len());
                }
                (None, b'.') => (start, to_skip) = (at + 1, to_skip - 1),
                _ => {}
            }
        }
        None
    }

    pub(super) fn line_start(&self, offset: usize) -> usize {
        let first = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        self.text[..offset].rfind('\n').map_or(first, |at| at + 1)
    }

    /// Past the line's break.
    pub(super) fn line_end(&self, offset: usize) -> usize {
        self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at + 1)
    }

    /// Past white space and comments.
    pub(super) fn skip_blanks(&self, mut offset: usize) -> usize {
        loop {
            offset = self.text.len() - self.text[offset..].trim_start().len();
            if !self.text[offset..].starts_with('#') {
                return offset;
            }
            offset = self.line_end(offset);
        }
    }

    /// Past the comma that comes next, if one does.
    pub(super) fn comma_after(&self, offset: usize) -> Option<usize> {
        let next = self.skip_blanks(offset);
        self.text[next..].starts_with(',').then_some(next + 1)
    }

    /// A statement's whole lines, with the comment that stands directly above it.
    pub(super) fn lines(&self, statement: &Statement) -> Range<usize> {
        // A string of several lines may end in one that looks like a comment.
        let before = self.statements.partition_point(|it| it.start < statement.start);
        let limit = before.checked_sub(1).map(|it| self.statements[it].value.end);
        let mut start = self.line_start(statement.start);
        while limit.is_some() && start > 0 {
            let above = self.line_start(start - 1);
            let is_comment = self.text[above..start].trim_start().starts_with('#');
            if !is_comment || limit.is_some_and(|end| (above..start).contains(&end)) {
                break;
            }
            start = above;
        }
        start..self.line_end(statement.value.end)
    }

    /// Whether an enclosed statement shares its lines with nothing but its comma and a comment.
    pub(super) fn stands_alone(&self, statement: &Statement) -> bool {
        let Statement { start, value, .. } = statement;
        let end = self.comma_after(value.end).unwrap_or(value.end);
        self.text[self.line_start(*start)..*start].trim().is_empty()
            && end < self.line_end(value.end)
            && self.skip_blanks(end) >= self.line_end(value.end)
    }
}
