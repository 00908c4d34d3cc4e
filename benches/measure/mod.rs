//! Times a whole process.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

const RUNS: usize = 3;

pub fn pant() -> Command {
    Command::new(env!("CARGO_BIN_EXE_pant"))
}

/// The best time of several runs, and the highest peak of memory in bytes. Each must end so.
pub fn measure(command: &mut Command, status: i32) -> io::Result<(Duration, u64)> {
    let (mut best, mut peak) = (Duration::MAX, 0);
    for _ in 0..RUNS {
        let start = Instant::now();
        let usage = command.stdout(Stdio::null()).spawn()?.wait4()?;
        best = best.min(start.elapsed());
        peak = peak.max(usage.rusage.maxrss);
        if usage.status.code() != Some(status) {
            return Err(io::Error::other(format!("{command:?} ended with {}", usage.status)));
        }
    }
    Ok((best, peak))
}
