//! The time from an edit to its diagnostics, through the language server's standard input and output.
//!
//! Run it with `cargo bench --bench editing`.

#[path = "../tests/cli/lsp_client.rs"]
mod lsp_client;

use std::process::Command;
use std::time::Instant;

use lsp_client::{Client, range, uri};

const EDITS: usize = 51;

fn main() {
    println!(" lines  median ms  slowest ms");
    let folder = tempfile::tempdir().unwrap();
    for lines in [5_000, 50_000] {
        let rules =
            (0..lines / 3).map(|n| format!("> Score number {n}.\nscore{n} u: User => Nat.\n"));
        let invariants =
            (0..lines / 3).map(|n| format!("all u: User | score{n} u >= score{} u.\n", n / 2));
        let text =
            format!("User.\n{}---\n{}", String::from_iter(rules), String::from_iter(invariants));
        let mut command = Command::new(env!("CARGO_BIN_EXE_pant"));
        command.arg("--lsp");
        let (mut client, file) =
            (Client::start(command, folder.path()), uri(&folder.path().join("a.pant")));
        client.open(&file, &text);
        // A letter is typed into a name and deleted again, so that an error comes and goes.
        let mut times = Vec::from_iter((0..EDITS).map(|edit| {
            let (start, is_undo) = (Instant::now(), edit % 2 == 1);
            client.edit(
                &file,
                range(lines - 10, 15, 15 + usize::from(is_undo)),
                if is_undo { "" } else { "x" },
            );
            assert_eq!(client.diagnostics(&file)[0].is_null(), is_undo);
            start.elapsed().as_secs_f64() * 1e3
        }));
        times.sort_by(f64::total_cmp);
        println!("{lines:6} {:10.1} {:11.1}", times[EDITS / 2], times[EDITS - 1]);
    }
}
