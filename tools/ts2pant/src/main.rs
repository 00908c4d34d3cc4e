//! The `ts2pant` command.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use pant_ir::Status;
use pantagruel::Session;
use ts2pant::{Numeric, QualifyingChecker, TranslationOptions, Untranslatable};

#[derive(Parser)]
#[command(version, about)]
struct Ts2PantFlags {
    /// A TypeScript file
    file: PathBuf,

    /// A function in it, or `Class.method`
    function: String,

    /// Verify the module's `@pant` claims instead of printing it
    #[arg(long, conflicts_with = "no_body")]
    check: bool,

    /// Print the declarations only
    #[arg(long)]
    no_body: bool,

    /// What `number` is
    #[arg(long, value_name = "TYPE", default_value = "Int")]
    numeric_type: Numeric,

    /// With `--check`: more flags for `pant`, such as `--bound 5`
    #[arg(last = true, requires = "check")]
    pant_flags: Vec<String>,
}

fn main() -> ExitCode {
    let cli = Ts2PantFlags::parse();
    let options = TranslationOptions { numeric: cli.numeric_type, with_body: !cli.no_body };
    let flags = ["pant", "--check"].into_iter().chain(cli.pant_flags.iter().map(String::as_str));
    Session::new(flags).run(|session| match ts2pant::translate(&cli.file, &cli.function, options) {
        Ok(module) if cli.check => {
            let real = TranslationOptions { numeric: Numeric::Real, ..options };
            let with_fractions = Some(ts2pant::translate(&cli.file, &cli.function, real))
                .filter(|it| !it.as_ref().is_ok_and(|other| other.text() == module.text()));
            session
                .process(module, |checker| Box::new(QualifyingChecker { checker, with_fractions }))
        }
        Ok(module) => {
            session.print(module.text());
            Ok(Status::Success)
        }
        Err(refusal) => {
            let Untranslatable(error, files) = *refusal;
            session.report(&error, &files);
            Ok(Status::Failure)
        }
    })
}
