//! Finds the cells that an action assigns, which may leave their range. All others keep it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::equations::{EquationInput, Equations, Fixing, NextPlace, Part};
use crate::positions::{PositiveOccurrence, positions};
use crate::{
    ActionId, Comparison, CoreBinder, KeptRange, Lookup, Model, Node, NodeId, RuleId, RuleSet,
    Sort, SortId,
};

/// How many chains of equations are followed for one action.
const MAX_CHAINS: usize = 20_000;

/// A way in which an equation that stands positively in an action's body fixes a cell.
struct AssignmentSite {
    path: Vec<CoreBinder>,
    equation: NodeId,
    fixing: Fixing,
}

/// The sites of one action, by the rule that each fixes.
pub(crate) struct Assignments {
    sites: FxHashMap<RuleId, Vec<AssignmentSite>>,
}

impl Assignments {
    pub fn find(model: &mut Model, action: ActionId, writable: &RuleSet) -> Self {
        let mut by_rule: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for statement in model.actions[action].post.clone() {
            for PositiveOccurrence { path, node, .. } in positions(&mut model.nodes, statement.node)
            {
                let Node::Compare(Comparison::Equal, left, right) = model.nodes[node] else {
                    continue;
                };
                for fixing in (Equations { model, writable }).fixings(left, right) {
                    let (path, rule) =
                        ([&path[..], &fixing.conditions].concat(), fixing.place.rule);
                    by_rule.entry(rule).or_default().push(AssignmentSite {
                        path,
                        equation: node,
                        fixing,
                    });
                }
            }
        }
        Self { sites: by_rule }
    }

    /// Whether some equation may assign a cell of the rule.
    pub fn covers(&self, rule: RuleId) -> bool {
        self.sites.contains_key(&rule)
    }

    /// The cells, as they are written, that an equation assigns whatever else the action says.
    pub fn outright(&self) -> FxHashSet<NodeId> {
        let fixings = self.sites.values().flatten().map(|site| &site.fixing);
        fixings.filter(|it| it.inputs.is_empty()).map(|it| it.node).collect()
    }

    /// Tells the action which rules it assigns. `solved` are the cells that became cases.
    pub fn record(&self, model: &mut Model, action: ActionId, solved: &FxHashSet<NodeId>) {
        let changes = model.actions[action].changes.iter().copied().sorted().collect_vec();
        let mut builder = RangeKeeper { model, assignments: self, chain: Vec::new(), followed: 0 };
        for rule in changes {
            let model = &*builder.model;
            if model.rules[rule].range.is_none() {
                continue;
            }
            if model.is_free(rule) {
                let Some(kept) = builder.kept_range(rule, solved) else { continue };
                builder.model.actions[action].kept_ranges.push(kept);
            }
            builder.model.actions[action].assigns.push(rule);
        }
    }

    fn of(&self, rule: RuleId) -> &[AssignmentSite] {
        self.sites.get(&rule).map_or(&[], Vec::as_slice)
    }
}

struct RangeKeeper<'a> {
    model: &'a mut Model,
    assignments: &'a Assignments,
    /// The equations that are waiting for an input. None of them can be what assigns it.
    chain: Vec<NodeId>,
    followed: usize,
}

impl RangeKeeper<'_> {
    /// That each next cell of the rule is in range or assigned; `None` if none is ever assigned.
    fn kept_range(&mut self, rule: RuleId, solved: &FxHashSet<NodeId>) -> Option<KeptRange> {
        let sites = self.assignments.of(rule).iter();
        let sites = sites.filter(|site| self.inputs_assigned(site).is_some()).collect_vec();
        if sites.is_empty() {
            return None;
        }
        let params = self.model.rules[rule].params.clone();
        let cell = self.model.cell(rule, true, &params);
        let args = params.iter().map(|&param| self.model.nodes.var(param)).collect();
        let kept = self.kept(cell, NextPlace { rule, args, parts: Vec::new() });
        let node = self.model.nodes.all(params.into_iter().map(CoreBinder::Over).collect(), kept);
        let all_solved = sites.iter().all(|site| solved.contains(&site.fixing.node));
        Some(KeptRange { rule, node, all_solved })
    }

    /// That `value`, which is at `place`, is in range wherever it is not assigned.
    fn kept(&mut self, value: NodeId, place: NextPlace) -> NodeId {
        let sort = self.model.nodes.sort(value);
        let within =
            |part| NextPlace { parts: [&place.parts[..], &[part]].concat(), ..place.clone() };
        let deeper = self.assignments.of(place.rule).iter().find_map(|site| {
            let parts = &site.fixing.place.parts;
            parts
                .get(place.parts.len())
                .filter(|_| indices_to_equate(&place.parts, parts).is_some())
        });
        match (deeper, self.model.sorts[sort].clone()) {
            (Some(_), Sort::Tuple(sorts)) => {
                let each = sorts.iter().enumerate().map(|(index, &sort)| {
                    let component = self.model.nodes.add(Node::Project(value, index), sort);
                    self.kept(component, within(Part::Component(index)))
                });
                let each = each.collect();
                self.model.nodes.and(each)
            }
            (Some(&Part::Element { missing, .. }), Sort::Sequence(element)) => {
                let Model { nodes, sorts, .. } = &mut *self.model;
                let var = nodes.new_var("position", sorts.intern(Sort::Int { floor: Some(1) }));
                let (key, length) = (nodes.var(var), nodes.add(Node::Count(value), SortId::INT));
                let exists = nodes.compare(Comparison::LessEqual, key, length);
                let lookup = Node::Lookup { kind: Lookup::Index, list: value, key, missing };
                let lookup = nodes.add(lookup, element);
                let kept = self.kept(lookup, within(Part::Element { position: key, missing }));
                self.model.nodes.all(vec![CoreBinder::Over(var), CoreBinder::Filter(exists)], kept)
            }
            _ if !self.model.sorts.is_ranged(sort) => self.model.nodes.truth(true),
            _ => {
                let in_range = self.model.nodes.proposition(Node::InRange(value, sort));
                let excuses = [in_range].into_iter().chain(self.assigned(&place)).collect();
                self.model.nodes.or(excuses)
            }
        }
    }

    /// That a site which is reached and true assigns the place; `None` if none can.
    fn assigned(&mut self, place: &NextPlace) -> Option<NodeId> {
        let mut ways = Vec::new();
        for site in self.assignments.of(place.rule) {
            let own = &site.fixing.place;
            let fits = own.parts.len() <= place.parts.len() && !self.chain.contains(&site.equation);
            let Some(mut pairs) = indices_to_equate(&place.parts, &own.parts).filter(|_| fits)
            else {
                continue;
            };
            let Some(inputs) = self.inputs_assigned(site) else { continue };
            pairs.extend(place.args.iter().copied().zip(own.args.iter().copied()));

            // The place may be written in the very variables that the site's path binds again.
            let (nodes, mut bindings, mut conditions) = (&mut self.model.nodes, vec![], vec![]);
            for (mut wanted, given) in pairs {
                if !self.chain.is_empty() {
                    let var = nodes.new_var("argument", nodes.sort(wanted));
                    bindings.push((var, wanted));
                    wanted = nodes.var(var);
                }
                conditions.push(nodes.compare(Comparison::Equal, wanted, given));
            }
            let assigns = nodes.and([conditions, vec![site.equation], inputs].concat());
            let body = nodes.some(site.path.clone(), assigns);
            ways.push(match bindings.is_empty() {
                true => body,
                false => nodes.proposition(Node::Let { bindings: bindings.into(), body }),
            });
        }
        (!ways.is_empty()).then(|| self.model.nodes.or(ways))
    }

    /// That other equations assign each input of the site; `None` if they cannot.
    fn inputs_assigned(&mut self, site: &AssignmentSite) -> Option<Vec<NodeId>> {
        self.followed += site.fixing.inputs.len();
        if self.followed > MAX_CHAINS && !site.fixing.inputs.is_empty() {
            let reason = "too many of the action's equations depend on each other";
            return Some(vec![self.model.nodes.proposition(Node::Unsupported(reason))]);
        }
        self.chain.push(site.equation);
        let each = site.fixing.inputs.iter().map(|input| match input {
            EquationInput::NextPlace(place) => self.assigned(place),
            &EquationInput::AnyCell(rule) => {
                let params = self.model.rules[rule].params.iter();
                let vars = params.map(|&it| self.model.nodes.vars[it].clone()).collect_vec();
                let vars =
                    vars.into_iter().map(|var| self.model.nodes.vars.push(var)).collect_vec();
                let args = vars.iter().map(|&var| self.model.nodes.var(var)).collect();
                let assigned = self.assigned(&NextPlace { rule, args, parts: Vec::new() })?;
                Some(
                    self.model
                        .nodes
                        .all(vars.into_iter().map(CoreBinder::Over).collect(), assigned),
                )
            }
        });
        let each = each.collect();
        self.chain.pop();
        each
    }
}

/// The indices that must be equal for two lists of parts to start alike, if they can.
fn indices_to_equate(a: &[Part], b: &[Part]) -> Option<Vec<(NodeId, NodeId)>> {
    let mut pairs = Vec::new();
    for pair in a.iter().zip(b) {
        match pair {
            (Part::Component(a), Part::Component(b)) if a == b => {}
            (Part::Element { position: a, .. }, Part::Element { position: b, .. }) => {
                pairs.push((*a, *b));
            }
            _ => return None,
        }
    }
    Some(pairs)
}
