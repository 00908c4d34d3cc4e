//! Finds imported modules by the headers of the `*.pant` files in some folders.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use pant_frontend::{LoadError, Loader};
use pant_ir::Source;

use crate::input::{files_in, openable, read_file};

/// A folder is scanned when an import first needs it, and only once in a run.
pub struct ModulePath<'a> {
    given: &'a [PathBuf],
    /// Texts that take the place of their files. The first for a path counts.
    unsaved: &'a [Source],
    scanned: HashMap<PathBuf, io::Result<Modules>>,
}

/// The files of one folder, under the module name that each claims.
type Modules = HashMap<String, Vec<Source>>;

/// The search for one input's imports.
pub struct ImportSearch<'a> {
    folders: Vec<&'a Path>,
    unsaved: &'a [Source],
    scanned: &'a mut HashMap<PathBuf, io::Result<Modules>>,
}

impl<'a> ModulePath<'a> {
    pub fn new(given: &'a [PathBuf], unsaved: &'a [Source]) -> Self {
        Self { given, unsaved, scanned: HashMap::new() }
    }

    pub fn loader<'s>(&'s mut self, input_folder: &'s Path) -> ImportSearch<'s> {
        let mut folders = match self.given {
            [] => vec![input_folder, Path::new("")],
            given => given.iter().map(PathBuf::as_path).collect(),
        };
        folders.dedup_by_key(|folder| openable(folder));
        ImportSearch { folders, unsaved: self.unsaved, scanned: &mut self.scanned }
    }
}

impl Loader for ImportSearch<'_> {
    fn load(&mut self, name: &str) -> Result<Source, LoadError> {
        let mut searched = Vec::new();
        for &folder in &self.folders {
            let shown = openable(folder).display();
            let modules =
                self.scanned.entry(folder.into()).or_insert_with(|| scan(folder, self.unsaved));
            match modules.as_ref().map(|modules| modules.get(name).map(Vec::as_slice)) {
                Ok(Some([source])) => return Ok(source.clone()),
                Ok(Some(rivals)) => {
                    let paths = rivals.iter().map(|source| source.path.clone()).collect();
                    return Err(LoadError::Ambiguous { paths });
                }
                Ok(None) => searched.push(shown.to_string()),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    searched.push(format!("{shown} (no such folder)"));
                }
                Err(error) => searched.push(format!("{shown} ({})", error.kind())),
            }
        }
        Err(LoadError::NotFound { searched })
    }
}

fn scan(folder: &Path, unsaved: &[Source]) -> io::Result<Modules> {
    let mut modules = Modules::new();
    let unsaved = unsaved.iter().filter(|source| Path::new(&source.path).parent() == Some(folder));
    let stored = files_in(folder, "pant")?.into_iter();
    let stored = stored.filter(|path| !unsaved.clone().any(|source| *path == *source.path));
    let stored = stored.filter_map(|path| read_file(&path).ok());
    for source in unsaved.clone().unique_by(|source| &source.path).cloned().chain(stored) {
        if let Some(name) = pant_frontend::module_name(source.text()) {
            modules.entry(name.into()).or_default().push(source);
        }
    }
    Ok(modules)
}
