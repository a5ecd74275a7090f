//! The `[induce]` and `[thesis]` tables.

use drillmaster_learn::{Breeding, Refinement, Thesis};
use toml::Spanned;

use super::layout::{MethodTable, Root};
use crate::Result;
use crate::document::{Document, span_of};

/// The settings of both methods. Both are checked, since an option can choose either.
pub(super) fn read(document: &Document<'_>, root: &Root) -> Result<(Refinement, Thesis)> {
    for (misplaced, message, help) in [
        (&root.induce.epochs, "[induce] has no `epochs`", "its budget is `evaluations`"),
        (&root.thesis.evaluations, "[thesis] has no `evaluations`", "its budget is `epochs`"),
    ] {
        if let Some(value) = misplaced {
            return Err(document.error(span_of(value), message, help));
        }
    }
    if let Some(none) = root.induce.evaluations.as_ref().filter(|count| *count.get_ref() == 0) {
        return Err(document.blame(span_of(none), "`evaluations` must be at least 1"));
    }
    let count = |count: &Option<Spanned<u32>>| count.as_ref().map(|it| *it.get_ref() as usize);
    let (induce, thesis) = (Refinement::default(), Thesis::default());
    Ok((
        Refinement {
            evaluations: count(&root.induce.evaluations).unwrap_or(induce.evaluations),
            breeding: breeding(document, &root.induce, induce.breeding)?,
        },
        Thesis {
            epochs: count(&root.thesis.epochs).unwrap_or(thesis.epochs),
            breeding: breeding(document, &root.thesis, thesis.breeding)?,
        },
    ))
}

/// Checks after each change, so that the fault is that of the value just read.
pub(super) fn breeding(
    document: &Document<'_>,
    table: &MethodTable,
    usual: Breeding,
) -> Result<Breeding> {
    let check = |breeding: &Breeding, span| breeding.check().map_err(|it| document.blame(span, it));
    let mut breeding = usual.clone();
    if let Some(population) = &table.population {
        breeding.population = *population.get_ref();
        check(&breeding, span_of(population))?;
    }
    if let Some(rate) = &table.crossover_rate {
        breeding.crossover_rate = *rate.get_ref();
        check(&breeding, span_of(rate))?;
    }
    if let Some(most) = &table.max_nodes {
        breeding.max_nodes = *most.get_ref();
        breeding.min_nodes = if table.min_nodes.is_some() { 1 } else { usual.min_nodes };
        check(&breeding, span_of(most))?;
    }
    if let Some(fewest) = &table.min_nodes {
        breeding.min_nodes = *fewest.get_ref();
        check(&breeding, span_of(fewest))?;
    }
    for (mutation, given) in &table.mutations {
        for entry in breeding.mutations.iter_mut().filter(|entry| entry.mutation == *mutation) {
            entry.weight = given.get_ref().weight.unwrap_or(entry.weight);
            entry.factor = given.get_ref().factor.unwrap_or(entry.factor);
        }
        check(&breeding, span_of(given))?;
    }
    Ok(breeding)
}
