//! The `drillmaster` command.

fn main() -> std::process::ExitCode {
    drillmaster::cli::main(std::env::args_os()).into()
}
