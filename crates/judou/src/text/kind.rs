//! The few classes of character that the rules tell apart.

use unicode_script::{Script, UnicodeScript};

/// The class of a unit. It is a fact of Unicode, the same for every model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Han characters, punctuation and symbols: only the network knows their boundaries.
    Plain,
    /// Hangul and kana.
    Syllable,
    /// A letter of any alphabet.
    Letter,
    /// A decimal digit, of either width.
    Digit,
    /// Whitespace.
    Space,
    /// Emoji, control characters and invisible ones: never part of a word.
    Loner,
}

/// Covers nearly all of real text with one look-up and no branch.
static COMMON: [Option<Kind>; 0x10000] = {
    let mut kinds = [None; 0x10000];
    let mut code = 0;
    while code < kinds.len() {
        kinds[code] = match code {
            0x09..=0x0D | 0x20 | 0xA0 | 0x3000 => Some(Kind::Space),
            0x30..=0x39 | 0xFF10..=0xFF19 => Some(Kind::Digit),
            0x41..=0x5A | 0x61..=0x7A | 0xFF21..=0xFF3A | 0xFF41..=0xFF5A => Some(Kind::Letter),
            0xAC00..=0xD7A3 => Some(Kind::Syllable),
            0x21..=0x7E | 0xB7 | 0x2010..=0x2027 | 0x3001..=0x301F => Some(Kind::Plain),
            0x3400..=0x9FFF | 0xFF01..=0xFF5E => Some(Kind::Plain),
            _ => None,
        };
        code += 1;
    }
    kinds
};

impl Kind {
    /// The kind of a common character. No two of these share a grapheme, but for CR LF.
    #[inline(always)]
    pub(crate) fn of_common(character: char) -> Option<Self> {
        Self::of_code(u16::try_from(character).ok()?)
    }

    #[inline(always)]
    pub(super) fn of_code(code: u16) -> Option<Self> {
        COMMON[usize::from(code)]
    }

    /// The kind of any grapheme cluster.
    pub(crate) fn of_grapheme(grapheme: &str) -> Self {
        const EMOJI_STYLE: char = '\u{FE0F}';
        const KEYCAP: char = '\u{20E3}';
        let Some(base) = grapheme.chars().find(|character| !character.is_whitespace()) else {
            return Self::Space;
        };
        if grapheme.contains([EMOJI_STYLE, KEYCAP]) || grapheme.contains(char::is_whitespace) {
            return Self::Loner;
        }
        Self::of_common(base).unwrap_or_else(|| Self::of_rare(base))
    }

    fn of_rare(character: char) -> Self {
        match (character, character.script()) {
            ('ー' | 'ｰ', _) | (_, Script::Hangul | Script::Hiragana | Script::Katakana) => {
                Self::Syllable
            }
            ('Ⓐ'..='ⓩ', _) | (_, Script::Han) => Self::Plain,
            ('\u{200B}'..='\u{206F}', _) if !('‰'..='⁞').contains(&character) => Self::Loner,
            ('\u{2300}'..='\u{23FF}' | '\u{2600}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}', _)
            | ('\u{1F000}'..='\u{1FAFF}' | '\u{FEFF}' | '\u{FFFD}', _) => Self::Loner,
            _ if character.is_control() => Self::Loner,
            _ if character.is_alphabetic() => Self::Letter,
            // ① and ½ belong to no script, unlike the Arabic or Thai digits.
            (_, script) if character.is_numeric() && script != Script::Common => Self::Letter,
            _ => Self::Plain,
        }
    }

    /// Whether this is a letter or digit that is neither Han, Hangul nor kana.
    #[inline(always)]
    pub(crate) fn is_alphanumeric(self) -> bool {
        matches!(self, Self::Letter | Self::Digit)
    }
}

#[cfg(test)]
mod tests {
    use unicode_segmentation::UnicodeSegmentation;

    use super::*;

    #[test]
    fn common_characters_never_share_a_grapheme() {
        for character in ('\0'..='\u{FFFF}').filter(|&c| Kind::of_common(c).is_some()) {
            let text = format!("{character}{character}가{character}中{character}a");
            assert_eq!(text.graphemes(true).count(), 7, "{character:?}");
            assert_eq!(Kind::of_common(character) == Some(Kind::Space), character.is_whitespace());
        }
    }

    #[test]
    fn rare_characters_get_their_kinds() {
        let cases = [
            ("𩽾", Kind::Plain),
            ("①", Kind::Plain),
            ("‰", Kind::Plain),
            ("葛\u{E0100}", Kind::Plain),
            ("e\u{301}", Kind::Letter),
            ("ж", Kind::Letter),
            ("カ", Kind::Syllable),
            ("\u{2003}", Kind::Space),
            ("1\u{FE0F}\u{20E3}", Kind::Loner),
            ("🇨🇳", Kind::Loner),
            ("\u{200B}", Kind::Loner),
            (" \u{301}", Kind::Loner),
        ];
        for (grapheme, kind) in cases {
            assert_eq!(Kind::of_grapheme(grapheme), kind, "{grapheme:?}");
        }
    }
}
