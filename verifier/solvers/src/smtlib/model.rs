//! Reads a solver's model back into terms.

use std::rc::Rc;

use itertools::Itertools;
use pant_number::Number;
use pant_terms::{Assignment, Lambda, SymbolInfo, Term, TermKind, Terms};
use rustc_hash::FxHashMap;

use super::BadReply::{self, Nonsense, Unrepresentable};
use super::{Emitter, Sexpr};

pub const GET_MODEL: &str = "(get-model)\n";

impl Emitter {
    /// The command that asks for a model, if there is anything to ask about.
    pub fn model_request(&self, terms: &Terms) -> Option<String> {
        let chosen: Vec<_> = self.chosen(terms).collect();
        if chosen.iter().any(|&(symbol, _)| !terms.symbols[symbol].params.is_empty()) {
            return Some(GET_MODEL.into());
        }
        let names =
            chosen.iter().format_with(" ", |(_, name), write| write(&format_args!("|{name}|")));
        (!chosen.is_empty()).then(|| format!("(get-value ({names}))\n"))
    }

    /// Reads the reply to [`Self::model_request`].
    pub fn read_model(&self, terms: &mut Terms, reply: &str) -> Result<Assignment, BadReply> {
        let reply = Sexpr::parse(reply)?;
        let mut reader =
            ModelReader { terms, entries: FxHashMap::default(), read: FxHashMap::default() };
        for entry in reply.items()?.iter().filter(|&entry| *entry != Sexpr::Atom("model")) {
            match entry.items()? {
                [Sexpr::Atom("define-fun"), Sexpr::Atom(name), Sexpr::List(params), _, body] => {
                    reader.entries.insert(name, (params, body))
                }
                [Sexpr::Atom(name), value] => reader.entries.insert(name, (&[], value)),
                _ => return Err(Nonsense),
            };
        }
        let mut assignment = Assignment::default();
        for (symbol, name) in
            self.chosen(reader.terms).map(|(symbol, name)| (symbol, name.to_owned())).collect_vec()
        {
            let Some(value) = reader.function(&name)? else { continue };
            let SymbolInfo { params, kind, range, .. } = reader.terms.symbols[symbol].clone();
            let kinds = value.params.iter().map(|&param| reader.terms.symbols[param].kind);
            let own = reader.terms.kind(value.body);
            let well_sorted = kinds.eq(params.iter().copied())
                && (own == kind || (own, kind) == (TermKind::Int, TermKind::Real));
            if !well_sorted
                || (params.is_empty() && reader.terms.within(value.body, range) == Term::FALSE)
            {
                return Err(Nonsense);
            }
            assignment.define(symbol, value);
        }
        Ok(assignment)
    }
}

struct ModelReader<'a> {
    terms: &'a mut Terms,
    entries: FxHashMap<&'a str, (&'a [Sexpr<'a>], &'a Sexpr<'a>)>,
    read: FxHashMap<String, Lambda>,
}

type LetScope<'a> = Vec<(&'a str, Term)>;

impl<'a> ModelReader<'a> {
    fn function(&mut self, name: &str) -> Result<Option<Lambda>, BadReply> {
        // The entry is taken out, so that one which refers to itself is not followed.
        let Some((params, body)) = self.entries.remove(name) else {
            return Ok(self.read.get(name).cloned());
        };
        let mut scope = LetScope::new();
        let params = params.iter().map(|param| {
            let [Sexpr::Atom(name), Sexpr::Atom(sort)] = param.items()? else {
                return Err(Nonsense);
            };
            let kinds = [
                ("Bool", TermKind::Bool),
                ("Int", TermKind::Int),
                ("Real", TermKind::Real),
                ("String", TermKind::String),
            ];
            let (_, kind) = kinds.into_iter().find(|(own, _)| own == sort).ok_or(Nonsense)?;
            let (symbol, term) = self.terms.variable(name, kind);
            scope.push((name, term));
            Ok(symbol)
        });
        let params = params.collect::<Result<Rc<_>, _>>()?;
        let value = Lambda { params, body: self.term(body, &mut scope)? };
        self.read.insert(name.into(), value.clone());
        Ok(Some(value))
    }

    fn term(&mut self, sexpr: &'a Sexpr<'a>, scope: &mut LetScope<'a>) -> Result<Term, BadReply> {
        let items = match sexpr {
            Sexpr::Text(text) => return Ok(self.terms.text(unescape(text)?.into())),
            Sexpr::Atom(name) => {
                let local = scope.iter().rev().find(|(own, _)| own == name).map(|&(_, term)| term);
                let literal = || Number::parse(name).map(|number| self.terms.number(number));
                return local.or_else(literal).map_or_else(|| self.call(name, &[]), Ok);
            }
            Sexpr::List(items) => items,
        };
        match &items[..] {
            [Sexpr::Atom("let"), Sexpr::List(bindings), body] => {
                let bindings = bindings.iter().map(|binding| match binding.items()? {
                    [Sexpr::Atom(name), value] => Ok((*name, self.term(value, scope)?)),
                    _ => Err(Nonsense),
                });
                let (bindings, depth): (LetScope<'a>, _) = (bindings.try_collect()?, scope.len());
                scope.extend(bindings);
                let value = self.term(body, scope);
                scope.truncate(depth);
                value
            }
            [Sexpr::Atom(head @ ("root-obj" | "_" | "witness")), ..] => {
                Err(Unrepresentable((*head).into()))
            }
            [Sexpr::Atom(head), args @ ..] => {
                let args: Vec<_> = args.iter().map(|arg| self.term(arg, scope)).try_collect()?;
                self.call(head, &args)
            }
            _ => Err(Nonsense),
        }
    }

    fn call(&mut self, head: &str, args: &[Term]) -> Result<Term, BadReply> {
        let terms = &mut *self.terms;
        let kinds =
            args.iter()
                .map(|&arg| {
                    if terms.kind(arg) == TermKind::Int { TermKind::Real } else { terms.kind(arg) }
                })
                .collect_vec();
        let all = |kind| kinds.iter().all(|&own| own == kind);
        let (logical, numeric) = (all(TermKind::Bool), all(TermKind::Real));
        Ok(match (head, args) {
            ("true", []) => Term::TRUE,
            ("false", []) => Term::FALSE,
            ("not", &[a]) if logical => !a,
            ("and", _) if logical => terms.all(args.iter().copied()),
            ("or", _) if logical => terms.any(args.iter().copied()),
            ("=>", &[a, b]) if logical => terms.implies(a, b),
            ("=", &[a, b]) if kinds[0] == kinds[1] => terms.equal(a, b),
            ("distinct" | "xor", &[a, b]) if kinds[0] == kinds[1] => !terms.equal(a, b),
            ("ite", &[test, a, b]) if kinds[0] == TermKind::Bool && kinds[1] == kinds[2] => {
                terms.ite(test, a, b)
            }
            ("<=", &[a, b]) | (">=", &[b, a]) if numeric => terms.at_most(a, b),
            ("<", &[a, b]) | (">", &[b, a]) if numeric => terms.less(a, b),
            ("+", _) if numeric => terms.sum(args.iter().copied()),
            ("-", &[a]) if numeric => terms.combination([(a, (-1i64).into())]),
            ("-", &[a, ref rest @ ..]) if numeric => {
                rest.iter().fold(a, |a, &b| terms.subtract(a, b))
            }
            ("*", &[a, ref rest @ ..]) if numeric => {
                rest.iter().fold(a, |a, &b| terms.multiply(a, b))
            }
            ("/" | "div", &[a, b]) if numeric => terms.divide(a, b, head == "div"),
            ("mod", &[a, b]) if numeric => {
                let quotient = terms.divide(a, b, true);
                let multiple = terms.multiply(quotient, b);
                terms.subtract(a, multiple)
            }
            ("to_real", &[a]) if numeric => a,
            ("str.++", &[a, ref rest @ ..]) if all(TermKind::String) => {
                rest.iter().fold(a, |a, &b| terms.concat(a, b))
            }
            _ => match self.function(head)? {
                Some(function) if function.params.len() == args.len() => {
                    self.terms.call(&function, args)
                }
                _ if args.is_empty() => return Err(Nonsense),
                _ => return Err(Unrepresentable(head.into())),
            },
        })
    }
}

fn unescape(text: &str) -> Result<String, BadReply> {
    let text = text.replace("\"\"", "\"");
    let mut pieces = text.split("\\u{");
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (digits, rest) = piece.split_once('}').ok_or(Nonsense)?;
        let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        decoded.push(character.ok_or_else(|| Unrepresentable(format!("\\u{{{digits}}}")))?);
        decoded.push_str(rest);
    }
    Ok(decoded)
}
