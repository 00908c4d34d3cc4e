//! Types, as written and as inferred.

use std::fmt::{self, Display, Formatter};

use super::{Group, Printer, Role, Style, Token};
use crate::{Program, Referent, Type, TypeExprId, TypeExprKind, TypeId};

/// From loosest to tightest. A part is parenthesised unless it is tighter than its whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TypePrecedence {
    Function,
    Sum,
    Product,
    Atom,
}

impl TypePrecedence {
    fn of_written(ty: &TypeExprKind) -> Self {
        match ty {
            TypeExprKind::Sum(_) => Self::Sum,
            TypeExprKind::Product(_) => Self::Product,
            TypeExprKind::Missing | TypeExprKind::Name(_) | TypeExprKind::List(_) => Self::Atom,
        }
    }

    fn of_inferred(ty: &Type) -> Self {
        match ty {
            Type::Function { .. } => Self::Function,
            Type::Sum(_) => Self::Sum,
            Type::Product(_) => Self::Product,
            _ => Self::Atom,
        }
    }
}

impl<S: Style> Printer<'_, S> {
    /// Prints a type as it is written, with its aliases and qualifiers.
    pub fn written_type(&mut self, ty: TypeExprId) {
        let program = self.program;
        let span = Some(program[ty].span);
        match &program[ty].kind {
            TypeExprKind::Missing => self.style.token(Token::Missing, span),
            TypeExprKind::Name(path) => {
                let referent = program.facts.type_decls.get(ty).copied().map(Referent::Type);
                self.path(*path, Role::Type, referent, span);
            }
            TypeExprKind::List(element) => {
                self.enclosed(Token::OpenBracket, Token::CloseBracket, |this| {
                    this.written_type(*element);
                });
            }
            TypeExprKind::Product(parts) => self.type_parts(ty, Token::Product, parts),
            TypeExprKind::Sum(parts) => self.type_parts(ty, Token::Sum, parts),
        }
    }

    fn type_parts(&mut self, whole: TypeExprId, operator: Token, parts: &[TypeExprId]) {
        let program = self.program;
        let precedence = |ty: TypeExprId| TypePrecedence::of_written(&program[ty].kind);
        self.group(Group::Operators, Some(program[whole].span), |this| {
            for (position, &part) in parts.iter().enumerate() {
                if position > 0 {
                    this.infix_then_break(operator);
                }
                let is_loose = precedence(part) <= precedence(whole);
                this.parenthesised_if(is_loose, |this| this.written_type(part));
            }
        });
    }
}

impl Program {
    /// A type as diagnostics show it: aliases expanded, and a function as `(A, B) -> R`.
    pub fn type_text(&self, ty: TypeId) -> String {
        TypeText { program: self, ty }.to_string()
    }
}

#[derive(Clone, Copy)]
struct TypeText<'a> {
    program: &'a Program,
    ty: TypeId,
}

impl TypeText<'_> {
    fn of(self, ty: TypeId) -> Self {
        Self { ty, ..self }
    }

    fn write_parts(self, f: &mut Formatter<'_>, separator: &str, parts: &[TypeId]) -> fmt::Result {
        let precedence = |ty: TypeId| TypePrecedence::of_inferred(&self.program[ty]);
        for (position, &part) in parts.iter().enumerate() {
            if position > 0 {
                f.write_str(separator)?;
            }
            if precedence(part) <= precedence(self.ty) {
                write!(f, "({})", self.of(part))?;
            } else {
                self.of(part).fmt(f)?;
            }
        }
        Ok(())
    }
}

impl Display for TypeText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.program[self.ty] {
            Type::Error => f.write_str(Token::Missing.text()),
            Type::Nothing => f.write_str("Nothing"),
            Type::Bool => f.write_str("Bool"),
            Type::String => f.write_str("String"),
            Type::Nat => f.write_str("Nat"),
            Type::Nat0 => f.write_str("Nat0"),
            Type::Int => f.write_str("Int"),
            Type::Real => f.write_str("Real"),
            Type::Domain(name) => f.write_str(&self.program[*name]),
            Type::List(element) => write!(f, "[{}]", self.of(*element)),
            Type::Product(parts) => self.write_parts(f, " * ", parts),
            Type::Sum(parts) => self.write_parts(f, " + ", parts),
            Type::Function { params, result } => {
                f.write_str("(")?;
                self.write_parts(f, ", ", params)?;
                write!(f, ") -> {}", self.of(*result))
            }
        }
    }
}
