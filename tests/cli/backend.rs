//! How the driver runs a backend, with `check` as the example.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::thread;
use std::time::Duration;

use nix::errno::Errno;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{CommandExt, MISSPELT, Project, SOUND, closed_pipe, fakes};

const ENTAILED: &str = "on? => Bool.\n---\non?.\ncheck\non?.\n";
const RESULTS: &str =
    "OK: Invariants are jointly satisfiable\nOK: Entailed: on?\nSummary: 2 OK; assumed 'on?'\n";

fn project() -> Project {
    Project::new()
        .with("a.pant", ENTAILED)
        .with("b.pant", ENTAILED)
        .with("users.pant", SOUND)
        .with("misspelt.pant", MISSPELT)
        .with("absurd.pant", "on? => Bool.\n---\non? and ~on?.\n")
}

#[test]
fn the_listing_has_the_backend_and_its_options() {
    let listing = project().run("--list-backends").stdout;
    assert!(listing.lines().any(|line| line.starts_with("check ")), "{listing}");
    assert!(listing.lines().any(|line| line.starts_with("  -O bound ")), "{listing}");
}

#[test]
fn check_is_short_for_the_backend() {
    let outcome = project().run("--check a.pant");
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (0, RESULTS, ""));
    assert_eq!(outcome, project().run("--backend check a.pant"));
}

#[test]
fn an_option_without_its_backend_says_where_it_belongs() {
    let complaints = project().run("--bound 2 a.pant").complaints(2);
    assert!(complaints.contains("it goes with `--backend check`"), "{complaints}");
}

#[test]
fn a_value_that_the_backend_refuses_is_reported_once() {
    let complaints = project().run("--check --steps -1 a.pant b.pant").complaints(2);
    assert_eq!(complaints.lines().count(), 1, "{complaints}");
}

#[test]
fn results_are_headed_by_their_file_and_an_ill_typed_one_has_none() {
    let outcome = project().run("--check a.pant misspelt.pant b.pant");
    assert_eq!(outcome.stdout, format!("==> a.pant <==\n{RESULTS}==> b.pant <==\n{RESULTS}"));
    assert_eq!(outcome.status, 1);
}

#[test]
fn verdicts_are_coloured_on_a_terminal() {
    let screen = project().pant("--check a.pant absurd.pant").screen();
    assert!(screen.contains("\u{1b}[32mproved \u{1b}[0m  "), "{screen:?}");
    let screen = project().pant("--check --message-format short a.pant absurd.pant").screen();
    assert!(screen.contains("\u{1b}[32mOK\u{1b}[0m: "), "{screen:?}");
    assert!(screen.contains("\u{1b}[31mFAIL\u{1b}[0m: "), "{screen:?}");
    let screen = project().pant("--check a.pant").env("NO_COLOR", "1").screen();
    assert!(screen.contains("proved   "), "{screen:?}");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let outcome = project().pant("--check a.pant misspelt.pant").stdout(closed_pipe()).outcome();
    assert_eq!(outcome.complaints(141), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = fs::File::create("/dev/full").unwrap();
    let complaints = project().pant("--check a.pant").stdout(full).outcome().complaints(1);
    assert!(complaints.starts_with("pant: error: cannot write to standard output"), "{complaints}");
}

#[test]
fn a_signal_ends_the_solver_and_then_pant() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let project = project();
        let mut command = project.pant("--check users.pant --solver");
        command.arg(fakes().join("z3")).stdout(Stdio::piped());
        let mut pant = command.spawn().unwrap();
        let solvers = || fs::read_to_string(project.path("solvers")).unwrap_or_default();
        while solvers().is_empty() {
            assert_eq!(pant.try_wait().unwrap(), None, "no solver was started");
            thread::sleep(Duration::from_millis(5));
        }

        kill(Pid::from_raw(pant.id().try_into().unwrap()), signal).unwrap();

        let output = pant.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), &*output.stdout), (Some(signal as i32), &[][..]));
        for id in solvers().lines() {
            assert_eq!(kill(Pid::from_raw(id.parse().unwrap()), None), Err(Errno::ESRCH));
        }
    }
}
