//! Closed forms and seeded properties.

use drillmaster_behavior::parse_expr;
use drillmaster_odds::*;

const SMALL: &str = "1 * (x + y) + x * x + 2 * x * (x * y)";
const LARGE: &str = "x + pow(y, 8) + x * pow(y, 6) * z + 2 * x * (pow(y, 3) + pow(n, 2))";

fn read(text: &str) -> Polynomial {
    Polynomial::from_expr(&parse_expr(text).unwrap(), &["x", "y", "z", "n"]).unwrap()
}

fn cube(low: f64, high: f64) -> Space {
    Space::Ranges(vec![Range { low, high }; 4])
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

fn linear(values: &[f64]) -> Polynomial {
    let count = values.len();
    let part = |index| {
        Polynomial::constant(values[index], count).times(&Polynomial::variable(index, count))
    };
    (0..count).fold(Polynomial::constant(0.0, count), |sum, index| {
        sum.plus(&part(index).unwrap()).unwrap()
    })
}

#[test]
fn the_papers_products_multiply_out_as_printed() {
    let text = |payoff| read(payoff).text(&["x", "y", "z", "n"]);
    assert_eq!(text(SMALL), "x + y + pow(x, 2) + 2 * pow(x, 2) * y");
    assert_eq!(
        text(LARGE),
        "x + 2 * x * pow(n, 2) + 2 * x * pow(y, 3) + x * pow(y, 6) * z + pow(y, 8)"
    );
    assert_eq!(text("(x - y) * (x + y) / 2 + pow(y, 2) * 50%"), "0.5 * pow(x, 2)");
}

#[test]
fn linear_payoffs_over_ranges_match_the_volume_of_a_cut_cube() {
    for (seed, draw) in cube(0.2, 3.0).points(1).take(20).enumerate() {
        let (payoff, space, total) = (linear(&draw), cube(0.0, 1.0), draw.iter().sum::<f64>());
        assert_eq!(highest(&payoff, &space).at, [1.0; 4]);
        assert_eq!(lowest(&payoff, &space), Extreme { at: vec![0.0; 4], payoff: 0.0, gap: 0.0 });
        assert_near(payoff.mean(&space), total / 2.0, 1e-12);
        let threshold = total * (0.2 + 0.03 * seed as f64);
        // Inclusion and exclusion over the corners.
        let corner = |bits: u32| {
            let height: f64 = (0..4).filter(|it| bits >> it & 1 == 1).map(|it| draw[it]).sum();
            (threshold - height).max(0.0).powi(4)
                * if bits.count_ones().is_multiple_of(2) { 1.0 } else { -1.0 }
        };
        let below = (0..16).map(corner).sum::<f64>() / (24.0 * draw.iter().product::<f64>());
        let survey = Survey::new(&payoff, &space, 20_000, seed as u64);
        let (loss, gain) =
            (survey.favorable(Goal::Loss, threshold), survey.favorable(Goal::Gain, threshold));
        assert_near(loss.share, below, 4.0 * loss.error);
        assert_near(gain.share, 1.0 - below, 4.0 * gain.error);
    }
}

#[test]
fn the_interval_of_a_share_holds_the_closed_form_95_times_in_100() {
    // Over shares, only the corner of the first strategy lies above 3.
    let (payoff, exact) = (linear(&[5.0, 2.0, 1.0]), 2.0 * 2.0 / (3.0 * 4.0));
    let holds = |seed: &u64| {
        let found = Survey::new(&payoff, &Space::Shares(3), 500, *seed).favorable(Goal::Gain, 3.0);
        (found.interval.low..=found.interval.high).contains(&exact)
    };
    assert_near((0..1000).filter(holds).count() as f64, 950.0, 25.0);
    assert_eq!(highest(&payoff, &Space::Shares(3)).at, [1.0, 0.0, 0.0]);
    assert_eq!(lowest(&payoff, &Space::Shares(3)).payoff, 1.0);
}

#[test]
fn a_strategy_that_does_nothing_gets_the_least_emphasis() {
    assert_eq!(highest(&linear(&[2.0, 0.0, -1.0, 3.0]), &cube(1.0, 4.0)).at, [4.0, 1.0, 1.0, 4.0]);
}

#[test]
fn the_search_finds_the_higher_of_two_peaks_and_no_point_beats_it() {
    let peaks = read("0.001 * x - pow(x * x - 1, 2) - pow(y - 0.3, 2)");
    let best = highest(&peaks, &cube(-2.0, 2.0));
    assert_near(best.at[0], 1.000125, 1e-4);
    assert_near(best.at[1], 0.3, 1e-4);
    assert!(best.gap < 1e-9);
    for c in cube(-2.0, 2.0).points(2).take(20) {
        let [a, b, c, d] = c[..] else { unreachable!() };
        let payoff = read(&format!(
            "{a} * x * y * z + {b} * pow(x - n, 3) + {c} * pow(y, 4) + {d} * z * z - y"
        ));
        let space = cube(-1.0, 1.5);
        let (high, low) = (highest(&payoff, &space), lowest(&payoff, &space));
        assert!(
            space
                .points(3)
                .take(2000)
                .all(|at| (low.payoff..=high.payoff).contains(&payoff.at(&at)))
        );
        assert_eq!(payoff.at(&high.at), high.payoff);
    }
}

#[test]
fn tropical_bounds_hold_on_both_of_the_papers_polynomials() {
    let small: fn(f64, f64, f64, f64) -> Vec<f64> = |x, y, _, _| vec![x, y, x * x, 2.0 * x * x * y];
    let large: fn(f64, f64, f64, f64) -> Vec<f64> =
        |x, y, z, n| vec![x, y.powi(8), x * y.powi(6) * z, 2.0 * x * y.powi(3), 2.0 * x * n * n];
    for (text, terms) in [(SMALL, small), (LARGE, large)] {
        for (low, high) in [(0.0, 1.0), (0.0, 3.0), (0.5, 100.0), (-2.0, 2.0)] {
            let (payoff, space) = (read(text), cube(low, high));
            let whole = bounds_over(&payoff, &space);
            assert!(whole.low <= lowest(&payoff, &space).payoff);
            assert!(highest(&payoff, &space).payoff <= whole.high);
            for at in space.points(4).take(5000) {
                let terms = terms(at[0], at[1], at[2], at[3]);
                let (sum, most) =
                    (terms.iter().sum(), terms.iter().fold(0.0, |a: f64, b| a.max(b.abs())));
                let (bounds, slack) = (bounds_at(&payoff, &at), 1e-12 * most);
                assert!(
                    (bounds.low - slack..=bounds.high + slack).contains(&sum),
                    "{text} at {at:?}"
                );
                let dominant = &payoff.terms()[dominant_term(&payoff, &at).unwrap()];
                assert_near(dominant.at(&at).abs(), most, slack);
                if low >= 0.0 {
                    assert_near(bounds.low, most, slack);
                    assert_near(bounds.high, most * terms.len() as f64, 10.0 * slack);
                }
            }
        }
    }
}

#[test]
fn a_term_dominates_its_exact_area() {
    // y > x² on two thirds of the unit square.
    let survey = Survey::new(&read("y - x * x"), &cube(0.0, 1.0), 50_000, 1);
    let share = survey.dominance[0].share;
    assert_near(share.share, 2.0 / 3.0, 4.0 * share.error);
}

#[test]
fn runs_of_one_strategy_each_give_means_and_their_pooled_errors() {
    let mut evidence = Evidence::new(2);
    // Sums of squares would lose the scatter beside so large an offset.
    let offset = 1e9;
    [1.0, 2.0, 3.0].iter().for_each(|outcome| evidence.add(&[1.0, 0.0], offset + outcome));
    assert_eq!(evidence.estimate(&[None, None]), Err(Undetermined::Strategy(1)));
    [5.0, 9.0].iter().for_each(|outcome| evidence.add(&[0.0, 1.0], offset + outcome));
    let estimate = evidence.estimate(&[None, None]).unwrap();
    assert_near(estimate.values[0], offset + 2.0, 1e-5);
    assert_near(estimate.errors[1], (10.0_f64 / 3.0 / 2.0).sqrt(), 1e-5);
    let prior = Prior { value: offset + 12.0, weight: 2.0 };
    assert_near(evidence.estimate(&[Some(prior), None]).unwrap().values[0], offset + 6.0, 1e-5);
    evidence.fade(0.5);
    evidence.add(&[0.0, 1.0], offset + 1.0);
    assert_near(evidence.estimate(&[None, None]).unwrap().values[1], offset + 4.0, 1e-5);
}

#[test]
fn the_chance_to_be_best_follows_students_distribution() {
    let mut evidence = Evidence::new(2);
    for (emphasis, outcome) in
        [([1.0, 0.0], 1.0), ([1.0, 0.0], 3.0), ([0.0, 1.0], 0.0), ([0.0, 1.0], 2.0)]
    {
        evidence.add(&emphasis, outcome);
    }
    let estimate = evidence.estimate(&[None, None]).unwrap();
    let values: Vec<_> = estimate.values.iter().map(|&it| Polynomial::constant(it, 2)).collect();
    let ranking = Ranking::new(&values, Some(&estimate), &Space::Shares(2), Goal::Gain, 1);
    // t = 1/√2 with two degrees of freedom.
    let t = 0.5_f64.sqrt();
    assert_near(ranking.firsts[0], 0.5 + t / (2.0 * (2.0 + t * t).sqrt()), 0.013);
    assert_eq!((ranking.order, ranking.edges), (vec![0, 1], vec![]));
}

#[test]
fn a_ranking_keeps_only_the_arrows_that_do_not_follow_from_others() {
    let values = ["3", "1", "2", "2", "9 + x"].map(read);
    let ranking = Ranking::new(&values, None, &cube(0.0, 1.0), Goal::Loss, 1);
    assert_eq!(ranking.order, [1, 2, 3, 0, 4]);
    assert_eq!(ranking.edges, [(1, 3), (1, 2), (2, 0), (3, 0), (0, 4)]);
    assert_eq!(ranking.firsts, [0.0, 1.0, 0.0, 0.0, 0.0]);
}
