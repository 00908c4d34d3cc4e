//! Refuses a change that might show under a second name.
//!
//! Arrays and sets are translated as values, and each object type as a domain of its own. That is
//! right only while nothing that changes can be reached in two ways.

use super::classes::Field;
use super::*;

/// Where the array or set in a local came from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It was made for this local.
    Fresh,
    /// It is the argument of the function that is being translated.
    Parameter,
    Borrowed,
}

#[derive(Clone, PartialEq)]
pub enum Holder {
    Local(Span, Origin),
    Field(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Look,
    /// From here on something else may hold it too.
    Share,
    Change,
}

pub struct Touch<'a> {
    holder: Holder,
    ty: Type<'a>,
    how: Use,
    at: Span,
}

impl Touch<'_> {
    pub fn is_of_field(&self) -> bool {
        matches!(self.holder, Holder::Field(_))
    }

    pub fn changes_outside(&self) -> bool {
        self.how == Use::Change && !matches!(self.holder, Holder::Local(_, Origin::Fresh))
    }

    pub fn changes(&self, local: Span) -> bool {
        self.how == Use::Change && matches!(self.holder, Holder::Local(own, _) if own == local)
    }
}

impl<'a> Translator<'a> {
    pub(super) fn touch(&mut self, holder: Holder, value: &Value<'a>, how: Use) {
        if let Some(ty) = value
            .present()
            .ty()
            .filter(|ty| matches!(ty, Type::Array(_) | Type::Set(_) | Type::Tuple(_)))
        {
            self.run.touches.push(Touch {
                holder,
                ty: ty.widened(Numeric::Real),
                how,
                at: self.at,
            });
        }
    }

    pub(super) fn touch_field(&mut self, field: &Field<'a>) {
        let ty = field.ty.present().widened(Numeric::Real);
        self.run.touches.push(Touch {
            holder: Holder::Field(field.rule.clone()),
            ty,
            how: Use::Look,
            at: self.at,
        });
    }

    pub(super) fn check_aliasing(&mut self) -> Outcome<()> {
        let touches = &self.run.touches;
        for (index, change) in
            touches.iter().enumerate().filter(|(_, touch)| touch.how == Use::Change)
        {
            let is_shared = |holder: &Holder| {
                touches[..index].iter().any(|it| it.how == Use::Share && it.holder == *holder)
            };
            let is_private = |holder: &Holder| {
                matches!(holder, Holder::Local(_, Origin::Fresh)) && !is_shared(holder)
            };
            let has_rival = || {
                touches.iter().any(|it| {
                    it.holder != change.holder
                        && !is_private(&it.holder)
                        && it.ty.join(&change.ty).is_some()
                })
            };
            let is_borrowed = matches!(change.holder, Holder::Local(_, Origin::Borrowed));
            if is_borrowed
                || is_shared(&change.holder)
                || !is_private(&change.holder) && has_rival()
            {
                return Err(self
                    .refusal("a change to an array or set that may also have another name")
                    .at(change.at));
            }
        }
        for written in self.run.writes.iter().map(|write| &write.field) {
            let is_touched = |field: &Field<'_>| {
                touches.iter().find(|it| it.holder == Holder::Field(field.rule.clone()))
            };
            if let Some((twin, touch)) =
                self.classes.twins(written).find_map(|twin| Some((twin, is_touched(twin)?)))
            {
                let what = format!(
                    "a write to a `{}` beside a `{}`, which may be the same object",
                    written.owner, twin.owner
                );
                return Err(self.refusal(what).at(touch.at).help("give both the same named type"));
            }
        }
        Ok(())
    }
}
