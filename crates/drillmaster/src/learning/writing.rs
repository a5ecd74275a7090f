//! A learned file as text. Around a user's own behavior, only what learning changed is rewritten.

use std::ops::Range;

use drillmaster_behavior::Source;
use drillmaster_behavior::ast::{Block, Expr, Feature, File, Item, Mark, Node, NodeKind, Tree};

use super::Experiment;

pub(super) fn text(learned: &File, experiment: &Experiment) -> String {
    let mut file = learned.clone();
    while let Some(unused) = unused_feature(&file, &experiment.features) {
        file.items.remove(unused);
    }
    let plain = || Source::parse("", file.to_string()).formatted();
    let Some(start) = &experiment.start else { return plain() };
    edited(start.source(), &file).unwrap_or_else(|| {
        tracing::warn!("the layout and comments of {} could not be kept", start.name());
        plain()
    })
}

/// The index of one of the experiment's features that nothing in `file` mentions.
fn unused_feature(file: &File, offered: &[Feature]) -> Option<usize> {
    let mut mentioned = Vec::new();
    let mut note = |expr: &Expr| mentioned.extend(expr.as_call().map(|call| call.0.to_owned()));
    file.trees().for_each(|tree| tree.root.visit(&mut note));
    file.features().for_each(|feature| feature.value.visit(&mut note));
    file.items.iter().position(|item| {
        matches!(item, Item::Feature(feature)
            if offered.contains(feature) && !mentioned.iter().any(|name| **name == *feature.name))
    })
}

/// The user's text, changed to say what `learned` says. None if that did not come out right.
pub(super) fn edited(start: &Source, learned: &File) -> Option<String> {
    let (own, mut editor) = (start.file(), Editor { text: start.text(), edits: Vec::new() });
    let mut wanted = learned.clone();
    for item in &mut wanted.items {
        if let Item::Tree(tree) = item {
            editor.tree(own.tree(&tree.name)?, tree)?;
        }
    }
    for block in own.blocks().filter(|block| block.label.is_some()) {
        editor.edits.push((block.span.start..editor.closing_brace(block)? + 1, String::new()));
    }
    let own_body = own.blocks().find(|block| block.label.is_none());
    for item in &wanted.items {
        match (item, own_body) {
            (Item::Block(body @ Block { label: None, .. }), Some(own)) => editor.body(own, body)?,
            (Item::Block(Block { label: None, .. }), None) => editor.put_first(item),
            (Item::Block(_), _) => editor.put_last(item),
            (Item::Feature(feature), _) if own.features().all(|own| own != feature) => {
                editor.put_first(item)
            }
            _ => {}
        }
    }
    let result = Source::parse("", editor.finish());
    let is_tidy = start.formatted() == start.text();
    (!result.has_errors() && result.file().trees().eq(wanted.trees()))
        .then(|| if is_tidy { result.formatted() } else { result.text().to_owned() })
}

struct Editor<'a> {
    text: &'a str,
    /// None overlap. Those at one place are made in this order.
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at..at, text));
    }

    /// After `drill 1`, if that has a line to itself.
    fn put_first(&mut self, item: &Item) {
        let mut end = 0;
        for line in self.text.split_inclusive('\n') {
            end += line.len();
            let code = line.trim_start_matches('\u{feff}').split('#').next().unwrap_or("");
            match code.split_whitespace().count() {
                0 => {}
                2 if line.ends_with('\n') => return self.insert(end, format!("\n{item}\n")),
                _ => break,
            }
        }
        self.put_last(item);
    }

    fn put_last(&mut self, item: &Item) {
        self.insert(self.text.len(), format!("\n{item}\n"));
    }

    fn closing_brace(&self, block: &Block) -> Option<usize> {
        let after = block.entries.last().map_or(block.span.end, |entry| entry.value.span.end);
        let mut in_comment = false;
        let is_end = |character: char| {
            in_comment = character == '#' || in_comment && !matches!(character, '\n' | '\r');
            character == '}' && !in_comment
        };
        Some(after + self.text.get(after..)?.find(is_end)?)
    }

    /// Adds the settings that were fitted. Those that the user stated have not changed.
    fn body(&mut self, own: &Block, learned: &Block) -> Option<()> {
        let fitted = learned.entries.iter().filter(|entry| own.get(&entry.key).is_none());
        let lines: String = fitted.map(|entry| format!("  {entry}\n")).collect();
        let end = self.closing_brace(own)?;
        let is_on_own_line = self.text[..end].trim_end_matches([' ', '\t']).ends_with('\n');
        if !lines.is_empty() {
            self.insert(end, if is_on_own_line { lines } else { format!("\n{lines}") });
        }
        Some(())
    }

    /// Rewrites the open part of a tree, and gives `learned` the marks that this keeps.
    fn tree(&mut self, own: &Tree, learned: &mut Tree) -> Option<()> {
        let added = learned.parameters.get(own.parameters.len()..)?;
        let added: Vec<String> = added.iter().map(ToString::to_string).collect();
        match own.parameters.last() {
            _ if added.is_empty() => {}
            Some(last) => {
                let end = last.default.as_ref().map_or(last.span.end, |default| default.span.end);
                self.insert(end, format!(", {}", added.join(", ")));
            }
            None => self.insert(own.span.end, format!("({})", added.join(", "))),
        }
        let (mut old, mut new) = (&own.root, &mut learned.root);
        while let Some(child) = old.children().iter().position(holds_learn_mark) {
            (old, new) = (&old.children()[child], new.children_mut()?.get_mut(child)?);
        }
        if old == new {
            return Some(());
        }
        // The part stays marked, so that learning from the result again works on the same part.
        let is_of_part = |name: &str| name == "learn" || name == "id";
        let marks: Vec<_> =
            old.marks.iter().filter(|mark| is_of_part(&mark.name)).cloned().collect();
        remove_marks(new, &|mark| marks.contains(mark));
        new.marks.retain(|own| marks.iter().all(|mark| mark.name != own.name));
        new.marks.splice(0..0, marks);
        if old == new {
            return Some(());
        }
        let start = old.marks.first().map_or(old.span.start, |mark| mark.span.start);
        let line = self.text[..start].rsplit('\n').next().unwrap_or("");
        let indent = &line[..line.len() - line.trim_start().len()];
        // Several nodes in a tree's own braces are a sequence, whose span includes those.
        let text = match self.text[old.span.start..].starts_with('{') {
            true => format!("{{\n{indent}  {}\n{indent}}}", self.node(new, &format!("{indent}  "))),
            false => self.node(new, indent),
        };
        self.edits.push((start..old.span.end, text));
        Some(())
    }

    /// A node's text, in which locked parts are as the user wrote them.
    fn node(&self, node: &Node, indent: &str) -> String {
        let marks: String = node.marks.iter().map(|mark| format!("{mark} ")).collect();
        match &node.kind {
            _ if node.has_mark("locked") => marks + &self.text[node.span.range()],
            NodeKind::Composite { kind, children } => {
                let inner = format!("{indent}  ");
                let line = |child| format!("{inner}{}\n", self.node(child, &inner));
                let lines: String = children.iter().map(line).collect();
                format!("{marks}{} {{\n{lines}{indent}}}", kind.keyword())
            }
            _ => node.to_string(),
        }
    }

    fn finish(mut self) -> String {
        self.edits.sort_by_key(|(range, _)| range.start);
        let line_end = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut text, mut done) = (String::new(), 0);
        for (range, replacement) in &self.edits {
            text += self.text.get(done..range.start).unwrap_or("");
            text += &replacement.replace("\r\n", "\n").replace('\n', line_end);
            done = range.end;
        }
        text + &self.text[done..]
    }
}

fn holds_learn_mark(node: &Node) -> bool {
    node.has_mark("learn") || node.children().iter().any(holds_learn_mark)
}

fn remove_marks(node: &mut Node, is_unwanted: &dyn Fn(&Mark) -> bool) {
    node.marks.retain(|mark| !is_unwanted(mark));
    node.children_mut().into_iter().flatten().for_each(|child| remove_marks(child, is_unwanted));
}
