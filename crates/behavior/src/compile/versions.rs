//! The versions of a behavior. Choosing one is a few tests in the jump table, most specific first,
//! so a call that is running stays with its version.

use std::cmp::Reverse;

use super::Checked;
use super::compiler::{Compiler, Exits};
use super::names::{Definition, Scope};
use super::nodes::Outcome;
use super::terms::Code;
use crate::ast::{BinaryOperator, Qualifier, Tree};
use crate::{Diagnostic, NodeId};

/// For each descriptor, in the file's order, the index of the value that a version is for.
type Values = Vec<usize>;

impl<'a> Compiler<'a> {
    /// Compiles a call of the behavior whose first version is `first`.
    pub(super) fn versions(
        &mut self,
        first: &'a Tree,
        call: Option<NodeId>,
        exits: Exits,
        scope: &Scope<'_>,
    ) -> Outcome {
        if first.version.is_empty() && self.definitions.all_named(&first.name).nth(1).is_none() {
            return self.tree_body(first, call, exits, scope);
        }
        let versions = self.most_specific_first(first).map_err(|error| self.report(error)).ok()?;
        for (values, tree) in &versions {
            let next = self.new_label();
            for qualifier in &tree.version {
                let (index, value) = self.resolve(qualifier).expect("sorting has resolved it");
                if let Err(error) = self.test_descriptor(index, value, qualifier, (call, next)) {
                    self.report(error);
                    return None;
                }
            }
            self.tree_body(tree, call, exits, scope);
            self.place(next);
            if values.iter().all(|&value| value == 0) {
                return None;
            }
        }
        let help = format!(
            "a call fails for an entity that no version fits; add a `{}` without `for`",
            first.name
        );
        self.warn(first.span, &format!("`{}` has no default version", first.name), &help);
        self.here = (call.unwrap_or_default(), first.span, None);
        self.constant_step(false, exits);
        None
    }

    /// Adds steps that jump to `otherwise` unless a descriptor is at or below a value.
    fn test_descriptor(
        &mut self,
        index: usize,
        value: usize,
        qualifier: &Qualifier,
        (call, otherwise): (Option<NodeId>, u32),
    ) -> Checked<()> {
        if value == 0 {
            return Ok(());
        }
        let fits = self.descriptor_fits(index, value, qualifier)?;
        let exits = Exits { success: self.new_label(), failure: otherwise };
        self.here = (call.unwrap_or_default(), qualifier.span, Some(exits));
        self.branch(fits.term, exits);
        self.place(exits.success);
        Ok(())
    }

    /// Each version, with whether it is the one that a call would choose now.
    pub(super) fn exclusive_versions(&mut self, first: &'a Tree) -> Checked<Vec<(&'a Tree, Code)>> {
        let (mut is_open, mut versions) = (self.number(1.0), Vec::new());
        for (_, tree) in self.most_specific_first(first)? {
            let mut fits = self.number(1.0);
            for qualifier in &tree.version {
                let (index, value) = self.resolve(qualifier)?;
                let also = self.descriptor_fits(index, value, qualifier)?;
                fits = self.operate(BinaryOperator::And, fits, also);
            }
            let (is_chosen, misfits) =
                (self.operate(BinaryOperator::And, is_open, fits), self.not(fits));
            self.within_limits(tree.span, is_chosen.size, is_chosen.depth)?;
            versions.push((tree, is_chosen));
            is_open = self.operate(BinaryOperator::And, is_open, misfits);
        }
        Ok(versions)
    }

    fn descriptor_fits(
        &mut self,
        index: usize,
        value: usize,
        qualifier: &Qualifier,
    ) -> Checked<Code> {
        let slot = self.need_entity(&qualifier.descriptor, qualifier.span)? + index as u32;
        let present = self.load(slot, false);
        let (low, high) = (
            self.number(value as f64),
            self.number(self.definitions.descriptors[index].last_below(value) as f64),
        );
        let from_low = self.operate(BinaryOperator::GreaterOrEqual, present, low);
        let to_high = self.operate(BinaryOperator::LessOrEqual, present, high);
        let fits = self.operate(BinaryOperator::And, from_low, to_high);
        self.count_evaluation(&[fits], qualifier.span).map(|()| fits)
    }

    /// Depths are compared descriptor by descriptor, and the first difference decides.
    fn most_specific_first(&mut self, first: &'a Tree) -> Checked<Vec<(Values, &'a Tree)>> {
        let (definitions, mut versions) = (self.definitions, Vec::new());
        for definition in definitions.all_named(&first.name) {
            let Definition::Tree(tree) = definition else { continue };
            self.size += definitions.descriptors.len();
            self.within_limits(tree.span, self.size, 0)?;
            if tree.parameters != first.parameters {
                return Err(Diagnostic::error(
                    tree.span,
                    format!("the versions of `{}` differ in their parameters", tree.name),
                )
                .with_help("give all of them the same names, types and defaults"));
            }
            let mut values = vec![None; definitions.descriptors.len()];
            for qualifier in &tree.version {
                let (index, value) = self.resolve(qualifier)?;
                if values[index].replace(value).is_some() {
                    return Err(Diagnostic::error(
                        qualifier.span,
                        format!("`{}` is given twice", qualifier.descriptor),
                    ));
                }
            }
            versions.push((
                values.into_iter().map(Option::unwrap_or_default).collect::<Values>(),
                tree,
            ));
        }
        versions.sort_by_cached_key(|(values, _)| {
            let depths =
                values.iter().zip(&definitions.descriptors).map(|(&value, it)| it.depths[value]);
            (Reverse(depths.collect::<Vec<_>>()), values.clone())
        });
        match versions.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Diagnostic::error(
                pair[1].1.span,
                format!("this version of `{}` is defined twice", first.name),
            )
            .with_help("remove one of them")),
            None => Ok(versions),
        }
    }

    /// The index of the descriptor, and of its value.
    fn resolve(
        &self,
        Qualifier { descriptor, value, span }: &Qualifier,
    ) -> Checked<(usize, usize)> {
        let descriptors = &self.definitions.descriptors;
        let Some(index) = descriptors.iter().position(|known| known.variable.name == *descriptor)
        else {
            return Err(Diagnostic::error(*span, format!("there is no descriptor `{descriptor}`"))
                .with_help(format!("declare it, as in `descriptor {descriptor} {{ {value} }}`"))
                .suggesting(descriptor, descriptors.iter().map(|known| &*known.variable.name)));
        };
        let values = descriptors[index].values();
        let place = values.iter().position(|known| known == value).ok_or_else(|| {
            Diagnostic::error(*span, format!("`{descriptor}` has no value `{value}`"))
                .with_help(format!("its values are `{}`", values.join("`, `")))
        })?;
        Ok((index, place))
    }
}
