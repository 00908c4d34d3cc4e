//! Points out the cells that changed only because the action says nothing about them.

use itertools::Itertools;
use pant_eval::Cell;
use pant_model::{ActionId, Node, Rule, RuleId, Value};

use super::Explainer;
use crate::Blame;

impl Explainer<'_> {
    /// Notes each rule in `blame` that the step from `at` changed without constraining it.
    pub(super) fn frame_notes(&mut self, at: usize, blame: &Blame) {
        let Some(action) = self.action(at) else { return };
        let declared = &self.model.actions[action];
        self.enter(at);
        let (_, mentioned) = self
            .replay
            .recording(|replay| declared.post.iter().for_each(|post| _ = replay.holds(post.node)));
        let mut noted = Vec::new();
        for (cell, value) in
            blame.reads.iter().filter(|(cell, _)| cell.state > at && self.model.is_free(cell.rule))
        {
            let cell = Cell { state: at + 1, ..cell.clone() };
            let changed = self.value(&cell, at).is_some_and(|old| old != *value)
                && self.value(&cell, at + 1).as_ref() == Some(value);
            if changed
                && !noted.contains(&cell.rule)
                && !self.is_constrained(action, at, &cell, &mentioned)
            {
                noted.push(cell.rule);
                let name = self.namer.cell(cell.rule, true, &cell.args);
                self.line(format!(
                    "Action '{}' leaves {name} unconstrained. If it should not change, add:",
                    declared.label
                ));
                self.line(format!("  {}.", self.frame_condition(action, cell.rule)));
            }
        }
    }

    fn is_constrained(
        &mut self,
        action: ActionId,
        at: usize,
        cell: &Cell,
        mentioned: &[(Cell, Value)],
    ) -> bool {
        let mut cases =
            self.model.actions[action].solved.cases.get(&cell.rule).into_iter().flatten();
        self.enter(at);
        mentioned.iter().any(|(own, _)| own == cell)
            || cases.any(|case| self.replay.case(case, &cell.args) != Ok(None))
    }

    /// That the rule is unchanged, except on the arguments at which the action's body primes it.
    fn frame_condition(&self, action: ActionId, rule: RuleId) -> String {
        let (nodes, declared) = (&self.model.nodes, &self.model.actions[action]);
        let Rule { name, params, .. } = &self.model.rules[rule];
        let mut written = Vec::new();
        for post in &declared.post {
            nodes.walk(post.node, |node| match node {
                Node::Apply { rule: own, next: true, args } if *own == rule => {
                    written.push(args.clone())
                }
                _ => {}
            });
        }
        let is_taken = |name: &str| {
            declared.params.iter().any(|&param| nodes.vars[param].name == name)
                || self.model.rules.values().any(|rule| rule.name == name)
        };
        let names = params.iter().map(|&param| {
            let base = nodes.vars[param].name.trim_end_matches(['?', '!']);
            let numbered = (2..).map(|number| format!("{base}{number}"));
            std::iter::once(base.to_owned())
                .chain(numbered)
                .find(|name| !is_taken(name))
                .unwrap_or_default()
        });
        let names = names.collect_vec();
        let exceptions = written.iter().filter_map(|args| {
            let fixed = names
                .iter()
                .zip(args)
                .filter(|&(_, &arg)| !nodes.mentions(arg, |var| !declared.params.contains(&var)));
            let differs = fixed.filter_map(|(name, &arg)| {
                Some(format!(
                    "{name} ~= {}",
                    pant_ir::print::source_operand(self.program, nodes.origin(arg)?)
                ))
            });
            match &differs.collect_vec()[..] {
                [] => None,
                [only] => Some(only.clone()),
                several => Some(format!("({})", several.join(" or "))),
            }
        });
        let exceptions = exceptions.sorted().dedup().collect_vec();
        if exceptions.is_empty() {
            return format!("{name}' = {name}");
        }
        let binders = names
            .iter()
            .zip(self.model.param_sorts(rule))
            .map(|(name, sort)| format!("{name}: {}", self.model.sorts.text(sort)));
        let args = names.join(" ");
        format!("all {} | {name}' {args} = {name} {args}", binders.chain(exceptions).join(", "))
    }
}
