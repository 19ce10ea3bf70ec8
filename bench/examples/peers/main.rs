//! judou, jieba-rs and vaporetto in one run, with accuracy beside speed.
//!
//!     peers CORPORA JUDOU      CORPORA holds zh/; JUDOU is the release binary

mod tools;

use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use judou_bench::{Corpora, race};

use crate::tools::Tool;

const TOOLS: [&str; 3] = ["judou", "jieba-rs", "vaporetto"];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let vaporetto_model = std::env::current_exe()?.with_file_name("vaporetto.model");
    match &arguments[..] {
        [flag, tool] if flag == "--filter" => Tool::load(tool, &vaporetto_model)?.filter(),
        [corpora, judou] => {
            let bench = Bench {
                corpora: Corpora(Path::new(corpora).join("zh")),
                judou: judou.into(),
                scratch: tempfile::tempdir()?,
            };
            if !vaporetto_model.exists() {
                eprintln!("training vaporetto, once");
                tools::train_vaporetto(&bench.corpora, &vaporetto_model)?;
            }
            bench.accuracy()?;
            let raw = bench.corpora.raw()?;
            println!(
                "\n| millions of characters a second | {} | judou / jieba-rs |\n|---|--:|--:|--:|--:|",
                TOOLS.join(" | ")
            );
            library_speed(&raw, &vaporetto_model)?;
            bench.process_speed(&raw)
        }
        _ => bail!("usage: judou-bench CORPORA JUDOU"),
    }
}

fn print_speeds(name: &str, characters: usize, seconds: &[f64]) {
    let speeds: Vec<String> = seconds[..TOOLS.len()]
        .iter()
        .map(|seconds| format!("{:.1}", characters as f64 / seconds / 1e6))
        .collect();
    println!("| {name} | {} | {:.2} |", speeds.join(" | "), seconds[1] / seconds[0]);
}

fn library_speed(raw: &str, vaporetto_model: &Path) -> Result<()> {
    let tools: Vec<Tool> =
        TOOLS.iter().map(|name| Tool::load(name, vaporetto_model)).collect::<Result<_>>()?;
    let characters: Vec<char> = raw.chars().filter(|&character| character != '\n').collect();
    let cut =
        |length: usize| characters.chunks(length).map(String::from_iter).collect::<Vec<String>>();
    let as_they_are = raw.lines().map(str::to_owned).collect();
    for (name, lines) in [
        ("lines of 10 characters", cut(10)),
        ("lines as they are", as_they_are),
        ("lines of 100,000 characters", cut(100_000)),
    ] {
        let seconds = race(tools.len(), |tool| {
            tools[tool].for_each_word(lines.iter(), |word| _ = black_box(word));
            Ok(())
        })?;
        print_speeds(&format!("library, {name}"), characters.len(), &seconds);
    }
    Ok(())
}

struct Bench {
    corpora: Corpora,
    judou: PathBuf,
    scratch: tempfile::TempDir,
}

impl Bench {
    fn file(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.path().join(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Runs a tool as a whole process. `options` are judou's.
    fn filter(
        &self,
        tool: &str,
        options: &[&str],
        input: &Path,
        output: impl Into<Stdio>,
    ) -> Result<()> {
        let mut command = Command::new(if tool == "judou" {
            self.judou.clone()
        } else {
            std::env::current_exe()?
        });
        if tool == "judou" {
            command.arg("segment").args(options)
        } else {
            command.args(["--filter", tool])
        };
        ensure!(
            command.stdin(File::open(input)?).stdout(output).status()?.success(),
            "{tool} failed"
        );
        Ok(())
    }

    fn accuracy(&self) -> Result<()> {
        println!("| word F1 | {} |\n|---|--:|--:|--:|", TOOLS.join(" | "));
        let (sets, found, mut totals) =
            (self.corpora.test_sets()?, self.scratch.path().join("found"), [0.0; 3]);
        for set in &sets {
            let gold = format!("{set}/test");
            let input = self.file(
                "bare",
                &self
                    .corpora
                    .read(&gold)?
                    .replace(|character: char| character != '\n' && character.is_whitespace(), ""),
            )?;
            print!("| {set} |");
            for (tool, total) in TOOLS.iter().zip(&mut totals) {
                self.filter(
                    tool,
                    if set == "pku" { &["--split-names"] } else { &[] },
                    &input,
                    File::create(&found)?,
                )?;
                let scores = Command::new(&self.judou)
                    .args(["eval", "--json"])
                    .arg(self.corpora.path(&gold))
                    .arg(&found)
                    .stderr(Stdio::inherit())
                    .output()?;
                let f1 = serde_json::from_slice::<serde_json::Value>(&scores.stdout)?["f1"]
                    .as_f64()
                    .context("no F1")?;
                *total += f1;
                print!(" {f1:.2} |");
            }
            println!();
        }
        println!(
            "| mean | {} |",
            totals.map(|total| format!("{:.2}", total / sets.len() as f64)).join(" | ")
        );
        Ok(())
    }

    fn process_speed(&self, raw: &str) -> Result<()> {
        let (input, characters) = (self.file("raw", &raw.repeat(5))?, 5 * raw.chars().count());
        let mut runs: Vec<(&str, Vec<&str>)> =
            TOOLS.iter().map(|&tool| (tool, vec!["--threads", "1"])).collect();
        runs.push(("judou", vec!["--threads", "2"]));
        if judou::Kernel::available().skip(1).any(|kernel| kernel.to_string() == "avx2") {
            runs.push(("judou", vec!["--threads", "1", "--kernel", "avx2"]));
        }
        let seconds =
            race(runs.len(), |run| self.filter(runs[run].0, &runs[run].1, &input, Stdio::null()))?;
        print_speeds("process, one thread", characters, &seconds);
        for ((_, options), own) in runs.iter().zip(&seconds).skip(TOOLS.len()) {
            println!(
                "| process, `{}` | {:.1} | | | {:.2} |",
                options.join(" "),
                characters as f64 / own / 1e6,
                seconds[1] / own
            );
        }
        let line = self.file("line", "南京市长江大桥\n")?;
        let seconds =
            race(TOOLS.len(), |tool| self.filter(TOOLS[tool], &[], &line, Stdio::null()))?;
        let times: Vec<String> =
            seconds.iter().map(|seconds| format!("{:.1}", seconds * 1e3)).collect();
        println!(
            "| milliseconds to the first line | {} | {:.3} |",
            times.join(" | "),
            seconds[0] / seconds[1]
        );
        Ok(())
    }
}
