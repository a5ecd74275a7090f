//! Which tasks of a library establish which of its facts.

use std::collections::BTreeMap;

use super::Checked;
use super::compiler::Compiler;
use crate::runtime::tasks::library::{Fact, FactId, Library, NormalForm};
use crate::{NodeId, limits};

impl Compiler<'_> {
    pub(super) fn link(&mut self, library: &mut Library) -> Checked<()> {
        let (related, had_outcomes) =
            (relate(&mut library.facts), !library.tasks[0].outcomes.is_empty());
        let Library { tasks, facts, achievers, .. } = library;
        let fact = |id: FactId| &facts[id as usize];
        *achievers = vec![Vec::new(); facts.len()];
        for (index, task) in tasks.iter_mut().enumerate() {
            for form in [&mut task.to_start, &mut task.to_go_on, &mut task.outcomes] {
                drop_contradictions(form, facts);
            }
            for (outcome, effects) in task.outcomes.iter_mut().enumerate() {
                for effect in effects.iter_mut() {
                    let others = &related[&fact(*effect).subject];
                    self.size +=
                        others.iter().filter(|&&it| fact(it).atom == fact(*effect).atom).count();
                    self.within_limits(task.span, self.size, 0)?;
                    // At a degree of 0.5, `achieves not C` holds and `unless C` still does. The
                    // task must not end there, with the way still barred.
                    if let Some(&other) =
                        others.iter().find(|&&it| fact(*effect).ties_with(fact(it)))
                    {
                        (*effect, task.breaks_ties) = (other, true);
                    }
                    let implied = others.iter().filter(|&&it| fact(*effect).implies(fact(it)));
                    implied.for_each(|&it| achievers[it as usize].push((index, outcome)));
                }
                effects.sort_unstable();
                effects.dedup();
            }
        }
        self.warn_of_vain_goal(library, had_outcomes);
        Ok(())
    }

    /// Without `had_outcomes` the goal is plainly false, which is taken as meant.
    fn warn_of_vain_goal(&mut self, library: &Library, had_outcomes: bool) {
        // A task with an error lacks some of its clauses.
        if self.diagnostics.iter().any(|it| it.is_error()) {
            return;
        }
        let root = &library.tasks[0];
        if root.outcomes.is_empty() && had_outcomes {
            let message = format!("the postconditions of `{}` exclude each other", root.name);
            self.warn(root.span, &message, "it can never succeed; did you mean `or`?");
        }
        let has_achiever = |&fact: &u32| library.achievers[fact as usize].iter().any(|it| it.0 > 0);
        let mut facts = root.outcomes.iter().flatten();
        if root.is_composite
            && !self.is_shallow
            && !facts.clone().any(has_achiever)
            && let Some(&fact) = facts.next()
        {
            let message = format!(
                "nothing that `{}` uses can establish `{}`",
                root.name,
                library.fact(fact).text
            );
            self.warn(
                root.span,
                &message,
                "add a task that achieves it, with a threshold at least as high",
            );
        }
    }
}

/// The facts about each subject. Where a quantity has too many, each atom becomes a subject.
fn relate(facts: &mut [Fact]) -> BTreeMap<NodeId, Vec<FactId>> {
    let gather = |facts: &[Fact]| {
        let mut related = BTreeMap::<NodeId, Vec<FactId>>::new();
        (0..).zip(facts).for_each(|(id, fact)| related.entry(fact.subject).or_default().push(id));
        related
    };
    for id in gather(facts).into_values().filter(|it| it.len() > limits::COMPARED).flatten() {
        let fact = &mut facts[id as usize];
        (fact.subject, fact.values) = (fact.subject.with_word(fact.atom as u64), None);
    }
    gather(facts)
}

fn drop_contradictions(form: &mut NormalForm, facts: &[Fact]) {
    let fact = |id: &FactId| &facts[*id as usize];
    form.retain(|all| {
        !all.iter().any(|one| all.iter().any(|other| fact(one).excludes(fact(other))))
    });
}
