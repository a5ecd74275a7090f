//! Where a name is one of a list of choices, and so is not the variable or feature of that name.

use drillmaster_behavior::{Type, Vocabulary};

use super::formula::Formula;
use super::head::{Head, Link};
use super::outline::Outline;

/// The places whose type has one choice.
#[derive(Default)]
pub(super) struct Choices<'a> {
    /// The variables, parameters, descriptors and observations.
    holders: Vec<&'a str>,
    /// The callee, and its parameter's index and name.
    parameters: Vec<(&'a str, usize, &'a str)>,
}

impl<'a> Choices<'a> {
    pub(super) fn named(choice: &str, outline: &'a Outline, vocabulary: &'a Vocabulary) -> Self {
        let has =
            |ty: &Type| matches!(ty, Type::Choice(all) if all.iter().any(|it| **it == *choice));
        let mut found = Self::default();
        for (_, word, _) in vocabulary.observations().filter(|(_, _, ty)| has(ty)) {
            found.holders.push(&word.name);
        }
        for word in vocabulary.names().filter_map(|name| vocabulary.word(name)) {
            let fitting = word.parameters.iter().enumerate().filter(|(_, it)| has(&it.ty));
            found.parameters.extend(fitting.map(|(index, it)| (&*word.name, index, &*it.name)));
        }
        for (path, part) in outline.parts() {
            match &part.head {
                Head::Variable(it) | Head::Local(it) if has(&(&it.sort).into()) => {
                    found.holders.push(&it.name);
                }
                Head::Value { name } if name == choice => {
                    found.holders.extend(outline.root.children[path[0]].head.name());
                }
                _ => {}
            }
            let parameters = part.head.parameters().iter().enumerate();
            for (index, it) in parameters.filter(|(_, it)| has(&(&it.sort).into())) {
                found.holders.push(&it.name);
                found.parameters.extend(part.head.name().map(|callee| (callee, index, &*it.name)));
            }
        }
        found
    }

    /// Visits the values in a head that stand in those places.
    pub(super) fn visit(&self, head: &mut Head, visitor: &dyn Fn(&mut Formula)) {
        let holds = |name: Option<&str>| name.is_some_and(|name| self.holders.contains(&name));
        match head {
            Head::Set { variable, value } if holds(Some(variable)) => visitor(value),
            Head::Transition { links, .. } => {
                let fitting = links.iter_mut().filter(|link| holds(link.variable.as_deref()));
                fitting.for_each(|Link { value, .. }| visitor(value));
            }
            _ => {}
        }
        let mut within = |formula: &mut Formula| match formula {
            Formula::Call { name, arguments } => {
                for (position, argument) in arguments.iter_mut().enumerate() {
                    let fits = |&(callee, index, key): &(&str, usize, &str)| {
                        callee == name
                            && argument.name.as_ref().map_or(index == position, |it| it == key)
                    };
                    if self.parameters.iter().any(fits) {
                        visitor(&mut argument.value);
                    }
                }
            }
            Formula::Binary { left, right, .. } if holds(left.name()) => visitor(right),
            Formula::Binary { left, right, .. } if holds(right.name()) => visitor(left),
            _ => {}
        };
        head.formulas().into_iter().for_each(|formula| formula.visit(&mut within));
    }
}
