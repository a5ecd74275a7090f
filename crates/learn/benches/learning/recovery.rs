//! The table of hidden behaviors, and the one of what each mutation contributes.

use std::sync::Mutex;

use cpu_time::ProcessTime;
use drillmaster_behavior::ast::File;
use drillmaster_learn::{
    Algorithm, MutationWeight, Problem, Refinement, Thesis, Watcher, learn, quantile, seeded,
};
use drillmaster_sim::OpenGround;
use drillmaster_world::{Pair, Setting};
use rayon::prelude::*;

use crate::Options;
use crate::agreement::{Agreement, Run};
use crate::hidden::{Case, Hidden, compile, root, walk};
use crate::recorder::{as_pair, record};
use crate::replaying::replayed;

/// The thesis's two scenarios, in ticks. Two more of these lengths are never shown to the learner.
const SECONDS: [usize; 2] = [1100, 700];
/// Squared meters of distance error, on each training scenario, that count as a pass.
const PASS: f64 = 0.03;

/// All that one seed of one case draws.
struct Task {
    seed: u64,
    case: Case,
    hidden: Hidden,
    pairs: Vec<Pair>,
    unseen: Vec<Run>,
}

struct Outcome {
    /// The greater of the two training scenarios' mean squared distance errors.
    error: f64,
    first_pass: Option<usize>,
    agreement: Agreement,
    size_ratio: f64,
    evaluations: f64,
    ticks: f64,
}

impl Task {
    fn new(case: Case, seed: u64) -> Self {
        let random = &mut seeded(seed, 1000 + case as u64);
        let walks = SECONDS.map(|seconds| walk(seconds, random));
        let hidden = Hidden::draw(case, &walks, random);
        let noise = if case == Case::Noise { 0.5 } else { 0.0 };
        let pairs = (walks.iter().zip(["long", "short"]))
            .map(|(walk, name)| as_pair(&record(&hidden, walk), name, noise, random))
            .collect();
        let unseen =
            SECONDS.iter().map(|&seconds| record(&hidden, &walk(seconds, random))).collect();
        Self { seed, case, hidden, pairs, unseen }
    }

    fn error(&self, file: &File) -> f64 {
        let drill = compile(file);
        self.pairs
            .iter()
            .map(|pair| replayed(&drill, std::slice::from_ref(pair)).distance.powi(2))
            .fold(0.0, f64::max)
    }

    fn learn(&self, algorithm: &dyn Algorithm, explains: bool) -> Outcome {
        let hidden = compile(&self.hidden.file);
        let mut problem = Problem::new(self.pairs.clone());
        problem.seed = self.seed;
        if self.case == Case::KnownBody {
            problem.body = [Setting::Speed]
                .map(|speed| (speed, hidden.body().speed))
                .into_iter()
                .chain(hidden.body().settings())
                .collect();
            problem.fits_body = false;
        }
        let evaluated = Evaluated((self.case == Case::KnownBody).then(Mutex::default));
        let learned = learn(&problem, algorithm, &OpenGround::default(), &evaluated)
            .expect("the problem is sound");
        let (file, error) = (&learned.best.file, self.error(&learned.best.file));
        let files = evaluated
            .0
            .filter(|_| error <= PASS)
            .map(|files| files.into_inner().expect("nothing panicked"));
        let outcome = Outcome {
            error,
            first_pass: files.and_then(|files| {
                Some(1 + files.iter().position(|file| self.error(file) <= PASS)?)
            }),
            agreement: Agreement::measure(
                &hidden,
                &compile(file),
                &self.unseen,
                self.case != Case::Noise,
            ),
            size_ratio: root(file).size() as f64 / root(&self.hidden.file).size() as f64,
            evaluations: learned.evaluations as f64,
            ticks: learned.simulated_ticks as f64,
        };
        if explains && !self.is_recovered(&outcome) {
            eprintln!(
                "seed {}: {:?}, error {error:.3}\n{}\n{file}",
                self.seed, outcome.agreement, self.hidden.file
            );
        }
        outcome
    }

    /// The agreement that a seed of this case should reach.
    fn level(&self) -> f64 {
        match self.case {
            Case::Noise => 0.985,
            Case::Memory => 0.98,
            _ => 0.99,
        }
    }

    fn is_recovered(&self, outcome: &Outcome) -> bool {
        outcome.agreement.reaches(self.level())
            && (!matches!(self.case, Case::RandomTree | Case::WideRandomTree)
                || outcome.size_ratio <= 1.25)
    }
}

/// Keeps the candidates in order of evaluation, if there is a list. The learner sees nothing of it.
struct Evaluated(Option<Mutex<Vec<File>>>);

impl Watcher for Evaluated {
    fn evaluated(&self, file: &dyn Fn() -> File) {
        self.0.iter().for_each(|files| files.lock().expect("nothing panicked").push(file()));
    }
}

fn median(outcomes: &[Outcome], value: impl Fn(&Outcome) -> Option<f64>) -> f64 {
    quantile(outcomes.iter().filter_map(value), 0.5).unwrap_or(f64::NAN)
}

fn tasks(case: Case, options: &Options) -> Vec<Task> {
    options.seeds.clone().into_par_iter().map(|seed| Task::new(case, seed)).collect()
}

/// Prints the table, and returns the least share of any row's seeds that the default method recovers.
pub(crate) fn table(options: &Options) -> f64 {
    println!(
        "\n{} seeds a row; medians per seed, but mean CPU seconds\n",
        options.seeds.clone().count()
    );
    println!(
        "| Hidden behavior | Method | Pass | Evaluations to first pass | Reach the level | Agreement | Size / true | Evaluations | Ticks | CPU s |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let mut least: f64 = 1.0;
    for (_, case) in (1..).zip(Case::ALL).filter(|(row, _)| options.rows.contains(row)) {
        let tasks = tasks(case, options);
        let methods: [&dyn Algorithm; 2] = [&Refinement::default(), &Thesis::default()];
        let is_wanted = |method: &dyn Algorithm| {
            options.method.as_ref().is_none_or(|name| name == method.name())
        };
        for (index, method) in
            methods.into_iter().enumerate().filter(|(_, method)| is_wanted(*method))
        {
            let start = ProcessTime::now();
            let outcomes: Vec<Outcome> = tasks
                .par_iter()
                .map(|task| task.learn(method, options.explains && index == 0))
                .collect();
            let seconds = start.elapsed().as_secs_f64() / tasks.len() as f64;
            let recovered = tasks
                .iter()
                .zip(&outcomes)
                .filter(|(task, outcome)| task.is_recovered(outcome))
                .count();
            least =
                if index == 0 { least.min(recovered as f64 / tasks.len() as f64) } else { least };
            let first_pass =
                median(&outcomes, |outcome| outcome.first_pass.map(|number| number as f64));
            // A seed that gets a whole branch wrong has not reached its agreement, whatever that is.
            let agreement = |outcome: &Outcome| {
                Some(if outcome.agreement.reaches(0.0) { outcome.agreement.overall } else { 0.0 })
            };
            let agreement = median(&outcomes, agreement);
            println!(
                "| {} | {} | {} | {} | {recovered} at {}% | {} | {:.2} | {} | {:.2} M | {seconds:.2} |",
                case.name(),
                method.name(),
                outcomes.iter().filter(|outcome| outcome.error <= PASS).count(),
                if first_pass.is_nan() { String::new() } else { first_pass.to_string() },
                100.0 * tasks[0].level(),
                match agreement > 0.0 {
                    true => format!("{:.1}%", 100.0 * agreement),
                    false => format!(
                        "({:.1}%)",
                        100.0 * median(&outcomes, |outcome| Some(outcome.agreement.overall))
                    ),
                },
                median(&outcomes, |outcome| Some(outcome.size_ratio)),
                median(&outcomes, |outcome| Some(outcome.evaluations)),
                median(&outcomes, |outcome| Some(outcome.ticks)) / 1e6,
            );
        }
    }
    least
}

/// The thesis's method on its own tree, with each mutation left out in turn.
pub(crate) fn mutations(options: &Options) {
    println!(
        "\n| Mutation left out | Pass | Median error (m²) | Median agreement | Seeds better / worse than with all |"
    );
    println!("|---|---|---|---|---|");
    let tasks = tasks(Case::KnownBody, options);
    let mut with_all: Vec<f64> = Vec::new();
    for left_out in
        [None].into_iter().chain(MutationWeight::THESIS.map(|weight| Some(weight.mutation)))
    {
        let mut thesis = Thesis::default();
        thesis.breeding.mutations.retain(|weight| Some(weight.mutation) != left_out);
        let outcomes: Vec<Outcome> =
            tasks.par_iter().map(|task| task.learn(&thesis, false)).collect();
        if left_out.is_none() {
            with_all = outcomes.iter().map(|outcome| outcome.error).collect();
        }
        let count = |compare: fn(&f64, &f64) -> bool| {
            outcomes
                .iter()
                .zip(&with_all)
                .filter(|(outcome, all)| compare(&outcome.error, all))
                .count()
        };
        println!(
            "| {} | {} | {:.2} | {:.1}% | {} / {} |",
            left_out.map_or("none".to_owned(), |mutation| format!("{mutation:?}")),
            outcomes.iter().filter(|outcome| outcome.error <= PASS).count(),
            median(&outcomes, |outcome| Some(outcome.error)),
            100.0 * median(&outcomes, |outcome| Some(outcome.agreement.overall)),
            count(f64::lt),
            count(f64::gt),
        );
    }
}
