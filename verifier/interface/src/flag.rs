//! The one declaration of an option, from which the command line and `--list-backends` are made.

use pant_ir::{OptionInfo, Options};

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub name: &'static str,
    pub help: &'static str,
    /// What the help calls its value. A switch has none.
    pub value_name: Option<&'static str>,
    pub repetition: Repetition,
    /// Whether a value may start with `-` without being a number.
    pub allows_hyphen: bool,
}

/// What it means to give a flag twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    MustAgree,
    /// The later value counts, so that a script can change a default.
    Overrides,
    Accumulates,
}

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        let repetition = Repetition::MustAgree;
        Self { name, help, value_name: None, repetition, allows_hyphen: false }
    }

    pub const fn valued(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { value_name: Some(value_name), ..Self::switch(name, help) }
    }

    pub const fn overriding(self) -> Self {
        Self { repetition: Repetition::Overrides, ..self }
    }

    pub const fn accumulating(self) -> Self {
        Self { repetition: Repetition::Accumulates, ..self }
    }

    pub const fn allowing_hyphen(self) -> Self {
        Self { allows_hyphen: true, ..self }
    }

    pub fn info(&self) -> OptionInfo {
        OptionInfo::new(self.name, self.help)
    }

    /// The last value given.
    pub fn get(self, options: &Options) -> Option<&str> {
        options.get(self.name)
    }

    pub fn all(self, options: &Options) -> impl Iterator<Item = &str> {
        options.all(self.name)
    }

    pub fn is_given(self, options: &Options) -> bool {
        self.get(options).is_some()
    }
}
