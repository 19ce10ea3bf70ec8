//! `discover`, word vectors, the merge correction and `distance`.

mod common;

use common::{folder_with, output, run};
use serde_json::Value;

/// A coined word in many places, among ordinary sentences that repeat too.
fn posts() -> String {
    let starts = ["大家都喜欢", "昨天我看见", "这里没有", "他想购买", "听说", "朋友推荐"];
    let ends = ["，真好。", "以后很高兴。", "已经三年了。", "和咖啡。", "！"];
    let mut text = String::new();
    for (start, end) in starts.iter().cycle().zip(ends.iter().cycle()).take(30) {
        for thing in ["云吸猫", "音乐", "电影", "足球", "汽车", "水果", "手机", "鲜花"]
        {
            text += &format!("{start}{thing}{end}\n");
        }
    }
    text + &"今天天气很好。\n".repeat(30_000)
}

#[test]
fn a_discovered_word_stays_whole_as_a_dictionary_and_in_a_model() {
    let folder = folder_with(&[("posts.txt", posts().as_bytes())]);
    let has_word = |options: &str| {
        output(folder.path(), &format!("segment {options}"), "我们需要云吸猫").contains("云吸猫")
    };
    assert!(!has_word(""));
    let found = output(folder.path(), "discover posts.txt", "");
    assert!(found.lines().any(|line| line == "云吸猫 30") && !found.contains("音乐"), "{found}");
    std::fs::write(folder.path().join("words.txt"), found).unwrap();
    assert!(has_word("--dict words.txt"));
    assert!(
        run(folder.path(), "adapt --from zh --raw posts.txt --output new", "").status.success()
    );
    assert!(has_word("--model new"));

    let json = output(folder.path(), "discover --json", posts());
    let entry: Value =
        serde_json::from_str(json.lines().find(|line| line.contains("\"云吸猫\"")).unwrap())
            .unwrap();
    assert_eq!(entry["example"], "大家都喜欢云吸猫，真好。");
    assert_eq!(output(folder.path(), "discover", ""), "");
}

#[test]
fn merging_goes_left_to_right_with_the_normalised_sum() {
    // 路 is at 40° from 一, too far on its own, but at 30° from the sum of 一 and 带.
    let vectors = "5 2\n一 1 0\n带 1.879 0.684\n路 0.766 0.643\n好 -1 0\n。 1 0\n";
    let folder = folder_with(&[("v.txt", vectors.as_bytes())]);
    let merged = |options: &str, text: &str| {
        output(folder.path(), &format!("segment --merge v.txt {options}"), text)
    };
    assert_eq!(
        merged("--segmented", "一 带\t路 好 一 路 未知 一 。\r\n带\n一"),
        "一带路 好 一 路 未知 一 。\r\n带\n一"
    );
    assert_eq!(merged("--segmented --merge-threshold 0.9", "一 带 路"), "一带 路");
    assert_eq!(merged("", "一 带"), "一 带");
    assert_eq!(merged("--segmented", "好 好"), "好 好");
    let long = "一 带 好 ".repeat(20_000);
    assert_eq!(merged("--segmented", &long).replace(' ', ""), long.replace(' ', ""));
}

#[test]
fn glove_vectors_follow_company_or_likeness_in_every_format() {
    let mut random = fastrand::Rng::with_seed(1);
    let phrases = ["甲 乙", "去 北京 玩", "去 上海 玩", "吃 苹果 吧", "吃 香蕉 吧", "丙 丁"];
    let text: String =
        (0..3000).map(|_| format!("{}\n", phrases[random.usize(..phrases.len())])).collect();
    let folder = folder_with(&[]);
    for (options, file, word, nearest) in [
        ("", "v.txt", "甲", "乙"),
        ("", "v.bin", "丙", "丁"),
        ("--standard --window 1", "v.glove", "北京", "上海"),
    ] {
        output(
            folder.path(),
            &format!("vectors glove --epochs 200 --output {file} {options}"),
            &text,
        );
        let found =
            output(folder.path(), &format!("vectors neighbours {file} {word} --count 3"), "");
        assert!(
            found.contains(&format!("{nearest}\t0.")) || found.contains(&format!("{nearest}\t1.")),
            "{file}: {found}"
        );
    }
}

#[test]
fn vector_files_are_compressed_as_their_names_say() {
    let folder = folder_with(&[]);
    let neighbours = |file: &str| {
        output(folder.path(), &format!("vectors glove --min-count 1 -o {file}"), "甲 乙 丙\n");
        output(folder.path(), &format!("vectors neighbours {file} 甲"), "")
    };
    let plain = neighbours("v.bin");
    for (file, signature) in [
        ("v.bin.gz", &b"\x1F\x8B"[..]),
        ("v.bin.bz2", b"BZh"),
        ("v.bin.xz", b"\xFD7zXZ"),
        ("v.bin.zst", b"\x28\xB5\x2F\xFD"),
    ] {
        assert_eq!(neighbours(file), plain);
        assert!(std::fs::read(folder.path().join(file)).unwrap().starts_with(signature), "{file}");
    }
}

#[test]
fn vector_files_are_read_as_gensim_writes_them() {
    let floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
    let binary =
        [&b"2 2\na "[..], &floats([1.0, 0.0]), "乙 ".as_bytes(), &floats([3.0, 4.0])].concat();
    let folder = folder_with(&[
        ("v.bin", &binary),
        ("cut.bin", &binary[..binary.len() - 1]),
        ("v.txt", "a 1.0 0e-05 \n乙 3 4\n".as_bytes()),
        ("cut.txt", b"3 2\na 1 0\n"),
    ]);
    for file in ["v.bin", "v.txt"] {
        assert_eq!(
            output(folder.path(), &format!("vectors neighbours {file} a"), ""),
            "乙\t0.600\n"
        );
    }
    for file in ["cut.bin", "cut.txt"] {
        let done = run(folder.path(), &format!("vectors neighbours {file} a"), "");
        assert!(
            done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains(file)
        );
    }
}

#[test]
fn the_distance_equals_that_worked_out_by_hand() {
    let folder = folder_with(&[("a", "甲甲 甲".as_bytes()), ("b", "乙乙乙".as_bytes())]);
    let figure = |files: &str| {
        serde_json::from_str::<Value>(&output(
            folder.path(),
            &format!("distance --json {files}"),
            "",
        ))
        .unwrap()["mean"]
            .as_f64()
            .unwrap()
    };
    // With n of one n-gram and none of the other, the shares are (n + ½) and ½ in n + 1.
    let expected = [3.0_f64, 2.0, 1.0].map(|n| n / (n + 1.0) * (2.0 * n + 1.0).ln());
    assert!((figure("a b") - expected.iter().sum::<f64>() / 3.0).abs() < 1e-9);
    assert_eq!(figure("a a"), 0.0);
}
