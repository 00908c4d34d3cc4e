//! The flags that the verifying backends declare.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use itertools::Itertools;
use pant_interface::{Flag, Repetition, Verifier};
use pant_ir::Options;

use crate::registry::{CHECK, RAC};

/// Each flag under its heading in the help. One that both backends take is under the first.
pub fn flags() -> impl Iterator<Item = (&'static str, &'static Flag)> {
    [("Checking", CHECK.flags()), ("Runtime checks", RAC.flags())]
        .into_iter()
        .flat_map(|(heading, flags)| flags.iter().map(move |flag| (heading, flag)))
        .unique_by(|(_, flag)| flag.name)
}

/// The values given. They stay text, because a backend validates its own options.
#[derive(Debug)]
pub struct DeclaredOptions(pub Options);

fn argument(flag: &Flag) -> Arg {
    let arg = Arg::new(flag.name).long(flag.name).help(flag.help);
    let Some(value_name) = flag.value_name else { return arg.action(ArgAction::SetTrue) };
    arg.value_name(value_name)
        .allow_negative_numbers(true)
        .allow_hyphen_values(flag.allows_hyphen)
        .action(match flag.repetition {
            Repetition::Accumulates => ArgAction::Append,
            Repetition::MustAgree | Repetition::Overrides => ArgAction::Set,
        })
}

impl Args for DeclaredOptions {
    fn augment_args(command: Command) -> Command {
        command.args(flags().map(|(heading, flag)| argument(flag).help_heading(heading)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for DeclaredOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for (_, &Flag { name, value_name, .. }) in flags() {
            if value_name.is_some() {
                let values = matches.get_many::<String>(name).into_iter().flatten();
                given.extend(values.map(|value| (name.into(), value.clone())));
            } else if matches.get_flag(name) {
                given.push((name.into(), "true".into()));
            }
        }
        Ok(Self(Options(given)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
