//! The values of one quantity for which a condition holds, so that different conditions on it can
//! be compared: `x < 5` establishes `x < 9`, and `enemy is gone` establishes `not enemy is many`.

/// Stands for NaN, and is next to no number.
const UNKNOWN: i64 = i64::MAX;

/// Stretches with both ends included, from left to right and with gaps between them.
#[derive(Clone, Debug)]
pub(crate) struct Values(Vec<[i64; 2]>);

impl Values {
    /// Those for which something `holds`. It may change at most once between neighboring `knots`.
    pub(crate) fn of(knots: &[f64], holds: impl Fn(f64) -> bool) -> Self {
        let around = knots.iter().flat_map(|&knot| [knot.next_down(), knot, knot.next_up()]);
        let mut places: Vec<i64> =
            around.chain([f64::NEG_INFINITY, f64::INFINITY]).map(place_of).collect();
        places.sort_unstable();
        let holds_at = |place: i64| holds(f64::from_bits(mirrored(place) as u64));
        let mut ends = Vec::from_iter(holds_at(places[0]).then_some(places[0]));
        for pair in places.windows(2) {
            let (mut low, mut high, is_inside) = (pair[0], pair[1], holds_at(pair[0]));
            if holds_at(high) == is_inside {
                continue;
            }
            while low + 1 < high {
                let middle = low.midpoint(high);
                *if holds_at(middle) == is_inside { &mut low } else { &mut high } = middle;
            }
            ends.push(if is_inside { low } else { high });
        }
        ends.extend((ends.len() % 2 == 1).then_some(place_of(f64::INFINITY)));
        let known = ends.as_chunks().0.iter().copied();
        Self(known.chain(holds(f64::NAN).then_some([UNKNOWN; 2])).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|own| other.0.iter().any(|it| it[0] <= own[0] && own[1] <= it[1]))
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().any(|own| other.0.iter().any(|it| it[0] <= own[1] && own[0] <= it[1]))
    }
}

/// Counts the numbers in their order, so that neighbors differ by 1.
fn place_of(value: f64) -> i64 {
    mirrored(value.to_bits() as i64)
}

/// The bits of negative numbers grow as the numbers fall.
fn mirrored(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}
