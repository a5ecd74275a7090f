//! Features, leaves and objectives: the parts of an experiment that are in the behavior language.

use drillmaster_behavior::ast::{Expr, Feature, File, Item, Node, Parameter, Tree};
use drillmaster_behavior::{Diagnostic, Source, Span, Type, Vocabulary, check, parse_expr};
use drillmaster_learn::{Leaves, Words, objective};
use drillmaster_world::TARGET;

use super::layout::{Root, Text, Texts};
use crate::Result;
use crate::document::{Document, span_of};
use crate::learning::Experiment;

/// In one list of leaves, features or objectives.
const MOST_ITEMS: usize = 200;

/// Sets the experiment's features, general leaves and objectives, and checks each type's leaves.
pub(super) fn read(
    document: &Document<'_>,
    root: &Root,
    experiment: &mut Experiment,
) -> Result<()> {
    let simulator = experiment.stage.simulator()?;
    let mut features: Vec<_> = root.features.iter().collect();
    features.sort_by_key(|(name, _)| span_of(name));
    let own_leaves = root.types.values().map(|table| &table.leaves);
    let lists: Vec<&Texts> = own_leaves.chain([&root.leaves]).flatten().collect();
    let excess = lists.iter().find_map(|list| list.get_ref().get(MOST_ITEMS));
    let excess = excess.or(root.objectives.get(MOST_ITEMS));
    if let Some(item) = excess.or(features.get(MOST_ITEMS).map(|feature| feature.0)) {
        let help = format!("keep to {MOST_ITEMS}");
        return Err(document.error(span_of(item), "this list is too long", help));
    }
    for (name, value) in features {
        let feature = feature(document, name, value, experiment, simulator.vocabulary())?;
        experiment.features.push(feature);
    }
    let (skeleton, words) = (experiment.skeleton()?, Words::of(&*simulator));
    for list in lists {
        for leaf in list.get_ref() {
            Leaves::check(leaf.get_ref(), &skeleton, &words).map_err(|mut errors| {
                document.inside(span_of(leaf), leaf.get_ref(), errors.swap_remove(0))
            })?;
        }
        Leaves::parse(&plain(list), &skeleton, &words)
            .map_err(|error| document.blame(span_of(list), error))?;
    }
    experiment.leaves = root.leaves.as_ref().map(plain);
    if experiment.leaves.is_none() && !experiment.features.is_empty() {
        let mut leaves = experiment.method.algorithm().plan()?.leaves;
        leaves.extend(experiment.features.iter().map(|feature| feature.name.to_string()));
        leaves.extend(experiment.stage.mapping().iter().flat_map(|mapping| mapping.leaves()));
        experiment.leaves = Some(leaves);
    }
    for text in &root.objectives {
        experiment.objectives.push(objective(text.get_ref()).map_err(|error| {
            let message = error.to_string();
            let cause = message.lines().next().unwrap_or("").trim_start_matches("error: ");
            document.error(span_of(text), cause, message.lines().last().unwrap_or(""))
        })?);
    }
    Ok(())
}

pub(super) fn plain(list: &Texts) -> Vec<String> {
    list.get_ref().iter().map(|text| text.get_ref().clone()).collect()
}

/// A feature of the target, which may use those of the starting file and those before it.
fn feature(
    document: &Document<'_>,
    name: &Text,
    value: &Text,
    experiment: &Experiment,
    vocabulary: &Vocabulary,
) -> Result<Feature> {
    let (key, text) = (name.get_ref().as_str(), value.get_ref());
    let declared = Source::parse("", format!("drill 1 feature {key} = 1"));
    if declared.has_errors() || declared.file().features().all(|it| &*it.name != key) {
        let help = "use letters, digits and `_`, and no word of the language";
        return Err(document.error(span_of(name), "a feature cannot have this name", help));
    }
    if vocabulary.word(key).is_some() {
        let message = format!("`{key}` is a built-in word");
        return Err(document.error(span_of(name), message, "give the feature another name"));
    }
    let inside = |error| document.inside(span_of(value), text, error);
    let expr = parse_expr(text).map_err(|mut errors| inside(errors.swap_remove(0)))?;
    let target = vec![Parameter::new(TARGET, Type::entity())];
    let feature = Feature::new(key, target.clone(), expr);
    let mut file = match &experiment.start {
        Some(start) => start.source().file().clone(),
        None => {
            let learned = Tree::new("learned", target, Node::leaf(Expr::bool(true)));
            File { items: vec![Item::Tree(learned)] }
        }
    };
    file.items.extend(experiment.features.iter().chain([&feature]).cloned().map(Item::Feature));
    match check(&file, vocabulary).into_iter().find(Diagnostic::is_error) {
        Some(error) if error.span == Span::default() => {
            Err(document.show(Diagnostic { span: span_of(name), ..error }))
        }
        Some(error) => Err(inside(error)),
        None => Ok(feature),
    }
}
