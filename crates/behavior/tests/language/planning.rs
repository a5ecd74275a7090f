//! The planner against brute force, on random libraries, and on libraries at its limits.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use drillmaster_behavior::*;

use crate::support::parse;

static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| {
    let number = |name| Parameter::new(name, Dimension::NONE.into());
    let mut words = Vocabulary::new();
    words.observation(Word::new("on").parameter(number("switch")), Type::Bool);
    words.action(Word::new("put").parameter(number("switch")).parameter(number("to")));
    words
});

/// SplitMix64.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

/// A world of switches, which notes the plans made in it.
#[derive(Default)]
struct Switches {
    on: BTreeSet<usize>,
    plans: Vec<Vec<String>>,
    complaints: Vec<String>,
}

impl Host for Switches {
    fn now(&self) -> f64 {
        0.0
    }

    fn observe(&mut self, _: ObservationId, arguments: &[f64]) -> f64 {
        f64::from(self.on.contains(&(arguments[0] as usize)))
    }

    fn act(&mut self, _: ActionId, arguments: &[f64], _: Call<'_>) -> Status {
        let switch = arguments[0] as usize;
        _ = if arguments[1] > 0.0 { self.on.insert(switch) } else { self.on.remove(&switch) };
        Status::Success
    }

    fn halt(&mut self, _: ActionId) {}

    fn notice(&mut self, notice: Notice<'_>) {
        match notice {
            Notice::Planned { steps, .. } => {
                self.plans.push(steps.iter().map(|&it| it.into()).collect())
            }
            Notice::NoPlan(_, cause) => self.complaints.push(cause.into()),
            _ => {}
        }
    }
}

/// Runs the first behavior to its end.
fn run(items: &str, on: BTreeSet<usize>) -> (Status, Switches) {
    let behavior = compile(parse(items).file(), None, &WORDS).unwrap();
    let (mut state, mut world) = (behavior.new_state(), Switches { on, ..Default::default() });
    let mut ticks = (0..200).map(|_| behavior.tick(&mut state, &mut world));
    (ticks.find(|&status| status != Status::Running).expect("it ends"), world)
}

const SWITCHES: usize = 5;

/// A condition's text, and the states in which it holds as the bits of a number.
fn formula(dice: &mut Dice, depth: usize) -> (String, u32) {
    match if depth == 0 { 0 } else { dice.below(7) } {
        0 | 1 => {
            let switch = dice.below(SWITCHES);
            (format!("on({switch})"), (0..32).map(|state| (state >> switch & 1) << state).sum())
        }
        2 => {
            let (text, states) = formula(dice, depth - 1);
            (format!("not ({text})"), !states)
        }
        kind => {
            let (a, b) = (formula(dice, depth - 1), formula(dice, depth - 1));
            let (joint, states) = if kind == 3 { ("or", a.1 | b.1) } else { ("and", a.1 & b.1) };
            (format!("({}) {joint} ({})", a.0, b.0), states)
        }
    }
}

/// The states in which a task can start, the switches that it changes, and their new values.
struct Operator(u32, u32, u32);

impl Operator {
    fn apply(&self, state: u32) -> Option<u32> {
        (self.0 >> state & 1 == 1).then_some(state & !self.1 | self.2)
    }
}

fn random_task(dice: &mut Dice, number: usize) -> (String, Operator) {
    let (condition, states) = formula(dice, 2);
    let (clause, states) =
        [("when", states), ("needs", states), ("unless", !states)][dice.below(3)];
    let changed: BTreeSet<usize> = (0..=dice.below(3)).map(|_| dice.below(SWITCHES)).collect();
    let (mut operator, mut effects, mut nodes) =
        (Operator(states, 0, 0), Vec::new(), String::new());
    for switch in changed {
        let to = u32::from(dice.below(3) > 0);
        (operator.1, operator.2) = (operator.1 | 1 << switch, operator.2 | to << switch);
        effects.push(format!("{}on({switch})", if to == 1 { "" } else { "not " }));
        nodes += &format!("put({switch}, {to}) ");
    }
    let (effects, cost) = (effects.join(" and "), 1 + dice.below(3));
    (
        format!(
            "task t{number} {{ {clause} {condition}; achieves {effects}; cost {cost}; {nodes} }}\n"
        ),
        operator,
    )
}

#[test]
fn there_is_a_plan_exactly_when_brute_force_finds_one() {
    let (mut dice, mut lengths) = (Dice(1), [0; 5]);
    for _ in 0..4000 {
        let (tasks, operators): (String, Vec<_>) =
            (0..2 + dice.below(9)).map(|it| random_task(&mut dice, it)).unzip();
        let ((goal, goals), start) =
            (formula(&mut dice, 3), dice.below(32) as u32 & dice.below(32) as u32);
        if goals >> start & 1 == 1 {
            continue;
        }
        let mut reached = 1_u32 << start;
        for state in (0..32).flat_map(|_| 0..32) {
            let next =
                operators.iter().filter_map(|it| it.apply(state)).fold(0, |all, it| all | 1 << it);
            reached |= next * (reached >> state & 1);
        }
        let items = format!("mission m {{ achieves {goal} }}\n{tasks}");
        let (status, world) =
            run(&items, (0..SWITCHES).filter(|it| start >> it & 1 == 1).collect());
        let case = format!("from {start:05b}: {items}\n{:?} {:?}", world.plans, world.complaints);
        let exists = reached & goals != 0;
        assert_eq!(
            (status == Status::Success, world.plans.len()),
            (exists, usize::from(exists)),
            "{case}"
        );
        assert_eq!(world.complaints.len(), usize::from(!exists), "{case}");
        assert!(!case.contains("within the limits"), "{case}");
        let steps = world.plans.concat();
        let end = steps.iter().try_fold(start, |state, name| {
            operators[name[1..].parse::<usize>().unwrap()].apply(state)
        });
        assert_eq!(end.map(|end| goals >> end & 1 == 1), Some(exists), "{case}");
        lengths[steps.len().min(4)] += 1;
    }
    assert!(lengths.iter().all(|&cases| cases >= 20), "too few of some length: {lengths:?}");
}

fn link(number: usize, needed: &str, achieved: usize) -> String {
    format!("task t{number} {{ needs {needed}  achieves on({achieved})  put({achieved}, 1) }}\n")
}

#[test]
fn without_a_plan_the_condition_is_named() {
    let spoiling = "task a { achieves on(1) and not on(2)  put(1, 1) } task b { achieves on(2) and not on(1)  put(2, 1) }";
    let chain: String = (1..=40).map(|it| link(it, &format!("on({})", it - 1), it)).collect();
    for (goal, tasks, expected) in [
        ("on(1)", link(1, "true", 2), "nothing can establish `on(1)`"),
        (
            "on(1)",
            link(1, "on(0) and on(2)", 1) + &link(2, "not on(0)", 2),
            "nothing can establish `not on(0)`, which `t2` needs",
        ),
        (
            "on(1)",
            link(1, "on(2)", 1) + &link(2, "on(1)", 2),
            "nothing can establish `on(1)` without needing it first",
        ),
        (
            "on(1) and on(2)",
            spoiling.into(),
            "nothing can establish `on(1)` without undoing what else is needed",
        ),
        (
            "on(33)",
            chain.clone(),
            "none was found within the limits of 32 steps, 64 entries on the agenda and 20000 links",
        ),
    ] {
        let (status, world) = run(&format!("mission m {{ achieves {goal} }}\n{tasks}"), [0].into());
        assert_eq!((status, world.complaints), (Status::Failure, vec![expected.to_owned()]));
    }
    assert_eq!(
        run(&format!("mission m {{ achieves on(32) }}\n{chain}"), [0].into()).0,
        Status::Success
    );
}

#[test]
fn a_hopeless_search_stops_at_its_limit() {
    // Each task turns one switch on and the next off, so the last step always spoils the goal.
    let task = |it: usize| {
        format!("task t{it} {{ achieves on({it}) and not on({})  put({it}, 1) }}\n", it % 15 + 1)
    };
    let easy = (16..32).map(|it| link(it, "true", it));
    let tasks: String = (1..16).map(task).chain(easy).collect();
    let goal: Vec<String> = (1..32).map(|it| format!("on({it})")).collect();
    let (status, world) =
        run(&format!("mission m {{ achieves {} }}\n{tasks}", goal.join(" and ")), [].into());
    assert_eq!(status, Status::Failure);
    assert!(world.complaints[0].contains("within the limits"), "{:?}", world.complaints);
}

#[test]
fn a_library_of_a_thousand_tasks_loads_and_plans() {
    let mut dice = Dice(2);
    let mut task = |it: usize| {
        let [a, b, c] =
            [(); 3].map(|()| (it - 1) / 100 * 100 - dice.below(100).min((it - 1) / 100 * 100));
        link(it, &format!("on({a}) or (on({b}) and not on({c}))"), it)
    };
    let items = format!(
        "mission m {{ achieves on(999) and on(1000) }}\n{}",
        (1..=1000).map(&mut task).collect::<String>()
    );
    assert_eq!(check(parse(&items).file(), &WORDS), []);
    let (status, world) = run(&items, [0].into());
    assert!(status == Status::Success && world.plans[0].len() >= 10, "{:?}", world.plans);
}

#[test]
fn each_of_a_thousand_tasks_can_have_a_variable_of_its_own() {
    let one = |it| {
        format!(
            "blackboard {{ f{it}: bool = false }} task t{it} {{ achieves f{it}; set f{it} = true }}\n"
        )
    };
    let items =
        format!("mission m {{ achieves f999 }}\n{}", (0..1000).map(one).collect::<String>());
    assert_eq!(check(parse(&items).file(), &WORDS), []);
    assert_eq!(run(&items, [].into()).1.plans, [["t999"]]);
}

#[test]
fn only_planning_allocates() {
    let items = "mission m { achieves on(2) }  task t { unless on(3)  achieves on(2)  put(1, 1) }
        reaction r { when on(4)  put(4, 0) }";
    let behavior = compile(parse(items).file(), None, &WORDS).unwrap();
    let (mut state, mut world) = (behavior.new_state(), Switches::default());
    assert!(
        allocation_counter::measure(|| _ = behavior.tick(&mut state, &mut world)).count_total > 0
    );
    world.on.insert(4);
    let later = allocation_counter::measure(|| {
        (0..5).for_each(|_| _ = behavior.tick(&mut state, &mut world))
    });
    assert_eq!((later.count_total, world.on), (0, [1].into()));
}

#[test]
fn a_condition_whose_normal_form_would_explode_is_refused() {
    let pairs = |count, inner: &str, outer: &str| {
        let pairs =
            (0..count).map(|it: usize| format!("(on({}) {inner} on({}))", 2 * it, 2 * it + 1));
        pairs.collect::<Vec<_>>().join(outer)
    };
    let errors = |clause: String| {
        let source = parse(&format!("task t {{ {clause}\n put(0, 1) }}"));
        compile(source.file(), None, &WORDS).err().map(|errors| errors[0].message.clone())
    };
    let refusal = Some("in disjunctive normal form, this has more than 64 alternatives".to_owned());
    assert_eq!(errors(format!("needs {}", pairs(6, "or", " and "))), None);
    assert_eq!(errors(format!("needs {}", pairs(7, "or", " and "))), refusal);
    assert_eq!(errors(format!("achieves {}", pairs(40, "or", " and "))), refusal);
    assert_eq!(errors(format!("needs {}", pairs(40, "or", " needs "))), refusal);
    assert_eq!(errors(format!("unless {}", pairs(40, "and", " or "))), refusal);
    assert_eq!(errors(format!("needs if({}, true, false)", pairs(40, "or", " and "))), None);
}
