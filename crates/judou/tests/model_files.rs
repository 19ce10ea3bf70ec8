//! A damaged model file is an error, never a crash.

use judou::{Error, Job, Model, Punctuator, Segmenter, Spacer};

fn shipped(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../models/{name}/model.safetensors", env!("CARGO_MANIFEST_DIR")))
        .expect("a shipped model")
}

fn header_end(bytes: &[u8]) -> usize {
    8 + u64::from_le_bytes(*bytes.first_chunk().expect("a length")) as usize
}

/// Makes the checksum right again, as a careless tool or a hostile author would.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn each_embedded_model_is_intact_and_has_its_recipe_and_card_beside_it() {
    for name in Model::embedded_names() {
        let card = Model::from_bytes(&shipped(name)).unwrap().card().clone();
        let beside = |file: &str| {
            std::fs::read_to_string(format!(
                "{}/../../models/{name}/{file}",
                env!("CARGO_MANIFEST_DIR")
            ))
            .unwrap()
        };
        assert_eq!(&card, Model::load(name).unwrap().card());
        assert_eq!(
            (beside("recipe.toml"), beside("README.md")),
            (card.recipe.clone(), card.to_string())
        );
    }
}

#[test]
fn any_cut_or_changed_byte_is_reported() {
    let (bytes, mut random) = (shipped("zh"), fastrand::Rng::with_seed(7));
    let places: Vec<usize> = (0..40)
        .map(|round| random.usize(..if round % 2 == 0 { header_end(&bytes) } else { bytes.len() }))
        .collect();
    for place in places.into_iter().chain([0, 7, 8, bytes.len() - 1]) {
        let mut changed = bytes.clone();
        changed[place] ^= 1 << random.u8(..8);
        for damaged in [&changed[..], &bytes[..place]] {
            assert!(
                matches!(Model::from_bytes(damaged), Err(Error::Damaged { .. })),
                "byte {place}"
            );
        }
    }
}

#[test]
fn a_wrong_file_with_a_right_checksum_is_refused_or_harmless() {
    let (text, mut random) =
        ("子曰學而時習之，我们喜欢音乐 나는학교에간다 𠮷", fastrand::Rng::with_seed(8));
    for name in ["zh", "ko", "lzh"] {
        let (bytes, mut refused) = (shipped(name), 0);
        let digits: Vec<usize> =
            (8..header_end(&bytes)).filter(|&place| bytes[place].is_ascii_digit()).collect();
        for round in 0..20 {
            let mut changed = bytes.clone();
            if round % 2 == 0 {
                changed[digits[random.usize(..digits.len())]] = b'0' + random.u8(..10);
            } else {
                let start = random
                    .usize(header_end(&bytes)..bytes.len() - 9000)
                    .max(bytes.len() - round * 50_000);
                random.fill(&mut changed[start..][..9000]);
            }
            let Ok(model) = Model::from_bytes(&sealed(changed)) else {
                refused += 1;
                continue;
            };
            let output = match model.card().job {
                Job::Segment => Segmenter::new(model)
                    .unwrap()
                    .segment(text)
                    .iter()
                    .map(|token| token.text)
                    .collect(),
                Job::Space => Spacer::new(model).unwrap().space(text),
                Job::Punctuate => Punctuator::new(model).unwrap().punctuate(text),
            };
            assert!(
                output
                    .chars()
                    .filter(|character| character.is_alphabetic())
                    .eq(text.chars().filter(|character| character.is_alphabetic()))
            );
        }
        assert!(refused > 0);
    }
}

#[test]
fn a_later_format_an_unknown_name_and_another_job_are_named() {
    let mut bytes = shipped("zh");
    let version = bytes.windows(10).position(|window| window == br#"format\":2"#).unwrap() + 9;
    bytes[version] = b'9';
    assert_eq!(
        Model::from_bytes(&sealed(bytes)).unwrap_err().to_string(),
        "model: format version 9 needs a newer judou"
    );
    assert!(
        Model::load("zh-tw")
            .unwrap_err()
            .to_string()
            .ends_with("(embedded: zh, zh-accurate, ko, lzh)")
    );
    assert_eq!(
        Spacer::new(Model::load("zh").unwrap()).unwrap_err().to_string(),
        "this is a model for `segment`, not for `space`"
    );
}
