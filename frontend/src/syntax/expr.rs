//! The grammar of expressions, from the loosest construct to the tightest.

use pant_ir::{
    Arm, BinaryOp, Binder, Combiner, Expr, ExprId, Mapping, Path, Quantifier, Symbol, UnaryOp, Var,
};

use super::cursor::{Failure, Parsed, Parser};
use super::literal;
use super::token::TokenKind;
use crate::limits;

impl Parser<'_> {
    /// Parses an outermost expression, and refuses it if its tree is too deep.
    pub fn bounded(&mut self, root: impl FnOnce(&mut Self) -> Parsed<ExprId>) -> Parsed<ExprId> {
        let first = self.program.exprs.len();
        let expr = root(self)?;
        let count = self.program.exprs.len() - first;
        if count > limits::TREE_DEPTH && self.depth(expr) > limits::TREE_DEPTH {
            let message = format!("this expression is more than {} deep", limits::TREE_DEPTH);
            return Err(self.too_large(self.span(self.tokens[self.statement]), message));
        }
        Ok(expr)
    }

    fn depth(&self, root: ExprId) -> usize {
        let (mut deepest, mut pending) = (0, vec![(root, 1)]);
        while let Some((expr, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            self.program[expr].for_each_child(|child| pending.push((child, depth + 1)));
        }
        deepest
    }

    /// Allocates an expression that runs from the token at `start` to the last one taken.
    pub fn node(&mut self, start: usize, expr: Expr) -> ExprId {
        let (span, id) = (self.span_from(start), self.program.exprs.alloc(expr));
        self.program.facts.spans.insert(id, span);
        id
    }

    pub fn expr(&mut self) -> Parsed<ExprId> {
        self.nested(|parser| parser.quantified_or(Self::equivalence))
    }

    pub fn quantified_or(
        &mut self,
        otherwise: impl FnOnce(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        let Some(quantifier) = quantifier(self.kind()) else { return otherwise(self) };
        let start = self.position;
        self.bump();
        if let Quantifier::Over(_) = quantifier {
            self.expect(TokenKind::Over, "`over`")?;
            self.expect(TokenKind::Each, "`each`")?;
        }
        let binders = self.nested(Self::binders)?;
        self.expect(TokenKind::Bar, "`,` or `|`")?;
        let body = self.expr()?;
        Ok(self.node(start, Expr::Quantified { quantifier, binders, body }))
    }

    fn binders(&mut self) -> Parsed<Box<[Binder]>> {
        let first = self.binding()?;
        self.list_from(first, TokenKind::Comma, |parser| {
            if parser.at_pair(TokenKind::Lower, TokenKind::Colon)
                || parser.at_pair(TokenKind::Lower, TokenKind::In)
            {
                parser.binding()
            } else {
                parser.disjunction().map(Binder::Guard)
            }
        })
    }

    fn binding(&mut self) -> Parsed<Binder> {
        if self.at_pair(TokenKind::Lower, TokenKind::Colon) {
            return self.param();
        }
        let name = self.ident(TokenKind::Lower, "a variable name")?;
        self.expect(TokenKind::In, "`:` or `in`")?;
        let var = self.program.vars.alloc(Var { name, annotation: None });
        Ok(Binder::Member { var, list: self.sum()? })
    }

    fn equivalence(&mut self) -> Parsed<ExprId> {
        self.at_most_one(Self::implication, |kind| {
            (kind == TokenKind::Iff).then_some(BinaryOp::Iff)
        })
    }

    /// Groups to the right without recursion, so that a long chain does not count as nesting.
    fn implication(&mut self) -> Parsed<ExprId> {
        let mut premises = Vec::new();
        let mut start = self.position;
        let mut last = self.disjunction()?;
        while self.eat(TokenKind::Arrow) {
            premises.push((start, last));
            start = self.position;
            last = self.quantified_or(Self::disjunction)?;
        }
        Ok(premises.into_iter().rfold(last, |conclusion, (start, premise)| {
            self.node(start, Expr::Binary(BinaryOp::Implies, premise, conclusion))
        }))
    }

    pub fn disjunction(&mut self) -> Parsed<ExprId> {
        self.chain(Self::conjunction, |kind| (kind == TokenKind::Or).then_some(BinaryOp::Or))
    }

    fn conjunction(&mut self) -> Parsed<ExprId> {
        self.chain(Self::negation, |kind| (kind == TokenKind::And).then_some(BinaryOp::And))
    }

    fn negation(&mut self) -> Parsed<ExprId> {
        match self.kind() {
            TokenKind::Tilde => self.prefixed(UnaryOp::Not, Self::negation),
            _ => self.at_most_one(Self::sum, comparison),
        }
    }

    fn sum(&mut self) -> Parsed<ExprId> {
        self.chain(Self::term, |kind| match kind {
            TokenKind::Plus => Some(BinaryOp::Add),
            TokenKind::Minus => Some(BinaryOp::Subtract),
            _ => None,
        })
    }

    fn term(&mut self) -> Parsed<ExprId> {
        self.chain(Self::unary, |kind| match kind {
            TokenKind::Star => Some(BinaryOp::Multiply),
            TokenKind::Slash => Some(BinaryOp::Divide),
            _ => None,
        })
    }

    fn unary(&mut self) -> Parsed<ExprId> {
        match self.kind() {
            TokenKind::Hash => self.prefixed(UnaryOp::Count, Self::unary),
            TokenKind::Minus => self.prefixed(UnaryOp::Negate, Self::unary),
            _ => self.application(),
        }
    }

    /// `operand { operator operand }`, grouped to the left.
    fn chain(
        &mut self,
        operand: impl Fn(&mut Self) -> Parsed<ExprId>,
        operator: impl Fn(TokenKind) -> Option<BinaryOp>,
    ) -> Parsed<ExprId> {
        let start = self.position;
        let mut left = operand(self)?;
        while let Some(op) = operator(self.kind()) {
            self.bump();
            let right = operand(self)?;
            left = self.node(start, Expr::Binary(op, left, right));
        }
        Ok(left)
    }

    /// `operand [ operator operand ]`
    fn at_most_one(
        &mut self,
        operand: impl Fn(&mut Self) -> Parsed<ExprId>,
        operator: impl Fn(TokenKind) -> Option<BinaryOp>,
    ) -> Parsed<ExprId> {
        let start = self.position;
        let left = operand(self)?;
        let Some(op) = operator(self.kind()) else { return Ok(left) };
        self.bump();
        let right = operand(self)?;
        Ok(self.node(start, Expr::Binary(op, left, right)))
    }

    fn prefixed(
        &mut self,
        op: UnaryOp,
        operand: fn(&mut Self) -> Parsed<ExprId>,
    ) -> Parsed<ExprId> {
        let start = self.position;
        self.bump();
        let operand = self.nested(operand)?;
        Ok(self.node(start, Expr::Unary(op, operand)))
    }

    fn application(&mut self) -> Parsed<ExprId> {
        let start = self.position;
        let head = self.postfix()?;
        let mut args = Vec::new();
        while starts_atom(self.kind()) {
            // Most applications have one argument, and an exact size saves a reallocation.
            args.reserve_exact(usize::from(args.is_empty()));
            args.push(self.postfix()?);
        }
        if args.is_empty() {
            return Ok(head);
        }
        Ok(self.node(start, Expr::Apply { head, args: args.into() }))
    }

    fn postfix(&mut self) -> Parsed<ExprId> {
        let start = self.position;
        let mut tuple = self.atom()?;
        while self.at(TokenKind::Projection) {
            let Ok(index) = self.text_of(self.token())[1..].parse() else {
                let message = "this projection's index is too large".into();
                return Err(self.too_large(self.span(self.token()), message));
            };
            self.bump();
            tuple = self.node(start, Expr::Project { tuple, index });
        }
        Ok(tuple)
    }

    fn atom(&mut self) -> Parsed<ExprId> {
        let start = self.position;
        let expr = match self.kind() {
            TokenKind::Lower => self.lower_atom()?,
            TokenKind::Upper => self.upper_atom()?,
            TokenKind::Nat => Expr::Nat(self.numeral(literal::natural)?),
            TokenKind::Real => Expr::Real(self.numeral(literal::real)?),
            TokenKind::True | TokenKind::False => Expr::Bool(self.bump().kind == TokenKind::True),
            TokenKind::String => {
                let token = self.bump();
                let text = literal::string(self.text_of(token));
                Expr::String(self.program.names.intern(&text))
            }
            TokenKind::Cond => {
                self.bump();
                Expr::Cond(self.nested(|parser| parser.commas(Self::arm))?)
            }
            TokenKind::OpenParen => {
                self.bump();
                let first = self.expr()?;
                if self.eat(TokenKind::CloseParen) {
                    return Ok(first);
                }
                let parts = self.list_from(first, TokenKind::Comma, Self::expr)?;
                self.expect(TokenKind::CloseParen, "`,` or `)`")?;
                Expr::Tuple(parts)
            }
            _ => return Err(Failure::Expected("an expression")),
        };
        Ok(self.node(start, expr))
    }

    fn lower_atom(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let name = self.ident(TokenKind::Lower, "a name")?.symbol;
        if self.eat(TokenKind::Prime) {
            return Ok(Expr::Primed(name));
        }
        let bare = Expr::Name(Path { qualifier: None, name });
        if !self.at(TokenKind::OpenBracket) {
            return Ok(bare);
        }
        let rule = self.node(start, bare);
        self.bump();
        let mappings = self.commas(Self::mapping)?;
        self.expect(TokenKind::CloseBracket, "`,` or `]`")?;
        Ok(Expr::Override { rule, mappings })
    }

    fn upper_atom(&mut self) -> Parsed<Expr> {
        let first = self.ident(TokenKind::Upper, "a name")?.symbol;
        if !self.eat(TokenKind::DoubleColon) {
            return Ok(Expr::TypeName(Path { qualifier: None, name: first }));
        }
        let is_rule = self.at(TokenKind::Lower);
        let name =
            self.ident(if is_rule { TokenKind::Lower } else { TokenKind::Upper }, "a name")?.symbol;
        let path = Path { qualifier: Some(first), name };
        Ok(if is_rule { Expr::Name(path) } else { Expr::TypeName(path) })
    }

    fn numeral(&mut self, canonical: fn(&str) -> &str) -> Parsed<Symbol> {
        let text = self.text_of(self.token());
        if text.len() > limits::NUMERAL_LENGTH {
            let message = format!("this numeral has more than {} digits", limits::NUMERAL_LENGTH);
            return Err(self.too_large(self.span(self.token()), message));
        }
        self.bump();
        Ok(self.program.names.intern(canonical(text)))
    }

    fn mapping(&mut self) -> Parsed<Mapping> {
        let key = self.expr()?;
        self.expect(TokenKind::MapsTo, "`|->`")?;
        Ok(Mapping { key, value: self.expr()? })
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let test = self.equivalence()?;
        self.expect(TokenKind::FatArrow, "`=>`")?;
        Ok(Arm { test, consequence: self.equivalence()? })
    }
}

pub(super) fn starts_atom(kind: TokenKind) -> bool {
    use TokenKind::*;
    matches!(kind, Lower | Upper | Nat | Real | String | True | False | OpenParen | Cond)
}

/// The quantifier that `kind` opens, where one may start.
pub(super) fn quantifier(kind: TokenKind) -> Option<Quantifier> {
    Some(match kind {
        TokenKind::All => Quantifier::All,
        TokenKind::Some => Quantifier::Some,
        TokenKind::Each => Quantifier::Each,
        TokenKind::Plus => Quantifier::Over(Combiner::Add),
        TokenKind::Star => Quantifier::Over(Combiner::Multiply),
        TokenKind::And => Quantifier::Over(Combiner::And),
        TokenKind::Or => Quantifier::Over(Combiner::Or),
        TokenKind::Min => Quantifier::Over(Combiner::Min),
        TokenKind::Max => Quantifier::Over(Combiner::Max),
        _ => return None,
    })
}

pub(super) fn comparison(kind: TokenKind) -> Option<BinaryOp> {
    Some(match kind {
        TokenKind::Equal => BinaryOp::Equal,
        TokenKind::NotEqual => BinaryOp::NotEqual,
        TokenKind::Less => BinaryOp::Less,
        TokenKind::Greater => BinaryOp::Greater,
        TokenKind::LessEqual => BinaryOp::LessEqual,
        TokenKind::GreaterEqual => BinaryOp::GreaterEqual,
        TokenKind::In => BinaryOp::In,
        TokenKind::Subset => BinaryOp::Subset,
        _ => return None,
    })
}
