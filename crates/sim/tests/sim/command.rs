//! Phases, orders, reports and the chain of command.

use std::sync::Arc;

use drillmaster_behavior::{Source, Word};
use drillmaster_sim::{Files, Scenario, Simulation, vocabulary};
use drillmaster_world::AddedWords;

use crate::support::{Stage, stage, try_scenario};

const LIBRARY: &str = "
    blackboard { help: message }
    tree member { wait }
    task stay(until: s) { achieves time >= until  wait }
    task go(to: area, pace: m/s = 1 m/s) { achieves is_in(to)  go_to(to, pace) }
    task give_up { achieves false  wait(2 s)  report(help)  false }
    task lead { unless tasks_to_reassign > 0  unless has_message(help)  uses hand_over, answer  wait }
    task hand_over { achieves not tasks_to_reassign > 0  reassign }
    task answer { achieves not has_message(help)  selector { call_on(help)  true }  take_message(help) }";

const COMPANY: &str = "
    area.hill = { center = [0, 30], radius = '10 m' }
    unit.company = { side = 'blue' }
    unit.a = { part_of = 'company' }
    unit.b = { part_of = 'company' }
    unit.c = { part_of = 'company' }
    entity = [
      { name = 'CO', unit = 'company', position = [0, -50], behavior = 'b', entry = 'lead' },
      { name = 'A', count = 2, unit = 'a', position = [0, 0], behavior = 'b' },
      { name = 'B', unit = 'b', position = [20, 0], behavior = 'b' },
      { name = 'C', unit = 'c', position = [40, 0], behavior = 'b' },
    ]";

fn company(rest: &str) -> Stage {
    stage(&format!("{COMPANY}\n{rest}"), LIBRARY)
}

/// `UNIT TASK` for each event of a name.
fn tasks(stage: &Stage, name: &str) -> Vec<String> {
    let events = stage.events(name).into_iter();
    events.map(|it| format!("{} {}", it.entity, it.details["task"].as_str().unwrap())).collect()
}

#[test]
fn a_phase_waits_for_its_units_and_its_time() {
    let mut stage = company(
        "phase = [
          { name = 'all', tasks = { a = ['stay(2 s)', 'stay(4 s)'], b = 'stay(8 s)' } },
          { name = 'some', wait_for = ['a'], tasks = { a = 'stay(12 s)', b = 'stay(1 h)' } },
          { name = 'late', at = '20 s', until = 'time >= 25 s', tasks = { a = 'stay(1 h)' } },
          { name = 'last', when = 'tasks_done(a) == 3', tasks = { c = 'go(hill, 5 m/s)' } },
        ]
        measure = { phase = 'phase', done = 'tasks_done(company)', left = 'tasks_left(blue)' }",
    );
    stage.until(40.0);
    let began: Vec<f64> = stage.events("phase began").iter().map(|it| it.time.floor()).collect();
    assert!(matches!(began[..], [0.0, 8.0..=9.0, 20.0, 25.0]), "{began:?}");
    let done = ["a stay(2 s)", "a stay(4 s)", "b stay(8 s)", "a stay(12 s)", "c go(hill, 5 m/s)"];
    assert_eq!(tasks(&stage, "task done"), done);
    assert_eq!(stage.events("stay").iter().filter(|it| it.event == "halt").count(), 2);
    assert_eq!(["phase", "done", "left"].map(|name| stage.measure(name)), [4.0, 5.0, 0.0]);
}

const TROUBLE: &str = "phase = [
      { name = 'one', tasks = { a = 'give_up', b = 'stay(10 s)', c = 'stay(10 s)' } },
      { name = 'two', tasks = { a = 'go(hill, 5 m/s)', b = 'stay(20 s)', c = 'stay(30 s)' } },
    ]";

#[test]
fn the_commander_hands_a_failed_units_tasks_to_the_lowest_other() {
    let mut stage = company(TROUBLE);
    stage.until(60.0);
    let handed: Vec<_> = (stage.events("reassigned").iter())
        .map(|it| format!("{}: {} {}", it.entity, it.details["from"], it.details["to"]))
        .collect();
    assert_eq!(handed, [r#"company: "a" "c""#, r#"company: "c" "b""#]);
    assert_eq!(tasks(&stage, "task failed"), ["a give_up", "c give_up", "b give_up"]);
    assert_eq!(tasks(&stage, "task done"), ["b go(hill, 5 m/s)"]);
    assert_eq!(stage.events("help")[0].details["to"], "CO");
}

#[test]
fn without_replanning_or_a_commander_nothing_is_handed_out() {
    for change in ["replanning = false", "event.loss = { at = '1 s', destroy = 'CO' }"] {
        let mut stage = company(&format!("{change}\n{TROUBLE}"));
        stage.until(60.0);
        assert!(stage.events("reassigned").is_empty(), "{change}");
        assert!(tasks(&stage, "task done").contains(&"c stay(30 s)".to_owned()), "{change}");
    }
}

#[test]
fn support_on_call_goes_before_a_units_own_task() {
    let mut stage = company(
        "phase = [{ name = 'one', tasks = { c = 'give_up', b = 'stay(40 s)', a = 'stay(40 s)' } }]
        on_call.help = { b = 'go(hill, 5 m/s)' }",
    );
    stage.until(35.0);
    let mut ordered = tasks(&stage, "ordered");
    ordered.retain(|it| it.starts_with('b'));
    assert_eq!(ordered, ["b stay(40 s)", "b go(hill, 5 m/s)", "b stay(40 s)"]);
}

#[test]
fn a_lost_leader_is_replaced_and_a_lost_unit_relieved() {
    let mut stage = company(
        "phase = [{ name = 'one', tasks = { a = 'go(hill)' } }]
        event.first = { at = '4 s', destroy = 'A1' }
        event.second = { at = '8 s', destroy = 'A2' }",
    );
    stage.until(90.0);
    let told: Vec<_> = (stage.events("go").iter())
        .map(|it| format!("{} {} {}", it.entity, it.event, it.details["by"].as_str().unwrap()))
        .collect();
    assert_eq!(
        told,
        ["a start A1", "a halt A1", "a start A2", "a halt A2", "c start C", "c end C"]
    );
}

#[test]
fn a_run_that_is_saved_amid_its_plans_goes_on_the_same() {
    let mut unbroken = company(TROUBLE);
    let saves = [3.0, 4.0, 9.0, 12.0].map(|time| unbroken.until(time).world.save());
    unbroken.world.run();
    for saved in saves {
        let mut restored = Simulation::restore(unbroken.scenario.clone(), &saved).unwrap();
        restored.run();
        assert!(restored.save() == unbroken.world.save());
    }
}

#[test]
fn mistakes_in_the_table_are_named() {
    for (tasks, expected) in [
        ("{ d = 'give_up' }", "unknown unit `d`"),
        ("{ a = 'giv_up' }", "did you mean `give_up`?"),
        ("{ a = 'stay' }", "`stay` needs a time"),
        ("{ a = 'stay(3 m)' }", "expected a time"),
        ("{ a = 'go(valley)' }", "there is no area `valley`"),
        ("{ a = 'go(hill, speed: 1 m/s)' }", "do not fit `go`"),
        ("{ a = '1 + 1' }", "this is not a task"),
        ("{ a = 'give_up' }, wait_for = ['b']", "has no task in this phase"),
    ] {
        let text = format!("{COMPANY}\nphase = [{{ name = 'one', tasks = {tasks} }}]");
        let error = try_scenario(&text, LIBRARY).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("s.toml:16"), "{tasks}: {error}");
    }
}

#[test]
fn the_example_of_the_manual_does_what_it_says() {
    let page = include_str!("../../../../docs/units.md").replace("\r\n", "\n");
    let blocks = |fence: &str| -> String {
        page.split(fence).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
    };
    let (text, behavior) = (blocks("```toml\n"), blocks("```drill\n"));
    let files = [("company.drill", &*behavior)];
    let mut stage = Stage::new(
        drillmaster_sim::Scenario::parse("units.md", &text, &files.as_slice()).unwrap(),
        1,
    );
    stage.world.run();
    assert_eq!(stage.world.conclusion().outcome, "crossing held");
    assert_eq!(stage.events("reassigned").len(), 1);
}

#[test]
fn added_words_are_known_under_orders_and_in_a_replacement() {
    const WAVING: &str = "drill 1  tree member { wave }  task greet { achieves time > 2 s  wave }";
    struct Mapped;
    impl Files for Mapped {
        fn text(&self, _: &str) -> Result<String, String> {
            Ok(WAVING.to_owned())
        }

        fn added_words(&self) -> Option<Arc<AddedWords>> {
            let mut words = AddedWords::after(vocabulary());
            words.add_action(Word::new("wave"), None);
            Some(words.into())
        }
    }
    let alone = "scenario = 1\nduration = '9 s'\nunit.a = {}
        entity = [{ name = 'A', unit = 'a', position = [0, 0], behavior = 'b' }]";
    let ordered = format!("{alone}\nphase = [{{ name = 'hello', tasks = {{ a = 'greet' }} }}]");
    let mut stage = Stage::new(Scenario::parse("s", &ordered, &Mapped).unwrap(), 1);
    assert_eq!(tasks(stage.until(8.0), "task done"), ["a greet"]);

    let scenario = Scenario::parse("s", alone, &Mapped).unwrap();
    assert!(scenario.replacing("b", Source::parse("", WAVING).file()).is_some());
}
