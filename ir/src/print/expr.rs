//! Expressions and binders.

use super::precedence::{Fixity, Precedence, ends_in_cond, starts_like_binding};
use super::{Group, Literal, Printer, Role, Style, Token};
use crate::{
    Arm, BinaryOp, Binder, Expr, ExprId, Mapping, Path, Quantifier, Referent, Span, UnaryOp, VarId,
};

/// Where a list of binders is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BinderList {
    Signature,
    Quantifier,
}

impl<S: Style> Printer<'_, S> {
    /// Prints an expression with no parentheses around it.
    pub fn expr(&mut self, expr: ExprId) {
        let program = self.program;
        let span = program.facts.spans.get(expr).copied();
        match program[expr] {
            Expr::Missing => self.style.token(Token::Missing, span),
            Expr::Bool(value) => self.style.literal(Literal::Bool(value), span),
            Expr::Nat(digits) | Expr::Real(digits) => {
                self.style.literal(Literal::Number(&program[digits]), span);
            }
            Expr::String(text) => self.style.literal(Literal::String(&program[text]), span),
            Expr::Name(path) => self.reference(expr, path, Role::Value),
            Expr::TypeName(path) => self.reference(expr, path, Role::TypeAsValue),
            Expr::Primed(name) => {
                self.reference(expr, Path { qualifier: None, name }, Role::Rule);
                self.token(Token::Prime);
            }
            Expr::Apply { head, ref args } => {
                self.group(Group::Application, span, |this| this.application(head, args));
            }
            Expr::Override { rule, ref mappings } => {
                self.group(Group::Items, span, |this| this.overridden(rule, mappings));
            }
            Expr::Tuple(ref parts) => self.group(Group::Items, span, |this| this.tuple(parts)),
            Expr::Project { tuple, index } => self.projection(tuple, index),
            Expr::Unary(op, operand) => self.unary(op, operand, span),
            Expr::Binary(op, left, right) => {
                self.group(Group::Operators, span, |this| this.binary(op, left, right));
            }
            Expr::Quantified { quantifier, ref binders, body } => {
                self.group(Group::Quantified, span, |this| {
                    this.quantified(quantifier, binders, body);
                });
            }
            Expr::Cond(ref arms) => self.group(Group::Cond, span, |this| this.cond(arms)),
        }
    }

    /// Prints an expression as an argument: in parentheses, unless it is simple.
    pub fn operand(&mut self, expr: ExprId) {
        self.expr_at(Precedence::Simple, expr);
    }

    fn precedence(&self, expr: ExprId) -> Precedence {
        Precedence::of(&self.program[expr])
    }

    fn expr_at(&mut self, loosest: Precedence, expr: ExprId) {
        self.parenthesised_if(self.precedence(expr) < loosest, |this| this.expr(expr));
    }

    fn reference(&mut self, expr: ExprId, path: Path, role: Role) {
        let span = self.program.facts.spans.get(expr).copied();
        self.path(path, role, self.program.referent(expr), span);
    }

    fn application(&mut self, head: ExprId, args: &[ExprId]) {
        self.operand(head);
        for &arg in args {
            self.style.break_point();
            self.operand(arg);
        }
    }

    fn overridden(&mut self, rule: ExprId, mappings: &[Mapping]) {
        match self.program[rule] {
            Expr::Name(path) => self.reference(rule, path, Role::Rule),
            _ => self.operand(rule),
        }
        self.enclosed(Token::OpenBracket, Token::CloseBracket, |this| {
            this.comma_separated(mappings, |this, mapping, before_comma| {
                this.group(Group::Pair, None, |this| {
                    this.expr(mapping.key);
                    this.infix_then_break(Token::MapsTo);
                    this.item(mapping.value, before_comma);
                });
            });
        });
    }

    fn tuple(&mut self, parts: &[ExprId]) {
        self.enclosed(Token::OpenParen, Token::CloseParen, |this| {
            this.comma_separated(parts.iter().copied(), Self::item);
        });
    }

    fn item(&mut self, expr: ExprId, before_comma: bool) {
        let takes_comma = before_comma && ends_in_cond(self.program, expr);
        self.parenthesised_if(takes_comma, |this| this.expr(expr));
    }

    fn projection(&mut self, tuple: ExprId, index: u32) {
        // Bare, `(1).2` would read back as a real.
        let is_numeral = matches!(self.program[tuple], Expr::Nat(_));
        self.parenthesised_if(is_numeral, |this| this.operand(tuple));
        self.style.literal(Literal::Projection(index), None);
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId, span: Option<Span>) {
        let first_byte = span.map(|span| Span { end: span.start + 1, ..span });
        self.style.token(Token::Unary(op), first_byte);
        let loosest = match op {
            _ if !S::CONVENTIONS.bare_prefix_operands => Precedence::Simple,
            // The grammar allows `~a = b`, but readers take it for `(~a) = b`.
            UnaryOp::Not if self.precedence(operand) == Precedence::Comparison => Precedence::Sum,
            UnaryOp::Not => Precedence::Not,
            UnaryOp::Negate | UnaryOp::Count => Precedence::Prefix,
        };
        self.expr_at(loosest, operand);
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        let fixity = Fixity::of(op);
        self.side(fixity.own, fixity.left, left);
        // Other operators end their line, so that none starts with `>` and becomes a doc comment.
        if matches!(op, BinaryOp::And | BinaryOp::Or) {
            self.break_then_infix(Token::Binary(op));
        } else {
            self.infix_then_break(Token::Binary(op));
        }
        self.side(fixity.own, fixity.right, right);
    }

    /// An operand that continues a chain such as `a and b and c` joins the chain's group.
    fn side(&mut self, chain: Precedence, loosest: Precedence, expr: ExprId) {
        match self.program[expr] {
            Expr::Binary(op, left, right) if loosest == chain && Fixity::of(op).own == chain => {
                self.binary(op, left, right);
            }
            _ => self.expr_at(loosest, expr),
        }
    }

    fn quantified(&mut self, quantifier: Quantifier, binders: &[Binder], body: ExprId) {
        let keyword = match quantifier {
            Quantifier::All => Token::All,
            Quantifier::Some => Token::Some,
            Quantifier::Each => Token::Each,
            Quantifier::Over(combiner) => {
                self.token(Token::Combiner(combiner));
                self.infix(Token::Over);
                Token::Each
            }
        };
        self.token_then_space(keyword);
        self.binders(BinderList::Quantifier, binders);
        self.infix_then_break(Token::Bar);
        self.expr(body);
    }

    fn cond(&mut self, arms: &[Arm]) {
        self.token_then_space(Token::Cond);
        self.comma_separated(arms, |this, arm, _| {
            this.group(Group::Pair, None, |this| {
                this.expr_at(Precedence::Iff, arm.test);
                this.infix_then_break(Token::FatArrow);
                this.expr_at(Precedence::Iff, arm.consequence);
            });
        });
    }

    pub(super) fn binders(&mut self, list: BinderList, binders: &[Binder]) {
        let leads = |binder: &&Binder| !S::CONVENTIONS.parameters_first || binder.param().is_some();
        let ordered = binders.iter().filter(leads).chain(binders.iter().filter(|b| !leads(b)));
        self.group(Group::Binders, None, |this| {
            this.comma_separated(ordered, |this, &binder, _| this.binder(list, binder));
        });
    }

    fn binder(&mut self, list: BinderList, binder: Binder) {
        match binder {
            Binder::Param(var) => self.variable(var),
            Binder::Member { var, list: elements } => {
                self.variable(var);
                self.infix(Token::Binary(BinaryOp::In));
                self.expr_at(Precedence::Sum, elements);
            }
            Binder::Guard(guard) => {
                let would_bind =
                    list == BinderList::Quantifier && starts_like_binding(self.program, guard);
                self.parenthesised_if(would_bind, |this| this.expr_at(Precedence::And, guard));
            }
        }
    }

    /// Prints the variable of a binder, with its type if that is written.
    pub fn variable(&mut self, var: VarId) {
        let program = self.program;
        let (role, referent) = match program.facts.filters.get(&var) {
            Some(&tested) => (Role::Value, tested),
            None => (Role::DeclaredVariable, Referent::Var(var)),
        };
        self.ident(program[var].name, role, Some(referent));
        if let Some(annotation) = program[var].annotation {
            self.token_then_space(Token::Colon);
            self.written_type(annotation);
        }
    }
}
