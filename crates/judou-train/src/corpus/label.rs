//! What is known about one gap.

use std::ops::Range;

use judou::Job;
use judou::internals::{Gap, GapClass, Group, MARKS, given_row, is_break};

/// The classes that a gap may have, one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Label(pub(crate) u32);

impl Label {
    /// Any class will do, so the gap teaches nothing.
    pub const UNKNOWN: Self = Self(u32::MAX);

    pub(crate) fn allows(self, class: usize) -> bool {
        self.0 >> class & 1 == 1
    }

    /// The place among `classes` of the one that is allowed, if only one is.
    pub(crate) fn only_among(self, classes: Range<usize>) -> Option<usize> {
        let allowed = self.0 >> classes.start & ((1 << classes.len()) - 1);
        allowed.is_power_of_two().then(|| allowed.trailing_zeros() as usize)
    }

    /// Whether words part here, if that is known.
    pub(crate) fn is_boundary(self, split_names: bool) -> Option<bool> {
        let answers =
            [(GapClass::Inside, false), (GapClass::Boundary, true), (GapClass::Name, split_names)];
        answers.into_iter().find(|&(class, _)| self == class.into()).map(|(_, answer)| answer)
    }
}

impl From<GapClass> for Label {
    fn from(class: GapClass) -> Self {
        Self(1 << class as u32)
    }
}

/// The labels of punctuation, which have classes in several groups.
impl Label {
    /// The group's class, if only one is allowed.
    pub(crate) fn only(self, group: Group) -> Option<usize> {
        self.only_among(group.classes())
    }

    pub(crate) fn with_only(self, group: Group, class: usize) -> Self {
        Self(
            self.0 & !bits(group)
                | 1 << (group.classes().start + class).min(group.classes().end - 1),
        )
    }

    pub(crate) fn with_any(self, group: Group) -> Self {
        Self(self.0 | bits(group))
    }

    pub(crate) fn mark(self) -> Option<char> {
        Some(MARKS[self.only(Group::Mark)?.checked_sub(1)?])
    }

    /// What the network would be told if the gap's marks stood in the input.
    pub(crate) fn as_given(self) -> u8 {
        given_row(Group::ALL.into_iter().filter_map(|group| Some((group, self.only(group)?))))
    }

    /// What is left for a tag set to learn: whether there is a boundary, or a break.
    pub(crate) fn for_tags(self, job: Job) -> Self {
        let allows = |is_boundary: bool| match job {
            Job::Punctuate => Group::Mark.classes().any(|class| {
                self.allows(class) && (class > 0 && is_break(MARKS[class - 1])) == is_boundary
            }),
            _ => self.is_boundary(false).is_none_or(|known| known == is_boundary),
        };
        match (allows(false), allows(true)) {
            (true, false) => GapClass::Inside.into(),
            (false, true) => GapClass::Boundary.into(),
            _ => Self::UNKNOWN,
        }
    }
}

fn bits(group: Group) -> u32 {
    (1 << group.classes().end) - (1 << group.classes().start)
}

impl From<Gap> for Label {
    fn from(gap: Gap) -> Self {
        gap.classes()
            .into_iter()
            .fold(Self::UNKNOWN, |label, (group, class)| label.with_only(group, class))
    }
}
