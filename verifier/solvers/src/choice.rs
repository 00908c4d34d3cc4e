//! Which solver the user asked for.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::smtlib::Dialect;

use crate::channel::{Channel, Silence};
use crate::kind::{LIBRARY, SolverKind};
use crate::process::Process;
use crate::{Fault, locate};

/// A solver's executable.
#[derive(Clone, Debug)]
pub struct External {
    pub path: PathBuf,
    pub dialect: Dialect,
}

#[derive(Debug)]
pub enum Choice {
    /// CaDiCaL where it can serve, then each installed solver in turn. They are looked for on
    /// first need.
    Auto(OnceLock<Vec<External>>),
    Only(External),
    /// cvc5, linked into this program.
    #[cfg(feature = "cvc5-lib")]
    Library,
}

impl Choice {
    /// Reads `auto`, a solver's name, or a path.
    pub fn new(name: &str) -> Result<Self, Fault> {
        match name {
            "auto" => Ok(Self::Auto(OnceLock::new())),
            #[cfg(feature = "cvc5-lib")]
            LIBRARY => Ok(Self::Library),
            #[cfg(not(feature = "cvc5-lib"))]
            LIBRARY => Err(Fault::NotBuiltIn),
            _ => {
                let path = locate::find(name).ok_or_else(|| Fault::Missing(name.into()))?;
                Ok(Self::Only(External { dialect: dialect_of(&path), path }))
            }
        }
    }

    pub fn externals(&self) -> &[External] {
        let installed =
            |dialect: Dialect| Some(External { path: locate::find(dialect.name())?, dialect });
        match self {
            Self::Auto(found) => found.get_or_init(|| {
                [Dialect::Z3, Dialect::Cvc5].into_iter().filter_map(installed).collect()
            }),
            Self::Only(external) => std::slice::from_ref(external),
            #[cfg(feature = "cvc5-lib")]
            Self::Library => &[],
        }
    }

    /// The dialect of the first SMT solver that would be asked.
    pub(crate) fn dialect(&self) -> Dialect {
        self.engines().first().map_or(Dialect::Z3, SolverKind::dialect)
    }

    /// Whether there is a solver for what is not finite.
    pub fn has_smt(&self) -> bool {
        !self.engines().is_empty()
    }

    /// Whether the memory of every solver that may be asked can be limited.
    pub fn can_limit_memory(&self) -> bool {
        self.engines().iter().all(SolverKind::can_limit_memory)
    }

    /// The SMT solvers to ask, in order.
    pub(crate) fn engines(&self) -> Vec<SolverKind> {
        match self {
            #[cfg(feature = "cvc5-lib")]
            Self::Library => vec![SolverKind::Library],
            _ => self.externals().iter().cloned().map(SolverKind::Executable).collect(),
        }
    }
}

/// Goes by the file's name, and otherwise by what it says its version is.
fn dialect_of(path: &Path) -> Dialect {
    let named = |text: &str| {
        [Dialect::Cvc5, Dialect::Z3]
            .into_iter()
            .find(|own| text.to_lowercase().contains(own.name()))
    };
    let version = || {
        let process = Process::spawn(Command::new(path).arg("--version")).ok()?;
        match process.receive(Instant::now() + Duration::from_secs(2)) {
            Err(Silence::Ended { output, .. }) => named(&output),
            Ok(_) | Err(Silence::TimedOut) => None,
        }
    };
    path.file_name()
        .and_then(|name| named(&name.to_string_lossy()))
        .or_else(version)
        .unwrap_or(Dialect::Z3)
}
