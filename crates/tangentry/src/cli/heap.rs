//! Putting the command's heap in huge pages.
//!
//! Most jobs are over so soon that faulting in small pages takes a fifth of their time.

use tangentry_io::memory::reserve;
use tangentry_maps::zeros;

/// Just under 32 MiB. Once glibc has freed a block of this size, it serves smaller ones from the heap, and keeps twice
/// as much of the heap when they are freed (`M_MMAP_THRESHOLD` in mallopt(3)).
const BLOCK: usize = 31 << 20;

/// Each thread then holds a block's worth of address space, which a process under a tight limit cannot spare.
const MIN_FREE_PER_THREAD: usize = 8 * BLOCK;

pub(super) fn prefer_huge_pages() {
    let is_glibc = cfg!(all(target_os = "linux", target_env = "gnu"));
    if !is_glibc || reserve(MIN_FREE_PER_THREAD * (rayon::current_num_threads() + 1)).is_err() {
        return;
    }
    drop(zeros::<u8>(BLOCK));
    // The advice that `zeros` gives stays with the heap of the thread. No page is touched.
    let advise = || drop(zeros::<u8>(BLOCK - (1 << 20)));
    advise();
    rayon::spawn_broadcast(move |_| advise());
}
