//! Narrows a variable that has too many values to list, by what its filters say about it.

use pant_model::{
    Arithmetic, Comparison, CoreBinder, CoreVarId, Fold, Node, NodeId, Nodes, Number, Sort, Value,
};

use crate::{Evaluator, World};

/// The conditions of a fold that can be computed before one of its variables is bound.
pub struct Narrowing {
    var: CoreVarId,
    /// Those that do not depend on the variable.
    gates: Vec<NodeId>,
    bounds: Vec<Bound>,
    /// For each disjunction, the bounds that each of its sides sets.
    choices: Vec<Vec<Vec<Bound>>>,
}

/// `var + offsets OP other`, or the other way round if `flipped`.
struct Bound {
    op: Comparison,
    flipped: bool,
    other: NodeId,
    offsets: Vec<(Arithmetic, NodeId)>,
}

impl Narrowing {
    /// `binders` are those that are not bound yet, and `var` is among them.
    pub fn new(
        nodes: &Nodes,
        var: CoreVarId,
        (kind, body): (Fold, NodeId),
        binders: &[CoreBinder],
    ) -> Self {
        let is_known =
            |node| !nodes.mentions(node, |own| binders.iter().any(|b| b.var() == Some(own)));
        let bounds_of = |condition: NodeId| {
            let Node::Compare(op, a, b) = nodes[condition] else { return Vec::new() };
            let each =
                [(a, b, false), (b, a, true)].into_iter().filter_map(|(own, other, flipped)| {
                    let offsets = offsets(nodes, own, var, &is_known)?;
                    let is_usable = is_known(other) && (offsets.is_empty() || op != Comparison::In);
                    is_usable.then_some(Bound { op, flipped, other, offsets })
                });
            each.collect()
        };
        let (mut gates, mut bounds, mut choices) = (Vec::new(), Vec::new(), Vec::new());
        for condition in nodes.conditions(kind, binders, body) {
            match &nodes[condition] {
                _ if is_known(condition) => gates.push(condition),
                Node::Or(sides) => choices.push(sides.iter().copied().map(bounds_of).collect()),
                _ => bounds.extend(bounds_of(condition)),
            }
        }
        Self { var, gates, bounds, choices }
    }
}

/// What `node` adds to `var` and takes from it, if it does nothing else.
fn offsets(
    nodes: &Nodes,
    node: NodeId,
    var: CoreVarId,
    is_known: &impl Fn(NodeId) -> bool,
) -> Option<Vec<(Arithmetic, NodeId)>> {
    let (rest, offset) = match nodes[node] {
        Node::Arithmetic(op @ (Arithmetic::Add | Arithmetic::Subtract), a, b) if is_known(b) => {
            (a, (op, b))
        }
        Node::Arithmetic(Arithmetic::Add, a, b) if is_known(a) => (b, (Arithmetic::Add, a)),
        _ => return nodes.is_var(node, var).then(Vec::new),
    };
    let mut found = offsets(nodes, rest, var, is_known)?;
    found.push(offset);
    Some(found)
}

impl<W: World> Evaluator<'_, W> {
    /// `None` if no value at all can pass.
    pub fn limits(
        &mut self,
        Narrowing { var, gates, bounds, choices }: &Narrowing,
    ) -> Option<Limits> {
        if gates.iter().any(|&gate| self.holds(gate) == Ok(false)) {
            return None;
        }
        let mut limits = Limits::default();
        if let Sort::Int { floor } = self.model.sorts[self.model.nodes.vars[*var].sort] {
            limits.least = floor.map(Number::from);
        }
        for sides in choices {
            let each = sides.iter().map(|side| self.narrowed(Limits::default(), side).among);
            limits.among =
                each.collect::<Option<Vec<_>>>().map(|all| all.concat()).or(limits.among);
        }
        Some(self.narrowed(limits, bounds))
    }

    fn narrowed(&mut self, mut limits: Limits, bounds: &[Bound]) -> Limits {
        for bound in bounds {
            if let Some(value) = self.isolated(bound) {
                limits.narrow(bound.op, bound.flipped, value);
            }
        }
        limits
    }

    /// What the variable alone is compared with.
    fn isolated(&mut self, bound: &Bound) -> Option<Value> {
        bound.offsets.iter().try_fold(self.value(bound.other).ok()?, |value, &(op, offset)| {
            let (value, offset) = (value.as_number()?, self.number(offset).ok()?);
            Some(Value::Number(if op == Arithmetic::Add {
                value - &offset
            } else {
                value + &offset
            }))
        })
    }
}

/// What the filters say about a variable. The bounds are for an integer.
#[derive(Default)]
pub struct Limits {
    pub least: Option<Number>,
    pub most: Option<Number>,
    pub among: Option<Vec<Value>>,
}

impl Limits {
    /// Takes in `x OP value`, or `value OP x` if `flipped`.
    fn narrow(&mut self, op: Comparison, flipped: bool, value: Value) {
        use Comparison::{
            Equal, Greater, GreaterEqual, Iff, In, Less, LessEqual, NotEqual, Subset,
        };
        let (from_below, strict) = match op {
            Equal | Iff => return self.among = Some(vec![value]),
            In if !flipped => return self.among = Some(value.parts().to_vec()),
            In | NotEqual | Subset => return,
            Less | LessEqual => (flipped, op == Less),
            Greater | GreaterEqual => (!flipped, op == Greater),
        };
        let Value::Number(limit) = value else { return };
        let (floor, ceiling) = (limit.floor(), -&(-&limit).floor());
        if from_below {
            let least = if strict { &floor + &Number::ONE } else { ceiling };
            self.least = self.least.take().max(Some(least));
        } else {
            let most = if strict { &ceiling - &Number::ONE } else { floor };
            self.most = self.most.take().into_iter().chain([most]).min();
        }
    }
}
