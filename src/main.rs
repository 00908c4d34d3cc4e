use std::process::ExitCode;

use pantagruel::Session;

fn main() -> ExitCode {
    Session::new(std::env::args_os()).run(Session::obey)
}
