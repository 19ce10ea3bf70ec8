//! The marks that are added, and putting them into a text.

/// The shape of the quotation marks that are added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quotes {
    /// “ ” and ‘ ’.
    #[default]
    Curly,
    /// 「 」 and 『 』.
    Corner,
}

impl Quotes {
    pub(super) fn pair(self, depth: usize) -> [char; 2] {
        match self {
            Self::Curly => [['“', '”'], ['‘', '’']][depth % 2],
            Self::Corner => [['「', '」'], ['『', '』']][depth % 2],
        }
    }
}

/// A mark to put into a text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Addition {
    /// The mark.
    pub mark: char,
    /// The bytes of the original text that stand before it.
    pub byte: usize,
    /// The same in characters (code points).
    pub character: usize,
    /// The probability of a break at this place. For 、 it is that of any mark.
    pub break_confidence: f32,
    /// The probability of this very mark.
    pub mark_confidence: f32,
}

impl Addition {
    /// Whether the mark belongs to the text after it.
    pub fn opens(&self) -> bool {
        matches!(self.mark, '“' | '‘' | '「' | '『' | '《')
    }
}

/// `text` with marks put in. Their places must be in order, and be those of this text.
pub fn insert(text: &str, additions: &[Addition]) -> String {
    let mut marked = String::with_capacity(
        text.len() + additions.iter().map(|addition| addition.mark.len_utf8()).sum::<usize>(),
    );
    let mut copied = 0;
    for addition in additions {
        marked.push_str(&text[std::mem::replace(&mut copied, addition.byte)..addition.byte]);
        marked.push(addition.mark);
    }
    marked + &text[copied..]
}
