//! The pages as headless Chromium shows them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::inert::HOSTILE;
use crate::site::{self, BuiltSite, HARBOUR};

const BROWSERS: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // Lets the probe read its frames.
    "--allow-file-access-from-files",
];

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n")
}

/// The document that Chromium holds once it has loaded the page.
fn load(page: &Path) -> String {
    let browser = BROWSERS.into_iter().find_map(|name| which::which(name).ok());
    let profile = tempfile::tempdir().unwrap();
    let output = Command::new(browser.expect("this test needs Chromium on PATH"))
        .args(FLAGS)
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg("--dump-dom")
        .arg(format!("file://{}", page.display()))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn pages_adapt_to_the_reader_and_run_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("harbour.html", BuiltSite::new(&HARBOUR, &[("HARBOUR", "harbour")]).page("harbour.html"));
    write("hostile.html", &site::page(HOSTILE));
    write("probe.html", include_str!("probe.html"));

    let dom = load(&folder.path().join("probe.html"));
    let (_, rest) = dom.split_once("<output>").unwrap();
    let (findings, _) = rest.split_once("</output>").unwrap();
    let expected = [
        "light: dark on light",
        "dark: light on dark",
        "contents: beside, above",
        "overflows: false",
        "stray links: 0",
        "active elements: 0",
        "runs script: false",
    ];
    assert_eq!(findings.lines().collect::<Vec<_>>(), expected);
}
