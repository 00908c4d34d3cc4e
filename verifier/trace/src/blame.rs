//! Narrows a false proposition down to the instance and the conjunct that are false, and says why.

use itertools::Itertools;
use pant_eval::{Cell, Evaluator, World};
use pant_model::{Comparison, CoreBinder, CoreVarId, Fold, Node, NodeId, RuleId, Value};

use crate::printer::{NodePrinter, Tightness};

#[derive(Clone, Debug, Default)]
pub struct Blame {
    /// The instance, as `a = Account_0`.
    bindings: Vec<String>,
    /// The part that is false, as it was written.
    claim: Option<String>,
    /// What is so instead, as `oil = 6`.
    facts: Vec<String>,
    /// The cells that make it false.
    pub reads: Vec<(Cell, Value)>,
}

impl Blame {
    /// Explains why `node` is false in the evaluator's current state.
    pub fn of<W: World>(
        node: NodeId,
        evaluator: &mut Evaluator<'_, W>,
        printer: NodePrinter<'_>,
    ) -> Self {
        let mut blamer = Blamer {
            printer,
            antecedents: Vec::new(),
            conditions: Vec::new(),
            shown: Vec::new(),
            enclosing: None,
            blame: Self::default(),
        };
        blamer.descend(evaluator, node);
        let Self { bindings, claim, facts, reads } = blamer.blame;
        let facts = facts.into_iter().unique().filter(|fact| !bindings.contains(fact)).collect();
        Self { bindings, claim, facts, reads: reads.into_iter().unique().collect() }
    }

    /// `Fails for a = Account_0: balance a >= 0, but balance a = -1`
    pub fn conclusion(&self) -> String {
        let start = match &self.bindings[..] {
            [] => "Fails as".into(),
            bindings => format!("Fails for {}:", bindings.join(", ")),
        };
        match (&self.claim, self.facts.join(" and ")) {
            (Some(claim), facts) if facts.is_empty() => format!("{start} {claim}"),
            (Some(claim), facts) => format!("{start} {claim}, but {facts}"),
            (None, facts) if facts.is_empty() => format!("{start} it cannot hold in any state"),
            (None, facts) => format!("{start} {facts}"),
        }
    }
}

struct Blamer<'a> {
    printer: NodePrinter<'a>,
    antecedents: Vec<NodeId>,
    /// The filters and the tests of a `cond` that lead to the part in hand.
    conditions: Vec<NodeId>,
    /// The variables whose values are among the bindings.
    shown: Vec<CoreVarId>,
    /// The innermost part so far that the user wrote.
    enclosing: Option<NodeId>,
    blame: Blame,
}

impl Blamer<'_> {
    fn descend<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        let nodes = &evaluator.model.nodes;
        if nodes.origin(node).is_some() && !matches!(nodes[node], Node::Constant(_)) {
            self.enclosing = Some(node);
        }
        match nodes[node] {
            Node::And(ref parts) => {
                if let Some(&part) = parts.iter().find(|&&it| evaluator.holds(it) == Ok(false)) {
                    return self.descend(evaluator, part);
                }
            }
            Node::Implies(antecedent, consequent) => {
                self.note_reads(evaluator, antecedent);
                self.antecedents.push(antecedent);
                return self.descend(evaluator, consequent);
            }
            Node::Cond { ref arms, .. } => {
                if let (Ok(Some(taken)), reads) = evaluator.recording(|it| it.arm_taken(arms)) {
                    self.blame.reads.extend(reads);
                    let tried = arms.iter().take_while_inclusive(|arm| arm.1 != taken);
                    self.conditions.extend(tried.map(|arm| arm.0));
                    return self.descend(evaluator, taken);
                }
            }
            Node::Fold { kind: Fold::All, ref binders, body } => {
                let found = evaluator.at_decisive((Fold::All, body), binders, |evaluator| {
                    for &binder in binders {
                        binder.var().into_iter().for_each(|var| self.bind(evaluator, var));
                        binder.node().into_iter().for_each(|it| self.note_reads(evaluator, it));
                        if let CoreBinder::Filter(test) = binder {
                            self.conditions.push(test);
                        }
                    }
                    self.descend(evaluator, body);
                });
                if found {
                    return;
                }
            }
            Node::Let { ref bindings, body } => {
                let (computed, reads) = evaluator.recording(|it| it.let_values(bindings));
                if let Ok((vars, values)) = computed {
                    self.blame.reads.extend(reads);
                    return evaluator.with(&vars, &values, |it| self.descend(it, body));
                }
            }
            _ => {}
        }
        self.note_reads(evaluator, node);
        self.conclude(evaluator, node);
    }

    fn bind<W: World>(&mut self, evaluator: &Evaluator<'_, W>, var: CoreVarId) {
        let binding = evaluator.bound(var).map(|value| self.printer.namer.binding(var, value));
        self.blame.bindings.extend(binding);
        self.shown.push(var);
    }

    fn note_reads<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        self.blame.reads.extend(evaluator.recording(|it| it.value(node)).1);
    }

    /// Words a false part that cannot be narrowed further.
    fn conclude<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        let (model, printer) = (evaluator.model, self.printer);
        if let Some(rule) = self.recursion_ended_by(node) {
            let params = model.rules[rule].params.iter().map(|&it| &model.nodes.vars[it].name);
            let call = [&model.rules[rule].name].into_iter().chain(params).join(" ");
            self.blame.claim = Some(format!("{call} needs a value"));
            return self.blame.facts.push("its recursion never ends".into());
        }
        // A bare `false` says nothing, so what leads to it is shown.
        let is_bare = matches!(model.nodes[node], Node::Constant(_));
        let antecedents = self.antecedents.iter().map(|&it| (it, Tightness::Or));
        let least =
            if self.antecedents.is_empty() { Tightness::Quantifier } else { Tightness::Implies };
        let parts = antecedents.chain([(node, least)]);
        let parts = parts.map(|(part, least)| Some(printer.written(part)?.within(least)));
        let own = parts.collect::<Option<Vec<_>>>().filter(|_| !is_bare).map(|it| it.join(" -> "));
        self.blame.claim = own.or_else(|| printer.text(self.enclosing?));
        let conditions = self.conditions.iter().filter(|_| is_bare);
        for part in conditions.chain(&self.antecedents).copied().chain([node]).collect_vec() {
            self.account_for(evaluator, part);
        }
    }

    /// The rule of which `node` says that a call ends.
    fn recursion_ended_by(&self, node: NodeId) -> Option<RuleId> {
        let model = self.printer.namer.model;
        let says = |all| {
            all == node || matches!(model.nodes[all], Node::Fold { body, .. } if body == node)
        };
        model.rules.keys().find(|&rule| model.rules[rule].termination.is_some_and(says))
    }

    /// Notes the values that give a proposition the truth that it has.
    fn account_for<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        let (nodes, Ok(truth)) = (&evaluator.model.nodes, evaluator.holds(node)) else { return };
        // One operand with the truth beside it decides the whole. Failing that, it takes them all.
        let operands = match nodes[node] {
            Node::And(ref parts) => parts.iter().map(|&part| (part, false)).collect(),
            Node::Or(ref parts) => parts.iter().map(|&part| (part, true)).collect(),
            Node::Implies(a, b) => vec![(a, false), (b, true)],
            Node::Not(a) => return self.account_for(evaluator, a),
            Node::Compare(Comparison::Iff, a, b) => {
                return [a, b].into_iter().for_each(|side| self.account_for(evaluator, side));
            }
            Node::Compare(op, a, b) => {
                return match self.difference(evaluator, op, [a, b]) {
                    Some(fact) => self.blame.facts.push(fact),
                    None => [a, b].into_iter().for_each(|side| self.note_value(evaluator, side)),
                };
            }
            Node::InRange(value, _) => return self.note_value(evaluator, value),
            Node::Fold { kind: kind @ (Fold::All | Fold::Some), ref binders, body } => {
                return self.account_for_quantifier(evaluator, (kind, body), binders, truth);
            }
            _ => return self.note_value(evaluator, node),
        };
        match operands.iter().find(|&&(part, decisive)| evaluator.holds(part) == Ok(decisive)) {
            Some(&(part, _)) => self.account_for(evaluator, part),
            None => operands.into_iter().for_each(|(part, _)| self.account_for(evaluator, part)),
        }
    }

    fn account_for_quantifier<W: World>(
        &mut self,
        evaluator: &mut Evaluator<'_, W>,
        (kind, body): (Fold, NodeId),
        binders: &[CoreBinder],
        truth: bool,
    ) {
        let (namer, vars) = (self.printer.namer, binders.iter().filter_map(|it| it.var()));
        let names = vars.clone().map(|var| &namer.model.nodes.vars[var].name).join(", ");
        if truth == (kind == Fold::Some) {
            evaluator.at_decisive((kind, body), binders, |evaluator| {
                let first = self.blame.facts.len();
                self.shown.extend(vars.clone());
                self.account_for(evaluator, body);
                let facts = self.blame.facts.drain(first..).join(" and ");
                let each =
                    vars.clone().filter_map(|it| Some(namer.binding(it, evaluator.bound(it)?)));
                let parts = [facts, each.collect_vec().join(", ")];
                let fact = parts.iter().filter(|it| !it.is_empty()).join(" for ");
                self.blame.facts.extend((!fact.is_empty()).then_some(fact));
            });
        } else if !names.is_empty() {
            let words = if truth { "it holds for every" } else { "there is no such" };
            self.blame.facts.push(format!("{words} {names}"));
        }
    }

    /// A member that tells two sets apart, if the comparison turns on one.
    fn difference<W: World>(
        &self,
        evaluator: &mut Evaluator<'_, W>,
        op: Comparison,
        [a, b]: [NodeId; 2],
    ) -> Option<String> {
        let model = evaluator.model;
        let directions: &[_] = match op {
            Comparison::Subset => &[(a, b)],
            Comparison::Equal | Comparison::NotEqual => &[(a, b), (b, a)],
            _ => &[],
        };
        directions.iter().find_map(|&(has, lacks)| {
            let sort = model.nodes.sort(has);
            let (Ok(Value::List(own)), Ok(Value::List(other))) =
                (evaluator.value(has), evaluator.value(lacks))
            else {
                return None;
            };
            if op != Comparison::Subset && model.sorts.is_sequence(sort) {
                return None;
            }
            let member = own.iter().find(|member| !other.contains(member))?;
            let member = self.printer.namer.value(member, model.sorts.element(sort));
            let [has, lacks] =
                [has, lacks].map(|it| Some(self.printer.written(it)?.within(Tightness::Sum)));
            Some(format!("{member} is in {} and not in {}", has?, lacks?))
        })
    }

    /// Notes `oil = 6`, unless the text already tells the value.
    fn note_value<W: World>(&mut self, evaluator: &mut Evaluator<'_, W>, node: NodeId) {
        let nodes = &evaluator.model.nodes;
        let is_plain = match nodes[node] {
            Node::Var(var) => self.shown.contains(&var),
            Node::Constant(_) => true,
            _ => false,
        };
        let (false, Ok(value)) = (is_plain, evaluator.value(node)) else { return };
        let value = self.printer.namer.value(&value, nodes.sort(node));
        let text = self.printer.written(node).map(|it| it.within(Tightness::Sum));
        self.blame.facts.extend(text.filter(|it| *it != value).map(|it| format!("{it} = {value}")));
    }
}
