//! What each entity keeps between ticks: a plain block of words, sized at load.

/// One entity's progress, parameters and variables. It belongs to the behavior that made it.
///
/// It owns its words, or borrows them from [`States`].
#[derive(Clone, Debug)]
pub struct State<Words = Box<[f64]>>(pub(super) Words);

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
impl<A: AsRef<[f64]>, B: AsRef<[f64]>> PartialEq<State<B>> for State<A> {
    fn eq(&self, other: &State<B>) -> bool {
        let bits = |word: &f64| word.to_bits();
        self.0.as_ref().iter().map(bits).eq(other.0.as_ref().iter().map(bits))
    }
}

/// The states of many entities with one behavior, in one block of memory.
#[derive(Clone, Debug)]
pub struct States {
    pub(super) words: Vec<f64>,
    /// Words for each entity; never 0.
    pub(super) stride: usize,
}

impl States {
    /// The number of entities.
    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    /// Whether there are no entities.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One entity's state, to read. Panics if there is no such entity.
    pub fn state(&self, entity: usize) -> State<&[f64]> {
        State(&self.words[entity * self.stride..][..self.stride])
    }

    /// One entity's state, to change or tick. Panics if there is no such entity.
    pub fn state_mut(&mut self, entity: usize) -> State<&mut [f64]> {
        State(&mut self.words[entity * self.stride..][..self.stride])
    }
}
