//! Changing one value of a TOML text, and no byte besides.

use std::ops::Range;

use serde::Deserialize;
use serde_json::{Value, json};

use super::layout::{Form, Layout, Statement, Step, children, joined, value_at};
use super::writing::{dotted, inline, key, lines, spread};

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub(super) enum Edit {
    /// Also makes the tables on the way.
    Set { path: Vec<Step>, value: Value },
    /// Into the list at the path: before an index, or else at its end.
    Insert { path: Vec<Step>, index: Option<usize>, value: Value },
    /// With the comment that stands directly above it.
    Remove { path: Vec<Step> },
    /// Changes the path's last key.
    Rename { path: Vec<Step>, to: String },
    /// Exchanges the places of two things of one list or table.
    Swap { path: Vec<Step>, with: Step },
}

/// A range of the text, and what takes its place.
type Splice = (Range<usize>, String);

const GONE: &str = "this is no longer in the scenario";

pub(super) fn apply(text: &str, edit: &Edit) -> Result<String, String> {
    let layout = Layout::parse(text).map_err(|cause| format!("correct the text first: {cause}"))?;
    let edited = match edit {
        Edit::Set { path, value } => {
            let mut splices = Vec::new();
            match value_at(&layout.data, path) {
                None => splices = layout.add(path, value.clone())?,
                Some(old) if layout.change(path, old, value, &mut splices) => {}
                Some(_) if path.is_empty() => return Err(GONE.to_owned()),
                Some(_) if matches!(path.last(), Some(Step::Index(_))) => {
                    return Err("change this table one key at a time".to_owned());
                }
                Some(_) => return apply(&remove(text, path)?, edit),
            }
            layout.spliced(splices)
        }
        Edit::Insert { path, index, value } => layout.spliced(layout.insert(path, *index, value)?),
        Edit::Remove { path } => remove(text, path)?,
        Edit::Rename { path, to } => layout.spliced(layout.rename(path, to)?),
        Edit::Swap { path, with } => layout.swapped(path, with)?,
    };
    Layout::parse(&edited).map_err(|cause| format!("make this change in the text: {cause}"))?;
    Ok(edited)
}

fn remove(text: &str, path: &[Step]) -> Result<String, String> {
    let layout = Layout::parse(text)?;
    let (parts, Some((last, parent))) = (layout.parts(path), path.split_last()) else {
        return Err(GONE.to_owned());
    };
    let edited = match parts[..] {
        [] => return Ok(text.to_owned()),
        [first, ..] if first.form == Form::Enclosed => layout.spliced(vec![layout.take_out(first)]),
        _ => layout.spliced(parts.iter().map(|it| (layout.with_gap(it), String::new())).collect()),
    };
    if parts[0].form == Form::Enclosed && parts.len() > 1 {
        return remove(&edited, path);
    }
    // A table that is written only through dotted keys must outlive the last of them.
    let rest = Layout::parse(&edited)?;
    if parent.len() > 1 && matches!(last, Step::Key(_)) && value_at(&rest.data, parent).is_none() {
        return Ok(rest.spliced(rest.add(parent, json!({}))?));
    }
    Ok(edited)
}

impl Layout<'_> {
    fn spliced(&self, mut splices: Vec<Splice>) -> String {
        let first_line = &self.text[..self.line_end(0)];
        let line_break = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
        splices.sort_by_key(|it| it.0.start);
        let (mut edited, mut done) = (String::new(), 0);
        for (range, new) in splices {
            edited += &self.text[done..range.start.max(done)];
            edited += &new.replace("\r\n", "\n").replace('\n', line_break);
            done = range.end.max(done);
        }
        edited + &self.text[done..]
    }

    /// Rewrites only the parts that differ. False if a table under a header would have to go.
    fn change(&self, path: &[Step], old: &Value, new: &Value, splices: &mut Vec<Splice>) -> bool {
        if old == new || old.as_f64().is_some_and(|number| new.as_f64() == Some(number)) {
            return true;
        }
        let (before, after) = (children(old), children(new));
        if !before.is_empty() && before.iter().map(|it| &it.0).eq(after.iter().map(|it| &it.0)) {
            let mut pairs = before.into_iter().zip(after);
            return pairs
                .all(|(old, new)| self.change(&joined(path, old.0), old.1, new.1, splices));
        }
        let statement = self.statement(path).filter(|it| it.form != Form::Header);
        statement.map(|it| splices.push((it.value.clone(), inline(new)))).is_some()
    }

    /// Whole lines, put in at the start of a line or at the end of the text.
    fn put(&self, at: usize, new: &str) -> Vec<Splice> {
        let lead = if self.line_start(at) == at { "" } else { "\n" };
        vec![(at..at, format!("{lead}{new}"))]
    }

    /// A table under a header, after the others of its `family`.
    fn section(&self, family: &[Step], header: &str, table: &Value) -> Vec<Splice> {
        let last = self.parts(family).pop().filter(|_| !family.is_empty());
        let at = last.map_or(self.text.len(), |it| self.line_end(it.value.end));
        self.put(at, &format!("\n{header}\n{}", lines(table)))
    }

    /// Adds what is not there yet, in the manner of its neighbors.
    fn add(&self, path: &[Step], value: Value) -> Result<Vec<Splice>, String> {
        let known = (0..path.len()).rfind(|&it| value_at(&self.data, &path[..it]).is_some());
        let (parent, rest) = path.split_at(known.ok_or(GONE)?);
        let is_table = value_at(&self.data, parent).is_some_and(Value::is_object);
        if !is_table || rest.iter().any(|it| matches!(it, Step::Index(_))) {
            return Err(GONE.to_owned());
        }
        if parent.is_empty() && rest.len() == 2 && value.is_object() {
            return Ok(self.section(&[], &format!("[{}]", dotted(path)), &value));
        }
        let value = rest[1..].iter().rfold(value, |value, step| match step {
            Step::Key(key) => json!({ key: value }),
            Step::Index(_) => value,
        });
        let path = &path[..=parent.len()];
        let parts = self.parts(parent);
        let has_headers = parts.iter().any(|it| it.form == Form::Header && it.path != parent);
        let is_section = match parent.len() {
            0 => rest.len() > 1,
            1 => has_headers,
            _ => false,
        };
        if is_section && value.is_object() {
            return Ok(self.section(parent, &format!("[{}]", dotted(path)), &value));
        }
        let own = self.statement(parent);
        let is_dotted = |it: &&&Statement| it.form != Form::Header && it.owner < parent.len();
        let (owner, neighbor) = match parts.iter().rfind(is_dotted) {
            _ if own.is_some() || parent.is_empty() => (parent.len(), self.members(parent).pop()),
            Some(&last) => (last.owner, Some(last)),
            None => {
                let table = Value::from_iter(rest[..1].iter().filter_map(|step| match step {
                    Step::Key(key) => Some((key.as_str(), value.clone())),
                    Step::Index(_) => None,
                }));
                return Ok(self.section(parent, &format!("[{}]", dotted(parent)), &table));
            }
        };
        let name = dotted(&path[owner..]);
        Ok(match self.statement(&path[..owner]) {
            Some(braces) if braces.form != Form::Header => {
                self.enclose(braces, None, &format!("{name} = {}", inline(&value)))
            }
            header => {
                let above = neighbor.or(header).map(|it| self.line_end(it.value.end));
                let line = format!("{}{name} = {}\n", self.indent(neighbor), spread(&value));
                let top =
                    self.statements.first().map_or(self.text.len(), |it| self.lines(it).start);
                self.put(above.unwrap_or(top), &line)
            }
        })
    }

    fn indent(&self, statement: Option<&Statement>) -> &str {
        statement.map_or("", |it| &self.text[self.line_start(it.start)..it.start])
    }

    fn insert(
        &self,
        path: &[Step],
        at: Option<usize>,
        item: &Value,
    ) -> Result<Vec<Splice>, String> {
        let header = format!("[[{}]]", dotted(path));
        let Some(list) = value_at(&self.data, path) else {
            return match path.len() == 1 && item.is_object() {
                true => Ok(self.section(&[], &header, item)),
                false => self.add(path, json!([item])),
            };
        };
        let next = at.and_then(|at| self.statement(&joined(path, Step::Index(at))));
        match (self.statement(path), next) {
            _ if !list.is_array() => Err(format!("`{}` is not a list", dotted(path))),
            (Some(brackets), _) if brackets.form == Form::Line && self.is_bare(brackets) => {
                Ok(vec![(brackets.value.clone(), spread(&json!([item])))])
            }
            (Some(brackets), _) => Ok(self.enclose(brackets, next, &inline(item))),
            _ if !item.is_object() => Err(format!("`{}` is a list of tables", dotted(path))),
            (None, Some(next)) => {
                Ok(self.put(self.lines(next).start, &format!("{header}\n{}\n", lines(item))))
            }
            (None, None) => Ok(self.section(path, &header, item)),
        }
    }

    fn inside(brackets: &Statement) -> Range<usize> {
        brackets.value.start + 1..brackets.value.end - 1
    }

    fn is_bare(&self, brackets: &Statement) -> bool {
        self.text[Self::inside(brackets)].trim().is_empty()
    }

    /// Puts text between brackets or braces: before `next`, or else last.
    fn enclose(&self, brackets: &Statement, next: Option<&Statement>, new: &str) -> Vec<Splice> {
        let at = |offset: usize, text: String| (offset..offset, text);
        let inside = Self::inside(brackets);
        match (next, self.members(&brackets.path).pop()) {
            (Some(next), _) if self.stands_alone(next) => {
                vec![at(self.lines(next).start, format!("{}{new},\n", self.indent(Some(next))))]
            }
            (Some(next), _) => vec![at(next.start, format!("{new}, "))],
            (None, Some(last)) if self.stands_alone(last) => {
                let (end, indent) = (last.value.end, self.indent(Some(last)));
                let (old, own) =
                    if self.comma_after(end).is_some() { ("", ",") } else { (",", "") };
                vec![at(end, old.into()), at(self.line_end(end), format!("{indent}{new}{own}\n"))]
            }
            (None, Some(last)) => vec![at(last.value.end, format!(", {new}"))],
            (None, None) if !self.is_bare(brackets) => vec![at(inside.start, new.to_owned())],
            (None, None) if self.text[inside.end..].starts_with('}') => {
                vec![(inside, format!(" {new} "))]
            }
            (None, None) => vec![(inside, new.to_owned())],
        }
    }

    /// Removes an enclosed statement and one comma.
    fn take_out(&self, item: &Statement) -> Splice {
        let owner = &item.path[..item.owner];
        let members = self.members(owner);
        let previous = members.iter().rfind(|it| it.start < item.start).map(|it| it.value.end);
        let has_no_comment = |range: Range<usize>| !self.text[range].contains('#');
        let range = match (self.comma_after(item.value.end), previous, self.statement(owner)) {
            _ if self.stands_alone(item) => self.lines(item),
            (Some(end), ..) => {
                item.start..self.text.len() - self.text[end..].trim_start_matches(' ').len()
            }
            (None, Some(end), _) if has_no_comment(end..item.start) => end..item.value.end,
            (None, None, Some(brackets))
                if has_no_comment(brackets.value.start..item.start)
                    && has_no_comment(item.value.end..brackets.value.end) =>
            {
                Self::inside(brackets)
            }
            _ => item.start..item.value.end,
        };
        (range, String::new())
    }

    /// A statement's lines; for a header, with the empty line above.
    fn with_gap(&self, statement: &Statement) -> Range<usize> {
        let Range { start, end } = self.lines(statement);
        let above = self.text[..start].strip_suffix('\n').map(|it| self.line_start(it.len()));
        let is_gap = |above: &usize| self.text[*above..start].trim().is_empty();
        above.filter(is_gap).filter(|_| statement.form == Form::Header).unwrap_or(start)..end
    }

    fn rename(&self, path: &[Step], to: &str) -> Result<Vec<Splice>, String> {
        let Some((Step::Key(_), parent)) = path.split_last() else { return Err(GONE.to_owned()) };
        if value_at(&self.data, &joined(parent, to)).is_some() {
            return Err(format!("the name `{to}` is taken; choose another"));
        }
        let ranges = self.parts(path).into_iter().filter_map(|it| self.key_range(it, parent.len()));
        Ok(ranges.map(|range| (range, key(to))).collect())
    }

    fn swapped(&self, path: &[Step], with: &Step) -> Result<String, String> {
        let other = joined(path.split_last().ok_or(GONE)?.1, with.clone());
        let block = |path: &[Step]| {
            let parts = self.parts(path);
            let (first, last) = parts.first().zip(parts.last()).ok_or(GONE)?;
            let start =
                if first.form == Form::Enclosed { first.start } else { self.lines(first).start };
            let end = match last.form {
                Form::Enclosed => last.value.end,
                _ => self.text[..self.line_end(last.value.end)].trim_end().len(),
            };
            let is_foreign =
                |it: &Statement| (start..end).contains(&it.start) && !it.path.starts_with(path);
            match self.statements.iter().any(is_foreign) {
                true => Err("these are written in pieces; reorder them in the text"),
                false => Ok((start..end, first.form, first.owner)),
            }
        };
        let (one, two) = (block(path)?, block(&other)?);
        if (one.1, one.2) != (two.1, two.2) {
            return Err("these are written in different ways; reorder them in the text".to_owned());
        }
        let text = |range: &Range<usize>| self.text[range.clone()].to_owned();
        Ok(self.spliced(vec![(one.0.clone(), text(&two.0)), (two.0, text(&one.0))]))
    }
}
