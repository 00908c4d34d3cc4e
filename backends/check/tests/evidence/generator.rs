//! Seeded, well-typed specifications whose every number, string and sequence has few values.

use fastrand::Rng;
use itertools::Itertools;

use crate::expressions::ExpressionWriter;

/// A rule: its name, its declaration, how many values it has for 2 and 3 elements, and the
/// invariant that keeps an infinite one to them.
type Kind = (&'static str, &'static str, [u32; 2], &'static str);

const FINITE: &[Kind] = &[
    ("on?", "on? => Bool.", [2, 2], ""),
    ("lit?", "lit? p: D => Bool.", [4, 8], ""),
    ("at", "at => D.", [2, 3], ""),
    ("to", "to p: D => D.", [4, 27], ""),
    ("bag", "bag => [D].", [4, 8], ""),
    ("link", "link p: D => [D].\nreach p: D => [D] = closure link.", [16, 512], ""),
    ("up", "up p: D => D + Nothing.\nabove p: D => [D] = closure up.", [9, 64], ""),
    ("edge?", "edge? p: D, q: D => Bool.", [16, 512], ""),
    ("pair", "pair => D * Bool.", [4, 6], ""),
    ("safe?", "safe? p: D, some o: D | o ~= p and lit? o => Bool.", [4, 8], ""),
    ("keen?", "keen? p: D, on? => Bool.", [4, 8], ""),
];

const INFINITE: &[Kind] = &[
    ("n", "n => Int.", [3, 3], "n >= 0 and n <= 2"),
    ("n", "n => Nat0.", [3, 3], "n <= 2"),
    ("rank", "rank => Nat.", [2, 2], "rank <= 2"),
    ("load", "load p: D => Nat0.", [4, 8], "load p <= 1"),
    ("level", "level => Real.", [3, 3], "level = 0 or level = 0.5 or level = 1"),
    ("word", "word => String.", [2, 2], "word = \"a\" or word = \"b\""),
    (
        "queue",
        "queue => [D].",
        [7, 40],
        "#queue <= #D and (cond #queue > 0 => queue 1 in D, true => true)",
    ),
];

/// A set of integers takes solvers seconds rather than milliseconds, so few seeds have one.
const MARKS: Kind = ("marks", "marks => [Nat].", [4, 4], "all i in marks | i <= 2");

/// The rule that each guarded rule's guard reads.
const GUARDS: [(&str, &str); 2] = [("safe?", "lit?"), ("keen?", "on?")];

/// A definition that follows state: its name, the rule that it reads, its declaration, its equation,
/// and a guard that uses it and is always true.
const DEFINITIONS: [[&str; 5]; 4] = [
    [
        "hops",
        "to",
        "hops p: D => Nat0.",
        "hops p = (cond to p = p => 0, true => 1 + hops (to p))",
        "hops a >= 0",
    ],
    [
        "rooted?",
        "link",
        "rooted? p: D => Bool.",
        "rooted? p <-> (some o in link p | rooted? o) or #(link p) = 0",
        "rooted? a or ~rooted? a",
    ],
    ["spare", "n", "spare => Nat0.", "spare = 2 - n", "spare >= 0"],
    ["slack", "bag", "slack => Nat.", "slack = 2 - #bag", "slack >= 1"],
];

const MAX_STATES: u32 = 72;

/// Statements in groups whose order, and whose members' order, means nothing.
#[derive(Clone)]
pub struct Specification {
    pub size: u32,
    /// Absent for a search of any depth.
    pub steps: Option<usize>,
    pub rules: Vec<&'static str>,
    pub contexts: Vec<String>,
    pub declarations: Vec<String>,
    pub facts: Vec<String>,
    pub goals: Vec<String>,
    /// Each action's declaration, body and goals.
    pub actions: Vec<(String, Vec<String>, Vec<String>)>,
}

fn context(rule: &str) -> String {
    format!("In-{}", rule.trim_end_matches('?'))
}

impl Specification {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let size = if rng.u8(..3) == 0 { 3 } else { 2 };
        let mut menu = if seed.is_multiple_of(2) {
            FINITE.to_vec()
        } else {
            [FINITE, INFINITE, INFINITE].concat()
        };
        rng.shuffle(&mut menu);
        if rng.u8(..5) == 0 {
            let (guarded, guard) = GUARDS[rng.usize(..GUARDS.len())];
            menu.sort_by_key(|kind| (kind.0 != guard, kind.0 != guarded));
        }
        menu.splice(..0, (seed % 200 == 1).then_some(MARKS));
        let (mut kinds, mut states) = (Vec::<Kind>::new(), 1);
        for kind @ (name, _, counts, _) in menu {
            let has = |name| kinds.iter().any(|own| own.0 == name);
            if kinds.len() < 3
                && states * counts[size as usize - 2] <= MAX_STATES
                && !has(name)
                && GUARDS.iter().all(|&(guarded, guard)| name != guarded || has(guard))
            {
                states *= counts[size as usize - 2];
                kinds.push(kind);
            }
        }
        let rules = kinds.iter().map(|kind| kind.0).collect();
        let steps = Some(rng.usize(0..=4));
        let mut writer = ExpressionWriter::new(rng, size, rules);
        let mut this = Self {
            size,
            steps,
            rules: Vec::new(),
            contexts: kinds.iter().map(|kind| format!("context {}.", context(kind.0))).collect(),
            declarations: kinds
                .iter()
                .map(|kind| format!("{{{}}} {}", context(kind.0), kind.1))
                .collect(),
            facts: kinds
                .iter()
                .filter(|kind| !kind.3.is_empty())
                .map(|kind| kind.3.into())
                .collect(),
            goals: Vec::new(),
            actions: Vec::new(),
        };
        if writer.rng.u8(..5) > 0 {
            this.facts
                .extend(kinds.iter().map(|kind| format!("initially {}", start(&mut writer, kind))));
        }
        let uses = this.constants(&mut writer, states);
        this.facts.extend((0..writer.rng.u8(1..3)).map(|_| writer.truth(2)).collect_vec());
        if writer.has("lit?") && writer.rng.bool() {
            this.facts.push(format!("lit? p -> {}", writer.truth(1)));
        }
        this.goals = goals(&mut writer, &[]);
        if this.facts.iter().any(|fact| fact.starts_with("initially")) && writer.rng.u8(..4) == 0 {
            this.goals.push(format!("initially {}", writer.truth(1)));
        }
        // Runs go on past a broken invariant, and must still keep to few values.
        let limits = kinds.iter().filter(|kind| !kind.3.is_empty());
        let limits = limits.map(|kind| format!("(all p: D | {})", kind.3)).collect_vec();
        for number in 0..writer.rng.u8(1..4) {
            let guards = [&limits[..], if number == 0 { &uses } else { &[] }].concat();
            this.actions.push(action(&mut writer, number, &kinds, guards));
        }
        Self { rules: writer.rules, ..this }
    }

    /// Constants, and rules that follow a definition. It returns guards that use the latter.
    fn constants(&mut self, writer: &mut ExpressionWriter, states: u32) -> Vec<String> {
        let mut uses = Vec::new();
        if states <= 16 && writer.rng.bool() {
            self.declarations.push("first => D.\nsecond => D.".into());
            self.facts.extend((writer.rng.u8(..4) > 0).then(|| "first ~= second".into()));
            writer.rules.push("first");
        }
        let is_total = !["safe?", "keen?", "queue"].iter().any(|rule| writer.has(rule));
        if is_total && writer.rng.u8(..3) == 0 {
            writer.elements.push("p".into());
            let sign = writer.pick(&["=", "<->"]);
            self.facts.push(format!("good? p {sign} {}", writer.truth(1)));
            // If no action uses it, its equation is an invariant and its cells are state.
            uses.extend((states > 9 || writer.rng.bool()).then(|| "good? a or ~good? a".into()));
            writer.elements.pop();
            self.declarations.push("good? p: D => Bool.".into());
            writer.rules.push("good?");
        }
        if writer.rng.u8(..8) == 0 {
            self.declarations.push("depth m: Nat0 => Nat0.".into());
            self.facts.push("depth m = (cond m = 0 => 0, true => 1 + depth (m - 1))".into());
            writer.rules.push("depth");
        }
        for [name, source, declaration, equation, guard] in DEFINITIONS {
            if writer.has(source) && writer.rng.u8(..3) == 0 {
                self.declarations.push(declaration.into());
                self.facts.push(equation.into());
                uses.push(guard.into());
                writer.rules.push(name);
            }
        }
        uses
    }

    fn writer(&self, rng: &mut Rng) -> ExpressionWriter {
        ExpressionWriter::new(rng.fork(), self.size, self.rules.clone())
    }

    pub fn with_goal(mut self, rng: &mut Rng) -> Self {
        self.goals.push(self.writer(rng).truth(2));
        self
    }

    /// The invariant mentions every rule with a context, so it is about state.
    pub fn with_invariant(mut self, rng: &mut Rng) -> Self {
        let state = [FINITE, INFINITE, &[MARKS]].concat();
        let state = self.rules.iter().filter(|&&rule| state.iter().any(|kind| kind.0 == rule));
        let state = state.map(|rule| format!("{rule} = {rule}")).join(" and ");
        self.facts.push(format!("{} and {state}", self.writer(rng).truth(2)));
        self
    }

    /// Writes each assignment to a number another way, and joins or reorders the statements.
    pub fn respelt(mut self, rng: &mut Rng) -> Self {
        for (_, body, _) in &mut self.actions {
            for statement in body.iter_mut().filter(|it| !it.contains(" or (n'")) {
                let sides =
                    statement.split_once(" = ").filter(|(it, _)| ["n'", "rank'"].contains(it));
                *statement = match (sides, rng.u8(..7)) {
                    (Some((cell, value)), 0) => format!("{value} = {cell}"),
                    (Some((cell, value)), 1) => format!("{cell} + 1 = {value} + 1"),
                    (Some((cell, value)), 2) => format!("{value} - {cell} = 0"),
                    (Some((cell, value)), 3) => format!("({cell}, a) = ({value}, a)"),
                    (Some((cell, value)), 4) => format!("2 * {cell} = {cell} + {value}"),
                    (Some((cell, value)), 5) => format!("~({cell} ~= {value})"),
                    (_, 0) => format!("a = a -> ({statement})"),
                    (_, 1) => format!("({statement}) or a ~= a"),
                    (_, 2) => format!("some unused: D | ({statement})"),
                    _ => continue,
                };
            }
            rng.shuffle(body);
            if rng.bool() {
                *body = vec![body.iter().map(|it| format!("({it})")).join(" and ")];
            }
        }
        self
    }

    pub fn reordered(mut self, rng: &mut Rng) -> Self {
        let lists = self.actions.iter_mut().flat_map(|(_, body, goals)| [body, goals]);
        lists
            .chain([&mut self.contexts, &mut self.declarations, &mut self.facts, &mut self.goals])
            .for_each(|list| rng.shuffle(list));
        rng.shuffle(&mut self.actions);
        self
    }

    pub fn text(&self) -> String {
        let chapter = |head: &str, body: &[String], goals: &[String]| {
            let lines = |props: &[String]| props.iter().map(|prop| format!("{prop} .\n")).join("");
            format!(
                "{head}\n---\n{}{}{}",
                lines(body),
                if goals.is_empty() { "" } else { "check\n" },
                lines(goals)
            )
        };
        let head = format!(
            "module M.\n{}\nD.\n{}",
            self.contexts.join("\n"),
            self.declarations.join("\n")
        );
        let actions = self.actions.iter().map(|(head, body, goals)| chapter(head, body, goals));
        [chapter(&head, &self.facts, &self.goals)].into_iter().chain(actions).join("where\n")
    }
}

/// A chapter that declares every kind of rule, and a writer of expressions over them.
pub fn every_rule(seed: u64) -> (String, ExpressionWriter) {
    let kinds =
        FINITE.iter().chain(INFINITE).chain([&MARKS]).unique_by(|kind| kind.0).collect_vec();
    let declarations =
        kinds.iter().map(|kind| kind.1).chain(DEFINITIONS.map(|it| it[2])).join("\n");
    let equations = DEFINITIONS.map(|it| format!("{}.\n", it[3])).concat();
    let rules = kinds.iter().map(|kind| kind.0).chain(DEFINITIONS.map(|it| it[0])).collect();
    let text = format!(
        "D.\n{declarations}\n---\n{equations}queue 1 = queue 1.\ninitially to = to and link = link.\n"
    );
    (text, ExpressionWriter::new(Rng::with_seed(seed), 2 + seed as u32 % 2, rules))
}

fn start(writer: &mut ExpressionWriter, &(name, _, _, bound): &Kind) -> String {
    let options: &[&str] = match name {
        "on?" => &["on?", "~on?", "true"],
        "lit?" => &["all x: D | ~lit? x", "all x: D | lit? x", "#(each x: D, lit? x | x) = 1"],
        "to" => &["all x: D | to x = x", "all x: D | to x ~= x"],
        "bag" => &["#bag = 0", "bag = D", "#bag = 1"],
        "link" => &["all x: D | #(link x) = 0", "all x: D, y: D | y in link x <-> x ~= y"],
        "up" => &["all x: D | #(above x) = 0"],
        "edge?" => &["all x: D, y: D | ~edge? x y", "all x: D, y: D | edge? x y <-> x = y"],
        "rank" => &["rank = 1", bound],
        "marks" => &["#marks = 0", "marks = (each i: Nat, i <= 2 | i)", bound],
        "pair" => &["pair.2", "~pair.2"],
        "n" => &["n = 0", "n = 1", bound],
        "load" => &["all x: D | load x = 0", "load p = 1", bound],
        "level" => &["level = 0.5", bound],
        "word" => &["word = \"a\"", bound],
        "queue" => &["#queue = 0", "queue = D", "#queue = 1"],
        _ => &["true"],
    };
    writer.pick(options).into()
}

fn goals(writer: &mut ExpressionWriter, primed: &[String]) -> Vec<String> {
    let mut goals = (0..writer.rng.u8(..2))
        .map(|_| format!("{} or {}", writer.truth(2), writer.truth(1)))
        .collect_vec();
    // Only here may a `cond` lack an arm: at the top of a goal, its worst value is `false`.
    if writer.rng.u8(..4) == 0 {
        goals.push(format!(
            "cond {} => true, {} => {}",
            writer.truth(1),
            writer.truth(0),
            writer.truth(0)
        ));
    }
    goals.extend(primed.first().filter(|_| writer.rng.u8(..3) == 0).cloned());
    goals
}

fn action(
    writer: &mut ExpressionWriter,
    number: u8,
    kinds: &[Kind],
    guards: Vec<String>,
) -> (String, Vec<String>, Vec<String>) {
    let mut signature = vec!["a: D".to_owned()];
    writer.elements = vec!["a".into()];
    match writer.rng.u8(..6) {
        0 | 1 => {
            signature.push("b: D".into());
            writer.elements.push("b".into());
        }
        2 if kinds.iter().any(|kind| !kind.3.is_empty()) => {
            signature.push("k: Nat, k <= 2".into());
            writer.integers.push("k".into());
        }
        3 if !writer.has("queue") => {
            signature.push("chosen: [D]".into());
            writer.rules.push("chosen");
        }
        _ => {}
    }
    signature.extend(guards);
    signature.extend((writer.rng.u8(..4) > 0).then(|| writer.truth(1)));
    let framed = writer.rng.u8(..5) > 0;
    let first = writer.rng.usize(..kinds.len());
    let written = kinds
        .iter()
        .enumerate()
        .filter(|&(index, _)| !framed || index == first || writer.rng.u8(..3) == 0)
        .map(|(_, kind)| kind)
        .collect_vec();
    let mut body = written.iter().map(|kind| update(writer, kind.0)).collect_vec();
    let others = [update(writer, written[0].0)];
    body.extend(others.iter().filter(|_| writer.rng.u8(..8) == 0).cloned());
    body.extend((writer.rng.u8(..8) == 0).then(|| writer.truth(1)));
    let contexts = written.iter().filter(|_| framed).map(|kind| context(kind.0)).join(", ");
    let goals = goals(writer, &others);
    (writer.elements, writer.integers) = Default::default();
    writer.rules.retain(|&rule| rule != "chosen");
    (format!("{contexts} ~> Act {number} @ {}.", signature.join(", ")), body, goals)
}

/// What an action says of one rule. A rule with infinitely many values is always kept to few.
fn update(w: &mut ExpressionWriter, rule: &str) -> String {
    let (e, f, test) = (w.element(1), w.element(0), w.truth(1));
    let for_each = |w: &mut ExpressionWriter, write: fn(&mut ExpressionWriter, &str) -> String| {
        w.binding(|w, x| format!("all {x}: D | {}", write(w, x)))
    };
    match (rule, w.rng.u8(..5)) {
        (_, 0) if w.rng.bool() => format!("{rule}' = {rule}"),
        ("on?", 0) => format!("{test} -> on?'"),
        ("on?", 1) => format!("on?' or {test}"),
        ("on?", _) => format!("on?' <-> {test}"),
        ("lit?" | "safe?" | "keen?", 0) => format!("{rule}' {e}"),
        ("lit?" | "safe?" | "keen?", 1) => format!(
            "~{rule}' {e} and ({rule}' {f} <-> {test}) and (all z: D, z ~= {e}, z ~= {f} | {rule}' z = {rule} z)"
        ),
        ("lit?" | "safe?" | "keen?", 2 | 3) => format!("{rule}' = {rule}[{e} |-> {test}]"),
        ("lit?", _) => for_each(w, |w, x| format!("lit?' {x} <-> {}", w.truth(1))),
        ("at", 0 | 1) => format!("at' ~= {e}"),
        ("at", _) => format!("cond {test} => at' = {e}, true => {f} = at'"),
        ("to", 0 | 1) => for_each(w, |w, x| format!("to' {x} = {}", w.element(1))),
        ("to", _) => format!("to' = to[{e} |-> {f}, {} |-> {}]", w.element(0), w.element(0)),
        ("bag", 0) => format!("bag subset bag' and {e} in bag'"),
        ("bag", 1) => format!("bag' = {}", w.set(1)),
        ("bag", _) => for_each(w, |w, x| {
            format!("{x} in bag' <-> {x} in bag {} {}", w.pick(&["and", "or"]), w.truth(0))
        }),
        ("link", 0 | 1) => format!("link' = link[{e} |-> {}]", w.set(1)),
        ("link", _) => {
            format!("all y: D, z: D | z in link' y <-> z in link y or (y = {e} and z = {f})")
        }
        ("up", 0 | 1) => format!("up' = up[{e} |-> up {f}]"),
        ("up", _) => format!("{f} in above' {e} and (all z: D, z ~= {e} | up' z = up z)"),
        ("edge?", 0 | 1) => for_each(w, |w, x| {
            format!(
                "all z: D | edge?' {x} z <-> edge? z {x} {} {}",
                w.pick(&["and", "or"]),
                w.truth(0)
            )
        }),
        ("edge?", _) => format!("edge?' = edge?[({e}, {f}) |-> {test}]"),
        ("rank", 0 | 1) => format!("rank' <= 3 and ({test} -> rank' = rank - 1)"),
        ("rank", 2) => format!("rank - rank' = {}", w.pick(&["1", "0", "(-1)"])),
        ("rank", _) => format!("rank' = {}", w.assignable()),
        ("marks", 0) => format!("marks' subset marks and ({test} -> #marks' < #marks)"),
        ("marks", 1) => format!("marks' = (each i in marks | i {} 1)", w.pick(&["+", "-"])),
        ("marks", 2) => format!("marks' = (each i in marks, i ~= {} | i)", w.integer(0).0),
        ("marks", _) => {
            format!("marks' = (each i: Nat, i <= 3, (i in marks or i = {}) | i)", w.integer(0).0)
        }
        ("pair", 0) => format!("pair'.1 = {e}"),
        ("pair", _) => format!("pair' = ({e}, {test})"),
        ("n", 0) => format!("n' >= {} and n' <= 3", w.assignable()),
        ("n", 1 | 2) => format!("n' = n - 1 or (n' = {} and {test})", w.assignable()),
        ("n", _) => format!("n' = {}", w.assignable()),
        ("load", 0) => format!("load' {e} <= 2 and (all z: D, z ~= {e} | load' z = load z)"),
        ("load", 2) => "some z: D | load' = load[z |-> load z - 1]".into(),
        ("load", 1) => for_each(w, |w, x| format!("load' {x} = {}", w.assignable())),
        ("load", _) => format!("load' = load[{e} |-> load {e} {} 1]", w.pick(&["+", "-"])),
        ("level", _) => format!(
            "level' = (cond {test} => level + 0.5, true => {})",
            w.pick(&["level / 2", "1 - level", "0"])
        ),
        ("word", _) => format!(
            "word' = (cond {test} => \"a\", true => {})",
            w.pick(&["word + \"b\"", "\"b\""])
        ),
        ("queue", 0 | 1) => {
            w.binding(|w, x| format!("queue' = (each {x}: D, ({}) | {})", w.truth(0), w.element(0)))
        }
        ("queue", 2) => format!("#queue' = 1 and {e} in queue'"),
        ("queue", _) => {
            w.binding(|w, x| format!("queue' = (each {x} in queue, {x} ~= {e} | {})", w.element(0)))
        }
        _ => "true".into(),
    }
}
