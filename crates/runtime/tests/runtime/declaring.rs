use drillmaster_runtime::*;

use crate::support::{Log, runtime, tick, vocabulary};

#[test]
fn a_bad_declaration_names_its_cause_and_takes_no_id() {
    let many = format!("f({}): m", (0..17).map(|n| format!("p{n}: m, ")).collect::<String>());
    let mut words = vocabulary();
    for (signature, cause) in [
        ("level: m", "declared twice"),
        ("work: m", "declared twice"),
        ("depth", "add the type"),
        ("", "start it with a name"),
        ("two words: m", "start it with a name"),
        ("not: bool", "start it with a name"),
        ("f(a): m", "has no type"),
        ("f(a: m, a: m): m", "two parameters"),
        ("f(a: m = 3 s): m", "a length"),
        ("f(a: float): m", "no type"),
        ("f(a: m: m", "expected"),
        ("f() = 1 feature g: m", "one word"),
        (&many, "at most 16"),
    ] {
        let error = words.declare_observation(signature).unwrap_err().to_string();
        assert!(error.contains(cause), "{signature}: {error}");
    }
    assert!(words.declare_action("go: bool").unwrap_err().to_string().contains("gives no value"));
    let signature = "range(to: door, gait: choice(walk, run) = run): m/s";
    assert_eq!(words.declare_observation(signature), Ok(ObservationId(1)));
    assert_eq!(words.observations().last().unwrap().to_string(), signature);
}

#[test]
fn mistakes_in_calls_are_refused_with_their_kind() {
    let mut runtime =
        runtime("descriptor mood { low high } tree t(gap: m, on: bool) { work }", &[1]);
    let (one, log) = (EntityId(1), &mut Log::default());
    let error = runtime.load("b.drill", "drill 1\ntree t { wrok }", None).unwrap_err();
    assert!(error.to_string().contains("b.drill:2") && error.to_string().contains("`work`"));
    for (result, kind) in [
        (runtime.load("a", "drill 1 tree t { work }", None).map(drop), ErrorKind::InUse),
        (runtime.add(Entity::new(one, "a")), ErrorKind::InUse),
        (runtime.add(Entity::new(EntityId(2), "b.drill")), ErrorKind::NotFound),
        (runtime.unload("a"), ErrorKind::InUse),
        (runtime.set(one, "gaps", 1), ErrorKind::NotFound),
        (runtime.set(one, "on", 0.5), ErrorKind::Value),
        (runtime.set(one, "mood", 3), ErrorKind::Value),
        (runtime.remove(EntityId(2), log), ErrorKind::NotFound),
        (runtime.tick_only(&[one, EntityId(2)], 0.0, log), ErrorKind::NotFound),
        (runtime.why(one).map(drop), ErrorKind::NotFound),
    ] {
        assert_eq!(result.unwrap_err().kind(), kind);
    }
    assert_eq!(log.take(), "");
}

#[test]
fn entities_of_several_behaviors_tick_in_order_of_id() {
    let (mut runtime, log) = (runtime("tree t { note(0) }", &[]), &mut Log::default());
    let text = "drill 1 tree x { note(1) } tree y(n: number = 2) { work(n) }
        individual \"Ada\" { n = 9  speed = 2 m/s } body { tick = 200 ms }";
    runtime.load("x", text, None).unwrap();
    assert_eq!(runtime.load("y", text, Some("y")).unwrap().setting("body", "tick"), Some(0.2));
    for (id, behavior, name) in [(9, "y", "Ada"), (2, "x", ""), (5, "y", "Bo"), (7, "x", "")] {
        runtime.add(Entity::new(EntityId(id), behavior).named(name)).unwrap();
    }
    runtime.unload("a").unwrap();
    runtime.watch(EntityId(5), true).unwrap();
    assert_eq!(tick(&mut runtime), "2 note 1, 5 work 2, 7 note 1, 9 work 9");
    assert_eq!(
        runtime.why(EntityId(5)).unwrap(),
        "y:1: at 1 s, `work(n)` started, and is running\n"
    );
    assert_eq!(runtime.status(EntityId(2)), Ok(Some(Status::Success)));
    assert_eq!(runtime.running(EntityId(9)), Ok(Some(ActionId(0))));
    runtime.remove(EntityId(9), log).unwrap();
    runtime.tick_only(&[EntityId(7), EntityId(7)], 2.0, log).unwrap();
    assert_eq!(log.take(), "9 halt, 7 note 1");
}

#[test]
fn a_tick_allocates_nothing_once_the_inboxes_are_full() {
    struct Idle;
    impl Host for Idle {
        fn observe(&mut self, _: EntityId, _: ObservationId, _: &[f64]) -> f64 {
            1.0
        }
        fn act(&mut self, _: EntityId, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
            Status::Success
        }
        fn halt(&mut self, _: EntityId, _: ActionId) {}
    }
    let text = "blackboard { hi: message } shared side { n: number }
        tree t { set n = level  send(hi, side)  work }";
    let mut runtime = runtime(text, &[1, 1, 2, 2]);
    let mut run = || (0..40).for_each(|time| runtime.tick(time.into(), &mut Idle));
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
