//! Finds imported modules by the headers of the `*.pant` files in some folders.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use pant_frontend::{LoadError, Loader};
use pant_ir::Source;

use crate::input::{files_in, openable, read_file};

/// A folder is scanned when an import first needs it, and only once in a run.
pub struct ModulePath<'a> {
    given: &'a [PathBuf],
    scanned: HashMap<PathBuf, io::Result<Modules>>,
}

/// The files of one folder, under the module name that each claims.
type Modules = HashMap<String, Vec<Source>>;

/// The search for one input's imports.
pub struct Search<'a> {
    folders: Vec<&'a Path>,
    scanned: &'a mut HashMap<PathBuf, io::Result<Modules>>,
}

impl<'a> ModulePath<'a> {
    pub fn new(given: &'a [PathBuf]) -> Self {
        Self { given, scanned: HashMap::new() }
    }

    pub fn loader<'s>(&'s mut self, input_folder: &'s Path) -> Search<'s> {
        let mut folders = match self.given {
            [] => vec![input_folder, Path::new("")],
            given => given.iter().map(PathBuf::as_path).collect(),
        };
        folders.dedup_by_key(|folder| openable(folder));
        Search { folders, scanned: &mut self.scanned }
    }
}

impl Loader for Search<'_> {
    fn load(&mut self, name: &str) -> Result<Source, LoadError> {
        let mut searched = Vec::new();
        for &folder in &self.folders {
            let shown = openable(folder).display();
            let modules = self.scanned.entry(folder.into()).or_insert_with(|| scan(folder));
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

fn scan(folder: &Path) -> io::Result<Modules> {
    let mut modules = Modules::new();
    for source in files_in(folder, "pant")?.iter().filter_map(|path| read_file(path).ok()) {
        if let Some(name) = pant_frontend::module_name(source.text()) {
            modules.entry(name.into()).or_default().push(source);
        }
    }
    Ok(modules)
}
