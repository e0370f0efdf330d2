//! Memory for large arrays.

/// `count` zeros. On Linux they are asked to lie in huge pages, since faulting in small ones costs more than most
/// passes over them do.
pub fn zeros<T: Copy + Default>(count: usize) -> Vec<T> {
    let values = vec![T::default(); count];
    #[cfg(target_os = "linux")]
    prefer_huge_pages(&values);
    values
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "advice on a mapping has no safe interface")]
fn prefer_huge_pages<T>(values: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let span = values.as_ptr_range();
    let start = span.start.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    let length = span.end.addr().saturating_sub(start.addr()) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `values`, and this advice changes no contents.
        unsafe { libc::madvise(start.cast_mut().cast(), length, libc::MADV_HUGEPAGE) };
    }
}
