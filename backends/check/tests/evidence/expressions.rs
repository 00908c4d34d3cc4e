//! Random expressions over the rules that a specification has.

use fastrand::Rng;

/// The least and greatest integer that an action ever assigns.
pub const INTEGERS: (i64, i64) = (-2, 4);

pub struct ExpressionWriter {
    pub rng: Rng,
    pub size: i64,
    /// The names that expressions may use.
    pub rules: Vec<&'static str>,
    pub elements: Vec<String>,
    /// Integer variables, all between 0 and 2.
    pub integers: Vec<String>,
    pub fresh: usize,
}

/// An integer expression, and bounds on its value in any state that satisfies the invariants.
type Bounded = (String, i64, i64);

impl ExpressionWriter {
    pub fn new(rng: Rng, size: u32, rules: Vec<&'static str>) -> Self {
        Self { rng, size: size.into(), rules, elements: vec![], integers: vec![], fresh: 0 }
    }

    pub fn has(&self, rule: &str) -> bool {
        self.rules.contains(&rule)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    /// Writes something in the scope of a new element variable.
    pub fn binding<T>(&mut self, write: impl FnOnce(&mut Self, &str) -> T) -> T {
        self.fresh += 1;
        let name = format!("x{}", self.fresh);
        self.elements.push(name.clone());
        let written = write(self, &name);
        self.elements.pop();
        written
    }

    fn binders(&mut self, name: &str, depth: u32) -> String {
        match self.rng.u8(..4) {
            0 => format!("{name}: D, ({})", self.truth(depth)),
            1 => {
                let own = self.elements.pop();
                let set = self.set(depth);
                self.elements.extend(own);
                format!("{name} in {set}")
            }
            _ => format!("{name}: D"),
        }
    }

    /// There must be an element variable in scope.
    pub fn element(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.u8(..10) {
            0 if self.has("at") => "at".into(),
            1 | 2 if self.has("to") && depth > 0 => format!("(to {})", self.element(below)),
            3 if self.has("pair") => "pair.1".into(),
            4 | 5 if self.has("first") => self.pick(&["first", "second"]).into(),
            6 if depth > 0 => format!(
                "(cond {} => {}, true => {})",
                self.truth(below),
                self.element(below),
                self.element(below)
            ),
            7 if self.has("to") && depth > 0 => {
                format!("(to[{} |-> {}] {})", self.element(0), self.element(0), self.element(0))
            }
            _ => self.pick(&self.elements.clone()),
        }
    }

    pub fn set(&mut self, depth: u32) -> String {
        let (below, element) =
            (depth.saturating_sub(1), (!self.elements.is_empty()).then(|| self.element(0)));
        match (self.rng.u8(..7), element) {
            (1 | 5, _) if self.has("chosen") => "chosen".into(),
            (0 | 1, _) if self.has("bag") => "bag".into(),
            (2 | 3, Some(from)) if self.has("link") => {
                format!("({} {from})", self.pick(&["link", "reach"]))
            }
            (2..=4, Some(from)) if self.has("up") => format!("(above {from})"),
            _ if depth > 0 => self.binding(|this, x| {
                format!("(each {} | {})", this.binders(x, below), this.element(below))
            }),
            _ => "D".into(),
        }
    }

    fn arithmetic(&mut self, operator: &str, apply: fn(i64, i64) -> i64, depth: u32) -> Bounded {
        let ((a, a0, a1), (b, b0, b1)) = (self.integer(depth), self.integer(depth));
        let mut ends = [apply(a0, b0), apply(a0, b1), apply(a1, b0), apply(a1, b1)];
        ends.sort_unstable();
        (format!("({a} {operator} {b})"), ends[0], ends[3])
    }

    pub fn integer(&mut self, depth: u32) -> Bounded {
        // With `first` and `second`, a third constant raises the size to three.
        let (below, size) = (depth.saturating_sub(1), if self.has("at") { 3 } else { self.size });
        match self.rng.u8(if depth == 0 { 9 } else { 0 }..17) {
            0 | 1 => self.arithmetic("+", |a, b| a + b, below),
            2 => self.arithmetic("-", |a, b| a - b, below),
            3 => self.arithmetic("*", |a, b| a * b, 0),
            4 if self.rng.bool() => {
                let ((a, least, most), divisor) = (self.integer(below), self.integer(0).0);
                let (reach, divisor) = (least.abs().max(most.abs()), format!("({divisor} - 1)"));
                (format!("(cond {divisor} = 0 => 0, true => {a} / {divisor})"), -reach, reach)
            }
            4 => {
                let ((a, least, most), divisor) = (self.integer(below), self.pick(&[2, -2]));
                let reach = least.abs().max(most.abs()) / 2 + 1;
                (format!("({a} / {divisor})"), -reach, reach)
            }
            5 => {
                let (test, (a, a0, a1), (b, b0, b1)) =
                    (self.truth(below), self.integer(below), self.integer(below));
                (format!("(cond {test} => {a}, true => {b})"), a0.min(b0), a1.max(b1))
            }
            6 => self.binding(|this, x| {
                let (binders, (body, least, most)) = (this.binders(x, below), this.integer(0));
                match this.pick(&["+", "+", "*", "min", "max"]) {
                    "+" => (
                        format!("(+ over each {binders} | {body})"),
                        least.min(0) * size,
                        most.max(0) * size,
                    ),
                    "*" => (
                        format!("(* over each {binders} | {body})"),
                        0,
                        most.max(1).pow(size as u32),
                    ),
                    extreme => {
                        let value = format!("({extreme} over each {binders} | {body})");
                        let any = format!("(some {binders} | true)");
                        (format!("(cond {any} => {value}, true => 0)"), least.min(0), most.max(0))
                    }
                }
            }),
            7 if self.rng.u8(..3) == 0 => self.binding(|this, x| {
                let (binders, (body, least, most)) = (this.binders(x, below), this.integer(0));
                let sum = format!("(+ over each v{x} in (each {binders} | {body}) | v{x})");
                (sum, least.min(0) * size, most.max(0) * size)
            }),
            7 => {
                let ((floor, ..), (limit, _, most)) = (self.integer(0), self.integer(0));
                self.fresh += 1;
                let (i, sort) = (format!("i{}", self.fresh), self.pick(&["Nat", "Nat0"]));
                let floor = self.pick(&[String::new(), format!(", {i} >= {floor} - 1")]);
                let (body, most) = self.pick(&[(&*i, most * (most + 1) / 2), ("1", most + 1)]);
                (format!("(+ over each {i}: {sort}{floor}, {i} <= {limit} | {body})"), 0, most)
            }
            8 if self.has("depth") => (format!("(depth (#{}))", self.set(0)), 0, size),
            8 | 9 => (format!("(#{})", self.set(depth)), 0, size),
            11 | 12 if self.has("rank") => ("rank".into(), 1, 2),
            13 | 14 if self.has("marks") => ("(#marks)".into(), 0, 2),
            10 | 11 if self.has("n") => ("n".into(), 0, 2),
            10..=13 if self.has("load") && !self.elements.is_empty() => {
                (format!("(load {})", self.element(0)), 0, 1)
            }
            12 | 13 if self.has("queue") => ("(#queue)".into(), 0, size),
            14 | 15 if !self.integers.is_empty() => (self.pick(&self.integers.clone()), 0, 2),
            _ => {
                let number = self.rng.i64(0..3);
                (number.to_string(), number, number)
            }
        }
    }

    /// An integer that an action may assign.
    pub fn assignable(&mut self) -> String {
        let fits = |&(_, least, most): &Bounded| INTEGERS.0 <= least && most <= INTEGERS.1;
        std::iter::repeat_with(|| self.integer(1)).find(fits).unwrap().0
    }

    pub fn truth(&mut self, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        match self.rng.u8(if depth == 0 { 9 } else { 0 }..12) {
            0..=2 => format!(
                "({} {} {})",
                self.truth(below),
                self.pick(&["and", "or", "or", "->", "->", "<->"]),
                self.truth(below)
            ),
            3 => format!("(~{})", self.truth(below)),
            4 => format!(
                "(cond {} => {}, true => {})",
                self.truth(below),
                self.truth(below),
                self.truth(below)
            ),
            5 => format!(
                "({} {} {})",
                self.integer(depth).0,
                self.comparison(),
                self.integer(below).0
            ),
            6 => format!(
                "({} {} {})",
                self.set(depth),
                self.pick(&["=", "~=", "subset"]),
                self.set(below)
            ),
            7 => {
                self.fresh += 1;
                let (name, floor, limit) =
                    (format!("i{}", self.fresh), self.integer(0).0, self.integer(0).0);
                self.integers.push(name.clone());
                let body = format!(
                    "{name} {} {} or {}",
                    self.comparison(),
                    self.integer(0).0,
                    self.truth(0)
                );
                self.integers.pop();
                let (quantifier, sort) =
                    (self.pick(&["all", "some"]), self.pick(&["Int", "Nat", "Nat0"]));
                format!(
                    "({quantifier} {name}: {sort}, {name} > {floor} - 2, {name} < {limit} | {body})"
                )
            }
            9.. if !self.elements.is_empty() => self.atom(),
            _ => self.binding(|this, x| {
                let quantifier =
                    this.pick(&["all", "all", "some", "some", "and over each", "or over each"]);
                let binders = if depth == 0 { format!("{x}: D") } else { this.binders(x, below) };
                format!("({quantifier} {binders} | {})", this.truth(below))
            }),
        }
    }

    fn comparison(&mut self) -> &'static str {
        self.pick(&["=", "~=", "<", "<=", ">", ">="])
    }

    fn atom(&mut self) -> String {
        let (x, y, comparison) = (self.element(0), self.element(0), self.comparison());
        let rule = if self.rng.u8(..6) == 0 { "" } else { self.pick(&self.rules.clone()) };
        match (rule, self.rng.bool()) {
            ("on?", _) => "on?".into(),
            ("lit?", true) => format!("(lit?[{y} |-> {}] {x})", self.rng.bool()),
            ("lit?" | "safe?" | "keen?" | "good?" | "rooted?", _) => format!("({rule} {x})"),
            ("pair", true) => "pair.2".into(),
            ("pair", false) => format!("(pair = ({x}, true))"),
            ("up", true) => format!("(up {x} = up {y})"),
            ("edge?", true) => format!("(edge?[({y}, {x}) |-> {}] {x} {y})", self.rng.bool()),
            ("edge?", false) => format!("(edge? {x} {y})"),
            ("marks", true) => format!("({} in marks)", self.rng.u8(1..=3)),
            ("marks", false) => format!("((+ over each j in marks | j) {comparison} 2)"),
            ("bag" | "link" | "up" | "chosen", _) => format!("({x} in {})", self.set(0)),
            ("n" | "rank" | "load" | "depth", _) => {
                format!("({} {comparison} {})", self.integer(0).0, self.integer(0).0)
            }
            ("hops", _) => format!("(hops {x} {comparison} 1)"),
            ("spare" | "slack", _) => format!("({rule} {comparison} 1)"),
            ("level", true) => format!("(level * 3 {comparison} {})", self.integer(0).0),
            ("level", false) => format!("(level {comparison} 0.75)"),
            ("word", true) => "(word + \"b\" = \"ab\")".into(),
            ("word", false) => "(word = \"b\")".into(),
            ("queue", true) => format!("(cond #queue >= 2 => queue 2 = {x}, true => {y} in queue)"),
            ("queue", false) => {
                format!("(cond {x} in queue => queue {x} {comparison} 1, true => false)")
            }
            (_, equal) => format!("({} {} {y})", self.element(1), if equal { "=" } else { "~=" }),
        }
    }
}
