//! From a `.drill` file to XML.

use drillmaster_behavior::ast::{Argument, Composite, Control, File, Item, Node, NodeKind, Tree};
use drillmaster_behavior::{Source, Vocabulary};

use super::document::needs_target;
use super::models::{BUILT_IN, models_of};
use super::reading::{Shape, kept_whole, shape_of};
use super::words::{Words, is_plain_tree};
use super::writing::element_of;
use super::{CARRIED, KEPT, KINDS};
use crate::text::Notes;
use crate::xml::Element;
use crate::{Fault, Translation};

/// The trees of a file that has no errors, for BehaviorTree.CPP 4 and Groot.
pub fn to_btcpp(source: &Source, vocabulary: &Vocabulary) -> Result<Translation, Fault> {
    let file = source.file();
    let is_exported = |tree: &Tree| {
        is_plain_tree(tree) && file.trees().all(|it| it.name != tree.name || it.version.is_empty())
    };
    let trees: Vec<&Tree> = file.trees().filter(|tree| is_exported(tree)).collect();
    let mut exporter =
        Exporter { source, words: Words::new(file, vocabulary), notes: Notes::default() };
    let mut elements: Vec<_> = trees.iter().map(|tree| exporter.declare(tree)).collect();
    let Some(main) = elements.first().and_then(|it| it.get("ID")).map(str::to_owned) else {
        let message = "it has no tree, and BehaviorTree.CPP has no networks, tasks or versions; draw it as .dot or .mmd";
        return Err(Fault { line: None, message: message.into() });
    };
    for (element, tree) in elements.iter_mut().zip(&trees) {
        element.children = vec![exporter.node(&tree.root, &tree.name)];
    }
    for tree in file.trees().filter(|tree| !is_exported(tree)) {
        exporter.notes.add(format!(
            "`{}` is a network or task, or has versions, so it is only an action's name there",
            tree.name
        ));
    }

    if file.trees().next().is_some_and(|first| !is_exported(first)) {
        exporter.notes.add(format!(
            "its first behavior is no plain tree, so `{main}` is the main tree there"
        ));
    }

    let mut models = models_of(&elements, &exporter.words);
    let mut root = Element::new("root").with("BTCPP_format", 4);
    let mut declared = Vec::new();
    for kept in source.text().lines().filter_map(|line| kept(comment_in(line)?)) {
        match kept.name.as_str() {
            "root" => root = Element { children: root.children, ..kept },
            "include" => root.children.push(kept),
            "TreeNodesModel" => declared.extend(kept.children),
            _ => {}
        }
    }
    root.attributes
        .retain(|(key, _)| !["BTCPP_format", "main_tree_to_execute"].contains(&key.as_str()));
    root.attributes.splice(
        ..0,
        Element::default().with("BTCPP_format", 4).with("main_tree_to_execute", main).attributes,
    );
    declared.iter().for_each(|model| _ = models.remove(model.get("ID").unwrap_or_default()));
    if !models.is_empty() {
        let names: Vec<&str> = models.keys().map(String::as_str).take(12).collect();
        let more = if models.len() > names.len() { ", ..." } else { "" };
        exporter.notes.add(format!(
            "to run it, register these nodes with BehaviorTree.CPP: {}{more}",
            names.join(", ")
        ));
    }
    declared.extend(models.into_values());
    let is_ambiguous = elements.iter().any(|tree| needs_target(tree, vocabulary));
    root.children.extend(elements);
    root.children.push(Element::new("TreeNodesModel").around(declared));
    root.comments.extend(carried(file, is_exported, is_ambiguous));

    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    root.write(0, &mut text);
    Ok(Translation { text, notes: exporter.notes.0 })
}

/// The file with only the headings of its exported trees, unless an import would assume the same.
fn carried(file: &File, is_exported: impl Fn(&Tree) -> bool, is_ambiguous: bool) -> Option<String> {
    let (mut rest, mut says_something) = (file.clone(), is_ambiguous);
    for item in &mut rest.items {
        match item {
            Item::Tree(tree) if is_exported(tree) => {
                says_something |= !tree.parameters.is_empty();
                tree.root = Node::composite(Composite::Sequence, Vec::new());
            }
            _ => says_something = true,
        }
    }
    let text = rest.to_string().replace(" {\n  sequence {}\n}", " {}");
    says_something
        .then(|| format!("{CARRIED}\n{}", text.replace('&', "&amp;").replace("--", "&#45;&#45;")))
}

fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim();
    line.strip_prefix('#').or_else(|| line.strip_prefix("//")).map(str::trim)
}

fn kept(comment: &str) -> Option<Element> {
    Element::parse(comment.strip_prefix(KEPT)?).ok()
}

struct Exporter<'a> {
    source: &'a Source,
    words: Words<'a>,
    notes: Notes,
}

impl Exporter<'_> {
    /// The element and the other comments on the lines directly above a place, if no other node
    /// starts before it on its line.
    fn above(&self, start: usize, lead: &str) -> (Option<Element>, Vec<String>) {
        let before = &self.source.text()[..start];
        let (mut element, mut comments) = (None, Vec::new());
        if let Some(earlier) = before.trim_end_matches([' ', '\t']).strip_suffix(lead)
            && let Some(earlier) = earlier.trim_end_matches([' ', '\t']).strip_suffix('\n')
        {
            for comment in earlier.rsplit('\n').map_while(comment_in) {
                match kept(comment) {
                    Some(found) => element = element.or(Some(found)),
                    None => comments.insert(0, comment.to_owned()),
                }
            }
        }
        (element, comments)
    }

    /// Gives a tree its `ID`, which may not be that of a node.
    fn declare(&mut self, tree: &Tree) -> Element {
        let (kept, comments) = self.above(tree.span.start, "tree");
        let is_free = |id: &str| !self.words.trees.contains_key(id);
        let kept = kept.filter(|it| it.name == "BehaviorTree" && it.get("ID").is_some_and(is_free));
        let element = kept.unwrap_or_else(|| {
            let mut id = tree.name.to_string();
            let reserved = || BUILT_IN.split_whitespace().chain(KINDS).chain(["root", "Root"]);
            while self.words.vocabulary.word(&id).is_some()
                || reserved().any(|it| it == id)
                || !is_free(&id)
            {
                id += "_tree";
            }
            let element = Element::new("BehaviorTree").with("ID", &id);
            if id == *tree.name { element } else { element.with("_drill_name", &tree.name) }
        });
        self.words.add_tree(element.get("ID").unwrap_or_default(), &tree.name);
        Element { comments, ..element }
    }

    fn node(&mut self, node: &Node, within: &str) -> Element {
        let (kept, comments) =
            self.above(node.marks.first().map_or(node.span, |it| it.span).start, "");
        let restored =
            kept.as_ref().and_then(|kept| Some((kept.clone(), self.as_kept(node, kept, within)?)));
        let mut element = match restored {
            Some((element, children)) => {
                element.around(children.iter().map(|it| self.node(it, within)).collect())
            }
            None => {
                let element = self.afresh(node, within);
                // An edited node keeps its name.
                match kept
                    .as_ref()
                    .and_then(|it| it.get("name"))
                    .filter(|_| element.get("name").is_none())
                {
                    Some(name) => element.with("name", name),
                    None => element,
                }
            }
        };
        element.attributes.retain(|(key, _)| key != "_marks");
        if !node.marks.is_empty() {
            element = element.with(
                "_marks",
                node.marks.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
            );
        }
        Element { comments, ..element }
    }

    /// The nodes that are the children of `kept`, if it still translates to `node`.
    fn as_kept<'n>(&self, node: &'n Node, kept: &Element, within: &str) -> Option<&'n [Node]> {
        let all = node.children();
        let translated = |count| shape_of(kept, count, &self.words, within);
        let shapes = [translated(all.len()), translated(1), Some(kept_whole(kept, all.len()))];
        shapes.into_iter().enumerate().find_map(|(attempt, shape)| {
            let Shape { node: expected, before, after, .. } = shape?;
            let own = all.strip_prefix(before.as_slice())?.strip_suffix(after.as_slice())?;
            let is_plain = before.is_none() && after.is_none();
            let fits = if attempt == 1 { own.len() == 1 } else { is_plain };
            (fits && expected.heading() == node.heading() && expected.children().is_empty())
                .then_some(own)
        })
    }

    fn afresh(&mut self, node: &Node, within: &str) -> Element {
        let element = element_of(node, node.children().len(), &self.words, within);
        if element.name == "Drill" {
            return element;
        }
        let mut children: Vec<_> = node.children().iter().map(|it| self.node(it, within)).collect();
        match &node.kind {
            NodeKind::Control {
                kind: Control::Parallel | Control::Reasoner | Control::Placeholder,
                ..
            } => {}
            NodeKind::Control { kind, arguments, .. } => {
                if children.len() > 1 {
                    children = vec![Element::new("Sequence").around(children)];
                }
                if let Some(condition) =
                    Argument::find(arguments, 0, "condition").filter(|_| *kind == Control::Guard)
                {
                    children.insert(
                        0,
                        element_of(&Node::leaf(condition.clone()), 0, &self.words, within),
                    );
                }
            }
            _ => {}
        }
        if let Some(note) =
            shape_of(&element, children.len(), &self.words, within).and_then(|it| it.note)
        {
            self.notes.add(note);
        }
        element.around(children)
    }
}
