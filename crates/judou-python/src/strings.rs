//! Words as Python strings. In a long text equal words share one, which saves time and memory.

use std::ops::Range;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::kernel;

const SLOT_BITS: u32 = 15;
/// The strings of a shorter text are soon freed, and making them anew in the same memory is faster.
const LEAST_BYTES: usize = 30_000;

/// A word's bytes, and its length in the last.
type Key = u128;
type Slot = Option<(Key, Py<PyAny>)>;

/// Nothing waits for this lock, so neither a fork nor a finaliser that comes back here can hang.
static RECENT: Mutex<Vec<Slot>> = Mutex::new(Vec::new());

/// The strings of some ranges of `text`, which is UTF-8.
pub(crate) fn list<'py>(
    py: Python<'py>,
    text: &[u8],
    words: impl ExactSizeIterator<Item = Range<usize>>,
) -> PyResult<Bound<'py, PyList>> {
    let new = |word: Range<usize>| kernel::string(py, &text[word]);
    let Some(Ok(mut slots)) = (text.len() >= LEAST_BYTES).then(|| RECENT.try_lock()) else {
        return PyList::new(py, words.map(new));
    };
    slots.resize_with(1 << SLOT_BITS, || None);
    let string = |word: Range<usize>| {
        let Some(key) = key(&text[word.start..], word.len()) else {
            return new(word);
        };
        let mixed = (key as u64 ^ (key >> 61) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        match &mut slots[(mixed >> (u64::BITS - SLOT_BITS)) as usize] {
            Some((known, string)) if *known == key => string.bind(py).clone(),
            slot => {
                let string = new(word);
                if let Some((_, old)) = slot.replace((key, string.clone().unbind())) {
                    old.drop_ref(py);
                }
                string
            }
        }
    };
    PyList::new(py, words.map(string))
}

/// The key of the word that `bytes` start with, if it is short enough to have one.
#[inline(always)]
fn key(bytes: &[u8], length: usize) -> Option<Key> {
    const ROOM: usize = size_of::<Key>() - 1;
    if length > ROOM {
        return None;
    }
    let word = match bytes.first_chunk() {
        Some(&bytes) => Key::from_le_bytes(bytes) & ((1 << (8 * length)) - 1),
        None => bytes[..length].iter().rfold(0, |word, &byte| word << 8 | Key::from(byte)),
    };
    Some(word | (length as Key) << (8 * ROOM))
}
