//! Gives parts new heads, and keeps their names valid and apart.

use drillmaster_behavior::{Vocabulary, limits, parse_expr};

use super::head::Head;
use super::lines::{comments, indentation, line_start, newline, point};
use super::outline::{Edited, Outline};
use super::patch::patch;
use super::renaming::Consequences;

impl Outline {
    /// Gives a part a new head, and the rest of the file what follows from that.
    pub(super) fn updated(
        &self,
        path: &[usize],
        head: &Head,
        vocabulary: &Vocabulary,
    ) -> Edited<Self> {
        let old = &self.part(path)?.head;
        if head.name() != old.name() {
            self.check_name(path, head)?;
        }
        head.parameters().iter().try_for_each(|parameter| check_spelling(&parameter.name))?;
        let Consequences { heads, splices, .. } = Consequences::of(self, path, head, vocabulary)?;
        heads.iter().try_fold(self.spliced(splices)?, |it, (path, head)| it.with_head(path, head))
    }

    /// Changes one head and nothing else.
    pub(super) fn with_head(&self, path: &[usize], head: &Head) -> Edited<Self> {
        let part = self.part(path)?;
        let (before, after) = (part.head.to_string(), head.to_string());
        if before == after {
            return Ok(self.clone());
        }
        let written = &self.text()[part.heading.range()];
        // From the least change to the greatest, which loses the author's spelling.
        let attempts = [patch(written, &before, &after), patch(written, written, &after)];
        let mut outcome = Err(String::new());
        for new in attempts.iter().flatten().chain([&after]) {
            let edit = |outline: &Self| outline.with_heading(path, new.trim());
            let parent = &path[..path.len().saturating_sub(1)];
            outcome = self.checked(parent, edit, |shape, _| shape.at(path).head = after.clone());
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    /// Comments that lose their place in the head go to the lines above it.
    fn with_heading(&self, path: &[usize], new: &str) -> Edited<Self> {
        let (text, heading) = (self.text(), self.part(path)?.heading);
        let (mut kept, mut above) = (comments(new), String::new());
        for comment in comments(&text[heading.range()]) {
            match kept.iter().position(|it| *it == comment) {
                Some(index) => _ = kept.remove(index),
                None => above.extend([indentation(text, heading.start), comment, newline(text)]),
            }
        }
        self.spliced(vec![(point(line_start(text, heading.start)), above), (heading, new.into())])
    }

    /// Refuses a name that a part at `path` cannot have.
    pub(super) fn check_name(&self, path: &[usize], head: &Head) -> Edited<()> {
        let Some(name) = head.name() else { return Ok(()) };
        check_spelling(name)?;
        match self.rivals(path, head).contains(&name) {
            true => Err(format!("the name `{name}` is taken")),
            false => Ok(()),
        }
    }

    /// The names of other parts that a part at `path` must differ from.
    fn rivals(&self, path: &[usize], head: &Head) -> Vec<&str> {
        let parent = &path[..path.len().saturating_sub(1)];
        let competes = |at: &[usize], other: &Head| match (head, other) {
            _ if head.is_global() => other.is_global(),
            (Head::Value { .. }, Head::Value { .. }) => at.first() == path.first(),
            _ => at[..at.len() - 1] == *parent && head.needs_braces() == other.needs_braces(),
        };
        let others =
            self.parts().into_iter().filter(|(at, it)| at != path && competes(at, &it.head));
        others.filter_map(|(_, part)| part.head.name()).collect()
    }

    /// Numbers the name of a copy, if another part has it. A new version keeps its name.
    pub(super) fn with_free_name(self, path: &[usize]) -> Edited<Self> {
        let head = &self.part(path)?.head;
        let rivals = self.rivals(path, head);
        let Some(name) = head.name().filter(|name| rivals.contains(name)) else { return Ok(self) };
        if let Head::Behavior { version, .. } = head {
            let alike = self.root.children.iter().filter(|item| match &item.head {
                Head::Behavior { name: other, version: theirs, .. } => {
                    other == name && theirs == version
                }
                other => other.name() == Some(name),
            });
            if alike.count() == 1 {
                return Ok(self);
            }
        }
        let mut numbered = (2..=rivals.len() + 2).map(|number| format!("{name}_{number}"));
        let free = numbered.find(|name| !rivals.contains(&name.as_str())).unwrap_or_default();
        self.with_head(path, &head.named(&free))
    }
}

fn check_spelling(name: &str) -> Edited<()> {
    if name.len() > limits::NAME_LENGTH {
        return Err(format!("a name can be {} bytes long at most", limits::NAME_LENGTH));
    }
    match parse_expr(name).is_ok_and(|expr| expr.as_name() == Some(name)) {
        true => Ok(()),
        false => Err(format!(
            "`{name}` cannot be a name: start with a letter, go on with letters, digits and `_`, \
             and avoid `and`, `or`, `not`, `true` and `false`"
        )),
    }
}
