//! Copies of words, which one vector move makes faster than a call to `memcpy`.

use std::ops::Range;

const PADDING: &str = "                ";
const MOVE: usize = PADDING.len();

/// A text with spaces after it, so that a whole move can be read from any place in it.
#[derive(Clone, Debug, Default)]
pub struct Padded(String);

impl Padded {
    /// Replaces the text, and returns it with the spaces.
    #[inline]
    pub fn set(&mut self, text: &str) -> &str {
        self.0.clear();
        self.0.push_str(text);
        self.0.push_str(PADDING);
        &self.0
    }

    /// Replaces `word` with some bytes of the text. As slicing does, it panics if they cut a character.
    #[inline(always)]
    pub fn copy(&self, bytes: Range<usize>, word: &mut String) {
        let starts_character = |byte: u8| byte & 0xC0 != 0x80;
        let length = bytes.end.wrapping_sub(bytes.start);
        if let Some(read) =
            self.0.as_bytes().get(bytes.start..).and_then(<[u8]>::first_chunk::<MOVE>)
            && length < MOVE
            && word.capacity() >= MOVE
            && starts_character(read[0])
            && starts_character(read[length])
        {
            // SAFETY: it has room for the move, and what it keeps of that lies between the starts
            // of two characters in valid UTF-8.
            unsafe {
                let word = word.as_mut_vec();
                word.as_mut_ptr().cast::<[u8; MOVE]>().write(*read);
                word.set_len(length);
            }
        } else {
            self.copy_slowly(bytes, word);
        }
    }

    #[cold]
    #[inline(never)]
    fn copy_slowly(&self, bytes: Range<usize>, word: &mut String) {
        word.clear();
        word.reserve(MOVE);
        word.push_str(&self.0[bytes]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_every_stretch_and_refuses_half_a_character() {
        let (text, mut padded, mut word) =
            ("é长江a𠮷大桥 bc南京市", Padded::default(), String::new());
        padded.set(text);
        for bytes in
            (0..=text.len()).flat_map(|start| (start..=text.len()).map(move |end| start..end))
        {
            let copy = std::panic::AssertUnwindSafe(|| padded.copy(bytes.clone(), &mut word));
            let copied = std::panic::catch_unwind(copy).ok().map(|()| &word[..]);
            assert_eq!(copied, text.get(bytes));
        }
    }
}
