//! Transition networks, versions and shared blackboards.

use drillmaster_behavior::Boards;

use crate::support::*;

#[test]
fn transitions_are_tried_in_order_once_their_state_has_run() {
    let network =
        "network n { state s { a  when p goto t  when q goto u } state t { b } state u { c } }";
    assert_ticks(network, "p=1 q=1 a=R b=R,R,S", &["+a R", "-a +b R", "b S", "+a R"]);
    assert_ticks(network, "q=0,0,1 a=R c=F", &["+a R", "a R", "-a +c F"]);
}

#[test]
fn a_finished_state_goes_on_stays_or_ends_the_network() {
    let network =
        "network n { state s { a  goto t } state t { b  when failed goto s  when p succeed } }";
    assert_ticks(
        network,
        "b=S,F,S p=0,0,0,1 a=S,S,S,S,F",
        &["+a +b R", "+b +a R", "+b R", "S", "+a F"],
    );
}

#[test]
fn a_circle_of_transitions_yields() {
    let network = "network n { state s { a  when true goto t } state t { b  when true goto s } }";
    assert_ticks(network, "", &["+a +b R", "+a +b R"]);
}

#[test]
fn a_broken_chain_undoes_what_it_set_and_locals_start_afresh() {
    let network = "network n(v: number = 1) {
        local k: number = v
        state s { say(k)  when p set k = k + 1 set k = 10 * k when q goto t }
        state t { say(k) }
    }";
    assert_ticks(
        network,
        "p=1 q=0,0,1 say=R,R,S,R",
        &["+say(1) R", "say(1) R", "-say +say(20) S", "+say(1) R"],
    );
}

#[test]
fn the_stack_is_checked_from_the_bottom_up_through_trees() {
    let items = "network low { state s { between  when p goto t } state t { c } }
        tree between { say(1) high }
        network high { state s { a  when q goto t } state t { b } }";
    assert_ticks(items, "p=0,1 q=0,1 a=R c=R", &["+say(1) +a R", "-a +c R"]);
    assert_ticks(items, "q=0,1 a=R b=R", &["+say(1) +a R", "-a +b R"]);
}

const ROUTE: &str = "tree top { guard(x == 0) { rescue } }
    network rescue {
        state go { route  when p interrupt cover  when q fail  when done succeed }
        state cover { c  when y > 0 interrupt duck  goto shoot }
        state shoot { say(1) }
        state duck { wait }
    }
    network route { state first { a  goto second } state second { say(2) b } }";

#[test]
fn an_interrupted_behavior_goes_on_where_it_was() {
    let ticks = ["+a +say(2) +b R", "-b +c R", "c R", "c +say(1) ^b R", "b S"];
    assert_ticks(ROUTE, "p=0,1,1,0 q=0,0,1,0 b=R,R,R,R,S c=R,R,R,S", &ticks);
}

#[test]
fn interrupts_nest_and_a_lower_frame_discards_them_with_one_halt() {
    let ticks =
        ["+a +say(2) +b R", "-b +c R", "-c +wait R", "wait ^c R", "-c F", "+a +say(2) +b R"];
    assert_ticks(ROUTE, "p=0,1,0 y=0,0,1,0 x=0,0,0,0,1,0 b=R c=R wait=R,R,R,S", &ticks);
}

#[test]
fn an_interrupt_that_still_holds_does_not_touch_the_interrupted_action() {
    let ticks = ["+a +say(2) +b R", "-b +c +say(1) R", "+c +say(1) ^b R"];
    assert_ticks(ROUTE, "p=0,1,0 b=R", &ticks);
}

#[test]
fn transitions_from_any_state_come_first_and_skip_the_present_state() {
    let network = "network n { when p goto u  when time_in_state >= 2 s fail
        state s { a  when q interrupt t } state t { b } state u { c } }";
    assert_ticks(
        network,
        "q=0,1 p=0,0,1 a=R b=R c=R",
        &["+a R", "-a +b R", "-b +c R", "c R", "-c F"],
    );
}

const MORALE: [&str; 3] = ["any", "low", "high"];
const FATIGUE: [&str; 4] = ["any", "low", "medium", "high"];

#[test]
fn all_twelve_versions_resolve_whichever_of_them_are_written() {
    for written in 1..1_u32 << 12 {
        let has = |morale: usize, fatigue: usize| written >> (4 * morale + fatigue) & 1 == 1;
        let mut items =
            "descriptor morale { low high } descriptor fatigue { low medium high }".to_owned();
        for index in (0..12).filter(|index| has(index / 4, index % 4)) {
            let (morale, fatigue) = (MORALE[index / 4], FATIGUE[index % 4]);
            items += &format!(
                "\ntree patrol for fatigue: {fatigue}, morale: {morale} {{ say({index}) }}"
            );
        }
        let behavior = load(&items);
        for (morale, fatigue) in (0..12).map(|index| (index / 4, index % 4)) {
            let mut state = behavior.new_state();
            behavior.set_parameter(&mut state, 0, morale as f64);
            behavior.set_parameter(&mut state, 1, fatigue as f64);
            let best = [(morale, fatigue), (morale, 0), (0, fatigue), (0, 0)]
                .into_iter()
                .find(|it| has(it.0, it.1));
            let expected = best.map_or("F".to_owned(), |it| format!("+say({}) S", 4 * it.0 + it.1));
            assert_eq!(Script::new("").tick(&behavior, &mut state), expected, "{items}");
        }
    }
}

#[test]
fn the_first_hierarchy_outweighs_any_depth_in_the_second() {
    let items = |team: &str| {
        format!("descriptor team = {team} {{ red blue }} descriptor role = sniper {{ armed {{ rifle {{ sniper }} }} medic }}
            tree t for role: armed {{ a }} tree t for role: rifle {{ b }} tree t for team: red {{ c }}")
    };
    assert_ticks(&items("red"), "", &["+c S"]);
    assert_ticks(&items("blue"), "", &["+b S"]);
}

#[test]
fn a_changed_descriptor_affects_later_calls_only() {
    let items = "descriptor morale { low } tree t { reactive_sequence { true fight } }
        tree fight { set morale = low  a } network fight for morale: low { state s { b } }";
    assert_ticks(items, "a=R,R,S", &["+a R", "a R", "a S", "+b S"]);
}

#[test]
fn shared_writes_apply_at_the_end_of_the_tick_in_entity_order_within_a_group() {
    let writer = load("shared side { n: number = 0 } tree t(v: number = 0) { set n = v  say(n) }");
    let reader = load("shared side { other: bool  n: number = 9 } tree t { say(n) }");
    let mut boards = Boards::new();
    let mut entities =
        [(&writer, 1), (&writer, 1), (&reader, 1), (&reader, 2)].map(|(behavior, side)| {
            let mut state = behavior.new_state();
            let member = boards.join(behavior, &state, |_| side).unwrap();
            boards.deliver(&member, &mut state);
            (behavior, state, member)
        });
    writer.set_parameter(&mut entities[0].1, 0, 1.0);
    writer.set_parameter(&mut entities[1].1, 0, 2.0);
    for expected in [[0, 0, 0, 9], [2, 2, 2, 9]] {
        let said =
            entities.each_mut().map(|(behavior, state, _)| Script::new("").tick(behavior, state));
        assert_eq!(said, expected.map(|value| format!("+say({value}) S")));
        entities.iter_mut().for_each(|(_, state, member)| boards.collect(member, state));
        entities.iter_mut().for_each(|(_, state, member)| boards.deliver(member, state));
    }
    let other = load("shared side { n: m } tree u { a }");
    let error = boards.join(&other, &other.new_state(), |_| 1).unwrap_err().to_string();
    assert!(error.contains("`n` is `m` in `u`, but `number`"), "{error}");
}
