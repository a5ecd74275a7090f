//! Models and sliding windows, tick by tick.

use drillmaster_behavior::{check, compile};

use crate::support::{Script, VOCABULARY, assert_ticks, load, parse};

const TREE: &str = "model m: number {
  if x < 1 { 10 }
  else if stance == prone {
    chance {
      25% { 20 }
      75% { 30 }
    }
  }
  else { y }
}";

const NETWORK: &str = "model m: number {
  neural {
    input(x, 0, 10)
    input(p)
    layer {
      neuron(0, 1, 0)
      neuron(0.5, 0, -0.5)
    }
    layer {
      neuron(0, 1, 0.25)
    }
    output(-100, 100)
  }
}";

/// What `say(VALUE)` is given on each tick.
fn said(value: &str, items: &str, mut host: Script, ticks: usize) -> Vec<f64> {
    let behavior = load(&format!("tree t {{ say({value}) }}\n{items}"));
    let mut state = behavior.new_state();
    let tick = |_| host.tick(&behavior, &mut state).split(['(', ')']).nth(1).unwrap().parse();
    (0..ticks).map(tick).collect::<Result<_, _>>().unwrap()
}

#[test]
fn a_model_is_a_value_or_a_leaf_and_an_unknown_input_takes_the_else() {
    assert_eq!(said("m", TREE, Script::new("x=0,1,NaN y=7"), 3), [10.0, 7.0, 7.0]);
    let items = "tree t(target: entity) { near  a }  model near(target: entity): bool { if distance < 5 m { true } else { p } }";
    assert_ticks(items, "distance=4,6,6 p=0,0,1", &["+a S", "F", "+a S"]);
}

#[test]
fn chance_keeps_its_shares_and_holds_throughout_a_tick() {
    let draws = said("m + m", TREE, Script::new("x=1 stance=1"), 4000);
    assert!(draws.iter().all(|&it| it == 40.0 || it == 60.0));
    let share = draws.iter().filter(|&&it| it == 40.0).count() as f64 / 4000.0;
    assert!((share - 0.25).abs() < 0.025, "{share}");
}

#[test]
fn a_model_with_decision_points_keeps_its_answer_between_them() {
    let answers =
        said("m", "model m: number at p { x }", Script::new("p=0,1,1,0,1 x=1,2,3,4,5"), 5);
    assert!(answers[0].is_nan());
    assert_eq!(answers[1..], [2.0, 2.0, 2.0, 5.0]);
}

#[test]
fn a_network_scales_its_inputs_and_keeps_them_within_their_ends() {
    let answers = said("m", NETWORK, Script::new("x=7.5,99,NaN,2 p=1,1,1,0"), 4);
    let expected = [50.0, 100.0, 0.0, 25.0];
    assert!(answers.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9), "{answers:?}");
    let among = "model m: number { neural { input(x, -1, 1)  layer { neuron(0, -1)  neuron(0, 1) }  among(y, 4) } }";
    assert_eq!(said("m", among, Script::new("x=-1,1 y=3"), 2), [3.0, 4.0]);
}

#[test]
fn windows_use_as_much_of_the_past_as_there_is() {
    for (value, expected) in [
        ("ago(x, 2 s)", [1.0, 1.0, 1.0, 4.0, 7.0]),
        ("change(x, 1 s)", [0.0, 3.0, 3.0, -6.0, 0.0]),
        ("average(x, 2 s)", [1.0, 2.5, 4.0, 4.0, 3.0]),
        ("average(x > 2, 1 s)", [0.0, 0.5, 1.0, 0.5, 0.0]),
        ("lowest(x, 1 s)", [1.0, 1.0, 4.0, 1.0, 1.0]),
        ("highest(change(x, 1 s), 1 s)", [0.0, 3.0, 3.0, 3.0, 0.0]),
        ("held_for(x > 2) / 1 s", [0.0, 0.0, 1.0, 0.0, 0.0]),
    ] {
        assert_eq!(said(value, "", Script::new("x=1,4,7,1,1"), 5), expected, "{value}");
    }
    assert_eq!(said("average(x, 9 s)", "", Script::new("x=2,NaN,4"), 3), [2.0, 2.0, 3.0]);
}

#[test]
fn a_long_window_is_thinned_and_still_reaches_back() {
    let ramp = Vec::from_iter((0..400).map(|tick| tick.to_string())).join(",");
    let changes = said("change(x, 100 s)", "", Script::new(&format!("x={ramp}")), 400);
    assert!(changes[100..].iter().all(|change| (100.0..104.0).contains(change)));
}

#[test]
fn a_window_slides_while_its_node_waits_and_survives_a_save_and_a_reload() {
    let items = "feature f = ago(x, 2 s)  tree t { a  say(f + f) }";
    let (behavior, mut host) = (load(items), Script::new("a=R,R,S x=1,2,3"));
    assert_eq!(behavior.state_size(), load(&items.replace("f + f", "f")).state_size());
    let (mut state, mut restored) = (behavior.new_state(), behavior.new_state());
    (0..2).for_each(|_| _ = host.tick(&behavior, &mut state));
    behavior.restore(&mut restored, &behavior.save(&state)).unwrap();
    let edited = load(&items.replace("f + f", "average(y, 5 s) + f"));
    let mut adopted = edited.adopt(&behavior, &restored, &mut host);
    assert_eq!(host.tick(&edited, &mut adopted), "a +say(1) S");
}

#[test]
fn models_print_as_they_are_written() {
    for text in [TREE, NETWORK, "model m(n: m): bool at p {}"] {
        let source = parse(&format!("\n{text}\n"));
        assert_eq!(source.file().to_string(), source.text());
        assert_eq!(source.formatted(), source.text());
    }
}

#[test]
fn a_model_that_is_not_learned_checks_but_does_not_run() {
    let source = parse("tree t { m }  model m: bool {}");
    assert_eq!(check(source.file(), &VOCABULARY), []);
    let errors = compile(source.file(), None, &VOCABULARY).unwrap_err();
    assert!(errors[0].message.contains("has not been learned yet"));
}

#[test]
fn mistakes_in_models_are_named() {
    let long_chain = format!("model m: bool {{ {} {{ p }} }}", "if p { q } else ".repeat(5000));
    for (text, cause) in [
        ("model m { p }", "does not say what it gives"),
        ("model m: bool { if p { q } }", "has no `else`"),
        ("model m: bool { if p {} else { q } }", "has no answer"),
        ("model m: bool { p  q }", "only one answer"),
        ("model m: m { 3 s }", "expected a length"),
        ("model m: bool { chance { 0 { p } } }", "none of these can be drawn"),
        ("model m: bool { chance { -1 { p } } }", "no share"),
        ("model m: bool { n }  model n: bool { m }", "calls itself"),
        ("feature f = average(leader, 1 s)", "expected a number"),
        ("feature f = ago(x, 0 s)", "longer than 0 s"),
        (&NETWORK.replace("neuron(0, 1, 0)", "neuron(0, 1)"), "has 2 numbers, not 3"),
        (&NETWORK.replace("0, 10", "5, 5"), "the lower first"),
        (&NETWORK.replace("output(-100, 100)", ""), "has no output"),
        (&NETWORK.replace("output(-100, 100)", "among(1, 2)"), "last layer has 1"),
        (&NETWORK.replace("m: number", "m: deg"), "must give"),
        (&long_chain, "nested more than"),
    ] {
        let source = drillmaster_behavior::Source::parse("m", format!("drill 1\n{text}"));
        let errors = match source.diagnostics() {
            [] => check(source.file(), &VOCABULARY),
            errors => errors.to_vec(),
        };
        assert!(errors.iter().any(|it| it.message.contains(cause)), "{cause}: {errors:?}");
    }
}
