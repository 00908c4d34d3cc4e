//! A step as a record, from which it can be shown or taken again.

use pant_model::{RuleId, RuleKind, Value};
use pant_trace::{Call, Entry};

use super::Machine;
use crate::store::{Content, NEXT, Store};

#[derive(Clone)]
pub struct RecordedStep {
    /// The call, unless it led to a first state, and the cells that changed.
    pub entry: Entry,
    /// The rules whose default changed, each with the new one.
    pub defaults: Vec<(RuleId, Option<Value>)>,
}

impl RecordedStep {
    /// Makes the store's next state what it was when this was recorded.
    pub fn apply(&self, store: &mut Store<'_>) {
        self.defaults.iter().for_each(|(rule, value)| store.set_default(*rule, value.clone()));
        for (rule, args, value) in &self.entry.cells {
            let slot = store.touch(*rule, args);
            store.set(*rule, slot, Content::hidden(value.clone()));
        }
    }
}

impl<'m> Machine<'m> {
    /// How the next state differs from the current one.
    pub fn record(&self, call: Option<Call>) -> RecordedStep {
        let (model, store) = (self.plan.model, self.store());
        let rules = store.touched_rules().iter().copied().filter(|&rule| model.is_free(rule));
        let cells = rules.clone().flat_map(|rule| {
            let changed = store.changed(rule);
            changed.map(move |(args, [_, next])| (rule, args.clone(), next.value.clone()))
        });
        let defaults = rules.filter(|&rule| store.default_changed(rule));
        RecordedStep {
            entry: Entry {
                calls: Vec::from_iter(call),
                cells: cells.collect(),
                ..Entry::default()
            },
            defaults: defaults.map(|rule| (rule, store.default_of(rule, NEXT).cloned())).collect(),
        }
    }

    /// Takes a recorded step from the current state, which may be another than it was made in.
    /// A cell that the action leaves free gets its recorded value. Unless computing shows that to
    /// be a step of the action, nothing changes and the answer is false.
    pub fn retake(&mut self, RecordedStep { entry, .. }: &RecordedStep) -> bool {
        let (model, [call]) = (self.plan.model, &entry.calls[..]) else { return false };
        let args: Vec<_> = call.args.iter().flatten().cloned().collect();
        let mut judgement = self.permits(call.action, &args);
        if !judgement.passes() {
            return false;
        }
        for (rule, args, value) in &entry.cells {
            // Only an assignment may take a cell out of range, and that is computed afresh.
            let in_range = |it: &&Value| model.sorts.in_range(it, model.rules[*rule].result);
            if let Some(value) = value.as_ref().filter(in_range) {
                let slot = self.store_mut().touch(*rule, args);
                self.store_mut().set(*rule, slot, Content::hidden(Some(value.clone())));
            }
        }
        let generator = self.generator.take();
        self.take(call.action, &mut judgement);
        self.generator = generator;
        if !judgement.passes() {
            self.store_mut().roll_back();
        }
        judgement.passes()
    }

    /// Gives an earlier store of this run the unspecified values that have been chosen since.
    pub fn share_unspecified(&self, earlier: &mut Store<'m>) {
        let rules = self.plan.model.rules.iter();
        for (rule, _) in rules.filter(|(_, it)| matches!(it.kind, RuleKind::Unspecified)) {
            for slot in 0..self.store().slot_count(rule) {
                let (args, [_, next]) = self.store().slot(rule, slot);
                let own = earlier.touch(rule, args);
                earlier.set(rule, own, next.clone());
            }
        }
    }
}
