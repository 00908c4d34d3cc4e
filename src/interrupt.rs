//! Ctrl-C and its kin: stop the solvers, then die of the signal, as the shell expects.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{io, thread};

use pant_ir::Diagnostic;

static PENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn watch() -> Result<(), Diagnostic> {
    spawn_watcher().map_err(|error| {
        Diagnostic::error("no-signal-handler", format!("cannot watch for Ctrl-C: {error}"))
    })
}

/// From then on nothing is printed: the solvers that are being killed would show as faults.
pub fn is_pending() -> bool {
    PENDING.load(Ordering::SeqCst)
}

/// Never returns after a signal, so that an ordinary exit cannot overtake the watcher.
pub fn give_way() {
    while is_pending() {
        thread::park();
    }
}

#[cfg(unix)]
fn spawn_watcher() -> io::Result<()> {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::{flag, low_level};

    let mut watched = vec![SIGINT, SIGQUIT, SIGTERM];
    // Under `nohup` a hang-up must stay ignored, and there neither stream is a terminal.
    if io::stdout().is_terminal() || io::stderr().is_terminal() {
        watched.push(SIGHUP);
    }
    // This comes first, so that the flag is never set by a signal that the watcher misses.
    let mut signals = Signals::new(&watched)?;
    for signal in watched {
        flag::register(signal, Arc::clone(&PENDING))?;
    }
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            pant_solvers::kill_all();
            // It fails only for a signal that it does not know.
            let _ = low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Windows ends every process of the console itself.
#[cfg(not(unix))]
fn spawn_watcher() -> io::Result<()> {
    Ok(())
}
