//! Where imports are looked for.

use insta::assert_snapshot;
use nix::sys::stat::Mode;
use nix::unistd::mkfifo;

use crate::support::{CommandExt, Project};

const TRIP: &str = "module TRIP.\nimport GEO.\nhome => Place.\n---\n";
const GEO: &str = "module GEO.\nPlace.\n---\n";
const FAULTY_GEO: &str = "module GEO.\nPlace.\n---\n1.\n";

#[test]
fn a_module_is_known_by_its_header() {
    let project = Project::new()
        .with("trip.pant", TRIP)
        .with("maps.pant", GEO)
        .with("GEO.pant", "module OTHER.\nThing.\n---\n");
    project.run("trip.pant").assert_silent_success();
    project.pant("").typing(TRIP).outcome().assert_silent_success();
}

#[test]
fn the_input_s_folder_comes_before_the_working_directory() {
    let project = Project::new().with("specs/trip.pant", TRIP).with("geo.pant", FAULTY_GEO);
    assert_snapshot!(project.run("specs/trip.pant").complaints(1), @"geo.pant:4:1: error: expected a proposition to be `Bool`, found `Nat`");
    project.with("specs/geo.pant", GEO).run("specs/trip.pant").assert_silent_success();
}

#[test]
fn each_input_has_its_own_default_path() {
    let project = Project::new()
        .with("a/trip.pant", TRIP)
        .with("a/geo.pant", GEO)
        .with("b/trip.pant", TRIP)
        .with("b/geo.pant", FAULTY_GEO);
    assert_snapshot!(project.run("a/trip.pant b/trip.pant").complaints(1), @"b/geo.pant:4:1: error: expected a proposition to be `Bool`, found `Nat`");
}

#[test]
fn the_first_folder_that_has_the_module_wins() {
    let project =
        Project::new().with("trip.pant", TRIP).with("a/geo.pant", GEO).with("b/g.pant", FAULTY_GEO);
    project.run("--module-path a --module-path b trip.pant").assert_silent_success();
    assert_snapshot!(project.run("--module-path b --module-path a trip.pant").complaints(1), @"b/g.pant:4:1: error: expected a proposition to be `Bool`, found `Nat`");
}

#[test]
fn only_the_pant_files_directly_in_the_given_folders_count() {
    let project = Project::new()
        .with("trip.pant", TRIP)
        .with("geo.pant", GEO)
        .with("lib/geo.txt", GEO)
        .with("lib/deeper/geo.pant", GEO);
    let outcome = project.run("--module-path lib --module-path absent trip.pant");
    assert_snapshot!(outcome.complaints(1), @"trip.pant:2:1: error: module `GEO` not found; searched lib, absent (no such folder) (hint: a module is a `.pant` file that starts with `module GEO.`)");
}

#[test]
fn the_working_directory_is_searched_once() {
    let project = Project::new().with("trip.pant", TRIP);
    assert_snapshot!(project.run("./trip.pant").complaints(1), @"./trip.pant:2:1: error: module `GEO` not found; searched . (hint: a module is a `.pant` file that starts with `module GEO.`)");
}

#[test]
fn two_claims_in_one_folder_are_an_error_that_names_both() {
    let project = Project::new().with("trip.pant", TRIP).with("b.pant", GEO).with("a.pant", GEO);
    assert_snapshot!(project.run("trip.pant").complaints(1), @"trip.pant:2:1: error: several files claim module `GEO`: a.pant, b.pant");
}

#[test]
fn unrelated_files_are_ignored_whatever_they_hold() {
    let project = Project::new()
        .with("trip.pant", TRIP)
        .with("geo.pant", GEO)
        .with("binary.pant", b"\xff\x00\xfe")
        .with("broken.pant", "module")
        .with("folder.pant/file", "")
        .with("twin-1.pant", "module TWIN.")
        .with("twin-2.pant", "module TWIN.");
    mkfifo(&project.path("pipe.pant"), Mode::S_IRWXU).unwrap();
    project.run("trip.pant").assert_silent_success();
}

#[test]
fn a_fault_in_a_shared_import_is_reported_once() {
    let project = Project::new().with("trip.pant", TRIP).with("geo.pant", FAULTY_GEO);
    assert_snapshot!(project.run("geo.pant trip.pant").complaints(1), @"geo.pant:4:1: error: expected a proposition to be `Bool`, found `Nat`");
}
