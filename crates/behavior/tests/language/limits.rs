//! Input past a limit is refused, and input at the limit works.

use drillmaster_behavior::limits::*;

use crate::errors::diagnose;
use crate::support::*;

#[track_caller]
fn assert_refused(items: &str, says: &str) {
    let (source, found) = diagnose(items);
    assert!(found.iter().any(|error| error.message.contains(says)), "{found:?}");
    assert!(found.len() <= DIAGNOSTICS && source.render(&found).len() < 100_000);
}

fn nested(open: &str, inner: &str, close: &str, levels: usize) -> String {
    format!("tree t {{ {}{inner}{} }}", open.repeat(levels), close.repeat(levels))
}

/// `line(n)` for each level.
fn levels(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|level| line(level) + "\n").collect()
}

#[test]
fn nesting_at_the_limit_runs() {
    let condition = format!("{}x{} > 0", "abs(".repeat(NESTING - 2), ")".repeat(NESTING - 2));
    assert_ticks(&nested("sequence { ", &condition, " }", NESTING), "x=-1", &["S"]);
}

#[test]
fn controls_at_the_limit_run() {
    let calls = levels(EXPANDED_NESTING / 3 - 1, |n| {
        format!("network t{n} {{ state s {{ t{} }} }}", n + 1)
    });
    assert_ticks(&format!("{calls} tree t{} {{ a }}", EXPANDED_NESTING / 3 - 1), "", &["+a S"]);
    assert_ticks(&nested("reactive_selector { ", "a", " }", NESTING), "", &["+a S"]);
}

#[test]
fn deep_nesting_of_any_kind_is_refused() {
    assert_refused(&nested("sequence { ", "a", " }", NESTING + 1), "nested more than");
    for (open, close) in [
        ("selector{", "}"),
        ("guard(p){", "}"),
        ("network{state s{", "}}"),
        ("(", ")"),
        ("not ", ""),
        ("-", ""),
        ("abs(", ")"),
        ("", "+1"),
    ] {
        assert_refused(&nested(open, "x", close, 50_000), "nested more than");
    }
    assert_refused(&levels(1000, |n| format!("tree t{n} {{ t{} }}", n + 1)), "nested more than");
    assert_refused(&levels(1000, |n| format!("feature f{n} = f{}", n + 1)), "nested more than");
    let growing =
        levels(20, |n| format!("tree t{n}(v: number) {{ t{}(v{}) }}", n + 1, "+1".repeat(90)));
    assert_refused(&growing, "nested more than");
}

#[test]
fn inlining_that_doubles_at_each_level_is_refused() {
    let trees = levels(60, |n| format!("tree t{n} {{ t{0} t{0} }}", n + 1)) + "tree t60 { a }";
    let features = levels(60, |n| format!("feature f{n} = f{0} + f{0}", n + 1)) + "feature f60 = x";
    let arguments = levels(60, |n| format!("tree t{n}(v: number) {{ t{}(v + v) }}", n + 1));
    for items in [trees, features, arguments + "tree t60(v: number) { say(v) }"] {
        assert_refused(&items, "nodes and operations");
    }
}

#[test]
fn many_large_trees_are_refused_together() {
    let large = levels(15, |n| format!("tree t{n} {{ t{0} t{0} }}", n + 1)) + "tree t15 { a }";
    assert_refused(&(large + &levels(5000, |n| format!("tree u{n} {{ t0 }}"))), "file's trees");
}

#[test]
fn long_files_names_and_lists_are_refused() {
    assert_refused(&"#".repeat(FILE_SIZE), "larger than");
    assert_refused(&format!("tree t {{ {} }}", "n".repeat(500_000)), "longer than");
    assert_refused(&format!("tree t {{ max({}) }}", "1,".repeat(100)), "more than 64");
    let variables = levels(VARIABLES + 1, |n| format!("v{n}: m"));
    assert_refused(&format!("blackboard {{ {variables} }}"), "variables");
    let states = levels(STATES + 1, |n| format!("state s{n} {{}}"));
    assert_refused(&format!("network t {{ {states} }}"), "states");
    assert_refused(&format!("descriptor d {{ {} }}", levels(100, |n| format!("v{n}"))), "values");
    assert_refused(&"?\n".repeat(10_000), "found `?`");
    assert_refused(&format!("tree t {{ {} }}", "oops ".repeat(10_000)), "unknown name");
}

#[test]
fn ticks_do_not_allocate() {
    use drillmaster_behavior::*;

    struct Quiet(usize);
    impl Host for Quiet {
        fn now(&self) -> f64 {
            self.0 as f64
        }
        fn observe(&mut self, _: ObservationId, _: &[f64]) -> f64 {
            1.0
        }
        fn act(&mut self, _: ActionId, _: &[f64], call: Call<'_>) -> Status {
            self.0 += 1;
            if call.starting { Status::Running } else { Status::Success }
        }
        fn halt(&mut self, _: ActionId) {}
    }

    let every_kind = load(
        "gauge g { raise(1, when: p) halve(2 s) }  shared side { n: number }
        network t {
            state s { reactive_selector { guard(g < 0.5) { a } parallel { u repeat { b } } }  when p interrupt v }
            state v { set n = 1  cooldown(0 s) { random_sequence { a b } } }
        }
        tree u { timeout(9 s) { reasoner(draw, every: 0 s) { option(it, each: it, among: rank) { uninterruptible { c } } } } }",
    );
    let (mut state, mut host) = (every_kind.new_state(), Quiet(0));
    let counted = allocation_counter::measure(|| {
        (0..100).for_each(|_| _ = every_kind.tick(&mut state, &mut host))
    });
    assert!(counted.count_total == 0 && host.0 > 50);

    let items = "blackboard { n: number = 0 }  tree t(target: entity) {
        is_within(1 m)  set n = if(p, n + exp(x), 0)  follow(gap: distance)
        doing(follow) and time_in_action > 0 s  go(1 m/s)
    }";
    assert!(allocation_counter::measure(|| drop(load(items))).count_total > 0);
    let behavior = load(items);
    let (mut state, mut host) = (behavior.new_state(), Quiet(0));
    let counted = allocation_counter::measure(|| {
        for _ in 0..31 {
            behavior.tick(&mut state, &mut host);
        }
        behavior.halt(&mut state, &mut host);
    });
    assert_eq!((counted.count_total, host.0), (0, 41));
}
