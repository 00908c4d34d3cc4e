//! Warns of parts of an action that read as one thing and mean another.

use pant_ir::{
    BinaryOp, DeclId, Expr, ExprId, Ident, Module, Program, PropId, Source, Span, UnaryOp,
};

use super::TypeChecker;
use crate::code::Code;
use crate::syntax::parse_term;

/// A label is searched for a guard after this many of its last commas.
const MAX_COMMAS: usize = 16;

impl TypeChecker<'_> {
    /// For a statement of an action's body that has no prime and none of its parameters.
    pub fn warn_of_precondition(&mut self, prop: PropId, action: DeclId) {
        let prop = &self.program[prop];
        // `true.` is how a body says that it has nothing to say.
        if prop.initially || self.syntax.exprs[prop.expr] == Expr::Bool(true) {
            return;
        }
        let label = self.text(self.syntax.decls[action].name.symbol);
        let message = format!(
            "this has no prime and no parameter of `{label}`, so it is a precondition of that action"
        );
        let help = "move an invariant to a chapter without an action, or write a precondition as a guard, after `@`";
        self.warnings.push(Code::PreconditionInBody.warning(prop.span, message).help(help));
    }

    /// The action's parameters must be in scope.
    pub fn warn_of_guard_in_label(&mut self, label: Ident) {
        let text = self.text(label.symbol);
        let commas = text.rmatch_indices(',').take(MAX_COMMAS).map(|(at, _)| at);
        // The guard is the longest tail whose items are all comparisons.
        let (mut start, mut end) = (None, text.len());
        for comma in commas {
            if self.is_comparison(&text[comma + 1..end]) {
                (start, end) = (Some(comma), comma);
            }
        }
        let Some(comma) = start else { return };
        let guard = text[comma + 1..].trim();
        let message = format!("`{guard}` is part of the action's label, and is not checked");
        let span = Span { start: label.span.start + comma as u32, ..label.span };
        let warning = Code::GuardInLabel.warning(span, message).help("a guard goes after `@`");
        self.warnings.push(warning);
    }

    fn is_comparison(&self, text: &str) -> bool {
        let mut scratch = Program::default();
        let module = scratch.modules.alloc(Module::default());
        let term = parse_term(&mut scratch, module, Source::new("", text));
        term.is_ok_and(|term| self.compares(&scratch, term))
    }

    fn compares(&self, scratch: &Program, expr: ExprId) -> bool {
        use BinaryOp::{
            And, Equal, Greater, GreaterEqual, In, Less, LessEqual, NotEqual, Or, Subset,
        };
        match scratch[expr] {
            Expr::Binary(Equal | NotEqual | Less | Greater | LessEqual | GreaterEqual, ..) => true,
            // Prose such as `log in again` parses too, but its words are not names.
            Expr::Binary(In | Subset, _, list) => {
                let mut is_known = true;
                scratch.walk(list, &mut |part| {
                    if let Expr::Name(path) | Expr::TypeName(path) = scratch[part] {
                        is_known &= self.is_visible(&scratch[path.name]);
                    }
                });
                is_known
            }
            Expr::Binary(And | Or, left, right) => {
                self.compares(scratch, left) || self.compares(scratch, right)
            }
            Expr::Unary(UnaryOp::Not, operand) => self.compares(scratch, operand),
            _ => false,
        }
    }
}
