//! The checker and the manager, tick by tick.

use drillmaster_behavior::*;

use crate::fuzzy::FIGURE_3;
use crate::support::{Script, VOCABULARY, load, parse};

/// A script that also writes down notices: `<t` for a start, `^t` for a resumption, `t>S` for an
/// end, `t!` for a suspension, `t/` for a halt and `[a,b]` for a plan.
struct Listener {
    script: Script,
    hears_rates: bool,
}

impl Listener {
    fn new(script: &str) -> Self {
        Self { script: Script::new(script), hears_rates: false }
    }

    #[track_caller]
    fn expect(&mut self, behavior: &Behavior, state: &mut State, expected: &[&str]) {
        let mut tick = |_| {
            let status = behavior.tick(state, self);
            self.script.end_tick(status)
        };
        assert_eq!(expected.iter().map(&mut tick).collect::<Vec<_>>(), expected);
    }
}

impl Host for Listener {
    fn now(&self) -> f64 {
        self.script.now()
    }

    fn observe(&mut self, id: ObservationId, arguments: &[f64]) -> f64 {
        self.script.observe(id, arguments)
    }

    fn act(&mut self, id: ActionId, arguments: &[f64], call: Call<'_>) -> Status {
        self.script.act(id, arguments, call)
    }

    fn halt(&mut self, id: ActionId) {
        self.script.halt(id);
    }

    fn notice(&mut self, notice: Notice<'_>) {
        self.script.log.push(match notice {
            Notice::Started(part) => format!("<{}", part.name),
            Notice::Resumed(part) => format!("^{}", part.name),
            Notice::Ended(part, result) => format!("{}>{}", part.name, &format!("{result:?}")[..1]),
            Notice::Suspended(part) => format!("{}!", part.name),
            Notice::Halted(part) => format!("{}/", part.name),
            Notice::Planned { steps, .. } => format!("[{}]", steps.join(",")),
            Notice::NoPlan(_, cause) => format!("({cause})"),
            Notice::Situation(_, it) if self.hears_rates => {
                format!("{:.2}:{}", it.rate, it.threshold)
            }
            _ => return,
        });
    }
}

#[track_caller]
fn assert_ticks(items: &str, script: &str, expected: &[&str]) {
    let behavior = load(items);
    Listener::new(script).expect(&behavior, &mut behavior.new_state(), expected);
}

fn papers_library(joint: &str) -> String {
    format!(
        "mission advance {{ achieves p }}
        task move {{ unless enemy is many {joint} range is near  achieves p  a }}
        task concentrated_fire {{
          when matches(enemy is many or range is near, 0.6)
          achieves matches(enemy is annihilated, 0.8) and not enemy is many and not range is near
          b
        }}
        {FIGURE_3}"
    )
}

#[test]
fn the_papers_and_lets_the_behavior_go_on() {
    let expected = ["<advance [move] <move +a R", "a R", "a R"];
    assert_ticks(&papers_library("and"), "x=0,23 y=30 a=R", &expected);
}

#[test]
fn the_papers_or_suspends_it_for_concentrated_fire() {
    let behavior = load(&papers_library("or").replace("0.8) and", "0.8)\n achieves"));
    let script = "x=0,23,3,2 y=30,30,90 p=0,0,0,0,1 a=R b=R";
    let expected = [
        "<advance [move] <move +a R",
        "0.65:0.5 -a move! [concentrated_fire] 0.65:0.6 <concentrated_fire +b R",
        "b R",
        "-b 0.87:0.8 1.00:0.5 concentrated_fire>S ^move ^a R",
        "-a 1.00:0.5 move>S 1.00:0.5 advance>S S",
    ];
    Listener { hears_rates: true, ..Listener::new(script) }.expect(
        &behavior,
        &mut behavior.new_state(),
        &expected,
    );
}

#[test]
fn an_effect_is_never_assumed() {
    assert_ticks(
        "task t { achieves p  a }",
        "p=0,0,0,1",
        &["<t +a R", "+a R", "+a R", "t>S S", "S"],
    );
}

#[test]
fn a_precondition_is_tested_before_and_during_but_when_only_before() {
    let complaint = "(nothing can establish `q`)";
    let expected = [&format!("{complaint} F"), "F", "<t +a R", &format!("-a t! {complaint} t>F F")];
    assert_ticks("task t { needs q  achieves p  a }", "q=0,0,1,0 a=R", &expected);
    assert_ticks("task t { when q  achieves p  a }", "q=1,0 a=R", &["<t +a R", "a R"]);
}

#[test]
fn contingencies_nest_and_return_to_the_suspended_plan() {
    let items = "mission m { achieves p }
        task go { needs x > 0  achieves p  a }
        task clear { needs y > 0  achieves x > 0  b }
        task load { achieves y > 0  c }";
    let expected = [
        "<m [go] <go +a R",
        "-a go! [clear] <clear +b R",
        "-b clear! [load] <load +c R",
        "-c load>S ^clear ^b R",
        "-b clear>S ^go ^a R",
    ];
    assert_ticks(items, "x=1,0,0,0,1 y=1,1,0,1 a=R b=R c=R", &expected);
}

#[test]
fn alternatives_are_ranked_by_similarity_then_cost_then_matching_rate() {
    let tasks = [
        "task rated { when enemy is many  achieves p and q  cost 2  b }",
        "task doubtful { when range is normal  achieves p and q  cost 2  b }",
        "task costly { achieves p and q  cost 3  b }",
        "task partial { achieves p  b }",
        "task vague { achieves p and x < 0  cost 0.5  b }",
        "task flight { achieves p and q  abandons  b }",
    ];
    for best in 0..tasks.len() {
        let names: Vec<&str> =
            tasks[best..].iter().rev().map(|it| it.split(' ').nth(1).unwrap()).collect();
        let (name, uses, tasks) = (names[names.len() - 1], names.join(", "), tasks.join("\n"));
        let items = format!(
            "task t {{ needs speed > 0 m/s  achieves p and q  uses {uses}; a }}\n{tasks}{FIGURE_3}"
        );
        assert_ticks(
            &items,
            "speed=1,0 x=23 y=31 a=R b=R",
            &["<t +a R", &format!("-a t! [{name}] <{name} +b R")],
        );
    }
}

#[test]
fn a_task_that_fails_is_replaced() {
    let items = "mission m { achieves p }  task first { achieves p  a }  task second { achieves p  cost 2  b }";
    let expected = [
        "<m [first] <first +a first>F [second] <second +b R",
        "b second>F (nothing can establish `p`; `first` has been tried) m>F F",
    ];
    assert_ticks(items, "a=F b=R,F", &expected);
}

#[test]
fn composites_are_planned_from_their_own_parts_and_versions() {
    let items = "descriptor arm { foot  tank }
        mission m { achieves q  uses approach, assault(2) }
        task approach { achieves p  uses move }
        task move { achieves p  a }
        task move for arm: tank { achieves p  b }
        task assault(waves: number) { needs p  achieves q  say(waves) }";
    let behavior = load(items);
    for (arm, action) in [(1.0, "a"), (2.0, "b")] {
        let mut state = behavior.new_state();
        behavior.set_parameter(&mut state, 0, arm);
        let first = format!("<m [approach,assault] <approach [move] <move +{action} R");
        let expected = [&first, "move>S approach>S <assault +say(2) R", "assault>S m>S S"];
        Listener::new("p=0,1 q=0,0,1").expect(&behavior, &mut state, &expected);
    }
}

#[test]
fn reactions_interrupt_the_plan_and_may_end_it() {
    let items = format!(
        "task t {{ achieves p  a }}
        reaction withdraw {{ when enemy is many  achieves q  abandons  c }}
        reaction get_down {{ when range is near  b }}{FIGURE_3}"
    );
    let expected = [
        "<t +a R",
        "-a t! <get_down +b R",
        "-b get_down>S ^t ^a R",
        "-a t! <get_down +b R",
        "-b get_down! <withdraw +c R",
        "c R",
        "-c withdraw>S t>F F",
    ];
    assert_ticks(&items, "y=90,10,90,10 x=0,0,0,0,23 q=0,0,0,0,0,0,1 a=R b=R c=R", &expected);
}

#[test]
fn without_replanning_the_first_plan_stands() {
    let behavior = load(&papers_library("or"));
    let mut state = behavior.new_state();
    behavior.set_replanning(&mut state, false);
    let expected = ["<advance [move] <move +a R", "a R", "a move>F advance>F F"];
    Listener::new("x=0,23 y=30 a=R,R,F").expect(&behavior, &mut state, &expected);
}

#[test]
fn tasks_call_and_are_called_by_trees_and_networks() {
    let items = "tree top { reactive_selector { guard(x > 0) { t }  guard(y > 0) { c }  a } }
        task t { achieves p  n }
        network n { state s { inner } }
        task inner { achieves q  uninterruptible { b } }";
    let expected = ["+a R", "-a <t <n <s <inner +b R", "b R", "b R", "-b inner/ s/ n/ t/ +c R"];
    let script = "x=0,1,1,0 y=0,0,0,1 a=R b=R c=R";
    assert_ticks(
        &items.replace("uninterruptible { b }", "b"),
        &script.replace("1,1,0", "1,1,1,0").replace("0,0,0,1", "0,0,0,0,1"),
        &expected,
    );
    assert_ticks(items, &format!("{script} p=0,0,1"), &expected[..4]);
}

const ERRAND: &str = "mission m { achieves q }
    task fetch { needs x > 0  achieves p  a }
    task deliver { needs p  achieves q  b }
    task unblock { achieves x > 0  c }";
const BLOCKED: &str = "x=1,0,0,1 p=0,0,0,0,1 a=R b=R c=R";
const UNTIL_BLOCKED: [&str; 2] =
    ["<m [fetch,deliver] <fetch +a R", "-a fetch! [unblock] <unblock +c R"];
const AFTERWARD: [&str; 3] = ["c R", "-c unblock>S ^fetch ^a R", "-a fetch>S <deliver +b R"];

fn blocked() -> (Behavior, State, Listener) {
    let (behavior, mut host) = (load(ERRAND), Listener::new(BLOCKED));
    let mut state = behavior.new_state();
    host.expect(&behavior, &mut state, &UNTIL_BLOCKED);
    (behavior, state, host)
}

#[test]
fn a_plan_is_saved_and_outlives_edits() {
    let (old, state, mut host) = blocked();
    let (fresh, saved) = (load(ERRAND), old.save(&state));
    let mut restored = fresh.new_state();
    fresh.restore(&mut restored, &saved).unwrap();
    host.expect(&fresh, &mut restored, &AFTERWARD);

    let (old, state, mut host) = blocked();
    let new = load(&ERRAND.replace("task fetch", "task other { achieves y > 0  a }  task fetch"));
    let mut adopted = new.adopt(&old, &state, &mut host);
    host.expect(&new, &mut adopted, &AFTERWARD);

    let (old, state, mut host) = blocked();
    let new = load(&ERRAND.replace("unblock", "free"));
    let mut adopted = new.adopt(&old, &state, &mut host);
    host.expect(&new, &mut adopted, &["-c [free] <free +c R", "-c free>S ^fetch ^a R"]);
}

#[test]
fn a_trace_says_why() {
    let (behavior, mut host, mut trace) = (load(ERRAND), Script::new(BLOCKED), Trace::new());
    let mut state = behavior.new_state();
    for _ in 0..3 {
        let status = behavior.tick_traced(&mut state, &mut host, &mut trace);
        host.end_tick(status);
    }
    let expected = "\
test.drill:2: at 0 s, `m` started, and is running
test.drill:3: at 0 s, `needs x > 0` matched at 1 against 0.5
test.drill:3: at 0 s, `fetch` started, and is running
test.drill:3: at 1 s, `needs x > 0` matched at 0 against 0.5
test.drill:3: at 1 s, `fetch` was interrupted
test.drill:5: at 1 s, `unblock` started, and is running
test.drill:3: at 1 s, `a` was interrupted
test.drill:5: at 1 s, `c` started, and is running
";
    assert_eq!(trace.explain(&parse(ERRAND)), expected);
}

#[test]
fn tasks_are_printed_and_formatted_like_the_rest() {
    let text = "drill 1\n\nmission m(n: number = 2) for d: v {\n  achieves matches(f is low, 80%)\n  uses t(n), u\n  cost 2\n  abandons\n  a\n}\n\nfuzzy f = x {\n  low = ramp(2, 1)\n}\n";
    let source = Source::parse("t", text.replace("  ", "\t ").replace(", ", " ,"));
    assert_eq!((source.formatted(), source.file().to_string()), (text.into(), text.into()));
    let draft = parse("task t { achieves placeholder(\"done\")  placeholder(\"do it\") }");
    assert_eq!((draft.file().placeholders().len(), check(draft.file(), &VOCABULARY)), (2, vec![]));
}

#[test]
fn mistakes_are_named() {
    for (items, expected) in [
        ("mission m {}", "neither nodes nor a goal"),
        ("mission m { achieves p  uses mve }  task move { achieves p  a }", "did you mean `move`?"),
        ("mission m { achieves p  uses t }  tree t { a }", "`t` is not a task"),
        ("mission m { achieves p  uses m }", "calls itself"),
        ("mission m { achieves p  uses t }  task t(n: number) { achieves p  a }", "needs a number"),
        ("mission m { achieves p }  task t { achieves q  a }", "can establish `p`"),
        ("task t { achieves x  a }", "expected true or false"),
        ("task t { achieve p  a }", "did you mean `achieves`?"),
        ("task t { requires p  a }", "a task's conditions follow `when`"),
        ("task t { achieves x < 1 and x > 2; a }", "postconditions of `t` exclude each other"),
        ("task t { cost 0  a }", "a cost must be from"),
        ("tree t { a }  reaction r { a }", "has no cause"),
        (
            "mission m { achieves p  uses t(1) }  task t(n: number) { achieves p  uses t(n + 1) }",
            "more than",
        ),
    ] {
        let found = check(parse(items).file(), &VOCABULARY);
        assert!(found.iter().any(|it| it.to_string().contains(expected)), "{items}: {found:?}");
    }
}

#[test]
fn a_term_or_a_bound_establishes_what_follows_from_it() {
    for (wanted, achieved, follows) in [
        ("unless enemy is many", "matches(enemy is annihilated, 0.8)", true),
        ("unless enemy is many", "x <= 19", true),
        ("unless enemy is many", "x <= 20", false),
        ("needs enemy is few", "enemy is annihilated", true),
        ("needs enemy is annihilated", "enemy is few", false),
        ("needs range is distant", "not range is near", false),
        ("needs x < 9", "x < 5", true),
        ("needs 9 > x", "x == 0", true),
        ("needs x < 5", "x < 9", false),
        ("needs x < 9", "y < 5", false),
        ("unless x >= 5", "x < 5", true),
        // It might have become unknown.
        ("needs x < 5", "not x >= 5", false),
    ] {
        let items = format!(
            "task t {{ {wanted}; achieves p; uses u; a }}  task u {{ achieves {achieved}; b }}{FIGURE_3}"
        );
        let (behavior, mut host) = (load(&items), Script::new("x=23 y=20 b=R"));
        let status = behavior.tick(&mut behavior.new_state(), &mut host);
        assert_eq!(status == Status::Running, follows, "{wanted}, from {achieved}");
    }
}

#[test]
fn one_value_of_a_quantity_undoes_another() {
    let items = "mission m { achieves p and x == 0 }
        task rise { achieves x == 0  a }
        task crawl { achieves p and x == 2  b }";
    assert_ticks(items, "x=0 b=R", &["<m [crawl,rise] <crawl +b R"]);
}

#[test]
fn a_remedy_does_not_end_on_a_tie_that_leaves_the_contingency() {
    let items = format!(
        "task t {{ unless enemy is many  achieves p  uses u; a }}
        task u {{ achieves not enemy is many; b }}{FIGURE_3}"
    );
    let expected = ["<t +a R", "-a t! [u] <u +b R", "b R", "-b u>S ^t ^a R"];
    assert_ticks(&items, "x=0,23,20,19 a=R b=R", &expected);
}
