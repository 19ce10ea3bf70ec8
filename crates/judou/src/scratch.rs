//! Buffers that are used again for each text, and loops over them in whole blocks.
//!
//! A loop over any number of units has a vector part and a slow remainder, and a query is all
//! remainder. In blocks it is a few instructions, and its branches are the same for most queries.

/// The bytes that one vector instruction takes.
pub(crate) const BLOCK: usize = 32;

/// The first `length` items of a buffer, whatever they hold.
#[inline(always)]
pub(crate) fn grown<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

/// The block that starts at `first`.
#[inline(always)]
pub(crate) fn block<T>(values: &[T], first: usize) -> &[T; BLOCK] {
    &values[first..][..BLOCK].as_chunks().0[0]
}

/// The whole blocks of `values`, each with its start.
#[inline(always)]
pub(crate) fn blocks<T>(values: &mut [T]) -> impl Iterator<Item = (usize, &mut [T; BLOCK])> {
    values.as_chunks_mut().0.iter_mut().enumerate().map(|(number, block)| (number * BLOCK, block))
}

/// Replaces each item with what a `step` makes of it, and keeps it if that says so. No branch waits
/// for a step, as one would in `retain`, so that their cache misses overlap.
#[inline(always)]
pub(crate) fn step_and_keep<T: Copy>(items: &mut Vec<T>, mut step: impl FnMut(T) -> (T, bool)) {
    let (kept, mut count) = (&mut items[..], 0);
    for index in 0..kept.len() {
        let (item, is_kept) = step(kept[index]);
        kept[count] = item;
        count += usize::from(is_kept);
    }
    items.truncate(count);
}

/// The places of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let place = bits.lowest_one()? as usize;
        bits &= bits - 1;
        Some(place)
    })
}
