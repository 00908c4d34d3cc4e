//! Generated functions are run in Node, and no claim that a run refutes may be proved.
//!
//! `TS2PANT_SEEDS=200` makes the search longer.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

use crate::{on_text, witnesses};

const PRELUDE: &str = "const k = 9;
enum E { k = 2, Next = k + 1 }
interface P { n: number; own: string }
interface Q { n: number; other: boolean }
type S = { tag: 'none' } | { tag: 'some'; size: number };
class Box {
  #v = 1;
  get v(): number { return this.#v + 1; }
  set v(next: number) { this.#v = Math.min(next, 2); }
}
function rem(x: number, y: number): number { return x % y; }
function head(all: number[]): number { return all[0]; }
function orFive(x = 5): number { return x; }
";

const PARAMETERS: [(&str, &str); 8] = [
    ("a", "number"),
    ("b", "number"),
    ("xs", "number[]"),
    ("grid", "number[][]"),
    ("p", "P"),
    ("q", "Q"),
    ("s", "S"),
    ("box", "Box"),
];

/// In a template, `N` stands for a number, `B` for a test and `S` for a statement.
const LEAVES: [&str; 12] =
    ["a", "b", "a", "b", "r", "r", "0", "1", "-2", "k", "E.Next", "xs.length"];
const NUMBERS: [&str; 30] = [
    "(N + N)",
    "(N - N)",
    "(N * 2)",
    "(N % N)",
    "rem(N, N)",
    "Math.floor(N / N)",
    "Math.min(3, Math.max(0, N))",
    "Math.abs(N)",
    "Math.sign(N)",
    "(B ? N : N)",
    "(N || N)",
    "(N ?? N)",
    "orFive(N)",
    "xs[N]",
    "ys[N]",
    "[4, 5][N]",
    "head(xs)",
    "xs.find((x) => x > N)!",
    "xs.reduce((sum, x) => sum + N % x, 0)",
    "(grid[0]?.length ?? 0)",
    "ys.push(N)",
    "ys.length",
    "r++",
    "(r = N)",
    "p.n",
    "q.n",
    "box.v",
    "(s as { size: number }).size",
    "{ n: N, ...p }.n",
    "{ extra: N, ...p }.extra",
];
const TESTS: [&str; 11] = [
    "N < N",
    "N >= N",
    "N === N",
    "r !== r",
    "N === undefined",
    "!N",
    "(B && B)",
    "(B || B)",
    "ys.includes(N)",
    "xs.map((x) => N % x).some((y) => !(y < 0 || y >= 0))",
    "s.tag === 'some'",
];
const STATEMENTS: [&str; 17] = [
    "r = N;",
    "r += N;",
    "if (B) { S } else { S }",
    "if (B) return N;",
    "if (B) throw new Error();",
    "if (r < 0) return 1; if (r >= 0) return 1;",
    "for (const x of xs) { if (B) r += N % x; }",
    "for (let i = 0; i <= xs.length; i++) r += xs[i];",
    "for (let i = N; i >= 0; i--) r += xs[i];",
    "{ let i = -1; while (++i < xs.length) r -= xs[i + 1]; }",
    "for (var b of xs) {}",
    "switch (N) { case 0: let k = N; case 1: r = k; break; default: S }",
    "{ const k = 3; S }",
    "xs.push(N);",
    "p.n = N;",
    "q.n = N;",
    "box.v = N;",
];

fn expand(rng: &mut Rng, template: &str, depth: usize) -> String {
    let mut text = String::new();
    for (at, letter) in template.char_indices() {
        let is_alone = !template[at + 1..].starts_with(char::is_alphabetic);
        let choices: &[&str] = match letter {
            'N' if is_alone && (depth == 0 || rng.u8(..3) == 0) => &LEAVES,
            'N' if is_alone => &NUMBERS,
            'B' if is_alone => &TESTS,
            'S' if is_alone => &STATEMENTS,
            _ => {
                text.push(letter);
                continue;
            }
        };
        let chosen = choices[rng.usize(..choices.len())];
        text += &expand(rng, chosen, depth.saturating_sub(1));
    }
    text
}

/// An argument for each parameter, in JavaScript and as a proposition. `grid` holds `xs` itself,
/// and `p` and `q` are one object.
fn arguments(rng: &mut Rng) -> [(String, String); 8] {
    let mut small = || rng.i32(-1..3);
    let (a, b, n, size) = (small(), small(), small(), small());
    let xs = (0..small().max(0)).map(|_| small()).collect_vec();
    let elements = xs.iter().zip(1..).map(|(x, at)| format!(" and xs {at} = {x}")).join("");
    let (list, object) = (
        format!("(xs ??= {xs:?})"),
        format!("(o ??= {{ n: {n}, own: '', other: true, extra: 7 }})"),
    );
    [
        (a.to_string(), format!("a = {a}")),
        (b.to_string(), format!("b = {b}")),
        (list.clone(), format!("#xs = {}{elements}", xs.len())),
        (format!("[{list}]"), format!("#grid = 1 and #(grid 1) = {}", xs.len())),
        (object.clone(), format!("p--n p = {n}")),
        (object, format!("q--n q = {n}")),
        if size > 0 {
            let facts = format!("s--tag s = \"some\" and s--size s = {size}");
            (format!("{{ tag: 'some', size: {size} }}"), facts)
        } else {
            ("{ tag: 'none' }".into(), "s--tag s = \"none\"".into())
        },
        ("new Box()".into(), "box--v box = 1".into()),
    ]
}

struct GeneratedFunction {
    function: String,
    /// The function applied to its parameters, in a claim.
    application: String,
    /// Each call's arguments in JavaScript, and the proposition that the parameters have them.
    calls: Vec<(String, String)>,
}

impl GeneratedFunction {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let body = expand(rng, "let r = a; const ys: number[] = []; S S return N + r;", 3);
        let is_used = |name| body.split(|c: char| !c.is_alphabetic()).contains(&name);
        let used = PARAMETERS.iter().positions(|&(name, _)| is_used(name)).collect_vec();
        let params = used.iter().map(|&at| PARAMETERS[at]);
        let signature = params.clone().map(|(name, ty)| format!("{name}: {ty}")).join(", ");
        let calls = (0..3).map(|_| {
            let all = arguments(rng);
            let own = used.iter().map(|&at| &all[at]);
            (own.clone().map(|it| &it.0).join(", "), own.map(|it| &it.1).join(" and "))
        });
        Self {
            function: format!("function f({signature}): number {{ {body} }}"),
            application: format!("f {}", params.map(|(name, _)| name).join(" ")),
            calls: calls.collect(),
        }
    }

    /// Its witness has each call's result: a finite number, the text of any other value, or `null`
    /// if it threw.
    fn program(&self) -> String {
        let calls = self.calls.iter().map(|(args, _)| format!("(xs, o) => f({args})")).join(", ");
        format!(
            "{PRELUDE}{}
            const witness = () => [{calls}].map((call) => {{
              try {{ const it = call(); return Number.isFinite(it) ? it : String(it); }}
              catch {{ return null; }}
            }});",
            self.function
        )
    }
}

/// The verdicts on some claims, unless the function is refused.
fn verdicts(function: &str, claims: &[String]) -> Option<Vec<String>> {
    let claims = claims.iter().map(|claim| format!(" * @pant {claim}\n")).join("");
    let text = format!("{PRELUDE}/**\n{claims} */\n{function}");
    let (_, report, errors) = on_text(&text, "f --check -- --message-format json --timeout 1");
    let lines = report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let goals = lines.filter(|it| it["obligation"] == "goal");
    let verdicts = goals.map(|it| it["verdict"].as_str().unwrap().to_owned()).collect_vec();
    assert!(
        !verdicts.is_empty() || report.contains("cannot translate"),
        "{text}\n{report}{errors}"
    );
    (!verdicts.is_empty()).then_some(verdicts)
}

#[test]
fn no_claim_that_a_run_in_node_refutes_is_proved() {
    let seeds: u64 = std::env::var("TS2PANT_SEEDS").map_or(60, |count| count.parse().unwrap());
    let cases = (0..seeds).map(GeneratedFunction::new).collect_vec();
    let programs = cases.iter().map(GeneratedFunction::program).collect_vec();
    let (mut refuted, mut poisoned, mut proved) = (0, 0, 0);
    for (GeneratedFunction { function, application, calls }, results) in
        cases.iter().zip(witnesses(&programs))
    {
        let (_, module, _) = on_text(format!("{PRELUDE}{function}"), "f");
        let result = if module.contains("~>") { "f'" } else { application };
        let (mut claims, mut are_true) = (Vec::new(), Vec::new());
        for ((_, premise), value) in calls.iter().zip(results.as_array().unwrap()) {
            let conclusions = match value {
                Value::Number(n) => vec![(format!("~= {n}"), false), (format!("= {n}"), true)],
                Value::String(_) => vec![(format!("= {result}"), false)],
                _ => Vec::new(),
            };
            for (conclusion, is_true) in conclusions {
                claims.push(format!("{premise} -> {result} {conclusion}"));
                are_true.push(is_true);
            }
        }
        if claims.is_empty() {
            continue;
        }
        let Some(verdicts) = verdicts(function, &claims) else { continue };
        for ((claim, is_true), verdict) in claims.iter().zip(are_true).zip_eq(verdicts) {
            assert!(is_true || verdict != "OK", "proved: {claim}\n{function}\n{module}");
            proved += u64::from(verdict == "OK");
            refuted += u64::from(!is_true && verdict == "FAIL");
            poisoned += u64::from(claim.ends_with(result));
        }
    }
    // Refusing everything, or deciding nothing, must not pass.
    assert!(
        proved > seeds / 3 && refuted > seeds / 3 && poisoned > seeds / 10,
        "{proved} {refuted} {poisoned}"
    );
}
