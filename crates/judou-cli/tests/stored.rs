//! Files that releases have written, in `stored/FORMAT/KIND`. They are never made again.

mod common;

use std::fs;
use std::path::Path;

use common::{folder_with, output, run};

#[test]
fn stored_models_give_what_they_gave_and_checkpoints_resume() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for (kind, job) in [
        ("1/window", "segment"),
        ("1/lstm-crf", "space"),
        ("1/gru", "punctuate"),
        ("1/research", "segment"),
        ("2/lookup", "segment"),
    ] {
        let read = |name: &str| fs::read(stored.join(kind).join(name)).unwrap();
        let (model, checkpoint) = (read("model.safetensors"), read("checkpoint.safetensors"));
        let folder = folder_with(&[("model", &model), ("checkpoint.safetensors", &checkpoint)]);
        let found = output(folder.path(), &format!("{job} --model model"), read("input.txt"));
        assert_eq!(found.as_bytes(), read("output.txt"), "{kind}");

        let recipe = stored.join(kind).join("recipe.toml");
        let resumed = run(folder.path(), &format!("train {} --output .", recipe.display()), "");
        let log = String::from_utf8_lossy(&resumed.stderr);
        assert!(resumed.status.success() && log.contains("resuming"), "{kind}: {log}");
    }
}
