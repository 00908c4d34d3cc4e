//! The pieces of syntax that a template can have in each notation.

use pant_ir::print::{Literal, Name, Printer, Role, SourceStyle, Style};
use pant_ir::{DeclId, ExprId, Ident, Program, PropId, Referent, TypeExprId, VarId};

use super::View;
use crate::style::{LatexStyle, MarkdownStyle};

#[derive(Clone, Copy)]
pub enum Fragment {
    Decl(DeclId),
    Prop(PropId),
    Expr(ExprId),
    Type(TypeExprId),
    Parameter(VarId),
    Context(Ident),
    /// The name or label of a declaration.
    Title(DeclId),
}

impl Fragment {
    pub fn markdown(self, view: &View<'_>) -> String {
        self.print(view.program, MarkdownStyle::new(&view.faces)).into_text()
    }

    pub fn source(self, view: &View<'_>) -> String {
        self.print(view.program, SourceStyle::default()).into_text()
    }

    pub fn latex(self, view: &View<'_>) -> String {
        self.print(view.program, LatexStyle::new(&view.faces)).into_text()
    }

    pub fn print<S: Style>(self, program: &Program, mut style: S) -> S {
        let name = |ident: Ident, role, referent| {
            let (text, span) = (&program[ident.symbol], Some(ident.span));
            Name { qualifier: None, text, role, referent, span }
        };
        let mut printer = Printer::new(program, &mut style);
        match self {
            Fragment::Decl(decl) => printer.decl(decl),
            Fragment::Prop(prop) => printer.prop(prop),
            Fragment::Expr(expr) => printer.expr(expr),
            Fragment::Type(ty) => printer.written_type(ty),
            Fragment::Parameter(var) => printer.variable(var),
            Fragment::Context(ident) => style.name(name(ident, Role::Context, None)),
            Fragment::Title(id) => {
                let decl = &program[id];
                if decl.is_action() {
                    style.literal(Literal::Label(program.decl_name(id)), Some(decl.name.span));
                } else if decl.result().is_some() {
                    style.name(name(decl.name, Role::DeclaredRule, Some(Referent::Rule(id))));
                } else {
                    style.name(name(decl.name, Role::DeclaredType, Some(Referent::Type(id))));
                }
            }
        }
        style
    }
}
