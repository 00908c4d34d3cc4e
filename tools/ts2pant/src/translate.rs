//! Runs a function on symbols instead of values.
//!
//! Each local holds a term over the parameters, so none reaches the module. Branches run in turn
//! and are merged with `cond`. What is thrown, and what is written to fields, is logged with the
//! conditions that lead there, and becomes guards and primed equations.

mod aliasing;
mod arrays;
mod bounds;
mod calls;
mod chapters;
mod classes;
mod collections;
mod definedness;
mod expressions;
mod flow;
mod globals;
mod heap;
mod inference;
mod loops;
mod math;
mod methods;
mod objects;
mod operators;
mod places;
mod recurrence;
mod resolve;
mod statements;
mod summaries;
mod termination;
mod turns;
mod value;
mod variants;

use std::rc::Rc;

use indexmap::IndexMap;
use oxc_span::GetSpan;
use pant_ir::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use crate::Fallible;
use crate::claims::Caveats;
use crate::files::{SourceFile, SourceFiles};
use crate::module::DraftChapter;
use crate::names::NameSupply;
use crate::term::{PantTerm, TermBuilder};
use crate::types::{Absence, JsType, Numeric};
use flow::{CallFrame, PathCondition, PathState};
use value::JsValue;

pub use chapters::Translation;

/// The most nodes that one expression may have when it is written out.
const MAX_SIZE: usize = 200_000;

pub struct Translator<'a> {
    terms: &'a TermBuilder,
    pub files: SourceFiles<'a>,
    numeric: Numeric,
    names: NameSupply,
    /// The type of each variable, as of the last time that its name was given out.
    variables: FxHashMap<String, JsType<'a>>,
    classes: classes::ClassTable<'a>,
    /// Rules that the function needs, each after those that it needs itself.
    helpers: Vec<DraftChapter<'a>>,
    /// The names of the helpers that stand for the language's own functions.
    builtins: FxHashMap<&'static str, PantTerm<'a>>,
    /// The rule that each function's name stands for.
    functions: Vec<(&'a str, String)>,
    summaries: IndexMap<Span, summaries::Summary<'a>>,
    /// The calls and constants that are being evaluated, outermost first.
    active: Vec<Span>,
    caveats: Caveats,
    frame: CallFrame<'a>,
    run: Execution<'a>,
    /// What an error is reported at.
    at: Span,
}

/// What one run of a function has done so far.
#[derive(Default)]
struct Execution<'a> {
    state: PathState<'a>,
    throws: Vec<PathCondition<'a>>,
    writes: Vec<heap::Write<'a>>,
    /// The slots that were assigned, in order.
    assigned: Vec<usize>,
    touches: Vec<aliasing::Touch<'a>>,
    /// Whether an object's fields were copied, so that a later write would be missed.
    has_copied_object: bool,
    open_loops: usize,
    /// What holds at the start of the turns that are being run.
    loop_invariants: Vec<PantTerm<'a>>,
    /// The whole numbers that each quotient was made from, for rounding it.
    ratios: FxHashMap<pant_ir::ExprId, (PantTerm<'a>, PantTerm<'a>)>,
    /// The latest expression that made a new array or set.
    last_made: Option<Span>,
}

impl<'a> Translator<'a> {
    pub fn new(
        terms: &'a TermBuilder,
        files: SourceFiles<'a>,
        file: SourceFile<'a>,
        numeric: Numeric,
    ) -> Self {
        Self {
            terms,
            files,
            numeric,
            names: NameSupply::default(),
            variables: FxHashMap::default(),
            classes: Default::default(),
            helpers: Vec::new(),
            builtins: FxHashMap::default(),
            functions: Vec::new(),
            summaries: IndexMap::new(),
            active: Vec::new(),
            caveats: Caveats::default(),
            frame: CallFrame::new(file, 0),
            run: Execution::default(),
            at: file.span(&oxc_span::SPAN),
        }
    }

    fn refusal(&self, what: impl AsRef<str>) -> Diagnostic {
        crate::untranslatable(what.as_ref(), self.at)
    }

    fn refuse<T>(&self, what: impl AsRef<str>) -> Fallible<T> {
        Err(self.refusal(what))
    }

    fn within<T>(
        &mut self,
        node: &impl GetSpan,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let outer = std::mem::replace(&mut self.at, self.frame.file.span(node));
        let result = work(self);
        self.at = outer;
        result
    }

    fn variable(&mut self, hint: &str, ty: &JsType<'a>) -> (String, PantTerm<'a>) {
        let name = self.names.variable(hint);
        self.variables.insert(name.clone(), ty.clone());
        let term = self.terms.name(&name);
        (name, term)
    }

    /// Builds a helper, whose variables are apart from those of the chapter that needs it.
    fn in_own_chapter<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.names.variables), self.variables.clone());
        let result = work(self);
        (self.names.variables, self.variables) = outer;
        result
    }

    fn parameter(&mut self, hint: &str, ty: &JsType<'a>) -> (pant_ir::Binder, PantTerm<'a>) {
        let (name, term) = self.variable(hint, ty);
        (self.terms.param(&name, ty), term)
    }
}
