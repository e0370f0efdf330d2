//! The `tangentry` command.

fn main() -> std::process::ExitCode {
    tangentry::cli::run(std::env::args_os()).into()
}
