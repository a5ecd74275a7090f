//! What a file says, apart from its layout. Each edit of the text is also made on its shape, and
//! is refused if the two then differ, so that no edit can change more than it was meant to.

use serde::Deserialize;

use super::head::Head;
use super::lines::indented;
use super::outline::{Edited, Outline, Part};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shape {
    pub(super) head: String,
    pub(super) marks: Vec<String>,
    pub(super) children: Vec<Shape>,
}

/// A new part.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct Draft {
    pub(super) head: Head,
    #[serde(default)]
    pub(super) children: Vec<Draft>,
}

impl Draft {
    pub(super) fn snippet(&self, step: &str) -> String {
        if self.children.is_empty() {
            return format!("{}{}", self.head, if self.head.needs_braces() { " {}" } else { "" });
        }
        let lines: Vec<_> = self.children.iter().map(|child| child.snippet(step)).collect();
        match self.head {
            Head::Descriptor { .. } | Head::Value { .. } => {
                format!("{} {{ {} }}", self.head, lines.join("  "))
            }
            _ => format!("{} {{\n{}\n}}", self.head, indented(&lines.join("\n"), step, "\n")),
        }
    }

    pub(super) fn shape(&self) -> Shape {
        Shape::new(&self.head, self.children.iter().map(Self::shape).collect())
    }
}

impl Part {
    pub(super) fn shape(&self) -> Shape {
        let marks = self.marks.iter().map(ToString::to_string).collect();
        Shape { marks, ..Shape::new(&self.head, self.children.iter().map(Self::shape).collect()) }
    }
}

impl Shape {
    pub(super) fn new(head: &Head, children: Vec<Self>) -> Self {
        Self { head: head.to_string(), marks: Vec::new(), children }
    }

    /// # Panics
    /// If the path leads to no part.
    pub(super) fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |shape, &index| &mut shape.children[index])
    }
}

impl Outline {
    /// Gives what `edit` makes of this file, if that is what `change` makes of its shape. Neighbors
    /// on a line can run together, as `a  -b` does, so a second try gives the children of `parent`
    /// a line each.
    pub(super) fn checked(
        &self,
        parent: &[usize],
        edit: impl Fn(&Self) -> Edited<Self>,
        change: impl Fn(&mut Shape, &Self),
    ) -> Edited<Self> {
        let attempt = |outline: &Self| {
            let (edited, mut expected) = (edit(outline)?, self.root.shape());
            change(&mut expected, &edited);
            let is_as_meant = edited.root.shape() == expected;
            is_as_meant.then_some(edited).ok_or_else(|| "that does not fit here".to_owned())
        };
        attempt(self).or_else(|error| attempt(&self.opened(parent)?).map_err(|_| error))
    }
}
