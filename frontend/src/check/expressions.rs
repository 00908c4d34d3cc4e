//! The typing rules of literals, operators, tuples and `cond`.

use pant_ir::{Arm, BinaryOp, Expr, ExprId, Type, TypeId, UnaryOp};

use super::division::is_integer;
use super::lattice::has_error;
use super::{TypeChecker, counted};
use crate::code::Code;

impl TypeChecker<'_> {
    pub fn infer(&mut self, expr: ExprId) -> TypeId {
        self.infer_applied(expr, None)
    }

    /// `arity` is the number of arguments that `expr` is applied to, which chooses an overload.
    pub fn infer_applied(&mut self, expr: ExprId, arity: Option<usize>) -> TypeId {
        let ty = match &self.syntax.exprs[expr] {
            Expr::Missing => TypeId::ERROR,
            Expr::Bool(_) => TypeId::BOOL,
            Expr::Nat(digits) if self.text(*digits) == "0" => TypeId::NAT0,
            Expr::Nat(_) => TypeId::NAT,
            Expr::Real(_) => TypeId::REAL,
            Expr::String(_) => TypeId::STRING,
            Expr::Name(path) => self.name(expr, *path, arity),
            Expr::Primed(name) => self.primed(expr, *name, arity),
            Expr::TypeName(path) => self.type_name(expr, *path),
            Expr::Apply { head, args } => self.application(expr, *head, args),
            Expr::Override { rule, mappings } => self.override_rule(*rule, mappings),
            Expr::Tuple(parts) => self.tuple(expr, parts),
            Expr::Project { tuple, index } => self.projection(expr, *tuple, *index as usize),
            Expr::Unary(op, operand) => self.unary(*op, *operand),
            Expr::Binary(op, left, right) => self.binary(*op, *left, *right),
            Expr::Quantified { quantifier, binders, body } => {
                self.quantified(*quantifier, binders, *body)
            }
            Expr::Cond(arms) => self.cond(arms),
        };
        self.program.facts.types.insert(expr, ty);
        ty
    }

    fn tuple(&mut self, expr: ExprId, parts: &[ExprId]) -> TypeId {
        let parts = parts.iter().map(|&part| self.infer(part)).collect();
        let ty = self.intern(Type::Product(parts));
        self.within_size_limit(ty, self.program.span(expr))
    }

    fn projection(&mut self, expr: ExprId, tuple: ExprId, index: usize) -> TypeId {
        let ty = self.infer(tuple);
        let Type::Product(parts) = &self.program[ty] else {
            return self.wrong_type(tuple, ty, Code::NotAProduct, "expected a product");
        };
        if (1..=parts.len()).contains(&index) {
            return parts[index - 1];
        }
        let (ty, length) = (self.show(ty), counted(parts.len(), "component"));
        let message = format!("projection `.{index}` is out of range: {ty} has {length}");
        let error = Code::ProjectionOutOfRange.error(self.program.span(expr), message);
        self.report(error.help("components count from 1"))
    }

    fn unary(&mut self, op: UnaryOp, operand: ExprId) -> TypeId {
        let ty = self.infer(operand);
        match op {
            UnaryOp::Not => self.require_bool(operand, ty, Code::NotBool, "this"),
            UnaryOp::Negate if self.require_numeric(operand, ty) => ty.max(TypeId::INT),
            UnaryOp::Negate => TypeId::ERROR,
            UnaryOp::Count => {
                self.element_of(operand, ty);
                TypeId::NAT0
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> TypeId {
        use BinaryOp::*;
        let (left_type, right_type) = (self.infer(left), self.infer(right));
        let is_text = |ty| ty == TypeId::STRING || ty == TypeId::ERROR;
        match op {
            Add if is_text(left_type) && is_text(right_type) => return left_type.min(right_type),
            Add | Subtract | Multiply | Divide => {
                self.divides_integers |=
                    op == Divide && is_integer(left_type) && is_integer(right_type);
                return self.numeric_join(left, right);
            }
            Less | Greater | LessEqual | GreaterEqual => _ = self.numeric_join(left, right),
            And | Or | Implies | Iff => {
                self.require_bool(left, left_type, Code::NotBool, "this");
                self.require_bool(right, right_type, Code::NotBool, "this");
            }
            Equal | NotEqual => _ = self.require_join(left_type, right, right_type),
            In => {
                let element = self.element_of(right, right_type);
                self.require_fit(left, element);
            }
            Subset => {
                let elements =
                    [self.element_of(left, left_type), self.element_of(right, right_type)];
                if !elements.contains(&TypeId::ERROR) {
                    self.require_fit(left, right_type);
                }
            }
        }
        TypeId::BOOL
    }

    /// Two wrong operands, as in `"a" < "b"`, are one mistake and get one error.
    fn numeric_join(&mut self, left: ExprId, right: ExprId) -> TypeId {
        let (left_type, right_type) = (self.program.type_of(left), self.program.type_of(right));
        let left_passes = left_type == TypeId::ERROR || self.require_numeric(left, left_type);
        let both_pass = left_passes && self.require_numeric(right, right_type);
        self.join(left_type, right_type).filter(|_| both_pass).unwrap_or(TypeId::ERROR)
    }

    fn cond(&mut self, arms: &[Arm]) -> TypeId {
        arms.iter().for_each(|arm| self.check_bool(arm.test));
        arms.iter().fold(TypeId::NOTHING, |so_far, arm| {
            let ty = self.infer(arm.consequence);
            self.require_join(so_far, arm.consequence, ty)
        })
    }

    pub fn check_bool(&mut self, expr: ExprId) {
        let ty = self.infer(expr);
        self.require_bool(expr, ty, Code::NotBool, "this");
    }

    pub fn require_bool(&mut self, expr: ExprId, ty: TypeId, code: Code, subject: &str) -> TypeId {
        if ty != TypeId::BOOL {
            self.wrong_type(expr, ty, code, &format!("expected {subject} to be `Bool`"));
        }
        TypeId::BOOL
    }

    fn require_numeric(&mut self, expr: ExprId, ty: TypeId) -> bool {
        if !ty.is_numeric() {
            self.wrong_type(expr, ty, Code::NotNumeric, "expected a numeric type");
        }
        ty.is_numeric()
    }

    pub fn element_of(&mut self, list: ExprId, ty: TypeId) -> TypeId {
        match self.program[ty] {
            Type::List(element) => element,
            _ => self.wrong_type(list, ty, Code::NotAList, "expected a list"),
        }
    }

    /// `expr` has already been typed.
    pub fn require_fit(&mut self, expr: ExprId, expected: TypeId) {
        let found = self.program.type_of(expr);
        if !self.fits(found, expected) {
            self.mismatch(expr, found, expected);
        }
    }

    fn require_join(&mut self, so_far: TypeId, expr: ExprId, ty: TypeId) -> TypeId {
        self.join(so_far, ty).unwrap_or_else(|| self.mismatch(expr, ty, so_far))
    }

    pub fn mismatch(&mut self, expr: ExprId, found: TypeId, expected: TypeId) -> TypeId {
        if has_error(&self.program.types, expected) {
            return TypeId::ERROR;
        }
        let demand = format!("type mismatch: expected {}", self.show(expected));
        self.wrong_type(expr, found, Code::TypeMismatch, &demand)
    }

    /// Reports "`demand`, found `ty`", unless that follows from an earlier error.
    pub fn wrong_type(&mut self, expr: ExprId, ty: TypeId, code: Code, demand: &str) -> TypeId {
        if has_error(&self.program.types, ty) {
            return TypeId::ERROR;
        }
        let error =
            code.error(self.program.span(expr), format!("{demand}, found {}", self.show(ty)));
        self.report(match &self.program[ty] {
            Type::Function { params, .. } => {
                error.help(format!("apply it to {}", counted(params.len(), "argument")))
            }
            _ if code == Code::QuantifierBody => error.help("to collect values, write `each`"),
            _ => error,
        })
    }
}
