//! The value of a rule at some arguments, in some state.

use std::fmt::Write;
use std::rc::Rc;

use pant_model::{Case, Recursion, Rule, RuleId, RuleKind, SortId, Start, Value};
use pant_terms::{
    Assignment, Lambda, Meaning, SymbolId, SymbolInfo, SymbolOrigin, SymbolRole, Term, TermKind,
};
use rustc_hash::FxHashMap;

use super::leaves::Leaves;
use super::sym::Sym;
use super::unroll::{Provenance, StateId, SymbolicState};
use super::{Grounded, Grounder, Moment, Unencodable, sym};

/// How deep a recursion on constants is unfolded while grounding.
const MAX_INLINING: u32 = 400;

type Key = (RuleId, StateId, Box<[Sym]>);

#[derive(Default)]
pub(super) struct Cells {
    derived: FxHashMap<Key, Sym>,
    stored: FxHashMap<Key, Sym>,
    /// The functions for a rule at the elements among its arguments, by what they stand for.
    families: FxHashMap<(Key, Family), Leaves>,
    /// The cells that an action may change and does not fix, in order of first use.
    pub unfixed: Vec<Key>,
    /// While asking whether an action is enabled: the bound values that stand for such cells.
    pub choices: Vec<(Key, Vec<SymbolId>, Sym)>,
    inlining: u32,
    /// The cells of finite recursions, by how often each may still be unfolded.
    unfolded: FxHashMap<(Key, u64), Sym>,
    /// The first rule and the state of the finite recursion under way, and that number. A cell that
    /// it reads may be computed from the same recursion in the state before, which starts afresh.
    unfolding: Option<((RuleId, StateId), u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Ranged,
    Unranged,
    Recursion,
}

impl Grounder<'_> {
    /// Splits on each argument that is an unknown element, so that only real cells are computed.
    pub(super) fn apply(&mut self, rule: RuleId, state: StateId, args: &mut [Sym]) -> Grounded {
        let unknown = args.iter().enumerate().find_map(|(at, arg)| match arg {
            Sym::Choice(tests) => Some((at, tests.clone())),
            _ => None,
        });
        let Some((at, tests)) = unknown else { return self.cell(rule, state, args) };
        let possible = (0..).zip(tests.iter()).filter(|&(_, &test)| test != Term::FALSE);
        let options = possible.map(|(element, &test)| {
            args[at] = Sym::Element(element);
            Ok((test, self.apply(rule, state, args)?))
        });
        let options: Vec<_> = options.collect::<Grounded<_>>()?;
        args[at] = Sym::Choice(tests);
        self.select(&options, self.model.rules[rule].result)
    }

    pub(super) fn cell(&mut self, rule: RuleId, state: StateId, args: &[Sym]) -> Grounded {
        self.spend(1)?;
        let state = self.last_change(rule, state);
        let (case, recursive) = match &self.model.rules[rule].kind {
            RuleKind::Free => return self.stored(rule, state, args),
            RuleKind::Unspecified => return self.stored(rule, self.starts[&Start::Any], args),
            RuleKind::Closure { target } => return self.closure(rule, *target, state, &args[0]),
            RuleKind::Defined { case, recursion: Recursion::Finite(group) } => {
                return self.unfold((rule, state, args.into()), case, group);
            }
            RuleKind::Defined { case, recursion } => (case, *recursion != Recursion::None),
        };
        let key = (rule, state, args.into());
        if let Some(value) = self.cells.derived.get(&key) {
            return Ok(value.clone());
        }
        if recursive && !self.can_inline(args) {
            return self.recursion(rule, case, state, args);
        }
        self.cells.inlining += u32::from(recursive);
        let value = self.defined(rule, case, state, args);
        self.cells.inlining -= u32::from(recursive);
        self.cells.derived.insert(key, value.clone()?);
        value
    }

    /// A cell of a finite recursion, which is unfolded as deep as it can go without a repeat.
    fn unfold(&mut self, key: Key, case: &Case, group: &[RuleId]) -> Grounded {
        let (model, (rule, state, args)) = (self.model, &key);
        let result = model.rules[*rule].result;
        let under_way = self.cells.unfolding.filter(|&(own, _)| own == (group[0], *state));
        let left = under_way.map_or_else(|| model.unfoldings(group), |(_, left)| left);
        if left > MAX_INLINING.into() {
            return Err(Unencodable::Unsupported("a recursion has too many cells to unfold"));
        }
        let Some(further) = left.checked_sub(1) else {
            return self.constant(&model.sorts.simplest(result).ok_or(sym::MISSHAPEN)?, result);
        };
        if let Some(value) = self.cells.unfolded.get(&(key.clone(), left)) {
            return Ok(value.clone());
        }
        let value = if args.iter().flat_map(Sym::terms).all(|it| self.terms[it].is_constant()) {
            let outer = self.cells.unfolding.replace(((group[0], *state), further));
            let value = self.defined(*rule, case, *state, args);
            self.cells.unfolding = outer;
            value?
        } else {
            let mut options = Vec::new();
            for cell in model.cells_of(*rule, MAX_INLINING.into()).unwrap_or_default() {
                let cell = self.constant_args(*rule, &cell)?;
                let is_it = self.for_all(args.iter().zip(&cell), |it, (a, b)| it.equal(a, b))?;
                options.push((is_it, self.cell(*rule, *state, &cell)?));
            }
            self.select(&options, result)?
        };
        self.cells.unfolded.insert((key, left), value.clone());
        Ok(value)
    }

    /// Recursion is unfolded while its arguments are constants and decide which arm is taken.
    fn can_inline(&self, args: &[Sym]) -> bool {
        if self.encoding.assume_recursion {
            return self.cells.inlining == 0;
        }
        let is_constant = |term: Term| self.terms[term].is_constant();
        args.iter().flat_map(Sym::terms).all(is_constant)
            && (self.cells.inlining == 0 || self.assumed.is_empty())
            && self.cells.inlining < MAX_INLINING
    }

    fn defined(&mut self, rule: RuleId, case: &Case, state: StateId, args: &[Sym]) -> Grounded {
        let moment = Moment { now: state, next: state };
        self.by_cases(rule, std::slice::from_ref(case), moment, args, |this| {
            this.stored(rule, state, args)
        })
    }

    fn by_cases(
        &mut self,
        rule: RuleId,
        cases: &[Case],
        moment: Moment,
        args: &[Sym],
        otherwise: impl FnOnce(&mut Self) -> Grounded,
    ) -> Grounded {
        let (mut options, mut covered) = (Vec::new(), Term::FALSE);
        for case in cases {
            self.during(moment, |this| {
                this.with(&case.params, args, |this| {
                    let when = this.term(case.when)?;
                    if when != Term::FALSE {
                        options.push((when, this.assuming(when, |this| this.value(case.value))?));
                        covered = this.terms.or(covered, when);
                    }
                    Ok(())
                })
            })?;
            if covered == Term::TRUE {
                break;
            }
        }
        let last = options
            .pop_if(|_| covered == Term::TRUE)
            .map_or_else(|| otherwise(self), |(_, value)| Ok(value))?;
        self.first_of(&options, last, self.model.rules[rule].result)
    }

    /// A cell as the state holds it, whatever a definition says.
    fn stored(&mut self, rule: RuleId, state: StateId, args: &[Sym]) -> Grounded {
        let key: Key = (rule, state, args.into());
        if let Some(value) = self.cells.stored.get(&key) {
            return Ok(value.clone());
        }
        let sort = self.model.rules[rule].result;
        let SymbolicState { solved, origin, .. } = self.states[state].clone();
        let cases =
            solved.and_then(|solved| solved.cases.get(&rule)).map_or(&[][..], Vec::as_slice);
        let value = match origin {
            Provenance::Start => match self.model.pinned.get(&rule).filter(|_| solved.is_some()) {
                Some(&element) => self.constant(&Value::Element(element), sort)?,
                None => {
                    self.by_cases(rule, cases, Moment { now: state, next: state }, args, |this| {
                        this.free(&key)
                    })?
                }
            },
            Provenance::Action { from, quantified, .. } => {
                self.by_cases(rule, cases, Moment { now: from, next: state }, args, |this| {
                    if quantified {
                        return this.choice(&key);
                    }
                    this.cells.unfixed.push(key.clone());
                    this.free(&key)
                })?
            }
            Provenance::Choice { options, .. } => {
                let options = options.iter().map(|option| {
                    Ok((
                        option.taken,
                        self.stored(rule, self.last_change(rule, option.after), args)?,
                    ))
                });
                let mut options: Vec<_> = options.collect::<Grounded<_>>()?;
                // Most actions leave a given cell alone, so that is the case to fall back on.
                let alike =
                    |value: &Sym| options.iter().filter(|(_, other)| other == value).count();
                let commonest =
                    (0..options.len()).max_by_key(|&at| alike(&options[at].1)).unwrap_or(0);
                let last = options.len() - 1;
                options.swap(commonest, last);
                self.choose_among(options, sort)?
            }
        };
        self.cells.stored.insert(key, value.clone());
        Ok(value)
    }

    fn choose_among(&mut self, mut options: Vec<(Term, Sym)>, sort: SortId) -> Grounded {
        let (_, usual) = options.pop().ok_or(sym::MISSHAPEN)?;
        options.retain(|(_, value)| *value != usual);
        self.first_of(&options, usual, sort)
    }

    /// Whether a cell that nothing fixes is in range by construction.
    fn keeps_range(&self, rule: RuleId, state: StateId) -> bool {
        let may_be_assigned = match self.states[state] {
            SymbolicState { origin: Provenance::Action { action, .. }, solved, .. } => {
                let kept =
                    self.model.actions[action].kept_ranges.iter().find(|kept| kept.rule == rule);
                kept.is_some_and(|kept| !kept.all_solved || solved.is_none())
            }
            _ => false,
        };
        self.encoding.ranges && !may_be_assigned
    }

    fn free(&mut self, key @ &(rule, state, _): &Key) -> Grounded {
        let ranged = self.keeps_range(rule, state);
        self.unknown(key, ranged, |this, family| this.family(key, family))
    }

    /// A rule is in range only on arguments of its parameter sorts.
    fn unknown(
        &mut self,
        (rule, _, args): &Key,
        ranged: bool,
        mut make: impl FnMut(&mut Self, Family) -> Grounded,
    ) -> Grounded {
        let sort = self.model.rules[*rule].result;
        if !ranged || !self.model.sorts.is_ranged(sort) {
            return make(self, Family::Unranged);
        }
        let sorts = self.model.param_sorts(*rule);
        match self.for_all(args.iter().zip(sorts), |this, (arg, sort)| this.in_range(arg, sort))? {
            Term::TRUE => make(self, Family::Ranged),
            proper => {
                let (within, outside) =
                    (make(self, Family::Ranged)?, make(self, Family::Unranged)?);
                self.ite(proper, &within, &outside, sort)
            }
        }
    }

    /// A value for an existential quantifier to choose, which agrees with its choices so far.
    fn choice(&mut self, key @ (rule, state, args): &Key) -> Grounded {
        if args
            .iter()
            .flat_map(Sym::terms)
            .any(|term| self.terms.open(term).iter().any(|var| !self.is_chosen(*state, *var)))
        {
            return Err(Unencodable::Unsupported(
                "the action leaves infinitely many cells to be chosen",
            ));
        }
        let Rule { name, result, .. } = &self.model.rules[*rule];
        let mut vars = Vec::new();
        let fresh = self.unknown(key, self.keeps_range(*rule, *state), |this, family| {
            let sort =
                if family == Family::Ranged { *result } else { this.model.sorts.unranged(*result) };
            let (own, value, in_range) = this.quantified(name, sort)?;
            vars.extend(own);
            if in_range == Term::TRUE {
                Ok(value)
            } else {
                Err(Unencodable::Unsupported("the action chooses a list"))
            }
        })?;
        let earlier =
            self.cells.choices.iter().filter(|((own, at, _), ..)| own == rule && at == state);
        let earlier: Vec<_> = earlier
            .map(|((_, _, args), _, value)| (Sym::Tuple(args.clone().into()), value.clone()))
            .collect();
        let here = Sym::Tuple(args.clone().into());
        let options =
            earlier.into_iter().map(|(there, value)| Ok((self.equal(&here, &there)?, value)));
        let options: Vec<_> = options.collect::<Grounded<_>>()?;
        self.cells.choices.push((key.clone(), vars, fresh.clone()));
        self.first_of(&options, fresh, *result)
    }

    /// Whether a bound symbol is part of an action's arguments or of a cell that it chooses.
    fn is_chosen(&self, state: StateId, var: SymbolId) -> bool {
        let args = self.states[state].arguments().map(|(_, args)| args).unwrap_or_default();
        args.iter().flat_map(Sym::terms).any(|term| self.terms.open(term).contains(&var))
            || self.cells.choices.iter().any(|(_, vars, _)| vars.contains(&var))
    }

    /// The key of the functions for a cell: its known elements, with a gap for each other argument.
    fn family_key((rule, state, args): &Key) -> Key {
        let known = args
            .iter()
            .map(|arg| if let Sym::Element(_) = arg { arg.clone() } else { Sym::Absent });
        (*rule, *state, known.collect())
    }

    /// The arguments of a cell that are passed to its functions, with their sorts.
    fn passed<'a>(&self, (rule, _, args): &'a Key) -> Vec<(&'a Sym, SortId)> {
        let sorts = self.model.param_sorts(*rule).map(|sort| self.model.sorts.unranged(sort));
        args.iter().zip(sorts).filter(|(arg, _)| !matches!(arg, Sym::Element(_))).collect()
    }

    fn family(&mut self, key @ (rule, state, args): &Key, family: Family) -> Grounded {
        let (declared, passed) = (&self.model.rules[*rule], self.passed(key));
        let mut flat = Vec::new();
        for &(arg, sort) in &passed {
            flat.extend(self.flat(arg, sort)?);
        }
        let entry = (Self::family_key(key), family);
        let mut leaves = match self.cells.families.remove(&entry) {
            Some(leaves) => leaves,
            None => {
                let mut text = declared.name.clone();
                for (arg, sort) in args.iter().zip(self.model.param_sorts(*rule)) {
                    if let Sym::Element(index) = arg {
                        let _ = write!(text, " {}_{index}", self.model.sorts.text(sort));
                    }
                }
                let origin =
                    SymbolOrigin { text: text.into(), time: Some(self.states[*state].time) };
                let loose = family == Family::Recursion
                    || passed.iter().any(|&(_, sort)| self.uses_handles(sort));
                let role =
                    if loose { SymbolRole::Derived { exact: false } } else { SymbolRole::Free };
                let params = self.flat_kinds(passed.iter().map(|&(_, sort)| sort))?;
                Leaves::new(
                    SymbolInfo { params, ..SymbolInfo::new(origin, TermKind::Bool, role) },
                    family == Family::Ranged,
                )
            }
        };
        let value = self.assemble(&mut leaves, declared.result, &flat);
        self.cells.families.insert(entry, leaves);
        value
    }

    /// A call of a recursive definition, as functions that are defined in terms of themselves.
    fn recursion(&mut self, rule: RuleId, case: &Case, state: StateId, args: &[Sym]) -> Grounded {
        let key: Key = (rule, state, args.into());
        if self.encoding.assume_recursion {
            return self.free(&key);
        }
        let entry = (Self::family_key(&key), Family::Recursion);
        let first_use = !self.cells.families.contains_key(&entry);
        let value = self.family(&key, Family::Recursion)?;
        let result = self.model.rules[rule].result;
        let lossy = |sort| self.has_long_lists(sort) && !self.uses_handles(sort);
        if !first_use || self.model.param_sorts(rule).chain([result]).any(lossy) {
            return Ok(value);
        }

        let (mut params, mut general) = (Vec::new(), args.to_vec());
        for (arg, sort) in general.iter_mut().zip(self.model.param_sorts(rule)) {
            if !matches!(arg, Sym::Element(_)) {
                let (vars, value, _) =
                    self.quantified("argument", self.model.sorts.unranged(sort))?;
                params.extend(vars);
                *arg = value;
            }
        }
        let inlining = std::mem::replace(&mut self.cells.inlining, MAX_INLINING);
        let body = self.defined(rule, case, state, &general);
        self.cells.inlining = inlining;
        let (bodies, params) = (self.flat(&body?, result)?, Rc::<[_]>::from(params));
        for (&symbol, body) in self.cells.families[&entry].symbols.iter().zip(bodies) {
            self.terms.symbols[symbol].meaning =
                Some(Meaning::Definition(Lambda { params: params.clone(), body }));
        }
        Ok(value)
    }

    /// The stored value of a cell under an assignment.
    pub(super) fn read_stored(
        &mut self,
        rule: RuleId,
        state: StateId,
        args: &[Value],
        assignment: &mut Assignment,
    ) -> Option<Value> {
        let args = self.constant_args(rule, args).ok()?;
        let state = match self.model.rules[rule].kind {
            RuleKind::Unspecified => self.starts[&Start::Any],
            _ => self.last_change(rule, state),
        };
        let value = self.stored(rule, state, &args).ok()?;
        self.decode(&value, self.model.rules[rule].result, assignment)
    }
}
