//! Hidden lone walkers: the arrival on a new route, as predicted from one walk.

use drillmaster_learn::quantile;
use drillmaster_world::Polyline;

use crate::walkers::{Hills, LAWS, Walker};
use crate::{learn, replay};

/// Legs of a route: about 5 km.
const LEGS: usize = 32;
const WITHIN: f64 = 0.05;

pub(crate) fn run(walkers: u64, shows: bool) {
    println!("Walkers within 5%, and the median error.\n");
    println!(
        "| Pace | Route | Walkers | Learned | Constant speed | The walker itself, with other luck |"
    );
    println!("|---|---|---|---|---|---|");
    for (way, is_given) in [("given", true), ("inferred", false)] {
        let all: Vec<(usize, [f64; 3])> =
            (0..walkers).map(|seed| errors(seed, is_given, shows)).collect();
        for (law, name) in LAWS.iter().chain(&["all"]).enumerate() {
            let own = all.iter().filter(|it| it.0 == law || law == LAWS.len());
            let of = |model: usize| own.clone().map(move |it| it.1[model].abs());
            let cell = |model| {
                let within = of(model).filter(|&it| it <= WITHIN).count();
                format!("{within}, {:.1}%", 100.0 * quantile(of(model), 0.5).unwrap_or(f64::NAN))
            };
            println!(
                "| {name} | {way} | {} | {} |",
                of(0).count(),
                [0, 1, 2].map(cell).join(" | ")
            );
        }
    }
}

/// The walker's law, and the relative errors of the learned behavior, of a constant speed, and of
/// the walker itself on another day.
fn errors(seed: u64, is_given: bool, shows: bool) -> (usize, [f64; 3]) {
    let walker = Walker::new(seed);
    let [old, new] = [1, 2].map(|stream| Hills::new(LEGS, 1000 * stream + seed));
    let line = |hills: &Hills| Polyline::new(hills.points.clone(), &hills.heights);
    let ((recording, taken), (_, truth)) =
        (walker.walk(&old, 3000 + seed), walker.walk(&new, 4000 + seed));
    let learned = learn(recording, 1, is_given.then(|| line(&old)));
    let run = replay(learned.best(), &["W"], line(&new));
    let predicted = [
        run.span().unwrap().1,
        taken * line(&new).length() / line(&old).length(),
        walker.walk(&new, 5000 + seed).1,
    ];
    let errors = predicted.map(|seconds| seconds / truth - 1.0);
    if shows && errors[0].abs() > WITHIN {
        println!("{seed}: {walker:?} {errors:.3?}\n{}{}", learned.best().text(), learned.summary());
    }
    (walker.law, errors)
}
