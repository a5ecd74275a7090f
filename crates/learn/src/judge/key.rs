//! What tells candidates apart, in the cache and in checkpoints.

use drillmaster_world::Setting;
use xxhash_rust::xxh3::xxh3_128;

use crate::{Candidate, Leaves, Tree};

/// The same for candidates that differ only in the order of neighboring conditions.
pub(super) fn key(candidate: &Candidate, subject: Option<&str>, leaves: &Leaves) -> u128 {
    let mut words = Vec::with_capacity(64);
    words.extend(Setting::ALL.map(|setting| candidate.body.get(setting).to_bits()));
    spell(&candidate.tree, leaves, &mut words);
    let mut bytes = Vec::from_iter(words.iter().map(|word| word.to_le_bytes())).into_flattened();
    subject.inspect(|name| bytes.extend(format!(":{name}").bytes()));
    xxh3_128(&bytes)
}

/// Numbers that are the same for trees that differ only in the order of neighboring conditions.
pub(crate) fn words(tree: &Tree, leaves: &Leaves) -> Vec<u64> {
    let mut words = Vec::new();
    spell(tree, leaves, &mut words);
    words
}

fn spell(tree: &Tree, leaves: &Leaves, all: &mut Vec<u64>) {
    if let Tree::Leaf(leaf) | Tree::Branch(leaf, _) = tree {
        all.push(leaf.template as u64);
        all.extend(leaf.values.iter().map(|value| value.to_bits()));
    }
    match tree {
        Tree::Leaf(_) => {}
        Tree::Branch(_, children) => {
            all.push(children.len() as u64);
            children.iter().for_each(|child| spell(child, leaves, all));
        }
        Tree::Composite(kind, children) => {
            let is_condition = |child: &Tree| {
                child.as_leaf().is_some_and(|leaf| leaves.is_condition(leaf.template))
            };
            all.extend([u64::MAX - *kind as u64, children.len() as u64]);
            for run in children.chunk_by(|a, b| is_condition(a) && is_condition(b)) {
                if let [only] = run {
                    spell(only, leaves, all);
                    continue;
                }
                let mut run: Vec<Vec<u64>> = run.iter().map(|child| words(child, leaves)).collect();
                run.sort_unstable();
                all.extend(run.into_iter().flatten());
            }
        }
    }
}
