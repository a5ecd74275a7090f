//! The cost of loading and planning with random libraries of 100 and 1,000 tasks.
//!
//! `cargo bench -p drillmaster --bench planner`

use std::fmt::Write;

use cpu_time::ThreadTime;
use drillmaster_behavior::{
    ActionId, Behavior, Call, Dimension, Host, Notice, ObservationId, Parameter, Source, Status,
    Type, Vocabulary, Word, compile,
};

const LIBRARIES: u64 = 30;
/// Each task needs facts of the layer below its own, and the goal is facts of the top one.
const LAYERS: usize = 5;
const PLANS: u32 = 5;
const TICKS: u32 = 2000;

/// A world in which the facts of the lowest layer hold, and no task ever ends.
struct Bench {
    width: usize,
    steps: Option<usize>,
    is_at_limit: bool,
}

impl Host for Bench {
    fn now(&self) -> f64 {
        0.0
    }

    fn observe(&mut self, _: ObservationId, arguments: &[f64]) -> f64 {
        f64::from(arguments[0] < self.width as f64)
    }

    fn act(&mut self, _: ActionId, _: &[f64], _: Call<'_>) -> Status {
        Status::Running
    }

    fn halt(&mut self, _: ActionId) {}

    fn notice(&mut self, notice: Notice<'_>) {
        match notice {
            Notice::Planned { steps, .. } => self.steps = Some(steps.len()),
            Notice::NoPlan(_, cause) => self.is_at_limit = cause.contains("within the limits"),
            _ => {}
        }
    }
}

/// Two tasks achieve each fact. Each needs two facts or a third, and one in four undoes a fact.
fn library(width: usize, goals: usize, seed: u64) -> String {
    let mut state = seed;
    let mut draw = |bound: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let goal = [(); 3].map(|()| format!("on({})", LAYERS * width + draw(width)));
    let mut text = format!("drill 1\nmission m {{ achieves {} }}\n", goal[..goals].join(" and "));
    for task in 0..2 * LAYERS * width {
        let (fact, below) = (width + task / 2, task / 2 / width * width);
        let [a, b, c, d, undone] = [(); 5].map(|()| below + draw(width));
        let spoils = if draw(4) == 0 { format!(" and not on({undone})") } else { String::new() };
        let (needs, cost) = (format!("on({a}) and (on({b}) or on({c}) and on({d}))"), 1 + draw(3));
        _ = writeln!(
            text,
            "task t{task} {{ needs {needs}  achieves on({fact}){spoils}  cost {cost}; work }}"
        );
    }
    text
}

/// CPU microseconds for each of `times` calls.
fn cost(times: u32, mut work: impl FnMut()) -> f64 {
    let start = ThreadTime::now();
    (0..times).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e6 / f64::from(times)
}

/// Loading, planning, a tick without planning, steps and bytes; and the world, which knows how planning ended.
fn trial(tasks: usize, goals: usize, seed: u64, words: &Vocabulary) -> ([f64; 5], Bench) {
    let width = tasks / (2 * LAYERS);
    let (text, mut loaded) = (library(width, goals, seed), None::<Behavior>);
    let loading =
        cost(1, || loaded = compile(Source::parse("library", &*text).file(), None, words).ok());
    let (behavior, mut host) =
        (loaded.expect("the library is sound"), Bench { width, steps: None, is_at_limit: false });
    let mut state = behavior.new_state();
    let planning = cost(PLANS, || {
        state = behavior.new_state();
        behavior.tick(&mut state, &mut host);
    });
    let ticking =
        host.steps.map_or(f64::NAN, |_| cost(TICKS, || _ = behavior.tick(&mut state, &mut host)));
    let steps = host.steps.map_or(f64::NAN, |steps| steps as f64);
    ([loading, planning, ticking, steps, behavior.state_size() as f64], host)
}

fn main() {
    let mut words = Vocabulary::new();
    words.observation(
        Word::new("on").parameter(Parameter::new("fact", Dimension::NONE.into())),
        Type::Bool,
    );
    words.action(Word::new("work"));
    println!("Medians of {LIBRARIES} libraries, in CPU time\n");
    println!(
        "| Tasks | Facts in the goal | Plans found | Stopped at a limit | Steps | Loading (ms) | Planning (ms) | Slowest planning (ms) | A later tick (µs) | State (kB) |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    for (tasks, goals) in [(100, 1), (1000, 1), (100, 3), (1000, 3)] {
        let trials: Vec<_> =
            (1..=LIBRARIES).map(|seed| trial(tasks, goals, seed, &words)).collect();
        let quantile = |column: usize, share: f64| {
            let mut values: Vec<f64> =
                trials.iter().map(|it| it.0[column]).filter(|it| !it.is_nan()).collect();
            values.sort_by(f64::total_cmp);
            values
                .get((values.len().saturating_sub(1) as f64 * share) as usize)
                .copied()
                .unwrap_or(f64::NAN)
        };
        let [loading, planning, ticking, steps, bytes] =
            [0, 1, 2, 3, 4].map(|column| quantile(column, 0.5));
        println!(
            "| {tasks} | {goals} | {} | {} | {steps} | {:.1} | {:.2} | {:.1} | {ticking:.2} | {:.0} |",
            trials.iter().filter(|it| it.1.steps.is_some()).count(),
            trials.iter().filter(|it| it.1.is_at_limit).count(),
            loading / 1e3,
            planning / 1e3,
            quantile(1, 1.0) / 1e3,
            bytes / 1e3,
        );
    }
}
