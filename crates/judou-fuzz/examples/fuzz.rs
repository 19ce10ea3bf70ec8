//! Runs the target that `JUDOU_FUZZ` names under libFuzzer, with the corpus in the working folder.

#![no_main]
#![allow(missing_docs)]

use std::sync::LazyLock;

use judou_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("JUDOU_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("JUDOU_FUZZ names a target")
});

fn write_seeds() {
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        std::fs::write(format!("seed-{number}"), seed).expect("a writable folder");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
