//! Refuses a change that might show under a second name.
//!
//! Arrays and sets are translated as values, and each object type as a domain of its own. That is
//! right only while nothing that changes can be reached in two ways.

use itertools::Itertools;

use super::classes::{Class, ClassField};
use super::{Fallible, JsType, JsValue, Numeric, PantTerm, Rc, Span, Translator};
use crate::claims::Alias;

/// Where the array or set in a local came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It was made for this local.
    Fresh,
    /// It is the argument of the function that is being translated.
    Parameter,
    Borrowed,
    /// The local has no value that may be used.
    Hidden,
}

#[derive(Clone, PartialEq)]
pub enum Holder<'a> {
    Local(Span, Origin),
    /// A rule, and the object if that is known.
    Field(String, Option<PantTerm<'a>>),
    /// An element of another array or set.
    Nested,
}

impl Holder<'_> {
    /// Whether both are the same local, or the same field of any objects.
    fn is_like(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Field(a, _), Self::Field(b, _)) if a == b) || self == other
    }

    /// Whether a change through one is translated as a change to the other.
    fn is(&self, other: &Self) -> bool {
        self == other || matches!(self, Self::Field(_, None)) && self.is_like(other)
    }

    fn is_field(&self, field: &ClassField<'_>) -> bool {
        matches!(self, Self::Field(rule, _) if *rule == field.rule)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Look,
    /// From here on something else may hold it too.
    Share,
    Change,
}

pub struct Touch<'a> {
    holder: Holder<'a>,
    ty: JsType<'a>,
    how: Access,
    at: Span,
}

impl Touch<'_> {
    /// A helper's touch, as far as it means something outside the helper.
    pub fn seen_by_caller(self) -> Option<Self> {
        let holder = match self.holder {
            Holder::Field(rule, _) => Holder::Field(rule, None),
            Holder::Nested => Holder::Nested,
            Holder::Local(..) => return None,
        };
        // A helper that changes a field is run in place, and touches it again.
        (self.how != Access::Change).then_some(Self { holder, ..self })
    }

    pub fn changes_outside(&self) -> bool {
        self.how == Access::Change && !matches!(self.holder, Holder::Local(_, Origin::Fresh))
    }

    pub fn changes(&self, local: Span) -> bool {
        self.how == Access::Change && matches!(self.holder, Holder::Local(own, _) if own == local)
    }
}

impl<'a> Translator<'a> {
    pub(super) fn touch(&mut self, holder: Holder<'a>, value: &JsValue<'a>, how: Access) {
        if let Some(ty) = value.present().ty().filter(|ty| !ty.collections().is_empty()) {
            self.touch_as(holder, &ty, how);
        }
    }

    pub(super) fn touch_field(&mut self, field: &ClassField<'a>, object: PantTerm<'a>) {
        let holder = Holder::Field(field.rule.clone(), Some(object));
        self.touch_as(holder, field.ty.present(), Access::Look);
    }

    fn touch_as(&mut self, holder: Holder<'a>, ty: &JsType<'a>, how: Access) {
        let (ty, at) = (ty.widened(Numeric::Real), self.at);
        // What a fresh local holds was touched when it was put there.
        if !matches!(holder, Holder::Local(_, Origin::Fresh)) {
            let nested = ty.parts().iter().flat_map(JsType::collections).cloned();
            let touches =
                nested.map(|ty| Touch { holder: Holder::Nested, ty, how: Access::Look, at });
            self.run.touches.extend(touches);
        }
        self.run.touches.push(Touch { holder, ty, how, at });
    }

    /// Evaluates the index or the arguments that follow an array or set, which has been read
    /// already. JavaScript would see a change that they make to it.
    pub(super) fn sparing<T>(
        &mut self,
        list: &JsValue<'a>,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let before = self.run.touches.len();
        let result = work(self)?;
        if list.is_collection()
            && self.run.touches[before..].iter().any(|it| it.how == Access::Change)
        {
            return self.refuse("a change to an array or set while one is being read");
        }
        Ok(result)
    }

    pub(super) fn check_aliasing(&self) -> Fallible<()> {
        self.check_changes()?;
        for write in &self.run.writes {
            for twin in self.twins(&write.field) {
                let is_written = self.run.writes.iter().any(|it| it.field.rule == twin.rule);
                let later = &self.run.touches[if is_written { 0 } else { write.touches_before }..];
                if let Some(touch) = later.iter().find(|it| it.holder.is_field(twin)) {
                    let what = format!(
                        "a write to a `{}` beside a `{}`, which may be the same object",
                        write.field.owner, twin.owner
                    );
                    let refusal = self.refusal(what).at(touch.at);
                    return Err(refusal.help("give both the same named type"));
                }
            }
        }
        Ok(())
    }

    fn check_changes(&self) -> Fallible<()> {
        let touches = &self.run.touches;
        for (index, change) in touches.iter().enumerate().filter(|(_, it)| it.how == Access::Change)
        {
            let is_shared = |holder: &Holder<'a>| {
                touches[..index]
                    .iter()
                    .any(|it| it.how == Access::Share && it.holder.is_like(holder))
            };
            let is_private = |holder: &Holder<'a>| {
                matches!(holder, Holder::Local(_, Origin::Fresh)) && !is_shared(holder)
            };
            let is_rival = |it: &Touch<'a>| {
                let is_alike = it.ty.is_collection() && it.ty.overlaps(&change.ty);
                is_alike && !it.holder.is(&change.holder) && !is_private(&it.holder)
                    || self.sizes_of(&change.ty).any(|field| it.holder.is_field(field))
            };
            if matches!(change.holder, Holder::Local(_, Origin::Borrowed))
                || is_shared(&change.holder)
                || !is_private(&change.holder) && touches.iter().any(is_rival)
            {
                return Err(self
                    .refusal("a change to an array or set that may also have another name")
                    .at(change.at));
            }
        }
        Ok(())
    }

    /// The fields that may be the length or size of a collection, as in `{ length: number }`.
    fn sizes_of(&self, collection: &JsType<'a>) -> impl Iterator<Item = &Rc<ClassField<'a>>> {
        let is_array = matches!(collection, JsType::Array(_) | JsType::Tuple(_));
        self.fields_alone(if is_array { "length" } else { "size" })
    }

    /// The fields of some name in the types that require no other.
    pub(super) fn fields_alone(&self, name: &str) -> impl Iterator<Item = &Rc<ClassField<'a>>> {
        let is_view = move |class: &&Class<'a>| class.required().all(|it| it.name == name);
        let views = self.classes.all.values().filter(is_view);
        views.flat_map(Class::usable_fields).filter(move |it| it.name == name)
    }

    /// The fields of other types that a write to `field` may change too.
    fn twins(&self, field: &ClassField<'a>) -> Vec<&Rc<ClassField<'a>>> {
        let own = &self.classes.all[&field.owner];
        let namesakes = self.classes.fields().filter(|it| {
            it.name == field.name
                && it.owner != field.owner
                && own.may_share_objects(&self.classes.all[&it.owner])
        });
        namesakes.chain(self.fields_alone("size").filter(|_| own.is_map)).collect()
    }

    /// The fields that the action keeps, but that may have changed under another name.
    pub(super) fn possible_aliases(&self) -> Vec<Alias> {
        let whole = |field: &Rc<ClassField<'a>>| Alias { rule: field.rule.clone(), except: None };
        let twins = self.run.writes.iter().flat_map(|write| self.twins(&write.field));
        let mut all = twins.map(whole).collect_vec();
        for change in self.run.touches.iter().filter(|it| it.changes_outside()) {
            all.extend(self.sizes_of(&change.ty).map(whole));
            for field in self.classes.fields() {
                if field.ty.collections().iter().any(|it| it.overlaps(&change.ty)) {
                    let except = match &change.holder {
                        Holder::Field(rule, object) if *rule == field.rule => {
                            object.map(PantTerm::printed)
                        }
                        Holder::Field(..) | Holder::Local(..) | Holder::Nested => None,
                    };
                    all.push(Alias { except, ..whole(field) });
                }
            }
        }
        all
    }
}
