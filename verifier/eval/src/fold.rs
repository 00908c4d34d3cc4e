//! Quantifiers, comprehensions and aggregates.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use pant_model::{
    Arithmetic, CoreBinder, CoreVarId, Fold, Node, NodeId, Number, Sort, SortId, Value,
};

use crate::evaluator::{FUEL, MAX_VALUES, arithmetic};
use crate::{Evaluator, Limits, Narrowing, Stuck, World};

/// How far an integer variable is followed from its only bound.
const SCAN: i64 = 24;

/// Called for each binding. It is told whether all that came before were evaluated.
type Visit<'a, E> = &'a mut dyn FnMut(&mut E, bool) -> Result<ControlFlow<()>, Stuck>;

/// The values to give a variable, in ascending order as far as they are complete.
struct Range {
    values: Arc<[Value]>,
    coverage: Coverage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Coverage {
    Complete,
    /// The least values of an endless range.
    Prefix,
    Sample,
}

impl<W: World> Evaluator<'_, W> {
    pub(crate) fn fold(
        &mut self,
        kind: Fold,
        binders: &[CoreBinder],
        body: NodeId,
        sort: SortId,
    ) -> Result<Value, Stuck> {
        let mut total = |op, mut total: Number| {
            self.bindings(kind, binders, body, &mut |this, _| {
                total = arithmetic(op, &total, &this.number(body)?)?;
                Ok(Continue(()))
            })?;
            Ok(Value::Number(total))
        };
        match kind {
            Fold::Sum => total(Arithmetic::Add, Number::ZERO),
            Fold::Product => total(Arithmetic::Multiply, Number::ONE),
            Fold::All | Fold::Some => {
                let decisive = kind == Fold::Some;
                let found = self.bindings(kind, binders, body, &mut |this, _| {
                    Ok(if this.holds(body)? == decisive { Break(()) } else { Continue(()) })
                })?;
                Ok(Value::Bool(found == decisive))
            }
            Fold::Each => {
                let mut elements = Vec::new();
                self.bindings(kind, binders, body, &mut |this, _| {
                    elements.push(this.value(body)?);
                    Ok(Continue(()))
                })?;
                let ordered = self.model.sorts.is_sequence(sort);
                Ok(if ordered { Value::List(elements.into()) } else { Value::set(elements) })
            }
            Fold::Extremum { least, empty } => {
                let first_is_least = least
                    && matches!((binders[0], &self.model.nodes[body]), (CoreBinder::Over(a), Node::Var(b)) if a == *b);
                let mut best: Option<Value> = None;
                self.bindings(kind, binders, body, &mut |this, none_missed| {
                    let value = this.value(body)?;
                    if best.as_ref().is_none_or(|best| (value < *best) == least) {
                        best = Some(value);
                    }
                    Ok(if first_is_least && none_missed { Break(()) } else { Continue(()) })
                })?;
                best.map_or_else(|| self.cell(empty, self.state, &[]), Ok)
            }
        }
    }

    /// Visits every binding that passes the filters. One that is missed makes the whole stuck.
    pub fn each_binding(
        &mut self,
        (kind, body): (Fold, NodeId),
        binders: &[CoreBinder],
        mut visit: impl FnMut(&mut Self) -> Result<(), Stuck>,
    ) -> Result<(), Stuck> {
        self.bindings(kind, binders, body, &mut |this, _| visit(this).map(Continue)).map(drop)
    }

    /// Visits the first binding that decides an `all` or a `some`, and says whether there is one.
    pub fn at_decisive(
        &mut self,
        (kind, body): (Fold, NodeId),
        binders: &[CoreBinder],
        mut visit: impl FnMut(&mut Self),
    ) -> bool {
        let found = self.bindings(kind, binders, body, &mut |this, _| {
            if this.holds(body)? != (kind == Fold::Some) {
                return Ok(Continue(()));
            }
            visit(this);
            Ok(Break(()))
        });
        found == Ok(true)
    }

    /// Visits each binding that passes the filters, and says whether `visit` broke off.
    /// Unless it did, a binding that was missed or got stuck makes the whole stuck.
    fn bindings(
        &mut self,
        kind: Fold,
        binders: &[CoreBinder],
        body: NodeId,
        visit: Visit<'_, Self>,
    ) -> Result<bool, Stuck> {
        // The product is dearer than most folds, so it is only taken where it may be large.
        if binders.len() > 2 && self.model.combinations(binders) > FUEL {
            return Err(Stuck::TooLong);
        }
        let mut stuck = None;
        match self.bind_from((kind, body), binders, &mut stuck, visit) {
            Break(()) if stuck != Some(Stuck::TooLong) => Ok(true),
            _ => stuck.map_or(Ok(false), Err),
        }
    }

    fn bind_from(
        &mut self,
        fold: (Fold, NodeId),
        binders: &[CoreBinder],
        stuck: &mut Option<Stuck>,
        visit: Visit<'_, Self>,
    ) -> ControlFlow<()> {
        let step = match binders.split_first() {
            None => visit(self, stuck.is_none()),
            Some((&(CoreBinder::Filter(test) | CoreBinder::Guard(test)), rest)) => {
                self.holds(test).map(|passes| {
                    if passes { self.bind_from(fold, rest, stuck, visit) } else { Continue(()) }
                })
            }
            Some((&(CoreBinder::Over(var) | CoreBinder::In(var, _)), rest)) => {
                self.range(fold, binders).and_then(|range| {
                    if range.coverage == Coverage::Sample {
                        stuck.get_or_insert(Stuck::Infinite);
                    }
                    let outer = self.vars[var].take();
                    let flow = range.values.iter().try_for_each(|value| {
                        if let Err(spent) = self.spend() {
                            *stuck = Some(spent);
                            return Break(());
                        }
                        self.vars[var] = Some(value.clone());
                        self.bind_from(fold, rest, stuck, visit)
                    });
                    self.vars[var] = outer;
                    let cut_short = flow.is_continue() && range.coverage == Coverage::Prefix;
                    if cut_short { Err(Stuck::Infinite) } else { Ok(flow) }
                })
            }
        };
        step.unwrap_or_else(|reason| {
            stuck.get_or_insert(reason);
            Continue(())
        })
    }

    /// The range of the variable that `binders` starts with.
    fn range(
        &mut self,
        (kind, body): (Fold, NodeId),
        binders: &[CoreBinder],
    ) -> Result<Range, Stuck> {
        let complete = |values| Ok(Range { values, coverage: Coverage::Complete });
        let var = match binders[0] {
            CoreBinder::Over(var) => var,
            CoreBinder::In(_, list) => match self.value(list)? {
                Value::List(elements) => return complete(elements),
                _ => return Err(Stuck::Unknown),
            },
            CoreBinder::Filter(_) | CoreBinder::Guard(_) => return Err(Stuck::Unknown),
        };
        let nodes = &self.model.nodes;
        let sort = nodes.vars[var].sort;
        if let Some(values) = self.values(sort) {
            return complete(values);
        }

        Ok(match self.limits(&Narrowing::new(nodes, var, (kind, body), binders)) {
            Some(limits) => self.within(var, limits),
            None => Range { values: Arc::default(), coverage: Coverage::Complete },
        })
    }

    fn within(&mut self, var: CoreVarId, limits: Limits) -> Range {
        let sorts = &self.model.sorts;
        let sort = self.model.nodes.vars[var].sort;
        let is_integer = matches!(sorts[sort], Sort::Int { .. });
        let run = |from: &Number, count: i64| -> Vec<_> {
            (0..count).map(|offset| Value::Number(from + &offset.into())).collect()
        };
        let width =
            limits.least.as_ref().zip(limits.most.as_ref()).map(|(least, most)| most - least);
        let width = width.filter(|width| *width < Number::from(MAX_VALUES as usize));
        let (mut values, coverage) = match (limits.among, limits.least, limits.most, width) {
            (Some(among), ..) => (Value::set(among).parts().to_vec(), Coverage::Complete),
            (_, Some(least), _, Some(width)) if is_integer => {
                (run(&least, width.to_i64().map_or(0, |width| width + 1)), Coverage::Complete)
            }
            (_, least, most, _) => {
                let mut tried = self.world.candidates(var);
                let from = least.clone().or(most.map(|most| &most - &(SCAN - 1).into()));
                match from.filter(|_| is_integer) {
                    Some(from) if tried.is_empty() && least.is_some() => {
                        (run(&from, SCAN), Coverage::Prefix)
                    }
                    from => {
                        tried.extend(from.map_or_else(Vec::new, |from| run(&from, 2)));
                        tried.extend(sorts.simplest(sort));
                        (tried, Coverage::Sample)
                    }
                }
            }
        };
        values.retain(|value| sorts.contains(sort, value));
        Range { values: values.into(), coverage }
    }
}
