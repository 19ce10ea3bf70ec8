//! The standard parts the bound noun 것 from the verb before it, also where it is contracted:
//! 그럴 겁니다, 할 거야. Writers often do not, so the training text leaves the network in doubt.

use unicode_normalization::char::decompose_canonical;

use super::bare::Bare;
use crate::text::kind::Kind;

/// Added to the log odds of a space. The network still overrules it in 즐겁다.
const PULL: f32 = 2.5;
/// The ending ㄹ, as the last jamo of a syllable.
const PROSPECTIVE: char = '\u{11AF}';

pub(super) fn pull_apart(text: &str, bare: &mut Bare) {
    let Bare { units, margins, .. } = bare;
    // 거, 것 and 겁, or the first jamo of their decomposed forms.
    let may_be_noun =
        |&gap: &usize| matches!(units.first_character(text, gap), '거' | '것' | '겁' | '\u{1100}');
    for gap in
        units.inner().filter(may_be_noun).filter(|&gap| units.kinds[gap - 1] == Kind::Syllable)
    {
        let jamo = |unit: usize| {
            let (mut jamo, mut count) = (['\0'; 3], 0);
            for character in text[units.bytes(unit..unit + 1)].trim_end().chars() {
                decompose_canonical(character, |part| {
                    jamo[count.min(2)] = part;
                    count += 1;
                });
            }
            jamo
        };
        if jamo(gap - 1)[2] == PROSPECTIVE
            && matches!(jamo(gap), ['\u{1100}', '\u{1165}', '\0' | '\u{11BA}' | '\u{11B8}'])
        {
            margins[gap] += PULL;
        }
    }
}
