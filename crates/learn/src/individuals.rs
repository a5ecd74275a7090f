//! One shape of tree, with numbers of their own for each subject.

use drillmaster_behavior::Type;
use drillmaster_behavior::ast::{Block, Entry, Expr, ExprKind, Item, Parameter};
use drillmaster_world::{Setting, setting_entries};

use crate::error::{LearnError, Result};
use crate::leaves::Role;
use crate::refine::{knobs, tune};
use crate::{Candidate, Finalist, Judge, Knob, Leaf, Score, Scored, Skeleton, Study, Tree};

/// Evaluations for each subject, each over that subject's runs alone.
const EVALUATIONS: usize = 150;

/// Refuses a skeleton whose open part cannot read parameters of the entity.
pub(crate) fn check(skeleton: &Skeleton) -> Result<()> {
    match skeleton.is_in_entry() {
        true => Ok(()),
        false => Err(LearnError::Input(
            "individuals need the `@learn` mark to be in the file's first tree".into(),
        )),
    }
}

/// `best`, or a shape induced for individuals, with its numbers as parameters and a block for each
/// subject that has others. Tuned numbers are kept if they do no worse on its held-out stretches.
pub(crate) fn personalize(best: &Scored, judge: &mut Judge<'_>) -> Result<Finalist> {
    let study = judge.study();
    let induced = induced_trees(study);
    let shape = induced.map(|trees| Candidate { tree: trees[0].clone(), body: study.body() });
    let (leaves, shared) = (study.leaves(), shape.as_ref().unwrap_or(&best.candidate));
    let mut knobs = knobs(shared, study);
    // `doing` compares constants, so an action that it names by its numbers must keep them.
    let spelled_out = |leaf: &Leaf| {
        matches!(leaves.role(leaf.template), Role::Doing(_))
            && leaves.short_doing(&shared.tree, leaf).is_none()
    };
    let all_leaves: Vec<&Leaf> = shared.tree.leaves().collect();
    knobs.retain(|knob| !matches!(knob, Knob::Slots(places) if places.iter().any(|place| spelled_out(all_leaves[place.0]))));

    // Only the fastest moments pin a top speed down, and one set too low loses the target for good.
    let is_top_speed =
        |(_, parameter): &(&Knob, Parameter)| parameter.name.starts_with("top_speed");
    let common: Vec<Knob> = name_knobs(&knobs, shared, study)
        .into_iter()
        .filter(is_top_speed)
        .map(|(knob, _)| knob.clone())
        .collect();
    knobs.retain(|knob| !common.contains(knob));

    // Induced thresholds are closer to the truth than closed-loop error could bring them.
    let mut tuned_knobs = knobs.clone();
    tuned_knobs.retain(|knob| induced.is_none() || !knob.is_threshold(shared, leaves));

    let subjects = study.subjects();
    let jobs = subjects.iter().enumerate().collect();
    let personal = judge.in_parallel(jobs, EVALUATIONS, |(index, subject), clerk| {
        clerk.keep_to(subject);
        let tree = induced.map_or(&shared.tree, |trees| &trees[index]).clone();
        let Some(start) = clerk.score(Candidate { tree, body: shared.body })? else {
            return Ok(None);
        };
        let tuned = tune(start.clone(), &tuned_knobs, clerk)?;
        Ok(Some(if tuned.score.held_out_error() <= start.score.held_out_error() {
            tuned
        } else {
            start
        }))
    })?;
    let scores: Vec<&Score> = personal.iter().flatten().map(|own| &own.score).collect();
    let mean = |part: fn(&Score) -> &Vec<f64>| {
        let at = |index: usize| {
            scores.iter().map(|score| part(score)[index]).sum::<f64>() / scores.len() as f64
        };
        (0..part(&best.score).len()).map(at).collect()
    };
    let score = match scores.is_empty() {
        true => best.score.clone(),
        false => Score {
            training: mean(|score| &score.training),
            held_out: mean(|score| &score.held_out),
        },
    };

    let named = name_knobs(&knobs, shared, study);
    let name_at = |leaf: &Leaf, slot: usize| {
        let place = all_leaves.iter().position(|&other| std::ptr::eq(other, leaf))?;
        named.iter().find(
            |(knob, _)| matches!(knob, Knob::Slots(places) if places.contains(&(place, slot))),
        )
    };
    let part =
        leaves.node_with(&shared.tree, &shared.tree, &mut |leaf, slot| match name_at(leaf, slot) {
            Some((_, parameter)) => Expr::name(parameter.name.clone()),
            None => {
                Expr::number(leaf.values[slot], leaves.template(leaf.template).slots()[slot].unit)
            }
        });
    let parameters: Vec<Parameter> = named.iter().map(|(_, parameter)| parameter.clone()).collect();
    let mut file = study.file_of(part, &parameters, &shared.body);
    for (subject, own) in subjects.into_iter().zip(personal) {
        let Some(own) =
            own.map(|own| own.candidate).filter(|own| induced.is_some() || own != shared)
        else {
            continue;
        };
        let argument = |(knob, parameter): &(&Knob, Parameter)| {
            Entry::new(parameter.name.clone(), number(knob, &own, study))
        };
        let differs = |setting: &Setting| own.body.get(*setting) != shared.body.get(*setting);
        let settings: Vec<_> = Setting::ALL
            .into_iter()
            .filter(differs)
            .map(|setting| (setting, own.body.get(setting)))
            .collect();
        let entries = named.iter().map(argument).chain(setting_entries(&settings)).collect();
        file.items.push(Item::Block(Block::new("individual", Some(subject.into()), entries)));
    }
    Ok(Finalist { file, nodes: leaves.size(&shared.tree), score })
}

/// Each subject's own form of one induced shape, unless the user has given the shape.
pub(crate) fn induced_trees<'a>(study: &'a Study<'_>) -> Option<&'a [Tree]> {
    study.induction().filter(|_| study.start().is_none())?.personal.as_deref()
}

/// The leaf and slot of a knob of the tree.
fn first_place<'a>(knob: &Knob, candidate: &'a Candidate) -> Option<(&'a Leaf, usize)> {
    let Knob::Slots(places) = knob else { return None };
    Some((candidate.tree.leaves().nth(places[0].0)?, places[0].1))
}

fn number(knob: &Knob, candidate: &Candidate, study: &Study<'_>) -> Expr {
    let (leaf, slot) = first_place(knob, candidate).expect("only knobs of the tree are named");
    Expr::number(leaf.values[slot], study.leaves().template(leaf.template).slots()[slot].unit)
}

/// A parameter for each knob of the tree, called after what it fills and clashing with nothing.
fn name_knobs<'a>(
    knobs: &'a [Knob],
    shared: &Candidate,
    study: &Study<'_>,
) -> Vec<(&'a Knob, Parameter)> {
    let vocabulary = study.simulator().vocabulary();
    let mut named: Vec<(&Knob, Parameter)> = Vec::new();
    for knob in knobs {
        let Some((leaf, slot)) = first_place(knob, shared) else { continue };
        let template = study.leaves().template(leaf.template);
        let marked = template.filled(|index, slot_facts| {
            if index == slot { Expr::name("?") } else { Expr::number(0.0, slot_facts.unit) }
        });
        let mut stem = "value".to_owned();
        marked.visit(&mut |expr| match &expr.kind {
            ExprKind::Call { name, arguments } => {
                if let Some(index) =
                    arguments.iter().position(|argument| argument.value.as_name() == Some("?"))
                {
                    let declared = vocabulary
                        .word(name)
                        .and_then(|word| Some(word.parameters.get(index)?.name.clone()));
                    stem = arguments[index]
                        .name
                        .clone()
                        .or(declared)
                        .map_or(stem.clone(), |name| name.to_string());
                }
            }
            ExprKind::Binary { left, right, .. } if right.as_name() == Some("?") => {
                stem =
                    left.as_call().map_or("limit".to_owned(), |(name, _)| format!("{name}_limit"));
            }
            _ => {}
        });
        let is_free = |name: &String| {
            let is_taken = vocabulary.word(name).is_some()
                || study.skeleton().defines(name)
                || Setting::named(name).is_some();
            !is_taken && named.iter().all(|(_, parameter)| *parameter.name != **name)
        };
        let name = [stem.clone()]
            .into_iter()
            .chain((1..).map(|number| format!("{stem}_{number}")))
            .find(is_free);
        let ty = Type::Number(template.slots()[slot].unit.dimension());
        named.push((
            knob,
            Parameter::new(name.expect("numbers do not run out"), ty)
                .with_default(number(knob, shared, study)),
        ));
    }
    named
}
