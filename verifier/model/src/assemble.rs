//! Assembles a [`Model`] from a typed module.

use std::sync::Arc;

use pant_ir::{Chapter, DeclId, DeclKind, ExprId, ModuleId, Program, PropId, Span, TypeId};

use crate::classes::Classes;
use crate::lower::{Lowerer, Opened, Searches};
use crate::select::{self, Placed};
use crate::{
    Action, ActionId, Bounds, CondSite, CoreBinder, CoreVarId, Goal, Model, Node, NodeId, OpenTerm,
    Rule, RuleSet, Scope, Solved, Statement, UnknownDomain, imports,
};

impl Model {
    /// `module` must have passed type checking.
    pub fn new(
        program: &Program,
        module: ModuleId,
        bounds: &Bounds,
    ) -> Result<Arc<Self>, UnknownDomain> {
        Self::with_term(program, module, bounds, None)
    }

    /// Also lowers an expression that was typed in the module's scope.
    pub fn with_term(
        program: &Program,
        module: ModuleId,
        bounds: &Bounds,
        term: Option<ExprId>,
    ) -> Result<Arc<Self>, UnknownDomain> {
        let imported = imports::imported(program, module, term);
        let exprs = select::expressions(program, module).chain(imported.expressions).chain(term);
        let mut lowerer = Lowerer::new(program, Classes::infer(program, exprs));
        let modules = program.with_imports(module).into_iter();
        for decl in modules.flat_map(|each| program[each].declarations()) {
            match program[decl].kind {
                DeclKind::Domain => _ = lowerer.domain(program[decl].name.symbol),
                DeclKind::Rule { .. } | DeclKind::Closure { .. } => _ = lowerer.rule(decl),
                DeclKind::Alias { .. } | DeclKind::Action { .. } => {}
            }
        }

        let mut builder = Builder { lowerer, plain: Vec::new() };
        imported.facts.into_iter().for_each(|fact| _ = builder.fact(fact));
        for (decl, chapter) in imported.actions {
            let (action, params) = builder.action(decl);
            select::body(program, chapter).for_each(|prop| builder.post(prop, action, &params));
        }
        // An import's `cond`s are checked with the import.
        builder.lowerer.model.conds.clear();
        program[module].chapters.iter().for_each(|chapter| builder.chapter(chapter));
        builder.lowerer.model.term = term.map(|term| builder.term(term));
        let Builder { lowerer: Lowerer { mut model, rules, .. }, plain } = builder;

        for action in model.actions.values_mut() {
            let writable = select::writable(program, action.decl);
            action.changes = writable.iter().map(|decl| rules[decl]).collect();
        }
        model.classify(program, plain);
        model.size_domains(bounds)?;
        model.state_ranges();
        model.pin_constants();
        model.solve();
        Ok(Arc::new(model))
    }

    fn state_ranges(&mut self) {
        let is_recursive = self.rules.values().any(|rule| rule.termination.is_some());
        for rule in self.rules.keys() {
            let Rule { params, result, decl, .. } = self.rules[rule].clone();
            if decl.is_some() && self.sorts.is_ranged(result) {
                let cell = self.cell(rule, false, &params);
                let in_range = self.nodes.proposition(Node::InRange(cell, result));
                let binders = params.into_iter().map(CoreBinder::Over).collect();
                let range = self.nodes.all(binders, in_range);
                self.rules[rule].range =
                    Some(if is_recursive { self.where_defined(range) } else { range });
            }
        }
    }
}

/// A proposition of a plain chapter: an invariant, unless it turns out to be a definition.
pub(crate) struct Plain<'p> {
    pub statement: Statement,
    pub opened: Opened,
    /// That it is defined; absent if it always is.
    pub defined: Option<NodeId>,
    pub chapter: &'p Chapter,
}

struct Builder<'p> {
    lowerer: Lowerer<'p>,
    plain: Vec<Plain<'p>>,
}

type LoweredParams = [(pant_ir::VarId, CoreVarId)];

impl<'p> Builder<'p> {
    fn statement(&mut self, prop: PropId, opened: &Opened, searches: Searches) -> Statement {
        let pant_ir::Prop { expr, span, .. } = self.lowerer.program[prop];
        Statement { node: self.lowerer.closed(opened, searches), expr, span }
    }

    fn term(&mut self, expr: ExprId) -> OpenTerm {
        let program = self.lowerer.program;
        let opened = self.lowerer.open(expr, &[]);
        let (node, free) = match program.type_of(expr) {
            TypeId::BOOL => (self.lowerer.closed(&opened, opened.searches_of_claim()), vec![]),
            _ => (opened.body, opened.free),
        };
        OpenTerm { statement: Statement { node, expr, span: program.span(expr) }, free }
    }

    fn fact(&mut self, Placed { prop, chapter }: Placed<'p>) -> Statement {
        let pant_ir::Prop { expr, initially, .. } = self.lowerer.program[prop];
        let opened = self.lowerer.open(expr, &[]);
        if initially {
            let statement = self.statement(prop, &opened, Searches::Guarded);
            self.lowerer.model.init.push(statement);
            return statement;
        }
        let statement = self.statement(prop, &opened, opened.searches_of_claim());
        let defined = self.lowerer.definedness(Searches::Guarded).whole(opened.body);
        self.plain.push(Plain { statement, opened, defined, chapter });
        statement
    }

    fn post(&mut self, prop: PropId, action: ActionId, params: &LoweredParams) {
        let opened = self.lowerer.open_body(self.lowerer.program[prop].expr, params);
        let statement = self.statement(prop, &opened, Searches::Unspecified);
        self.lowerer.model.actions[action].post.push(statement);
        self.find_conds(statement.node, Vec::new(), Scope::Action(action));
    }

    fn chapter(&mut self, chapter: &'p Chapter) {
        let program = self.lowerer.program;
        for &decl in chapter.head.iter().filter(|&&decl| !program[decl].is_action()) {
            self.conds_in_guards(decl);
        }
        let (scope, params) = match program.action_of(chapter) {
            Some(decl) => {
                let (action, params) = self.action(decl);
                (Scope::Action(action), params)
            }
            None => (Scope::Plain, Vec::new()),
        };
        for &prop in &chapter.body {
            if let Scope::Action(action) = scope
                && !program[prop].initially
            {
                self.post(prop, action, &params);
            } else {
                let statement = self.fact(Placed { prop, chapter });
                self.find_conds(statement.node, Vec::new(), Scope::Plain);
            }
        }
        for &prop in &chapter.checks {
            match program[prop].initially {
                true => self.goal(prop, &[], Scope::Initial),
                false => self.goal(prop, &params, scope),
            }
        }
    }

    fn params(&mut self, decl: DeclId) -> Vec<(pant_ir::VarId, CoreVarId)> {
        let params = self.lowerer.program[decl].params();
        params.map(|param| (param, self.lowerer.new_var(param))).collect()
    }

    fn action(&mut self, decl: DeclId) -> (ActionId, Vec<(pant_ir::VarId, CoreVarId)>) {
        let program = self.lowerer.program;
        let params = self.params(decl);
        let scope = Scope::Action(self.lowerer.model.actions.next_key());
        let pre = program[decl].guards().map(|expr| {
            let Opened { body, .. } = self.lowerer.open(expr, &params);
            let node = self.lowerer.definedness(Searches::Guarded).is(body, true);
            self.find_conds(body, Vec::new(), scope);
            Statement { node, expr, span: program.span(expr) }
        });
        let pre: Vec<_> = pre.collect();
        let nodes = &mut self.lowerer.model.nodes;
        let binders = params.iter().map(|&(_, own)| CoreBinder::Over(own));
        let (binders, truth) = (
            binders.chain(pre.iter().map(|each| CoreBinder::Filter(each.node))),
            nodes.truth(true),
        );
        let action = Action {
            permitted: nodes.some(binders.collect(), truth),
            label: program.decl_name(decl).into(),
            decl,
            params: params.iter().map(|&(_, own)| own).collect(),
            pre,
            post: Vec::new(),
            changes: RuleSet::default(),
            solved: Solved::default(),
            assigns: Vec::new(),
            kept_ranges: Vec::new(),
        };
        (self.lowerer.model.actions.push(action), params)
    }

    fn goal(&mut self, prop: PropId, params: &LoweredParams, scope: Scope) {
        let opened = self.lowerer.open(self.lowerer.program[prop].expr, params);
        let statement = self.statement(prop, &opened, opened.searches_of_claim());
        let applicable = self.lowerer.applicable(&opened);
        self.lowerer.model.goals.push(Goal { statement, scope, applicable });
        let scope = if scope == Scope::Initial { Scope::Plain } else { scope };
        self.find_conds(statement.node, Vec::new(), scope);
    }

    /// A rule's guard is reached when the guards before it hold.
    fn conds_in_guards(&mut self, decl: DeclId) {
        let guards: Vec<ExprId> = self.lowerer.program[decl].guards().collect();
        let params = if guards.is_empty() { Vec::new() } else { self.params(decl) };
        let mut path: Vec<_> = params.iter().map(|&(_, own)| CoreBinder::Over(own)).collect();
        for guard in guards {
            let Opened { body, .. } = self.lowerer.open(guard, &params);
            path.extend(
                self.lowerer.definedness(Searches::Guarded).whole(body).map(CoreBinder::Guard),
            );
            self.find_conds(body, path.clone(), Scope::Plain);
            path.push(CoreBinder::Filter(body));
        }
    }

    fn find_conds(&mut self, root: NodeId, path: Vec<CoreBinder>, scope: Scope) {
        let (program, model) = (self.lowerer.program, &mut self.lowerer.model);
        let found = crate::conds::exhaustiveness(program, &mut model.nodes, root, path);
        let site = |(expr, node): (ExprId, NodeId)| {
            let span: Span = program.span(expr);
            CondSite { exhaustive: Statement { node, expr, span }, scope }
        };
        model.conds.extend(found.into_iter().map(site));
    }
}
