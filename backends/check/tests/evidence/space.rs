//! Every state and transition of a model, found by trying each value of each cell.
//!
//! This uses the evaluator on the statements as written, and nothing of the grounder.

use itertools::Itertools;
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{Action, Model, NodeId, Number, Property, RuleId, RuleKind, Sort, SortId, Value};

use crate::expressions::INTEGERS;

/// The cells of each free rule; `None` where a search has not chosen yet.
pub type WholeState = Vec<Vec<Option<Value>>>;

pub struct Pair<'m> {
    model: &'m Model,
    pub states: [WholeState; 2],
}

impl World for Pair<'_> {
    fn cell(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Result<Value, Stuck> {
        if let RuleKind::Unspecified = self.model.rules[rule].kind {
            assert_eq!(
                self.model.rules[rule].result,
                SortId::BOOL,
                "only a goal's `cond` may be unspecified"
            );
            return Ok(Value::Bool(false));
        }
        let index = args.iter().zip(self.model.param_sorts(rule)).fold(0, |index, (arg, sort)| {
            let Value::Element(element) = arg else { panic!("a free rule takes only elements") };
            index * self.model.sorts.count(sort).unwrap() as usize + *element as usize
        });
        self.states[state][rule.as_u32() as usize][index].clone().ok_or(Stuck::Unknown)
    }
}

pub struct Space<'m> {
    model: &'m Model,
    evaluator: Evaluator<'m, Pair<'m>>,
    /// The values that each rule's cells may take, in range or not.
    values: Vec<Vec<Value>>,
}

/// A rule to choose cells for, and the propositions that those choices can falsify.
type CellChoice = (RuleId, Vec<NodeId>);

/// Every value that a generated specification can give a cell or an argument.
pub fn universe(model: &Model, sort: SortId) -> Vec<Value> {
    match model.sorts[sort] {
        Sort::Int { .. } => {
            (INTEGERS.0..=INTEGERS.1).map(|number| Value::Number(number.into())).collect()
        }
        Sort::Real => (0..=6i64)
            .filter_map(|quarters| Number::from(quarters).divide(&4i64.into()))
            .map(Value::Number)
            .collect(),
        Sort::String => ["a", "b", "ab", "bb"].map(Value::text).into(),
        Sort::Sequence(element) => {
            let elements = universe(model, element);
            let lists = (0..=elements.len()).flat_map(|length| {
                vec![elements.clone(); length].into_iter().multi_cartesian_product()
            });
            lists.map(|list| Value::List(list.into())).collect()
        }
        Sort::Set(element) if model.sorts.count(element).is_none() => (0..=3i64)
            .map(|member| Value::Number(member.into()))
            .powerset()
            .map(Value::set)
            .collect(),
        _ => model.sorts.values(sort, 1000).unwrap(),
    }
}

/// The one generated definition with infinitely many cells is always in range.
pub fn defined_properties(model: &Model) -> impl Iterator<Item = Property> {
    model.defined_properties().filter(|it| it.rule().and_then(|it| model.cell_count(it)).is_some())
}

impl<'m> Space<'m> {
    pub fn new(model: &'m Model) -> Self {
        let cells = |rule| {
            model.param_sorts(rule).map(|sort| model.sorts.count(sort).unwrap() as usize).product()
        };
        let blank: WholeState = model
            .rules
            .keys()
            .map(|rule| vec![None; if model.is_free(rule) { cells(rule) } else { 0 }])
            .collect();
        let values = model.rules.iter().map(|(rule, info)| {
            if model.is_free(rule) { universe(model, info.result) } else { Vec::new() }
        });
        Self {
            model,
            evaluator: Evaluator::new(model, Pair { model, states: [blank.clone(), blank] }),
            values: values.collect(),
        }
    }

    /// Moves to a state, and a next one if there is one.
    pub fn enter(&mut self, state: &WholeState, next: Option<&WholeState>) {
        self.evaluator.world.states[0].clone_from(state);
        next.into_iter().for_each(|next| self.evaluator.world.states[1].clone_from(next));
        self.evaluator.forget();
    }

    pub fn holds(&mut self, node: NodeId, at: usize) -> bool {
        self.evaluator.at(at).holds(node).expect("a generated proposition can be computed")
    }

    pub fn all(&mut self, nodes: impl IntoIterator<Item = NodeId>, at: usize) -> bool {
        nodes.into_iter().all(|node| self.holds(node, at))
    }

    /// The states in range that satisfy the propositions.
    pub fn states(&mut self, nodes: &[NodeId]) -> Vec<WholeState> {
        let free = self.model.rules.keys().filter(|&rule| self.model.is_free(rule));
        let choices = self.choices(free, nodes);
        self.solutions(0, &choices, nodes, &[])
    }

    /// Each way to give the action arguments that satisfy its guards in the current state.
    pub fn arguments(&mut self, action: &Action) -> Vec<Vec<Value>> {
        let sorts = action.params.iter().map(|&param| self.model.nodes.vars[param].sort);
        let values = sorts.map(|sort| {
            universe(self.model, sort)
                .into_iter()
                .filter(|value| self.model.sorts.in_range(value, sort))
                .collect_vec()
        });
        let all = values.collect_vec().into_iter().multi_cartesian_product();
        all.filter(|args| {
            self.bind(action, args);
            self.all(action.pre.iter().map(|pre| pre.node), 0)
        })
        .collect()
    }

    pub fn bind(&mut self, action: &Action, args: &[Value]) {
        self.evaluator.bind(&action.params, args);
    }

    /// A function that gives the successors of the current state by the action, as it is bound.
    pub fn stepper<'a>(
        &self,
        action: &'a Action,
    ) -> impl Fn(&mut Self) -> Vec<WholeState> + use<'a, 'm> {
        let nodes = action
            .post
            .iter()
            .map(|post| post.node)
            .chain(action.kept_ranges.iter().map(|kept| kept.node))
            .collect_vec();
        let choices = self.choices(
            action.changes.iter().copied().filter(|&rule| self.model.is_free(rule)).sorted(),
            &nodes,
        );
        move |this| {
            let [now, next] = &mut this.evaluator.world.states;
            next.clone_from(now);
            this.solutions(1, &choices, &nodes, &action.assigns)
        }
    }

    fn choices(&self, rules: impl Iterator<Item = RuleId>, nodes: &[NodeId]) -> Vec<CellChoice> {
        let reads = nodes.iter().map(|&node| (node, self.model.reads([node]))).collect_vec();
        rules
            .map(|rule| {
                (
                    rule,
                    reads
                        .iter()
                        .filter(|(_, reads)| reads.contains(&rule))
                        .map(|&(node, _)| node)
                        .collect(),
                )
            })
            .collect()
    }

    fn solutions(
        &mut self,
        at: usize,
        choices: &[CellChoice],
        nodes: &[NodeId],
        unranged: &[RuleId],
    ) -> Vec<WholeState> {
        let mut cells = Vec::new();
        for choice in choices {
            let own = &mut self.evaluator.world.states[at][choice.0.as_u32() as usize];
            own.fill(None);
            cells.extend((0..own.len()).map(|index| (choice, index)));
        }
        let mut found = Vec::new();
        self.search(at, &cells, (nodes, unranged), &mut found);
        found
    }

    fn search(
        &mut self,
        at: usize,
        cells: &[(&CellChoice, usize)],
        goal: (&[NodeId], &[RuleId]),
        found: &mut Vec<WholeState>,
    ) {
        let Some((&((rule, tests), index), rest)) = cells.split_first() else {
            self.evaluator.forget();
            return found.extend(
                self.all(goal.0.iter().copied(), 0)
                    .then(|| self.evaluator.world.states[at].clone()),
            );
        };
        let row = rule.as_u32() as usize;
        for value in self.values[row].clone() {
            if goal.1.contains(rule)
                || self.model.sorts.in_range(&value, self.model.rules[*rule].result)
            {
                self.evaluator.world.states[at][row][index] = Some(value);
                self.evaluator.forget();
                if tests.iter().all(|&test| self.evaluator.at(0).holds(test) != Ok(false)) {
                    self.search(at, rest, goal, found);
                }
            }
        }
        self.evaluator.world.states[at][row][index] = None;
    }
}
