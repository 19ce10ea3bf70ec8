//! Folding: the map from characters to the symbols that a network knows.

use std::collections::HashMap;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::kind::Kind;
use crate::Result;
use crate::model::archive::{Archive, ArchiveWriter, Tensor};
use crate::network::features::Feature;

/// A folded character's number in a model's alphabet.
pub type Symbol = u16;
/// Stands for what lies beyond the text, and for whitespace. No feature looks across it.
pub const EDGE: Symbol = 0;
/// Stands for every character that the model has not learnt.
pub const UNKNOWN: Symbol = 1;

const TENSOR: &str = "alphabet";
const BASES: &str = "alphabet.bases";
/// Nothing past the ideographic planes is worth a symbol.
const LAST: char = '\u{3FFFF}';

/// Which differences between characters a network does not see.
#[derive(Clone, Debug, Default)]
pub struct Folding {
    /// Full-width, half-width and other compatibility forms become their plain form.
    pub width: bool,
    /// Capitals become small letters.
    pub case: bool,
    /// Every digit becomes 0.
    pub digits: bool,
    /// Further replacements, such as traditional to simplified.
    pub variants: HashMap<char, char>,
    /// Whether a variant also keeps a symbol of its own: 雲 is 云, but only ever means a cloud.
    pub keeps_variants: bool,
}

impl Folding {
    /// The character that the network sees in place of `character`.
    pub fn fold(&self, character: char) -> char {
        let written = self.written(character);
        self.variants.get(&written).copied().unwrap_or(written)
    }

    /// The same, but for the variants.
    pub fn written(&self, mut character: char) -> char {
        if self.width {
            character = only(std::iter::once(character).nfkc())
                // ① and ² are not digits of the number beside them.
                .filter(|plain| !plain.is_ascii_digit() || ('０'..='９').contains(&character))
                .unwrap_or(character);
        }
        if self.case {
            character = only(character.to_lowercase()).unwrap_or(character);
        }
        if self.digits && character.is_ascii_digit() {
            character = '0';
        }
        character
    }
}

fn only(mut characters: impl Iterator<Item = char>) -> Option<char> {
    characters.next().filter(|_| characters.next().is_none())
}

/// Every character's symbol, with the folding already applied.
#[derive(Clone)]
pub struct Alphabet {
    symbols: Tensor<Symbol>,
    /// Where variants keep their own symbols: the one that each symbol folds to.
    bases: Option<Tensor<Symbol>>,
    size: usize,
    /// For each 16-bit code: the symbol of its unit and, if it is common, its kind.
    common: Arc<[(Symbol, Option<Kind>)]>,
}

impl Alphabet {
    /// Gives a symbol to each of the `known` folded characters, in order, while symbols last.
    pub fn new(folding: &Folding, known: &[char]) -> Self {
        let numbers: HashMap<char, Symbol> =
            known.iter().copied().zip(UNKNOWN + 1..=Symbol::MAX).collect();
        let base = |character: char| *numbers.get(&folding.fold(character)).unwrap_or(&UNKNOWN);
        let symbol = |character: char| {
            let own = numbers.get(&folding.written(character)).filter(|_| folding.keeps_variants);
            own.copied().unwrap_or_else(|| base(character))
        };
        let bases: Vec<Symbol> = [EDGE, UNKNOWN]
            .into_iter()
            .chain(known[..numbers.len()].iter().copied().map(base))
            .collect();
        let size = bases.len();
        Self::of(table_of(symbol), folding.keeps_variants.then(|| Tensor::copy_of(&bases)), size)
    }

    fn of(symbols: Tensor<Symbol>, bases: Option<Tensor<Symbol>>, size: usize) -> Self {
        let common = (0..=u16::MAX).map(|code| {
            let kind = Kind::of_code(code);
            let symbol = symbols.get(usize::from(code)).copied().unwrap_or(UNKNOWN);
            (seen_as(symbol, kind.unwrap_or(Kind::Plain)), kind)
        });
        Self { common: common.collect(), symbols, bases, size }
    }

    /// This alphabet with a further symbol for each of the `wanted` folded characters that has none.
    pub fn extended(&self, folding: &Folding, wanted: &[char]) -> Self {
        let symbol_of = self.lookup();
        let missing = wanted.iter().copied().filter(|&character| symbol_of(character) == UNKNOWN);
        let free = (self.size..).map_while(|symbol| Symbol::try_from(symbol).ok());
        let numbers: HashMap<char, Symbol> = missing.zip(free).collect();
        let symbol = |character: char| match symbol_of(character) {
            UNKNOWN => *numbers.get(&folding.fold(character)).unwrap_or(&UNKNOWN),
            known => known,
        };
        let size = self.size + numbers.len();
        let with_new = |bases: &[Symbol]| {
            let new = (self.size..size).map(|symbol| symbol as Symbol);
            Tensor::copy_of(&bases.iter().copied().chain(new).collect::<Vec<_>>())
        };
        Self::of(table_of(symbol), self.bases().map(with_new), size)
    }

    /// The alphabet of a model file.
    pub fn read(archive: &Archive) -> Result<Self> {
        let (symbols, [_]) = archive.tensor(TENSOR)?;
        let size = archive.rows(Feature::Character.tensor_name());
        let bases = archive
            .has(BASES)
            .then(|| archive.tensor(BASES).map(|(bases, [_])| bases))
            .transpose()?;
        let fits = |symbols: &[Symbol]| {
            usize::from(symbols.iter().copied().fold(UNKNOWN, Symbol::max)) < size
        };
        let keeps_edges =
            |bases: &[Symbol]| bases.iter().rposition(|&base| base == EDGE) == Some(0);
        let are_sound = bases
            .as_deref()
            .is_none_or(|bases| bases.len() == size && fits(bases) && keeps_edges(bases));
        archive.require(fits(&symbols) && are_sound, "the alphabet does not fit the network")?;
        Ok(Self::of(symbols, bases, size))
    }

    /// Adds the alphabet to a model file.
    pub fn write(&self, writer: &mut ArchiveWriter) {
        writer.add(TENSOR, &[self.symbols.len()], &self.symbols);
        self.bases.iter().for_each(|bases| writer.add(BASES, &[bases.len()], bases));
    }

    /// The number of symbols, [`EDGE`] and [`UNKNOWN`] included.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The symbol that each folds to, unless every symbol is its own.
    pub fn bases(&self) -> Option<&[Symbol]> {
        self.bases.as_deref()
    }

    /// A function from characters to symbols that is cheap to call in a loop.
    #[inline(always)]
    pub fn lookup(&self) -> impl Fn(char) -> Symbol + '_ {
        let symbols: &[Symbol] = &self.symbols;
        move |character| symbols.get(character as usize).copied().unwrap_or(UNKNOWN)
    }

    #[inline(always)]
    pub(super) fn common(&self) -> &[(Symbol, Option<Kind>)] {
        &self.common[..=u16::MAX.into()]
    }
}

/// Whitespace is an edge, and nothing else is, whatever a model file says.
#[inline(always)]
pub(super) fn seen_as(symbol: Symbol, kind: Kind) -> Symbol {
    if kind == Kind::Space { EDGE } else { UNKNOWN.max(symbol) }
}

/// The symbol of each code point, up to the last one that is known.
fn table_of(symbol: impl Fn(char) -> Symbol) -> Tensor<Symbol> {
    let codes = 0..=u32::from(LAST);
    let mut symbols: Vec<Symbol> =
        codes.map(|code| char::from_u32(code).map_or(UNKNOWN, &symbol)).collect();
    let used = symbols.iter().rposition(|&symbol| symbol != UNKNOWN);
    symbols.truncate(used.unwrap_or(0) + 1);
    Tensor::copy_of(&symbols)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folded_characters_share_a_symbol() {
        let variants = HashMap::from([('國', '国')]);
        let folding =
            Folding { width: true, case: true, digits: true, variants, keeps_variants: false };
        let alphabet = Alphabet::new(&folding, &['a', '0', '国']);
        let symbols: Vec<_> = "aAＡ07７国國①𠮷".chars().map(alphabet.lookup()).collect();
        assert_eq!(symbols, [2, 2, 2, 3, 3, 3, 4, 4, UNKNOWN, UNKNOWN]);
        assert_eq!(alphabet.size(), 5);

        let extended = alphabet.extended(&folding, &['国', 'b', '𠮷']);
        let symbols: Vec<_> = "a國bＢ𠮷c".chars().map(extended.lookup()).collect();
        assert_eq!((symbols, extended.size()), (vec![2, 4, 5, 5, 6, UNKNOWN], 7));
    }
}
