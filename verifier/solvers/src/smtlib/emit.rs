//! Terms as commands. Each symbol is declared, and each shared term defined, when first needed.

use std::fmt::Write;

use itertools::Itertools;
use pant_number::Number;
use pant_terms::{
    Interval, Linear, Op, SymbolId, SymbolInfo, SymbolRole, Term, TermKind, TermSet, Terms,
};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Emitter {
    /// The commands written so far, for the caller to take.
    pub script: String,
    /// Whether a shared term is named by an equation, so that a model has only its value.
    pub(crate) equates_shared_terms: bool,
    names: FxHashMap<SymbolId, String>,
    /// The symbols that have been declared, by name.
    pub(crate) declared: FxHashMap<String, SymbolId>,
    seen: TermSet,
    /// Terms that occur more than once, and whether each has its definition yet.
    shared: FxHashMap<Term, bool>,
    /// The shared terms that an enclosing `let` has named.
    local: FxHashSet<Term>,
}

impl Emitter {
    pub fn assert(&mut self, terms: &Terms, term: Term) {
        let text = self.formula(terms, term);
        let _ = writeln!(self.script, "(assert {text})");
    }

    /// The text of a proposition. What it needs is first added to the script.
    pub fn formula(&mut self, terms: &Terms, term: Term) -> String {
        self.survey(terms, term);
        let mut text = String::new();
        self.write(terms, term, TermKind::Bool, &mut text);
        text
    }

    /// The declared symbols that a model gives values to.
    pub(crate) fn chosen<'a>(
        &'a self,
        terms: &'a Terms,
    ) -> impl Iterator<Item = (SymbolId, &'a str)> {
        let symbols = self.declared.iter().map(|(name, &symbol)| (symbol, name.as_str()));
        symbols
            .filter(|&(symbol, _)| {
                matches!(terms.symbols[symbol].role, SymbolRole::Free | SymbolRole::Skolem)
            })
            .sorted()
    }

    fn survey(&mut self, terms: &Terms, term: Term) {
        let op = &terms[term];
        if self.seen.insert(term.op()) {
            match op {
                Op::Apply(symbol, _) => self.introduce(terms, *symbol),
                Op::Forall(vars, _) => vars.iter().for_each(|&var| self.introduce(terms, var)),
                _ => {}
            }
            op.for_each_child(|child| self.survey(terms, child));
        } else if !is_leaf(op) {
            self.shared.entry(term.positive()).or_default();
        }
    }

    /// Every name has an `@` or a `!`, so none can be a word of SMT-LIB or a shared term's name.
    fn introduce(&mut self, terms: &Terms, symbol: SymbolId) {
        if self.names.contains_key(&symbol) {
            return;
        }
        let SymbolInfo { origin, piece, params, kind, role, .. } = &terms.symbols[symbol];
        let legal = |c: char| c == ' ' || (c.is_ascii_graphic() && !"|\\@!".contains(c));
        let mut name: String =
            origin.text.chars().map(|c| if legal(c) { c } else { '_' }).collect();
        name.extend(piece.map(|piece| format!(".{piece}")));
        name.extend(origin.time.map(|time| format!("@{time}")));
        let is_bound = matches!(role, SymbolRole::Bound { .. });
        if origin.time.is_none() || is_bound || self.declared.contains_key(&name) {
            let _ = write!(name, "!{}", symbol.as_u32());
        }
        if !is_bound {
            let params = params.iter().map(|&kind| sort(kind)).join(" ");
            let _ = writeln!(self.script, "(declare-fun |{name}| ({params}) {})", sort(*kind));
            self.declared.insert(name.clone(), symbol);
        }
        self.names.insert(symbol, format!("|{name}|"));
    }

    fn write(&mut self, terms: &Terms, term: Term, wanted: TermKind, out: &mut String) {
        let kind = terms.kind(term);
        match (&terms[term], term.is_negated()) {
            (Op::True, negated) => out.push_str(if negated { "false" } else { "true" }),
            (Op::Number(number), _) => write_number(number, wanted, out),
            (Op::And(parts), true) if !self.shared.contains_key(&!term) => {
                self.call(terms, "or", parts.iter().map(|&part| (!part, TermKind::Bool)), out);
            }
            (_, true) => self.call(terms, "not", [(!term, TermKind::Bool)], out),
            _ if kind == TermKind::Int && wanted == TermKind::Real => {
                self.call(terms, "to_real", [(term, kind)], out)
            }
            _ => match self.shared.get(&term) {
                Some(&defined) if terms.open(term).is_empty() => {
                    if !defined {
                        let mut text = String::new();
                        let local = std::mem::take(&mut self.local);
                        self.write_op(terms, term, &mut text);
                        self.local = local;
                        self.name(term, kind, &text);
                        self.shared.insert(term, true);
                    }
                    let _ = write!(out, "t{}", term.op().as_u32());
                }
                _ if self.local.contains(&term) => _ = write!(out, "t{}", term.op().as_u32()),
                _ => self.write_op(terms, term, out),
            },
        }
    }

    fn name(&mut self, term: Term, kind: TermKind, text: &str) {
        let (number, sort) = (term.op().as_u32(), sort(kind));
        let _ = if self.equates_shared_terms {
            writeln!(
                self.script,
                "(declare-fun t{number} () {sort})\n(assert (= t{number} {text}))"
            )
        } else {
            writeln!(self.script, "(define-fun t{number} () {sort} {text})")
        };
    }

    fn call(
        &mut self,
        terms: &Terms,
        head: &str,
        args: impl IntoIterator<Item = (Term, TermKind)>,
        out: &mut String,
    ) {
        out.extend(["(", head]);
        for (arg, kind) in args {
            out.push(' ');
            self.write(terms, arg, kind, out);
        }
        out.push(')');
    }

    fn write_op(&mut self, terms: &Terms, term: Term, out: &mut String) {
        let kind = terms.kind(term);
        let mut binary = |head, a, b, kind| self.call(terms, head, [(a, kind), (b, kind)], out);
        match terms[term] {
            Op::True | Op::Number(_) => self.write(terms, term, kind, out),
            Op::Text(ref text) => write_text(text, out),
            Op::Apply(symbol, ref args) if args.is_empty() => out.push_str(&self.names[&symbol]),
            Op::Apply(symbol, ref args) => {
                let args = args.iter().copied().zip(terms.symbols[symbol].params.iter().copied());
                self.call(terms, &self.names[&symbol].clone(), args, out);
            }
            Op::And(ref parts) => {
                self.call(terms, "and", parts.iter().map(|&part| (part, kind)), out)
            }
            Op::Iff(a, b) | Op::SameText(a, b) => binary("=", a, b, terms.kind(a)),
            Op::Multiply(a, b) => binary("*", a, b, kind),
            Op::Concat(a, b) => binary("str.++", a, b, kind),
            Op::Divide { dividend, divisor, euclidean } => {
                binary(if euclidean { "div" } else { "/" }, dividend, divisor, kind)
            }
            Op::Ite(test, a, b) => {
                self.call(terms, "ite", [(test, TermKind::Bool), (a, kind), (b, kind)], out)
            }
            Op::Sum(ref sum) => self.write_sum(terms, sum, kind, out),
            Op::NonPositive(sum) => self.write_comparison(terms, "<=", sum, out),
            Op::Zero(sum) => self.write_comparison(terms, "=", sum, out),
            Op::Forall(ref vars, body) => self.write_forall(terms, vars, body, out),
        }
    }

    fn write_sum(&mut self, terms: &Terms, sum: &Linear, kind: TermKind, out: &mut String) {
        let has_constant = !sum.constant.is_zero() || sum.summands.is_empty();
        let several = sum.summands.len() + usize::from(has_constant) > 1;
        let gap = if several { " " } else { "" };
        out.extend(several.then_some("(+"));
        for (term, factor) in &sum.summands {
            out.push_str(gap);
            if *factor == Number::ONE {
                self.write(terms, *term, kind, out);
            } else {
                let mut head = String::from("* ");
                write_number(factor, kind, &mut head);
                self.call(terms, &head, [(*term, kind)], out);
            }
        }
        if has_constant {
            out.push_str(gap);
            write_number(&sum.constant, kind, out);
        }
        out.extend(several.then_some(")"));
    }

    fn write_comparison(&mut self, terms: &Terms, head: &str, sum: Term, out: &mut String) {
        let (kind, mut sum) = (terms.kind(sum), terms.linear(sum));
        let limit = -&std::mem::replace(&mut sum.constant, Number::ZERO);
        out.extend(["(", head, " "]);
        self.write_sum(terms, &sum, kind, out);
        out.push(' ');
        write_number(&limit, kind, out);
        out.push(')');
    }

    fn write_forall(&mut self, terms: &Terms, vars: &[SymbolId], body: Term, out: &mut String) {
        let declarations = vars
            .iter()
            .map(|var| format!("({} {})", self.names[var], sort(terms.symbols[*var].kind)));
        let _ = write!(out, "(forall ({}) ", declarations.format(" "));
        let mut closers = 1;
        for var in vars {
            let Interval { least, most } = terms.symbols[*var].range;
            for (head, limit) in
                [(">=", least), ("<=", most)].into_iter().filter_map(|(head, n)| Some((head, n?)))
            {
                let _ = write!(out, "(=> ({head} {} ", self.names[var]);
                write_number(&limit.into(), TermKind::Int, out);
                out.push_str(") ");
                closers += 1;
            }
        }
        // A name from outside stands for its term under the outer meaning of any shadowed variable.
        let outer = self.local.clone();
        self.local.retain(|&term| !terms.open(term).iter().any(|var| vars.contains(var)));
        for term in self.shared_within(terms, body) {
            let _ = write!(out, "(let ((t{} ", term.op().as_u32());
            self.write_op(terms, term, out);
            out.push_str(")) ");
            self.local.insert(term);
            closers += 1;
        }
        self.write(terms, body, TermKind::Bool, out);
        self.local = outer;
        out.extend(std::iter::repeat_n(')', closers));
    }

    /// The shared open terms of a quantifier's body, outside inner quantifiers, parts first.
    fn shared_within(&self, terms: &Terms, body: Term) -> Vec<Term> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![body], TermSet::default());
        while let Some(term) = pending.pop().map(Term::positive) {
            if !terms.open(term).is_empty() && !self.local.contains(&term) && seen.insert(term.op())
            {
                found.extend(self.shared.contains_key(&term).then_some(term));
                if !matches!(terms[term], Op::Forall(..)) {
                    terms[term].for_each_child(|child| pending.push(child));
                }
            }
        }
        found.sort_unstable();
        found
    }
}

fn is_leaf(op: &Op) -> bool {
    op.is_constant() || matches!(op, Op::Apply(_, args) if args.is_empty())
}

fn sort(kind: TermKind) -> &'static str {
    match kind {
        TermKind::Bool => "Bool",
        TermKind::Int => "Int",
        TermKind::Real => "Real",
        TermKind::String => "String",
    }
}

fn write_number(number: &Number, kind: TermKind, out: &mut String) {
    let (size, denominator) = (number.abs(), number.denominator());
    let (open, close) = if number.is_negative() { ("(- ", ")") } else { ("", "") };
    let _ = match kind {
        _ if !number.is_integer() => {
            write!(out, "{open}(/ {}.0 {denominator}.0){close}", size.numerator())
        }
        TermKind::Real => write!(out, "{open}{size}.0{close}"),
        _ => write!(out, "{open}{size}{close}"),
    };
}

fn write_text(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        if c == ' ' || (c.is_ascii_graphic() && c != '"' && c != '\\') {
            out.push(c);
        } else {
            let _ = write!(out, "\\u{{{:x}}}", u32::from(c));
        }
    }
    out.push('"');
}
