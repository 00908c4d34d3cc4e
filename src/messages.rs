//! `--message-format json`: diagnostics and results as JSON Lines.
//!
//! `docs/schemas/message.schema.json` is derived from these types, comments included.

use indexmap::IndexMap;
use pant_interface::Outcome;
use pant_ir::{Diagnostic, Location, Program, Severity};
use serde::Serialize;

/// One line of `pant --message-format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "lowercase")]
#[expect(clippy::large_enum_variant, reason = "a message is written at once and never stored")]
enum Message<'a> {
    Diagnostic {
        severity: Severity,
        code: &'a str,
        message: &'a str,
        help: Option<&'a str>,
        position: Option<Location<'a>>,
    },
    Result {
        /// The input that was checked.
        file: &'a str,
        /// `definition`, `invariants`, `initial-state`, `initially`, `postconditions`,
        /// `preservation`, `range`, `preconditions`, `deadlock`, `reachability`, `cond`, `goal`,
        /// `trace` or `simulation`.
        obligation: &'a str,
        /// What it is about, such as `Invariant 'n >= 0'`. Several results may share one claim.
        claim: &'a str,
        /// What was asked, in words that depend on neither the verdict nor the position.
        name: &'a str,
        /// What it shows of its claim: `proved`, `assumed`, `bounded`, `suspect`, `open` or `broken`.
        standing: String,
        /// The first word of the result line: `OK`, `WARN`, `WARNING`, `FAIL`, `UNKNOWN` or `ERROR`.
        verdict: String,
        /// Whether this result lets the run succeed.
        passes: bool,
        /// The rest of the result line.
        text: &'a str,
        /// The lines under it.
        details: &'a [String],
        position: Option<Location<'a>>,
        /// The size of each domain.
        bounds: IndexMap<&'a str, u32>,
        /// The solvers that were asked, joined by `+`; null if simplifying was enough.
        solver: Option<String>,
        /// Seconds. Obligations that are decided together share their time equally.
        time: f64,
        /// The states that refute the obligation, with only the cells that matter or have changed.
        counterexample: Option<Vec<JsonState<'a>>>,
    },
}

/// Values are text, as the details show them.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "State"))]
struct JsonState<'a> {
    /// The action that led here; null for the first state.
    action: Option<&'a str>,
    arguments: IndexMap<&'a str, &'a str>,
    cells: IndexMap<&'a str, &'a str>,
}

fn by_name(pairs: &[(String, String)]) -> IndexMap<&str, &str> {
    pairs.iter().map(|(name, value)| (&**name, &**value)).collect()
}

fn line(message: &Message<'_>) -> String {
    serde_json::to_string(message).expect("a message has only string keys")
}

pub fn diagnostic(
    Diagnostic { severity, code, message, span, help }: &Diagnostic,
    program: Option<&Program>,
) -> String {
    let position = program.zip(*span).map(|(program, span)| program.location(span));
    line(&Message::Diagnostic {
        severity: *severity,
        code,
        message,
        help: help.as_deref(),
        position,
    })
}

pub fn result(outcome: &Outcome, program: &Program, file: &str) -> String {
    let states = outcome.counterexample.iter().map(|state| JsonState {
        action: state.action.as_deref(),
        arguments: by_name(&state.arguments),
        cells: by_name(&state.cells),
    });
    line(&Message::Result {
        file,
        obligation: outcome.obligation,
        claim: &outcome.claim,
        name: &outcome.name,
        standing: outcome.standing.to_string(),
        verdict: outcome.verdict.to_string(),
        passes: outcome.passes,
        text: &outcome.text,
        details: &outcome.details,
        position: outcome.span.map(|span| program.location(span)),
        bounds: outcome.bounds.iter().map(|(domain, size)| (&**domain, *size)).collect(),
        solver: (!outcome.solvers.is_empty()).then(|| outcome.solvers.join("+")),
        time: outcome.time.as_secs_f64(),
        counterexample: (!outcome.counterexample.is_empty()).then(|| states.collect()),
    })
}

#[test]
fn the_published_schema_is_up_to_date() {
    let generator =
        schemars::generate::SchemaSettings::draft2020_12().for_serialize().into_generator();
    let derived = format!("{:#}\n", generator.into_root_schema_for::<Message<'_>>().to_value());
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/schemas/message.schema.json");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, &derived).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), derived);
}
