//! One table of ticks for each rule.

use drillmaster_behavior::*;

use crate::support::*;

pub(crate) const FOLLOWER: &str = "
tree follow(target: entity) {
  selector {
    sequence {
      selector { is_approaching(20 deg)  is_within(30 m) }
      turn_to_target
    }
    move_to_target
  }
}
";

#[test]
fn the_follower_has_seven_nodes_and_24_bytes_of_state() {
    let (go, turn) = ("+move_to_target(7) S", "+turn_to_target(7) S");
    assert_ticks(FOLLOWER, "is_approaching=0,1,0 is_within=0,0,1,0", &[go, turn, turn, go]);
    assert_eq!(parse(FOLLOWER).file().tree("follow").unwrap().root.size(), 7);
    let behavior = load(FOLLOWER);
    assert_eq!(behavior.state_size(), 24);
    let actions =
        ["turn_to_target", "move_to_target"].map(|name| VOCABULARY.find_action(name).unwrap());
    assert_eq!(behavior.actions(), actions);
    let read =
        ["is_within", "is_approaching"].map(|name| VOCABULARY.find_observation(name).unwrap());
    assert_eq!(behavior.observations(), read);
}

#[test]
fn a_sequence_resumes_its_running_child_without_testing_earlier_ones() {
    assert_ticks("tree t { p a b c }", "p=1,0 b=R,R,S", &["+a +b R", "b R", "b +c S", "F"]);
}

#[test]
fn a_sequence_stops_at_a_failure_and_starts_afresh() {
    assert_ticks("tree t { a b c }", "b=R,F,S", &["+a +b R", "b F", "+a +b +c S"]);
}

#[test]
fn a_selector_resumes_its_running_child_and_goes_on_after_a_failure() {
    let ticks = ["+a +b R", "b R", "b +c F", "+a S"];
    assert_ticks("tree t { selector { a b c } }", "a=F,S b=R,R,F c=F", &ticks);
}

#[test]
fn an_empty_sequence_succeeds_and_an_empty_selector_fails() {
    assert_ticks("tree t { sequence {} a selector {} b }", "", &["+a F"]);
}

#[test]
fn the_same_action_in_the_next_leaf_is_a_new_run() {
    assert_ticks("tree t { a b a }", "a=R,S", &["+a R", "a +b +a S"]);
}

#[test]
fn halting_reaches_only_the_running_action_and_only_once() {
    let behavior = load("tree t { a b c }");
    let (mut state, mut host) = (behavior.new_state(), Script::new("b=R"));
    behavior.halt(&mut state, &mut host);
    assert_eq!(host.tick(&behavior, &mut state), "+a +b R");
    assert_eq!(behavior.running(&state), VOCABULARY.find_action("b").zip(Some(host.nodes[1])));
    behavior.halt(&mut state, &mut host);
    behavior.halt(&mut state, &mut host);
    assert_eq!(state, behavior.new_state());
    assert_eq!(host.tick(&behavior, &mut state), "-b +a +b R");
}

#[test]
fn arguments_are_evaluated_on_every_tick_also_through_subtrees() {
    let items = "tree t { inner(x + 1) }  tree inner(n: number) { say(2 * n) }";
    assert_ticks(items, "x=1,2 say=R", &["+say(4) R", "say(6) R"]);
}

#[test]
fn arguments_arrive_in_declared_order_with_defaults_and_prepared() {
    let items = "tree t(target: entity, far: m = 20 m) {
        follow  follow(path: trail, target: leader, gap: far)  follow(1 km, 1 min, pace: 36 km/h)
    }";
    let tick = "+follow(-5,0.5,0,3,7) +follow(-20,2,1,3,9) +follow(-1000,60,0,10,7) S";
    assert_ticks(items, "speed=3 leader=9", &[tick]);
}

#[test]
fn a_definition_shadows_a_word_except_in_its_own_body() {
    let items = "tree t { a say(x) }  tree a { b a }  feature x = x + 10";
    assert_ticks(items, "x=1", &["+b +a +say(11) S"]);
}

#[test]
fn an_entity_is_handed_down_to_a_parameter_of_the_same_name() {
    let items = "tree t(target: entity) { time_gap > 2 s  close  close(leader) }
        tree close(target: entity) { move_to_target }
        feature time_gap(target: entity) = distance / speed";
    let ticks = ["F", "+move_to_target(7) +move_to_target(9) S"];
    assert_ticks(items, "distance=4,5 speed=2 leader=9", &ticks);
}

#[test]
fn variables_last_between_ticks_and_are_shared_by_subtrees() {
    let items = "blackboard { alarms: number = 10  seen: entity }
        tree t { count  say(alarms)  known(seen) }
        tree count { set alarms = alarms + 1  selector { not p  set seen = leader } }";
    assert_ticks(items, "p=0,1,0", &["+say(11) F", "+say(12) S", "+say(13) S"]);
}

#[test]
fn doing_names_the_action_that_started_last() {
    let items = "tree t { selector { sequence { doing(a) b }  sequence { doing(b) c }  a } }";
    assert_ticks(items, "b=R,R,S", &["+a S", "+b R", "b S", "+c S", "+a S"]);
}

#[test]
fn doing_matches_the_arguments_that_it_is_given() {
    let items = "tree t(target: entity, slow: m/s = 1 m/s) { selector {
        sequence { doing(go(1 m/s))  go(3 m/s) }
        sequence { doing(go(pace: 3 m/s))  go(speed) }
        sequence { doing(go)  wait }
        go(slow)
    } }";
    let ticks = ["+go(1,7) S", "+go(3,7) S", "+go(1,7) S", "+wait S", "+go(1,7) S"];
    assert_ticks(items, "speed=1", &ticks);
}

#[test]
fn time_in_action_is_reset_only_by_a_different_action() {
    let items = "tree t(target: entity) { selector {
        sequence { x == 1  go(1 m/s) }
        sequence { x == 2  go(100 cm/s) }
        sequence { x == 3  go(2 m/s) }
        sequence { x == 4  wait }
        true
    }  set seen = time_in_action }
    blackboard { seen: s }";
    let behavior = load(items);
    let (mut state, mut host) = (behavior.new_state(), Script::new("x=0,0,1,1,2,0,3,3,4,0"));
    let times = [(); 10].map(|()| {
        host.tick(&behavior, &mut state);
        behavior.variable(&state, 0)
    });
    assert_eq!(times, [0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn memory_costs_state_only_where_it_is_used() {
    let sizes =
        ["a", "doing(a)", "time_in_action > 1 s"].map(|node| load(&format!("tree t {{ {node} }}")));
    assert_eq!(sizes.map(|behavior| behavior.state_size()), [16, 24, 32]);
}

#[test]
fn a_named_entry_replaces_the_first_tree() {
    let source = parse("tree first { a }  tree second(n: number = 2, twice: number = 2 * n) { b }");
    let behavior = compile(source.file(), Some("second"), &VOCABULARY).unwrap();
    let defaults: Vec<_> =
        behavior.parameters().iter().map(|parameter| parameter.default).collect();
    assert_eq!((behavior.name(), defaults), ("second", vec![Some(2.0), Some(4.0)]));
    let errors = compile(source.file(), Some("secnd"), &VOCABULARY).unwrap_err();
    assert_eq!(errors[0].help.as_deref(), Some("did you mean `second`?"));
}
