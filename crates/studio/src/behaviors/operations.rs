//! The edits that the page asks for.

use std::collections::BTreeSet;

use drillmaster_behavior::ast::Mark;
use drillmaster_behavior::{Span, Vocabulary, token_spans};
use serde::Deserialize;

use super::head::Head;
use super::lines::{self, between, point};
use super::outline::{Edited, Outline};
use super::shape::{Draft, Shape};

pub(super) type Path = Vec<usize>;

/// Before the child of `parent` that is now at `index`, or after the last.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Place {
    pub(super) parent: Path,
    pub(super) index: usize,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Operation {
    Insert {
        place: Place,
        draft: Draft,
    },
    /// At the first of the places where the text fits. Names that are taken get a number.
    Paste {
        places: Vec<Place>,
        text: String,
    },
    /// A state takes along the transitions that lead to it.
    Remove {
        paths: Vec<Path>,
    },
    Move {
        path: Path,
        place: Place,
    },
    /// A changed name also changes wherever it is used.
    Update {
        path: Path,
        head: Head,
    },
    /// With a head, the copy gets that one, which is how a behavior gets another version.
    Duplicate {
        path: Path,
        head: Option<Head>,
    },
    Wrap {
        path: Path,
        head: Head,
    },
    Unwrap {
        path: Path,
    },
    Note {
        path: Path,
        text: String,
    },
    Mark {
        path: Path,
        name: String,
        argument: Option<String>,
        on: bool,
    },
}

fn split(path: &[usize]) -> Edited<(&[usize], usize)> {
    let (&index, parent) = path.split_last().ok_or("that cannot be done to the whole file")?;
    Ok((parent, index))
}

fn child(parent: &[usize], index: usize) -> Path {
    [parent, &[index]].concat()
}

impl Outline {
    /// Gives the edited file, and the path in it of what was edited, or else of what held that.
    pub(super) fn apply(
        &self,
        operation: &Operation,
        vocabulary: &Vocabulary,
    ) -> Edited<(Self, Path)> {
        match operation {
            Operation::Insert { place, draft } => {
                self.check_name(&child(&place.parent, usize::MAX), &draft.head)?;
                self.inserted(place, &draft.snippet(self.step()), &draft.shape())
            }
            Operation::Paste { places, text } => {
                let pasted = places.iter().find_map(|place| self.pasted(place, text).ok());
                pasted.ok_or_else(|| "what is on the clipboard does not fit here".into())
            }
            Operation::Remove { paths } => self.removed(paths),
            Operation::Move { path, place } => self.moved(path, place),
            Operation::Update { path, head } => {
                split(path)?;
                Ok((self.updated(path, head, vocabulary)?, path.clone()))
            }
            Operation::Duplicate { path, head } => {
                let ((parent, index), part) = (split(path)?, self.part(path)?);
                let place = Place { parent: parent.into(), index: index + 1 };
                let (edited, copy) =
                    self.inserted(&place, &self.snippet_of(part), &part.shape())?;
                let edited = match head {
                    Some(head) => edited.with_head(&copy, head)?,
                    None => edited.with_free_name(&copy)?,
                };
                Ok((edited, copy))
            }
            Operation::Wrap { path, head } => {
                let edit = |outline: &Self| outline.wrapped(path, head);
                let edited = self.checked(split(path)?.0, edit, |shape, _| {
                    *shape.at(path) = Shape::new(head, vec![shape.at(path).clone()]);
                })?;
                Ok((edited, path.clone()))
            }
            Operation::Unwrap { path } => {
                let (parent, index) = split(path)?;
                let edit = |outline: &Self| outline.unwrapped(path);
                let edited = self.checked(parent, edit, |shape, _| {
                    let children = shape.at(path).children.clone();
                    shape.at(parent).children.splice(index..=index, children);
                })?;
                Ok((edited, path.clone()))
            }
            Operation::Note { path, text } => {
                Ok((self.checked(&[], |it| it.noted(path, text), |_, _| {})?, path.clone()))
            }
            Operation::Mark { path, name, argument, on } => {
                let argument = argument.as_deref().map(Into::into);
                let mark = Mark { argument, ..Mark::new(name.as_str()) };
                Ok((self.marked(path, &mark, *on)?, path.clone()))
            }
        }
    }

    fn inserted(&self, place: &Place, snippet: &str, new: &Shape) -> Edited<(Self, Path)> {
        let Place { parent, index } = place;
        let edit = |outline: &Self| outline.with_snippet(parent, *index, snippet);
        let change = |shape: &mut Shape, _: &Self| {
            shape.at(parent).children.insert(*index, new.clone());
        };
        Ok((self.checked(parent, edit, change)?, child(parent, *index)))
    }

    fn pasted(&self, Place { parent, index }: &Place, text: &str) -> Edited<(Self, Path)> {
        let mut text = text.trim_start_matches('\u{feff}');
        if let [first, version, ..] = token_spans(text)[..]
            && text[first.to(version).range()].split_whitespace().eq(["drill", "1"])
        {
            text = &text[version.end..];
        }
        // The last line has the indentation of the whole, even if the first was cut from mid-line.
        let (first, last) = (text.len() - text.trim_start().len(), text.trim_end().len());
        let model = if text[..last].ends_with('}') { last } else { first };
        let snippet = lines::snippet(text, lines::indentation(text, model));
        let count = self.part(parent)?.children.len();
        let added = |edited: &Self| {
            let children = edited.part(parent).map_or(&[][..], |holder| &holder.children);
            let added = children.iter().skip(*index).take(children.len().saturating_sub(count));
            added.map(|part| part.shape()).collect::<Vec<_>>()
        };
        let edit = |outline: &Self| outline.with_snippet(parent, *index, snippet.trim());
        let edited = self.checked(parent, edit, |shape, edited| {
            shape.at(parent).children.splice(*index..*index, added(edited));
        })?;
        let new = *index..*index + added(&edited).len();
        if new.is_empty() {
            return Err("there is nothing to paste".into());
        }
        let named =
            new.into_iter().try_fold(edited, |it, at| it.with_free_name(&child(parent, at)));
        Ok((named?, child(parent, *index)))
    }

    fn taken_out(&self, path: &[usize]) -> Edited<Self> {
        let (parent, index) = split(path)?;
        self.checked(
            parent,
            |it| it.without(path),
            |it, _| _ = it.at(parent).children.remove(index),
        )
    }

    fn removed(&self, paths: &[Path]) -> Edited<(Self, Path)> {
        let mut doomed: BTreeSet<Path> = paths.iter().cloned().collect();
        for path in paths {
            if let Head::State { name } = &self.part(path)?.head {
                doomed.extend(self.transitions_to(split(path)?.0, name)?);
            }
        }
        let first = doomed.first().ok_or("nothing is selected")?;
        let holder = split(first)?.0.to_vec();
        let is_inside = |path: &Path| (1..path.len()).any(|depth| doomed.contains(&path[..depth]));
        // From the end, so that the other paths stay true.
        let mut outermost = doomed.iter().rev().filter(|path| !is_inside(path));
        Ok((outermost.try_fold(self.clone(), |it, path| it.taken_out(path))?, holder))
    }

    fn moved(&self, path: &[usize], place: &Place) -> Edited<(Self, Path)> {
        let ((parent, index), part) = (split(path)?, self.part(path)?);
        if place.parent.starts_with(path) {
            return Err("a part cannot go inside itself".into());
        }
        let mut target = child(&place.parent, place.index);
        if target.starts_with(parent) && target.get(parent.len()).is_some_and(|&at| at > index) {
            target[parent.len()] -= 1;
        }
        if target == path {
            return Ok((self.clone(), target));
        }
        let (parent, index) = split(&target)?;
        let place = Place { parent: parent.into(), index };
        self.taken_out(path)?.inserted(&place, &self.snippet_of(part), &part.shape())
    }

    fn marked(&self, path: &[usize], mark: &Mark, on: bool) -> Edited<Self> {
        let marks = &self.part(path)?.marks;
        let position = marks.iter().position(|old| old.name == mark.name);
        let edit = |outline: &Self| {
            let (text, part) = (outline.text(), outline.part(path)?);
            let old: Option<Span> = position.map(|index| part.marks[index].span);
            outline.spliced(match (old, on) {
                (Some(old), true) => vec![(old, mark.to_string())],
                (None, true) => vec![(point(part.heading.start), format!("{mark} "))],
                (Some(old), false) => {
                    let end = text.len() - text[old.end..].trim_start().len();
                    vec![(between(old.start, end), String::new())]
                }
                (None, false) => Vec::new(),
            })
        };
        self.checked(split(path)?.0, edit, |shape, _| {
            let replaced = position.map_or(marks.len()..marks.len(), |index| index..index + 1);
            shape.at(path).marks.splice(replaced, on.then(|| mark.to_string()));
        })
    }
}
