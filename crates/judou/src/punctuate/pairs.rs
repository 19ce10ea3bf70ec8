//! Chooses the quotation and title marks of a line: the best path through the states of what is
//! open, which starts and ends with nothing open. So the added pairs always balance and nest.

use super::bare::Given;
use crate::marks::{Gap, Group};
use crate::network::Scores;

/// A quotation, and one inside it.
const DEEPEST: u8 = 2;
const STATES: usize = 2 * (DEEPEST as usize + 1);

/// Added to the log odds of each quotation mark. The network is rarely sure of the very place where
/// a quotation ends, so without it most would be left out.
const QUOTE_BONUS: f32 = 0.5;
/// The same for title marks.
const TITLE_BONUS: f32 = 0.5;
/// The weight of the network's opinion on whether a gap lies in a quotation. Neighbouring gaps
/// repeat each other's evidence, so each counts little.
const DEPTH_WEIGHT: f32 = 0.05;

/// The cost of going against a person's decision. It is finite, since theirs need not balance.
const OVERRULING: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq)]
struct State {
    depth: u8,
    in_title: bool,
}

impl State {
    const CLOSED: Self = Self { depth: 0, in_title: false };

    fn all() -> impl Iterator<Item = Self> {
        (0..=DEEPEST).flat_map(|depth| [false, true].map(|in_title| Self { depth, in_title }))
    }

    fn index(self) -> usize {
        2 * usize::from(self.depth) + usize::from(self.in_title)
    }
}

/// What the marks of the input, and the breaks, leave free at a gap.
#[derive(Clone, Copy)]
struct Freedom {
    quotes: bool,
    titles: bool,
    /// Whether a quotation, and whether a title, may be open across the gap.
    within_quote: bool,
    within_title: bool,
}

/// Fills in the paired marks of `gaps`, the first of which is gap `first` of `scores`.
pub(super) fn choose(scores: &Scores, first: usize, given: &[Given], gaps: &mut [Gap]) {
    let mut best = [f32::NEG_INFINITY; STATES];
    best[State::CLOSED.index()] = 0.0;
    let mut choices: Vec<[(State, Gap); STATES]> = Vec::with_capacity(gaps.len());
    for ((freedom, given), gap) in freedoms(given, gaps).into_iter().zip(given).zip(first..) {
        let [of_closed, of_opened, of_depth] = [Group::Closed, Group::Opened, Group::Depth]
            .map(|group| log_odds::<{ DEEPEST as usize + 1 }>(scores, group, gap));
        let of_title: [f32; 4] = log_odds(scores, Group::Title, gap);
        let mut next = [f32::NEG_INFINITY; STATES];
        let mut choice = [(State::CLOSED, Gap::default()); STATES];
        for from in State::all().filter(|from| best[from.index()] > f32::NEG_INFINITY) {
            for_each_move(
                from,
                freedom,
                #[inline(always)]
                |marks, to| {
                    let (closed, opened) = (usize::from(marks.closed), usize::from(marks.opened));
                    let (closes, opens) =
                        (usize::from(marks.closes_title), usize::from(marks.opens_title));
                    let overrules =
                        given.settled.is_some_and(|settled| Gap { mark: None, ..settled } != marks);
                    let total = best[from.index()] - if overrules { OVERRULING } else { 0.0 }
                        + of_closed[closed]
                        + of_opened[opened]
                        + QUOTE_BONUS * (closed + opened) as f32
                        + of_title[closes + 2 * opens]
                        + TITLE_BONUS * (closes + opens) as f32
                        + DEPTH_WEIGHT * of_depth[usize::from(to.depth)];
                    if total > next[to.index()] {
                        (next[to.index()], choice[to.index()]) = (total, (from, marks));
                    }
                },
            );
        }
        best = next;
        choices.push(choice);
    }
    let mut state = State::CLOSED;
    for (gap, choice) in gaps.iter_mut().zip(choices).rev() {
        let marks;
        (state, marks) = choice[state.index()];
        *gap = Gap { mark: gap.mark, ..marks };
    }
}

/// Those of each of a group's classes against its first.
#[inline(always)]
fn log_odds<const CLASSES: usize>(scores: &Scores, group: Group, gap: usize) -> [f32; CLASSES] {
    let score = |class: usize| scores.class(group.classes().start + class)[gap];
    std::array::from_fn(|class| score(class) - score(0))
}

/// Within a gap a title ends first, then quotations end, then they start, then a title does.
#[inline(always)]
fn for_each_move(from: State, freedom: Freedom, mut visit: impl FnMut(Gap, State)) {
    if (from.depth == 0 || freedom.within_quote) && (!from.in_title || freedom.within_title) {
        visit(Gap::default(), from);
    }
    if from.in_title && !freedom.titles {
        return;
    }
    let most = |room: u8| if freedom.quotes { room } else { 0 };
    for closed in 0..=most(from.depth) {
        let kept = from.depth - closed;
        for opened in (0..=most(DEEPEST - kept)).filter(|_| kept == 0 || freedom.within_quote) {
            for opens_title in [false, true].into_iter().filter(|&opens| !opens || freedom.titles) {
                let marks =
                    Gap { mark: None, closed, opened, closes_title: from.in_title, opens_title };
                if marks != Gap::default() {
                    visit(marks, State { depth: kept + opened, in_title: opens_title });
                }
            }
        }
    }
}

/// An added pair never crosses a given one: a quotation can only enclose a bracket or title whole.
fn freedoms(given: &[Given], gaps: &[Gap]) -> Vec<Freedom> {
    // Whoever put one quotation mark in a line has seen to the others.
    let adds_quotes = !given.iter().any(|given| given.has_quote);
    let mut open = 0_usize;
    let freedom = |(given, gap): (&Given, &Gap)| {
        let is_stray = usize::from(given.closes) > open;
        open = open.saturating_sub(given.closes.into()) + usize::from(given.opens);
        let is_free = open == 0 && !given.has_paired_mark() && !given.is_sealed;
        let has_mark = gap.mark.is_some() || given.marks.mark.is_some();
        Freedom {
            quotes: is_free && adds_quotes,
            titles: is_free,
            within_quote: !is_stray,
            within_title: !has_mark && !given.has_paired_mark(),
        }
    };
    given.iter().zip(gaps).map(freedom).collect()
}
