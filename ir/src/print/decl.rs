//! Declarations and propositions.

use super::expr::BinderList;
use super::{Group, Literal, Printer, Role, Style, Token};
use crate::{Binder, DeclId, DeclKind, Ident, PropId, Referent, Span, TypeExprId};

impl<S: Style> Printer<'_, S> {
    /// Prints a declaration with its final dot, and without its doc.
    pub fn decl(&mut self, id: DeclId) {
        let program = self.program;
        let decl = &program[id];
        self.statement(decl.span, |this| match &decl.kind {
            DeclKind::Domain => this.declared_type(id),
            DeclKind::Alias { ty } => {
                this.declared_type(id);
                this.infix(Token::Defines);
                this.written_type(*ty);
            }
            DeclKind::Rule { contexts, signature, result } => {
                if !contexts.is_empty() {
                    this.enclosed(Token::OpenBrace, Token::CloseBrace, |this| {
                        this.contexts(contexts);
                    });
                    this.style.space();
                }
                this.rule(id, signature, *result);
            }
            DeclKind::Closure { signature, result, target } => {
                this.rule(id, signature, *result);
                this.break_then_infix(Token::Defines);
                this.token_then_space(Token::Closure);
                let referent = program.facts.closure_targets.get(&id).copied().map(Referent::Rule);
                this.ident(*target, Role::Rule, referent);
            }
            DeclKind::Action { contexts, signature } => this.action(contexts, decl.name, signature),
        });
    }

    /// Prints a proposition with its final dot, and without its doc.
    pub fn prop(&mut self, id: PropId) {
        let prop = &self.program[id];
        self.statement(prop.span, |this| {
            if prop.initially {
                this.token_then_space(Token::Initially);
            }
            this.expr(prop.expr);
        });
    }

    fn statement(&mut self, span: Span, contents: impl FnOnce(&mut Self)) {
        self.group(Group::Statement, Some(span), |this| {
            contents(this);
            this.style.token(Token::Dot, Some(Span { start: span.end.saturating_sub(1), ..span }));
        });
    }

    fn declared_type(&mut self, id: DeclId) {
        self.ident(self.program[id].name, Role::DeclaredType, Some(Referent::Type(id)));
    }

    fn rule(&mut self, id: DeclId, signature: &[Binder], result: TypeExprId) {
        self.ident(self.program[id].name, Role::DeclaredRule, Some(Referent::Rule(id)));
        if !signature.is_empty() {
            self.style.space();
            self.binders(BinderList::Signature, signature);
        }
        self.infix(Token::FatArrow);
        self.written_type(result);
    }

    fn action(&mut self, contexts: &[Ident], label: Ident, signature: &[Binder]) {
        if !contexts.is_empty() {
            self.contexts(contexts);
            self.style.space();
        }
        self.token(Token::ActionArrow);
        let text = &self.program[label.symbol];
        if !text.is_empty() {
            self.style.space();
            self.style.literal(Literal::Label(text), Some(label.span));
        }
        if !signature.is_empty() {
            self.style.space();
            if S::CONVENTIONS.action_marker {
                self.token_then_space(Token::At);
            }
            self.binders(BinderList::Signature, signature);
        }
    }

    fn contexts(&mut self, contexts: &[Ident]) {
        self.group(Group::Items, None, |this| {
            this.comma_separated(contexts, |this, &name, _| this.ident(name, Role::Context, None));
        });
    }
}
