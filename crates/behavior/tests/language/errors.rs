//! Each mistake is reported at its place, with its cause and its fix.

use drillmaster_behavior::*;

use crate::support::*;

/// Syntax errors, or else what `check` finds.
pub(crate) fn diagnose(items: &str) -> (Source, Vec<Diagnostic>) {
    let source = Source::parse("test.drill", format!("drill 1\n{items}"));
    let found = match source.has_errors() {
        true => source.diagnostics().to_vec(),
        false => check(source.file(), &VOCABULARY),
    };
    (source, found)
}

/// Each case is the text, the part that the first diagnostic points at, and what that says.
#[track_caller]
fn assert_reports(severity: Severity, wrap: fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    let mut wrong = String::new();
    for &(text, marked, says) in cases {
        let (source, found) = diagnose(&wrap(text));
        let is_right = found.first().is_some_and(|first| {
            let is_placed = &source.text()[first.span.range()] == marked;
            first.severity == severity && is_placed && first.to_string().contains(says)
        });
        if !is_right {
            wrong += &format!("{text}\n{}\n", source.render(&found));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn in_tree(nodes: &str) -> String {
    format!("tree t(target: entity) {{\n{nodes}\n}}")
}

#[test]
fn mistakes_in_nodes() {
    #[rustfmt::skip]
    let cases = [
        ("is_withn(3 m)", "is_withn(3 m)", "did you mean `is_within`?"),
        ("teleport", "teleport", "the vocabulary has a, b, c"),
        ("is_within(30 s)", "30 s", "expected a length (m), found a time (s)"),
        ("is_within(30)", "30", "the unit is missing; write, for example, `30 m`"),
        ("30 < distance", "30", "expected a length (m)"),
        ("distance + speed > 1 m", "speed", "expected a length (m), found a speed (m/s)"),
        ("distance > 30 meters", "meters", "write `m`"),
        ("is_within(3 furlongs)", "furlongs", "unknown unit"),
        ("speed > 3 m / s", "s", "no spaces inside"),
        ("distance > 1,5 m", "1,5", "decimals with a point"),
        ("x > 1.2.3", "1.2.3", "not a number"),
        ("x > 1e999", "1e999", "too large"),
        ("is_approaching(200 deg)", "200 deg", "from 0 deg to 180 deg, not 200 deg"),
        ("is_within(-1 km)", "-1 km", "at least 0 m"),
        ("is_within", "is_within", "needs a length (m) for `range`"),
        ("wait (3 s)", "(3 s)", "with no space"),
        ("a(1)", "1", "too many arguments"),
        ("follow(gp: 1 m)", "gp: 1 m", "follow(gap: m, headway: s"),
        ("follow(1 m, gap: 2 m)", "gap: 2 m", "given twice"),
        ("follow(gap: 1 m, 2 s)", "2 s", "cannot follow"),
        ("follow(path: trial)", "trial", "did you mean `trail`?"),
        ("distance", "distance", "compare it"),
        ("p and wait", "wait", "doing(wait)"),
        ("doing(wiat)", "wiat", "did you mean `wait`?"),
        ("doing(go(speed))", "speed", "changes"),
        ("leader == none", "leader == none", "known(value)"),
        ("leader < target", "leader < target", "expected a number"),
        ("sqrt(distance) > 1", "sqrt(distance)", "has no unit"),
        ("clamp(x, 1) > 1", "clamp(x, 1)", "clamp(x, low, high)"),
        ("1 < x < 2", "<", "chained"),
        ("x = 1", "=", "`==`"),
        ("p && q", "&&", "write `and`"),
        ("set n = 1", "set n = 1", "not on the blackboard"),
        ("set target = leader", "set target = leader", "is a parameter"),
        ("sequnce { a }", "sequnce", "did you mean `sequence`?"),
        ("@lockd a", "@lockd", "did you mean `locked`?"),
        ("@id(one) a  @id(one) b", "@id(one)", "two nodes"),
        ("say(1\na", "(", "not closed"),
    ];
    assert_reports(Severity::Error, in_tree, &cases);
}

#[test]
fn mistakes_in_files() {
    #[rustfmt::skip]
    let cases = [
        ("tree t { u }  tree u { v }  tree v { u }", "v", "v -> u -> v"),
        ("tree t { t }", "t", "t -> t"),
        ("feature f = g + 1  feature g = f", "g", "g -> f -> g"),
        ("tree t { a }  feature t = 1", "t", "defined twice"),
        ("tree t(n: m, n: s) { a }", "n: s", "two parameters"),
        ("tree t(who: entiy) { a }", "who: entiy", "did you mean `entity`?"),
        ("tree t(gap) { a }", "gap", "has no type"),
        ("tree t(gap: m = 3 s) { a }", "3 s", "expected a length"),
        ("tree t { a }  tree unused(gap: m = 3) { a }", "3", "expected a length"),
        ("tree t { distance > 1 m }", "distance", "needs an entity for `target`"),
        ("blackboard { n: number = x }", "x", "must be a constant"),
        ("tre t { a }", "tre", "did you mean `tree`?"),
        ("tree t { a } selector { b }", "selector", "outside any tree"),
        ("tree t { a \ntree u { b }", "{", "not closed"),
        ("body { tick = 1 s  tick = 2 s }", "tick", "set twice"),
        ("individual \"3 { }", "\"3 { }", "not closed"),
        ("body { speed = 1,5 m/s }", "1,5", "comma"),
    ];
    assert_reports(Severity::Error, str::to_owned, &cases);
}

#[test]
fn mistakes_in_controls_and_networks() {
    #[rustfmt::skip]
    let cases = [
        ("guard { a }", "guard { a }", "needs its `condition`"),
        ("guard (p) { a }", "(p)", "not a kind of composite"),
        ("x > 1 { a }", "x > 1", "write `guard(CONDITION)"),
        ("sequence(2) { a }", "sequence(2)", "takes no arguments"),
        ("timeout(2 s)", "timeout(2 s)", "has no children"),
        ("timeout(2) { a }", "2", "`2 s`"),
        ("cooldown(-2 s) { a }", "-2 s", "cannot be negative"),
        ("parallel(3) { a b }", "3", "from 1 to 2"),
        ("repeat(2, times: 3) { a }", "times: 3", "given twice"),
        ("reasoner(inertai: 1) { option(1) {} }", "inertai: 1", "did you mean `inertia`?"),
        ("reasoner { a }", "a", "only hold options"),
        ("option(1) { a }", "option(1) { a }", "not directly in a reasoner"),
        ("reasoner { option(distance) {} }", "distance", "found a length"),
        ("reasoner { option(1, each: e, among: leader) {} }", "leader", "use `rank`"),
        ("say(curve(x, 1, 0, 1, 1))", "1", "left to right"),
        ("say(ramp(x, 2, 2))", "2", "no width"),
        ("placeholder(door)", "door", "quoted text"),
        ("placeholder(\"door\", returns: 3)", "3", "`success`, `failure`"),
        ("state s { a }", "state", "not directly in a network"),
        ("network {}", "network {}", "no state"),
        ("network { a }", "a", "go in `state NAME"),
        ("network { state s { when p } }", "when p", "leads nowhere"),
        ("network { state rest { goto rset } }", "goto rset", "did you mean `rest`?"),
        ("network { state s {} state s { a } }", "state s { a }", "two states"),
        ("network { state s { interrupt s } }", "interrupt s", "needs a condition"),
        ("network { state s { when done interrupt s } }", "done", "an interrupt can only"),
        ("network { local target: m  state s {} }", "target: m", "already a parameter"),
    ];
    assert_reports(Severity::Error, in_tree, &cases);
}

#[test]
fn mistakes_in_gauges_and_versions() {
    #[rustfmt::skip]
    let cases = [
        ("gauge g { fdae(1/s) }", "fdae(1/s)", "did you mean `fade`?"),
        ("gauge g { fade(1) }", "1", "unit is missing"),
        ("gauge g { raise(1 m, when: p) }", "1 m", "cannot rise by a length"),
        ("gauge g { mode on(0.2, until: 0.5) }", "on(0.2, until: 0.5)", "ends above"),
        ("gauge g { mode on(2) }", "on(2)", "never starts"),
        ("descriptor d { u { u } }", "u", "already has the value"),
        ("tree t for d: u { a }", "d: u", "no descriptor `d`"),
        ("descriptor d { u } tree t for d: w { a }", "d: w", "`any`, `u`"),
        ("descriptor d { u } tree t { a } tree t for d: any { a }", "t", "defined twice"),
        ("descriptor d { u } tree t { a } tree t(v: m) for d: u { a }", "t", "differ in their parameters"),
        ("network n { state s { n } }", "n", "calls itself"),
    ];
    assert_reports(Severity::Error, str::to_owned, &cases);
}

#[test]
fn an_unknown_type_is_the_only_error_that_it_causes() {
    for items in [
        "tree t(gap: length = 3 m) { is_within(gap) }",
        "tree t { network { local gap: length  state s { is_within(gap) } } }",
    ] {
        let found = diagnose(items).1;
        assert!(found.len() == 1 && found[0].message == "unknown type `length`", "{found:?}");
    }
}

#[test]
fn warnings() {
    let cases = [
        ("selector { sequence { true }  a }", "a", "never reached"),
        ("a  1 > 2  b", "b", "never succeeds"),
        ("selector {}", "selector {}", "always fails"),
        ("repeat { a }  b", "b", "never succeeds"),
        ("reactive_selector { true  b }", "b", "never fails"),
        ("reasoner { option(0) { a } }", "option(0) { a }", "never chosen"),
        ("network { state s { a } state u { goto s } }", "state u { goto s }", "never reached"),
        ("network { state s { when true fail  goto s } }", "goto s", "never tried"),
    ];
    assert_reports(Severity::Warning, in_tree, &cases);
    let missing = [("descriptor d { u } tree t for d: u { a }", "t", "no default version")];
    assert_reports(Severity::Warning, str::to_owned, &missing);
    assert_eq!(diagnose(r#"tree t { placeholder("one") placeholder("two") > 1 a }"#).1, []);
    assert_eq!(diagnose("tree t { u(true) }  tree u(on: bool) { selector { on  a } }").1, []);
}

#[test]
fn a_parameter_misspelled_on_the_way_down_names_file_line_and_type() {
    for (middle, says) in [("goal: gaol", "expected an entity"), ("gaol: goal", "goal: entity")] {
        let source = parse(&format!(
            "tree outer(goal: entity) {{ middle(goal) }}\n\
             tree middle(goal: entity) {{ inner({middle}) }}\n\
             tree inner(goal: entity) {{ move_to_target(goal) }}"
        ));
        let shown = source.render(&compile(source.file(), None, &VOCABULARY).unwrap_err());
        assert!(shown.contains("test.drill:3:") && shown.contains(says), "{shown}");
    }
}

#[test]
fn each_mistake_is_reported_once_however_often_it_is_inlined() {
    let (_, found) = diagnose("tree t { u  oops  u }  tree u { is_within(1) }");
    assert_eq!(found.len(), 2, "{found:?}");
}

#[test]
fn the_version_is_required_and_must_be_known() {
    for (text, says) in [("", "drill 1"), ("tree t { a }", "drill 1"), ("drill 2\n? ?", "version")]
    {
        let source = Source::parse("old.drill", text);
        let shown = source.render(source.diagnostics());
        assert!(
            source.has_errors() && shown.contains(says) && shown.contains("old.drill"),
            "{shown}"
        );
        assert_eq!(source.diagnostics().len(), 1);
    }
}
