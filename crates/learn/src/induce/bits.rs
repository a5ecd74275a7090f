//! Sets of rows.

/// A set of a table's rows. Only sets of the same table are combined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub(crate) fn of(rows: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut words = vec![0; rows.div_ceil(64)];
        members.into_iter().for_each(|row| words[row / 64] |= 1 << (row % 64));
        Self(words)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rest = std::iter::successors((word != 0).then_some(word), |&rest| {
                Some(rest & (rest - 1)).filter(|&rest| rest != 0)
            });
            rest.map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }

    pub(crate) fn and(self, other: &Self) -> Self {
        self.combined(other, |own, other| own & other)
    }

    pub(crate) fn or(self, other: &Self) -> Self {
        self.combined(other, |own, other| own | other)
    }

    pub(crate) fn without(self, other: &Self) -> Self {
        self.combined(other, |own, other| own & !other)
    }

    fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = combine(*own, other));
        self
    }
}
