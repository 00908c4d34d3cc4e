//! One turn of a loop is run with variables for the locals that it changes. If what comes out is a
//! sum, a search or the like, the loop becomes an aggregate, and otherwise a recursive rule.

use std::mem;

use itertools::Itertools;
use pant_ir::BinaryOp::Equal;
use pant_ir::{Binder, Quantifier};

use super::aliasing::Access;
use super::arrays::ListElement;
use super::places::Lvalue;
use super::{
    DraftChapter, Fallible, IndexMap, JsType, JsValue, PantTerm, PathCondition, PathState,
    Translator, recurrence,
};
use crate::module::Declaration;

type LoopStep<'s, 'a> = &'s dyn Fn(&mut Translator<'a>) -> Fallible<()>;
pub type LoopBody<'s, 'a> = &'s dyn Fn(&mut Translator<'a>, Vec<JsValue<'a>>) -> Fallible<()>;

/// A local that a loop changes.
pub struct Carried<'a> {
    pub slot: usize,
    pub ty: JsType<'a>,
    binder: Binder,
    /// Its value at the start of a turn, and at the end of one that goes on.
    pub before: PantTerm<'a>,
    pub after: PantTerm<'a>,
}

/// One turn of a loop, from any state. Its paths start at the loop.
pub struct Turn<'a> {
    pub carried: Vec<Carried<'a>>,
    goes_on: PantTerm<'a>,
    throws: Vec<PathCondition<'a>>,
    returns: Vec<(PathState<'a>, JsValue<'a>)>,
    breaks: Vec<PathState<'a>>,
}

impl<'a> Translator<'a> {
    /// Runs a turn until the locals that it changes, and their types, are all known. It leaves no
    /// trace.
    pub(super) fn turn(&mut self, step: LoopStep<'_, 'a>) -> Fallible<Turn<'a>> {
        const MAX_ROUNDS: usize = 64;
        let (entry, names) = (self.run.state.clone(), self.names.variables.clone());
        let mut types: IndexMap<usize, JsType<'a>> = IndexMap::new();
        // The locals that may hold poison at the start of a turn.
        let mut suspects = Vec::new();
        for _ in 0..MAX_ROUNDS {
            self.names.variables.clone_from(&names);
            let mut carried = Vec::new();
            for (&slot, ty) in &types {
                let (binder, before) = self.parameter(entry.slots[slot].name, ty);
                if suspects.contains(&slot) {
                    before.suspected();
                }
                self.run.state.slots[slot].value = self.decode(before, ty);
                carried.push(Carried { slot, ty: ty.clone(), binder, before, after: before });
            }
            let (thrown, assigned) = (self.run.throws.len(), self.run.assigned.len());
            let outer = (mem::take(&mut self.frame.returns), mem::take(&mut self.frame.breaks));
            self.run.open_loops += 1;
            step(self)?;
            self.run.open_loops -= 1;
            let end = mem::replace(&mut self.run.state, entry.clone());
            let mut returns = mem::replace(&mut self.frame.returns, outer.0);
            let mut breaks = mem::replace(&mut self.frame.breaks, outer.1);
            let mut throws = self.run.throws.split_off(thrown);

            let mut widened = types.clone();
            for slot in self
                .run
                .assigned
                .split_off(assigned)
                .into_iter()
                .filter(|&slot| slot < entry.slots.len() && !end.is_dead)
            {
                let [first, last] = [&entry, &end].map(|state| state.slots[slot].value.ty());
                let ty =
                    types.get(&slot).cloned().or(first).zip(last).and_then(|(a, b)| a.join(&b));
                let ty = ty.ok_or_else(|| {
                    self.refusal(format!(
                        "a loop in which `{}` holds an object literal or changes its type",
                        entry.slots[slot].name
                    ))
                })?;
                let ty = if let JsType::Tuple(parts) = &ty
                    && parts.len() == 1
                {
                    JsType::Array(parts[0].clone().into())
                } else {
                    ty
                };
                widened.insert(slot, ty);
            }
            widened.retain(|_, ty| {
                !matches!(ty, JsType::Absent(_)) && *ty != JsType::Tuple(Vec::new())
            });
            let known_suspects = suspects.len();
            for &slot in widened.keys() {
                let mut held =
                    [&entry, &end].into_iter().flat_map(|it| it.slots[slot].value.terms());
                if !suspects.contains(&slot) && held.any(PantTerm::may_be_poison) {
                    suspects.push(slot);
                }
            }
            if mem::replace(&mut types, widened) != types || suspects.len() > known_suspects {
                continue;
            }
            for it in &mut carried {
                it.after = self.encode(&end.slots[it.slot].value, &it.ty)?;
            }
            let paths = returns
                .iter_mut()
                .map(|(state, _)| state)
                .chain(&mut breaks)
                .map(|state| &mut state.path)
                .chain(&mut throws);
            paths.for_each(|path| _ = path.drain(..entry.path.len()));
            returns.retain(|(state, _)| !state.is_dead);
            breaks.retain(|state| !state.is_dead);
            let goes_on = self
                .terms
                .truth(!end.is_dead)
                .and(self.terms.all(end.path[entry.path.len()..].iter().copied()));
            return Ok(Turn { carried, goes_on, throws, returns, breaks });
        }
        self.refuse("a loop whose types do not settle")
    }

    /// Translates a loop without recursion, if it can.
    pub(super) fn aggregate(
        &mut self,
        each: &ListElement<'a>,
        is_ordered: bool,
        body: LoopBody<'_, 'a>,
    ) -> Fallible<bool> {
        let (entry, names) = (self.run.state.clone(), self.names.variables.clone());
        self.assume(each.known);
        let turn = self.turn(&|this| body(this, each.args.clone()));
        self.run.state = entry;
        let Turn { carried, throws, returns, breaks, .. } = turn?;
        let (befores, union) =
            (carried.iter().map(|it| it.before).collect_vec(), |paths: Vec<&PathCondition<'a>>| {
                self.union(&paths.into_iter().map(Vec::as_slice).collect_vec())
            });
        let (throwing, returning) = (
            union(throws.iter().collect()),
            union(returns.iter().map(|(state, _)| &state.path).collect()),
        );
        let is_plain = breaks.is_empty()
            && !throwing.mentions(&befores)
            && (returns.is_empty() || carried.is_empty() && throws.is_empty());
        let recurrences = carried
            .iter()
            .map(|it| recurrence::recognise(self.terms, it, &befores, is_ordered))
            .collect::<Option<Vec<_>>>();
        let varies = returns.len() > 1
            || returns
                .iter()
                .flat_map(|(_, value)| value.terms())
                .any(|term| term.mentions(&[each.variable]));
        let changes_and_returns = returns.iter().any(|(state, _)| {
            state
                .slots
                .iter()
                .zip(&self.run.state.slots)
                .any(|(a, b)| a != b && a.value.terms() != each.args[0].terms())
        });
        let Some(recurrences) = recurrences.filter(|_| {
            is_plain && (is_ordered || !varies) && returns.len() < 2 && !changes_and_returns
        }) else {
            self.names.variables = names;
            return Ok(false);
        };

        self.throw_unless(!throwing.for_some(&each.binders));
        for (it, recurrence) in carried.iter().zip(recurrences) {
            let first = self.run.state.slots[it.slot].value.clone();
            let last = self.closed_form(&recurrence, &first, &it.ty, each)?;
            self.store(&Lvalue::Local(it.slot), &last, Access::Look)?;
        }
        if let Some((_, value)) = returns.into_iter().next() {
            let value = if varies {
                let (item, ty) = self.settle(&value, None)?;
                self.decode(item.over(Quantifier::Each, &each.binders, returning).first(), &ty)
            } else {
                value
            };
            let returned = |this: &mut Self| {
                let state = this.leave();
                this.frame.returns.push((state, value));
                Ok(JsValue::UNDEFINED)
            };
            self.branch(returning.for_some(&each.binders), returned, |_| Ok(JsValue::UNDEFINED))?;
        }
        Ok(true)
    }

    /// Defines the state at the start of the last turn, and runs that turn. Such a rule calls
    /// itself last, so it is consistent even where the loop never ends.
    pub(super) fn recur(&mut self, step: LoopStep<'_, 'a>) -> Fallible<()> {
        let names = self.names.variables.clone();
        let mut turn = self.turn(step)?;
        let counters = turn.carried.iter().filter_map(|it| self.monotone(it)).collect_vec();
        let step: LoopStep<'_, 'a> = &|this| this.with_invariants(&counters, step);
        // Knowing where the counters stay may show that no element is missing.
        let mut effects = turn.carried.iter().map(|it| it.after).chain([turn.goes_on]);
        if !counters.is_empty() && effects.any(PantTerm::may_be_poison) {
            self.names.variables = names;
            turn = self.turn(step)?;
        }
        let Turn { carried, goes_on, returns, throws, .. } = turn;
        if !carried.is_empty() {
            let [befores, afters] = [|it: &Carried<'a>| it.before, |it: &Carried<'a>| it.after]
                .map(|part| carried.iter().map(part).collect_vec());
            let (constants, constant_binders): (Vec<_>, Vec<_>) = self
                .free_variables(&[&afters[..], &[goes_on]].concat(), &befores)
                .into_iter()
                .unzip();
            let name = self.names.rule(&["loop"]);
            let rule = self.terms.name(&name);
            let apply = |state: &[PantTerm<'a>]| rule.apply(&[state, &constants].concat());
            let (last, ty) = match &carried[..] {
                [only] => (only.before, only.ty.clone()),
                _ => (
                    self.terms.tuple(&befores),
                    JsType::Tuple(carried.iter().map(|it| it.ty.clone()).collect()),
                ),
            };
            let value = goes_on.choose(apply(&afters), last);
            let firsts: Vec<_> = carried
                .iter()
                .map(|it| self.encode(&self.run.state.slots[it.slot].value.clone(), &it.ty))
                .try_collect()?;
            let binders = carried.iter().map(|it| it.binder).chain(constant_binders).collect_vec();
            let mut chapter = DraftChapter {
                head: vec![Declaration::Rule(name.clone(), binders.clone(), ty)],
                body: vec![apply(&befores).binary(Equal, value)],
                is_uninterpreted: false,
            };
            let params = [&befores[..], &constants].concat();
            self.add_definedness(&mut chapter, (&name, &params), binders, &[], value)?;
            self.helpers.push(chapter);
            let reached = self.applied(&name, &[firsts, constants].concat());
            for (index, it) in carried.iter().enumerate() {
                let value = self.decode(
                    if carried.len() == 1 { reached } else { reached.project(index) },
                    &it.ty,
                );
                self.store(&Lvalue::Local(it.slot), &value, Access::Look)?;
            }
        }
        let (entry, outer) = (self.run.state.clone(), mem::take(&mut self.frame.breaks));
        self.run.open_loops += 1;
        step(self)?;
        self.run.open_loops -= 1;
        self.leave();
        let breaks = mem::replace(&mut self.frame.breaks, outer);
        self.gather(&entry, breaks)?;
        if returns.is_empty() && throws.is_empty() {
            self.run.state.path = entry.path;
        }
        Ok(())
    }

    /// The variables in some terms that no quantifier there binds, as parameters.
    fn free_variables(
        &self,
        terms: &[PantTerm<'a>],
        except: &[PantTerm<'a>],
    ) -> Vec<(PantTerm<'a>, Binder)> {
        let parts =
            terms.iter().flat_map(|term| term.parts()).unique_by(|part| part.id).collect_vec();
        let bound = parts.iter().flat_map(|part| part.bound_names()).collect_vec();
        let free = parts.into_iter().filter(|part| !except.contains(part)).filter_map(|part| {
            let name = part.as_name().filter(|name| !bound.contains(name))?;
            Some((part, self.terms.param(&name, self.variables.get(&name)?)))
        });
        free.collect()
    }
}
