//! Telling how noisy a track is, and seeing through the noise on a target's.

use drillmaster_world::{Track, Vec2};

use crate::numeric::{least, quantile};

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

/// Pieces are fitted apart, and a jump between two would read as a burst of speed. So the path
/// changes from one to the next where they come closest, which noise may put a few ticks off.
fn joined(pieces: &[Piece]) -> Vec<Vec2> {
    let mut path = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let last = pieces.get(index + 1).and_then(|next| {
            let near = piece.end.saturating_sub(3).max(piece.start)..(piece.end + 2).min(next.end);
            least(near, |&tick| piece.at(tick).distance(next.at(tick)))
        });
        path.extend((path.len()..=last.unwrap_or(piece.end - 1)).map(|tick| piece.at(tick)));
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
            // The noisy points are 0.71 m off.
            let error = (squares / 160.0).sqrt();
            assert!(found.len() == 160 && error < 0.3, "seed {seed}: {error}");
            assert!(found[65].distance(found[95]) < 1e-9, "seed {seed}");
        }
    }
}
