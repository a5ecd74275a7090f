//! Which branches an input took, in a build by the script `guided`. Any other build has no counters.

use std::sync::Mutex;

/// The start and the length of each block of counters: one byte for each edge of the code.
static COUNTERS: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

/// LLVM's SanitizerCoverage calls this before `main`.
#[allow(unsafe_code, reason = "the instrumented code looks for this name")]
#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_8bit_counters_init(start: *mut u8, end: *mut u8) {
    let block = (start.expose_provenance(), end.addr() - start.addr());
    let mut counters = COUNTERS.lock().unwrap();
    if !counters.contains(&block) {
        counters.push(block);
    }
}

/// For each edge, a bit for each order of magnitude of the times that one input has taken it.
#[derive(Default)]
pub(crate) struct Coverage(Vec<u8>);

impl Coverage {
    /// Clears the counters, and says whether they showed anything new.
    pub(crate) fn has_grown(&mut self) -> bool {
        let (mut has_grown, mut first) = (false, 0);
        for &(start, length) in &*COUNTERS.lock().unwrap() {
            self.0.resize(self.0.len().max(first + length), 0);
            // SAFETY: the block is static. A thread that a reader has left running may count
            // meanwhile, which at worst credits an edge to the wrong input.
            #[allow(unsafe_code)]
            let counters: &mut [u8] = unsafe {
                std::slice::from_raw_parts_mut(std::ptr::with_exposed_provenance_mut(start), length)
            };
            for (counts, seen) in counters.chunks_mut(64).zip(self.0[first..].chunks_mut(64)) {
                if *counts == [0_u8; 64] {
                    continue;
                }
                for (count, seen) in counts.iter_mut().zip(seen) {
                    let magnitude =
                        std::mem::take(count).checked_ilog2().map_or(0, |it| 1 << (it / 2));
                    has_grown |= magnitude & !*seen != 0;
                    *seen |= magnitude;
                }
            }
            first += length;
        }
        has_grown
    }

    pub(crate) fn edges(&self) -> usize {
        self.0.iter().filter(|seen| **seen != 0).count()
    }
}
