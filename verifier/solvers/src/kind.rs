//! The SMT solvers that can be started, and how each is.

use std::process::Command;
use std::time::Duration;
use std::{fmt, io};

use crate::smtlib::Dialect;

use crate::External;
use crate::channel::Channel;
use crate::process::Process;

/// What users call cvc5 when it is linked in.
pub const LIBRARY: &str = "cvc5-lib";

const TUNABLES: &str = "GLIBC_TUNABLES";

pub enum SolverKind {
    Executable(External),
    #[cfg(feature = "cvc5-lib")]
    Library,
}

impl SolverKind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Executable(external) => external.dialect.name(),
            #[cfg(feature = "cvc5-lib")]
            Self::Library => LIBRARY,
        }
    }

    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Executable(external) => external.dialect,
            #[cfg(feature = "cvc5-lib")]
            Self::Library => Dialect::Cvc5,
        }
    }

    /// z3 keeps to a limit by itself, and Linux can hold any process to one.
    pub fn can_limit_memory(&self) -> bool {
        matches!(self, Self::Executable(it) if it.dialect == Dialect::Z3 || cfg!(target_os = "linux"))
    }

    /// A process gives up on any check after `patience`, so that it ends even if it is orphaned.
    pub fn open(&self, patience: Duration, megabytes: Option<u32>) -> io::Result<Box<dyn Channel>> {
        Ok(match self {
            Self::Executable(external) => {
                let process = Process::spawn(&mut command(external, patience, megabytes))?;
                #[cfg(target_os = "linux")]
                megabytes.map(|megabytes| process.limit_memory(megabytes)).transpose()?;
                Box::new(process)
            }
            #[cfg(feature = "cvc5-lib")]
            Self::Library => Box::new(crate::library::LinkedSolver::spawn()?),
        })
    }
}

/// Tells one installation from another.
impl fmt::Display for SolverKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Executable(external) => external.path.display().fmt(formatter),
            #[cfg(feature = "cvc5-lib")]
            Self::Library => LIBRARY.fmt(formatter),
        }
    }
}

fn command(
    External { path, dialect }: &External,
    patience: Duration,
    megabytes: Option<u32>,
) -> Command {
    let milliseconds = patience.as_millis().min(u32::MAX.into());
    let mut command = Command::new(path);
    // Most of z3's start goes on faulting in small pages. Other C libraries ignore this.
    if std::env::var_os(TUNABLES).is_none() {
        command.env(TUNABLES, "glibc.malloc.hugetlb=1");
    }
    match dialect {
        Dialect::Z3 => command
            .args(["-smt2", "-in", &format!("-t:{milliseconds}")])
            .args(megabytes.map(|limit| format!("-memory:{limit}"))),
        Dialect::Cvc5 => {
            command.args(["--lang=smt2", "--incremental", &format!("--tlimit-per={milliseconds}")])
        }
    };
    command
}
