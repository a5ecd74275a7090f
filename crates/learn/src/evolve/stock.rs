//! What trees are bred from.

use crate::leaves::Role;
use crate::{Leaves, Tree};

/// The material of a search, whatever scores it.
pub trait Stock: Sync {
    /// The leaves that trees may use.
    fn leaves(&self) -> &Leaves;

    /// What the user wrote in the open part, if the search starts from that.
    fn start(&self) -> Option<&Tree>;

    /// Whether `tree` has each locked part of the user's tree once, in the same order.
    fn keeps_locks(&self, tree: &Tree) -> bool {
        let locks = |tree: &Tree| -> Vec<usize> {
            tree.leaves()
                .map(|leaf| leaf.template)
                .filter(|&template| self.leaves().role(template) == Role::Locked)
                .collect()
        };
        self.start().is_none_or(|start| locks(start) == locks(tree))
    }
}
