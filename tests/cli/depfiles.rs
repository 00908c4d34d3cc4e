//! What make does with a depfile whose names hold its own metacharacters.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::support::{CommandExt, Project};

const IMPORTER: &str = "module A.\nimport B.\nThing.\n---\n";
const IMPORTED: &str = "module B.\nOther.\n---\n";

#[test]
fn make_sees_a_change_to_an_import_whatever_the_files_are_called() {
    for name in
        ["100%", "a%b%c", "a b", "a#b", "a$b", "a:b", "a*b", "a?b", "a[1]", "a(1)", "a&b", "é"]
    {
        let (import, page) = (format!("{name}.pant"), format!("{name}.md"));
        let project = Project::new().with("a.pant", IMPORTER).with(&import, IMPORTED);
        // What a wildcard in the name would match.
        let project = project.with("a1.pant", "").with("a1.md", "").with("a_b.pant", "");
        let project = project.with("Makefile", "%.md:\n\t@echo stale\n-include deps\n");
        project
            .pant("--markdown a.pant --depfile deps -o")
            .arg(&page)
            .outcome()
            .assert_silent_success();
        let is_stale = || {
            let outcome = Command::new("make").arg(&page).current_dir(project.path("")).outcome();
            assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{name}");
            outcome.stdout.contains("stale")
        };
        let touch = |file: &str| {
            let now = SystemTime::now();
            File::open(project.path(&page))
                .unwrap()
                .set_modified(now - Duration::from_secs(9))
                .unwrap();
            for own in ["a.pant", &import, "a1.pant", "a_b.pant"] {
                let age = Duration::from_secs(if own == file { 5 } else { 20 });
                File::open(project.path(own)).unwrap().set_modified(now - age).unwrap();
            }
        };
        for (file, is_source) in [("a1.pant", false), ("a_b.pant", false), (&import, true)] {
            touch(file);
            assert_eq!(is_stale(), is_source, "{name}: {file}");
        }
        fs::remove_file(project.path(&import)).unwrap();
        assert!(is_stale(), "{name}");
    }
}

#[test]
fn a_name_that_make_cannot_read_is_refused() {
    for name in ["a;b", "a=b", "a|b", "a\\b", "lib(a)", "a&"] {
        let project = Project::new().with("a.pant", IMPORTED);
        let outcome = project.pant("--markdown a.pant --depfile deps -o").arg(name).outcome();
        assert!(outcome.complaints(1).contains("a depfile cannot name"), "{name}");
    }
}
