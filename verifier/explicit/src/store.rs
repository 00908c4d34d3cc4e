//! The cells that are known, in the current state and in the one being stepped to.
//!
//! Both states share one table. Whatever differs between them is *touched*, so moving on, or going
//! back, costs only what changed.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use pant_eval::{Stuck, World};
use pant_model::{CoreVarId, Fact, Fold, Model, NodeId, Number, RuleId, Value};
use pant_trace::{Args, Entry, State};
use rustc_hash::FxBuildHasher;

pub const NOW: usize = 0;
pub const NEXT: usize = 1;

#[derive(Clone, Default, PartialEq)]
pub struct Content {
    pub value: Option<Value>,
    /// Whether the log vouches for it. If not it is *hidden*: worked out, guessed or unknown.
    pub is_logged: bool,
}

impl Content {
    pub fn hidden(value: Option<Value>) -> Self {
        Self { value, is_logged: false }
    }
}

#[derive(Clone)]
struct StoredCell {
    contents: [Content; 2],
    is_touched: bool,
}

#[derive(Clone, Default)]
struct StoredRule {
    slots: IndexMap<Args, StoredCell, FxBuildHasher>,
    /// The value of every cell without a slot, on arguments that are in range.
    defaults: [Option<Value>; 2],
    touched: Vec<usize>,
    size: Option<u64>,
    /// How many slots of the next state have a value, and how many are logged.
    known: u64,
    logged: u64,
}

impl StoredRule {
    fn put(&mut self, slot: usize, new: Content) {
        let old = &mut self.slots[slot].contents[NEXT];
        self.known = self.known + u64::from(new.value.is_some()) - u64::from(old.value.is_some());
        self.logged = self.logged + u64::from(new.is_logged) - u64::from(old.is_logged);
        *old = new;
    }
}

/// The sum over a fold's bindings that its value follows from.
#[derive(Clone)]
struct Total {
    kind: Fold,
    numbers: [Option<Number>; 2],
}

#[derive(Clone)]
pub struct Store<'m> {
    model: &'m Model,
    tables: Vec<StoredRule>,
    touched_rules: Vec<RuleId>,
    totals: SecondaryMap<NodeId, Option<Total>>,
    touched_totals: Vec<NodeId>,
    /// Whether the run so far constrains more unspecified values than the tables can list.
    pub(crate) has_unlisted_values: bool,
}

impl<'m> Store<'m> {
    pub fn new(model: &'m Model) -> Self {
        let table = |rule| StoredRule { size: model.cell_count(rule), ..StoredRule::default() };
        Self {
            model,
            tables: model.rules.keys().map(table).collect(),
            touched_rules: Vec::new(),
            totals: SecondaryMap::new(),
            touched_totals: Vec::new(),
            has_unlisted_values: false,
        }
    }

    fn table(&self, rule: RuleId) -> &StoredRule {
        &self.tables[rule.as_u32() as usize]
    }

    fn touch_table(&mut self, rule: RuleId) -> &mut StoredRule {
        if !self.touched_rules.contains(&rule) {
            self.touched_rules.push(rule);
        }
        &mut self.tables[rule.as_u32() as usize]
    }

    fn default(&self, rule: RuleId, state: usize, args: &[Value]) -> Option<Value> {
        let mut sorts = args.iter().zip(self.model.param_sorts(rule));
        let default = self.table(rule).defaults[state].as_ref()?;
        sorts.all(|(arg, sort)| self.model.sorts.in_range(arg, sort)).then(|| default.clone())
    }

    /// Notes that a cell may differ in the next state, and returns its slot.
    pub fn touch(&mut self, rule: RuleId, args: &[Value]) -> usize {
        let slot = self.table(rule).slots.get_index_of(args).unwrap_or_else(|| {
            let contents =
                [NOW, NEXT].map(|state| Content::hidden(self.default(rule, state, args)));
            let table = self.touch_table(rule);
            table.known += u64::from(contents[NEXT].value.is_some());
            table.slots.insert_full(args.into(), StoredCell { contents, is_touched: false }).0
        });
        self.touch_slot(rule, slot);
        slot
    }

    pub fn touch_slot(&mut self, rule: RuleId, slot: usize) {
        let table = self.touch_table(rule);
        if !std::mem::replace(&mut table.slots[slot].is_touched, true) {
            table.touched.push(slot);
        }
    }

    pub fn set(&mut self, rule: RuleId, slot: usize, content: Content) {
        self.touch_slot(rule, slot);
        self.tables[rule.as_u32() as usize].put(slot, content);
    }

    pub fn set_default(&mut self, rule: RuleId, value: Option<Value>) {
        self.touch_table(rule).defaults[NEXT] = value;
    }

    /// Makes the next state say what the entry does. A cell that it hides keeps its value.
    pub fn enter(&mut self, entry: &Entry) {
        if entry.is_whole {
            for rule in self.model.rules.keys() {
                (0..self.slot_count(rule)).for_each(|slot| self.hide(rule, slot));
            }
        }
        for (rule, args, value) in &entry.cells {
            let slot = self.touch(*rule, args);
            match value {
                Some(_) => self.set(*rule, slot, Content { value: value.clone(), is_logged: true }),
                None => self.hide(*rule, slot),
            }
        }
    }

    fn hide(&mut self, rule: RuleId, slot: usize) {
        let Content { value, is_logged } = &self.slot(rule, slot).1[NEXT];
        if *is_logged {
            self.set(rule, slot, Content::hidden(value.clone()));
        }
    }

    /// Makes every hidden cell of a rule unknown in the next state.
    pub fn blank(&mut self, rule: RuleId) {
        self.set_default(rule, None);
        for slot in 0..self.slot_count(rule) {
            if !self.slot(rule, slot).1[NEXT].is_logged {
                self.set(rule, slot, Content::default());
            }
        }
    }

    pub fn commit(&mut self) {
        self.settle(NEXT, NOW);
    }

    pub fn roll_back(&mut self) {
        self.settle(NOW, NEXT);
    }

    fn settle(&mut self, from: usize, to: usize) {
        for rule in self.touched_rules.drain(..) {
            let table = &mut self.tables[rule.as_u32() as usize];
            table.defaults[to] = table.defaults[from].clone();
            while let Some(slot) = table.touched.pop() {
                let content = table.slots[slot].contents[from].clone();
                table.slots[slot].is_touched = false;
                match to {
                    NEXT => table.put(slot, content),
                    _ => table.slots[slot].contents[to] = content,
                }
            }
        }
        for node in self.touched_totals.drain(..) {
            if let Some(Total { numbers, .. }) = &mut self.totals[node] {
                numbers[to] = numbers[from].clone();
            }
        }
    }

    pub fn touched_rules(&self) -> &[RuleId] {
        &self.touched_rules
    }

    pub fn touched(&self, rule: RuleId) -> &[usize] {
        &self.table(rule).touched
    }

    pub fn slot_count(&self, rule: RuleId) -> usize {
        self.table(rule).slots.len()
    }

    pub fn slot(&self, rule: RuleId, slot: usize) -> (&Args, &[Content; 2]) {
        let (args, slot) = self.table(rule).slots.get_index(slot).expect("slots are never removed");
        (args, &slot.contents)
    }

    /// The cells of a rule whose value differs in the next state.
    pub fn changed(&self, rule: RuleId) -> impl Iterator<Item = (&Args, &[Content; 2])> {
        let slots = self.touched(rule).iter().map(move |&slot| self.slot(rule, slot));
        slots.filter(|(_, [now, next])| now.value != next.value)
    }

    pub fn default_changed(&self, rule: RuleId) -> bool {
        self.table(rule).defaults[NOW] != self.table(rule).defaults[NEXT]
    }

    pub fn has_changed(&self, rule: RuleId) -> bool {
        self.changed(rule).next().is_some() || self.default_changed(rule)
    }

    pub fn is_logged(&self, rule: RuleId, state: usize, args: &[Value]) -> bool {
        self.table(rule).slots.get(args).is_some_and(|slot| slot.contents[state].is_logged)
    }

    /// Whether every cell of the rule is logged in the next state.
    pub fn is_all_logged(&self, rule: RuleId) -> bool {
        self.table(rule).size == Some(self.table(rule).logged)
    }

    /// Whether every cell of the rule has a value in the next state.
    pub fn is_all_known(&self, rule: RuleId) -> bool {
        let StoredRule { slots, defaults, size, known, .. } = self.table(rule);
        *size == Some(*known) || (defaults[NEXT].is_some() && *known == slots.len() as u64)
    }

    /// Whether some hidden cell has a value in the next state.
    pub fn has_hidden_values(&self) -> bool {
        self.has_unlisted_values
            || self
                .tables
                .iter()
                .any(|table| table.known > table.logged || table.defaults[NEXT].is_some())
    }

    /// What is known of a state, or only what is logged, as facts about state `at` of a run.
    pub fn facts(&self, state: usize, at: usize, only_logged: bool) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (rule, table) in self.model.rules.keys().zip(&self.tables) {
            facts.extend(table.slots.iter().filter_map(|(args, slot)| {
                let Content { value, is_logged } = &slot.contents[state];
                let value = value.clone().filter(|_| *is_logged || !only_logged)?;
                Some(Fact::Cell { at, rule, args: args.to_vec(), value })
            }));
            if let Some(value) = table.defaults[state].clone().filter(|_| !only_logged) {
                let except = table.slots.keys().map(|args| args.to_vec()).collect();
                facts.push(Fact::OtherCells { at, rule, except, value });
            }
        }
        facts
    }

    pub fn default_of(&self, rule: RuleId, state: usize) -> Option<&Value> {
        self.table(rule).defaults[state].as_ref()
    }

    /// How many cells are listed.
    pub fn size(&self) -> usize {
        self.tables.iter().map(|table| table.slots.len()).sum()
    }

    /// What is known of a state, as data.
    pub fn state(&self, at: usize) -> State {
        let mut state = State::default();
        for (rule, table) in self.model.rules.keys().zip(&self.tables) {
            let mut is_all_known = true;
            for (args, slot) in &table.slots {
                match &slot.contents[at].value {
                    Some(value) => state.set(rule, args, value.clone()),
                    None => is_all_known = false,
                }
            }
            if let Some(value) = table.defaults[at].as_ref().filter(|_| is_all_known) {
                state.set_default(rule, value.clone());
            }
        }
        state
    }

    /// The values that are worth trying, for each variable that has infinitely many.
    pub fn all_candidates(&self) -> BTreeMap<CoreVarId, Vec<Value>> {
        let (values, vars) = (self.touched_arguments(), self.model.nodes.vars.iter());
        let endless = vars.filter(|(_, var)| self.model.sorts.count(var.sort).is_none());
        endless.map(|(var, _)| (var, values.clone())).collect()
    }

    /// What a step breaks, it breaks at the cells that it touches.
    fn touched_arguments(&self) -> Vec<Value> {
        let rules = self.touched_rules.iter();
        let cells =
            rules.flat_map(|&rule| self.touched(rule).iter().map(move |&slot| (rule, slot)));
        let args = cells.flat_map(|(rule, slot)| self.slot(rule, slot).0.iter());
        args.filter(|arg| matches!(arg, Value::Number(_) | Value::Text(_))).cloned().collect()
    }

    pub fn total(&self, node: NodeId, state: usize) -> Option<&Number> {
        self.totals[node].as_ref()?.numbers[state].as_ref()
    }

    pub fn set_total(&mut self, node: NodeId, kind: Fold, number: Option<Number>) {
        self.touched_totals.push(node);
        self.totals[node].get_or_insert(Total { kind, numbers: [None, None] }).numbers[NEXT] =
            number;
    }
}

impl World for Store<'_> {
    fn cell(&mut self, rule: RuleId, state: usize, args: &[Value]) -> Result<Value, Stuck> {
        match self.table(rule).slots.get(args) {
            Some(slot) => slot.contents[state].value.clone(),
            None => self.default(rule, state, args),
        }
        .ok_or(Stuck::Unknown)
    }

    fn candidates(&mut self, _: CoreVarId) -> Vec<Value> {
        self.touched_arguments()
    }

    fn aggregated(&self, node: NodeId, state: usize) -> Option<Value> {
        let Total { kind, numbers } = self.totals[node].as_ref()?;
        let number = numbers[state].as_ref()?;
        Some(match kind {
            Fold::All => Value::Bool(number.is_zero()),
            Fold::Some => Value::Bool(!number.is_zero()),
            _ => Value::Number(number.clone()),
        })
    }
}
