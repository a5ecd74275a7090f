//! Saving, reloading and tracing in the middle of an action.

use drillmaster_behavior::{RestoreError, Trace};

use crate::support::*;

const SAVED: &str = "tree t { a  invert { timeout(5 s) { wait } }  random { b c } }";

#[test]
fn a_restored_state_goes_on_like_an_unbroken_run() {
    let (behavior, again) = (load(SAVED), load(SAVED));
    let (mut state, mut host) = (behavior.new_state(), Script::new("wait=R"));
    behavior.seed(&mut state, 5, 6);
    (0..3).for_each(|_| drop(host.tick(&behavior, &mut state)));
    let (mut restored, mut other_host) = (again.new_state(), Script::new("wait=R"));
    again.restore(&mut restored, &behavior.save(&state)).unwrap();
    other_host.tick = 3;
    let ticks: Vec<_> = (0..100).map(|_| other_host.tick(&again, &mut restored)).collect();
    assert_eq!(ticks[..2], ["wait R", "wait R"]);
    assert!(ticks.into_iter().all(|tick| tick == host.tick(&behavior, &mut state)));
}

#[test]
fn a_save_that_is_cut_off_changed_or_of_another_behavior_changes_nothing() {
    let behavior = load(SAVED);
    let mut state = behavior.new_state();
    Script::new("wait=R").tick(&behavior, &mut state);
    let (saved, mut state) = (behavior.save(&state), behavior.new_state());
    for index in 0..saved.len() {
        assert_eq!(behavior.restore(&mut state, &saved[..index]), Err(RestoreError::Damaged));
        let mut changed = saved.clone();
        changed[index] ^= 4;
        let error = behavior.restore(&mut state, &changed).unwrap_err();
        assert!(match index / 8 {
            0 => error == RestoreError::NotASave,
            1 => matches!(error, RestoreError::Version(_)),
            _ => error == RestoreError::Damaged,
        });
    }
    assert_eq!(
        behavior.restore(&mut state, &[&saved[..], &[0]].concat()),
        Err(RestoreError::Damaged)
    );
    let other = load(&SAVED.replace("b c", "c b"));
    assert_eq!(
        behavior.restore(&mut state, &other.save(&other.new_state())),
        Err(RestoreError::OtherBehavior)
    );
    assert_eq!(state, behavior.new_state());
}

/// Runs `before` for some ticks, and then checks the ticks of `after`.
#[track_caller]
fn assert_reload(before: &str, ticks: usize, after: &str, script: &str, expected: &[&str]) {
    let (old, new) = (load(before), load(after));
    let (mut state, mut host) = (old.new_state(), Script::new(script));
    (0..ticks).for_each(|_| drop(host.tick(&old, &mut state)));
    let mut state = new.adopt(&old, &state, &mut host);
    let ticks: Vec<_> = expected.iter().map(|_| host.tick(&new, &mut state)).collect();
    assert_eq!(ticks, expected);
}

#[test]
fn a_reload_restarts_nothing_that_is_still_there_and_halts_the_rest_once() {
    let before = "tree t { a b c }";
    assert_reload(before, 1, "tree t { a b say(1) }", "b=R,R,S", &["b R", "b +say(1) S"]);
    assert_reload(before, 1, "tree t { selector { p sequence { b } } }", "b=R", &["b R"]);
    assert_reload(before, 1, "tree t { a c }", "b=R", &["-b +a +c S", "+a +c S"]);
    assert_reload(before, 1, "tree t { guard(true) { b } }", "b=R", &["-b +b R"]);
    assert_reload("tree t { @id(it) a }", 1, "tree t { @id(it) b }", "a=R", &["-a +b S"]);
    assert_reload(
        "tree t { parallel { a b } }",
        1,
        "tree t { parallel { c b } }",
        "a=R b=R",
        &["-a +c b R"],
    );
}

#[test]
fn a_reload_keeps_timers_counts_and_cooldowns() {
    let after = "tree t { reactive_selector { q timeout(3 s) { c a } } }";
    assert_reload(
        "tree t { reactive_selector { p timeout(9 s) { a } } }",
        2,
        after,
        "a=R",
        &["a R", "-a F"],
    );
    assert_reload("tree t { repeat(9) { a } }", 2, "tree t { repeat(3) { a } }", "", &["+a S"]);
    assert_reload(
        "tree t { cooldown(9 s) { a } }",
        1,
        "tree t { b cooldown(2 s) { a } }",
        "",
        &["+b F", "+b +a S"],
    );
}

#[test]
fn a_reload_keeps_a_networks_stack_and_locals() {
    let before = "network n { local k: number = 0
        state s { set k = 5  a  say(k)  when p interrupt t } state t { b } }";
    let after = "network n { local j: number = 2  local k: number = 0
        state first { goto s } state t { b c } state s { a  say(k + j)  when p interrupt t } }";
    let script = "p=0,1,0 a=R,R,R,S b=R,R,S";
    assert_reload(before, 2, after, script, &["b +c ^a R", "a +say(7) S"]);
    assert_reload(before, 2, "network n { state s { a } }", script, &["-b ^a R"]);
    assert_reload(before, 2, "tree n { c }", script, &["-b +c S"]);
}

#[test]
fn a_reload_keeps_values_by_name_and_takes_new_defaults() {
    let before = "descriptor d { u v } blackboard { n: number = 0  k: number = 0 }
        tree t(gap: number = 1) { set n = 4  set k = 4  set d = v }";
    let after = "descriptor d { w v u } blackboard { k: m = 1 m  n: number = 0 }
        tree t(gap: number = 2) { d == v  say(n)  say(k / 1 m)  say(gap) }";
    assert_reload(before, 1, after, "", &["+say(4) +say(1) +say(2) S"]);
}

#[test]
fn a_trace_gives_the_reasons_that_still_stand() {
    let items = "descriptor morale { low }
network n {
  state calm { wait  when p goto alert }
  state alert { selector { not (q or x > 1)  fight } }
}
tree fight for morale: low { c }
tree fight {
  reasoner {
    option(x) { a }
    option(y) { guard(p) { say(1) b } }
  }
}";
    let behavior = load(items);
    let (mut state, mut host) = (behavior.new_state(), Script::new("wait=R b=R p=0,1 x=2 y=3"));
    let mut trace = Trace::new();
    for _ in 0..3 {
        let status = behavior.tick_traced(&mut state, &mut host, &mut trace);
        host.end_tick(status);
    }
    let expected = "\
test.drill:4: at 1 s, `when p goto alert` was taken
test.drill:5: at 1 s, `state alert` was entered in `n`
test.drill:5: at 1 s, `not (q or x > 1)` did not hold
test.drill:7: at 1 s, `morale: low` did not hold
test.drill:10: at 1 s, `option(x)` scored 2
test.drill:11: at 1 s, `option(y)` scored 3
test.drill:11: at 1 s, `option(y)` was chosen
test.drill:11: at 2 s, `guard(p)` held
test.drill:11: at 1 s, `say(1)` succeeded
test.drill:11: at 1 s, `b` started, and is running
";
    assert_eq!(trace.explain(&parse(items)), expected);
}
