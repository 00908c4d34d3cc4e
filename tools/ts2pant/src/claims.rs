//! Keeps a claim from being proved by what the translation does not know.

use pant_ir::BinaryOp::{And, Implies, Or};
use pant_ir::print::source;
use pant_ir::{Binder, Expr, ExprId, Path, Program, Quantifier, UnaryOp};

#[derive(Default)]
pub struct Caveats {
    /// Each rule that may give poison, and the rule that says where it does not.
    pub definedness: Vec<(String, String)>,
    /// The rule that says whether the state after the action is free of poison.
    pub action_definedness: Option<String>,
    pub aliases: Vec<Alias>,
}

/// A field that the function may change under another name, although the action keeps it.
pub struct Alias {
    pub rule: String,
    /// The object whose field the function changes by this name.
    pub except: Option<String>,
}

impl Caveats {
    pub fn definedness_of(&self, rule: &str) -> Option<&str> {
        self.definedness.iter().find(|(own, _)| own == rule).map(|(_, defined)| &**defined)
    }

    /// A field whose next value the claim reads, and which may have changed through an alias.
    pub fn alias_in(&self, program: &Program, claim: ExprId) -> Option<&str> {
        let (head, args) = application(program, claim);
        if let Expr::Primed(rule) = program[head] {
            let object = args.first().map(|&arg| source(program, arg));
            let is_unknown = |it: &&Alias| {
                it.rule == program[rule] && (it.except.is_none() || it.except != object)
            };
            let found = self.aliases.iter().find(is_unknown).map(|it| &*it.rule);
            return found.or_else(|| args.iter().find_map(|&arg| self.alias_in(program, arg)));
        }
        children(program, claim).into_iter().find_map(|child| self.alias_in(program, child))
    }

    /// The claim, changed so that a comparison with poison never helps to make it true.
    pub fn strengthened(&self, program: &mut Program, claim: ExprId) -> ExprId {
        Strengthening { caveats: self, program }.formula(claim, true, &mut Vec::new())
    }
}

fn application(program: &Program, expr: ExprId) -> (ExprId, Box<[ExprId]>) {
    if let Expr::Apply { head, args } = &program[expr] {
        (*head, args.clone())
    } else {
        (expr, [].into())
    }
}

fn children(program: &Program, expr: ExprId) -> Vec<ExprId> {
    let mut all = Vec::new();
    program[expr].for_each_child(|child| all.push(child));
    all
}

struct Strengthening<'s> {
    caveats: &'s Caveats,
    program: &'s mut Program,
}

impl Strengthening<'_> {
    fn make(&mut self, expr: Expr) -> ExprId {
        self.program.exprs.alloc(expr)
    }

    /// `stated` has the conditions that earlier conjuncts demand already.
    fn formula(&mut self, id: ExprId, is_positive: bool, stated: &mut Vec<String>) -> ExprId {
        let old = self.program[id].clone();
        let mut part = |id, is_positive| self.formula(id, is_positive, &mut stated.clone());
        let (new, conditions) = match old.clone() {
            Expr::Binary(And, left, right) if is_positive => {
                let [left, right] = [left, right].map(|side| self.formula(side, true, stated));
                (Expr::Binary(And, left, right), Vec::new())
            }
            Expr::Binary(op @ (And | Or | Implies), left, right) => {
                let left = part(left, is_positive != (op == Implies));
                (Expr::Binary(op, left, part(right, is_positive)), Vec::new())
            }
            Expr::Unary(UnaryOp::Not, denied) => {
                (Expr::Unary(UnaryOp::Not, part(denied, !is_positive)), Vec::new())
            }
            Expr::Quantified {
                quantifier: quantifier @ (Quantifier::All | Quantifier::Some),
                binders,
                body,
            } => {
                let body = self.formula(body, is_positive, &mut Vec::new());
                let conditions = self.conditions_under(&binders, None);
                (Expr::Quantified { quantifier, binders, body }, conditions)
            }
            atom => (atom, self.conditions(id)),
        };
        let formula = if new == old { id } else { self.make(new) };
        let mut needed = Vec::new();
        for condition in conditions {
            let text = source(self.program, condition);
            if !stated.contains(&text) {
                stated.push(text);
                needed.push(condition);
            }
        }
        match needed.into_iter().reduce(|all, next| self.make(Expr::Binary(And, all, next))) {
            Some(all) => {
                self.make(Expr::Binary(if is_positive { And } else { Implies }, all, formula))
            }
            None => formula,
        }
    }

    /// What must hold for an expression to have no poison in it.
    fn conditions(&mut self, id: ExprId) -> Vec<ExprId> {
        let (head, args) = application(self.program, id);
        let (own, parts) = match self.program[head].clone() {
            Expr::Quantified { binders, body, .. } if head == id => {
                return self.conditions_under(&binders, Some(body));
            }
            Expr::Name(path) => {
                let own = self.caveats.definedness_of(&self.program[path.name]).map(|rule| {
                    let name = self.program.names.intern(rule);
                    let head = self.make(Expr::Name(Path { qualifier: None, name }));
                    let args = args.clone();
                    if args.is_empty() { head } else { self.make(Expr::Apply { head, args }) }
                });
                (own, args.into_vec())
            }
            Expr::Primed(_) => {
                let own = self.caveats.action_definedness.as_ref().map(|rule| {
                    let name = self.program.names.intern(rule);
                    self.make(Expr::Primed(name))
                });
                (own, args.into_vec())
            }
            _ => (None, children(self.program, id)),
        };
        parts.into_iter().flat_map(|part| self.conditions(part)).chain(own).collect()
    }

    /// The conditions of a quantifier's parts, each for all values of the binders before it.
    fn conditions_under(&mut self, binders: &[Binder], body: Option<ExprId>) -> Vec<ExprId> {
        let mut all = Vec::new();
        for (at, part) in binders.iter().map(Binder::expr).chain([body]).enumerate() {
            for body in part.map(|part| self.conditions(part)).unwrap_or_default() {
                let (quantifier, binders) = (Quantifier::All, binders[..at].into());
                all.push(if at == 0 {
                    body
                } else {
                    self.make(Expr::Quantified { quantifier, binders, body })
                });
            }
        }
        all
    }
}
