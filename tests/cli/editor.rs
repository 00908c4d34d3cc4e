//! The language server, as an editor sees it.

use std::path::Path;
use std::time::Duration;

use insta::assert_snapshot;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::lsp_client::{Client, range, uri};
use crate::support::{Project, fakes};

const GEO: &str = "module GEO.\ncontext Map.\n> Somewhere to be.\nPlace.\n> How far apart two places are.\n\
    {Map} distance a: Place, b: Place => Nat0.\n---\nall a: Place | distance a a = 0.\n";
const TRIP: &str = "module TRIP.\nimport GEO.\nhome => Place.\nname p: Place => String.\n---\n\
    name home = \"é🏠\" -> (all p: Place | GEO::distance home p < 9).\n\
    where\nMap ~> Move @ p: Place.\n---\ndistance' home p = distance p home.\n";

struct Editor {
    // The server goes first, while its folder is still there.
    client: Client,
    project: Project,
}

impl Editor {
    fn new() -> Self {
        let project =
            Project::new().with("my specs/geo.pant", GEO).with("my specs/trip.pant", TRIP);
        Self { client: Client::start(project.pant("--lsp"), &project.path("")), project }
    }

    fn uri(&self, name: &str) -> String {
        uri(&self.project.path(&format!("my specs/{name}.pant")))
    }

    fn open(&mut self, name: &str, text: &str) -> Value {
        self.client.open(&self.uri(name), text)
    }

    fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        let mut response = self.client.request(&format!("textDocument/{method}"), params);
        response
            .get_mut("result")
            .map(Value::take)
            .unwrap_or_else(|| response["error"]["message"].take())
    }

    fn save(&mut self, name: &str) {
        self.client
            .notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri(name) } }));
    }
}

/// The place just inside the first `needle`, counted in UTF-16 units.
fn at(text: &str, needle: &str) -> Value {
    position(text, text.find(needle).unwrap() + 1)
}

fn position(text: &str, offset: usize) -> Value {
    let lines = text[..offset].split('\n').collect_vec();
    json!({ "position": { "line": lines.len() - 1, "character": lines.last().unwrap().encode_utf16().count() } })
}

fn offset(text: &str, place: &Value) -> usize {
    (0..=text.len())
        .find(|&it| text.is_char_boundary(it) && position(text, it)["position"] == *place)
        .unwrap()
}

fn covered<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

fn applied(text: &str, edits: &Value) -> String {
    edits.as_array().unwrap().iter().rev().fold(text.to_owned(), |mut result, edit| {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
        result
    })
}

fn with(mut params: Value, key: &str, value: Value) -> Value {
    params[key] = value;
    params
}

#[test]
fn diagnostics_follow_each_edit_and_are_placed_right_after_any_text() {
    let mut editor = Editor::new();
    let (file, broken) =
        (editor.uri("trip"), TRIP.replace("home p < 9", "hmoe p < 9").replace("p home.", "p ("));
    for text in [broken.replace('\n', "\r\n"), format!("\u{feff}{broken}"), broken] {
        let diagnostics = editor.open("trip", &text);
        let [syntax, name] = &diagnostics.as_array().unwrap()[..] else { panic!("{diagnostics}") };
        assert_eq!((&syntax["code"], covered(&text, &name["range"])), (&"syntax".into(), "hmoe"));
    }
    let typo = editor.open("trip", &TRIP.replace("home p < 9", "hmoe p < 9"))[0]["range"].take();
    editor.client.edit(&file, typo, "home");
    assert_eq!(editor.client.diagnostics(&file), json!([]));
}

#[test]
fn an_importer_follows_the_unsaved_text_of_its_module() {
    let mut editor = Editor::new();
    let (geo, trip) = (editor.uri("geo"), editor.uri("trip"));
    assert_eq!((editor.open("trip", TRIP), editor.open("geo", GEO)), (json!([]), json!([])));
    editor.client.diagnostics(&trip);
    editor.client.edit(&geo, range(5, 6, 14), "gap");
    let diagnostics = editor.client.diagnostics(&trip);
    assert_eq!(covered(TRIP, &diagnostics[0]["range"]), "import GEO.");
    assert_eq!(covered(TRIP, &diagnostics[1]["range"]), "GEO::distance");
    editor.client.notify("textDocument/didClose", json!({ "textDocument": { "uri": geo } }));
    assert_eq!(editor.client.diagnostics(&trip), json!([]));
}

#[test]
fn hover_definition_and_references_cross_modules() {
    let mut editor = Editor::new();
    editor.open("trip", TRIP);
    let hover = editor.ask("hover", "trip", at(TRIP, "distance home"));
    let expected = "```pantagruel\n{Map} distance a: Place, b: Place => Nat0.\n```\n\nHow far apart two places are.";
    assert_eq!(
        (&hover["contents"]["value"], covered(TRIP, &hover["range"])),
        (&expected.into(), "distance")
    );
    for (needle, declared) in
        [("distance'", range(5, 6, 14)), ("GEO::", range(0, 7, 10)), ("Map ~>", range(1, 8, 11))]
    {
        assert_eq!(
            editor.ask("definition", "trip", at(TRIP, needle)),
            json!({ "uri": editor.uri("geo"), "range": declared })
        );
    }
    for (include, count) in [(true, 5), (false, 4)] {
        let params =
            with(at(TRIP, "distance'"), "context", json!({ "includeDeclaration": include }));
        assert_eq!(editor.ask("references", "trip", params).as_array().unwrap().len(), count);
    }
}

#[test]
fn rename_edits_every_module_and_refuses_what_would_change_the_meaning() {
    let mut editor = Editor::new();
    let (geo, trip) = (editor.uri("geo"), editor.uri("trip"));
    editor.open("trip", TRIP);
    let mut rename = |needle, new: &str| {
        editor.ask("rename", "trip", with(at(TRIP, needle), "newName", new.into()))
    };
    for (old, new) in
        [("distance", "far-off?"), ("Place", "Spot"), ("GEO", "WORLD"), ("Map", "Atlas")]
    {
        let changes = &rename(old, new)["changes"];
        assert_eq!(
            [applied(GEO, &changes[&geo]), applied(TRIP, &changes[&trip])],
            [GEO, TRIP].map(|it| it.replace(old, new))
        );
    }
    assert_eq!(
        applied(TRIP, &rename("p < 9", "q")["changes"][&trip]),
        TRIP.replace("all p", "all q").replace("p < 9", "q < 9")
    );
    assert_eq!(rename("p < 9", "home"), "`home` would clash with another name");
    for bad in ["Home", "all", "a b"] {
        assert_eq!(rename("home", bad), format!("`{bad}` is not the kind of name that `home` is"));
    }
}

#[test]
fn completion_offers_what_is_in_scope_even_in_an_unfinished_statement() {
    let mut editor = Editor::new();
    let mut names = |text: String| {
        let (cursor, text) = (text.find('^').unwrap(), text.replace('^', ""));
        editor.open("trip", &text);
        let items = editor.ask("completion", "trip", position(&text, cursor));
        let items = items
            .as_array()
            .into_iter()
            .flatten()
            .map(|item| item["label"].as_str().unwrap().to_owned());
        items.take_while(|label| label != "Bool").join(" ")
    };
    let head = "module TRIP.\nimport GEO.\nfar? p: Place => Bool.\n---\n";
    let later = "\nwhere\nnext => Int.\n---\nwhere\nlast => Int.\n---\n";
    assert_eq!(
        names(format!("{head}all x: Place | (some y: Place | true) and di^{later}")),
        "x p far? next Place distance GEO"
    );
    assert_eq!(names(format!("{head}GEO::^")), "Place distance");
    assert_eq!(names(format!("{head}// di^")), "");
}

#[test]
fn outline_tokens_and_formatting() {
    let mut editor = Editor::new();
    editor.open("trip", TRIP);
    let outline = editor.ask("documentSymbol", "trip", json!({}));
    assert_eq!(
        outline.as_array().unwrap().iter().map(|it| &it["name"]).collect_vec(),
        ["home", "name", "Move"]
    );

    let kinds =
        "keyword type function variable parameter namespace event number string comment operator"
            .split(' ')
            .collect_vec();
    let (tokens, mut place) = (editor.ask("semanticTokens/full", "trip", json!({})), (0, 0));
    let numbers = tokens["data"].as_array().unwrap().iter().map(|it| it.as_u64().unwrap() as usize);
    let mut shown = numbers.tuples().map(|(down, along, length, kind, _)| {
        place = (place.0 + down, if down == 0 { place.1 + along } else { along });
        format!(
            "{}{}:{}",
            if down == 0 { " " } else { "\n" },
            covered(TRIP, &range(place.0, place.1, place.1 + length)),
            kinds[kind]
        )
    });
    assert_snapshot!(shown.join(""));

    let edits = editor.ask(
        "formatting",
        "trip",
        json!({ "options": { "tabSize": 4, "insertSpaces": true } }),
    );
    assert_eq!(
        applied(TRIP, &edits),
        editor
            .project
            .pant("--format")
            .arg("my specs/trip.pant")
            .output()
            .map(|it| String::from_utf8(it.stdout).unwrap())
            .unwrap()
    );
}

#[test]
fn each_quick_fix_mends_its_mistake() {
    let mut editor = Editor::new();
    for (right, wrong) in [
        ("distance' home", "distnace' home"),
        ("GEO::distance", "GEO::distanse"),
        ("Map ~>", "Mpa ~>"),
        ("(all p", "(forall p"),
        ("(all p", "(∀p"),
        ("home = ", "home == "),
        ("\" -> (", "\" → ("),
        ("home => Place.", "home => Place"),
        ("p home.", "p home"),
        ("name home", "TRIP::name home"),
        ("\nimport GEO.", ""),
    ] {
        let text = TRIP.replace(right, wrong);
        editor.open("trip", &text);
        let whole = json!({ "range": { "start": position(&text, 0)["position"], "end": position(&text, text.len())["position"] }, "context": { "diagnostics": [] } });
        let actions = editor.ask("codeAction", "trip", whole);
        let mended = actions
            .as_array()
            .unwrap()
            .iter()
            .map(|it| applied(&text, &it["edit"]["changes"][editor.uri("trip")]));
        assert!(mended.clone().any(|it| it == TRIP), "{wrong}: {:#?}", mended.collect_vec());
    }
}

#[test]
fn saving_runs_the_check_and_shows_each_failure_on_its_statement() {
    let text = "n => Int.\nname => String.\n---\nname = \"é🏠\" or true. n < 2.\ninitially n = 0.\nwhere\n~> Step.\n---\nn' = n + 1.\n";
    let mut editor = Editor::new();
    std::fs::write(editor.project.path("my specs/count.pant"), text).unwrap();
    editor.open("count", text);
    editor.save("count");
    let file = editor.uri("count");
    let failure = editor.client.wait_for(|it| it["params"]["diagnostics"][0].is_object())["params"]
        ["diagnostics"][0]
        .take();
    assert_eq!(covered(text, &failure["range"]), "n < 2.");
    assert!(failure["message"].as_str().unwrap().contains("Step 2: Step"), "{failure}");
    editor.client.wait_for(|it| it["params"]["value"]["kind"] == "end");
    editor.client.edit(&file, range(0, 0, 0), " ");
    assert_eq!(editor.client.diagnostics(&file), json!([]));
}

#[test]
fn a_check_is_cancelled_by_the_user_or_by_an_edit_and_leaves_no_solver() {
    let text = "n => Int.\n---\nn * n > 5.\n";
    let project = Project::new().with("a.pant", text);
    let mut command = project.pant("--lsp --solver");
    command.arg(fakes().join("z3"));
    let (mut client, file) =
        (Client::start(command, &project.path("")), uri(&project.path("a.pant")));
    client.open(&file, text);
    for by_edit in [false, true] {
        client.notify("textDocument/didSave", json!({ "textDocument": { "uri": file } }));
        let token =
            client.wait_for(|it| it["params"]["value"]["kind"] == "begin")["params"]["token"]
                .take();
        let started = || {
            std::fs::read_to_string(project.path("solvers")).ok().filter(|it| it.ends_with('\n'))
        };
        let solver = std::iter::repeat_with(started)
            .inspect(|_| std::thread::sleep(Duration::from_millis(5)))
            .flatten()
            .next();
        match by_edit {
            true => client.edit(&file, range(0, 0, 0), " "),
            false => client.notify("window/workDoneProgress/cancel", json!({ "token": token })),
        }
        client.wait_for(|it| it["params"]["value"]["kind"] == "end");
        client.request("pant/unknown", json!({}));
        assert!(!Path::new("/proc").join(solver.unwrap().trim()).exists());
        std::fs::remove_file(project.path("solvers")).unwrap();
    }
}

#[test]
fn bad_requests_get_errors_and_shutting_down_ends_it() {
    let mut editor = Editor::new();
    assert_eq!(editor.client.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.ask("hover", "unopened", position("", 0)), Value::Null);
    editor.client.open("untitled:new", "x =>");
    let far = json!({ "textDocument": { "uri": "untitled:new" }, "position": { "line": 99, "character": 99 } });
    assert!(editor.client.request("textDocument/completion", far)["result"].is_array());
    editor.client.request("shutdown", Value::Null);
    editor.client.notify("exit", Value::Null);
    assert!(editor.client.server.wait().unwrap().success());
}
