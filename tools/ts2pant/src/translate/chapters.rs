//! Turns the run of the chosen function into chapters: its types, its helpers, and itself.

use itertools::Itertools;
use pant_ir::BinaryOp::{Equal, GreaterEqual};
use pant_ir::Binder;

use super::aliasing::Origin;
use super::classes::ClassField;
use super::summaries::Parameter;
use super::{DraftChapter, Fallible, JsType, JsValue, PantTerm, Rc, Translator};
use crate::annotations::Annotations;
use crate::callable::Callable;
use crate::claims::Caveats;
use crate::module::Declaration;
use crate::names::kebab;

/// The size that a domain has unless the module asks for more.
const USUAL_SIZE: usize = 3;

pub struct Translation<'a> {
    pub chapters: Vec<DraftChapter<'a>>,
    /// What each name that a claim may use has become. Of two alike, the first counts.
    pub renamings: Vec<(String, String)>,
    /// The rules that stand for what is returned.
    pub results: Vec<String>,
    pub caveats: Caveats,
}

/// A rule for something that the function gives back.
struct ResultRule<'a> {
    name: String,
    term: PantTerm<'a>,
    ty: JsType<'a>,
    /// For a field, that the object is not absent.
    exists: PantTerm<'a>,
}

impl<'a> Translator<'a> {
    pub fn translate(
        mut self,
        callable: Callable<'a>,
        annotations: &Annotations,
        with_body: bool,
    ) -> Fallible<Translation<'a>> {
        (self.frame.file, self.at) = (callable.file, callable.key());
        let name = self.rule_name(callable);
        let (mut signature, declared) = self.signature(callable)?;
        annotations.retype(&mut signature, &mut |name| self.opaque(name, false))?;
        let params = self.parameters(&signature);
        let value = match callable.body {
            Some(_) => {
                self.run_as_rule(callable, &name, &params, declared.as_ref(), Origin::Parameter)
            }
            None => self.refuse("a function without a body"),
        };
        let own = match value.and_then(|value| {
            self.own_chapters(callable, &name, &params, &value, declared.as_ref())
        }) {
            Ok(own) => own,
            // Declarations need no body.
            Err(_) if !with_body => vec![self.signature_only(callable, &name, &params, declared)?],
            Err(error) => return Err(error),
        };
        let parameters = params.iter().map(|param| (param.written, &param.name));
        let names = parameters.chain(self.functions.iter().map(|(written, name)| (*written, name)));
        // A name as TypeScript spells it goes before the kebab-case form of another.
        let names = names.map(|(written, name)| (written.to_owned(), name.clone())).collect_vec();
        let respelt = names.iter().map(|(written, name)| (kebab(&[written]), name.clone()));
        let renamings = names.iter().cloned().chain(respelt).collect();
        let results = own.iter().flat_map(DraftChapter::rules).map(String::from).collect();
        let mut chapters = self
            .types_chapter(&params, &own)
            .into_iter()
            .chain(self.helpers)
            .chain(own)
            .collect_vec();
        if !with_body {
            chapters.iter_mut().for_each(|chapter| chapter.body.clear());
        }
        Ok(Translation { chapters, renamings, results, caveats: self.caveats })
    }

    fn signature_only(
        &mut self,
        callable: Callable<'a>,
        name: &str,
        params: &[Parameter<'a>],
        declared: Option<JsType<'a>>,
    ) -> Fallible<DraftChapter<'a>> {
        let signature = self.guarded_signature(&params.iter().collect_vec(), &[])?;
        let declaration = match declared.filter(|ty| !matches!(ty, JsType::Absent(_))) {
            Some(result) => Declaration::Rule(name.into(), signature, result),
            None => Declaration::Action(label(callable), signature),
        };
        Ok(DraftChapter { head: vec![declaration], ..DraftChapter::default() })
    }

    /// What is returned, as a term for each field of an object literal.
    fn results(
        &mut self,
        name: String,
        value: &JsValue<'a>,
        declared: Option<&JsType<'a>>,
    ) -> Fallible<Vec<ResultRule<'a>>> {
        match value {
            JsValue::Absent(_) if !matches!(declared, Some(JsType::Optional(..))) => Ok(Vec::new()),
            JsValue::Optional { is_present, value: held, .. }
                if matches!(**held, JsValue::Record(..)) =>
            {
                let mut all = self.results(name.clone(), held, declared)?;
                if declared.is_some_and(|ty| matches!(ty, JsType::Object(_))) {
                    all.iter_mut().for_each(|it| it.term = self.valid_if(it.term, *is_present));
                    return Ok(all);
                }
                all.iter_mut().for_each(|field| field.exists = is_present.and(field.exists));
                all.insert(0, self.output(name, *is_present, JsType::Bool));
                Ok(all)
            }
            JsValue::Record(fields, _) => {
                let each = fields.iter().map(|(field, value)| {
                    let class = if let Some(JsType::Object(class)) = declared.map(JsType::present) {
                        Some(&self.classes.all[class])
                    } else {
                        None
                    };
                    let declared = class.and_then(|class| class.fields.get(field)?.clone().ok());
                    let rule = self.names.rule(&[&name, field]);
                    self.results(rule, value, declared.as_ref().map(|field| &field.ty))
                });
                each.flatten_ok().collect()
            }
            _ => self.settle(value, declared).map(|(term, ty)| vec![self.output(name, term, ty)]),
        }
    }

    fn output(&self, name: String, term: PantTerm<'a>, ty: JsType<'a>) -> ResultRule<'a> {
        ResultRule { name, term, ty, exists: self.terms.truth(true) }
    }

    fn own_chapters(
        &mut self,
        callable: Callable<'a>,
        name: &str,
        params: &[Parameter<'a>],
        value: &JsValue<'a>,
        declared: Option<&JsType<'a>>,
    ) -> Fallible<Vec<DraftChapter<'a>>> {
        if self.run.state.is_dead {
            return self.refuse("a function that never returns");
        }
        self.check_aliasing()?;
        let (guards, results) = (self.guards(), self.results(name.into(), value, declared)?);
        let changed =
            self.run.state.slots.iter().filter(|slot| {
                self.run.touches.iter().any(|touch| touch.changes(slot.declared_at))
            });
        let changed = changed
            .filter_map(|slot| {
                Some((params.iter().find(|param| param.written == slot.name)?, slot.clone()))
            })
            .collect_vec();
        if self.run.writes.is_empty() && changed.is_empty() && !results.is_empty() {
            let mut all = DraftChapter::default();
            for ResultRule { name, term, ty, exists } in results {
                let guards = [&guards[..], &exists.conjuncts()].concat();
                let DraftChapter { head, body, .. } =
                    self.definition(&name, params, &guards, term, &ty)?;
                all.head.extend(head);
                all.body.extend(body);
            }
            return Ok(vec![all]);
        }

        // An array or set that the function changes is part of the state, and so is what it
        // returns.
        let (mut state, mut body) = (DraftChapter::default(), Vec::new());
        self.run.state.path.clone_from(&guards);
        for field in self.fields() {
            body.push(self.next_state(&field)?);
        }
        let mut outputs = results;
        for (param, slot) in &changed {
            let term = self.encode(&slot.value, &param.ty)?;
            outputs.push(self.output(param.name.clone(), term, param.ty.clone()));
            state.body.extend(self.well_formed(param.term, &param.ty).conjuncts());
        }
        for ResultRule { name, term, ty, .. } in outputs {
            body.push(self.terms.primed(&name).binary(Equal, term));
            state.head.push(Declaration::Rule(name, Vec::new(), ty));
        }
        if body.iter().chain(&guards).any(|it| it.mentions(&[self.terms.name(name)])) {
            return self.refuse("recursion in a function with effects");
        }
        self.add_action_definedness(name, &mut state, &guards, &mut body)?;
        self.caveats.aliases = self.possible_aliases();
        let uninterpreted = self
            .helpers
            .iter()
            .filter(|chapter| chapter.is_uninterpreted)
            .flat_map(DraftChapter::rules);
        body.extend(
            uninterpreted.map(|rule| self.terms.primed(rule).equals(self.terms.name(rule))),
        );
        let kept = params
            .iter()
            .filter(|param| changed.iter().all(|(own, _)| own.term != param.term))
            .collect_vec();
        let action = Declaration::Action(label(callable), self.guarded_signature(&kept, &guards)?);
        let action = DraftChapter { head: vec![action], body, ..DraftChapter::default() };
        Ok([state, action].into_iter().filter(|chapter| !chapter.head.is_empty()).collect())
    }

    fn fields(&self) -> Vec<Rc<ClassField<'a>>> {
        self.classes.fields().cloned().collect()
    }

    fn types_chapter(
        &mut self,
        params: &[Parameter<'a>],
        own: &[DraftChapter<'a>],
    ) -> Option<DraftChapter<'a>> {
        let domains = self
            .classes
            .all
            .keys()
            .chain(self.classes.opaque.values().map(|(domain, _)| domain))
            .cloned()
            .collect_vec();
        let mut chapter = DraftChapter {
            head: domains.iter().map(|domain| Declaration::Domain(domain.to_string())).collect(),
            ..DraftChapter::default()
        };
        for field in self.fields() {
            self.names.variables.clear();
            let (mut binders, cell) = self.cell_variables(&field);
            let form = self.well_formed(self.terms.name(&field.rule).apply(&cell), &field.ty);
            chapter.body.extend(form.for_all(&binders).conjuncts());
            binders.extend(field.guard.iter().map(|(other, values)| {
                let other = self.terms.name(&other.rule).apply(&cell);
                Binder::Guard(self.terms.any(values.iter().map(|&value| other.equals(value))).id)
            }));
            chapter.head.push(Declaration::Rule(field.rule.clone(), binders, field.ty.clone()));
        }
        // There must be room for all the objects that the function names to differ.
        let parts = own
            .iter()
            .flat_map(DraftChapter::terms)
            .flat_map(|id| self.terms.at(id).parts())
            .unique_by(|part| part.id)
            .collect_vec();
        for domain in domains {
            let is_own = |ty: &JsType<'_>| ty.present().word() == *domain;
            let rules = self
                .fields()
                .into_iter()
                .filter(|field| is_own(&field.ty))
                .map(|field| self.terms.name(&field.rule))
                .collect_vec();
            let cells = parts.iter().filter(|part| {
                part.as_application().is_some_and(|(head, _)| rules.contains(&head))
            });
            let count = cells.count() + params.iter().filter(|param| is_own(&param.ty)).count();
            let size = self.terms.make(pant_ir::Expr::TypeName(self.terms.path(&domain))).count();
            chapter.body.extend(
                (count > USUAL_SIZE)
                    .then(|| size.compare(GreaterEqual, self.terms.integer(count as i64))),
            );
        }
        (!chapter.head.is_empty()).then_some(chapter)
    }
}

fn label(callable: Callable<'_>) -> String {
    let words = kebab(&[callable.name]).replace('-', " ");
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
