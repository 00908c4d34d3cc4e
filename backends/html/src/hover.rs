//! What a name shows under the pointer. It is repeated at every use, so it is kept short.

use pant_ir::print::{Literal, Name, Printer, Style, Token};
use pant_ir::{DeclId, DeclKind, Program, Span, Type, TypeId, VarId};

use crate::target::LinkTarget;

const MAX_CHARACTERS: usize = 120;

pub fn text(program: &Program, target: LinkTarget) -> String {
    let mut hover = Hover { program, text: String::new(), length: 0 };
    match target {
        LinkTarget::Context(context) => {
            hover.push(&["context ", &program[program[context].name.symbol]])
        }
        LinkTarget::Decl(decl) => hover.decl(decl),
        LinkTarget::Var(var) => hover.variable(var),
    }
    if hover.length > MAX_CHARACTERS {
        hover.text.pop();
        hover.text.push('…');
    }
    hover.text
}

/// Plain text that stops growing one character past the limit.
struct Hover<'a> {
    program: &'a Program,
    text: String,
    length: usize,
}

impl Hover<'_> {
    fn push(&mut self, pieces: &[&str]) {
        let room = MAX_CHARACTERS + 1 - self.length;
        for character in pieces.iter().flat_map(|piece| piece.chars()).take(room) {
            self.text.push(character);
            self.length += 1;
        }
    }

    /// Guards and contexts are left out, since they would crowd out the type.
    fn decl(&mut self, id: DeclId) {
        let program = self.program;
        let name = program.decl_name(id);
        match program[id].kind {
            DeclKind::Domain => self.push(&["domain ", name]),
            DeclKind::Action { .. } => self.push(&["action ", name]),
            DeclKind::Alias { ty } => {
                self.push(&[name, " = "]);
                Printer::new(program, self).written_type(ty);
            }
            DeclKind::Rule { result, .. } | DeclKind::Closure { result, .. } => {
                self.push(&[name]);
                for (position, param) in program[id].params().enumerate() {
                    self.push(&[if position == 0 { " " } else { ", " }]);
                    self.variable(param);
                }
                self.push(&[" ", Token::FatArrow.notation(), " "]);
                Printer::new(program, self).written_type(result);
            }
        }
    }

    fn variable(&mut self, var: VarId) {
        let program = self.program;
        Printer::new(program, self).variable(var);
        if program[var].annotation.is_none() {
            self.push(&[": ", &inferred_type(program, program.var_type(var))]);
        }
    }
}

impl Style for Hover<'_> {
    fn token(&mut self, token: Token, _: Option<Span>) {
        self.push(&[token.notation()]);
    }

    fn name(&mut self, name: Name<'_>) {
        if let Some(module) = name.qualifier {
            self.push(&[module, "::"]);
        }
        self.push(&[name.text]);
    }

    fn literal(&mut self, _: Literal<'_>, _: Option<Span>) {
        unreachable!("types have no literals");
    }

    fn space(&mut self) {
        self.push(&[" "]);
    }
}

/// Expanding aliases can make a type far larger than the source that describes it.
fn inferred_type(program: &Program, ty: TypeId) -> String {
    match spend_on_parts(program, ty, MAX_CHARACTERS) {
        Some(_) => program.type_text(ty).replace(Token::Product.text(), Token::Product.notation()),
        None => "…".into(),
    }
}

/// What is left of `budget` after paying one for each part of a type.
fn spend_on_parts(program: &Program, ty: TypeId, budget: usize) -> Option<usize> {
    let budget = budget.checked_sub(1)?;
    let spend = |budget, part: &TypeId| spend_on_parts(program, *part, budget);
    match &program[ty] {
        Type::List(element) => spend(budget, element),
        Type::Product(parts) | Type::Sum(parts) => parts.iter().try_fold(budget, spend),
        Type::Function { params, result } => params.iter().chain([result]).try_fold(budget, spend),
        _ => Some(budget),
    }
}
