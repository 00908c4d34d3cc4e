//! Building arrays, and reading and changing sets and maps.

use oxc_ast::ast::{ArrayExpression, ArrayExpressionElement, NewExpression};
use pant_ir::BinaryOp::{Equal, In, LessEqual};
use pant_ir::{Binder, Quantifier::Each};

use super::aliasing::Access;
use super::places::Lvalue;
use super::{Absence, DraftChapter, Fallible, JsType, JsValue, Numeric, PantTerm, Rc, Translator};
use crate::module::Declaration;

pub const POSITION: JsType<'static> = JsType::Number(Numeric::Nat);

impl<'a> Translator<'a> {
    /// Binds each of 1 to `length`. They come from a rule that is indexed, so that every list made
    /// from them is a sequence.
    pub(super) fn positions(&mut self, length: PantTerm<'a>) -> (Binder, PantTerm<'a>) {
        let all = self.positions_up_to(length);
        let (name, position) = self.variable("i", &POSITION);
        (self.terms.member(&name, all), position)
    }

    pub(super) fn positions_up_to(&mut self, length: PantTerm<'a>) -> PantTerm<'a> {
        if !self.builtins.contains_key("positions") {
            let name = self.names.rule(&["positions"]);
            let ((param, last), (binder, position)) = self.in_own_chapter(|this| {
                (this.parameter("last", &JsType::INT), this.parameter("i", &POSITION))
            });
            let (rule, ty) = (self.terms.name(&name), JsType::Array(POSITION.into()));
            let equation = rule
                .apply(&[last])
                .binary(Equal, position.over(Each, &[binder], position.compare(LessEqual, last)));
            let body = vec![equation, self.well_formed(rule.first(), &ty)];
            self.builtins.insert("positions", rule);
            self.helpers.push(DraftChapter {
                head: vec![Declaration::Rule(name, vec![param], ty)],
                body,
                is_uninterpreted: false,
            });
        }
        self.builtins["positions"].apply(&[length])
    }

    pub(super) fn empty_list(&mut self, element: &JsType<'a>) -> PantTerm<'a> {
        let (position, _) = self.positions(self.terms.integer(0));
        self.nothing_of(element, vec![position])
    }

    pub(super) fn empty_set(&mut self, element: &JsType<'a>) -> PantTerm<'a> {
        self.nothing_of(element, Vec::new())
    }

    fn nothing_of(&mut self, element: &JsType<'a>, mut binders: Vec<Binder>) -> PantTerm<'a> {
        let (binder, item) = self.parameter("item", element);
        binders.push(binder);
        item.over(Each, &binders, self.terms.truth(false))
    }

    pub(super) fn array_of(
        &mut self,
        items: &[JsValue<'a>],
        element: &JsType<'a>,
    ) -> Fallible<PantTerm<'a>> {
        if items.is_empty() {
            return Ok(self.empty_list(element));
        }
        let (binder, position) = self.positions(self.terms.integer(items.len() as i64));
        let item = self.item_at(&JsValue::Items(items.into()), position, element)?;
        Ok(item.over(Each, &[binder], self.terms.truth(true)))
    }

    pub(super) fn array_literal(
        &mut self,
        array: &'a ArrayExpression<'a>,
    ) -> Fallible<JsValue<'a>> {
        array.elements.iter().try_fold(JsValue::Items(Vec::new()), |all, element| {
            let more = match (element, element.as_expression()) {
                (ArrayExpressionElement::SpreadElement(spread), _) => {
                    self.used(&spread.argument, Access::Look)?
                }
                (_, Some(item)) => JsValue::Items(vec![self.value(item)?]),
                _ => return self.refuse("an array with holes"),
            };
            self.concatenated(&all, &more)
        })
    }

    pub(super) fn concatenated(
        &mut self,
        left: &JsValue<'a>,
        right: &JsValue<'a>,
    ) -> Fallible<JsValue<'a>> {
        let ty = match (left, right, left.ty().zip(right.ty()).and_then(|(a, b)| a.join(&b))) {
            (JsValue::Items(a), JsValue::Items(b), _) => {
                return Ok(JsValue::Items([&a[..], b].concat()));
            }
            (JsValue::Items(none), other, Some(JsType::Array(_)))
            | (other, JsValue::Items(none), Some(JsType::Array(_)))
                if none.is_empty() =>
            {
                return Ok(other.clone());
            }
            (_, _, Some(ty @ JsType::Array(_))) => ty,
            _ => {
                return self.refuse(format!(
                    "{} followed by {}",
                    left.describe(),
                    right.describe()
                ));
            }
        };
        let JsType::Array(element) = &ty else { unreachable!("it was matched as one") };
        let first = self.encode(left, &ty)?;
        let only = if let JsValue::Items(items) = right
            && let [item] = &items[..]
        {
            Some(self.encode(item, element)?)
        } else {
            None
        };
        let [before, after] = [left, right].map(|list| {
            self.property(list, "length", Access::Look).and_then(|it| self.whole(&it, ""))
        });
        let before = before?;
        let (binder, position) = self.positions(before + after?);
        let (earlier, later) = (
            self.item_at(left, position, element)?,
            self.item_at(right, position - before, element)?,
        );
        let item = position.compare(LessEqual, before).choose(earlier, later);
        let all = item.over(Each, &[binder], self.terms.truth(true));
        Ok(JsValue::Term(only.map_or(all, |item| all.built_as_append(first, item)), ty))
    }

    /// The element at a position that is in range.
    fn item_at(
        &mut self,
        list: &JsValue<'a>,
        position: PantTerm<'a>,
        element: &JsType<'a>,
    ) -> Fallible<PantTerm<'a>> {
        if let JsValue::Items(items) = list
            && let Some((last, others)) = items.split_last()
        {
            return others.iter().enumerate().try_rfold(
                self.encode(last, element)?,
                |rest, (at, item)| {
                    Ok(position
                        .equals(self.terms.integer(at as i64 + 1))
                        .choose(self.encode(item, element)?, rest))
                },
            );
        }
        let list = self.encode(list, &JsType::Array(element.clone().into()))?;
        Ok(self.at_position(list, position))
    }

    /// A list takes only a `Nat`, so any other number goes through a variable of that type.
    pub(super) fn at_position(
        &mut self,
        list: PantTerm<'a>,
        position: PantTerm<'a>,
    ) -> PantTerm<'a> {
        if self.is_position(position) {
            return list.apply(&[position]);
        }
        let (binder, own) = self.parameter("i", &POSITION);
        list.apply(&[own]).over(Each, &[binder], own.equals(position)).first()
    }

    fn is_position(&self, term: PantTerm<'a>) -> bool {
        let (base, offset) = term.offset();
        let is_variable =
            base.as_name().is_some_and(|name| self.variables.get(&name) == Some(&POSITION));
        is_variable && offset >= 0 || term.as_integer().is_some_and(|known| known > 0)
    }

    pub(super) fn element(
        &mut self,
        list: &JsValue<'a>,
        index: &JsValue<'a>,
    ) -> Fallible<JsValue<'a>> {
        let index = self.whole(index, "an index that is")?;
        match list {
            JsValue::Items(items) => {
                items.iter().enumerate().try_rfold(JsValue::UNDEFINED, |rest, (at, item)| {
                    self.choose(index.equals(self.terms.integer(at as i64)), item, &rest)
                })
            }
            JsValue::Term(list, JsType::Array(element)) => {
                let (one, position) = (self.terms.integer(1), index + self.terms.integer(1));
                let is_past_start = if self.is_position(position) {
                    self.terms.truth(true)
                } else {
                    self.at_most(one, position)
                };
                let item = self.at_position(*list, position);
                Ok(JsValue::optional(
                    is_past_start.and(self.at_most(position, list.count())),
                    self.decode(item, element),
                    Absence::Undefined,
                ))
            }
            _ => self.refuse(format!("an element of {}", list.describe())),
        }
    }

    pub(super) fn set_type(&self, element: JsType<'a>) -> Fallible<JsType<'a>> {
        match element {
            JsType::Array(_) | JsType::Set(_) | JsType::Tuple(_) | JsType::Optional(..) => {
                self.refuse("a set of arrays, sets or optional values")
            }
            _ => Ok(JsType::Set(element.into())),
        }
    }

    /// Whether it is `new Set()`, of the language's own class.
    pub(super) fn is_empty_set(&mut self, new: &NewExpression<'a>) -> Fallible<bool> {
        Ok(new.callee.is_specific_id("Set")
            && new.arguments.is_empty()
            && self.slot("Set").is_none()
            && self.files.find(self.frame.file, "Set")?.is_empty())
    }

    pub(super) fn construction(&mut self, new: &'a NewExpression<'a>) -> Fallible<JsValue<'a>> {
        let is_empty_set = self.is_empty_set(new)?;
        match new.type_arguments.as_ref().and_then(|it| it.params.first()) {
            Some(element) if is_empty_set => {
                let element = self.resolve(element, "Item")?.widened(Numeric::Int);
                Ok(JsValue::Term(self.empty_set(&element), self.set_type(element)?))
            }
            _ => self.refuse("`new`, other than `new Set<T>()`"),
        }
    }

    pub(super) fn contains(
        &mut self,
        list: &JsValue<'a>,
        item: &JsValue<'a>,
    ) -> Fallible<PantTerm<'a>> {
        if let (
            JsValue::Term(list, JsType::Array(element) | JsType::Set(element)),
            JsValue::Term(item, own),
        ) = (list, item)
            && matches!(
                own,
                JsType::Number(_)
                    | JsType::String
                    | JsType::Bool
                    | JsType::Object(_)
                    | JsType::Opaque(_)
            )
            && own.join(element) == Some(element.widened(Numeric::Nat))
        {
            return Ok(item.binary(In, *list));
        }
        self.for_some(list, false, |this, args| this.equal(&args[0], item, true))
    }

    pub(super) fn change_collection(
        &mut self,
        place: &Lvalue<'a>,
        method: &str,
        args: &[JsValue<'a>],
    ) -> Fallible<JsValue<'a>> {
        let old = self.load(place)?.present().clone();
        let (new, result) = match (&old, method, args) {
            (JsValue::Term(set, JsType::Set(element)), "add" | "delete", [item]) => {
                let (element, had) = (element.widened(Numeric::Int), self.contains(&old, item)?);
                let (item, (name, own)) =
                    (self.encode(item, &element)?, self.variable("item", &element));
                let new = if method == "add" {
                    let is_member =
                        self.contains(&old, &self.decode(own, &element))?.or(own.equals(item));
                    own.over(Each, &[self.terms.param(&name, &element)], is_member)
                } else {
                    own.over(Each, &[self.terms.member(&name, *set)], !own.equals(item))
                };
                let new = JsValue::Term(new, JsType::Set(element.into()));
                (new.clone(), if method == "add" { new } else { JsValue::bool(had) })
            }
            (JsValue::Term(_, ty @ JsType::Set(element)), "clear", []) => {
                (JsValue::Term(self.empty_set(element), ty.clone()), JsValue::UNDEFINED)
            }
            (_, "push", _) => {
                let new = args.iter().try_fold(old, |all, item| {
                    self.concatenated(&all, &JsValue::Items(vec![item.clone()]))
                })?;
                (new.clone(), self.property(&new, "length", Access::Look)?)
            }
            _ => return self.refuse(format!("this use of `.{method}`")),
        };
        self.store(place, &new, Access::Change).map(|()| result)
    }

    pub(super) fn map_method(
        &mut self,
        map: PantTerm<'a>,
        class: &Rc<str>,
        method: &str,
        args: &[JsValue<'a>],
    ) -> Fallible<JsValue<'a>> {
        let [has, get] = ["has", "get"].map(|name| self.classes.all[class].fields[name].clone());
        let (has, get) = (has?, get?);
        let (Some(key), Some(key_type), None) =
            (args.first(), &has.key, args.first().and_then(JsValue::absence))
        else {
            return self.refuse(format!("this use of `.{method}` on a map"));
        };
        let cell = [map, self.encode(key, key_type)?];
        let had = self.read(&has, &cell)?;
        match (method, &args[1..]) {
            ("has", []) => Ok(had),
            ("get", []) => Ok(JsValue::optional(
                self.is_truthy(&had)?,
                self.read(&get, &cell)?,
                Absence::Undefined,
            )),
            ("set", [value]) => {
                self.write(&has, &cell, &JsValue::bool(self.terms.truth(true)))?;
                self.write(&get, &cell, value)
                    .map(|()| JsValue::Term(map, JsType::Object(class.clone())))
            }
            ("delete", []) => {
                self.write(&has, &cell, &JsValue::bool(self.terms.truth(false))).map(|()| had)
            }
            _ => self.refuse(format!("this use of `.{method}` on a map")),
        }
    }
}
