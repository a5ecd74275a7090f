//! The `drillmaster` command.

fn main() -> std::process::ExitCode {
    drillmaster::unsupported::main(std::env::args_os()).into()
}
