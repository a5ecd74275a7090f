//! The learners themselves, on tables that are made up.

use drillmaster_behavior::ast::{Decision, Expr};
use drillmaster_behavior::{
    ActionId, Call, Dimension, Host, ObservationId, Source, Status, Type, Vocabulary, Word,
};
use drillmaster_learn::models::{Answers, Column, Examples, Learner, Perceptron};
use drillmaster_learn::{gaussian, seeded};
use rand::Rng;

const TREE: Learner = Learner::Tree { depth: 20, prunes: true, draws: false };

#[test]
fn gradients_agree_with_central_differences() {
    let mut random = seeded(1, 0);
    for widths in [vec![3, 1], vec![2, 5, 1], vec![4, 6, 3], vec![3, 4, 5, 2, 4]] {
        // A neuron whose sum is negative has no slope, so each weight needs several draws.
        let mut has_slope = vec![false; Perceptron::new(widths.clone(), &mut random).weights.len()];
        for _ in 0..100 {
            let inputs = Vec::from_iter((0..widths[0]).map(|_| gaussian(&mut random)));
            let mut network = Perceptron::new(widths.clone(), &mut random);
            let [mut gradient, mut unused] = [0, 1].map(|_| vec![0.0; has_slope.len()]);
            network.loss(&inputs, 1.0, &mut gradient);
            for (index, slope) in gradient.into_iter().enumerate() {
                let [above, below] = [1e-6, -1e-6].map(|step| {
                    let mut moved = network.clone();
                    moved.weights[index] += step;
                    moved.loss(&inputs, 1.0, &mut unused)
                });
                let numerical = (above - below) / 2e-6;
                assert!(
                    (numerical - slope).abs() < 1e-6,
                    "{widths:?} {index}: {slope}, {numerical}"
                );
                has_slope[index] |= slope != 0.0;
            }
        }
        assert!(!has_slope.contains(&false), "{widths:?}");
    }
}

/// Inputs `x`, `y`, `color` and `flag`, of which a share is unknown. The label is whether `x` and `y`
/// have the same sign or the color is red, with a share of errors.
fn table(rows: usize, unknown: f64, errors: f64, seed: u64) -> Examples {
    let mut random = seeded(seed, 0);
    let types = [
        Dimension::NONE.into(),
        Dimension::LENGTH.into(),
        Type::choice(["red", "green", "blue"]),
        Type::Bool,
    ];
    let column = |(name, ty): (&str, Type)| {
        let values = (0..rows).map(|_| match &ty {
            _ if random.random_bool(unknown) => f64::NAN,
            Type::Number(_) => gaussian(&mut random),
            ty => random.random_range(0..if *ty == Type::Bool { 2 } else { 3 }).into(),
        });
        Column { values: values.collect(), expr: Expr::name(name), ty }
    };
    let inputs = Vec::from_iter(["x", "y", "color", "flag"].into_iter().zip(types).map(column));
    let label = |row: usize| {
        let [x, y, color] = [0, 1, 2].map(|input| inputs[input].values[row]);
        f64::from((x * y > 0.0 || color == 0.0) != random.random_bool(errors))
    };
    let labels = (0..rows).map(label).collect();
    Examples { inputs, labels, answers: Answers::Among(vec![Expr::bool(false), Expr::bool(true)]) }
}

#[test]
fn pruning_cuts_off_what_only_fits_the_noise() {
    let (noisy, clean, rows) =
        (table(1000, 0.0, 0.1, 1), table(1000, 0.0, 0.0, 2), Vec::from_iter(0..1000));
    let [pruned, whole] = [true, false].map(|prunes| {
        let fitted =
            noisy.fit(&Learner::Tree { depth: 20, prunes, draws: false }, &rows, 1).unwrap();
        let is_right = |row: &&usize| fitted.answer(&clean, **row) == clean.labels[**row];
        (fitted.support.len(), rows.iter().filter(is_right).count())
    });
    assert!(
        pruned.0 < 20 && whole.0 > 100 && pruned.1 > 950 && pruned.1 > whole.1 + 30,
        "{pruned:?} {whole:?}"
    );
}

#[test]
fn a_rule_that_was_shown_once_is_kept() {
    let mut examples = table(300, 0.0, 0.0, 1);
    examples.inputs[3].values = (0..300).map(|row| f64::from(row == 7)).collect();
    examples.labels.clone_from(&examples.inputs[3].values);
    let fitted = examples.fit(&TREE, &Vec::from_iter(0..300), 1).unwrap();
    assert!(
        matches!(fitted.decision, Decision::If(ref branches, _) if branches[0].0 == Expr::name("flag"))
    );
}

struct Row<'a>(&'a Examples, usize);

impl Host for Row<'_> {
    fn now(&self) -> f64 {
        0.0
    }

    fn observe(&mut self, id: ObservationId, _: &[f64]) -> f64 {
        self.0.inputs[usize::from(id.0)].values[self.1]
    }

    fn act(&mut self, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
        unreachable!("the vocabulary has no actions")
    }

    fn halt(&mut self, _: ActionId) {}
}

/// So the accuracy in a report is that of the text that runs.
#[test]
fn a_written_model_answers_as_the_learned_one_did() {
    let (classes, rows) = (table(300, 0.1, 0.05, 3), Vec::from_iter(0..300));
    let labels =
        classes.labels.iter().zip(&classes.inputs[1].values).map(|(label, y)| label + y.max(0.0));
    let numbers = Examples {
        labels: labels.collect(),
        answers: Answers::Number(Dimension::ANGLE),
        ..classes.clone()
    };
    let mut vocabulary = Vocabulary::new();
    for input in &classes.inputs {
        vocabulary.observation(Word::new(input.expr.as_name().unwrap()), input.ty.clone());
    }
    for (examples, ty) in [(&classes, "bool"), (&numbers, "deg")] {
        for learner in [TREE, Learner::Network { hidden: vec![5, 3], steps: 200 }] {
            let fitted = examples.fit(&learner, &rows[..200], 1).unwrap();
            let body = fitted.decision.braced();
            let text = format!(
                "drill 1 blackboard {{ said: {ty} }} tree t {{ set said = it }} model it: {ty} {body}"
            );
            let behavior =
                drillmaster_behavior::compile(Source::parse("", text).file(), None, &vocabulary)
                    .unwrap();
            for &row in &rows {
                let mut state = behavior.new_state();
                behavior.tick(&mut state, &mut Row(examples, row));
                assert_eq!(
                    behavior.variable(&state, 0),
                    fitted.answer(examples, row),
                    "row {row} of {body}"
                );
            }
        }
    }
}
