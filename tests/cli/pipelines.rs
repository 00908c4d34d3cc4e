//! Output to files: `-o`, `--out-dir`, `--depfile` and `--watch`.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use insta::assert_snapshot;

use crate::examples::blocks_in;
use crate::support::{CommandExt, MISSPELT, Project, SOUND, repository};

const GEO: &str = "module GEO.\nPlace.\n---\n";
const TRIP: &str = "module TRIP.\nimport GEO.\nhome => Place.\n---\n";

fn project() -> Project {
    Project::new()
        .with("specs/geo.pant", GEO)
        .with("specs/trip.pant", TRIP)
        .with("specs/more/a.pant", SOUND)
}

#[test]
fn a_file_gets_what_standard_output_would() {
    let project = project();
    for backend in ["json", "markdown", "html", "format", "ast", "check"] {
        project
            .run(&format!("--backend {backend} specs/trip.pant -o out/{backend}"))
            .assert_silent_success();
        assert_eq!(
            project.read(&format!("out/{backend}")),
            project.run(&format!("--backend {backend} specs/trip.pant")).stdout
        );
    }
}

#[test]
fn a_folder_is_mirrored_and_pages_link_across_it() {
    let project = project().with("specs/.hidden/b.pant", MISSPELT);
    project.run("--backend html --out-dir site specs").assert_silent_success();
    assert_eq!(project.files_in("site"), ["geo.html", "more/a.html", "trip.html"]);
    assert!(project.read("site/trip.html").contains("href=\"geo.html#"));
}

#[test]
fn output_inside_the_input_folder_is_not_read_back() {
    let project = project();
    for _ in 0..2 {
        project.run("--format --out-dir specs/tidy specs").assert_silent_success();
    }
    assert_eq!(project.files_in("specs/tidy").len(), 3);
}

#[test]
fn a_failed_run_leaves_earlier_output_as_it_was() {
    let project = project().with("specs/b.pant", MISSPELT).with("out/geo.json", "earlier");
    assert_eq!(project.run("--json --out-dir out specs").status, 1);
    assert_eq!(project.run("--json -o out/geo.json specs/b.pant").status, 1);
    assert_eq!(
        (project.files_in("out"), &*project.read("out/geo.json")),
        (vec!["geo.json".into()], "earlier")
    );
}

#[test]
fn an_output_that_cannot_be_written_stops_the_others() {
    let project = project().with("out/geo.json", "earlier").with("out/more", "not a folder");
    assert!(
        project
            .run("--json --out-dir out specs")
            .complaints(1)
            .contains("cannot write out/more/a.json")
    );
    assert_eq!((project.files_in("out").len(), &*project.read("out/geo.json")), (2, "earlier"));
}

#[test]
fn nothing_is_overwritten_by_mistake() {
    let project = project().with("other/geo.pant", GEO).with("out/kept", "");
    symlink("../other", project.path("out/more")).unwrap();
    let refusals = [
        ("--json -o specs/geo.pant specs/trip.pant", 1),
        ("--json --out-dir site specs/geo.pant other/geo.pant", 1),
        ("--json --out-dir out specs", 1),
        ("--json -o all.json specs", 2),
    ];
    assert_snapshot!(
        refusals.map(|(arguments, status)| project.run(arguments).complaints(status)).concat()
    );
    assert_eq!((project.read("specs/geo.pant"), project.files_in("other").len()), (GEO.into(), 1));
}

#[test]
fn a_depfile_names_imports_and_templates() {
    let project = project().with("my #1 $tpl.hbs", "Nothing much.");
    let mut command =
        project.pant("--markdown specs/trip.pant -o trip.md --depfile trip.d --template");
    command.arg("my #1 $tpl.hbs").outcome().assert_silent_success();
    assert_snapshot!(project.read("trip.d"));
}

#[test]
fn the_makefile_in_the_manual_rebuilds_what_an_import_touches() {
    let manual = fs::read_to_string(repository().join("docs/documents.md")).unwrap();
    let project = project().with("Makefile", &blocks_in(&manual, "make")[0]);
    let make = |arguments: &[&str]| {
        let mut command = Command::new("make");
        command
            .args(arguments)
            .arg(concat!("PANT=", env!("CARGO_BIN_EXE_pant")))
            .current_dir(project.path(""));
        command.outcome()
    };
    assert_eq!(make(&[]).status, 0);
    assert_eq!(make(&["--question"]).status, 0);
    assert!(make(&["--dry-run", "--what-if=specs/geo.pant"]).stdout.contains("-o site/trip.md"));
}

#[test]
fn watching_follows_imports_and_survives_errors() {
    let project = project();
    let mut pant = project
        .pant("--json --watch -o trip.json specs/trip.pant")
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let appears = |text: &str| {
        (0..6000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            fs::read_to_string(project.path("trip.json")).is_ok_and(|json| json.contains(text))
        })
    };
    let first = appears("Place");
    fs::write(project.path("specs/geo.pant"), "module GEO. oops").unwrap();
    thread::sleep(Duration::from_millis(100));
    fs::write(project.path("specs/geo.pant"), GEO.replace("Place.", "Place. Road.")).unwrap();
    let second = appears("Road");
    pant.kill().unwrap();
    pant.wait().unwrap();
    assert!(first && second);
}

#[test]
fn printed_templates_are_the_built_in_ones_and_never_replace_edits() {
    let project = project();
    project.run("--print-template mine").assert_silent_success();
    assert_eq!(project.run("--print-template").stdout, project.read("mine/document.hbs"));
    assert_eq!(project.run("--markdown --template mine specs"), project.run("--markdown specs"));

    let project = project.with("mine/document.hbs", "Edited.\n");
    assert_eq!(project.run("--markdown --template mine specs/geo.pant").stdout, "Edited.\n");
    assert!(project.run("--print-template mine").complaints(2).contains("has been edited"));
}
