//! The `judou` binary. The Python package starts the same command.

fn main() -> std::process::ExitCode {
    judou_cli::run(std::env::args_os()).into()
}
