//! Learning for a host that has a vocabulary of its own, and perhaps no positions at all.

mod imitation;
mod practice;
mod rewards;

use drillmaster_behavior::ast::File;
use drillmaster_behavior::{Source, Vocabulary};
use drillmaster_report::{Page, draw_behavior, tree_in_words};
use serde::Serialize;

pub use self::imitation::{Imitation, ImitationResult, ImitationSummary};
pub use self::practice::{Practice, World};
pub use self::rewards::{RewardResult, RewardSummary};
use crate::validation::add_report;
use crate::{Behavior, Result, ResultFolder};

/// The name of a tree that is learned from nothing.
const TREE: &str = "learned";

fn written(name: &str, file: &File, vocabulary: &Vocabulary) -> Result<Behavior> {
    Behavior::parse(name, &Source::parse("", file.to_string()).formatted(), vocabulary)
}

fn show_behavior(page: &mut Page, behavior: &Behavior, vocabulary: &Vocabulary) {
    let file = behavior.source().file();
    page.heading("The behavior");
    for tree in file.trees() {
        page.picture(format!("tree-{}", tree.name), draw_behavior(tree, vocabulary, file));
        page.sentences(&tree_in_words(tree, vocabulary, file));
    }
    page.code(behavior.source().text());
}

fn add_result(best: &Behavior, summary: &impl Serialize, page: &Page, folder: &mut ResultFolder) {
    folder.add("best.drill", best.source().text());
    add_report(&page.finish(), folder);
    let summary = serde_json::to_string_pretty(summary).expect("a summary is valid JSON");
    folder.add("summary.json", summary + "\n");
}
