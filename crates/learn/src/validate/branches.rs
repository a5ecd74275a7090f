//! How often the recordings call for each action, and the branches that they never call for.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{Node, NodeKind, Referent, Scope, Tree};
use drillmaster_behavior::{NodeId, Span};
use drillmaster_world::Change;
use serde::Serialize;

use super::{Bench, Run, restarts_every, tick_of};
use crate::error::Result;

/// An action, a call of a subtree, or the top of a branch that never ran.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Branch {
    /// The tree that it is in.
    pub tree: String,
    /// That tree's place among the file's trees, which tells versions apart.
    #[serde(skip)]
    pub tree_index: usize,
    /// Its place among that tree's nodes, counted from 0 in the order written.
    pub node: usize,
    /// Its line in the file.
    pub line: usize,
    /// Its source text, on one line.
    pub text: String,
    /// The actions that it started while the subject was held to its recorded track.
    pub decisions: usize,
    /// Those as a share of all decisions.
    pub share: f64,
    /// The actions that it started in whole runs, where the subject goes its own way.
    pub replayed_decisions: usize,
    /// Whether it never ran, although the node above it did.
    pub is_unexercised: bool,
    /// For an action, its id in each call of its tree.
    #[serde(skip)]
    pub(super) ids: Vec<NodeId>,
}

/// Actions started on the recorded tracks, and in whole runs.
type Starts = [usize; 2];

fn add(a: Starts, b: Starts) -> Starts {
    [a[0] + b[0], a[1] + b[1]]
}

/// In the order of the text.
pub(super) fn count(bench: &Bench<'_>, whole: &[Run]) -> Result<Vec<Branch>> {
    let file = bench.source.file();
    let Some(entry) = file.tree(bench.drill.behavior().name()) else { return Ok(Vec::new()) };
    let held = bench
        .can_restart()
        .then(|| bench.run(|_, episode| restarts_every(1, episode)))
        .transpose()?;
    let mut starts: BTreeMap<NodeId, Starts> = BTreeMap::new();
    for (column, runs) in [held.as_deref().unwrap_or(whole), whole].into_iter().enumerate() {
        for (run, episode) in runs.iter().zip(bench.episodes.iter()) {
            let started = (run.activities.iter())
                .filter(|it| it.change == Change::Start && episode.is_known[tick_of(it, episode)]);
            started
                .filter_map(|it| it.node)
                .for_each(|id| starts.entry(id).or_default()[column] += 1);
        }
    }
    let total = starts.values().map(|starts| starts[0]).sum::<usize>().max(1) as f64;
    let mut census = Census { bench, starts, tallies: BTreeMap::new() };
    census.tree(entry, None, &Scope::of_entry(file, entry));

    let (trees, mut branches) = (file.trees().collect::<Vec<_>>(), Vec::new());
    for (&(tree, index), tally) in &census.tallies {
        let has_run = |parent: usize| census.tallies[&(tree, parent)].starts[0] > 0;
        let name = &trees[tree].name;
        let is_called = || {
            let mut roots = census.tallies.iter().filter(|(key, _)| key.1 == 0);
            *name == entry.name
                || roots.any(|(key, it)| trees[key.0].name == *name && it.starts[0] > 0)
        };
        let is_unexercised = tally.starts[0] == 0 && tally.parent.map_or_else(is_called, has_run);
        if is_unexercised || tally.is_leaf {
            let text = bench.source.text().get(tally.span.range()).unwrap_or_default();
            let code = text.lines().flat_map(|line| line.split('#').next()?.split("//").next());
            branches.push(Branch {
                tree: name.to_string(),
                tree_index: tree,
                node: index,
                line: bench.source.position(tally.span).map_or(0, |(line, _)| line),
                text: code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" "),
                decisions: tally.starts[0],
                share: tally.starts[0] as f64 / total,
                replayed_decisions: tally.starts[1],
                is_unexercised,
                ids: tally.ids.clone(),
            });
        }
    }
    branches.sort_by_key(|branch| branch.line);
    Ok(branches)
}

struct Census<'a> {
    bench: &'a Bench<'a>,
    starts: BTreeMap<NodeId, Starts>,
    /// For each node with an action in it, by its tree and place, summed over the tree's calls.
    tallies: BTreeMap<(usize, usize), Tally>,
}

#[derive(Default)]
struct Tally {
    parent: Option<usize>,
    span: Span,
    is_leaf: bool,
    starts: Starts,
    ids: Vec<NodeId>,
}

/// The nodes of one call of a tree that are still to be visited.
struct Walk {
    tree: usize,
    ids: std::iter::Enumerate<std::vec::IntoIter<NodeId>>,
    call: Option<NodeId>,
}

impl Census<'_> {
    /// Visits every version of `called`.
    fn tree(&mut self, called: &Tree, call: Option<NodeId>, scope: &Scope<'_>) -> Option<Starts> {
        let trees = self.bench.source.file().trees().enumerate();
        let visit = |(index, tree): (usize, &Tree)| {
            let mut walk = Walk { tree: index, ids: tree.node_ids().into_iter().enumerate(), call };
            self.node(&tree.root, None, &mut walk, scope)
        };
        trees.filter(|(_, tree)| tree.name == called.name).filter_map(visit).reduce(add)
    }

    /// None if there is no action in or below `node`.
    fn node(
        &mut self,
        node: &Node,
        parent: Option<usize>,
        walk: &mut Walk,
        scope: &Scope<'_>,
    ) -> Option<Starts> {
        let (index, id) = walk.ids.next()?;
        let id = walk.call.map_or(id, |call| id.within(call));
        let mut action = None;
        let starts = if let NodeKind::Leaf(expr) = &node.kind {
            match scope.resolve(expr) {
                Some(Referent::Tree(tree, inner)) => self.tree(tree, Some(id), &inner)?,
                Some(_) => return None,
                None => {
                    self.bench.simulator.vocabulary().find_action(expr.as_call()?.0)?;
                    action = Some(id);
                    self.starts.get(&id).copied().unwrap_or_default()
                }
            }
        } else {
            let children = node.children().iter();
            children.filter_map(|child| self.node(child, Some(index), walk, scope)).reduce(add)?
        };
        let tally = self.tallies.entry((walk.tree, index)).or_default();
        (tally.parent, tally.span, tally.is_leaf) = (parent, node.span, node.children().is_empty());
        tally.starts = add(tally.starts, starts);
        tally.ids.extend(action);
        Some(starts)
    }
}
