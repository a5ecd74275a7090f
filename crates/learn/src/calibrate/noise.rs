//! Telling how noisy a track is, and seeing through the noise on a target's.

use drillmaster_world::{Track, Vec2};

use crate::numeric::quantile;

/// The most ticks in one straight piece, which bounds the work.
const LONGEST_PIECE: usize = 150;

/// The standard deviation of the noise on each coordinate, in meters.
///
/// Each sample is compared with the line through its neighbors. Real turns and changes of speed
/// also miss that line, so only the smallest quarter of the misses is believed.
pub(crate) fn noise(track: &Track) -> f64 {
    let miss = |(times, positions): (&[f64], &[Vec2])| {
        let share = (times[1] - times[0]) / (times[2] - times[0]);
        let spread = (1.0 + share * share + (1.0 - share) * (1.0 - share)).sqrt();
        positions[1].distance(positions[0].lerp(positions[2], share)) / spread
    };
    // The first quartile of the length of a two-dimensional standard normal vector.
    const QUARTILE: f64 = 0.7585;
    quantile(track.times.windows(3).zip(track.positions.windows(3)).map(miss), 0.25).unwrap_or(0.0)
        / QUARTILE
}

/// The path of straight, steady pieces and halts that best explains `path`.
///
/// Unlike a moving average it leaves corners sharp and a halted target exactly still, and both
/// decide whether a target is approaching.
pub(super) fn straightened(path: &[Vec2], noise: f64) -> Vec<Vec2> {
    let sums = Sums::new(path);
    // The price of a number by the Bayesian information criterion. A halt has a start and a place;
    // a moving piece has a velocity too.
    let price = noise * noise * libm::log(path.len() as f64);
    let mut best = vec![(0.0, 0, false); path.len() + 1];
    for end in 1..=path.len() {
        best[end].0 = f64::INFINITY;
        for start in end.saturating_sub(LONGEST_PIECE)..end {
            let fit = sums.fit(start, end);
            let (halted, moving) =
                (fit.spread + 3.0 * price, fit.spread - fit.explained + 5.0 * price);
            let cost = best[start].0 + halted.min(moving);
            if cost < best[end].0 {
                best[end] = (cost, start, halted <= moving);
            }
        }
    }
    let mut pieces = Vec::new();
    let mut end = path.len();
    while end > 0 {
        let (_, start, is_halt) = best[end];
        pieces.push(Piece { start, end, is_halt, fit: sums.fit(start, end) });
        end = start;
    }
    pieces.reverse();
    joined(&pieces)
}

struct Piece {
    start: usize,
    end: usize,
    is_halt: bool,
    fit: Fit,
}

impl Piece {
    fn at(&self, tick: usize) -> Vec2 {
        let from_middle = tick as f64 - (self.start + self.end - 1) as f64 / 2.0;
        if self.is_halt { self.fit.mean } else { self.fit.mean + self.fit.slope * from_middle }
    }
}

/// Pieces are fitted apart; a jump between two would read as a burst of speed. So they are made to
/// meet, at whichever of the two ticks around their border they are closer.
fn joined(pieces: &[Piece]) -> Vec<Vec2> {
    let mut path = vec![pieces[0].at(0)];
    for (index, piece) in pieces.iter().enumerate() {
        let (tick, corner) = match pieces.get(index + 1) {
            None => (piece.end - 1, piece.at(piece.end - 1)),
            Some(next) => {
                let apart = |tick: usize| piece.at(tick).distance(next.at(tick));
                let tick =
                    if apart(piece.end) < apart(piece.end - 1) { piece.end } else { piece.end - 1 };
                let (own, other) =
                    ((piece.end - piece.start) as f64, (next.end - next.start) as f64);
                let share = match (piece.is_halt, next.is_halt) {
                    (true, _) => 0.0,
                    (false, true) => 1.0,
                    (false, false) => other / (own + other),
                };
                (tick, piece.at(tick).lerp(next.at(tick), share))
            }
        };
        let (from, steps) = (path[path.len() - 1], (tick + 1).saturating_sub(path.len()));
        path.extend((1..=steps).map(|step| from.lerp(corner, step as f64 / steps as f64)));
    }
    path
}

/// The least-squares line through a stretch of points.
struct Fit {
    mean: Vec2,
    slope: Vec2,
    /// The sum of squared distances from the mean.
    spread: f64,
    /// The part of the spread that the slope accounts for.
    explained: f64,
}

/// Running sums of the points, the points times their tick, and their squares.
struct Sums(Vec<(Vec2, Vec2, f64)>, Vec2);

impl Sums {
    fn new(path: &[Vec2]) -> Self {
        let mut sums = vec![(Vec2::ZERO, Vec2::ZERO, 0.0)];
        for (tick, &point) in path.iter().enumerate() {
            let (point, (plain, timed, squares)) = (point - path[0], sums[tick]);
            sums.push((
                plain + point,
                timed + point * tick as f64,
                squares + point.length_squared(),
            ));
        }
        Self(sums, path[0])
    }

    fn fit(&self, start: usize, end: usize) -> Fit {
        let (before, after, count) = (self.0[start], self.0[end], (end - start) as f64);
        let plain = after.0 - before.0;
        let moment = after.1 - before.1 - plain * ((start + end - 1) as f64 / 2.0);
        let slope = moment * (12.0 / (count * (count * count - 1.0)).max(1.0));
        Fit {
            mean: self.1 + plain * (1.0 / count),
            slope,
            spread: after.2 - before.2 - plain.length_squared() / count,
            explained: slope.dot(moment),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::{gaussian, seeded};

    /// East for 60 ticks, a halt of 40, then north for 60.
    fn walk() -> Vec<Vec2> {
        (0..160)
            .map(|tick| Vec2::new(f64::from(tick.min(60)), f64::from((tick - 100).max(0))) * 1.5)
            .collect()
    }

    fn noisy(seed: u64) -> Vec<Vec2> {
        let random = &mut seeded(seed, 0);
        walk()
            .into_iter()
            .map(|point| point + Vec2::new(gaussian(random), gaussian(random)) * 0.5)
            .collect()
    }

    #[test]
    fn noise_is_measured_and_corners_are_not_taken_for_it() {
        let track = |positions| Track {
            times: (0..160).map(f64::from).collect(),
            positions,
            ..Track::default()
        };
        assert!(noise(&track(walk())) < 1e-12);
        let mean = (0..20).map(|seed| noise(&track(noisy(seed)))).sum::<f64>() / 20.0;
        assert!((mean - 0.5).abs() < 0.03, "{mean}");
    }

    #[test]
    fn straightening_finds_the_path_and_keeps_a_halt_still() {
        for seed in 0..20 {
            let found = straightened(&noisy(seed), 0.5);
            let squares: f64 = found
                .iter()
                .zip(walk())
                .map(|(&found, real)| (found - real).length_squared())
                .sum();
            assert!(found.len() == 160 && (squares / 160.0).sqrt() < 0.3, "seed {seed}");
            assert!(found[65].distance(found[95]) < 1e-9, "seed {seed}");
        }
    }
}
