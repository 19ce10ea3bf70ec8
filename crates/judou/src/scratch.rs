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
