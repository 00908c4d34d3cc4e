//! Assembles a [`Model`] from a typed module.

use pant_ir::{Chapter, DeclId, DeclKind, ExprId, ModuleId, Program, PropId, Span, TypeId};

use crate::classes::Classes;
use crate::lower::{Guards, Lowerer, Opened};
use crate::select::{self, Placed};
use crate::*;

impl Model {
    /// `module` must have passed type checking.
    pub fn new(
        program: &Program,
        module: ModuleId,
        bounds: &Bounds,
    ) -> Result<Self, UnknownDomain> {
        Self::with_term(program, module, bounds, None)
    }

    /// Also lowers an expression that was typed in the module's scope.
    pub fn with_term(
        program: &Program,
        module: ModuleId,
        bounds: &Bounds,
        term: Option<ExprId>,
    ) -> Result<Self, UnknownDomain> {
        let (imported, imported_guards) = select::contributed(program, module, term);
        let exprs: Vec<_> = select::expressions(program, module)
            .chain(imported.iter().map(|fact| program[fact.prop].expr))
            .chain(imported_guards)
            .collect();
        let mut lowerer =
            Lowerer::new(program, Classes::infer(program, exprs.iter().copied().chain(term)));
        let modules = program.with_imports(module).into_iter();
        for decl in modules.flat_map(|each| program[each].declarations()) {
            match program[decl].kind {
                DeclKind::Domain => _ = lowerer.domain(program[decl].name.symbol),
                DeclKind::Rule { .. } | DeclKind::Closure { .. } => _ = lowerer.rule(decl),
                DeclKind::Alias { .. } | DeclKind::Action { .. } => {}
            }
        }

        let mut builder = Builder { lowerer, plain: Vec::new() };
        imported.into_iter().for_each(|fact| _ = builder.fact(fact));
        program[module].chapters.iter().for_each(|chapter| builder.chapter(chapter));
        builder.lowerer.model.term = term.map(|term| builder.term(term));
        let Builder { lowerer: Lowerer { mut model, rules, .. }, plain } = builder;

        let written = |decl: DeclId| -> Option<RuleSet> {
            let contexts =
                program.facts.action_contexts.get(&decl).filter(|all| !all.is_empty())?;
            let members =
                contexts.iter().filter_map(|&each| program.facts.context_members.get(each));
            Some(members.flatten().map(|member| rules[member]).collect())
        };
        for action in model.actions.values_mut() {
            let declared =
                model.rules.iter().filter(|(_, rule)| matches!(rule.kind, RuleKind::Free));
            action.changes =
                written(action.decl).unwrap_or_else(|| declared.map(|(rule, _)| rule).collect());
        }
        model.classify(program, &exprs, plain);
        model.size_domains(bounds)?;
        model.state_ranges();
        model.pin_constants();
        model.solve();
        Ok(model)
    }

    fn state_ranges(&mut self) {
        for rule in self.rules.keys() {
            let Rule { params, result, decl, .. } = self.rules[rule].clone();
            if decl.is_some() && self.sorts.is_ranged(result) {
                let cell = self.cell(rule, false, &params);
                let in_range = self.nodes.proposition(Node::InRange(cell, result));
                let binders = params.into_iter().map(Binder::Over).collect();
                self.rules[rule].range = Some(self.nodes.all(binders, in_range));
            }
        }
    }
}

/// A proposition of a plain chapter: an invariant, unless it turns out to be a definition.
pub(crate) struct Plain<'p> {
    pub statement: Statement,
    pub opened: Opened,
    pub chapter: &'p Chapter,
}

struct Builder<'p> {
    lowerer: Lowerer<'p>,
    plain: Vec<Plain<'p>>,
}

type Params = [(pant_ir::VarId, VarId)];

impl<'p> Builder<'p> {
    fn statement(&mut self, prop: PropId, params: &Params, guards: Guards) -> (Statement, Opened) {
        let pant_ir::Prop { expr, span, .. } = self.lowerer.program[prop];
        let opened = self.lowerer.open(expr, params, guards);
        let node = self.lowerer.model.nodes.all(opened.binders(), opened.body);
        (Statement { node, expr, span }, opened)
    }

    fn term(&mut self, expr: ExprId) -> OpenTerm {
        let program = self.lowerer.program;
        let opened = self.lowerer.open(expr, &[], Guards::Attach);
        let (node, free) = match program.type_of(expr) {
            TypeId::BOOL => (self.lowerer.model.nodes.all(opened.binders(), opened.body), vec![]),
            _ => (opened.body, opened.free),
        };
        OpenTerm { statement: Statement { node, expr, span: program.span(expr) }, free }
    }

    fn fact(&mut self, Placed { prop, chapter }: Placed<'p>) -> Statement {
        let (statement, opened) = self.statement(prop, &[], Guards::Attach);
        if self.lowerer.program[prop].initially {
            self.lowerer.model.init.push(statement);
        } else {
            self.plain.push(Plain { statement, opened, chapter });
        }
        statement
    }

    fn chapter(&mut self, chapter: &'p Chapter) {
        let program = self.lowerer.program;
        for &decl in chapter.head.iter().filter(|&&decl| !program[decl].is_action()) {
            self.conds_in_guards(decl);
        }
        let (scope, params) = match program.action_of(chapter) {
            Some(decl) => self.action(decl),
            None => (Scope::Plain, Vec::new()),
        };
        for &prop in &chapter.body {
            if let Scope::Action(action) = scope
                && !program[prop].initially
            {
                let (statement, _) = self.statement(prop, &params, Guards::Ignore);
                self.lowerer.model.actions[action].post.push(statement);
                self.find_conds(statement.node, Vec::new(), scope);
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

    fn params(&mut self, decl: DeclId) -> Vec<(pant_ir::VarId, VarId)> {
        let params = self.lowerer.program[decl].params();
        params.map(|param| (param, self.lowerer.new_var(param))).collect()
    }

    fn action(&mut self, decl: DeclId) -> (Scope, Vec<(pant_ir::VarId, VarId)>) {
        let program = self.lowerer.program;
        let params = self.params(decl);
        let scope = Scope::Action(self.lowerer.model.actions.next_key());
        let pre = program[decl].guards().map(|expr| {
            let Opened { mut guards, body, .. } = self.lowerer.open(expr, &params, Guards::Attach);
            self.find_conds(body, Vec::new(), scope);
            guards.push(body);
            Statement { node: self.lowerer.model.nodes.and(guards), expr, span: program.span(expr) }
        });
        let pre: Vec<_> = pre.collect();
        let nodes = &mut self.lowerer.model.nodes;
        let binders = params.iter().map(|&(_, own)| Binder::Over(own));
        let (binders, truth) =
            (binders.chain(pre.iter().map(|each| Binder::Filter(each.node))), nodes.truth(true));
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
        self.lowerer.model.actions.push(action);
        (scope, params)
    }

    fn goal(&mut self, prop: PropId, params: &Params, scope: Scope) {
        let (statement, opened) = self.statement(prop, params, Guards::Attach);
        let nodes = &mut self.lowerer.model.nodes;
        let applicable = (!opened.guards.is_empty()).then(|| {
            let truth = nodes.truth(true);
            nodes.some(opened.binders(), truth)
        });
        self.lowerer.model.goals.push(Goal { statement, scope, applicable });
        let scope = if scope == Scope::Initial { Scope::Plain } else { scope };
        self.find_conds(statement.node, Vec::new(), scope);
    }

    /// A rule's guard is reached when the guards before it hold.
    fn conds_in_guards(&mut self, decl: DeclId) {
        let guards: Vec<ExprId> = self.lowerer.program[decl].guards().collect();
        let params = if guards.is_empty() { Vec::new() } else { self.params(decl) };
        let mut path: Vec<_> = params.iter().map(|&(_, own)| Binder::Over(own)).collect();
        for guard in guards {
            let Opened { guards, body, .. } = self.lowerer.open(guard, &params, Guards::Attach);
            path.extend(guards.into_iter().map(Binder::Guard));
            self.find_conds(body, path.clone(), Scope::Plain);
            path.push(Binder::Filter(body));
        }
    }

    fn find_conds(&mut self, root: NodeId, path: Vec<Binder>, scope: Scope) {
        let (program, model) = (self.lowerer.program, &mut self.lowerer.model);
        let found = crate::conds::exhaustiveness(program, &mut model.nodes, root, path);
        let site = |(expr, node): (ExprId, NodeId)| {
            let span: Span = program.span(expr);
            CondSite { exhaustive: Statement { node, expr, span }, scope }
        };
        model.conds.extend(found.into_iter().map(site));
    }
}
