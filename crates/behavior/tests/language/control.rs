//! Reactive composites, parallels, guards, loops and timers, tick by tick.
//! `+a` is a start, `a` a further tick, `-a` a halt and `^a` a start after an interrupt.

use crate::support::*;

#[test]
fn the_old_action_is_halted_before_the_new_one_starts() {
    let tree = "tree t { reactive_selector { reactive_sequence { p a } b } }";
    assert_ticks(tree, "p=0,1 a=R b=R", &["+b R", "-b +a R", "a R"]);
}

#[test]
fn only_what_runs_is_halted_and_only_once() {
    let tree = "tree t { reactive_selector { reactive_sequence { p sequence { a b c } } wait } }";
    assert_ticks(
        tree,
        "p=1,1,1,0 a=R,S c=R wait=R",
        &["+a R", "a +b +c R", "c R", "-c +wait R", "wait R"],
    );
}

#[test]
fn a_start_deep_in_an_earlier_child_halts_every_displaced_action_first() {
    let tree = "tree t { reactive_selector { reactive_selector { guard(p) { parallel { a b } } q } parallel { c wait } } }";
    assert_ticks(tree, "p=0,1 a=R b=R c=R wait=R", &["+c +wait R", "-c -wait +a +b R"]);
}

fn hiding(kind: &str) -> String {
    format!("tree t {{ reactive_selector {{ reactive_sequence {{ p c }} {kind} {{ a b }} }} }}")
}

#[test]
fn only_a_persistent_composite_keeps_its_place_when_halted() {
    let script = "p=0,0,1,0 a=R,S b=R c=R";
    assert_ticks(&hiding("sequence"), script, &["+a R", "a +b R", "-b +c R", "-c +a +b R"]);
    assert_ticks(&hiding("persistent_sequence"), script, &["+a R", "a +b R", "-b +c R", "-c +b R"]);
    let script = "p=0,1,0 a=F b=R,R,F c=R";
    assert_ticks(
        &hiding("persistent_selector"),
        script,
        &["+a +b R", "-b +c R", "-c +b F", "+a +b F"],
    );
}

#[test]
fn resetting_clears_both_kinds_of_memory() {
    for kind in ["sequence", "persistent_sequence"] {
        let behavior = load(&hiding(kind));
        let (mut state, mut host) = (behavior.new_state(), Script::new("b=R"));
        assert_eq!(host.tick(&behavior, &mut state), "+a +b R");
        behavior.reset(&mut state, &mut host);
        assert_eq!(state, behavior.new_state());
        assert_eq!(host.tick(&behavior, &mut state), "-b +a +b R");
    }
}

#[test]
fn a_parallel_does_not_tick_a_finished_child_again_until_it_starts_again() {
    let ticks = ["+a +b R", "b R", "b S"];
    assert_ticks("tree t { parallel { a b } }", "b=R,R,S,R,R,S", &[ticks, ticks].concat());
}

#[test]
fn a_parallel_that_ends_halts_the_others_once() {
    assert_ticks("tree t { parallel { a b } }", "a=R,F b=R", &["+a +b R", "a -b F", "+a F"]);
    assert_ticks("tree t { parallel(2) { a b c } }", "a=R b=R,S", &["+a +b +c R", "a b -a S"]);
    assert_ticks("tree t { parallel(1) { a b } }", "a=F b=R,F", &["+a +b R", "b F"]);
}

#[test]
fn loops_yield() {
    let tree = "tree t { reactive_sequence { p retry { a } } }";
    assert_ticks(tree, "p=1,1,0 a=F", &["+a R", "+a R", "F"]);
    assert_ticks("tree t { repeat(3) { a } }", "", &["+a R", "+a R", "+a S", "+a R"]);
    assert_ticks("tree t { repeat { a } }", "a=S,F", &["+a R", "+a F"]);
    assert_ticks("tree t { retry(2) { a } }", "a=F,F,F,S", &["+a R", "+a F", "+a R", "+a S"]);
    assert_ticks("tree t { repeat(x) { a } }", "x=0,NaN", &["S", "S"]);
}

#[test]
fn a_timeout_goes_by_simulation_time() {
    let behavior = load("tree t { timeout(2 s) { a } }");
    for (step, running) in [(0.5, 4), (0.1, 20), (3.0, 1)] {
        let (mut state, mut host) = (behavior.new_state(), Script::new("a=R"));
        (host.step, host.tick) = (step, 43);
        let ticks: Vec<_> = (0..=running).map(|_| host.tick(&behavior, &mut state)).collect();
        assert_eq!(ticks, [vec!["+a R"], vec!["a R"; running - 1], vec!["-a F"]].concat());
    }
}

#[test]
fn a_cooldown_follows_success_and_halts_but_not_failure() {
    let tree = "tree t { cooldown(2 s) { a } }";
    assert_ticks(tree, "a=F,R,S", &["+a F", "+a R", "a S", "F", "+a S"]);
    let tree = "tree t { guard(p) { cooldown(2 s) { a } } }";
    assert_ticks(tree, "p=1,0,1 a=R", &["+a R", "-a F", "F", "+a R"]);
}

#[test]
fn a_guard_is_tested_before_its_nodes_are_touched() {
    assert_ticks("tree t { guard(p) { a } }", "p=0,1,NaN a=R", &["F", "+a R", "-a F"]);
}

#[test]
fn invert_swaps_the_ends_and_needs_no_state() {
    assert_ticks("tree t { invert { a } }", "a=R,S,F", &["+a R", "a F", "+a S"]);
    assert_eq!(load("tree t { invert { a } }").state_size(), 16);
}

#[test]
fn what_is_uninterruptible_makes_all_but_timeouts_wait() {
    let tree =
        "tree t { reactive_selector { guard(p) { c } guard(q) { uninterruptible { a } b } } }";
    assert_ticks(tree, "p=0,1 q=1,0 a=R,R,S b=R", &["+a R", "a R", "a +b R", "-b +c S"]);
    assert_ticks("tree t { timeout(1 s) { uninterruptible { a } } }", "a=R", &["+a R", "-a F"]);
}

#[test]
fn random_composites_draw_evenly_from_the_seed_and_entity() {
    let behavior = load("tree t { random_sequence { a b c } }");
    let orders = |seed, entity| {
        let (mut state, mut host) = (behavior.new_state(), Script::new(""));
        behavior.seed(&mut state, seed, entity);
        (0..3000).map(|_| host.tick(&behavior, &mut state)).collect::<Vec<_>>()
    };
    let mut drawn = orders(1, 1);
    assert!(drawn == orders(1, 1) && drawn != orders(2, 1) && drawn != orders(1, 2));
    drawn.sort();
    let counts: Vec<_> = drawn.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
    // Four standard deviations.
    assert!(counts.len() == 6 && counts.iter().all(|count| count.abs_diff(500) < 82), "{counts:?}");
}
