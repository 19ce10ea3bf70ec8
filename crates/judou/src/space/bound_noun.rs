//! The standard parts the bound noun 것 from the verb before it, also where it is contracted:
//! 그럴 겁니다, 할 거야. Writers often do not, so the training text leaves the network in doubt.

use unicode_normalization::char::decompose_canonical;

use super::bare::Bare;
use crate::text::kind::Kind;

/// Added to the log odds of a space. The network still overrules it in 즐겁다 and 날것.
const PULL: f32 = 1.5;
/// The ending ㄹ, as the last jamo of a syllable.
const PROSPECTIVE: char = '\u{11AF}';

pub(super) fn pull_apart(text: &str, bare: &mut Bare) {
    let Bare { units, margins, .. } = bare;
    for gap in units.inner().filter(|&gap| units.kinds[gap - 1..=gap] == [Kind::Syllable; 2]) {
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
        // 거, 것 and 겁.
        if matches!(jamo(gap), ['\u{1100}', '\u{1165}', '\0' | '\u{11BA}' | '\u{11B8}'])
            && jamo(gap - 1)[2] == PROSPECTIVE
        {
            margins[gap] += PULL;
        }
    }
}
