//! Wrapped text, Kanripo and TEI: read across the markup, and only ever inserted into.

use std::sync::LazyLock;

use judou::{Book, Encoding, Layout, Model, Punctuator, Result};

static BREAKS: LazyLock<Punctuator> = LazyLock::new(|| {
    Punctuator::new(Model::load("lzh").expect("embedded"))
        .expect("a punctuator")
        .breaks_only(true)
        .threshold(0.7)
});

fn punctuate_bytes(bytes: &[u8], layout: Layout, labels: bool) -> Result<Vec<u8>> {
    let book = Book::read("book", bytes, layout, Encoding::default())?;
    book.write(&book.additions(&BREAKS, 2), labels)
}

/// Takes the full stops out of `expected`, and checks that they come back.
fn assert_restores(expected: &str, layout: Layout) {
    let marked =
        punctuate_bytes(expected.replace('。', "").as_bytes(), layout, false).expect("a good book");
    assert_eq!(String::from_utf8_lossy(&marked), expected);
}

fn tei(body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<TEI><teiHeader><title>學而不思則罔</title></teiHeader>\n<text><body>{body}</body><back><p>思而不學則殆</p></back></text></TEI>\n"
    )
}

#[test]
fn wrapped_text_is_read_across_line_ends_but_not_paragraphs() {
    assert_restores(
        "學而不思則\r\n罔。思而不學\r\n則殆。溫故而\r\n知新。\r\n學而不思則\r\n罔。\r\n\r\n思而不學則殆。",
        Layout::Wrapped,
    );
    assert_restores("學而不\n思則罔。\n\u{3000}\u{3000}思而不學\n則殆。\n", Layout::Wrapped);
}

#[test]
fn kanripo_keeps_its_markup_and_its_notes_apart() {
    let file = "# -*- mode: mandoku-view -*-\n#+TITLE: 學而不思則罔\n** 學而不思則罔\n<pb:KR1h0004_SBCK_001-1a>¶\n學而不(不思則/無得)¶\n";
    let book = file.replace("(不思則/無得)¶\n", "(學而不/思則)¶\n(罔。思而不/學則殆。)思則罔。思而¶\t思而不學\n:zhu:\n學而不思則罔\n:END:\n<pb:KR1h0004_SBCK_001-1b>¶\n不學<md:KR1h0004_WYG_001-2a>則殆。¶\n");
    assert_eq!(Layout::of_file(book.as_bytes()), Some(Layout::Kanripo));
    assert_restores(&book, Layout::Kanripo);
}

#[test]
fn a_spelt_character_is_one_character() {
    assert_restores(
        "&KR3467;。\n\n學而不思則[泳-永+貢]。"
            .replace("&KR3467;。", "學而不思則&KR3467;。")
            .as_str(),
        Layout::Kanripo,
    );
    assert_restores(
        &tei(
            "<p>學而不思則<g ref=\"#CB1\">罔</g>。</p><p>學而不思則&#x7F54;。思而不學則<g/>。</p>",
        ),
        Layout::Tei,
    );
}

#[test]
fn tei_is_punctuated_in_its_running_text_only() {
    let body = "<cb:mulu>學而不思則罔</cb:mulu><head>學而不思則罔</head><p n=\"學而不思則罔\">學而不\n<lb/>思<note place=\"inline\">思而不學則殆。</note>則\
        <app><lem>罔</lem><rdg>網也</rdg></app>。思而<!-- 不學則殆 -->不學<hi><term>則殆</term></hi>。</p>";
    assert_eq!(Layout::of_file(tei(body).as_bytes()), Some(Layout::Tei));
    assert_restores(&tei(body), Layout::Tei);
}

#[test]
fn labelled_marks_are_elements_also_in_cdata() {
    let marked = punctuate_bytes(
        tei("<p>學而不思則罔</p><p><![CDATA[思而不學則殆]]></p>").as_bytes(),
        Layout::Tei,
        true,
    )
    .unwrap();
    let stop = "<pc resp=\"#judou\" cert=\"1.00\">。</pc>";
    assert_eq!(
        String::from_utf8(marked).unwrap(),
        tei(&format!("<p>學而不思則罔{stop}</p><p><![CDATA[思而不學則殆]]>{stop}<![CDATA[]]></p>"))
    );
}

#[test]
fn a_book_keeps_its_encoding_and_byte_order_mark() {
    let expected = tei("<p>學而不思則罔。思而不學則殆。</p>");
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{FEFF}{text}").into_bytes(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        // The comment holds the rarer of Big5's two codes for 十.
        |text| {
            [
                &encoding_rs::BIG5.encode(&text.replace("?>", " encoding=\"Big5\"?>")).0[..],
                b"<!--\xA2\xCC-->",
            ]
            .concat()
        },
    ];
    for save in savings {
        assert_eq!(
            punctuate_bytes(&save(&expected.replace('。', "")), Layout::Tei, false).unwrap(),
            save(&expected)
        );
    }
}

#[test]
fn malformed_xml_is_an_error_with_its_line() {
    for body in [
        "\n<p>學</q>",
        "\n<p a=1>學</p>",
        "\n<p>&unknown;</p>",
        "\n<p>a & b</p>",
        "\n<p>&#xD800;</p>",
    ] {
        let message =
            punctuate_bytes(tei(body).as_bytes(), Layout::Tei, false).unwrap_err().to_string();
        assert!(message.starts_with("book:4: malformed TEI"), "{message}");
    }
    for (file, reason) in [
        ("<TEI>\n<text><body>\n<p>學", "book:3: malformed TEI: <p> is never closed"),
        ("<html/>", "book:1: malformed TEI: there is no <body>"),
    ] {
        assert!(
            punctuate_bytes(file.as_bytes(), Layout::Tei, false)
                .unwrap_err()
                .to_string()
                .starts_with(reason)
        );
    }
}

#[test]
fn entities_are_neither_fetched_nor_expanded() {
    let entities: String =
        (1..30).map(|level| format!("<!ENTITY e{level} \"&e{0};&e{0};\">", level - 1)).collect();
    let doctype = format!(
        "?><!DOCTYPE TEI [<!ENTITY e0 \"學\">{entities}<!ENTITY file SYSTEM \"missing.txt\">]>"
    );
    assert_restores(
        &tei("<p>學而不思則&e29;。</p><p>學而不思則&file;。</p>").replace("?>", &doctype),
        Layout::Tei,
    );
}

#[test]
fn deep_nesting_needs_no_stack() {
    assert_restores(
        &tei(&format!("{}學而不思則罔。{}", "<div>".repeat(50_000), "</div>".repeat(50_000))),
        Layout::Tei,
    );
}

#[test]
fn a_second_byte_order_mark_in_tei_is_named() {
    let file = format!("\u{FEFF}\u{FEFF}{}", tei("<p>學而不思則罔</p>"));
    let message = punctuate_bytes(file.as_bytes(), Layout::Tei, false).unwrap_err().to_string();
    assert_eq!(message, "book:1: malformed TEI: the file starts with two byte order marks");
}
