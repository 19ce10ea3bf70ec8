//! What a `punctuate` network scores at each gap: several groups of classes, each summing to one.

use std::ops::Range;

/// The marks that part the text, in the order of their classes. Class 0 is no mark.
pub const MARKS: [char; 7] = ['，', '。', '；', '：', '？', '！', '、'];

/// A set of classes of which a gap has exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// No mark, or one of [`MARKS`].
    Mark,
    /// The quotations that end here: 0, 1 or 2.
    Closed,
    /// The quotations that start here: 0, 1 or 2.
    Opened,
    /// 1 if a title ends here, plus 2 if one starts.
    Title,
    /// The quotations that are open after the gap: 0, 1 or 2.
    Depth,
}

impl Group {
    /// Every group, in the order of their classes.
    pub const ALL: [Self; 5] = [Self::Mark, Self::Closed, Self::Opened, Self::Title, Self::Depth];

    /// The group's classes among all those of a gap.
    pub const fn classes(self) -> Range<usize> {
        match self {
            Self::Mark => 0..8,
            Self::Closed => 8..11,
            Self::Opened => 11..14,
            Self::Title => 14..18,
            Self::Depth => 18..21,
        }
    }
}

/// Whether a mark ends a sentence or a clause. 、 only parts the items of a list.
pub fn is_break(mark: char) -> bool {
    mark != '、' && MARKS.contains(&mark)
}

/// The punctuation that stands in one gap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gap {
    /// One of [`MARKS`].
    pub mark: Option<char>,
    /// The quotations that end here.
    pub closed: u8,
    /// The quotations that start here.
    pub opened: u8,
    /// Whether a title ends here.
    pub closes_title: bool,
    /// Whether a title starts here.
    pub opens_title: bool,
}

impl Gap {
    /// Adds `character` to the gap if it is a mark, and says whether it was.
    #[inline]
    pub fn take(&mut self, character: char) -> bool {
        match character {
            '“' | '‘' | '「' | '『' => self.opened = self.opened.saturating_add(1),
            '”' | '’' | '」' | '』' => self.closed = self.closed.saturating_add(1),
            '《' | '〈' => self.opens_title = true,
            '》' | '〉' => self.closes_title = true,
            '（' | '）' => {}
            _ if MARKS.contains(&character) => _ = self.mark.get_or_insert(character),
            _ => return false,
        }
        true
    }

    /// The gap's class in each group but [`Group::Depth`], which the gaps before it decide.
    pub fn classes(self) -> [(Group, usize); 4] {
        let mark =
            MARKS.iter().position(|&mark| Some(mark) == self.mark).map_or(0, |index| index + 1);
        let title = usize::from(self.closes_title) + 2 * usize::from(self.opens_title);
        [
            (Group::Mark, mark),
            (Group::Closed, self.closed.min(2).into()),
            (Group::Opened, self.opened.min(2).into()),
            (Group::Title, title),
        ]
    }
}

/// What the network is told of a given gap, from its class in each group: a row of an embedding.
pub fn given_row(classes: impl IntoIterator<Item = (Group, usize)>) -> u8 {
    let bits = |(group, class): (Group, usize)| match group {
        Group::Mark => class,
        Group::Closed => class.min(1) << 3,
        Group::Opened => class.min(1) << 4,
        Group::Title => class << 5,
        Group::Depth => 0,
    };
    classes.into_iter().map(bits).sum::<usize>() as u8
}
