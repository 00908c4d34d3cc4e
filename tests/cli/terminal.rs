//! Diagnostics on a terminal.

use anstream::adapter::strip_str;
use insta::assert_snapshot;

use crate::support::{CommandExt, MISSPELT, Project};

fn uncoloured(text: &str) -> String {
    Project::new().with("a.pant", text).pant("a.pant").env("NO_COLOR", "1").screen()
}

#[test]
fn the_place_is_underlined_and_the_hint_follows() {
    assert_snapshot!(uncoloured(MISSPELT), @"
    error[undefined-name]: undefined variable or rule `admni?`
     --> a.pant:4:16
      |
    4 | some u: User | admni? u.
      |                ^^^^^^
      |
      = help: did you mean `admin?`?
    ");
}

#[test]
fn colour_is_the_default_and_changes_no_text() {
    let screen = Project::new().with("a.pant", MISSPELT).pant("a.pant").screen();
    assert!(screen.contains('\u{1b}'), "{screen}");
    assert_eq!(strip_str(&screen).to_string(), uncoloured(MISSPELT));
}

#[test]
fn the_short_format_is_the_piped_one() {
    let project = Project::new().with("a.pant", MISSPELT);
    let screen = project.pant("--message-format short a.pant").screen();
    assert_eq!(screen, project.run("a.pant").stderr);
}

#[test]
fn the_human_format_can_be_piped() {
    let outcome = Project::new().with("a.pant", MISSPELT).run("--message-format human a.pant");
    assert_eq!(outcome.complaints(1), uncoloured(MISSPELT));
}

#[test]
fn the_underline_allows_for_tabs_and_wide_characters() {
    assert_snapshot!(uncoloured("name => String.\r\n---\r\n\t\"日本\" = nmae.\r\n"), @r#"
    error[undefined-name]: undefined variable or rule `nmae`
     --> a.pant:3:9
      |
    3 |     "日本" = nmae.
      |              ^^^^
      |
      = help: did you mean `name`?
    "#);
}

#[test]
fn a_place_may_span_lines() {
    assert_snapshot!(uncoloured("n => Nat.\n---\nn +\n  n +\n  n.\n"), @"
    error[proposition-not-bool]: expected a proposition to be `Bool`, found `Nat`
     --> a.pant:3:1
      |
    3 | / n +
    4 | |   n +
    5 | |   n.
      | |___^
    ");
}

#[test]
fn a_place_may_be_the_end_of_the_input() {
    assert_snapshot!(["", "User.\n", "User"].map(uncoloured).concat(), @"
    error[syntax]: expected a declaration, found the end of the input
     --> a.pant:1:1
      |
    1 |
      | ^
      |
      = help: a chapter starts with a declaration, such as `User.`

    error[syntax]: expected a declaration or `---`, found the end of the input
     --> a.pant:2:1
      |
    2 |
      | ^
      |
      = help: write `---` after a chapter's declarations, even if no proposition follows

    error[syntax]: expected `.`, found the end of the input
     --> a.pant:1:5
      |
    1 | User
      |     ^
      |
      = help: end the statement with `.`
    ");
}

#[test]
fn a_long_line_is_cut_to_the_window() {
    let padding = "n > 0 and ".repeat(100);
    assert_snapshot!(uncoloured(&format!("n => Nat.\n---\n{padding}\"n\" and {padding}true.")), @r#"
    error[not-bool]: expected this to be `Bool`, found `String`
     --> a.pant:3:1001
      |
    3 | ...nd n > 0 and n > 0 and n > 0 and "n" and n > 0 and n > 0 and n > 0 and...
      |                                     ^^^
    "#);
}

#[test]
fn quoted_source_cannot_drive_the_terminal() {
    let screen = uncoloured("User.\n---\n\"\u{1b}[2J\u{9b}2J\u{7}\r\u{202e}\" = absent.\n");
    assert!(screen.contains("= absent."), "{screen}");
    assert!(!screen.contains(['\u{1b}', '\u{9b}', '\u{7}', '\r', '\u{202e}']), "{screen:?}");
}
