//! Gives a run the deep stack that it needs, within the address space that it may use.

use std::{panic, thread};

use pant_ir::{Diagnostic, Status};
use pant_solvers::threads::{main_stack, spawn_failure};

pub fn on_deep_stack(
    work: impl FnOnce() -> Result<Status, Diagnostic> + Send,
) -> Result<Status, Diagnostic> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    limit_malloc_arenas();
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(main_stack()).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| spawn_failure(&error))?;
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// glibc reserves 64 MB of address space for each thread that allocates, unless a variable that it
/// reads at start-up says otherwise. So under a limit the program starts again with that set, to
/// one arena for each gigabyte.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_malloc_arenas() {
    use std::env;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    const VARIABLE: &str = "MALLOC_ARENA_MAX";
    let mut arguments = env::args_os();
    if let Some(limit) = pant_solvers::threads::address_space_limit()
        && env::var_os(VARIABLE).is_none()
        && let (Ok(program), Some(name)) = (env::current_exe(), arguments.next())
    {
        let arenas = (limit >> 30).max(1).to_string();
        // It returns only if it fails, and the run may still fit as it is.
        let _ = Command::new(program).arg0(name).args(arguments).env(VARIABLE, arenas).exec();
    }
}
