//! A function without effects becomes a rule of its own, which its calls apply.

use std::mem;

use itertools::Itertools;
use pant_ir::Binder;

use super::aliasing::{Origin, Touch};
use super::resolve::generics;
use super::{
    Absence, CallFrame, DraftChapter, Fallible, JsType, JsValue, Numeric, PantTerm, Translator,
    termination,
};
use crate::callable::Callable;
use crate::module::Declaration;
use crate::syntax;

#[derive(Clone)]
pub struct SummaryRule<'a> {
    pub name: String,
    pub params: Vec<JsType<'a>>,
    pub result: JsType<'a>,
    /// Whether it has guards, which stand for throwing.
    pub may_throw: bool,
}

#[derive(Clone)]
pub enum Summary<'a> {
    /// Its body is being translated, inside so many calls.
    Open(SummaryRule<'a>, usize),
    Rule(SummaryRule<'a>),
    Inlined,
}

pub struct Parameter<'a> {
    /// As TypeScript writes it.
    pub written: &'a str,
    pub name: String,
    pub term: PantTerm<'a>,
    pub binder: Binder,
    pub ty: JsType<'a>,
}

impl<'a> Translator<'a> {
    /// The names and types of a function's parameters, `this` first, and its declared result.
    #[expect(clippy::type_complexity)]
    pub(super) fn signature(
        &mut self,
        callable: Callable<'a>,
    ) -> Fallible<(Vec<(&'a str, JsType<'a>)>, Option<JsType<'a>>)> {
        let outer = mem::replace(
            &mut self.frame,
            CallFrame::new(callable.file, self.run.state.slots.len()),
        );
        self.bind_generics(callable.owner.and_then(generics), &[]);
        let this = callable.owner.map(|class| {
            let args = self.frame.generics.iter().map(|(_, ty)| ty.clone()).collect();
            Ok(("this", self.object_type(&[class], args)?))
        });
        self.bind_generics(callable.generics, &[]);
        let others = callable.params.items.iter().map(|param| {
            let name = param.pattern.get_identifier_name().map_or("options", |name| name.as_str());
            let ty = self.declared_type(param, name)?;
            Ok((
                name,
                if param.initializer.is_some() { ty.or_absent(Absence::Undefined) } else { ty },
            ))
        });
        let params = this.into_iter().chain(others).collect::<Fallible<_>>();
        let result = callable
            .result
            .map(|written| self.resolve(written, &format!("{}Result", callable.name)))
            .transpose();
        self.frame = outer;
        Ok((params?, result?))
    }

    pub(super) fn parameters(&mut self, signature: &[(&'a str, JsType<'a>)]) -> Vec<Parameter<'a>> {
        let each = signature.iter().map(|(written, ty)| {
            let (name, term) = self.variable(written, ty);
            Parameter { written, binder: self.terms.param(&name, ty), name, term, ty: ty.clone() }
        });
        each.collect()
    }

    pub(super) fn arguments_for(&self, params: &[Parameter<'a>]) -> Vec<JsValue<'a>> {
        params.iter().map(|param| self.decode(param.term, &param.ty)).collect()
    }

    /// The call as the application of a rule, unless it has to be run in place.
    pub(super) fn apply_rule(
        &mut self,
        callable: Callable<'a>,
        args: &[JsValue<'a>],
    ) -> Fallible<Option<JsValue<'a>>> {
        if !self.summaries.contains_key(&callable.key()) {
            self.summarise(callable)?;
        }
        let summary = self.summaries[&callable.key()].clone();
        let is_open = matches!(summary, Summary::Open(..));
        let rule = match summary {
            Summary::Open(rule, depth)
                if depth == self.active.len() && self.run.open_loops == 0 =>
            {
                rule
            }
            Summary::Rule(rule) if !rule.may_throw || self.is_recursive(&rule) => rule,
            _ => return Ok(None),
        };
        // A rule sees the fields as they were at the start.
        if !self.run.writes.is_empty() && rule.params.iter().any(reaches_objects) {
            return Ok(None);
        }
        let given = args.iter().chain(std::iter::repeat(&JsValue::UNDEFINED));
        let mut terms = Vec::new();
        for (arg, ty) in given.zip(&rule.params) {
            let is_absence_kept = arg
                .absence()
                .is_none_or(|own| matches!(ty, JsType::Optional(_, other) if other.covers(own)));
            match self.encode(arg, ty) {
                Ok(term) if is_absence_kept || callable.body.is_none() => terms.push(term),
                Err(error) if callable.body.is_none() => return Err(error),
                _ => return Ok(None),
            }
        }
        let applied = self.applied(&rule.name, &terms);
        // Whether an unfinished rule may give poison is not known yet.
        let applied = if is_open { applied.suspected() } else { applied };
        Ok(Some(
            self.decode(if rule.may_throw { applied.guarded() } else { applied }, &rule.result),
        ))
    }

    fn is_recursive(&self, rule: &SummaryRule<'a>) -> bool {
        let own = self.helpers.iter().filter(|chapter| chapter.declares(&rule.name));
        own.flat_map(|chapter| &chapter.body)
            .flat_map(|equation| equation.children().pop())
            .any(|it| it.mentions(&[self.terms.name(&rule.name)]))
    }

    fn summarise(&mut self, callable: Callable<'a>) -> Fallible<()> {
        self.summaries.insert(callable.key(), Summary::Inlined);
        let outer = mem::take(&mut self.run);
        // It may be reached from its own body, run with narrower parameters.
        let callers = self.active.clone();
        self.active.retain(|&key| key != callable.key());
        let result = self.in_own_chapter(|this| this.define(callable));
        self.active = callers;
        let touches = mem::replace(&mut self.run, outer).touches;
        self.run.touches.extend(touches.into_iter().filter_map(Touch::seen_by_caller));
        // Whatever stopped it will do so again when it is run in place, unless its arguments help.
        let rule = if callable.body.is_some() { result.ok().flatten() } else { result? };
        self.summaries.insert(callable.key(), rule.map_or(Summary::Inlined, Summary::Rule));
        Ok(())
    }

    fn define(&mut self, callable: Callable<'a>) -> Fallible<Option<SummaryRule<'a>>> {
        let (mut signature, declared) = self.signature(callable)?;
        signature.iter_mut().for_each(|(_, ty)| *ty = ty.widened(Numeric::Int));
        if matches!(declared, Some(JsType::Absent(_))) || syntax::check(callable).is_err() {
            return Ok(None);
        }
        let name = self.rule_name(callable);
        let params = self.parameters(&signature);
        let types = signature.into_iter().map(|(_, ty)| ty).collect_vec();
        if callable.body.is_none() {
            let Some(result) = declared else { return Ok(None) };
            let applied =
                self.terms.name(&name).apply(&params.iter().map(|param| param.term).collect_vec());
            let body = self.well_formed(applied, &result).conjuncts();
            let binders = params.iter().map(|param| param.binder).collect();
            self.helpers.push(DraftChapter {
                head: vec![Declaration::Rule(name.clone(), binders, result.clone())],
                body,
                is_uninterpreted: true,
            });
            return Ok(Some(SummaryRule { name, params: types, result, may_throw: false }));
        }
        let value =
            self.run_as_rule(callable, &name, &params, declared.as_ref(), Origin::Borrowed)?;
        if !self.run.writes.is_empty()
            || self.run.touches.iter().any(|touch| touch.changes_outside())
        {
            return Ok(None);
        }
        self.check_aliasing()?;
        let (term, result) = self.settle(&value, declared.as_ref())?;
        // A declared type must not hide that an element may be missing.
        if value.absence().is_some() && !matches!(result, JsType::Optional(..)) {
            return Ok(None);
        }
        let guards = self.guards();
        let chapter = self.definition(&name, &params, &guards, term, &result)?;
        self.helpers.push(chapter);
        Ok(Some(SummaryRule { name, params: types, result, may_throw: !guards.is_empty() }))
    }

    pub(super) fn rule_name(&mut self, callable: Callable<'a>) -> String {
        let name = self.names.rule(&[callable.name]);
        self.functions.push((callable.name, name.clone()));
        name
    }

    /// Runs a body on its parameters, which stay in their slots. Where it calls itself, it applies
    /// `name`.
    pub(super) fn run_as_rule(
        &mut self,
        callable: Callable<'a>,
        name: &str,
        params: &[Parameter<'a>],
        declared: Option<&JsType<'a>>,
        origin: Origin,
    ) -> Fallible<JsValue<'a>> {
        // A narrower parameter would not take every argument, so such a function gets a second
        // rule.
        let is_wide = params
            .iter()
            .all(|param| param.ty.widened(Numeric::Nat) == param.ty.widened(Numeric::Int));
        if let Some(declared) = declared.filter(|_| is_wide) {
            let params = params.iter().map(|param| param.ty.clone()).collect();
            let rule = SummaryRule {
                name: name.into(),
                params,
                result: declared.widened(Numeric::Int),
                may_throw: true,
            };
            self.summaries.insert(callable.key(), Summary::Open(rule, self.active.len() + 1));
        }
        let args = self.arguments_for(params);
        self.entered(callable.key(), CallFrame::new(callable.file, 0), |this| {
            this.bind_generics(callable.generics, &[]);
            this.run_body(callable, args, origin)
        })
    }

    /// That nothing is thrown.
    pub(super) fn guards(&self) -> Vec<PantTerm<'a>> {
        let mut guards = Vec::new();
        for path in &self.run.throws {
            guards.extend((!self.beyond(&guards, path)).conjuncts());
        }
        guards
    }

    pub(super) fn guarded_signature(
        &mut self,
        params: &[&Parameter<'a>],
        guards: &[PantTerm<'a>],
    ) -> Fallible<Vec<Binder>> {
        let forms = params
            .iter()
            .flat_map(|param| self.well_formed(param.term, &param.ty).conjuncts())
            .collect_vec();
        let guards =
            forms.into_iter().chain(self.lenient(guards)).map(|guard| Binder::Guard(guard.id));
        let all = params.iter().map(|param| param.binder).chain(guards).collect_vec();
        if params.is_empty() && !all.is_empty() {
            return self.refuse("a function that throws and has no parameter to guard");
        }
        Ok(all)
    }

    pub(super) fn definition(
        &mut self,
        name: &str,
        params: &[Parameter<'a>],
        guards: &[PantTerm<'a>],
        value: PantTerm<'a>,
        ty: &JsType<'a>,
    ) -> Fallible<DraftChapter<'a>> {
        let (rule, args) =
            (self.terms.name(name), params.iter().map(|param| param.term).collect_vec());
        if guards.iter().any(|guard| guard.mentions(&[rule]))
            || !termination::is_consistent(rule, &args, guards, value)
        {
            return Err(self
                .refusal("recursion that is not seen to end")
                .help("call it last, or with a smaller number that a test bounds from below"));
        }
        let assumed = self.summaries.values().find_map(|it| {
            if let Summary::Open(own, _) = it
                && own.name == name
            {
                Some(&own.result)
            } else {
                None
            }
        });
        if value.mentions(&[rule]) && assumed != Some(ty) {
            return Err(self
                .refusal("recursion whose result is not of its declared type")
                .help("for fractions, pass `--numeric-type Real`"));
        }
        let params = params.iter().collect_vec();
        let signature = self.guarded_signature(&params, guards)?;
        let mut chapter = DraftChapter {
            head: vec![Declaration::Rule(name.into(), signature, ty.clone())],
            body: vec![rule.apply(&args).binary(pant_ir::BinaryOp::Equal, value)],
            is_uninterpreted: false,
        };
        if guards.iter().chain([&value]).any(|it| it.may_be_poison()) {
            let unguarded = self.guarded_signature(&params, &[])?;
            self.add_definedness(&mut chapter, (name, &args), unguarded, guards, value)?;
        }
        Ok(chapter)
    }

    /// One of the language's own functions, of which nothing is assumed.
    pub(super) fn uninterpreted(
        &mut self,
        name: &'static str,
        args: &[PantTerm<'a>],
        result: JsType<'a>,
    ) -> JsValue<'a> {
        if !self.builtins.contains_key(name) {
            let (owner, hint, ty) = if name == "digits" {
                ("number", "number", JsType::Number(Numeric::Real))
            } else {
                ("string", "text", JsType::String)
            };
            let rule = self.names.rule(&[owner, name]);
            let binders = self
                .in_own_chapter(|this| args.iter().map(|_| this.parameter(hint, &ty).0).collect());
            self.builtins.insert(name, self.terms.name(&rule));
            self.helpers.push(DraftChapter {
                head: vec![Declaration::Rule(rule, binders, result.clone())],
                body: Vec::new(),
                is_uninterpreted: true,
            });
        }
        JsValue::Term(self.builtins[name].apply(args), result)
    }
}

fn reaches_objects(ty: &JsType<'_>) -> bool {
    matches!(ty, JsType::Object(_) | JsType::Opaque(_)) || ty.parts().iter().any(reaches_objects)
}
