//! The methods that go through an array or a set.

use oxc_ast::ast::{Argument, Expression};
use pant_ir::{Binder, Quantifier::Each};

use super::aliasing::Origin;
use super::{Absence, Fallible, JsType, JsValue, PantTerm, Translator, aliasing, places};

/// Any one element of a list.
pub struct ListElement<'a> {
    pub binders: Vec<Binder>,
    pub variable: PantTerm<'a>,
    /// What holds of the variable. It is among the binders too, unless they imply it.
    pub known: PantTerm<'a>,
    /// The element, and its index if that was asked for.
    pub args: Vec<JsValue<'a>>,
    /// The number of turns, if the variable counts them and comes from no list.
    pub turns: Option<PantTerm<'a>>,
}

impl<'a> Translator<'a> {
    pub(super) fn any_element(
        &mut self,
        list: &JsValue<'a>,
        wants_index: bool,
    ) -> Fallible<ListElement<'a>> {
        match list {
            JsValue::Term(list, JsType::Array(element)) if wants_index => {
                let (binder, variable) = self.positions(list.count());
                let args = vec![
                    self.decode(list.apply(&[variable]), element),
                    JsValue::int(variable - self.terms.integer(1)),
                ];
                Ok(ListElement {
                    binders: vec![binder],
                    variable,
                    known: variable.compare(pant_ir::BinaryOp::LessEqual, list.count()),
                    args,
                    turns: None,
                })
            }
            JsValue::Term(list, JsType::Array(element) | JsType::Set(element)) if !wants_index => {
                let (name, variable) = self.variable("x", element);
                if list.may_be_poison() {
                    variable.suspected();
                }
                let args = vec![self.decode(variable, element)];
                Ok(ListElement {
                    binders: vec![self.terms.member(&name, *list)],
                    variable,
                    known: self.terms.truth(true),
                    args,
                    turns: None,
                })
            }
            _ => self.refuse(format!("going through {} in this way", list.describe())),
        }
    }

    /// Evaluates something of one element, which must have no effect but to throw.
    fn of_element<T>(
        &mut self,
        each: &ListElement<'a>,
        work: impl FnOnce(&mut Self, Vec<JsValue<'a>>) -> Fallible<T>,
    ) -> Fallible<T> {
        let (entry, thrown, assigned) =
            (self.run.state.clone(), self.run.throws.len(), self.run.assigned.len());
        self.assume(each.known);
        self.run.open_loops += 1;
        let result = work(self, each.args.clone())?;
        self.run.open_loops -= 1;
        if self.run.throws.len() > thrown
            || self.run.assigned[assigned..].iter().any(|&slot| slot < entry.slots.len())
        {
            return Err(self
                .refusal("a callback that throws or changes a local")
                .help("write a `for` loop"));
        }
        self.run.state = entry;
        Ok(result)
    }

    pub(super) fn for_some(
        &mut self,
        list: &JsValue<'a>,
        wants_index: bool,
        test: impl Fn(&mut Self, Vec<JsValue<'a>>) -> Fallible<PantTerm<'a>>,
    ) -> Fallible<PantTerm<'a>> {
        if let JsValue::Items(items) = list {
            let mut found = self.terms.truth(false);
            for args in self.indexed(items) {
                let so_far = self.branch(
                    found,
                    |this| Ok(JsValue::bool(this.terms.truth(true))),
                    |this| test(this, args).map(JsValue::bool),
                )?;
                found = self.is_truthy(&so_far)?;
            }
            return Ok(found);
        }
        let each = self.any_element(list, wants_index)?;
        Ok(self.of_element(&each, test)?.for_some(&each.binders))
    }

    pub(super) fn indexed(&self, items: &[JsValue<'a>]) -> Vec<Vec<JsValue<'a>>> {
        (0..)
            .zip(items)
            .map(|(index, item)| vec![item.clone(), JsValue::int(self.terms.integer(index))])
            .collect()
    }

    pub(super) fn list_method(
        &mut self,
        list: &JsValue<'a>,
        method: &str,
        arguments: &'a [Argument<'a>],
    ) -> Fallible<JsValue<'a>> {
        let is_set = matches!(list, JsValue::Term(_, JsType::Set(_)));
        match (method, arguments, is_set) {
            ("has", [item], true) | ("includes", [item], false) => {
                let item = self.value(self.expression_of(item)?)?;
                self.contains(list, &item).map(JsValue::bool)
            }
            ("concat", _, false) => {
                self.values(arguments)?.into_iter().try_fold(list.clone(), |all, more| match more {
                    JsValue::Items(_) | JsValue::Term(_, JsType::Array(_)) => {
                        self.concatenated(&all, &more)
                    }
                    JsValue::Term(
                        _,
                        JsType::Number(_) | JsType::String | JsType::Bool | JsType::Object(_),
                    ) => self.concatenated(&all, &JsValue::Items(vec![more])),
                    _ => self.refuse(format!("`.concat` of {}", more.describe())),
                })
            }
            ("reduce", [function, initial], false) => {
                let (function, initial) =
                    (self.expression_of(function)?, self.value(self.expression_of(initial)?)?);
                let wants_index = self.wants_index(function, 2)?;
                self.scoped(|this| {
                    let slot = this.declare("<total>", initial, Origin::Borrowed);
                    this.for_each(list, wants_index, &|this, args| {
                        let total = this.callback(
                            function,
                            [vec![this.run.state.slots[slot].value.clone()], args].concat(),
                        )?;
                        this.store(&places::Lvalue::Local(slot), &total, aliasing::Access::Share)
                    })?;
                    Ok(this.run.state.slots[slot].value.clone())
                })
            }
            ("forEach", [function], _) => {
                let function = self.expression_of(function)?;
                let wants_index = self.wants_index(function, 1)?;
                self.for_each(list, wants_index, &|this, args| {
                    this.callback(function, args).map(drop)
                })
                .map(|()| JsValue::UNDEFINED)
            }
            ("some" | "every" | "filter" | "map" | "find", [function], false) => {
                self.search(list, method, self.expression_of(function)?)
            }
            _ => self.refuse(format!("this use of `.{method}` on {}", list.describe())),
        }
    }

    /// Whether a callback has a parameter after the first `before`.
    fn wants_index(&mut self, function: &'a Expression<'a>, before: usize) -> Fallible<bool> {
        match self.as_callback(function)?.params.items.len().saturating_sub(before) {
            count @ (0 | 1) => Ok(count == 1),
            _ => self.refuse("a callback that takes the whole array"),
        }
    }

    fn search(
        &mut self,
        list: &JsValue<'a>,
        method: &str,
        function: &'a Expression<'a>,
    ) -> Fallible<JsValue<'a>> {
        let wants_index = self.wants_index(function, 1)?;
        let passes = |this: &mut Self, args| {
            this.callback(function, args).and_then(|result| this.is_truthy(&result))
        };
        match (method, list) {
            ("some", _) => return self.for_some(list, wants_index, passes).map(JsValue::bool),
            ("every", _) => {
                return self
                    .for_some(list, wants_index, |this, args| passes(this, args).map(|it| !it))
                    .map(|it| JsValue::bool(!it));
            }
            ("map", JsValue::Items(items)) => {
                return self
                    .indexed(items)
                    .into_iter()
                    .map(|args| self.callback(function, args))
                    .collect::<Fallible<_>>()
                    .map(JsValue::Items);
            }
            (_, JsValue::Items(items)) if items.is_empty() => {
                return Ok(if method == "find" { JsValue::UNDEFINED } else { list.clone() });
            }
            _ => {}
        }
        let ty = list
            .ty()
            .and_then(|ty| ty.join(&JsType::Tuple(Vec::new())))
            .ok_or_else(|| self.refusal("an array of mixed types"))?;
        let list = JsValue::Term(self.encode(list, &ty)?, ty);
        let each = self.any_element(&list, wants_index)?;
        let (filter, (item, ty)) = self.of_element(&each, |this, args| {
            let filter =
                if method == "map" { this.terms.truth(true) } else { passes(this, args.clone())? };
            let item =
                if method == "map" { this.callback(function, args)? } else { args[0].clone() };
            Ok((filter, this.settle(&item, None)?))
        })?;
        let found = item.over(Each, &each.binders, filter);
        Ok(if method == "find" {
            JsValue::optional(
                filter.for_some(&each.binders),
                self.decode(found.first(), &ty),
                Absence::Undefined,
            )
        } else {
            JsValue::Term(found, JsType::Array(ty.into()))
        })
    }
}
