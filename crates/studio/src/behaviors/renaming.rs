//! What else must change when a head does: the uses of its names, and its other versions.

use std::collections::BTreeMap;

use drillmaster_behavior::ast::{BinaryOperator, Control, Expr};
use drillmaster_behavior::{Vocabulary, token_spans};

use super::choices::Choices;
use super::formula::{Argument, Formula};
use super::head::{Head, Link, Qualifier};
use super::lines::between;
use super::operations::Path;
use super::outline::{Edited, Outline, Part, Splice};

pub(super) struct Consequences<'a> {
    outline: &'a Outline,
    vocabulary: &'a Vocabulary,
    /// All heads that change, the edited one too.
    pub(super) heads: BTreeMap<Path, Head>,
    /// For the decisions of models, which are not parts.
    pub(super) splices: Vec<Splice>,
}

#[derive(Clone, Copy)]
struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
}

impl Renaming<'_> {
    fn name(self, name: &mut String) {
        if name == self.old {
            *name = self.new.into();
        }
    }

    fn call(self, formula: &mut Formula) {
        if let Formula::Call { name, .. } = formula {
            self.name(name);
        }
    }
}

impl Outline {
    /// The transitions of the network at `path` that lead to this state.
    pub(super) fn transitions_to(&self, path: &[usize], name: &str) -> Edited<Vec<Path>> {
        let mut found = Vec::new();
        self.part(path)?.walk(&mut path.to_vec(), &mut |at, part| {
            if matches!(&part.head, Head::Transition { state: Some(state), .. } if state == name) {
                found.push(at.to_vec());
            }
            at == path || matches!(part.head, Head::State { .. })
        });
        Ok(found)
    }
}

impl<'a> Consequences<'a> {
    pub(super) fn of(
        outline: &'a Outline,
        path: &[usize],
        head: &Head,
        vocabulary: &'a Vocabulary,
    ) -> Edited<Self> {
        let old = &outline.part(path)?.head;
        let heads = BTreeMap::from([(path.to_vec(), head.clone())]);
        let mut all = Self { outline, vocabulary, heads, splices: Vec::new() };
        if old.parameters() != head.parameters() {
            all.parameters(old, head)?;
        }
        if let Some((before, new)) = old.name().zip(head.name()).filter(|(old, new)| old != new) {
            all.name(path, old, Renaming { old: before, new })?;
        }
        Ok(all)
    }

    /// Changes the heads in and below `path`, but not in a part that `stops`.
    fn change(
        &mut self,
        path: &[usize],
        stops: &dyn Fn(&[usize], &Part) -> bool,
        change: &dyn Fn(&mut Head),
    ) -> Edited<()> {
        self.outline.part(path)?.walk(&mut path.to_vec(), &mut |at, part| {
            if stops(at, part) {
                return false;
            }
            let mut head = self.heads.get(at).unwrap_or(&part.head).clone();
            change(&mut head);
            if head != part.head {
                self.heads.insert(at.to_vec(), head);
            }
            true
        });
        Ok(())
    }

    fn everywhere(&mut self, change: &dyn Fn(&mut Head)) -> Edited<()> {
        self.change(&[], &|_, _| false, change)
    }

    /// All versions of a behavior have the same parameters.
    fn parameters(&mut self, old: &Head, new: &Head) -> Edited<()> {
        let (before, after) = (old.parameters(), new.parameters());
        let pairs = before.iter().zip(after).filter(|_| before.len() == after.len());
        let renamed = pairs.filter(|(old, _)| after.iter().all(|new| new.name != old.name));
        let items = self.outline.root.children.iter().enumerate();
        let versions: Vec<_> = items.filter(|(_, item)| item.head.name() == old.name()).collect();
        self.everywhere(&|head| match head {
            Head::Behavior { name, parameters, .. } if Some(&**name) == old.name() => {
                *parameters = after.to_vec();
            }
            _ => {}
        })?;
        for renaming in renamed.map(|(old, new)| Renaming { old: &old.name, new: &new.name }) {
            versions.iter().try_for_each(|&(index, _)| self.value(&[index], renaming))?;
            let is_own = |at: &[usize], _: &Part| versions.iter().any(|it| at == [it.0]);
            self.change(&[], &is_own, &|head| {
                visit(head, &mut |formula| match formula {
                    Formula::Call { name, arguments } if Some(&**name) == old.name() => {
                        let names = arguments.iter_mut().flat_map(|it| &mut it.name);
                        names.for_each(|name| renaming.name(name));
                    }
                    _ => {}
                });
            })?;
        }
        Ok(())
    }

    fn name(&mut self, path: &[usize], old: &Head, renaming: Renaming<'_>) -> Edited<()> {
        let parent = &path[..path.len() - 1];
        let owner = self.outline.part(&path[..1])?.head.name().unwrap_or_default();
        match old {
            Head::State { .. } => {
                for path in self.outline.transitions_to(parent, renaming.old)? {
                    self.change(&path, &|_, _| false, &|head| {
                        if let Head::Transition { state: Some(state), .. } = head {
                            renaming.name(state);
                        }
                    })?;
                }
                Ok(())
            }
            Head::Behavior { keyword, parameters, .. } => {
                let yields_to_word =
                    !matches!(&**keyword, "tree" | "network") && parameters.is_empty();
                self.behavior(renaming, yields_to_word)
            }
            Head::Local(_) => self.value(parent, renaming),
            Head::Term { .. } | Head::Value { .. } => self.member(owner, renaming),
            _ => self.value(&[], renaming),
        }
    }

    fn behavior(&mut self, renaming: Renaming<'_>, yields_to_word: bool) -> Edited<()> {
        self.everywhere(&|head| {
            if let Head::Behavior { name, .. } = head {
                renaming.name(name);
            }
        })?;
        let call = |formula: &mut Formula| match formula {
            Formula::Call { arguments, .. } if yields_to_word && !arguments.is_empty() => {}
            _ => renaming.call(formula),
        };
        self.change(&[], &|_, part| hides(part, renaming.old), &|head| match head {
            Head::Leaf { value } => call(value),
            Head::Clause { keyword, values } if keyword == "uses" => {
                values.iter_mut().for_each(call)
            }
            _ => {}
        })
    }

    /// A name that expressions read, and that is declared by or in the part at `scope`.
    fn value(&mut self, scope: &[usize], renaming: Renaming<'_>) -> Edited<()> {
        let stops = |at: &[usize], part: &Part| at != scope && hides(part, renaming.old);
        let choices = Choices::named(renaming.old, self.outline, self.vocabulary);
        let back = Renaming { old: renaming.new, new: renaming.old };
        self.change(scope, &stops, &|head| {
            match head {
                Head::Set { variable: name, .. } => renaming.name(name),
                Head::Transition { links, .. } => {
                    links
                        .iter_mut()
                        .flat_map(|it| &mut it.variable)
                        .for_each(|it| renaming.name(it));
                }
                Head::Behavior { version, .. } if scope.is_empty() => {
                    version.iter_mut().for_each(|it| renaming.name(&mut it.descriptor));
                }
                _ => {}
            }
            // The call at the top of these is a rule or a shape, and no name of the file.
            let own = match head {
                Head::Rule { value } | Head::Term { value, .. } => value.name().map(String::from),
                _ => None,
            };
            visit(head, &mut |formula| {
                if formula.name() != own.as_deref() {
                    renaming.call(formula);
                }
            });
            choices.visit(head, &|choice| back.call(choice));
        })?;
        self.individuals(scope, renaming)?;
        let text = self.outline.text();
        for (index, item) in self.outline.root.children.iter().enumerate() {
            let model = self.outline.source.file().models().find(|it| Some(it.body) == item.braces);
            let applies = (scope.is_empty() || scope == [index]) && !stops(&[index], item);
            let Some(model) = model.filter(|_| applies) else { continue };
            let mut rename = |expr: &Expr| {
                let is_use = expr.as_call().is_some_and(|(name, _)| name == renaming.old);
                if is_use && expr.span.start > model.body.start {
                    let written = &text[expr.span.range()];
                    let name =
                        token_spans(written).into_iter().find(|it| &written[it.range()] != "(");
                    let start = expr.span.start + name.unwrap_or_default().start;
                    self.splices
                        .push((between(start, start + renaming.old.len()), renaming.new.into()));
                }
            };
            model.exprs().into_iter().for_each(|expr| expr.visit(&mut rename));
        }
        Ok(())
    }

    /// An `individual` block names descriptors, and the parameters of the first behavior.
    fn individuals(&mut self, scope: &[usize], renaming: Renaming<'_>) -> Edited<()> {
        let items = &self.outline.root.children;
        let first = items.iter().position(|item| matches!(item.head, Head::Behavior { .. }));
        let is_descriptor = items.iter().any(
            |item| matches!(&item.head, Head::Descriptor { name, .. } if name == renaming.old),
        );
        if !((scope.is_empty() && is_descriptor) || first.is_some_and(|first| scope == [first])) {
            return Ok(());
        }
        let is_other = |_: &[usize], part: &Part| matches!(&part.head, Head::Settings { keyword, .. } if keyword != "individual");
        self.change(&[], &is_other, &|head| {
            if let Head::Setting { name, .. } = head {
                renaming.name(name);
            }
        })
    }

    /// A term of a fuzzy variable or a value of a descriptor, wherever it meets its owner.
    fn member(&mut self, owner: &str, renaming: Renaming<'_>) -> Edited<()> {
        let given = |name: &str, value: &mut Formula| {
            if name == owner {
                value.visit(&mut |formula| renaming.call(formula));
            }
        };
        self.everywhere(&|head| {
            match head {
                Head::Descriptor { name, start: Some(value) }
                | Head::Setting { name, value }
                | Head::Set { variable: name, value } => given(name, value),
                Head::Transition { links, .. } => {
                    for Link { variable, value } in links {
                        given(variable.as_deref().unwrap_or_default(), value);
                    }
                }
                Head::Behavior { version, .. } => {
                    let own = version.iter_mut().filter(|it| it.descriptor == owner);
                    own.for_each(|Qualifier { value, .. }| renaming.name(value));
                }
                _ => {}
            }
            visit(head, &mut |formula| {
                let Formula::Binary { operator, left, right } = formula else { return };
                if operator.0.is_comparison() && left.name() == Some(owner) {
                    renaming.call(right);
                } else if operator.0 != BinaryOperator::Is && right.name() == Some(owner) {
                    renaming.call(left);
                }
            });
        })
    }
}

fn visit(head: &mut Head, visitor: &mut dyn FnMut(&mut Formula)) {
    head.formulas().into_iter().for_each(|formula| formula.visit(visitor));
}

/// Whether the name means something else inside the part. A definition is hidden from its own body.
fn hides(part: &Part, name: &str) -> bool {
    let is_local = |child: &Part| matches!(&child.head, Head::Local(local) if local.name == name);
    let is_candidate = |(index, argument): (usize, &Argument)| {
        let key = argument.name.as_deref().or(Control::Option.parameters().get(index).copied());
        key == Some("each") && argument.value.name() == Some(name)
    };
    match &part.head {
        Head::Block { keyword, arguments } if keyword == "option" => {
            arguments.iter().enumerate().any(is_candidate)
        }
        Head::Behavior { name: own, .. }
        | Head::Feature { name: own, .. }
        | Head::Fuzzy { name: own, .. }
        | Head::Model { name: own, .. }
            if own == name =>
        {
            true
        }
        head => {
            head.parameters().iter().any(|it| it.name == name) || part.children.iter().any(is_local)
        }
    }
}
