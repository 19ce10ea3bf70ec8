//! The alphabet and the lexicon of a new model, from its training text and word lists.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use judou::Encoding;
use judou::internals::{Alphabet, EDGE, Folding, Lexicon, Symbol, UNKNOWN, Usage, WORD_LENGTHS};
use rustc_hash::FxHashMap;

use super::Stream;
use crate::corpus::Corpus;
use crate::recipe::{Fold, LexiconSources};
use crate::{Result, files};

pub(crate) fn folding(fold: &Fold, keeps_variants: bool, folder: &Path) -> Result<Folding> {
    let mut variants = match &fold.variants_file {
        Some(file) => read_variants(&folder.join(file))?,
        None => HashMap::new(),
    };
    variants.extend(&fold.variants);
    Ok(Folding {
        width: fold.width,
        case: fold.case,
        digits: fold.digits,
        variants,
        keeps_variants,
    })
}

/// The folded characters from the commonest down, which keeps the hot rows of a table together.
pub(crate) fn characters<'a>(
    fold: &Fold,
    folding: &Folding,
    corpora: impl Iterator<Item = &'a Corpus>,
) -> Vec<char> {
    let mut written = FxHashMap::<char, usize>::default();
    for character in corpora.flat_map(|corpus| &corpus.lines).flat_map(|line| line.text.chars()) {
        *written.entry(character).or_default() += 1;
    }
    let mut counts = FxHashMap::<char, usize>::default();
    for (character, count) in written {
        *counts.entry(folding.fold(character)).or_default() += count;
        if folding.keeps_variants && folding.written(character) != folding.fold(character) {
            *counts.entry(folding.written(character)).or_default() += count;
        }
    }
    let mut known: Vec<char> =
        counts.keys().copied().filter(|character| counts[character] >= fold.min_count).collect();
    known.sort_by_key(|&character| (Reverse(counts[&character]), character));
    known.truncate(fold.max_characters.unwrap_or(usize::MAX));
    known
}

/// Lines of a character and what it folds to. Where several are offered, the first counts.
fn read_variants(path: &Path) -> Result<HashMap<char, char>> {
    let mut variants = HashMap::new();
    files::open_text(path, Encoding::default())?.for_each_line(|line| {
        let mut fields = line.split_whitespace().map(str::parse::<char>);
        match (fields.next(), fields.next()) {
            (None, _) => {}
            (Some(Ok(from)), Some(Ok(to))) => _ = variants.insert(from, to),
            _ => return Err("expected a character and the one that it folds to".to_owned()),
        }
        Ok(())
    })?;
    Ok(variants)
}

/// How often an n-gram stands between two boundaries, as one word and as several.
#[derive(Default)]
struct Tally {
    is_listed: bool,
    whole: usize,
    split: usize,
    /// `whole` less `split`, each occurrence counted with the weight of its source.
    balance: f64,
}

/// The listed words and those of the training text, each with its use in that text.
pub(super) fn lexicon(
    sources: &LexiconSources,
    folder: &Path,
    alphabet: &Alphabet,
    streams: &[Stream],
) -> Result<Lexicon> {
    let mut listed: Vec<Vec<Symbol>> = Vec::new();
    for pattern in &sources.files {
        for path in files::matching(folder, pattern)? {
            files::open_text(&path, Encoding::default())?.for_each_line(|line| {
                let mut fields = line.split_whitespace();
                let (word, frequency) = (fields.next(), fields.next().map(str::parse::<u64>));
                if !matches!(frequency, Some(Ok(frequency)) if frequency < sources.min_frequency) {
                    listed.extend(word.map(|word| word.chars().map(alphabet.lookup()).collect()));
                }
                Ok(())
            })?;
        }
    }
    for pattern in &sources.terms {
        for path in files::matching(folder, pattern)? {
            let text = files::read_text(&path)?;
            let terms = text.split_whitespace().filter(|term| term.contains(char::is_alphabetic));
            let terms = terms.map(|term| term.chars().map(alphabet.lookup()).collect::<Vec<_>>());
            listed.extend(terms.filter(|term| term.len() <= sources.longest_term));
        }
    }
    let mut tallies: FxHashMap<&[Symbol], Tally> = listed
        .iter()
        .map(|word| (&word[..], Tally { is_listed: true, ..Tally::default() }))
        .collect();
    for stream in streams {
        for_each_phrase(stream, |phrase, words| {
            if words == 1 {
                let tally = tallies.entry(phrase).or_default();
                (tally.whole, tally.balance) = (tally.whole + 1, tally.balance + stream.weight);
            }
        });
    }
    for stream in streams {
        for_each_phrase(stream, |phrase, words| {
            if let Some(tally) = tallies.get_mut(phrase).filter(|_| words > 1) {
                (tally.split, tally.balance) = (tally.split + 1, tally.balance - stream.weight);
            }
        });
    }
    let usage = |tally: &Tally| match tally.balance > 0.0 {
        // A word seen once would vouch for itself, and the network would learn to trust it blindly.
        true if tally.whole >= sources.min_count => Some(Usage::Whole),
        false
            if tally.split >= sources.min_count
                && (tally.is_listed || tally.whole >= sources.min_count) =>
        {
            Some(Usage::Split)
        }
        _ => tally.is_listed.then_some(Usage::Listed),
    };
    let known = tallies.iter().filter(|(word, _)| !word.contains(&UNKNOWN));
    Ok(Lexicon::new(known.filter_map(|(&word, tally)| Some((word, usage(tally)?)))))
}

/// Visits each run of whole words that is as long as a lexicon word, with its number of words.
fn for_each_phrase<'a>(stream: &'a Stream, mut visit: impl FnMut(&'a [Symbol], usize)) {
    let (symbols, is_boundary) = (&stream.symbols, |gap: usize| stream.is_boundary(gap));
    for start in (1..symbols.len()).filter(|&start| is_boundary(start) == Some(true)) {
        let mut words = 0;
        for end in
            (start + 1..=start + WORD_LENGTHS.end()).take_while(|&end| symbols[end - 1] != EDGE)
        {
            let Some(ends_word) = is_boundary(end) else { break };
            words += usize::from(ends_word);
            if ends_word && WORD_LENGTHS.contains(&(end - start)) {
                visit(&symbols[start..end], words);
            }
        }
    }
}
