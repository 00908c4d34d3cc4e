//! Types each chapter's guards, body and check block.

use pant_ir::{Chapter, CommentKind, Decl, DeclId, ExprId, PropId, Span, TypeId};

use super::locals::{Local, LocalOwner};
use super::{Primes, Syntax, TypeChecker};
use crate::code::Code;
use crate::syntax::{DOC_IN_EXPRESSION, MISSING_DOT};

impl TypeChecker<'_> {
    pub fn type_chapters(&mut self) {
        for (index, chapter) in self.syntax.chapters.iter().enumerate() {
            self.chapter = index;
            chapter.head.iter().for_each(|&decl| self.type_declaration(decl));
            self.type_body(chapter);
        }
    }

    /// The parameters of rules are in scope, as in a body. The first of each name counts.
    pub fn type_term(&mut self, term: ExprId) {
        let Syntax { chapters, decls, .. } = self.syntax;
        (self.chapter, self.horizon) = (chapters.len() - 1, chapters.len());
        for &decl in chapters.iter().flat_map(|chapter| &chapter.head).rev() {
            if !decls[decl].is_action() && !self.is_closure(decl) {
                self.bind_params(&decls[decl]);
            }
        }
        self.infer(term);
    }

    fn type_declaration(&mut self, id: DeclId) {
        let decl = &self.syntax.decls[id];
        if self.is_closure(id) {
            return;
        }
        // Parameters are free in the body, where they hide the next chapter's rules too.
        self.horizon = self.chapter + 1;
        self.warn_of_params(decl);
        if decl.guards().next().is_none() {
            return;
        }
        (self.horizon, self.primes) = (self.chapter, Primes::Forbidden);
        let first_error = self.errors.len();
        self.bind_params(decl);
        for guard in decl.guards() {
            self.check_bool(guard);
            self.warn_of_integer_divisions(guard);
        }
        self.locals.unwind(0);
        self.blame_inner_doc(decl.span, first_error);
    }

    fn warn_of_params(&mut self, decl: &Decl) {
        for var in decl.params() {
            if self.program.var_type(var) == TypeId::BOOL {
                let (param, owner) = (self.program.var_name(var), self.text(decl.name.symbol));
                let message = format!("parameter `{param}` of `{owner}` has type `Bool`");
                let help = "two declarations, or a rule that returns `Bool`, often read better";
                self.warnings.push(Code::BoolParameter.warning(decl.span, message).help(help));
            }
            self.warn_of_shadowed_rule(var);
        }
    }

    fn bind_params(&mut self, decl: &Decl) {
        let owner = if decl.is_action() { LocalOwner::Action } else { LocalOwner::Rule };
        for var in decl.params() {
            self.locals.bind(self.program[var].name.symbol, Local { var, owner });
        }
    }

    fn type_body(&mut self, chapter: &Chapter) {
        let decls = &self.syntax.decls;
        self.horizon = self.chapter + 1;
        let action = chapter.head.iter().copied().rfind(|&decl| decls[decl].is_action());
        self.primes = match action {
            _ if self.scope.damage.actions.contains(&self.chapter) => Primes::Any,
            Some(action) => Primes::InContextsOf(action),
            None => Primes::Forbidden,
        };
        for &decl in &chapter.head {
            if !self.is_closure(decl) {
                self.bind_params(&decls[decl]);
            }
        }
        if let ([], [first, ..]) = (&chapter.body[..], &chapter.checks[..]) {
            let message = "a check block needs at least one proposition before it";
            self.report(Code::CheckWithoutBody.error(self.program[*first].span, message));
        }
        if let Some(action) = action {
            self.warn_of_guard_in_label(decls[action].name);
        }
        for &prop in &chapter.body {
            self.mentions_step = false;
            self.type_proposition(prop);
            if let Some(action) = action.filter(|_| !self.mentions_step) {
                self.warn_of_precondition(prop, action);
            }
        }
        chapter.checks.iter().for_each(|&prop| self.type_proposition(prop));
        self.locals.unwind(0);
    }

    fn type_proposition(&mut self, prop: PropId) {
        let (expr, first_error) = (self.program[prop].expr, self.errors.len());
        let ty = self.infer(expr);
        self.require_bool(expr, ty, Code::PropositionNotBool, "a proposition");
        self.warn_of_integer_divisions(expr);
        self.blame_inner_doc(self.program[prop].span, first_error);
    }

    /// A comparison that was wrapped before its `>` has silently lost the rest of that line.
    fn blame_inner_doc(&mut self, statement: Span, first_error: usize) {
        let Some(error) = self.errors.get_mut(first_error) else { return };
        let comments = &self.program[self.module].comments;
        let after = &comments[comments.partition_point(|it| it.span.start < statement.start)..];
        let mut inside = after.iter().take_while(|comment| comment.span.end <= statement.end);
        // If a dot seems to be missing, that line has taken it too.
        let is_unexplained = matches!(error.help.as_deref(), None | Some(MISSING_DOT));
        if is_unexplained && inside.any(|comment| comment.kind == CommentKind::Doc) {
            error.help = Some(DOC_IN_EXPRESSION.into());
        }
    }
}
