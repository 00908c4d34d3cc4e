//! A write that fails or is cut off leaves the file as it was.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt as _, ExitStatusExt};
use std::process::Command;

use nix::sys::signal::Signal;

use crate::support::{CommandExt, Project};

/// Each way to write a file, and the file that it replaces.
const WRITERS: &[(&str, &str)] = &[
    ("--format --write work/a.pant", "work/a.pant"),
    ("--markdown work/a.pant -o work/a.md", "work/a.md"),
    ("--markdown work/a.pant --out-dir work", "work/a.md"),
    ("--check -q work/a.pant --junit work/a.xml", "work/a.xml"),
];

fn project() -> Project {
    let goals: String = (0..200).map(|n| format!("n   + {n} >= n.\n")).collect();
    let text = format!("n => Int.\n---\nn > 0.\ncheck\n{goals}");
    Project::new().with("work/a.pant", text).with("work/a.md", "old").with("work/a.xml", "old")
}

/// Runs `pant` where no file may grow past one block, which is less than any output here.
fn with_little_room(project: &Project, prelude: &str, arguments: &str) -> Command {
    project.pant_after(&format!("{prelude} ulimit -c 0; ulimit -f 1"), arguments)
}

#[track_caller]
fn assert_refused(project: &Project, file: &str, command: &mut Command) {
    let before = (project.read(file), project.files_in("work"));
    let complaints = command.outcome().complaints(1);
    assert!(complaints.contains(&format!("cannot write {file}")), "{complaints}");
    assert_eq!((project.read(file), project.files_in("work")), before);
}

#[test]
fn running_out_of_room_changes_nothing() {
    for (arguments, file) in WRITERS {
        let project = project();
        assert_refused(&project, file, &mut with_little_room(&project, "trap '' XFSZ;", arguments));
    }
}

#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_file() {
    for (arguments, file) in WRITERS {
        let project = project();
        let before = project.read(file);
        let status = with_little_room(&project, "", arguments).output().unwrap().status;
        assert_eq!(status.signal(), Some(Signal::SIGXFSZ as i32), "{arguments}");
        assert_eq!(project.read(file), before);
        // What the killed run left behind is in nobody's way.
        project.run("work").assert_silent_success();
        project.run(arguments).assert_silent_success();
        assert_ne!(project.read(file), before);
    }
}

#[test]
fn a_read_only_folder_is_an_error_and_changes_nothing() {
    const NOBODY: u32 = 65_534;
    let project = project();
    let set_mode =
        |name, mode| fs::set_permissions(project.path(name), Permissions::from_mode(mode)).unwrap();
    // No folder is closed to root, and the build folder may be closed to anyone else.
    let is_root = fs::metadata(project.path("")).unwrap().uid() == 0;
    assert_eq!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_pant"))
            .arg(project.path("pant"))
            .outcome()
            .status,
        0
    );
    set_mode("", 0o755);
    set_mode("work", 0o555);
    for (arguments, file) in &WRITERS[..3] {
        let mut command = Command::new(project.path("pant"));
        command.args(arguments.split(' ')).current_dir(project.path(""));
        if is_root {
            command.uid(NOBODY);
        }
        assert_refused(&project, file, &mut command);
    }
    set_mode("work", 0o755);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let outcome = project().pant("--markdown work/a.pant").stdout(full).outcome();
    assert!(outcome.complaints(1).contains("No space left"));
}
