//! Where solver executables are looked for.

use std::env;
use std::path::{Path, PathBuf};

/// The folder that `pant --install-solver` installs into.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("pant").join("solvers"))
}

/// Looks beside the running executable, then in the data folder, then on `PATH`.
/// A name with a directory in it is taken as it is.
pub fn find(name: &str) -> Option<PathBuf> {
    let beside = env::current_exe().ok().and_then(|exe| exe.parent().map(Path::to_path_buf));
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = beside.into_iter().chain(data_folder()).chain(env::split_paths(&path));
    let folders = env::join_paths(folders).unwrap_or(path);
    which::which_in(name, Some(folders), env::current_dir().unwrap_or_default()).ok()
}
