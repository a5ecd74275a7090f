//! What each entity keeps between ticks: a plain block of words, sized at load.

/// One entity's progress, parameters and variables. It belongs to the behavior that made it.
#[derive(Clone, Debug)]
pub struct State(pub(super) Box<[f64]>);

impl State {
    /// Its words, to save. Some hold bit patterns, so each must be kept exactly.
    pub fn words(&self) -> &[f64] {
        &self.0
    }

    /// Takes the [`words`](Self::words) of another state of the same behavior. Returns false, and
    /// changes nothing, if there are more or fewer.
    #[must_use]
    pub fn restore(&mut self, words: &[f64]) -> bool {
        let fits = words.len() == self.0.len();
        if fits {
            self.0.copy_from_slice(words);
        }
        fits
    }
}

/// Bit for bit, so that unknown values are equal.
impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        let bits = |word: &f64| word.to_bits();
        self.0.iter().map(bits).eq(other.0.iter().map(bits))
    }
}
