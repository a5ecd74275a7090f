//! What is brought up to date at the start of every tick, whichever nodes then run.

use super::Host;
use super::program::{Program, Run, Slot, TermId, is_true};
use super::ticker::{TIME_TOLERANCE, mix};

/// A window takes at most this many samples in its length, however short the ticks are.
const SAMPLES: usize = 32;
/// A time and a value for each sample, with one at either end and one older, the newest first.
pub(crate) const WINDOW_WORDS: usize = 2 * (SAMPLES + 2);

/// Those that it depends on come before it.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub(crate) watched: TermId,
    pub(crate) keeping: Keeping,
    pub(crate) result: Slot,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Keeping {
    Window {
        summary: Summary,
        seconds: f64,
        samples: Slot,
    },
    /// `since` is when the condition became true, or NaN while it is false.
    HeldFor {
        since: Slot,
    },
    /// `held` is whether the condition was true on the tick before.
    Answer {
        at: TermId,
        held: Slot,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Summary {
    Ago,
    Change,
    Average,
    Lowest,
    Highest,
}

impl Program {
    #[inline(never)]
    pub(super) fn update_histories(&self, words: &mut [f64], host: &mut impl Host) {
        let now = host.now();
        for &History { watched, keeping, result } in &self.histories {
            words[result as usize] = match keeping {
                Keeping::Window { summary, seconds, samples } => {
                    let value = self.value(watched, words, host);
                    let samples = &mut words[samples as usize..][..WINDOW_WORDS];
                    slide(samples.as_chunks_mut().0, [now, value], seconds, summary)
                }
                Keeping::HeldFor { since } => {
                    let holds = is_true(self.value(watched, words, host));
                    let since = &mut words[since as usize];
                    *since = if holds { since.min(now) } else { f64::NAN };
                    if holds { now - *since } else { 0.0 }
                }
                Keeping::Answer { at, held } => {
                    let holds = is_true(self.value(at, words, host));
                    let has_held = std::mem::replace(&mut words[held as usize], holds.into());
                    if !holds || is_true(has_held) {
                        continue;
                    }
                    self.value(watched, words, host)
                }
            };
        }
    }

    /// A number from 0 up to 1 that stays the same throughout a tick, so that a model which is
    /// asked twice answers alike.
    pub(super) fn draw_of_tick(&self, id: u64, words: &[f64], now: f64) -> f64 {
        let key = words[self.dice.expect("whatever draws has declared the dice") as usize];
        (mix(mix(mix(key as u64) ^ id) ^ now.to_bits()) >> 11) as f64 / (1_u64 << 53) as f64
    }

    #[inline(never)]
    pub(super) fn ask_neural(
        &self,
        network: u32,
        [inputs, answers]: [Run; 2],
        words: &[f64],
        host: &mut impl Host,
    ) -> f64 {
        let values = self.operands(inputs).iter().map(|it| self.value(it.term, words, host));
        let response = self.neurals[network as usize].respond(values);
        match self.operands(answers) {
            [] => response,
            answers => self.value(answers[response as usize].term, words, host),
        }
    }
}

/// Takes in the present sample, and sums up the window. Unused samples are NaN.
fn slide(samples: &mut [[f64; 2]], [now, value]: [f64; 2], seconds: f64, summary: Summary) -> f64 {
    let age = |sample: &[f64; 2]| now - sample[0];
    let newest = age(&samples[0]);
    if newest.is_nan() || newest >= seconds / SAMPLES as f64 - TIME_TOLERANCE {
        samples.rotate_right(1);
        samples[0] = [now, value];
    }
    let earlier = || samples.iter().filter(|sample| age(sample) > 0.0);
    let ago = || {
        let old_enough = earlier().find(|sample| age(sample) >= seconds - TIME_TOLERANCE);
        old_enough.or_else(|| earlier().next_back()).map_or(value, |sample| sample[1])
    };
    let within = earlier().filter(|sample| age(sample) <= seconds + TIME_TOLERANCE);
    let known = within.map(|sample| sample[1]).chain([value]).filter(|value| !value.is_nan());
    match summary {
        Summary::Ago => ago(),
        Summary::Change => value - ago(),
        Summary::Average => {
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
            sum / count
        }
        Summary::Lowest => known.fold(f64::NAN, f64::min),
        Summary::Highest => known.fold(f64::NAN, f64::max),
    }
}
