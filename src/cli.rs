//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgGroup, Args, CommandFactory, Parser, ValueEnum};
use pant_ir::Options;

pub mod declared;

use declared::DeclaredOptions;

const EXAMPLES: &str = "\
Examples:
  pant design.pant                     Type-check; silent when all is well
  pant --check design.pant             Also verify the invariants and goals
  pant --check --bound 5 design.pant   Verify with five elements in each domain
  pant design.pant --trace run.jsonl   Check a program's log against it
  pant --format --write specs/         Format every specification in a folder
  pant --backend html --out-dir site specs/";

#[derive(Debug, Parser)]
#[command(name = "pant", version, about, after_help = EXAMPLES, args_override_self = true)]
#[command(group = ArgGroup::new("action"), group = ArgGroup::new("destination"))]
#[command(group = ArgGroup::new("files-out").args(["output", "out_dir"]))]
pub struct Cli {
    /// Specifications, or folders of them; `-`, or none at all, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Look for imports in DIR; repeatable [default: the input's folder, then `.`]
    #[arg(long, value_name = "DIR")]
    pub module_path: Vec<PathBuf>,

    /// Run a backend on each file that is free of errors
    #[arg(long, value_name = "NAME", group = "action")]
    pub backend: Option<String>,

    /// Set an option of the backend; repeatable
    #[arg(short = 'O', long = "option", value_name = "KEY=VALUE")]
    options: Vec<String>,

    /// Run the backend in the dynamic library FILE
    #[arg(long, value_name = "FILE")]
    pub plugin: Option<PathBuf>,

    /// Look for plugins in DIR, before PANT_PLUGIN_PATH and your data folder; repeatable
    #[arg(long, value_name = "DIR")]
    pub plugin_path: Vec<PathBuf>,

    /// Show errors with their source and results by claim (`human`), each on a line (`short`), or as
    /// JSON Lines (`json`)
    /// [default: human on a terminal, else short]
    #[arg(long, value_name = "FORMAT", hide_possible_values = true)]
    pub message_format: Option<MessageFormat>,

    /// List the backends and their options
    #[arg(long, conflicts_with_all = ["files", "action"])]
    pub list_backends: bool,

    /// Run as a language server on standard input and output
    #[arg(long, conflicts_with_all = ["files", "action", "list_backends"])]
    pub lsp: bool,

    /// Print the manual page
    #[arg(long, exclusive = true)]
    pub print_man: bool,

    /// Print the completion script for a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub print_completions: Option<clap_complete::Shell>,

    /// Install z3 in your data folder, through pip
    #[arg(long, exclusive = true)]
    pub install_solver: bool,

    #[command(flatten)]
    pub checking: Checking,

    #[command(flatten)]
    pub documents: Documents,

    #[command(flatten)]
    pub output: OutputFlags,

    /// The long name of each flag that was given and, if it takes one value, every value given.
    #[arg(skip)]
    pub given: Vec<(String, Vec<OsString>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    Human,
    Short,
    Json,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Documents")]
pub struct Documents {
    /// Render as Markdown; short for `--backend markdown`
    #[arg(long, group = "action")]
    markdown: bool,

    /// Print as JSON; short for `--backend json`
    #[arg(long, group = "action")]
    json: bool,

    /// Print the syntax tree; short for `--backend ast`
    #[arg(long, group = "action")]
    ast: bool,

    /// Print in the standard layout; short for `--backend format`
    #[arg(long, group = "action")]
    format: bool,

    /// Regroup the chapters top-down from a type, a rule or an action's label
    #[arg(long, value_name = "TERM", group = "action")]
    normalize: Option<String>,

    /// The longest line that formatting aims for [default: 80]
    #[arg(long, value_name = "COLUMNS")]
    width: Option<String>,

    /// Replace the whole Markdown template with FILE, or its partials with those in DIR; repeatable
    #[arg(long, value_name = "FILE|DIR")]
    template: Vec<String>,

    /// Print the built-in Markdown template, or write it and its partials into DIR
    #[arg(long, value_name = "DIR", exclusive = true)]
    pub print_template: Option<Option<PathBuf>>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Output")]
#[group(id = "output-flags")]
pub struct OutputFlags {
    /// Write the output of one input to FILE
    #[arg(id = "output", short, long, value_name = "FILE", group = "destination")]
    pub file: Option<PathBuf>,

    /// Write the output of each input into DIR
    #[arg(long, value_name = "DIR", group = "destination")]
    pub out_dir: Option<PathBuf>,

    /// With `--format`: replace each file that would change
    #[arg(long, group = "destination")]
    pub write: bool,

    /// With `--format`: print a diff, and fail if any file would change
    #[arg(long, group = "destination")]
    pub diff: bool,

    /// Write what each output depends on to FILE, for make or ninja
    #[arg(long, value_name = "FILE", requires = "files-out")]
    pub depfile: Option<PathBuf>,

    /// Run again whenever a specification, template or log changes
    #[arg(long, requires = "files")]
    pub watch: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Checking")]
pub struct Checking {
    /// Verify the specification; short for `--backend check`
    #[arg(long, group = "action")]
    check: bool,

    #[command(flatten)]
    declared: DeclaredOptions,

    /// Also write each obligation into DIR, as an SMT-LIB2 script
    #[arg(long, value_name = "DIR")]
    pub dump_smt: Option<PathBuf>,

    /// Write the results to FILE as a JUnit report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Print only what is not OK
    #[arg(short, long)]
    pub quiet: bool,
}

impl Cli {
    /// The first argument is the program's name. A flag that does not parse ends the process.
    pub fn read(arguments: &[OsString]) -> Self {
        let cli = Self::parse_from(arguments);
        // The fields keep only the last value of a repeated flag, so a second pass collects all.
        let takes_one = |arg: &Arg| matches!(arg.get_action(), ArgAction::Set);
        let collecting = |arg| if takes_one(&arg) { arg.action(ArgAction::Append) } else { arg };
        let matches = Self::command().mut_args(collecting).get_matches_from(arguments);
        let command = Self::command();
        let given = command.get_arguments().filter_map(|arg| {
            let id = arg.get_id().as_str();
            matches.value_source(id).filter(|&source| source == ValueSource::CommandLine)?;
            let occurrences = matches.get_raw_occurrences(id).filter(|_| takes_one(arg));
            let values = occurrences.into_iter().flatten().map(|mut values| values.next());
            Some((arg.get_long()?.into(), values.map(|it| it.unwrap_or_default().into()).collect()))
        });
        Self { given: given.collect(), ..cli }
    }

    /// Whether the backend gives verdicts rather than a document.
    pub fn verifies(&self) -> bool {
        matches!(self.backend_name(), Some("check" | "rac"))
    }

    pub fn backend_name(&self) -> Option<&str> {
        let Documents { markdown, json, ast, format, ref normalize, .. } = self.documents;
        let DeclaredOptions(declared) = &self.checking.declared;
        let is_runtime = ["trace", "eval", "simulate"].iter().any(|it| declared.get(it).is_some());
        let short_forms = [
            ("check", self.checking.check),
            ("markdown", markdown),
            ("json", json),
            ("ast", ast),
            ("format", format),
            ("normalize", normalize.is_some()),
        ];
        short_forms
            .into_iter()
            .find_map(|(name, given)| given.then_some(name))
            .or(self.backend.as_deref())
            .or(is_runtime.then_some("rac"))
    }

    /// The backend's options that were given, each under the name of its flag.
    pub fn backend_options(&self) -> Options {
        let Documents { template, normalize, width, .. } = &self.documents;
        let general = self.options.iter().map(|it| it.split_once('=').unwrap_or((it, "true")));
        let documents = [
            ("template", &template[..]),
            ("term", normalize.as_slice()),
            ("width", width.as_slice()),
        ];
        let documents =
            documents.into_iter().flat_map(|(key, all)| all.iter().map(move |it| (key, &**it)));
        let given = general.chain(documents).map(|(key, it)| (key.into(), it.into()));
        let DeclaredOptions(Options(declared)) = &self.checking.declared;
        Options(given.chain(declared.iter().cloned()).collect())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use pant_ir::Options;

    use super::Cli;

    fn options(line: &str) -> Vec<String> {
        let Options(pairs) = Cli::parse_from(line.split(' ')).backend_options();
        pairs.iter().map(|(key, value)| format!("{key}={value}")).collect()
    }

    #[test]
    fn defaults_are_left_to_the_backend() {
        assert_eq!(options("pant --check a.pant"), [""; 0]);
    }

    #[test]
    fn bounds_accumulate_and_the_last_step_count_wins() {
        assert_eq!(
            options("pant --bound 2 --steps 1 --bound User=5 --steps 7 --no-deadlock"),
            ["bound=2", "bound=User=5", "steps=7", "no-deadlock=true"]
        );
    }
}
