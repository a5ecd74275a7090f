//! What a debugger sees, and what an instructor can change while a run goes on.

use drillmaster_behavior::inspect::Line;
use drillmaster_behavior::{Span, parse_expr};
use drillmaster_sim::{Simulation, Steering};
use drillmaster_world::{Command, Stance, Vec2, World};
use proptest::prelude::*;

use crate::support::{Stage, skirmish, stage, try_scenario};

const PATROL: &str = "
    shared side { alarms: number = 0 }
    tree main(target: entity, gap: m = 10 m) { patrol(gap: gap) }
    network patrol(target: entity, gap: m) {
        local laps: number = 2
        state rest { wait(2 s)  goto walk }
        state walk { repeat { step }  when is_within(gap) interrupt choose }
        state choose { repeat { reasoner { option(0.2) { wait }  option(0.7) { turn_to_target } } } }
    }
    tree step(target: entity) { move_to_target }";
const PAIR: &str = "entity = [
    { name = 'A', type = 'soldier', side = 'blue', position = [0, 0], behavior = 'b', target = 'T' },
    { name = 'B', side = 'blue', position = [90, 0], behavior = 'b', target = 'T' },
    { name = 'T', side = 'red', position = [0, 30] },
]";

fn patrol() -> Stage {
    let mut stage = stage(PAIR, PATROL);
    stage.world.trace_all();
    stage
}

fn rows(lines: &[Line]) -> Vec<String> {
    let row = |it: &Line| format!("{}{} {}", ".".repeat(it.depth), it.text, it.note);
    lines.iter().map(|it| row(it).trim().to_owned()).collect()
}

fn value(stage: &Stage, who: &str, name: &str) -> String {
    let values = stage.world.inspect(stage.id(who)).unwrap().values;
    values.into_iter().find(|it| it.name == name).unwrap().value
}

#[test]
fn the_stack_shows_calls_interrupts_and_scores() {
    let mut stage = patrol();
    let a = stage.id("A");
    let walking = stage.until(5.0).world.inspect(a).unwrap();
    assert_eq!(rows(&walking.stack), ["patrol(gap: gap)", ".walk", "..step", "...move_to_target"]);
    let text = stage.world.behavior_of(a).unwrap().1.text().to_owned();
    let is_active = |node: &str| walking.active.contains(&text.find(node).unwrap());
    assert!(is_active("state walk") && is_active("repeat { step") && !is_active("state rest"));

    let choosing = stage.until(30.0).world.inspect(a).unwrap();
    assert_eq!(rows(&choosing.stack)[1], ".walk suspended");
    assert_eq!(rows(&choosing.stack).last().unwrap(), "..turn_to_target");
    let scores: Vec<_> = choosing.scores.iter().map(|it| (&*it.option.note, it.chosen)).collect();
    assert_eq!(scores, [("wait", false), ("turn_to_target", true)]);
    assert_eq!(choosing.scores[0].score, Some(0.2));
}

#[test]
fn the_plan_lists_what_runs_and_then_what_is_to_come() {
    let tasks = "
        mission go(near: area, far: area) { achieves is_in(far) }
        task first(near: area) { achieves is_in(near)  go_to(near) }
        task second(near: area, far: area) { when is_in(near)  achieves is_in(far)  go_to(far) }";
    let text = "area = { near = { center = [0, 20], radius = '2 m' }, far = { center = [0, 60], radius = '2 m' } }
        entity = [{ name = 'A', position = [0, 0], behavior = 'b' }]";
    let mut stage = stage(text, tasks);
    let plan = stage.until(3.0).world.inspect(drillmaster_world::EntityId(0)).unwrap().plan;
    assert_eq!(rows(&plan), ["go running", ".first running", ".second planned"]);
}

#[test]
fn a_breakpoint_sees_its_node_and_its_condition() {
    let mut stage = patrol();
    let a = stage.id("A");
    let start = stage.world.behavior_of(a).unwrap().1.text().find("step }").unwrap();
    let call = Some(Span { start, end: start + 4 });
    let compile = |stage: &Stage, text| stage.world.watch(a, &parse_expr(text).unwrap()).unwrap();
    let near = compile(&stage, "distance < 2 * gap and laps == 2 and alarms == 0").unwrap();
    assert!(!stage.until(1.0).world.meets(a, call, None));
    assert!(stage.until(4.0).world.meets(a, call, None));
    assert!(!stage.world.meets(a, call, Some(&near)));
    assert!(stage.until(12.0).world.meets(a, call, Some(&near)));
    assert!(!stage.until(30.0).world.meets(a, call, None), "it is suspended");
    for (text, cause) in [("distance < 3 s", "time"), ("held_for(laps > 1) > 2 s", "no memory")] {
        let error = compile(&stage, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn values_are_set_by_name_and_shared_ones_reach_the_side() {
    let mut stage = patrol();
    let a = stage.until(3.0).id("A");
    for (name, text) in [("gap", "0.025 km"), ("laps", "7"), ("alarms", "3")] {
        stage.world.set_value(a, name, text).unwrap();
    }
    assert!(stage.world.set_value(a, "gap", "2 s").is_err());
    assert_eq!(stage.world.set_value(a, "target", "Z").unwrap_err(), "there is no entity `Z`");
    stage.until(30.0);
    assert_eq!([value(&stage, "A", "laps"), value(&stage, "B", "alarms")], ["7", "3"]);
    assert!((4.0..8.0).contains(&stage.at("A").y), "it stops 25 m short");
}

#[test]
fn a_driven_entity_moves_kneels_fires_and_then_goes_on_where_it_was() {
    let mut stage = patrol();
    let a = stage.until(4.0).id("A");
    stage.world.take_control(a).unwrap();
    let course = Command::Go { direction: Vec2::new(-1.0, 0.0), speed: 2.0 };
    stage.world.steer(a, Steering { course, ..Steering::default() });
    assert!(stage.until(10.0).at("A").x < -12.0);
    let (stance, aim) = (Some(Stance::Kneeling), Some(Vec2::new(1.0, 30.0)));
    stage.world.steer(a, Steering { stance, aim, fires: true, course: Command::Stop });
    stage.until(25.0).holds("A", "stance == kneeling");
    assert_eq!(stage.events("destroyed")[0].entity, "T");
    stage.world.hand_back(a);
    let stack = stage.until(26.0).world.inspect(a).unwrap().stack;
    assert_eq!(rows(&stack)[1], ".walk");
    assert_eq!(
        stage.events("rest").iter().filter(|it| it.entity == "A").count(),
        2,
        "one start, one end"
    );
}

#[test]
fn added_entities_and_given_behaviors_outlast_an_edit() {
    let mut stage = patrol();
    let flee = "drill 1  shared side { alarms: number = 0 }  tree flee(target: entity) { move_away(2 m/s) }";
    let (files, written) = (&[("flee", flee)][..], stage.scenario.clone());
    let (a, table) = (stage.until(3.0).id("A"), "behavior = 'flee'\ntarget = 'T'");
    stage.world.set_value(a, "alarms", "5").unwrap();
    let new = stage.world.add_entity("name = 'N'\nposition = [10, 30]", &files).unwrap();
    assert!(stage.world.add_entity("name = 'N'\nposition = [0, 0]", &files).is_err());
    let refusal = stage.world.give_behavior(a, Some("behavior = 'flee'"), &written, &files);
    assert!(refusal.unwrap_err().contains("needs an entity as `target`"));
    for id in [a, new] {
        stage.world.give_behavior(id, Some(table), &written, &files).unwrap();
    }
    assert_eq!(value(&stage, "B", "alarms"), "5");
    let edited = try_scenario(PAIR, &PATROL.replace("10 m", "12 m")).unwrap();
    stage.until(6.0).world.reload_amended(&edited, &files).unwrap();
    stage.until(13.0);
    assert!(stage.world.state(new).position.x > 28.0 && stage.at("A").y < -10.0);
    assert_eq!(value(&stage, "B", "gap"), "12 m");

    stage.world.give_behavior(a, None, &edited, &files).unwrap();
    stage.world.remove_entity(new).unwrap();
    assert_eq!(rows(&stage.until(14.0).world.inspect(a).unwrap().stack)[1], ".rest");
    assert_eq!(stage.world.recording().track("N").unwrap().times.last(), Some(&13.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_run_that_goes_back_and_on_is_the_run_that_never_did(fork in 0..40_u32, more in 0..30_u32, seed in 0..9_u64) {
        let steps = |world: &mut Simulation, count| (0..count).for_each(|_| world.advance());
        let mut world = Simulation::recorded(skirmish(), seed);
        steps(&mut world, fork);
        let mut earlier = world.fork();
        steps(&mut world, 100 - fork);
        let straight = world.save();
        steps(&mut earlier, more);
        world.rewind_to(earlier);
        steps(&mut world, 100 - fork - more);
        prop_assert!(world.save() == straight);
    }
}
