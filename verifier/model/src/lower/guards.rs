//! Declaration guards: a rule that is applied outside its guard is undefined, and the nearest
//! quantifier skips that instance.

use pant_ir::DeclId;
use rustc_hash::FxHashMap;

use super::{Lowerer, Opened};
use crate::definedness::{Definedness, Instances};
use crate::{
    Case, Comparison, CoreBinder, Fold, Node, NodeId, Number, Recursion, Rule, RuleId, RuleKind,
    SortId, Value,
};

/// Guards are written out this many deep. Those further in become rules, so that they are shared.
const INLINED_DEPTH: usize = 2;
/// Guards that apply each other in a circle cannot be shared, and there may be this many copies.
const MAX_CIRCULAR: usize = 10_000;

#[derive(Default)]
pub(super) struct Guards {
    /// Off in an action's body, where nothing is undefined.
    pub are_attached: bool,
    /// Whether the guard being expanded is that of a primed application.
    pub primed: bool,
    /// What each application of a guarded rule needs.
    needs: FxHashMap<NodeId, NodeId>,
    /// For each search, that it finds its key.
    searches: FxHashMap<NodeId, NodeId>,
    /// The binders and body of each `all`, before its guards were put in.
    universals: FxHashMap<NodeId, (Vec<CoreBinder>, NodeId)>,
    /// The rules whose guards are being expanded, and the arguments of the innermost.
    expanding: Vec<DeclId>,
    arguments: Vec<NodeId>,
    shared: FxHashMap<DeclId, RuleId>,
    /// How often a guard has led back, through others, to one that is being expanded.
    circles: usize,
}

/// Whether a search that does not find its key is undefined, or has an unspecified position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Searches {
    Guarded,
    Unspecified,
}

impl Opened {
    /// A claim's searches are guarded only under a quantifier, which a head parameter is.
    pub fn searches_of_claim(&self) -> Searches {
        if self.free.is_empty() { Searches::Unspecified } else { Searches::Guarded }
    }

    fn binders(&self) -> Vec<CoreBinder> {
        self.free.iter().copied().map(CoreBinder::Over).collect()
    }
}

impl Lowerer<'_> {
    pub fn definedness(&mut self, searches: Searches) -> Definedness<'_> {
        let Guards { needs, searches: finds, arguments, .. } = &self.guards;
        let finds = Some(finds).filter(|_| searches == Searches::Guarded);
        Definedness::new(&mut self.model.nodes, Instances::Skipped, arguments, move |node| {
            needs.get(&node).or_else(|| finds?.get(&node)).copied()
        })
    }

    /// That a statement is true or undefined, for all values of its head parameters.
    pub fn closed(&mut self, opened: &Opened, searches: Searches) -> NodeId {
        let (guards, body) = self.definedness(searches).not_false(opened.body);
        self.model.nodes.all([opened.binders(), guards].concat(), body)
    }

    /// That some instance of a claim is defined; `None` if one always is.
    pub fn applicable(&mut self, opened: &Opened) -> Option<NodeId> {
        self.some_instance(&opened.binders(), opened.body, opened.searches_of_claim())
    }

    fn some_instance(
        &mut self,
        binders: &[CoreBinder],
        body: NodeId,
        searches: Searches,
    ) -> Option<NodeId> {
        let innermost = self.has_instance(body, searches);
        let guarded = self.definedness(searches).skipping(binders);
        if innermost.is_none() && guarded.len() == binders.len() {
            return None;
        }
        let nodes = &mut self.model.nodes;
        let mut ways = Vec::new();
        for (at, &binder) in guarded.iter().enumerate() {
            // What a filter or a list leaves out is not undefined.
            let left_out = match binder {
                CoreBinder::Over(_) | CoreBinder::Guard(_) => continue,
                CoreBinder::Filter(test) => nodes.not(test),
                CoreBinder::In(_, list) => {
                    let zero = Node::Constant(Value::Number(Number::ZERO));
                    let [size, zero] =
                        [Node::Count(list), zero].map(|it| nodes.add(it, SortId::INT));
                    nodes.compare(Comparison::Equal, size, zero)
                }
            };
            ways.push(nodes.some(guarded[..at].into(), left_out));
        }
        let innermost = innermost.unwrap_or_else(|| nodes.truth(true));
        ways.push(nodes.some(guarded, innermost));
        Some(nodes.or(ways))
    }

    fn has_instance(&mut self, node: NodeId, searches: Searches) -> Option<NodeId> {
        if let Some((binders, body)) = self.guards.universals.get(&node).cloned() {
            return self.some_instance(&binders, body, Searches::Guarded);
        }
        let Node::And(parts) = self.model.nodes[node].clone() else {
            return self.definedness(searches).whole(node);
        };
        let each = parts.iter().map(|&part| self.has_instance(part, searches));
        let each = each.collect::<Option<_>>()?;
        Some(self.model.nodes.or(each))
    }

    /// A fold that skips its undefined instances.
    pub(super) fn guarded_fold(
        &mut self,
        kind: Fold,
        written: Vec<CoreBinder>,
        written_body: NodeId,
        sort: SortId,
    ) -> NodeId {
        let mut definedness = self.definedness(Searches::Guarded);
        let mut binders = definedness.skipping(&written);
        let mut body = written_body;
        match kind {
            Fold::All => {
                let guards;
                (guards, body) = definedness.not_false(body);
                binders.extend(guards);
            }
            Fold::Some => binders.extend(definedness.given(body, true).map(CoreBinder::Guard)),
            Fold::Each | Fold::Sum | Fold::Product | Fold::Extremum { .. } => {
                binders.extend(definedness.whole(body).map(CoreBinder::Guard));
            }
        }
        drop(definedness);
        let node = self.model.nodes.add(Node::Fold { kind, binders: binders.into(), body }, sort);
        if kind == Fold::All {
            self.guards.universals.insert(node, (written, written_body));
        }
        node
    }

    pub(super) fn guard_search(&mut self, search: NodeId, list: NodeId, key: NodeId) {
        if self.guards.are_attached {
            let finds = self.model.nodes.compare(Comparison::In, key, list);
            self.guards.searches.insert(search, finds);
        }
    }

    /// Makes a node undefined wherever one of the operands is.
    pub(super) fn guard_by_operands(&mut self, node: NodeId, operands: &[NodeId]) {
        let mut definedness = self.definedness(Searches::Guarded);
        let needs: Vec<_> = operands.iter().filter_map(|&it| definedness.whole(it)).collect();
        drop(definedness);
        if !needs.is_empty() {
            self.guards.needs.insert(node, self.model.nodes.and(needs));
        }
    }

    pub(super) fn guard_application(
        &mut self,
        application: NodeId,
        decl: DeclId,
        next: bool,
        args: &[NodeId],
    ) {
        let guards = &mut self.guards;
        if !guards.are_attached || self.program[decl].guards().next().is_none() {
            return;
        }
        if guards.expanding.contains(&decl) {
            guards.circles += usize::from(guards.expanding.last() != Some(&decl));
            return;
        }
        let need = if guards.expanding.len() < INLINED_DEPTH {
            self.expand(decl, next, args)
        } else if guards.circles > MAX_CIRCULAR && !guards.shared.contains_key(&decl) {
            let reason = "too many guards apply each other in a circle";
            self.model.nodes.proposition(Node::Unsupported(reason))
        } else {
            let rule = self.guard_rule(decl);
            self.model.nodes.proposition(Node::Apply { rule, next, args: args.into() })
        };
        self.guards.needs.insert(application, need);
    }

    /// That the guards of a rule are defined and true at some arguments.
    fn expand(&mut self, decl: DeclId, next: bool, args: &[NodeId]) -> NodeId {
        let declared = &self.program[decl];
        let scope = declared.params().zip(args.iter().copied()).collect();
        let outer = (
            std::mem::replace(&mut self.scope, scope),
            std::mem::replace(&mut self.guards.primed, next),
            std::mem::replace(&mut self.guards.arguments, args.into()),
        );
        self.guards.expanding.push(decl);
        let each = declared.guards().map(|guard| {
            let guard = self.expr(guard);
            self.definedness(Searches::Guarded).is(guard, true)
        });
        let each = each.collect();
        self.guards.expanding.pop();
        (self.scope, self.guards.primed, self.guards.arguments) = outer;
        self.model.nodes.and(each)
    }

    fn guard_rule(&mut self, decl: DeclId) -> RuleId {
        if let Some(&rule) = self.guards.shared.get(&decl) {
            return rule;
        }
        let (guarded, circles) = (self.rule(decl), self.guards.circles);
        let params = self.model.unranged_params(guarded);
        let args: Vec<_> = params.iter().map(|&param| self.model.nodes.var(param)).collect();
        let value = self.expand(decl, false, &args);
        let case = Case { params: params.clone(), when: self.model.nodes.truth(true), value };
        let name = format!("guard of {}", self.model.rules[guarded].name);
        let kind = RuleKind::Defined { case, recursion: Recursion::None };
        let rule = self.model.rules.push(Rule::internal(name, params, SortId::BOOL, kind));
        if self.guards.circles == circles {
            self.guards.shared.insert(decl, rule);
        }
        rule
    }
}
