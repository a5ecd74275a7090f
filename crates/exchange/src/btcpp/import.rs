//! From XML to a `.drill` file.

use std::collections::BTreeSet;
use std::path::Path;

use drillmaster_behavior::ast::{File, Item, Node, Tree};
use drillmaster_behavior::{Source, Vocabulary, check, parse_node};

use super::document::{included, outline, take_carried, trees_of};
use super::models::{is_built_in, models_of};
use super::reading::{kept_whole, shape_of};
use super::words::Words;
use super::writing::element_of;
use super::{KEPT, kind_of};
use crate::text::{Notes, Text};
use crate::xml::Element;
use crate::{Fault, Includes, Translation};

/// Each check finds a limited number of errors. After this many, only built-in nodes are translated.
const MOST_ROUNDS: usize = 8;

pub(crate) fn import(
    mut root: Element,
    includes: Includes<'_>,
    vocabulary: &Vocabulary,
) -> Result<Translation, Fault> {
    let mut notes = Notes::default();
    if root.get("BTCPP_format") != Some("4") {
        notes.add("it does not say BTCPP_format=\"4\", and is read as that all the same");
    }
    root.children = included(
        std::mem::take(&mut root.children),
        Path::new(""),
        includes,
        &mut BTreeSet::new(),
        &mut notes,
    );
    let carried = take_carried(&mut root)?;
    let elements = trees_of(&root)?;
    let (file, ids) = outline(carried, &elements, vocabulary);
    let mut words = Words::new(&file, vocabulary);
    ids.iter().for_each(|(id, name)| words.add_tree(id, name));

    // Whether a node fits a word is for the compiler to say. One that does not is kept whole.
    let mut importer = Importer {
        words,
        notes,
        text: Text::default(),
        starts: Vec::new(),
        refused: BTreeSet::new(),
        is_wary: false,
    };
    let first_notes = importer.notes.0.clone();
    for round in 1.. {
        (importer.text, importer.starts, importer.notes) =
            (Text::default(), Vec::new(), Notes(first_notes.clone()));
        importer.file(&root, &file, &elements);
        let source = Source::parse("", importer.text.written.as_str());
        let found = if source.has_errors() {
            source.diagnostics().to_vec()
        } else {
            check(source.file(), vocabulary)
        };
        let node_at =
            |offset| importer.starts.partition_point(|&start| start <= offset).checked_sub(1);
        let faulty: Vec<_> = found
            .iter()
            .filter(|it| it.is_error())
            .filter_map(|it| node_at(it.span.start))
            .collect();
        if importer.is_wary || faulty.iter().all(|node| importer.refused.contains(node)) {
            break;
        }
        importer.refused.extend(faulty);
        importer.is_wary = round == MOST_ROUNDS;
    }
    Ok(Translation { text: importer.text.written, notes: importer.notes.0 })
}

struct Importer<'a> {
    words: Words<'a>,
    notes: Notes,
    text: Text,
    /// Where in the text each node starts. Its index here is its number.
    starts: Vec<usize>,
    refused: BTreeSet<usize>,
    is_wary: bool,
}

impl Importer<'_> {
    fn file(&mut self, root: &Element, file: &File, trees: &[(&str, &Element)]) {
        self.text.line("drill 1");
        let mut plain = Element {
            name: root.name.clone(),
            attributes: root.attributes.clone(),
            ..Element::default()
        };
        plain
            .attributes
            .retain(|(key, _)| !["BTCPP_format", "main_tree_to_execute"].contains(&key.as_str()));
        let mut comments = &root.comments[..];
        for item in &file.items {
            self.text.line("");
            self.comments(std::mem::take(&mut comments));
            let id = if let Item::Tree(tree) = item {
                self.words.ids.get(&tree.name).map(|id| (tree, id))
            } else {
                None
            };
            match id.and_then(|(tree, id)| Some((tree, trees.iter().find(|it| it.0 == id)?.1))) {
                Some((tree, element)) => self.tree(tree, element),
                None => self.text.line(item.to_string()),
            }
        }

        let elements: Vec<Element> = trees.iter().map(|it| it.1.clone()).collect();
        let inferred = models_of(&elements, &self.words);
        let is_inferred = |model: &&Element| {
            inferred
                .get(model.get("ID").unwrap_or_default())
                .is_some_and(|it| it.on_one_line() == model.on_one_line())
        };
        let models =
            root.all("TreeNodesModel").flat_map(|it| &it.children).filter(|it| !is_inferred(it));
        let models = models.map(|model| Element::new("TreeNodesModel").around(vec![model.clone()]));
        let rest = Some(plain)
            .filter(|it| !it.attributes.is_empty())
            .into_iter()
            .chain(root.all("include").cloned())
            .chain(models);
        for (index, element) in rest.enumerate() {
            if index == 0 {
                self.text.line("");
            }
            self.text.line(format!("# {KEPT}{}", element.on_one_line()));
        }
    }

    fn comments(&mut self, comments: &[String]) {
        comments.iter().for_each(|comment| self.text.comment(&comment.replace(KEPT, "xml - ")));
    }

    fn keep(&mut self, element: &Element) {
        self.text.line(format!("# {KEPT}<{}/>", element.tag()));
    }

    fn tree(&mut self, tree: &Tree, element: &Element) {
        self.comments(&element.comments);
        let is_said = |(key, value): &(String, String)| match element.get("_drill_name") {
            Some(name) => name == &*tree.name && (key == "ID" || key == "_drill_name"),
            None => key == "ID" && **value == *tree.name,
        };
        if !element.attributes.iter().all(is_said) {
            self.keep(element);
        }
        let printed = tree.to_string();
        self.text.open(printed.rsplit_once(" {\n").map_or(&*printed, |(heading, _)| heading));
        element.children.iter().for_each(|child| self.node(child, &tree.name));
        self.text.close();
    }

    fn node(&mut self, element: &Element, within: &str) {
        let children = element.children.len();
        let is_trusted = !self.refused.contains(&self.starts.len())
            && (!self.is_wary || is_built_in(kind_of(element)));
        let translated = shape_of(element, children, &self.words, within).filter(|_| is_trusted);
        let marked = element
            .get("_marks")
            .filter(|_| is_trusted)
            .and_then(|it| parse_node(&format!("{it} true")).ok());
        match &translated {
            Some(shape) => shape.note.into_iter().for_each(|note| self.notes.add(note)),
            None if is_built_in(kind_of(element)) => self.notes.add(format!(
                "<{}> is kept as a placeholder where no node does quite the same, or it has a script or a port from the blackboard",
                kind_of(element)
            )),
            None => {}
        }
        let shape = translated.unwrap_or_else(|| kept_whole(element, children));
        let node = Node { marks: marked.map_or(Vec::new(), |it| it.marks), ..shape.node };

        self.comments(&element.comments);
        let said = element_of(&node, children, &self.words, within);
        let mut own = Element {
            name: element.name.clone(),
            attributes: element.attributes.clone(),
            ..Element::default()
        };
        own.attributes.retain(|(key, _)| key != "_marks");
        if said.tag() != own.tag() {
            self.keep(&own);
        }
        self.starts.push(self.text.written.len());
        if children == 0 {
            return node.to_string().split('\n').for_each(|line| self.text.line(line));
        }
        self.text.open(
            node.marks.iter().map(|mark| format!("{mark} ")).collect::<String>() + &node.heading(),
        );
        shape.before.iter().for_each(|leaf| self.text.line(leaf.heading()));
        element.children.iter().for_each(|child| self.node(child, within));
        shape.after.iter().for_each(|leaf| self.text.line(leaf.heading()));
        self.text.close();
    }
}
