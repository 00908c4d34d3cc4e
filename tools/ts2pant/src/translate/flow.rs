//! Locals, the conditions that lead to a point, and how branches part and meet.

use std::mem;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Fallible, JsType, JsValue, PantTerm, SourceFile, Span, Translator, aliasing};

/// Conditions, each of which makes sense once those before it hold.
pub type PathCondition<'a> = Vec<PantTerm<'a>>;

#[derive(Clone, Default)]
pub struct PathState<'a> {
    pub slots: Vec<LocalSlot<'a>>,
    pub path: PathCondition<'a>,
    /// Whether every run has left before this point.
    pub is_dead: bool,
}

#[derive(Clone, PartialEq)]
pub struct LocalSlot<'a> {
    pub name: &'a str,
    pub declared_at: Span,
    pub value: JsValue<'a>,
    pub origin: aliasing::Origin,
}

/// One call, and the states in which it was left early.
pub struct CallFrame<'a> {
    pub file: SourceFile<'a>,
    /// The first slot that is in scope.
    pub base: usize,
    pub generics: Vec<(&'a str, JsType<'a>)>,
    pub returns: Vec<(PathState<'a>, JsValue<'a>)>,
    pub breaks: Vec<PathState<'a>>,
    pub continues: Vec<PathState<'a>>,
}

impl<'a> CallFrame<'a> {
    pub fn new(file: SourceFile<'a>, base: usize) -> Self {
        Self {
            file,
            base,
            generics: Vec::new(),
            returns: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
        }
    }
}

/// Whether conditions plainly decide another.
fn decided<'a>(known: &[PantTerm<'a>], test: PantTerm<'a>) -> Option<bool> {
    decided_by(|it| known.contains(it), test)
}

fn decided_by<'a>(is_known: impl Fn(&PantTerm<'a>) -> bool, test: PantTerm<'a>) -> Option<bool> {
    let holds = |claim: PantTerm<'a>| claim.conjuncts().iter().all(&is_known);
    let is_denied = holds(!test) || test.conjuncts().into_iter().any(|it| holds(!it));
    if is_denied { Some(false) } else { holds(test).then_some(true) }
}

impl<'a> Translator<'a> {
    pub(super) fn assume(&mut self, test: PantTerm<'a>) {
        let state = &mut self.run.state;
        state.is_dead |= decided(&state.path, test) == Some(false);
        let new = test.conjuncts().into_iter().filter(|it| !state.path.contains(it)).collect_vec();
        state.path.extend(new);
    }

    /// The part of a path that is not known already.
    pub(super) fn beyond(&self, known: &[PantTerm<'a>], path: &[PantTerm<'a>]) -> PantTerm<'a> {
        let known: FxHashSet<_> = known.iter().map(|it| it.id).collect();
        let truths = path.iter().map(|&it| (it, decided_by(|fact| known.contains(&fact.id), it)));
        self.terms.all(truths.map(|(it, truth)| truth.map_or(it, |truth| self.terms.truth(truth))))
    }

    /// Ends this path, and returns the state that it ends in.
    pub(super) fn leave(&mut self) -> PathState<'a> {
        let left = self.run.state.clone();
        self.run.state.is_dead = true;
        left
    }

    pub(super) fn throw_unless(&mut self, test: PantTerm<'a>) {
        let PathState { path, is_dead, .. } = &self.run.state;
        if !is_dead && decided(path, test) != Some(true) {
            self.run.throws.push([&path[..], &(!test).conjuncts()].concat());
            self.assume(test);
        }
    }

    pub(super) fn branch(
        &mut self,
        test: PantTerm<'a>,
        yes: impl FnOnce(&mut Self) -> Fallible<JsValue<'a>>,
        no: impl FnOnce(&mut Self) -> Fallible<JsValue<'a>>,
    ) -> Fallible<JsValue<'a>> {
        let entry = self.run.state.clone();
        self.assume(test);
        let first = if self.run.state.is_dead { JsValue::UNDEFINED } else { yes(self)? };
        let after_first = mem::replace(&mut self.run.state, entry.clone());
        self.assume(!test);
        let second = if self.run.state.is_dead { JsValue::UNDEFINED } else { no(self)? };
        let ends = [(after_first, first), (mem::take(&mut self.run.state), second)];
        self.meet(&entry, ends.into())
    }

    pub(super) fn gather(
        &mut self,
        entry: &PathState<'a>,
        others: Vec<PathState<'a>>,
    ) -> Fallible<()> {
        let all = others.into_iter().chain([mem::take(&mut self.run.state)]);
        self.meet(entry, all.map(|state| (state, JsValue::UNDEFINED)).collect()).map(drop)
    }

    /// Goes on from whichever of some states, which all come from `entry`, a run is in.
    pub(super) fn meet(
        &mut self,
        entry: &PathState<'a>,
        mut ends: Vec<(PathState<'a>, JsValue<'a>)>,
    ) -> Fallible<JsValue<'a>> {
        ends.retain(|(state, _)| !state.is_dead);
        let reached = self
            .union(&ends.iter().map(|(state, _)| &state.path[entry.path.len()..]).collect_vec());
        // An arm need not repeat what all have in common, nor deny an earlier one.
        let mut known = [&entry.path[..], &reached.conjuncts()].concat();
        let tests = ends.iter().map(|(state, _)| {
            let test = self.beyond(&known, &state.path);
            known.extend((!test).conjuncts());
            test
        });
        let tests = tests.collect_vec();
        let Some((mut merged, mut value)) = ends.pop() else {
            self.run.state = PathState { is_dead: true, ..entry.clone() };
            return Ok(JsValue::UNDEFINED);
        };
        merged.slots.truncate(entry.slots.len());
        merged.path.clone_from(&entry.path);
        self.run.state = PathState { slots: Vec::new(), ..merged.clone() };
        self.assume(reached);
        for ((state, own), test) in ends.iter().zip(tests).rev() {
            value = self.choose(test, own, &value)?;
            for (slot, own) in merged.slots.iter_mut().zip(&state.slots) {
                slot.value = self.choose(test, &own.value, &slot.value)?;
            }
        }
        self.run.state.slots = merged.slots;
        Ok(value)
    }

    /// That one of some paths, which exclude each other, is taken.
    pub(super) fn union(&self, paths: &[&[PantTerm<'a>]]) -> PantTerm<'a> {
        let Some(&first) = paths.first() else { return self.terms.truth(false) };
        let Some(&test) = first.first().filter(|_| paths.iter().all(|path| !path.is_empty()))
        else {
            return self.terms.truth(true);
        };
        // A test that was a conjunction has been taken apart.
        for length in 1..=first.len() {
            let test =
                if length == 1 { test } else { self.terms.all(first[..length].iter().copied()) };
            let [yes, no] = [&first[..length], &(!test).conjuncts()].map(|start| {
                paths.iter().filter_map(|path| path.strip_prefix(start)).collect_vec()
            });
            if yes.len() + no.len() == paths.len() {
                return test.choose(self.union(&yes), self.union(&no));
            }
        }
        self.terms.any(paths.iter().map(|path| self.terms.all(path.iter().copied())))
    }

    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let depth = self.run.state.slots.len();
        let result = work(self);
        self.run.state.slots.truncate(depth);
        result
    }

    pub(super) fn declare(
        &mut self,
        name: &'a str,
        value: JsValue<'a>,
        origin: aliasing::Origin,
    ) -> usize {
        self.run.state.slots.push(LocalSlot { name, declared_at: self.at, value, origin });
        self.run.state.slots.len() - 1
    }

    pub(super) fn slot(&self, name: &str) -> Option<usize> {
        self.run
            .state
            .slots
            .iter()
            .rposition(|slot| slot.name == name)
            .filter(|&at| at >= self.frame.base)
    }

    /// Declares a name whose value is not known, so that it hides what is outside and is refused.
    pub(super) fn hide(&mut self, name: &'a str) {
        self.declare(name, JsValue::UNDEFINED, aliasing::Origin::Hidden);
    }

    pub(super) fn usable_slot(&self, name: &str) -> Fallible<Option<usize>> {
        match self.slot(name) {
            Some(at) if self.run.state.slots[at].origin == aliasing::Origin::Hidden => self.refuse(
                format!("`{name}`, which names a function, or may not have been initialised here"),
            ),
            found => Ok(found),
        }
    }

    /// Drops the chance of absence, where the way here rules it out.
    pub(super) fn narrowed(&self, value: JsValue<'a>) -> JsValue<'a> {
        match &value {
            JsValue::Optional { is_present, .. }
                if decided(&self.run.state.path, *is_present) == Some(true) =>
            {
                value.present().clone()
            }
            _ => value,
        }
    }
}
