//! The value of a node.

use std::sync::Arc;

use cranelift_entity::SecondaryMap;
use pant_model::{
    Arithmetic, Case, Comparison, CoreVarId, Lookup, Model, Node, NodeId, Number, Recursion,
    RuleId, RuleKind, SortId, Value,
};
use rustc_hash::FxHashMap;

/// How many bindings and calls one evaluation may make.
pub(crate) const FUEL: u64 = 20_000_000;
/// How much of that is spent between looks at the time.
const CLOCK_INTERVAL: u64 = 4096;
const MAX_CALL_DEPTH: usize = 20_000;
/// The stack that must be left for a nested call to be made.
const CALL_STACK: usize = 1 << 20;
const MAX_NUMBER_BITS: u64 = 1 << 20;
const MAX_TEXT_BYTES: usize = 1 << 24;
const MAX_CLOSURE_SIZE: usize = 100_000;
/// The most values of one sort that are ever listed.
pub(crate) const MAX_VALUES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stuck {
    #[error("it ranges over infinitely many values")]
    Infinite,
    #[error("it depends on a value that is not known")]
    Unknown,
    #[error("it takes too long to compute")]
    TooLong,
    #[error("{0}")]
    Unsupported(&'static str),
}

/// A rule at some arguments, in one state of a run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub state: usize,
    pub rule: RuleId,
    pub args: Vec<Value>,
}

/// The states that propositions are evaluated in.
pub trait World {
    /// A cell that no definition or closure computes.
    fn cell(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Result<Value, Stuck>;

    /// Values worth trying for a variable that has infinitely many.
    fn candidates(&mut self, _var: CoreVarId) -> Vec<Value> {
        Vec::new()
    }

    /// Whether whoever is waiting for the value has run out of time.
    fn is_late(&self) -> bool {
        false
    }

    /// The value of a fold or count without free variables, if the world keeps track of it.
    fn aggregated(&self, _node: NodeId, _state: usize) -> Option<Value> {
        None
    }
}

pub struct Evaluator<'m, W> {
    pub model: &'m Model,
    pub world: W,
    pub(crate) vars: SecondaryMap<CoreVarId, Option<Value>>,
    /// The state that unprimed rules are read in.
    pub(crate) state: usize,
    pub(crate) enumerations: FxHashMap<SortId, Option<Arc<[Value]>>>,
    /// Closures and nested definitions, which are too dear to compute twice, by unfoldings left.
    memo: FxHashMap<(Cell, u64), Value>,
    /// The first rule of the finite recursion under way, and how often it may still be unfolded.
    unfolding: Option<(RuleId, u64)>,
    reads: Option<Vec<(Cell, Value)>>,
    /// The arguments of the calls under way.
    stack: Vec<Value>,
    fuel: u64,
    depth: usize,
}

impl<'m, W: World> Evaluator<'m, W> {
    pub fn new(model: &'m Model, world: W) -> Self {
        Self {
            model,
            world,
            vars: SecondaryMap::new(),
            state: 0,
            enumerations: FxHashMap::default(),
            memo: FxHashMap::default(),
            unfolding: None,
            reads: None,
            stack: Vec::new(),
            fuel: FUEL,
            depth: 0,
        }
    }

    /// Moves to a state, from which primed rules are read in the next.
    pub fn at(&mut self, state: usize) -> &mut Self {
        (self.state, self.fuel) = (state, FUEL);
        self
    }

    /// Gives values to an action's parameters.
    pub fn bind(&mut self, vars: &[CoreVarId], values: &[Value]) {
        for (&var, value) in vars.iter().zip(values) {
            self.vars[var] = Some(value.clone());
        }
    }

    pub fn bound(&self, var: CoreVarId) -> Option<&Value> {
        self.vars[var].as_ref()
    }

    /// Drops what was computed from the world's cells, which must be done when they change.
    pub fn forget(&mut self) {
        self.memo.clear();
    }

    /// Runs `evaluate`, and also returns the cells that it read, in order.
    pub fn recording<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> T,
    ) -> (T, Vec<(Cell, Value)>) {
        self.forget();
        let outer = self.reads.replace(Vec::new());
        let result = evaluate(self);
        (result, std::mem::replace(&mut self.reads, outer).unwrap_or_default())
    }

    pub(crate) fn spend(&mut self) -> Result<(), Stuck> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stuck::TooLong)?;
        if self.fuel.is_multiple_of(CLOCK_INTERVAL) && self.world.is_late() {
            self.fuel = 0;
        }
        Ok(())
    }

    pub fn holds(&mut self, node: NodeId) -> Result<bool, Stuck> {
        match &self.model.nodes[node] {
            Node::Not(operand) => Ok(!self.holds(*operand)?),
            Node::And(parts) => Ok(!self.any(parts.iter().map(|&part| (part, false)))?),
            Node::Or(parts) => self.any(parts.iter().map(|&part| (part, true))),
            Node::Implies(a, b) => self.any([(*a, false), (*b, true)]),
            &Node::Compare(comparison, a, b) => Ok(match (self.leaf(a), self.leaf(b)) {
                (Some(a), Some(b)) => compare(comparison, a, b),
                _ => compare(comparison, &self.value(a)?, &self.value(b)?),
            }),
            _ => self.value(node).map(|value| value.is_true()),
        }
    }

    #[inline]
    pub fn number(&mut self, node: NodeId) -> Result<Number, Stuck> {
        match self.value(node)? {
            Value::Number(number) => Ok(number),
            _ => Err(Stuck::Unsupported("an absent value is used as a number")),
        }
    }

    /// Most nodes are constants and variables, which need no call and no copy.
    #[inline]
    fn leaf(&self, node: NodeId) -> Option<&Value> {
        match &self.model.nodes[node] {
            Node::Constant(value) => Some(value),
            Node::Var(var) => self.vars[*var].as_ref(),
            _ => None,
        }
    }

    #[inline]
    pub fn value(&mut self, node: NodeId) -> Result<Value, Stuck> {
        match (self.leaf(node), &self.model.nodes[node]) {
            (Some(value), _) => Ok(value.clone()),
            (None, Node::Apply { rule, next, args }) => {
                self.apply(*rule, self.state + usize::from(*next), args)
            }
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: NodeId) -> Result<Value, Stuck> {
        let model = self.model;
        Ok(match &model.nodes[node] {
            Node::Fold { .. } | Node::Count(_)
                if self.reads.is_none()
                    && let Some(value) = self.world.aggregated(node, self.state) =>
            {
                value
            }
            Node::Var(_) => return Err(Stuck::Unknown),
            Node::Constant(_) | Node::Apply { .. } => self.value(node)?,
            Node::Not(_) | Node::And(_) | Node::Or(_) | Node::Implies(..) | Node::Compare(..) => {
                Value::Bool(self.holds(node)?)
            }
            Node::Arithmetic(op, a, b) => {
                Value::Number(arithmetic(*op, &self.number(*a)?, &self.number(*b)?)?)
            }
            &Node::Divide { dividend, divisor, euclidean, by_zero } => {
                let (a, b) = (self.number(dividend)?, self.number(divisor)?);
                match if euclidean { a.divide_euclidean(&b) } else { a.divide(&b) } {
                    Some(quotient) => Value::Number(quotient),
                    None => self.unspecified(by_zero, &[Value::Number(a)])?,
                }
            }
            Node::Concat(a, b) => match (self.value(*a)?, self.value(*b)?) {
                (Value::Text(a), Value::Text(b)) if a.len() + b.len() <= MAX_TEXT_BYTES => {
                    Value::text(format!("{a}{b}"))
                }
                _ => return Err(Stuck::TooLong),
            },
            Node::Tuple(parts) => {
                Value::Tuple(parts.iter().map(|&part| self.value(part)).collect::<Result<_, _>>()?)
            }
            Node::Inject(side, held) => Value::Variant(*side, Arc::new(self.value(*held)?)),
            Node::Project(tuple, index) => {
                self.value(*tuple)?.parts().get(*index).cloned().ok_or(Stuck::Unknown)?
            }
            Node::Elements(sort) => Value::List(self.values(*sort).ok_or(Stuck::Infinite)?),
            Node::Union { values, sets } => {
                let mut members: Vec<_> =
                    values.iter().map(|&value| self.value(value)).collect::<Result<_, _>>()?;
                for &set in sets {
                    members.extend_from_slice(self.value(set)?.parts());
                }
                Value::set(members)
            }
            Node::Count(list) => Value::Number(self.value(*list)?.parts().len().into()),
            &Node::Lookup { kind, list, key, missing } => {
                let (list, key) = (self.value(list)?, self.value(key)?);
                match look_up(kind, list.parts(), &key) {
                    Some(found) => found,
                    None => self.unspecified(Some(missing), &[list, key])?,
                }
            }
            Node::Cond { arms, gap } => match self.arm_taken(arms)? {
                Some(consequence) => self.value(consequence)?,
                None => {
                    let gap = gap.ok_or(Stuck::Unknown)?;
                    let consequences: Vec<_> =
                        arms.iter().map(|&(_, consequence)| consequence).collect();
                    self.apply(gap, self.state, &consequences)?
                }
            },
            Node::Fold { kind, binders, body } => {
                self.fold(*kind, binders, *body, model.nodes.sort(node))?
            }
            Node::Let { bindings, body } => {
                let (vars, values) = self.let_values(bindings)?;
                self.with(&vars, &values, |this| this.value(*body))?
            }
            Node::InRange(value, sort) => {
                Value::Bool(model.sorts.in_range(&self.value(*value)?, *sort))
            }
            Node::Unsupported(reason) => return Err(Stuck::Unsupported(reason)),
        })
    }

    /// The variables of a `Let`, and their values.
    pub fn let_values(
        &mut self,
        bindings: &[(CoreVarId, NodeId)],
    ) -> Result<(Vec<CoreVarId>, Vec<Value>), Stuck> {
        bindings.iter().map(|&(var, value)| Ok((var, self.value(value)?))).collect()
    }

    /// Whether any node has the truth beside it.
    fn any(&mut self, parts: impl IntoIterator<Item = (NodeId, bool)>) -> Result<bool, Stuck> {
        let mut otherwise = Ok(false);
        for (part, wanted) in parts {
            match self.holds(part) {
                Ok(truth) if truth == wanted => return Ok(true),
                Ok(_) => {}
                Err(stuck) => otherwise = Err(stuck),
            }
        }
        otherwise
    }

    /// The consequence of the first arm whose test holds.
    pub fn arm_taken(&mut self, arms: &[(NodeId, NodeId)]) -> Result<Option<NodeId>, Stuck> {
        for &(test, consequence) in arms {
            if self.holds(test)? {
                return Ok(Some(consequence));
            }
        }
        Ok(None)
    }

    /// All values of a sort in ascending order, unless there are too many.
    pub fn values(&mut self, sort: SortId) -> Option<Arc<[Value]>> {
        let list = || self.model.sorts.values(sort, MAX_VALUES).map(Arc::from);
        self.enumerations.entry(sort).or_insert_with(list).clone()
    }

    fn unspecified(&mut self, rule: Option<RuleId>, args: &[Value]) -> Result<Value, Stuck> {
        self.cell(rule.ok_or(Stuck::Unknown)?, self.state, args)
    }

    fn apply(&mut self, rule: RuleId, state: usize, args: &[NodeId]) -> Result<Value, Stuck> {
        let is_plain = self.reads.is_none() && self.model.is_free(rule);
        if is_plain && args.len() <= 1 {
            let arg = args.first().map(|&arg| self.value(arg)).transpose()?;
            return self.world.cell(rule, state, arg.as_slice());
        }
        let base = self.stack.len();
        let pushed = args.iter().try_for_each(|&arg| self.value(arg).map(|v| self.stack.push(v)));
        let result = pushed.and_then(|()| {
            if is_plain {
                return self.world.cell(rule, state, &self.stack[base..]);
            }
            let args = self.stack.split_off(base);
            self.cell(rule, state, &args)
        });
        self.stack.truncate(base);
        result
    }

    pub fn cell(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Result<Value, Stuck> {
        let cell = || Cell { state, rule, args: args.to_vec() };
        let model = self.model;
        let value = match &model.rules[rule].kind {
            RuleKind::Free | RuleKind::Unspecified => self.world.cell(rule, state, args)?,
            RuleKind::Defined { case, recursion: Recursion::None } if self.depth < 2 => {
                self.defined(case, rule, state, args)?
            }
            RuleKind::Defined { case, recursion: Recursion::Finite(group) } => {
                let under_way = self.unfolding.filter(|&(first, _)| first == group[0]);
                let left = under_way.map_or_else(|| model.unfoldings(group), |(_, left)| left);
                let Some(further) = left.checked_sub(1) else {
                    return model.sorts.simplest(model.rules[rule].result).ok_or(Stuck::Unknown);
                };
                let outer = self.unfolding.replace((group[0], further));
                let value = self.memoised((cell(), left), |it| it.defined(case, rule, state, args));
                self.unfolding = outer;
                if under_way.is_some() {
                    return value;
                }
                value?
            }
            RuleKind::Defined { case, .. } => {
                self.memoised((cell(), 0), |this| this.defined(case, rule, state, args))?
            }
            RuleKind::Closure { target } => {
                self.memoised((cell(), 0), |this| this.closure(*target, state, &args[0]))?
            }
        };
        let is_internal = || model.rules[rule].decl.is_none() && model.case_of(rule).is_some();
        if let Some(reads) = self.reads.as_mut().filter(|_| !is_internal()) {
            reads.push((cell(), value.clone()));
        }
        Ok(value)
    }

    fn memoised(
        &mut self,
        cell: (Cell, u64),
        compute: impl FnOnce(&mut Self) -> Result<Value, Stuck>,
    ) -> Result<Value, Stuck> {
        if let Some(value) = self.memo.get(&cell) {
            return Ok(value.clone());
        }
        let value = compute(self)?;
        self.memo.insert(cell, value.clone());
        Ok(value)
    }

    fn defined(
        &mut self,
        case: &Case,
        rule: RuleId,
        state: usize,
        args: &[Value],
    ) -> Result<Value, Stuck> {
        self.spend()?;
        let is_stack_low = || stacker::remaining_stack().is_some_and(|left| left < CALL_STACK);
        if self.depth == MAX_CALL_DEPTH || self.depth > 1 && is_stack_low() {
            // A recursion that branches would otherwise get here once for each branch.
            self.fuel = 0;
            return Err(Stuck::TooLong);
        }
        let outer = std::mem::replace(&mut self.state, state);
        self.depth += 1;
        let value = self.case(case, args);
        self.depth -= 1;
        self.state = outer;
        value?.map_or_else(|| self.world.cell(rule, state, args), Ok)
    }

    /// The value that a case gives the cell at `args`, if it applies there.
    pub fn case(&mut self, case: &Case, args: &[Value]) -> Result<Option<Value>, Stuck> {
        self.with(&case.params, args, |this| {
            this.holds(case.when)?.then(|| this.value(case.value)).transpose()
        })
    }

    /// Binds variables for the length of a call. A recursive call finds them bound already.
    pub fn with<T>(
        &mut self,
        vars: &[CoreVarId],
        values: &[Value],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some((&var, rest)) = vars.split_first() else { return run(self) };
        let outer = self.vars[var].replace(values[0].clone());
        let result = self.with(rest, &values[1..], run);
        self.vars[var] = outer;
        result
    }

    fn closure(&mut self, target: RuleId, state: usize, start: &Value) -> Result<Value, Stuck> {
        let mut reached = std::collections::BTreeSet::new();
        let mut pending = vec![start.clone()];
        while let Some(from) = pending.pop() {
            self.spend()?;
            let step = self.cell(target, state, &[from])?;
            let successors = match &step {
                Value::Variant(0, present) => std::slice::from_ref(&**present),
                other => other.parts(),
            };
            pending.extend(successors.iter().filter(|&to| reached.insert(to.clone())).cloned());
            if reached.len() > MAX_CLOSURE_SIZE {
                return Err(Stuck::Infinite);
            }
        }
        Ok(Value::List(reached.into_iter().collect()))
    }
}

fn compare(comparison: Comparison, a: &Value, b: &Value) -> bool {
    match comparison {
        Comparison::Equal | Comparison::Iff => a == b,
        Comparison::NotEqual => a != b,
        Comparison::Less => a < b,
        Comparison::LessEqual => a <= b,
        Comparison::Greater => a > b,
        Comparison::GreaterEqual => a >= b,
        Comparison::In => b.parts().contains(a),
        Comparison::Subset => a.parts().iter().all(|member| b.parts().contains(member)),
    }
}

pub(crate) fn arithmetic(op: Arithmetic, a: &Number, b: &Number) -> Result<Number, Stuck> {
    match op {
        Arithmetic::Add => Ok(a + b),
        Arithmetic::Subtract => Ok(a - b),
        Arithmetic::Multiply if a.bits() + b.bits() > MAX_NUMBER_BITS => Err(Stuck::TooLong),
        Arithmetic::Multiply => Ok(a * b),
    }
}

fn look_up(kind: Lookup, list: &[Value], key: &Value) -> Option<Value> {
    match kind {
        Lookup::Index => {
            let position = usize::try_from(key.as_number()?.to_i64()?).ok()?;
            list.get(position.checked_sub(1)?).cloned()
        }
        Lookup::Search => {
            list.iter().position(|element| element == key).map(|at| Value::Number((at + 1).into()))
        }
    }
}
