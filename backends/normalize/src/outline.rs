//! What each statement mentions, and what binds it to a head.

use indexmap::IndexSet;
use pant_ir::{
    BinaryOp, Binder, DeclId, DeclKind, Expr, ExprId, Module, ModuleId, Path, Program, Prop,
    PropId, Referent, Symbol, Type, TypeExprId, TypeExprKind, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Declarations that move together: a type, all overloads of a rule, or an action.
pub type Unit = usize;

pub struct Outline<'a> {
    pub program: &'a Program,
    pub module: &'a Module,
    pub units: Vec<UnitInfo>,
    pub unit_of: FxHashMap<DeclId, Unit>,
    /// In source order.
    pub statements: Vec<OutlineItem>,
}

#[derive(Default)]
pub struct UnitInfo {
    pub decls: Vec<DeclId>,
    /// What must be declared no later.
    pub needs: Vec<Unit>,
}

pub struct OutlineItem {
    pub prop: PropId,
    pub is_goal: bool,
    /// The index of its chapter in the source.
    pub origin: usize,
    pub mentions: Vec<Unit>,
    /// The units in whose chapter it must stand: its action, the rule that it defines, and the
    /// rules whose parameters it uses.
    pub anchors: Vec<Unit>,
    /// The action that it belongs to.
    pub action: Option<Unit>,
    /// The rule that it would define if it stood in that rule's chapter.
    pub equates: Option<Unit>,
    /// The head parameters that it uses.
    pub free: Vec<VarId>,
    /// The names of rules that a head parameter would hide from it.
    pub exposed: Vec<Symbol>,
    /// The imported declarations that it uses unqualified, which a local one would hide.
    pub imported: Vec<DeclId>,
}

impl<'a> Outline<'a> {
    pub fn new(program: &'a Program, module: ModuleId) -> Self {
        let module = &program[module];
        let mut outline = Self {
            program,
            module,
            units: Vec::new(),
            unit_of: FxHashMap::default(),
            statements: Vec::new(),
        };
        let mut named = FxHashMap::default();
        for decl in module.declarations() {
            let next = outline.units.len();
            let unit = if program[decl].is_action() {
                next
            } else {
                *named.entry(program[decl].name.symbol).or_insert(next)
            };
            outline.units.resize_with(next.max(unit + 1), UnitInfo::default);
            outline.units[unit].decls.push(decl);
            outline.unit_of.insert(decl, unit);
        }
        let in_context: FxHashSet<_> =
            program.facts.context_members.values().flatten().copied().collect();
        for (origin, chapter) in module.chapters.iter().enumerate() {
            chapter.head.iter().for_each(|&decl| outline.note_needs(decl));
            let owners = chapter
                .head
                .iter()
                .flat_map(|&decl| program[decl].params().map(move |param| (param, decl)))
                .collect();
            let props = chapter
                .body
                .iter()
                .map(|&prop| (prop, false))
                .chain(chapter.checks.iter().map(|&prop| (prop, true)));
            let mut body_anchors = IndexSet::<Unit>::new();
            for (prop, is_goal) in props {
                let mut statement = outline.statement(prop, is_goal, origin, &owners, &in_context);
                if !is_goal {
                    body_anchors.extend(&statement.anchors);
                } else if statement.anchors.iter().all(|unit| !body_anchors.contains(unit))
                    && !statement.anchors.is_empty()
                {
                    // A check block needs a body, and an anchored one cannot be repeated.
                    statement.anchors.extend(body_anchors.first());
                }
                // Each anchor needs the next, in a ring, so that all get the same level.
                for (&unit, &next) in
                    statement.anchors.iter().zip(statement.anchors.iter().cycle().skip(1))
                {
                    outline.units[unit].needs.push(next);
                }
                outline.statements.push(statement);
            }
        }
        outline
    }

    pub fn is_action(&self, unit: Unit) -> bool {
        self.program[self.units[unit].decls[0]].is_action()
    }

    fn note_needs(&mut self, id: DeclId) {
        let (program, mut uses) = (self.program, NamesUsed::default());
        let alias = if let DeclKind::Alias { ty } = program[id].kind { Some(ty) } else { None };
        program[id].result().or(alias).into_iter().for_each(|ty| uses.ty(program, ty));
        uses.binders(program, program[id].signature());
        program[id].guards().for_each(|guard| uses.expr(program, guard));
        uses.decls.extend(program.facts.closure_targets.get(&id));
        let needs = uses.decls.iter().filter_map(|decl| self.unit_of.get(decl));
        self.units[self.unit_of[&id]].needs.extend(needs);
    }

    fn statement(
        &self,
        prop: PropId,
        is_goal: bool,
        origin: usize,
        owners: &FxHashMap<VarId, DeclId>,
        in_context: &FxHashSet<DeclId>,
    ) -> OutlineItem {
        let (program, chapter, mut uses) =
            (self.program, &self.module.chapters[origin], NamesUsed::default());
        let Prop { initially, expr, .. } = program[prop];
        uses.expr(program, expr);
        uses.vars.retain(|var| owners.contains_key(var));
        let action = program.action_of(chapter);
        let tied =
            !initially || uses.primes || uses.vars.iter().any(|var| Some(owners[var]) == action);
        let action = action.filter(|_| tied);
        let is_local =
            |rule: &DeclId| self.unit_of.contains_key(rule) && !in_context.contains(rule);
        let equates = equated_rule(program, expr)
            .filter(|rule| is_local(rule) && !initially && !is_goal && action.is_none());
        // A head's declarations are allocated together.
        let in_head = |rule: &DeclId| chapter.head.binary_search(rule).is_ok();

        // Any declaration with a parameter of that name and type will do, and one in use is best.
        let owner = |&var: &VarId| {
            let alike = |param: VarId| {
                program[param].name.symbol == program[var].name.symbol
                    && program.var_type(param) == program.var_type(var)
            };
            let is_rule = |decl: &DeclId| matches!(program[*decl].kind, DeclKind::Rule { .. });
            let used = uses
                .decls
                .iter()
                .copied()
                .filter(is_rule)
                .filter(in_head)
                .find(|&decl| program[decl].params().any(alike));
            used.filter(|_| !program[owners[&var]].is_action()).unwrap_or(owners[&var])
        };
        let anchors =
            action.into_iter().chain(equates.filter(in_head)).chain(uses.vars.iter().map(owner));
        let mut anchors: Vec<_> = anchors.map(|decl| self.unit_of[&decl]).collect();
        anchors.dedup();
        let (local, imported): (Vec<_>, Vec<_>) =
            uses.decls.iter().partition(|decl| self.unit_of.contains_key(decl));
        OutlineItem {
            prop,
            is_goal,
            origin,
            mentions: local.iter().map(|decl| self.unit_of[decl]).collect(),
            anchors,
            action: action.map(|action| self.unit_of[&action]),
            equates: equates.filter(|rule| !in_head(rule)).map(|rule| self.unit_of[&rule]),
            free: uses.vars,
            exposed: uses.exposed,
            imported,
        }
    }
}

/// The rule of `f x y = e` or `f x y <-> e`, where `x` and `y` are variables.
fn equated_rule(program: &Program, expr: ExprId) -> Option<DeclId> {
    let Expr::Binary(BinaryOp::Equal | BinaryOp::Iff, left, _) = program[expr] else { return None };
    let (head, args) = if let Expr::Apply { head, args } = &program[left] {
        (*head, &**args)
    } else {
        (left, &[][..])
    };
    let Referent::Rule(rule) = program.referent(head)? else { return None };
    args.iter().all(|&arg| matches!(program.referent(arg), Some(Referent::Var(_)))).then_some(rule)
}

/// What the unqualified names in some syntax stand for.
#[derive(Default)]
struct NamesUsed {
    decls: Vec<DeclId>,
    vars: Vec<VarId>,
    exposed: Vec<Symbol>,
    primes: bool,
}

impl NamesUsed {
    fn ty(&mut self, program: &Program, ty: TypeExprId) {
        match &program[ty].kind {
            TypeExprKind::Name(Path { qualifier: None, .. }) => {
                self.decls.extend(program.facts.type_decls.get(ty))
            }
            TypeExprKind::Name(_) | TypeExprKind::Missing => {}
            TypeExprKind::List(element) => self.ty(program, *element),
            TypeExprKind::Product(parts) | TypeExprKind::Sum(parts) => {
                parts.iter().for_each(|&part| self.ty(program, part))
            }
        }
    }

    fn binders(&mut self, program: &Program, binders: &[Binder]) {
        for var in binders.iter().filter_map(Binder::var) {
            program[var].annotation.into_iter().for_each(|ty| self.ty(program, ty));
            self.referent(program, program.facts.filters.get(&var).copied(), true);
        }
    }

    fn referent(&mut self, program: &Program, referent: Option<Referent>, can_be_hidden: bool) {
        match referent {
            Some(Referent::Var(var)) => self.vars.push(var),
            Some(Referent::Rule(decl) | Referent::Type(decl)) => {
                self.decls.push(decl);
                self.exposed.extend(can_be_hidden.then_some(program[decl].name.symbol));
            }
            None => {}
        }
    }

    fn expr(&mut self, program: &Program, root: ExprId) {
        // A parent comes before its children, so this is set when an applied name is reached.
        let mut applied = None;
        program.walk(root, &mut |expr| match &program[expr] {
            Expr::Name(Path { qualifier: None, .. }) => {
                let is_call = applied == Some(expr)
                    && matches!(program[program.type_of(expr)], Type::Function { .. });
                self.referent(program, program.referent(expr), !is_call);
            }
            Expr::TypeName(Path { qualifier: None, .. }) => {
                self.referent(program, program.referent(expr), false)
            }
            Expr::Primed(_) => {
                self.primes = true;
                self.referent(program, program.referent(expr), true);
            }
            Expr::Apply { head, .. } | Expr::Override { rule: head, .. } => applied = Some(*head),
            Expr::Quantified { binders, .. } => self.binders(program, binders),
            _ => {}
        });
    }
}
