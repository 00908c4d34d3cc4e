//! Finds the equations that fix cells outright, so that states can be computed. See [`Solved`].

use rustc_hash::FxHashSet;

use crate::assignments::Assignments;
use crate::dependencies::closed_under;
use crate::equations::Equations;
use crate::positions::{Force, PositiveOccurrence, positions};
use crate::{
    Action, Case, Comparison, CoreBinder, CoreVarId, Fold, Model, Node, NodeId, Nodes, RuleId,
    RuleKind, RuleSet, Solved, Sort, SortId, Statement, Value,
};

/// Past this, a rule's further equations stay constraints: each case must exclude those before it.
const MAX_CASES: usize = 16;

struct Solver<'m> {
    model: &'m mut Model,
    /// Whether the cells being fixed are the primed ones.
    next: bool,
    eligible: RuleSet,
    /// For an action: what it assigns, and which of those cells need nothing else to be.
    assignments: Option<(&'m Assignments, FxHashSet<NodeId>)>,
    solved: Solved,
    /// The cells, as they are written, that became cases.
    used: FxHashSet<NodeId>,
}

impl Model {
    pub(crate) fn solve(&mut self) {
        let free = self.rules.keys().filter(|&rule| self.is_free(rule));
        let free: RuleSet = free.filter(|rule| !self.pinned.contains_key(rule)).collect();
        let infinite = |&rule: &RuleId| self.cell_count(rule).is_none();
        let unbounded = free.iter().copied().filter(infinite).collect();

        let invariants = self.invariants.iter().map(|each| each.statement).collect();
        self.solved_invariants = self.solve_block(invariants, None, unbounded).0;
        let assumptions = self.assumptions().map(|each| each.statement);
        let init = self.init.iter().copied().chain(assumptions).collect();
        self.solved_init = self.solve_block(init, None, free).0;

        for action in self.actions.keys() {
            let Action { post, changes, .. } = &self.actions[action];
            let writable = changes.iter().copied().filter(|&rule| self.is_free(rule)).collect();
            let post = post.clone();
            let assignments = Assignments::find(self, action, &writable);
            let (solved, used) = self.solve_block(post, Some(&assignments), writable);
            self.actions[action].solved = solved;
            assignments.record(self, action, &used);
        }
    }

    #[inline]
    pub fn is_free(&self, rule: RuleId) -> bool {
        matches!(self.rules[rule].kind, RuleKind::Free)
    }

    fn solve_block(
        &mut self,
        block: Vec<Statement>,
        assignments: Option<&Assignments>,
        eligible: RuleSet,
    ) -> (Solved, FxHashSet<NodeId>) {
        let mut solver = Solver {
            model: self,
            next: assignments.is_some(),
            eligible,
            assignments: assignments.map(|all| (all, all.outright())),
            solved: Solved::default(),
            used: FxHashSet::default(),
        };
        if !solver.eligible.is_empty() {
            block.into_iter().for_each(|statement| solver.statement(statement.node));
        }
        (solver.solved, solver.used)
    }
}

impl Solver<'_> {
    fn statement(&mut self, statement: NodeId) {
        let mut clauses = Vec::new();
        for position in positions(&mut self.model.nodes, statement) {
            if position.force != Force::Optional {
                self.split_tuples(position, &mut clauses);
            }
        }
        let before = self.used.len();
        let residuals = clauses.into_iter().flat_map(|clause| self.residual(clause)).collect();
        if self.used.len() > before {
            self.solved.residuals.insert(statement, self.model.nodes.and(residuals));
        }
    }

    fn split_tuples(&mut self, clause: PositiveOccurrence, found: &mut Vec<PositiveOccurrence>) {
        match self.model.nodes[clause.node].clone() {
            Node::Compare(Comparison::Equal, a, b) if let Some(parts) = self.components(a, b) => {
                for (a, b) in parts {
                    let node = self.model.nodes.compare(Comparison::Equal, a, b);
                    self.split_tuples(
                        PositiveOccurrence { node, path: clause.path.clone(), ..clause },
                        found,
                    );
                }
            }
            _ => found.push(clause),
        }
    }

    fn equations(&mut self) -> Equations<'_> {
        Equations { model: self.model, writable: &self.eligible }
    }

    /// An equation between tuples is taken apart, unless one side is a cell.
    fn components(&mut self, a: NodeId, b: NodeId) -> Option<Vec<(NodeId, NodeId)>> {
        let is_cell = |side| matches!(self.model.nodes[side], Node::Apply { next: true, .. });
        (self.next && !is_cell(a) && !is_cell(b)).then(|| self.equations().components(a, b))?
    }

    /// Turns the clause into a case if it can, and returns what is left to check of it.
    fn residual(&mut self, clause: PositiveOccurrence) -> Vec<NodeId> {
        let PositiveOccurrence { mut path, node: body, force } = clause;
        let readings = self.readings(&path, body);
        let case =
            readings.into_iter().find_map(|(path, cell, value)| self.case(&path, cell, value));
        let mut left = Vec::new();
        if let Some((rule, cell, case)) = case {
            self.used.insert(cell);
            let sort = self.model.rules[rule].result;
            if !self.next && self.model.sorts.is_ranged(sort) {
                // Only an action may put a cell out of range.
                let range = self.model.rules[rule].range;
                left.extend(range);
            }
            let earlier = self.solved.cases.entry(rule).or_default();
            let overlap = overlap(&mut self.model.nodes, earlier, cell);
            earlier.push(case);
            let Some(overlap) = overlap else { return left };
            path.push(CoreBinder::Filter(overlap));
        }
        left.extend((force == Force::Required).then(|| self.model.nodes.all(path, body)));
        left
    }

    /// The ways to read a proposition as `cell = value` under a path.
    fn readings(
        &mut self,
        path: &[CoreBinder],
        body: NodeId,
    ) -> Vec<(Vec<CoreBinder>, NodeId, NodeId)> {
        let nodes = &mut self.model.nodes;
        let sides = match nodes[body] {
            Node::Compare(Comparison::Equal | Comparison::Iff, a, b) => vec![(a, b), (b, a)],
            Node::Not(operand) => vec![(operand, nodes.truth(false))],
            _ => vec![(body, nodes.truth(true))],
        };
        let readings = sides.into_iter().filter_map(|(cell, value)| {
            let whole =
                self.whole_set(path, cell, value).or_else(|| self.empty_set(path, cell, value));
            whole.or_else(|| {
                let (cell, value) = self.equations().isolated(cell, value);
                self.may_take(cell, value).then(|| (path.to_vec(), cell, value))
            })
        });
        readings.collect()
    }

    /// Whether an action's cell can take the value with no further check: it has no range, is
    /// assigned, or copies a cell with the same range.
    fn may_take(&self, cell: NodeId, value: NodeId) -> bool {
        let Model { nodes, sorts, .. } = &*self.model;
        let is_copy =
            matches!(nodes[value], Node::Apply { .. }) && nodes.sort(value) == nodes.sort(cell);
        let is_assigned = self.assignments.as_ref().is_none_or(|(_, cells)| cells.contains(&cell));
        !sorts.is_ranged(nodes.sort(cell)) || is_assigned || is_copy
    }

    /// Reads `all x: T | x in cell <-> test` as `cell = (each x: T, test | x)`.
    fn whole_set(
        &mut self,
        path: &[CoreBinder],
        member: NodeId,
        test: NodeId,
    ) -> Option<(Vec<CoreBinder>, NodeId, NodeId)> {
        let Model { nodes, sorts, .. } = &mut *self.model;
        let Node::Compare(Comparison::In, element, cell) = nodes[member] else { return None };
        let Node::Var(var) = nodes[element] else { return None };
        let (set, sort) = (nodes.sort(cell), nodes.vars[var].sort);
        let is_binder =
            |binder: &CoreBinder| matches!(*binder, CoreBinder::Over(own) if own == var);
        let mut others = path.iter().filter_map(|binder| binder.node()).chain([cell]);
        let Node::Apply { rule, .. } = nodes[cell] else { return None };
        // Members outside the range are ruled out only if no equation can assign them.
        let is_assigned = self.assignments.as_ref().is_some_and(|(all, _)| all.covers(rule));
        let complete = sorts[set] == Sort::Set(sort) && !(sorts.is_ranged(sort) && is_assigned);
        if !complete
            || !path.iter().any(is_binder)
            || others.any(|n| nodes.mentions(n, |v| v == var))
        {
            return None;
        }
        let mut binders = vec![CoreBinder::Over(var)];
        if sorts.count(sort).is_none() {
            let (values, sets) = self.candidates(var, test)?;
            let union =
                self.model.nodes.add(Node::Union { values: values.into(), sets: sets.into() }, set);
            binders = vec![CoreBinder::In(var, union)];
            binders.extend(self.model.ranges_of(&[var]).into_iter().map(CoreBinder::Filter));
        }
        binders.push(CoreBinder::Filter(test));
        let (nodes, binders) = (&mut self.model.nodes, binders.into());
        let value = nodes.add(Node::Fold { kind: Fold::Each, binders, body: element }, set);
        Some((path.iter().filter(|binder| !is_binder(binder)).copied().collect(), cell, value))
    }

    /// Finitely many values and sets that hold every `var` which passes `test`.
    fn candidates(&self, var: CoreVarId, test: NodeId) -> Option<(Vec<NodeId>, Vec<NodeId>)> {
        let Model { nodes, sorts, .. } = &*self.model;
        let bounds = |own: NodeId, other: NodeId, sort| {
            nodes.is_var(own, var)
                && !nodes.mentions(other, |own| own == var)
                && self.fits(sort, nodes.vars[var].sort)
        };
        match nodes[test] {
            Node::Constant(Value::Bool(false)) => Some(Default::default()),
            Node::Compare(Comparison::In, own, set) => {
                bounds(own, set, sorts.element(nodes.sort(set))).then(|| (Vec::new(), vec![set]))
            }
            Node::Compare(Comparison::Equal, a, b) => {
                [(a, b), (b, a)].into_iter().find_map(|(own, value)| {
                    bounds(own, value, nodes.sort(value)).then(|| (vec![value], Vec::new()))
                })
            }
            Node::And(ref parts) => parts.iter().find_map(|&part| self.candidates(var, part)),
            Node::Or(ref parts) => {
                let each: Vec<_> =
                    parts.iter().map(|&part| self.candidates(var, part)).collect::<Option<_>>()?;
                let (values, sets): (Vec<_>, Vec<_>) = each.into_iter().unzip();
                Some((values.concat(), sets.concat()))
            }
            _ => None,
        }
    }

    /// Reads `#cell = 0` as `cell` being the empty list.
    fn empty_set(
        &mut self,
        path: &[CoreBinder],
        size: NodeId,
        zero: NodeId,
    ) -> Option<(Vec<CoreBinder>, NodeId, NodeId)> {
        let nodes = &mut self.model.nodes;
        let Node::Count(cell) = nodes[size] else { return None };
        matches!(&nodes[zero], Node::Constant(Value::Number(count)) if count.is_zero()).then(|| {
            (path.to_vec(), cell, nodes.add(Node::Constant(Value::set(vec![])), nodes.sort(cell)))
        })
    }

    fn case(
        &mut self,
        path: &[CoreBinder],
        cell: NodeId,
        value: NodeId,
    ) -> Option<(RuleId, NodeId, Case)> {
        let Node::Apply { rule, next, args } = self.model.nodes[cell].clone() else { return None };
        let room = self.solved.cases.get(&rule).is_none_or(|cases| cases.len() < MAX_CASES);
        let sources = path.iter().filter_map(|binder| binder.node()).chain(args.iter().copied());
        let fits = self.fits(self.model.nodes.sort(value), self.model.rules[rule].result);
        if !(next == self.next && self.eligible.contains(&rule) && room && fits)
            || self.depends_on(sources.chain([value]), rule)
        {
            return None;
        }

        // Every bound variable must be an argument, so that the cell determines its value.
        let mut unmatched: Vec<_> = path.iter().filter_map(|binder| binder.var()).collect();
        let (mut params, mut matches) = (Vec::new(), Vec::new());
        let sorts: Vec<_> = self.model.param_sorts(rule).collect();
        for (&arg, sort) in args.iter().zip(sorts) {
            let Model { nodes, sorts, .. } = &mut *self.model;
            let sort = sorts.unranged(sort);
            let bound = unmatched.iter().position(|&var| {
                nodes.is_var(arg, var) && sorts.unranged(nodes.vars[var].sort) == sort
            });
            params.push(bound.map(|index| unmatched.swap_remove(index)).unwrap_or_else(|| {
                let param = nodes.new_var("argument", sort);
                let given = nodes.var(param);
                matches.push(nodes.compare(Comparison::Equal, given, arg));
                param
            }));
        }
        if !unmatched.is_empty() {
            return None;
        }
        let mut when = Vec::new();
        for &binder in path {
            match binder {
                CoreBinder::Over(var) => when.extend(self.model.ranges_of(&[var])),
                CoreBinder::In(var, list) => {
                    let member = self.model.nodes.var(var);
                    when.push(self.model.nodes.compare(Comparison::In, member, list));
                }
                CoreBinder::Filter(test) | CoreBinder::Guard(test) => when.push(test),
            }
        }
        let when = self.model.nodes.and([when, matches].concat());
        Some((rule, cell, Case { params: params.into(), when, value }))
    }

    /// Whether a cell can hold every value of a sort, ranges aside. An integer cell that is
    /// equated with a real cannot.
    fn fits(&self, value: SortId, cell: SortId) -> bool {
        let sorts = &self.model.sorts;
        let (value, cell) = (&sorts[value], &sorts[cell]);
        let alike = std::mem::discriminant(value) == std::mem::discriminant(cell);
        (alike || matches!((value, cell), (Sort::Int { .. }, Sort::Real)))
            && value.parts().iter().zip(cell.parts()).all(|(&a, &b)| self.fits(a, b))
    }

    /// Whether computing the nodes would need `rule` in the state being fixed.
    fn depends_on(&self, roots: impl Iterator<Item = NodeId>, rule: RuleId) -> bool {
        let unknowns = |root| {
            let applied = self.model.applications(root).into_iter();
            applied.filter(|&(_, next)| next == self.next).map(|(rule, _)| rule)
        };
        let needs = |needed| {
            let cases = self.solved.cases.get(&needed).into_iter().flatten();
            let by_cases = cases.flat_map(|case| [case.when, case.value]).flat_map(unknowns);
            by_cases.chain(self.model.derived_from(needed))
        };
        closed_under(roots.flat_map(unknowns), needs).contains(&rule)
    }
}

/// That one of the earlier cases has already fixed the cell; `None` if there are none.
fn overlap(nodes: &mut Nodes, earlier: &[Case], cell: NodeId) -> Option<NodeId> {
    let Node::Apply { args, .. } = nodes[cell].clone() else { return None };
    let applies = earlier.iter().map(|case| {
        let bindings = case.params.iter().copied().zip(args.iter().copied()).collect();
        nodes.proposition(Node::Let { bindings, body: case.when })
    });
    let applies: Vec<_> = applies.collect();
    (!applies.is_empty()).then(|| nodes.or(applies))
}
