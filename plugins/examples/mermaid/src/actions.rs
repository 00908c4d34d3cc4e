//! A flowchart of the rules that each action reads and writes.

use std::collections::BTreeSet;
use std::fmt::Write;

use pant_plugin::{BinaryOp, DeclId, Expr, ExprId, ModuleId, Program, Referent, print};

use crate::label;

#[derive(Default)]
struct RuleAccess {
    reads: BTreeSet<DeclId>,
    writes: BTreeSet<DeclId>,
}

pub fn diagram(program: &Program, module: ModuleId) -> String {
    let node = |decl: DeclId| format!("n{}", decl.into_raw());
    let (mut text, mut drawn) = (String::from("flowchart LR\n"), BTreeSet::new());
    for chapter in &program[module].chapters {
        let Some(action) = program.action_of(chapter) else { continue };
        let body = chapter.body.iter().map(|&prop| &program[prop]).filter(|prop| !prop.initially);
        let mut access = RuleAccess::default();
        program[action]
            .guards()
            .chain(body.map(|prop| prop.expr))
            .for_each(|expr| access.note(program, expr));

        let _ = writeln!(text, "    {}([{}])", node(action), label(program.decl_name(action)));
        for &rule in access.reads.union(&access.writes).filter(|&&rule| drawn.insert(rule)) {
            let _ = writeln!(text, "    {}[{}]", node(rule), label(program.decl_name(rule)));
        }
        text.extend(
            access
                .reads
                .iter()
                .map(|&rule| format!("    {} -.->|read by| {}\n", node(rule), node(action))),
        );
        text.extend(
            access
                .writes
                .iter()
                .map(|&rule| format!("    {} ==>|writes| {}\n", node(action), node(rule))),
        );
    }
    text
}

impl RuleAccess {
    fn note(&mut self, program: &Program, expr: ExprId) {
        match (&program[expr], program.referent(expr)) {
            (Expr::Primed(_), Some(Referent::Rule(rule))) => _ = self.writes.insert(rule),
            (_, Some(Referent::Rule(rule))) => _ = self.reads.insert(rule),
            (&Expr::Binary(BinaryOp::Equal | BinaryOp::Iff, next, now), _)
                if is_frame(program, next, now) => {}
            (other, _) => other.for_each_child(|child| self.note(program, child)),
        }
    }
}

/// `f' x = f x` only says that nothing happens to `f`.
fn is_frame(program: &Program, next: ExprId, now: ExprId) -> bool {
    let head = if let Expr::Apply { head, .. } = program[next] { head } else { next };
    matches!(program[head], Expr::Primed(_))
        && print::source(program, next).replacen('\'', "", 1) == print::source(program, now)
}
