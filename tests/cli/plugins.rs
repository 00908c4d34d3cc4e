//! Finding, loading and refusing plugins.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use insta::assert_snapshot;
use pant_wire::message;

use crate::examples::blocks_in;
use crate::support::{CommandExt, Finished, Project, PublishedSchema, SOUND, pant_in, repository};

/// A plugin that Cargo built for these tests.
pub fn built(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}pant_{name}{DLL_SUFFIX}"))
}

/// Builds a library with nothing but the header.
pub fn compile(source: &Path, library: &Path) {
    fs::create_dir_all(library.parent().unwrap()).unwrap();
    let mut cc = Command::new("cc");
    cc.args(["-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-shared", "-fPIC", "-I"]);
    cc.arg(repository().join("plugins/include"))
        .arg(source)
        .arg("-o")
        .arg(library)
        .outcome()
        .assert_silent_success();
}

fn with_puppet(file: &str) -> Project {
    let project = Project::new().with("a.pant", SOUND);
    compile(
        &repository().join("tests/fixtures/puppet.c"),
        &project.path(&file.replace(".so", DLL_SUFFIX)),
    );
    project
}

fn puppet(project: &Project, arguments: &str, settings: &[(&str, &str)]) -> Finished {
    let mut command = project.pant(&format!("--plugin puppet{DLL_SUFFIX} {arguments} a.pant"));
    command.envs(settings.iter().copied()).outcome()
}

#[test]
fn markdown_as_a_plugin_gives_identical_output() {
    let sources = "samples tests/cases/systems tests/cases/check/import-qualified-invariant.pant";
    let path = "--module-path samples --module-path tests/cases/check/lib";
    for template in
        ["", "--template samples/templates/reference.hbs", "--template samples/templates/latex.hbs"]
    {
        let built_in =
            pant_in(repository(), &format!("--markdown {template} {path} {sources}")).outcome();
        let plugin = pant_in(repository(), &format!("{template} {path} {sources} --plugin"))
            .arg(built("twin"))
            .outcome();
        assert!(built_in.status == 0 && built_in.stdout.len() > 10_000, "{}", built_in.stderr);
        assert!(plugin == built_in, "{}", plugin.stderr);
    }
    let project = Project::new().with("a.pant", "n => Nat.\n---\nn = true and m.\n");
    assert_eq!(
        project.pant("a.pant --plugin").arg(built("twin")).outcome(),
        project.run("--markdown a.pant")
    );
}

#[test]
fn a_panic_is_an_error() {
    let project = Project::new().with("a.pant", SOUND);
    let complaints =
        project.pant("a.pant -O panic=boom --plugin").arg(built("twin")).outcome().complaints(1);
    assert!(
        complaints.starts_with("pant: error: the plugin failed: panicked at ")
            && complaints.ends_with(" boom\n"),
        "{complaints}"
    );
}

#[test]
fn a_plugin_is_found_by_flag_by_variable_and_in_the_data_folder() {
    let project = with_puppet("data/pant/plugins/libpant_puppet.so");
    let run = |arguments: &str, variable, value| {
        project.pant(arguments).env(variable, project.path(value)).outcome()
    };
    project.run("--backend puppet --plugin-path data/pant/plugins a.pant").assert_silent_success();
    run("--backend puppet a.pant", "PANT_PLUGIN_PATH", "data/pant/plugins").assert_silent_success();
    if cfg!(target_os = "linux") {
        run("--backend puppet a.pant", "XDG_DATA_HOME", "data").assert_silent_success();
    }
    assert_snapshot!(
        project
            .run("--list-backends --plugin-path data/pant/plugins")
            .stdout
            .replace(DLL_SUFFIX, ".so")
    );
}

#[test]
fn only_what_the_user_names_is_loaded() {
    let project = with_puppet("libpant_puppet.so");
    fs::copy(
        project.path(&format!("libpant_puppet{DLL_SUFFIX}")),
        project.path(&format!("libpant_json{DLL_SUFFIX}")),
    )
    .unwrap();
    assert_eq!(
        project.pant("--backend puppet a.pant").env("PANT_PLUGIN_PATH", "::").outcome().status,
        2
    );
    for arguments in [
        "--list-backends",
        "--plugin-path . a.pant",
        "--plugin-path . --json a.pant",
        "--plugin-path . --backend other a.pant",
    ] {
        project.run(arguments);
    }
    assert!(!project.path("loaded").exists());
    project.run("--plugin-path . --backend puppet a.pant").assert_silent_success();
    assert!(project.path("loaded").exists());
}

#[test]
fn what_is_no_plugin_is_refused() {
    let project = with_puppet("puppet.so")
        .with("text", "Not a library, but long enough to have a header. ".repeat(9))
        .with("empty.c", "int n;\n");
    compile(&project.path("empty.c"), &project.path("library"));
    let files = ["absent", "library"]
        .map(|file| project.run(&format!("--plugin {file} a.pant")).complaints(2));
    let info = |name: &str| {
        format!(r#"{{"name": "{name}", "description": "", "stage": "typed", "options": []}}"#)
    };
    let settings = [
        ("ABI", "2"),
        ("IR", "7"),
        ("INFO", "[]"),
        ("INFO", &info("json")),
        ("INFO", &info("a b")),
    ];
    let plugins = settings.map(|setting| puppet(&project, "", &[setting]).complaints(2));
    let misuses = ["-O colour=red", "--backend other"]
        .map(|arguments| puppet(&project, arguments, &[]).complaints(2));
    assert_snapshot!([&files[..], &plugins, &misuses].concat().concat().replace(DLL_SUFFIX, ".so"));
    assert!(project.run("--plugin text a.pant").complaints(2).contains("it is not a library"));
}

#[test]
fn a_bad_response_loses_nothing() {
    let project = with_puppet("puppet.so").with("out/a.txt", "earlier");
    let writing = |path: &str, status| {
        format!(
            r#"{{"status": "{status}", "files": [{{"path": "a.txt", "contents": "new"}}, {{"path": "{path}", "contents": ""}}]}}"#
        )
    };
    let outside = project.path("escaped").display().to_string();
    let responses = [
        String::new(),
        r#"{"status": "success", "file": []}"#.into(),
        r#"{"status": "success", "diagnostics": [{"severity": "error", "code": "x", "message": "", "span": [0, 1, 999]}]}"#.into(),
        writing("b.txt", "failure"),
        writing("../escaped", "success"),
        writing(&outside, "success"),
        writing("./a.txt", "success"),
    ];
    let complaints = responses.map(|response| {
        puppet(&project, "--out-dir out", &[("RESPONSE", &response)]).complaints(1)
    });
    assert_snapshot!(complaints.concat().replace(&outside, "/escaped"));
    assert_eq!((project.files_in("out").len(), &*project.read("out/a.txt")), (1, "earlier"));
    assert!(!project.path("escaped").exists());
}

#[test]
fn messages_fit_their_schemas_and_diagnostics_look_like_ours() {
    let project = with_puppet("puppet.so");
    let response = r#"{"status": "success", "files": [{"path": "x/y.bin", "contents": [104, 105]}],
        "diagnostics": [{"severity": "warning", "code": "odd", "message": "odd name", "span": [0, 6, 12], "help": "rename it"}]}"#;
    let outcome = puppet(&project, "--out-dir out", &[("RESPONSE", response)]);
    assert_eq!(outcome.complaints(0), "a.pant:2:1: warning: odd name (hint: rename it)\n");
    assert_eq!(project.read("out/x/y.bin"), "hi");

    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    PublishedSchema::published::<message::Request<'_>>("plugin-request")
        .check(&parse(&project.read("request.json")))
        .unwrap();
    PublishedSchema::published_for_input::<message::Response>("plugin-response")
        .check(&parse(response))
        .unwrap();
    let info = r#"{"name": "puppet", "description": "Obey", "stage": "parsed", "options": [{"name": "a", "description": "b"}]}"#;
    PublishedSchema::published_for_input::<pant_ir::Info>("plugin-info")
        .check(&parse(info))
        .unwrap();
    puppet(&project, "-O a=1 -O a", &[("INFO", info)]).assert_silent_success();
    assert_eq!(
        parse(&project.read("request.json"))["options"],
        serde_json::json!([["a", "1"], ["a", "true"]])
    );
}

#[test]
fn the_serialised_ir_fits_its_schema_and_reads_back_the_same() {
    let schema = PublishedSchema::published::<pant_wire::program::Program<'_>>("ir");
    let printed = pant_in(repository(), "--backend ir samples").outcome().stdout;
    assert!(printed.lines().count() > 10);
    for line in printed.lines() {
        schema.check(&serde_json::from_str(line).unwrap()).unwrap();
        let import = |text: &str| {
            pant_wire::import(serde_json::from_str(text).unwrap(), pant_ir::Stage::Typed)
        };
        let (program, module) = import(line).unwrap();
        assert!(
            pant_wire::to_bytes(&pant_wire::Exporter::new(&program, module).program())
                == line.as_bytes()
        );
        assert!(import(&line.replace("\"head\":[", "\"head\":[99999,")).is_err());
    }
}

#[test]
fn the_tutorials_plugin_builds_elsewhere_and_runs_in_an_installed_pant() {
    let manual = fs::read_to_string(repository().join("docs/plugins.md")).unwrap();
    let first = |language| blocks_in(&manual, language).remove(0);
    let project = Project::new()
        .with(
            "plugin/Cargo.toml",
            first("toml").replace("../pantagruel", repository().to_str().unwrap()),
        )
        .with("plugin/Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap())
        .with("plugin/src/lib.rs", first("rust"))
        .with("library.pant", first("pant"));
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tutorial");
    let build = Command::new(env!("CARGO"))
        .args(["build", "--offline", "--target-dir"])
        .arg(&target)
        .current_dir(project.path("plugin"))
        .outcome();
    assert_eq!(build.status, 0, "{}", build.stderr);

    let library = format!("{DLL_PREFIX}pant_glossary{DLL_SUFFIX}");
    let mut install = Command::new("install");
    fs::create_dir(project.path("installed")).unwrap();
    install
        .arg(target.join("debug").join(library))
        .arg(env!("CARGO_BIN_EXE_pant"))
        .arg(project.path("installed"))
        .outcome()
        .assert_silent_success();
    let mut pant = Command::new(project.path("installed/pant"));
    pant.args([
        "--plugin-path",
        "installed",
        "--backend",
        "glossary",
        "-O",
        "title=Terms",
        "library.pant",
    ]);
    let outcome = pant.current_dir(project.path("")).outcome();
    assert_eq!((outcome.status, outcome.stderr + &outcome.stdout), (0, first("text")));
}
