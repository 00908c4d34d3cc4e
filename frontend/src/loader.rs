//! Where imported modules come from.

use pant_ir::Source;

use crate::module_name;

pub trait Loader {
    /// Finds the document whose header is `module NAME.`
    fn load(&mut self, name: &str) -> Result<Source, LoadError>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    NotFound { searched: Vec<String> },
    Ambiguous { paths: Vec<String> },
}

/// A loader of documents that are already in memory.
#[derive(Clone, Debug, Default)]
pub struct Sources(pub Vec<Source>);

impl Loader for Sources {
    fn load(&mut self, name: &str) -> Result<Source, LoadError> {
        let claims_name = |source: &&Source| module_name(source.text()) == Some(name);
        let claimants: Vec<&Source> = self.0.iter().filter(claims_name).collect();
        match claimants[..] {
            [] => Err(LoadError::NotFound { searched: Vec::new() }),
            [source] => Ok(source.clone()),
            _ => {
                let paths = claimants.iter().map(|source| source.path.clone()).collect();
                Err(LoadError::Ambiguous { paths })
            }
        }
    }
}
