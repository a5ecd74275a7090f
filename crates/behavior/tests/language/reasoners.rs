//! Scores, draws, candidates, response curves and gauges.

use drillmaster_behavior::{Dimension, constant, parse_expr};

use crate::support::*;

fn reasoner(arguments: &str) -> String {
    format!(
        "tree t {{ reasoner({arguments}) {{ option(x) {{ a }} option(y, when: not p) {{ b }} }} }}"
    )
}

/// The share of each action among many choices.
fn shares(items: &str, script: &str) -> [f64; 3] {
    let behavior = load(items);
    let (mut state, mut host) = (behavior.new_state(), Script::new(script));
    let ticks: Vec<_> = (0..10_000).map(|_| host.tick(&behavior, &mut state)).collect();
    ["+a S", "+b S", "+c S"].map(|it| ticks.iter().filter(|tick| *tick == it).count() as f64 / 1e4)
}

#[test]
fn the_best_option_wins_and_the_first_of_equals() {
    assert_ticks(&reasoner(""), "x=1,2,2,1 y=2,1,2,2 p=0,0,0,1", &["+b S", "+a S", "+a S", "+a S"]);
}

#[test]
fn zero_negative_and_unknown_scores_are_out() {
    for pick in ["best", "draw"] {
        let script = "x=0,-1,NaN,NaN,-5 y=0,-2,NaN,1e-300,0.1";
        assert_ticks(&reasoner(pick), script, &["F", "F", "F", "+b S", "+b S"]);
    }
}

#[test]
fn a_draw_gives_each_option_its_share_of_the_sum() {
    let tree =
        "tree t { reasoner(draw) { option(x) { a } option(exp(1 / y)) { b } option(1) { c } } }";
    let reload = libm::exp(0.5);
    for (script, scores) in [
        ("x=3 y=2", [3.0, reload, 1.0]),
        ("x=-3 y=2", [0.0, reload, 1.0]),
        ("x=1e9 y=0", [0.0, 1.0, 0.0]),
        ("x=inf y=0", [1.0, 1.0, 0.0]),
    ] {
        for (share, score) in shares(tree, script).into_iter().zip(scores) {
            let expected = score / scores.iter().sum::<f64>();
            let error = (expected * (1.0 - expected) / 1e4).sqrt();
            assert!((share - expected).abs() <= 4.0 * error, "{script}: {share} for {expected}");
        }
    }
}

#[test]
fn inertia_favors_the_last_choice() {
    let script = "x=1 y=0.9,1.1,1.3,0.9,0.8";
    assert_ticks(&reasoner("inertia: 20%"), script, &["+a S", "+a S", "+b S", "+b S", "+a S"]);
}

#[test]
fn it_chooses_again_only_when_told_to() {
    let script = "x=2,1,1,1,1,1,0 y=1,2,2,2,2,2,0 a=R b=R";
    assert_ticks(&reasoner(""), script, &["+a R", "a R", "a R"]);
    let ticks = ["+a R", "a R", "-a +b R", "b R", "b R", "b R", "-b F"];
    assert_ticks(&reasoner("every: 2 s"), script, &ticks);
}

#[test]
fn each_candidate_is_an_option_and_stays_chosen_when_its_rank_changes() {
    let tree = "tree t { reasoner(every: 0 s, inertia: 50%) {
        option(1 / abs(it - y), each: it, among: if(rank < 4, rank + x, none)) { say(it) }
    } }";
    let ticks = ["+say(2) R", "say(2) R", "say(2) R", "-say +say(3) R", "-say +say(5) R", "-say F"];
    assert_ticks(tree, "x=0,1,1,1,4,NaN y=2,2,2.55,3 say=R", &ticks);
    let tree = "tree t { reasoner { option(it, each: it, among: rank, up_to: 5) { say(it) } } }";
    assert_ticks(tree, "", &["+say(5) S"]);
}

#[test]
fn response_curves() {
    let value = |text: &str| constant(&parse_expr(text).unwrap(), &Dimension::NONE.into());
    for (text, expected) in [
        ("ramp(15 m, 10 m, 30 m)", 0.25),
        ("ramp(15 m, 30 m, 10 m)", 0.75),
        ("ramp(1 km, 10 m, 30 m) + ramp(0, 1, 2)", 1.0),
        ("logistic(5 s, 5 s, 1 s)", 0.5),
        ("logistic(ln(3), 0, -1)", 0.25),
        ("bell(2, 0, 2)", libm::exp(-0.5)),
        ("curve(-1, 0, 1, 2, 5, 4, 0)", 1.0),
        ("curve(1, 0, 1, 2, 5, 4, 0)", 3.0),
        ("curve(3, 0, 1, 2, 5, 4, 0)", 2.5),
        ("curve(9, 0, 1, 2, 5, 4, 0)", 0.0),
    ] {
        assert!((value(text).unwrap() - expected).abs() < 1e-12, "{text}");
    }
    assert_ticks("tree t { say(ramp(x, 0, 1)) }", "x=NaN", &["+say(NaN) S"]);
}

#[track_caller]
fn assert_levels(rules: &str, script: &str, levels: &[f64]) {
    let ticks: Vec<_> = (0..)
        .zip(levels)
        .map(|(tick, it)| format!("{}say({it}) R", if tick == 0 { "+" } else { "" }))
        .collect();
    let ticks: Vec<_> = ticks.iter().map(String::as_str).collect();
    assert_ticks(
        &format!("gauge g {{ {rules} }} tree t {{ say(g) }}"),
        &format!("say=R {script}"),
        &ticks,
    );
}

#[test]
fn a_gauge_rises_fades_and_holds_whatever_node_is_running() {
    assert_levels(
        "raise(0.5, when: p) fade(0.125/s)",
        "p=1,1,0,1,0",
        &[0.5, 0.375, 0.25, 0.625, 0.5],
    );
    assert_levels(
        "raise(0.75/s, when: p) raise(-2, when: q)",
        "p=1 q=0,0,0,1",
        &[0.0, 0.75, 1.0, 0.0],
    );
    assert_levels(
        "raise(8, when: p) halve(1 s) hold(q) limit(4)",
        "p=1 q=0,0,1,0",
        &[4.0, 2.0, 2.0, 1.0],
    );
    assert_levels(
        "raise(0.5, when: true) raise(x, when: p) fade(y / 1 s)",
        "p=0,1 x=NaN y=NaN",
        &[0.5, 0.5],
    );
}

#[test]
fn a_mode_starts_at_one_threshold_and_ends_at_the_other() {
    let items =
        "gauge g { raise(0.25/s, when: p) fade(0.125/s) hold(p) mode alert(0.5, until: 0.25) }
        tree t { reactive_selector { guard(alert) { a } b } }";
    let ticks = ["+b R", "b R", "-b +a R", "a R", "a R", "-a +b R"];
    assert_ticks(items, "p=1,1,1,0 a=R b=R", &ticks);
}
