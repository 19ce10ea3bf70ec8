//! The Kanseki Repository's Mandoku format.

use super::prose::Prose;
use super::wrapped::{lines, short_line_test};

/// What a line of text is made of, once page breaks and the like are passed over.
enum Item<'a> {
    Character(&'a str),
    /// `&KR3467;` or `[泳-永+貢]`.
    Spelt(&'a str),
}

pub(super) fn read(source: &str) -> Prose {
    // In half cells: a note is set in two columns of small type.
    let width = |line: &str| {
        items(line.trim_end())
            .map(|(_, in_note, _)| if in_note { 1 } else { 2 })
            .sum::<usize>()
            .div_ceil(2)
    };
    let is_short = short_line_test(text_lines(source).map(|(_, line)| width(line)));
    let (mut all, mut main, mut note) = (Prose::default(), Prose::default(), Prose::default());
    for (start, line) in text_lines(source) {
        for (offset, in_note, item) in items(line) {
            let prose = if in_note { &mut note } else { &mut main };
            match item {
                Item::Character(text) if text.trim().is_empty() => continue,
                Item::Character(text) => prose.push(text, start + offset),
                Item::Spelt(markup) => {
                    prose.push_spelt(None, start + offset..start + offset + markup.len())
                }
            }
            // A long note is closed and reopened at each line end, so only the main text ends one.
            if !in_note {
                note.end_paragraph(&mut all);
            }
        }
        if line.trim().is_empty() || is_short(width(line)) {
            main.end_paragraph(&mut all);
            note.end_paragraph(&mut all);
        }
    }
    main.end_paragraph(&mut all);
    note.end_paragraph(&mut all);
    all
}

/// The lines that hold text, up to their first tab. A heading comes as an empty line.
fn text_lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut in_drawer = false;
    lines(source).filter_map(move |(start, line)| {
        let bare = line.trim().trim_end_matches('¶');
        let name = bare.strip_circumfix(':', ':').filter(|name| name.is_ascii());
        if let Some(name) = name {
            in_drawer = !name.eq_ignore_ascii_case("END");
        }
        let text = line.split('\t').next().unwrap_or_default();
        let is_heading = line.starts_with('*') && line.trim_start_matches('*').starts_with(' ');
        let is_remark = text.trim().is_empty() && !line.trim().is_empty();
        (!(in_drawer || name.is_some() || line.starts_with('#') || is_remark))
            .then_some((start, if is_heading { "" } else { text }))
    })
}

/// Each item of a line, with its offset and whether it is in a note.
fn items(line: &str) -> impl Iterator<Item = (usize, bool, Item<'_>)> {
    /// No tag or spelling is longer, and looking no further keeps the time linear.
    const LONGEST_MARKUP: usize = 200;
    let (mut offset, mut in_note) = (0, false);
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &line[offset..]);
            let first = rest.chars().next()?;
            let through = |end: char| {
                rest[..rest.floor_char_boundary(LONGEST_MARKUP)]
                    .find(end)
                    .map(|last| &rest[..=last])
            };
            let markup = match first {
                '<' => through('>').filter(|tag| tag.contains(':')),
                '&' => through(';').filter(|entity| entity.is_ascii()),
                '[' => through(']').filter(|parts| parts.contains(['+', '-', '*', '/', '@', '?'])),
                _ => None,
            };
            offset += markup.map_or(first.len_utf8(), str::len);
            match (first, markup) {
                ('<', Some(_)) | ('¶', _) => {}
                (_, Some(markup)) => return Some((start, in_note, Item::Spelt(markup))),
                ('(' | ')', _) => in_note = first == '(',
                ('/', _) if in_note => {}
                _ => return Some((start, in_note, Item::Character(&line[start..offset]))),
            }
        }
    })
}
