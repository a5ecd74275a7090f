//! The parts of a document: its includes, its trees, and the `.drill` text that it carries.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use drillmaster_behavior::ast::{Composite, File, Item, Node, Parameter, Tree};
use drillmaster_behavior::{Name, Source, Type, Vocabulary};

use super::words::is_plain_tree;
use super::{CARRIED, kind_of};
use crate::names::Names;
use crate::text::Notes;
use crate::xml::{Element, unescaped};
use crate::{Fault, Includes};

const MOST_INCLUDES: usize = 100;

/// Puts the contents of each file that can be read in the place of its `<include>`.
pub(super) fn included(
    elements: Vec<Element>,
    folder: &Path,
    read: Includes<'_>,
    seen: &mut BTreeSet<PathBuf>,
    notes: &mut Notes,
) -> Vec<Element> {
    let mut all = Vec::new();
    for element in elements {
        let Some(path) =
            element.get("path").filter(|_| element.name == "include").map(|it| folder.join(it))
        else {
            all.push(element);
            continue;
        };
        let text = match element.get("ros_pkg") {
            Some(_) => Err("it is in a ROS package".to_owned()),
            None if seen.contains(&path) => continue,
            None if seen.len() == MOST_INCLUDES => {
                Err(format!("{MOST_INCLUDES} files are included already"))
            }
            None => read(&path),
        };
        match text.and_then(|text| Element::parse(&text).map_err(|fault| fault.message)) {
            Ok(root) => {
                seen.insert(path.clone());
                let parts = root.children.into_iter().filter(|it| {
                    ["BehaviorTree", "TreeNodesModel", "include"].contains(&it.name.as_str())
                });
                all.extend(included(
                    parts.collect(),
                    path.parent().unwrap_or(folder),
                    read,
                    seen,
                    notes,
                ));
            }
            Err(cause) => {
                notes.add(format!(
                    "{} is not included, so its trees are placeholders: {cause}",
                    path.display()
                ));
                all.push(element);
            }
        }
    }
    all
}

pub(super) fn take_carried(root: &mut Element) -> Result<Option<File>, Fault> {
    let Some(at) = root.comments.iter().position(|it| it.trim_start().starts_with(CARRIED)) else {
        return Ok(None);
    };
    let source =
        Source::parse("", unescaped(&root.comments.remove(at).trim_start()[CARRIED.len()..]));
    match source.diagnostics().first() {
        Some(error) => Err(Fault {
            line: None,
            message: format!("the .drill text in its first comment has an error: {error}"),
        }),
        None => Ok(Some(source.file().clone())),
    }
}

/// Each with its `ID`, and the main one first. Of two with one `ID`, the later counts.
pub(super) fn trees_of(root: &Element) -> Result<Vec<(&str, &Element)>, Fault> {
    let all: Vec<_> =
        root.all("BehaviorTree").map(|it| (it.get("ID").unwrap_or("BehaviorTree_0"), it)).collect();
    let mut ids = BTreeSet::new();
    let mut trees: Vec<_> = all.into_iter().rev().filter(|(id, _)| ids.insert(*id)).collect();
    trees.reverse();
    if trees.is_empty() {
        return Err(Fault::at(
            root.line,
            "it has no <BehaviorTree>; convert the file that has the trees",
        ));
    }
    // Without a stated one, the main tree is one that no other calls.
    fn gather<'a>(element: &'a Element, called: &mut BTreeSet<&'a str>) {
        called.extend(element.get("ID").filter(|_| element.name == "SubTree"));
        element.children.iter().for_each(|child| gather(child, called));
    }
    let mut called = BTreeSet::new();
    trees.iter().for_each(|(_, tree)| gather(tree, &mut called));
    let stated = trees.iter().position(|(id, _)| root.get("main_tree_to_execute") == Some(id));
    let main = stated.or_else(|| trees.iter().position(|(id, _)| !called.contains(id)));
    trees[..=main.unwrap_or(0)].rotate_right(1);
    Ok(trees)
}

/// Whether trees are given a target if no comment carries their parameters.
pub(super) fn needs_target(element: &Element, vocabulary: &Vocabulary) -> bool {
    let has_target =
        |word: &drillmaster_behavior::Word| word.parameters.iter().any(|it| &*it.name == "target");
    vocabulary.word(kind_of(element)).is_some_and(has_target)
        || element.name == "Holds"
        || element.children.iter().any(|child| needs_target(child, vocabulary))
}

/// The file with empty trees, and the name of each `ID`.
pub(super) fn outline(
    carried: Option<File>,
    trees: &[(&str, &Element)],
    vocabulary: &Vocabulary,
) -> (File, Vec<(String, Name)>) {
    let needs_target =
        carried.is_none() && trees.iter().any(|(_, tree)| needs_target(tree, vocabulary));
    let parameters = Vec::from_iter(needs_target.then(|| Parameter::new("target", Type::entity())));
    let mut file = carried.unwrap_or_default();
    let mut names = Names::default();
    names.reserve(
        vocabulary
            .names()
            .chain(file.trees().map(|it| &*it.name))
            .chain(file.features().map(|it| &*it.name)),
    );
    let mut headings: BTreeSet<Name> =
        file.trees().filter(|it| is_heading(it)).map(|it| it.name.clone()).collect();
    file.trees().filter(|it| !it.version.is_empty()).for_each(|it| _ = headings.remove(&it.name));
    let mut ids = Vec::new();
    for (id, element) in trees {
        let wanted = element.get("_drill_name").unwrap_or(id);
        let name = headings.take(wanted).unwrap_or_else(|| {
            let name = Name::from(names.claim(id));
            let empty = Node::composite(Composite::Sequence, Vec::new());
            file.items.push(Item::Tree(Tree::new(name.clone(), parameters.clone(), empty)));
            name
        });
        ids.push((id.to_string(), name));
    }
    // A tree that has been deleted or renamed in the XML leaves only its heading.
    file.items.retain(|item| !matches!(item, Item::Tree(tree) if headings.contains(&tree.name)));
    (file, ids)
}

fn is_heading(tree: &Tree) -> bool {
    is_plain_tree(tree) && tree.root == Node::composite(Composite::Sequence, Vec::new())
}
