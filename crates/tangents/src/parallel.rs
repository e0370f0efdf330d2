//! Work in blocks of a fixed size, on rayon's pool when there is enough of it to repay waking a thread.

use std::ops::Range;

#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// A smaller mesh is finished before a second thread has woken.
#[cfg(feature = "parallel")]
const MIN_PARALLEL_TRIANGLES: usize = 16_384;

/// Whether work is divided between threads.
#[derive(Clone, Copy)]
pub struct Workers {
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    parallel: bool,
}

impl Workers {
    /// Runs `work` on a mesh of this many triangles.
    #[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
    pub fn run<T: Send>(triangles: usize, work: impl FnOnce(Self) -> T + Send) -> T {
        #[cfg(feature = "parallel")]
        if triangles >= MIN_PARALLEL_TRIANGLES && rayon::current_num_threads() > 1 {
            // Entering the pool once saves a hand-over at every step.
            return rayon::scope(|_| work(Self { parallel: true }));
        }
        work(Self { parallel: false })
    }

    pub fn join<A: Send, B: Send>(self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        #[cfg(feature = "parallel")]
        if self.parallel {
            return rayon::join(a, b);
        }
        (a(), b())
    }

    /// Calls `work` with the start and the items of each block.
    pub fn fill<T: Send>(self, items: &mut [T], block: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        let work = |(index, items): (usize, &mut [T])| work(index * block, items);
        #[cfg(feature = "parallel")]
        if self.parallel {
            return items.par_chunks_mut(block).with_max_len(4).enumerate().for_each(work);
        }
        items.chunks_mut(block).enumerate().for_each(work);
    }

    /// Calls `work` with each item.
    pub fn for_each<T: Sync>(self, items: &[T], work: impl Fn(&T) + Sync) {
        #[cfg(feature = "parallel")]
        if self.parallel {
            return items.par_iter().with_max_len(4).for_each(&work);
        }
        items.iter().for_each(work);
    }

    /// The results of `work` on ranges of at most `block` that cover `0..len`, end to end.
    pub fn gather<I>(self, len: usize, block: usize, work: impl Fn(Range<usize>) -> I + Sync) -> Vec<I::Item>
    where
        I: IntoIterator<Item: Send>,
    {
        let blocks = 0..len.div_ceil(block);
        let work = |index: usize| work(index * block..len.min((index + 1) * block));
        #[cfg(feature = "parallel")]
        if self.parallel {
            return blocks.into_par_iter().with_max_len(4).flat_map_iter(work).collect();
        }
        blocks.flat_map(work).collect()
    }
}
