//! What `editors/` ships, in the programs that it is meant for.

use std::env;
use std::path::Path;
use std::process::Command;

use insta::assert_snapshot;
use itertools::Itertools;
use pant_frontend::{BUILTIN_TYPES, KEYWORDS};
use serde_json::json;

use crate::examples::blocks_in;
use crate::lsp_client::{Client, uri};
use crate::support::{CommandExt, MISSPELT, Project, repository};

/// A program that finds `pant` on PATH, and keeps its own files in the project.
fn editor(program: &str, project: &Project) -> Command {
    let ours = Path::new(env!("CARGO_BIN_EXE_pant")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap();
    let mut command = Command::new(program);
    command
        .env("PATH", env::join_paths([ours].into_iter().chain(env::split_paths(&others))).unwrap());
    command
        .env("XDG_STATE_HOME", project.path("state"))
        .env("XDG_CONFIG_HOME", project.path("config"));
    command.current_dir(project.path(""));
    command
}

fn scopes(text: &str) -> String {
    let mut node = Command::new("node");
    node.args(["tests/fixtures/scopes.cjs", "editors/vscode/syntaxes/pantagruel.tmLanguage.json"]);
    let outcome = node.current_dir(repository()).typing(text).outcome();
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn neovim_shows_a_mistake_and_then_what_saving_finds() {
    let text = "name => String.\ncount => Int.\n---\nname = \"é🏠\" or cuont > 0.\ninitially name = \"\" and count = 0.\n";
    let setup = std::fs::read(repository().join("editors/neovim/pantagruel.lua")).unwrap();
    let project =
        Project::new().with("a.pant", text).with("config/nvim/plugin/pantagruel.lua", setup);
    let script = format!("luafile {}", repository().join("tests/fixtures/neovim.lua").display());
    let outcome =
        editor("nvim", &project).args(["--headless", "-n", "a.pant", "-c", &script]).outcome();
    assert_eq!(outcome.status, 0, "{outcome:?}");
    assert_snapshot!(outcome.stdout.replace(&*project.path("").to_string_lossy(), ""));
}

#[test]
fn efm_langserver_reads_our_errors_with_the_manuals_configuration() {
    let manual = std::fs::read_to_string(repository().join("docs/editors.md")).unwrap();
    let project =
        Project::new().with("a.pant", MISSPELT).with("efm.yaml", &blocks_in(&manual, "yaml")[0]);
    let mut command = editor("efm-langserver", &project);
    command.args(["-q", "-c", "efm.yaml"]);
    let (mut client, uri) =
        (Client::start(command, &project.path("")), uri(&project.path("a.pant")));
    let found = client.open(&uri, MISSPELT);
    assert_eq!(found[0]["range"]["start"], json!({ "line": 3, "character": 15 }), "{found}");
    assert!(found[0]["message"].as_str().unwrap().contains("admni?"));
}

#[test]
fn the_grammar_tells_tokens_apart_as_the_lexer_does() {
    assert_snapshot!(scopes(
        "> A doc.\nall-of? u: GEO::Place => Bool. // why\nin-use->a!=1.5 or s = \"a\\\"//\".\n\
         Map ~> Check in @ n: Nat0.\n---\nf' x\n>= 2.\n"
    ));
}

#[test]
fn the_grammar_knows_every_keyword_and_type() {
    let words = KEYWORDS.iter().chain(BUILTIN_TYPES.iter().map(|(name, _)| name)).join(" ");
    let listing = scopes(&words);
    let known = listing.lines().filter_map(|line| line.split_once('\t'));
    let is_special =
        |scope: &str| ["keyword.", "constant.", "support."].iter().any(|it| scope.starts_with(it));
    assert_eq!(known.filter(|(_, scope)| is_special(scope)).map(|(word, _)| word).join(" "), words);
}
