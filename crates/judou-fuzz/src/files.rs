//! Dictionaries, corpora, vectors and books. An input is a byte of options, then the file.

use judou::{Book, Encoding, Entry, Job, Layout, TextReader};
use judou_train::Vectors;
use judou_train::corpus::{Corpus, Format, Reading};
use judou_train::eval::Scores;

use crate::jobs::{assert_only_added, check, small_tool};
use crate::{file_of, pick};

const JOBS: [Job; 3] = [Job::Segment, Job::Space, Job::Punctuate];

fn encoding(options: u8) -> Encoding {
    pick(&["utf-8", "gb18030", "big5", "euc-kr"], options >> 6).parse().expect("a label")
}

fn numbered(files: &[&str]) -> Vec<Vec<u8>> {
    files.iter().zip(0..).map(|(file, options)| [&[options], file.as_bytes()].concat()).collect()
}

pub(crate) fn dictionary_seeds() -> Vec<Vec<u8>> {
    numbered(&[
        "云杉 5 n\nBlue Harbor\n和服 0\n",
        "\u{FEFF}서울 대학교\t3\tnr\r\n",
        "漢書\rWeb 2.0 1.5",
    ])
}

pub(crate) fn dictionary(input: &[u8]) {
    let &[options, ref file @ ..] = input else { return };
    let Ok(entries) = Entry::read_all(TextReader::new("words", file, encoding(options))) else {
        return;
    };
    // Adapted models store their terms in this form.
    for entry in &entries {
        assert_eq!(Entry::parse(&entry.to_string()), Ok(Some(entry.clone())));
    }
    let text: String = entries.iter().map(|entry| &entry.word[..]).collect();
    let tool = small_tool(*pick(&JOBS, options)).user_words(entries);
    check(&tool.expect("what parses is a user word"), &text);
}

pub(crate) fn corpus_seeds() -> Vec<Vec<u8>> {
    numbered(&[
        "王\t小明 喜欢 音乐\n\n子曰：“學而。”\n",
        "나는 학교에 간다\n",
        "19980101-01-001-001/m 王/nr 小明/nr [中央/n 电台/n]nt 。/w\n",
        "音\tB\n乐\tE\n好 S\n\n",
        "# text = 나는.\n1-2\t나는\t_\t_\t_\t_\t_\t_\t_\t_\n1\t나\t_\t_\t_\t_\t0\t_\t_\tSpaceAfter=No\n2\t는\t_\t_\t_\t_\t1\t_\t_\t_\n",
        "{\"text\": \"南京市 长江\", \"gaps\": {\"2\": \"\", \"3\": \" \"}}\n{\"text\": \"曰學\", \"gaps\": {\"1\": \"：“\"}}\n",
    ])
}

pub(crate) fn corpus(input: &[u8]) {
    let &[options, ref file @ ..] = input else { return };
    let stated = [Format::Plain, Format::Tagged, Format::Bmes, Format::Conllu, Format::Jsonl];
    let format = stated.get(usize::from(options & 7).wrapping_sub(1)).copied();
    let (job, marks_names) = (*pick(&JOBS, options >> 3 & 3), options & 32 != 0);
    let reading = Reading { job, format, encoding: encoding(options), marks_names };
    let Ok(corpus) = Corpus::read(file_of(file, ".txt").path(), reading) else { return };
    for line in &corpus.lines {
        assert_eq!(line.labels.len(), line.text.chars().count() + 1);
        assert!(line.words(marks_names).is_none_or(|words| words.concat() == line.text));
    }
    _ = Scores::of_tool(&small_tool(job), &corpus, Default::default());
}

pub(crate) fn vectors_seeds() -> Vec<Vec<u8>> {
    numbered(&[
        "2 2\n東 0.5 -1\n西 1e3 0\n",
        "2 1\n東 \0\0\0?\n西 \0\0\0@\n",
        "東 1 2 3\n西 4 5 6\n",
    ])
}

pub(crate) fn vectors(input: &[u8]) {
    let &[options, ref bytes @ ..] = input else { return };
    let file = file_of(bytes, pick::<&str>(&[".txt", ".bin", ".glove"], options));
    let Ok(vectors) = Vectors::read(file.path()) else { return };
    assert_eq!(vectors.values.len(), vectors.words.len() * vectors.width);
    assert!(vectors.neighbours(&vectors.words[0], 3).is_some_and(|found| found.len() <= 3));
}

pub(crate) fn book_seeds() -> Vec<Vec<u8>> {
    numbered(&[
        "#+TITLE: 學\n** 學而\n<pb:KR1_1-1a>¶\n學而不(不思則/無得)¶\n(罔思/則殆)思&KR3467;[泳-永+貢]¶\t思\n:zhu:\n學\n:END:\n不學<md:K>則殆¶\n",
        "<?xml version=\"1.0\" encoding=\"utf-8\"?><TEI><text><body><head>學</head><p>學而<lb/>思<note>則殆</note><app><lem>罔</lem><rdg>網</rdg></app><g ref=\"#a\">思</g>&#x7F54;&amp;<![CDATA[不學]]><!-- 殆 --></p><l>曰</l></body></text></TEI>",
        "學而不思則\r\n罔思而不學\r\n則殆\r\n\r\n\u{3000}溫故而知新",
    ])
}

pub(crate) fn book(input: &[u8]) {
    let &[options, ref file @ ..] = input else { return };
    let layout = *pick(&[Layout::Kanripo, Layout::Tei, Layout::Wrapped], options & 3);
    let Ok(book) = Book::read("book", file, layout, encoding(options)) else { return };
    let punctuator = small_tool(Job::Punctuate).punctuator().expect("a punctuator");
    let additions = book.additions(&punctuator.threshold(0.05), 1);
    _ = book.write(&additions, true);
    let Ok(written) = book.write(&additions, false) else { return };
    let marked = match layout {
        Layout::Wrapped => String::from_utf8(written).expect("UTF-8"),
        _ => Book::read("marked", &written[..], layout, encoding(options))
            .expect("still a book")
            .text()
            .to_owned(),
    };
    assert_only_added(book.text(), &marked, Job::Punctuate);
}
