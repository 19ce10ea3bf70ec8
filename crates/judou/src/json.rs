//! JSON objects for the front ends, which write one for each word. A derived serialiser would look
//! through every key for something to escape, and take as long as finding the words.

use serde::Serialize;

/// An object that is being written. It needs a field, and is closed when dropped.
pub struct JsonObject<'a> {
    output: &'a mut Vec<u8>,
    separator: u8,
}

impl<'a> JsonObject<'a> {
    /// Starts at the end of `output`.
    #[inline(always)]
    pub fn new(output: &'a mut Vec<u8>) -> Self {
        Self { output, separator: b'{' }
    }

    /// Adds a string or a number. `key` is not escaped.
    #[inline(always)]
    pub fn field(&mut self, key: &'static str, value: impl Serialize) -> &mut Self {
        self.output.extend_from_slice(&[std::mem::replace(&mut self.separator, b','), b'"']);
        self.output.extend_from_slice(key.as_bytes());
        self.output.extend_from_slice(b"\":");
        // Strings and numbers always serialise, and a vector takes every write.
        _ = serde_json::to_writer(&mut *self.output, &value);
        self
    }
}

impl Drop for JsonObject<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.output.push(b'}');
    }
}
