//! Warns where a quotient of integers, which has lost its fraction, is used as a `Real`.

use pant_ir::{Application, BinaryOp, Expr, ExprId, Quantifier, Type, TypeId, UnaryOp};

use super::TypeChecker;
use crate::code::Code;

impl TypeChecker<'_> {
    /// Looks through a typed statement or guard, if typing it met a division of integers.
    pub fn warn_of_integer_divisions(&mut self, root: ExprId) {
        if !std::mem::take(&mut self.divides_integers) {
            return;
        }
        let (first, mut pending) = (self.warnings.len(), vec![(root, TypeId::BOOL)]);
        while let Some((expr, used_as)) = pending.pop() {
            let own = self.program.type_of(expr);
            let is_division = matches!(self.syntax.exprs[expr], Expr::Binary(BinaryOp::Divide, ..));
            let is_misleading = is_division && is_integer(own) && used_as == TypeId::REAL;
            if is_misleading {
                let message = "this divides two integers, so it drops the fraction before the result becomes a `Real`";
                let warning = Code::IntegerDivision.warning(self.program.span(expr), message);
                self.warnings.push(warning.help("for the exact quotient, start with `1.0 *`"));
            }
            let used_as = self.join(own, used_as).filter(|_| !is_misleading).unwrap_or(own);
            self.operands(expr, used_as, &mut pending);
        }
        self.warnings[first..].sort_by_key(|warning| warning.span);
    }

    /// Adds each child of `expr`, with the type that its value is converted to.
    fn operands(&mut self, expr: ExprId, used_as: TypeId, found: &mut Vec<(ExprId, TypeId)>) {
        use BinaryOp::{Add, Divide, In, Multiply, Subtract};
        let node = &self.syntax.exprs[expr];
        // A child that is not named below is used at its own type.
        let mut converted = Vec::new();
        match *node {
            Expr::Unary(UnaryOp::Negate, operand) => converted.push((operand, used_as)),
            Expr::Binary(Add | Subtract | Multiply | Divide, left, right) => {
                converted.extend([(left, used_as), (right, used_as)]);
            }
            Expr::Binary(In, member, list) => {
                converted.extend([member].into_iter().zip(self.parts(self.program.type_of(list))));
            }
            Expr::Binary(_, left, right) => {
                let common = self.join(self.program.type_of(left), self.program.type_of(right));
                converted.extend(common.into_iter().flat_map(|ty| [(left, ty), (right, ty)]));
            }
            Expr::Apply { head, ref args }
                if self.program.facts.applications.get(expr) != Some(&Application::Index) =>
            {
                converted.extend(args.iter().copied().zip(self.parts(self.program.type_of(head))));
            }
            Expr::Override { rule, ref mappings } => {
                if let Type::Function { params, result } =
                    self.program[self.program.type_of(rule)].clone()
                {
                    let key = if let [only] = *params {
                        only
                    } else {
                        self.intern(Type::Product(params))
                    };
                    converted
                        .extend(mappings.iter().flat_map(|it| [(it.key, key), (it.value, result)]));
                }
            }
            Expr::Tuple(ref parts) => {
                converted.extend(parts.iter().copied().zip(self.parts(used_as)))
            }
            Expr::Cond(ref arms) => {
                converted.extend(arms.iter().map(|arm| (arm.consequence, used_as)))
            }
            Expr::Quantified { quantifier: Quantifier::Each, body, .. } => {
                converted.extend([body].into_iter().zip(self.parts(used_as)));
            }
            Expr::Quantified { body, .. } => converted.push((body, used_as)),
            _ => {}
        }
        let mut converted = converted.into_iter().peekable();
        node.for_each_child(|child| {
            let own = (child, self.program.type_of(child));
            found.push(converted.next_if(|&(named, _)| named == child).unwrap_or(own));
        });
    }

    /// The element of a list, the components of a product or the parameters of a function.
    fn parts(&self, ty: TypeId) -> Vec<TypeId> {
        match &self.program[ty] {
            Type::List(element) => vec![*element],
            Type::Product(parts) | Type::Function { params: parts, .. } => parts.to_vec(),
            _ => Vec::new(),
        }
    }
}

pub(super) fn is_integer(ty: TypeId) -> bool {
    ty.is_numeric() && ty != TypeId::REAL
}
