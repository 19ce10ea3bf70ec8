//! Whole runs on the sample recipes.

use std::path::{Path, PathBuf};

use judou::{Model, Segmenter};
use judou_train::{Device, Error, Event, Outcome, Recipe, Result, Run, Study, load_model};

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../recipes/sample")
}

fn recipe(name: &str, overrides: &[&str]) -> Result<Recipe> {
    Recipe::read(
        &samples().join(format!("{name}.toml")),
        &overrides.iter().map(|&line| line.to_owned()).collect::<Vec<_>>(),
    )
}

fn run_in(output: &Path) -> Run {
    Run { data: samples(), output: output.to_owned(), restart: false, device: Device::Cpu }
}

fn last_score(outcome: &Outcome) -> f64 {
    outcome.history.last().expect("an evaluation").score
}

/// Scores on the training text show that a network can learn, and do not hang on a lucky guess.
fn assert_learns(name: &str, overrides: &[&str], device: Device) {
    let (folder, dev) = (
        tempfile::tempdir().expect("a folder"),
        format!("dev = [{{ files = '{name}.train.txt', marks_names = true }}]"),
    );
    let recipe = recipe(name, &[overrides, &[&dev, "training.evaluations = 2"]].concat())
        .expect("a good recipe");
    let outcome = Run { device, ..run_in(folder.path()) }.train(&recipe, |_| {}).expect("a run");
    assert!(last_score(&outcome) > 90.0, "{name} {overrides:?}: {outcome:?}");
    assert!(
        (last_score(&outcome) - outcome.float_score).abs() < 2.0,
        "int8 strays from float: {outcome:?}"
    );
    assert!(
        std::fs::read_to_string(folder.path().join("curves.svg"))
            .expect("a plot")
            .contains("training loss")
    );
}

#[test]
fn a_window_network_keeps_what_it_knows_as_a_lookup_one_with_more_rows() {
    let (first, second) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let own_text = "dev = [{ files = 'zh.train.txt', marks_names = true }]";
    let window = recipe("zh", &[own_text, "embedding.bigram.dropout = 0.8"]).unwrap();
    let window = run_in(first.path()).train(&window, |_| {}).unwrap();
    let changes = [
        own_text,
        &format!("from = {:?}", window.model),
        "network.family = 'lookup'\ntraining.epochs = 0",
        "[embedding]\ncharacter.width = 64\nwords_starting.width = 64\nwords_ending.width = 64",
        "embedding.bigram = { width = 32, bits = 14 }",
    ];
    let lookup = run_in(second.path()).train(&recipe("zh", &changes).unwrap(), |_| {}).unwrap();
    assert!(
        last_score(&lookup) > 95.0 && (last_score(&lookup) - lookup.float_score).abs() < 1.0,
        "{lookup:?}"
    );
}

#[test]
fn every_network_loss_and_start_learns() {
    let variants: [(&str, &[&str]); 10] = [
        ("zh", &[]),
        ("zh", &["network = { hidden = 0, tags = 'bmes', loss = 'crf' }"]),
        ("zh", &["network = { tags = 'bmes', loss = 'svm' }"]),
        ("zh", &["network = { family = 'recurrent', layers = 1, cells = 32 }"]),
        ("ko", &[]),
        (
            "ko",
            &[
                "network = { tags = 'bmes', loss = 'crf', dropout = 0.1 }",
                "pretraining = { method = 'kwse', epochs = 3 }",
            ],
        ),
        (
            "ko",
            &[
                "network.cell = 'gru'",
                "training.precision = 'f32'",
                "pretraining = { method = 'cbow', epochs = 3 }",
            ],
        ),
        ("lzh", &[]),
        ("lzh", &["embedding.written.width = 16", "fold.variants = { '學' = '学', '為' = '知' }"]),
        (
            "lzh",
            &[
                "network = { cell = 'hard_gru', tags = 'six', alpha = 0.5 }",
                "training = { optimiser = 'rmsprop', schedule = 'plateau' }",
                "pretraining = { method = 'language_model', epochs = 50 }",
            ],
        ),
    ];
    variants.into_iter().for_each(|(name, overrides)| assert_learns(name, overrides, Device::Cpu));
}

const RESEARCH: &str =
    "network = { family = 'research', layers = 1, cells = 16, hidden = 0, tags = 'bmes' }";

#[test]
fn every_research_network_learns() {
    for design in [
        "network = { windowed = true, dictionary = 'side_by_side', loss = 'crf' }",
        "network = { windowed = true, dictionary = 'hyper', loss = 'crf' }",
        "network.decoder = 'attention_and_own_state'",
    ] {
        assert_learns(
            "zh",
            &[RESEARCH, design, "training = { epochs = 40, learning_rate = 0.02 }"],
            Device::Cpu,
        );
    }
}

#[test]
fn a_research_model_gives_legal_words_that_do_not_depend_on_other_lines() {
    for design in
        ["network.decoder = 'attention'", "network = { windowed = true, dictionary = 'hyper' }"]
    {
        let folder = tempfile::tempdir().unwrap();
        let recipe =
            recipe("zh", &[RESEARCH, design, "training = { epochs = 2, evaluations = 1 }"])
                .unwrap();
        let path = run_in(folder.path()).train(&recipe, |_| {}).unwrap().model;
        assert!(matches!(Model::load(&path), Err(judou::Error::ResearchModel { .. })));
        let segmenter = Segmenter::new(load_model(&path).unwrap()).unwrap();
        let words = |text: &str| {
            segmenter.segment(text).iter().map(|token| token.text.to_owned()).collect::<Vec<_>>()
        };
        let (mut random, characters) =
            (fastrand::Rng::with_seed(4), ['我', '们', '公', '园', '𠮷', 'a', '1', '。']);
        let line = |length| (0..length).map(|_| random.choice(characters).unwrap()).collect();
        let lines: Vec<String> = [1, 2, 3, 9, 40, 500].map(line).into();
        let together = words(&lines.join("\n"));
        assert_eq!(together.concat(), lines.concat());
        assert_eq!(together, lines.iter().flat_map(|line| words(line)).collect::<Vec<_>>());
    }
}

#[test]
fn a_run_from_a_model_starts_where_that_model_is() {
    let variants: [(&str, &[&str]); 4] = [
        ("zh", &[]),
        ("ko", &["network = { tags = 'bmes', loss = 'crf' }"]),
        ("lzh", &[]),
        ("zh", &[RESEARCH]),
    ];
    for (name, overrides) in variants {
        let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let dev = format!("dev = [{{ files = '{name}.train.txt' }}]\ntraining.evaluations = 1");
        let train = |folder: &Path, more: &[&str]| {
            run_in(folder).train(&recipe(name, &[overrides, &[&dev], more].concat())?, |_| {})
        };
        let start = train(first.path(), &[]).unwrap();
        let from = format!("from = '{}'", start.model.display());
        let same =
            train(second.path(), &[&from, "training = { epochs = 0, divergence = 0.2, l2 = 0.1 }"])
                .unwrap();
        assert!(
            last_score(&start) > 90.0 && (last_score(&start) - last_score(&same)).abs() < 1.0,
            "{start:?} {same:?}"
        );
        let other =
            train(&second.path().join("other"), &[&from, "network.hidden = 48"]).unwrap_err();
        assert!(other.to_string().ends_with("its network is not that of the recipe"), "{other}");
    }
}

#[cfg(feature = "gpu")]
#[test]
fn both_families_learn_on_a_gpu() {
    assert_learns("zh", &[], Device::Gpu(None));
    assert_learns(
        "ko",
        &[
            "network.layers = 1",
            "training = { run_length = 8, runs = 64, epochs = 100, learning_rate = 0.03 }",
        ],
        Device::Gpu(None),
    );
}

#[test]
fn only_the_known_gaps_of_partial_lines_teach() {
    let folder = tempfile::tempdir().unwrap();
    let lines = [
        r#"{"text": "甲乙丙丁", "gaps": {"1": " "}}"#,
        r#"{"text": "甲乙丙丁", "gaps": {"2": "", "3": ""}}"#,
    ];
    std::fs::write(
        folder.path().join("a.jsonl"),
        lines.map(|line| format!("{line}\n")).concat().repeat(20),
    )
    .unwrap();
    std::fs::write(folder.path().join("dev.txt"), "甲 乙丙丁").unwrap();
    let recipe =
        recipe("zh", &["train = [{ files = 'a.jsonl' }]", "dev = [{ files = 'dev.txt' }]"])
            .unwrap();
    let outcome = Run { data: folder.path().to_owned(), ..run_in(folder.path()) }
        .train(&recipe, |_| {})
        .unwrap();
    let tokens = Segmenter::new(Model::load(outcome.model).unwrap())
        .unwrap()
        .confidence(true)
        .segment("甲乙丙丁");
    assert_eq!(
        tokens.iter().map(|token| (token.text, token.confidence > Some(0.95))).collect::<Vec<_>>(),
        [("甲", true), ("乙丙丁", true)]
    );
}

#[test]
fn a_stopped_run_resumes_to_the_same_files() {
    let recipe = recipe("ko", &["training.epochs = 40", "network.dropout = 0.1"]).unwrap();
    let [whole, stopped] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    run_in(whole.path()).train(&recipe, |_| {}).unwrap();
    let mut steps = 0;
    let stop_midway = |event: Event<'_>| {
        steps += usize::from(matches!(event, Event::Stepped));
        if steps == 23 {
            std::panic::resume_unwind(Box::new("killed"));
        }
    };
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(
            || run_in(stopped.path()).train(&recipe, stop_midway)
        ))
        .is_err()
    );
    let mut resumed_at = 0;
    let note_start = |event: Event<'_>| {
        if let Event::Started { step, .. } = event {
            resumed_at = step;
        }
    };
    run_in(stopped.path()).train(&recipe, note_start).unwrap();
    assert!((1..23).contains(&resumed_at));
    for file in ["model.safetensors", "checkpoint.safetensors", "curves.svg"] {
        assert!(
            std::fs::read(whole.path().join(file)).unwrap()
                == std::fs::read(stopped.path().join(file)).unwrap(),
            "{file}"
        );
    }
}

#[test]
fn another_runs_checkpoint_is_not_overwritten_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let train = |epochs: &str, restart| {
        Run { restart, ..run_in(folder.path()) }.train(&recipe("zh", &[epochs])?, |_| {})
    };
    train("training.epochs = 1", false).unwrap();
    assert!(matches!(train("training.epochs = 2", false), Err(Error::OtherRun { .. })));
    train("training.epochs = 2", true).unwrap();
}

#[test]
fn a_bad_recipe_names_what_is_wrong() {
    let faults = [
        ("training.epoch = 3", "unknown field `epoch`"),
        ("embedding.bigram.width = 20", "multiple of 16"),
        ("embedding.bigram.bits = 60", "at most"),
        ("network.layers = 2", "the others have none"),
        ("name = '../x'", "`name`"),
    ];
    for (line, reason) in faults {
        let message = recipe("zh", &[line]).unwrap_err().to_string();
        assert!(message.contains("zh.toml") && message.contains(reason), "{message}");
    }
}

#[test]
fn every_recipe_and_study_in_the_repository_is_valid() {
    let root = samples().join("../..").display().to_string();
    let paths: Vec<PathBuf> = ["recipes", "models"]
        .iter()
        .flat_map(|folder| glob::glob(&format!("{root}/{folder}/*/*.toml")).unwrap())
        .flatten()
        .collect();
    assert!(paths.len() >= 12);
    for path in paths {
        if path.ends_with("study.toml") {
            Study::read(&path).map(drop)
        } else {
            Recipe::read(&path, &[]).map(drop)
        }
        .unwrap();
    }
}

#[test]
fn a_study_gives_a_row_for_each_decoder_and_sub_model() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["lzh.toml", "lzh.train.txt", "lzh.dev.txt"] {
        std::fs::copy(samples().join(file), folder.path().join(file)).unwrap();
    }
    std::fs::write(folder.path().join("index.tsv"), "file\tfirst_line\tlast_line\tera\nlzh.train.txt\t1\t6\tearly\nlzh.train.txt\t7\t12\tlate\n").unwrap();
    let study = r#"
        name = "test"
        job = "punctuate"
        test = [{ files = "lzh.train.txt" }]
        row = [
            { name = "HMM|", recipe = "lzh.toml", hmm = true },
            { name = "GRU", recipe = "lzh.toml", decoders = true, sub_models = ["era"], set = [
                "network.tags = 'six'", "training.evaluations = 1", "train = [{ files = 'lzh.train.txt', index = 'index.tsv' }]",
            ] },
        ]"#;
    std::fs::write(folder.path().join("study.toml"), study).unwrap();
    let run = Run { data: folder.path().to_owned(), ..run_in(&folder.path().join("out")) };
    let table = Study::read(&folder.path().join("study.toml")).unwrap().run(&run, |_| {}).unwrap();
    let rows: Vec<&str> = table.lines().skip(2).collect();
    assert!(
        rows.len() == 8
            && rows[0].starts_with(r"| HMM\| |")
            && rows[7].contains("2 sub-models by era"),
        "{table}"
    );
    let f1 = |row: &str| row.rsplit('|').nth(1).unwrap().trim().parse::<f64>().unwrap();
    assert!(rows.iter().all(|row| f1(row) > 60.0), "{table}");
    assert!(run.output.join("sweeps.svg").exists());
}

#[test]
fn a_row_starts_from_an_earlier_one_and_keeps_the_folder_out_of_its_card() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(samples().join("lzh.toml"), folder.path().join("lzh.toml")).unwrap();
    let study = r#"
        name = "test"
        job = "punctuate"
        test = [{ files = "lzh.dev.txt" }]
        row = [
            { name = "first", recipe = "lzh.toml", set = ["training.epochs = 1"] },
            { name = "second", recipe = "lzh.toml", set = ["training.epochs = 1"], from = "first" },
        ]"#;
    std::fs::write(folder.path().join("study.toml"), study).unwrap();
    let run = run_in(&folder.path().join("private"));
    Study::read(&folder.path().join("study.toml")).unwrap().run(&run, |_| {}).unwrap();
    let model = load_model(run.output.join("2/model.safetensors")).unwrap();
    let recipe = &model.card().recipe;
    assert!(recipe.contains("model.safetensors") && !recipe.contains("private"), "{recipe}");
}

#[test]
fn a_selection_that_no_book_has_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let index = folder.path().join("index.tsv");
    std::fs::write(&index, "file\tfirst_line\tlast_line\tera\nlzh.train.txt\t1\t6\tearly\n")
        .unwrap();
    for (selection, slip) in [
        ("except = { era = ['eraly'] }", "era = \"eraly\""),
        ("only = { age = ['early'] }", "age = \"early\""),
    ] {
        let train =
            format!("train = [{{ files = 'lzh.train.txt', index = {index:?}, {selection} }}]");
        let error =
            run_in(folder.path()).train(&recipe("lzh", &[&train]).unwrap(), |_| {}).unwrap_err();
        assert!(error.to_string().contains(&format!("no book has {slip}")), "{error}");
    }
}

#[test]
fn a_window_over_tags_does_not_see_the_line_before() {
    let folder = tempfile::tempdir().unwrap();
    let recipe =
        recipe("zh", &["network = { tags = 'bmes', loss = 'crf' }", "training.epochs = 3"])
            .unwrap();
    let model = Model::load(run_in(folder.path()).train(&recipe, |_| {}).unwrap().model).unwrap();
    let segmenter = Segmenter::new(model).unwrap().confidence(true);
    let last_line = |text| {
        segmenter
            .segment(text)
            .iter()
            .rev()
            .take(2)
            .map(|token| token.confidence)
            .collect::<Vec<_>>()
    };
    assert_eq!(last_line("学生\n我们去公园"), last_line("我们去公园"));
}
