//! The selection of NSGA-II (Deb, Pratap, Agarwal and Meyarivan), for any kind of individual.
//!
//! An individual is its objectives, all of which are minimized. Ties go to the earlier one.

use rand::Rng;

/// Where an individual stands in its population.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// The number of its front; 0 is not dominated by any.
    pub rank: usize,
    /// How far it is from its neighbors in that front.
    pub crowding: f64,
}

impl Standing {
    fn beats(self, other: Self) -> bool {
        self.rank < other.rank || (self.rank == other.rank && self.crowding > other.crowding)
    }
}

/// Whether `a` is nowhere worse than `b`, and somewhere better.
pub fn dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a <= b) && a.iter().zip(b).any(|(a, b)| a < b)
}

/// The indices in each front, best front first.
pub fn fronts(population: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let mut dominated = vec![Vec::new(); population.len()];
    let mut dominators = vec![0_usize; population.len()];
    for (a, first) in population.iter().enumerate() {
        for (b, second) in population.iter().enumerate() {
            if dominates(first, second) {
                dominated[a].push(b);
                dominators[b] += 1;
            }
        }
    }
    let mut fronts = Vec::new();
    let mut front: Vec<usize> =
        (0..population.len()).filter(|&index| dominators[index] == 0).collect();
    while !front.is_empty() {
        let mut next = Vec::new();
        for &index in front.iter().flat_map(|&member| &dominated[member]) {
            dominators[index] -= 1;
            if dominators[index] == 0 {
                next.push(index);
            }
        }
        next.sort_unstable();
        fronts.push(std::mem::replace(&mut front, next));
    }
    fronts
}

/// The crowding distance of each member of `front`: infinite at the ends of any objective that varies.
pub fn crowding(population: &[Vec<f64>], front: &[usize]) -> Vec<f64> {
    let mut distances = vec![0.0; front.len()];
    let objectives = front.first().map_or(0, |&member| population[member].len());
    #[expect(
        clippy::needless_range_loop,
        reason = "it indexes each individual, not the population"
    )]
    for objective in 0..objectives {
        let value = |place: usize| population[front[place]][objective];
        let mut order: Vec<usize> = (0..front.len()).collect();
        order.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let (first, last) = (order[0], order[order.len() - 1]);
        let range = value(last) - value(first);
        if range > 0.0 {
            (distances[first], distances[last]) = (f64::INFINITY, f64::INFINITY);
        }
        if range > 0.0 && range.is_finite() {
            for around in order.windows(3) {
                distances[around[1]] += (value(around[2]) - value(around[0])) / range;
            }
        }
    }
    distances
}

/// The standing of each individual.
pub fn standings(population: &[Vec<f64>]) -> Vec<Standing> {
    let mut standings = vec![Standing::default(); population.len()];
    for (rank, front) in fronts(population).iter().enumerate() {
        for (&member, crowding) in front.iter().zip(crowding(population, front)) {
            standings[member] = Standing { rank, crowding };
        }
    }
    standings
}

/// The indices of the `count` individuals that go on, best first.
pub fn select(population: &[Vec<f64>], count: usize) -> Vec<usize> {
    let standings = standings(population);
    let mut order: Vec<usize> = (0..population.len()).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (standings[a], standings[b]);
        a.rank.cmp(&b.rank).then(b.crowding.total_cmp(&a.crowding))
    });
    order.truncate(count);
    order
}

/// The index of the better of two individuals drawn at random.
pub fn tournament(standings: &[Standing], random: &mut impl Rng) -> usize {
    let [first, second] = [(); 2].map(|()| random.random_range(0..standings.len()));
    if standings[second].beats(standings[first]) { second } else { first }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::{gaussian, seeded};

    #[test]
    fn fronts_match_peeling_off_the_undominated_by_brute_force() {
        for seed in 0..200 {
            let random = &mut seeded(seed, 0);
            let objectives = random.random_range(1..=4);
            let population: Vec<Vec<f64>> = (0..random.random_range(1..40))
                .map(|_| (0..objectives).map(|_| f64::from(random.random_range(0..6))).collect())
                .collect();
            let is_better = |a: usize, b: usize| {
                population[a] != population[b]
                    && (0..objectives).all(|k| population[a][k] <= population[b][k])
            };
            let mut left: Vec<usize> = (0..population.len()).collect();
            let mut expected = Vec::new();
            while !left.is_empty() {
                let (rest, front): (Vec<_>, Vec<_>) =
                    left.iter().partition(|&&b| left.iter().any(|&a| is_better(a, b)));
                expected.push(front);
                left = rest;
            }
            assert_eq!(fronts(&population), expected, "seed {seed}");
        }
    }

    #[test]
    fn crowding_matches_searching_for_the_nearest_neighbors_by_brute_force() {
        for seed in 0..200 {
            let random = &mut seeded(seed, 0);
            let population: Vec<Vec<f64>> = (0..random.random_range(2..30))
                .map(|_| (1..=3).map(|scale| f64::from(scale) * random.random::<f64>()).collect())
                .collect();
            let everyone: Vec<usize> = (0..population.len()).collect();
            for (own, distance) in population.iter().zip(crowding(&population, &everyone)) {
                let side = |k: usize| {
                    let all = || population.iter().map(|other| other[k]);
                    let above = all().filter(|&value| value > own[k]).fold(f64::INFINITY, f64::min);
                    let below =
                        all().filter(|&value| value < own[k]).fold(f64::NEG_INFINITY, f64::max);
                    (above - below)
                        / (all().fold(0.0, f64::max) - all().fold(f64::INFINITY, f64::min))
                };
                let expected: f64 = (0..3).map(side).sum();
                assert!(distance == expected || (distance - expected).abs() < 1e-12, "seed {seed}");
            }
        }
    }

    /// Zitzler, Deb and Thiele's first problem: its best front is f2 = 1 - sqrt(f1).
    #[test]
    fn selection_converges_on_the_whole_front_of_zdt1() {
        let zdt1 = |x: &Vec<f64>| {
            let g = 1.0 + 9.0 * x[1..].iter().sum::<f64>() / 29.0;
            vec![x[0], g * (1.0 - (x[0] / g).sqrt())]
        };
        let random = &mut seeded(1, 0);
        let mut genomes: Vec<Vec<f64>> =
            (0..60).map(|_| (0..30).map(|_| random.random()).collect()).collect();
        for _ in 0..200 {
            let standings = standings(&genomes.iter().map(zdt1).collect::<Vec<_>>());
            for _ in 0..60 {
                let parents = [(); 2].map(|()| tournament(&standings, random));
                let gene = |gene: usize| {
                    let inherited = genomes[parents[random.random_range(0..2)]][gene];
                    let change =
                        if random.random_bool(0.06) { 0.2 * gaussian(random) } else { 0.0 };
                    (inherited + change).clamp(0.0, 1.0)
                };
                genomes.push((0..30).map(gene).collect());
            }
            let kept = select(&genomes.iter().map(zdt1).collect::<Vec<_>>(), 60);
            genomes = kept.into_iter().map(|index| genomes[index].clone()).collect();
        }
        let front: Vec<Vec<f64>> = genomes.iter().map(zdt1).collect();
        let nearest = |f1: f64| {
            let distance =
                |point: &Vec<f64>| libm::hypot(point[0] - f1, point[1] - 1.0 + f1.sqrt());
            front.iter().map(distance).fold(f64::INFINITY, f64::min)
        };
        let mean = (0..=100).map(|step| nearest(f64::from(step) / 100.0)).sum::<f64>() / 101.0;
        assert!(mean < 0.015, "the true front is {mean} from ours on average");
    }
}
