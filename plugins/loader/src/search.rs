//! Where plugins are looked for. Looking loads nothing.

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;

pub struct SearchPath(pub Vec<PathBuf>);

/// A library, and the backend that its file's name says it is.
pub struct Candidate {
    pub name: String,
    pub path: PathBuf,
}

impl SearchPath {
    /// The given folders, then those in `PANT_PLUGIN_PATH`, then the user's data folder.
    pub fn new(given: &[PathBuf]) -> Self {
        let variable = env::var_os("PANT_PLUGIN_PATH").unwrap_or_default();
        let installed = dirs::data_dir().map(|data| data.join("pant").join("plugins"));
        let folders = given.iter().cloned().chain(env::split_paths(&variable)).chain(installed);
        // An empty entry, as in `a::b`, must not come to mean the working directory.
        Self(folders.filter(|folder| !folder.as_os_str().is_empty()).collect())
    }

    /// The first library of each name.
    pub fn candidates(&self) -> impl Iterator<Item = Candidate> {
        let files = |folder: &PathBuf| {
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).sorted()
        };
        let named = self
            .0
            .iter()
            .flat_map(files)
            .filter_map(|path| Some(Candidate { name: backend_name(&path)?, path }));
        named.unique_by(|candidate| candidate.name.clone())
    }
}

impl Candidate {
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name.replace('_', "-")
    }
}

/// `libpant_my_backend.so` holds `my-backend`; so do `libmy_backend.so` and `my-backend.so`.
fn backend_name(path: &Path) -> Option<String> {
    let stem = path.file_name()?.to_str()?.strip_suffix(env::consts::DLL_SUFFIX)?.replace('_', "-");
    let stem = stem.strip_prefix("lib").unwrap_or(&stem);
    Some(stem.strip_prefix("pant-").unwrap_or(stem).into())
}
