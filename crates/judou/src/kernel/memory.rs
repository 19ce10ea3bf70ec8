//! Look-ups in tables that are larger than the caches, and hints that change no result.

/// Starts to load an item that will be needed soon. An index out of range does no harm.
#[inline(always)]
pub(crate) fn prefetch<T>(table: &[T], index: usize) {
    let _address = table.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Looks up some items. Inlined, it makes the compiler take apart the vectors around it.
#[inline(never)]
pub(crate) fn gather<const N: usize>(table: &[u16], indices: &[u32; N], found: &mut [u16; N]) {
    for lane in 0..N {
        found[lane] = table[indices[lane] as usize];
    }
}

/// Asks Linux for huge pages for a vector that is still untouched. A large one then takes far fewer
/// page faults to fill, and its look-ups miss the TLB less.
#[inline]
pub(crate) fn on_huge_pages<T>(vector: Vec<T>) -> Vec<T> {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let address = vector.as_ptr().addr();
        let start = address.next_multiple_of(HUGE_PAGE);
        let end = (address + vector.capacity() * size_of::<T>()) / HUGE_PAGE * HUGE_PAGE;
        if start < end {
            let pages = vector.as_ptr().with_addr(start).cast_mut().cast();
            // SAFETY: the pages lie inside the vector, and this advice leaves their contents alone.
            unsafe { libc::madvise(pages, end - start, libc::MADV_HUGEPAGE) };
        }
    }
    vector
}
