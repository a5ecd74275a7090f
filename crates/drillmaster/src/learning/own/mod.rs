//! Learning for a host that has a vocabulary of its own, and perhaps no positions at all.

mod imitation;
mod practice;
mod rewards;

use drillmaster_behavior::ast::File;
use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_report::{Page, draw_behavior, tree_in_words};
use serde::Serialize;

pub use self::imitation::Imitation;
pub use self::practice::{Practice, World};
use self::rewards::RewardResult;
use crate::validation::add_report;
use crate::{Behavior, Result, ResultFolder};

/// The name of a tree that is learned from nothing.
const TREE: &str = "learned";

fn written(name: &str, file: &File, vocabulary: &Vocabulary) -> Result<Behavior> {
    Behavior::checked(name, &Source::parse("", file.to_string()).formatted(), vocabulary)
}

fn show_behavior(page: &mut Page, behavior: &Behavior, vocabulary: &Vocabulary) {
    let file = behavior.source().file();
    page.heading("The behavior");
    for tree in file.trees() {
        page.picture(format!("tree-{}", tree.name), draw_behavior(tree, vocabulary, file));
        page.sentences(&tree_in_words(tree, vocabulary, file));
    }
    page.code(behavior.text());
}

fn add_result(best: &Behavior, summary: &impl Serialize, page: &Page, folder: &mut ResultFolder) {
    folder.add("best.drill", best.text());
    add_report(&page.finish(), folder);
    folder.add_summary(summary);
}
