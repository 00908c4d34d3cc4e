//! Files, standard input and encodings.

use insta::assert_snapshot;

use crate::support::{CommandExt, MISSPELT, Project, SOUND};

#[test]
fn a_sound_file_prints_nothing() {
    Project::new().with("a.pant", SOUND).run("a.pant").assert_silent_success();
}

#[test]
fn standard_input_is_read_when_there_is_no_file() {
    let outcome = Project::new().pant("").typing(MISSPELT).outcome();
    assert_snapshot!(outcome.complaints(1), @"<stdin>:4:16: error: undefined variable or rule `admni?` (hint: did you mean `admin?`?)");
}

#[test]
fn a_dash_reads_standard_input_in_its_turn() {
    let project = Project::new().with("a.pant", MISSPELT).with("b.pant", MISSPELT);
    let complaints = project.pant("a.pant - b.pant").typing(MISSPELT).outcome().complaints(1);
    let files: Vec<_> = complaints.lines().filter_map(|line| line.split(':').next()).collect();
    assert_eq!(files, ["a.pant", "<stdin>", "b.pant"]);
}

#[test]
fn unreadable_inputs_do_not_stop_the_others() {
    let project = Project::new().with("folder/a.pant", MISSPELT).with("b.pant", SOUND);
    assert_snapshot!(project.run("absent.pant folder b.pant").complaints(1), @"
    pant: error: cannot read absent.pant: No such file or directory (os error 2)
    folder/a.pant:4:16: error: undefined variable or rule `admni?` (hint: did you mean `admin?`?)
    ");
}

#[test]
fn every_encoding_gives_the_same_position() {
    let text = "name => String.\r\n---\r\nname = \"né😀\" and nmae = \"\".\r\n";
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let encodings: [Vec<u8>; 4] =
        [text.into(), marked.as_str().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    for bytes in encodings {
        let complaints = Project::new().with("a.pant", bytes).run("a.pant").complaints(1);
        assert!(complaints.starts_with("a.pant:3:18: error: "), "{complaints}");
    }
}

#[test]
fn another_encoding_is_an_ordinary_error() {
    let project = Project::new().with("a.pant", b"User.\n// caf\xe9\n---\n");
    assert_snapshot!(project.run("a.pant").complaints(1), @"pant: error: cannot read a.pant: the text is not valid UTF-8 at line 2, column 7");
}

#[test]
fn an_endless_input_is_refused() {
    assert_snapshot!(Project::new().run("/dev/zero").complaints(1), @"pant: error: cannot read /dev/zero: it is larger than 256 MB");
}
