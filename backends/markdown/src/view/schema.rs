//! Tables of fields. One table both checks a template and computes what it reads.

use std::collections::BTreeMap;

use handlebars::JsonValue;

use super::View;

/// What a field holds. Any of these may also be absent.
#[derive(Clone, Copy)]
pub enum FieldShape {
    /// Text, a number or a truth value.
    Scalar,
    Scalars,
    Record(&'static dyn Schema),
    Records(&'static dyn Schema),
}

/// The fields of a record, apart from how they are computed.
pub trait Schema: Sync {
    fn name(&self) -> &'static str;

    fn fields(&self) -> Vec<(&'static str, FieldShape)>;
}

/// The fields that templates read from a record, each by its position in the table and with what
/// they read from it in turn.
#[derive(Default)]
pub struct Selection(BTreeMap<usize, Selection>);

impl Selection {
    pub fn add(&mut self, route: &[usize]) {
        route.iter().fold(self, |selection, &field| selection.0.entry(field).or_default());
    }
}

/// The record that templates see for a `T`.
pub struct Record<T: 'static> {
    pub name: &'static str,
    pub fields: &'static [Field<T>],
}

pub struct Field<T> {
    pub name: &'static str,
    pub shape: FieldShape,
    pub value: fn(&View<'_>, &Selection, T) -> JsonValue,
}

impl<T> Schema for Record<T> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn fields(&self) -> Vec<(&'static str, FieldShape)> {
        self.fields.iter().map(|field| (field.name, field.shape)).collect()
    }
}

impl<T: Copy> Record<T> {
    pub fn one(&self, view: &View<'_>, selection: &Selection, subject: Option<T>) -> JsonValue {
        let Some(subject) = subject else { return JsonValue::Null };
        if selection.0.is_empty() {
            // A template can only test for this record, and an empty object would count as false.
            return JsonValue::Bool(true);
        }
        let entries = selection.0.iter().map(|(&position, inner)| {
            let field = &self.fields[position];
            (field.name, (field.value)(view, inner, subject))
        });
        entries.collect()
    }

    pub fn many(
        &self,
        view: &View<'_>,
        selection: &Selection,
        subjects: impl IntoIterator<Item = T>,
    ) -> JsonValue {
        subjects.into_iter().map(|subject| self.one(view, selection, Some(subject))).collect()
    }
}

/// Declares a [`Record`]. A field is a `scalar`, a list of `scalars`, `one(RECORD)` from an
/// option, or `many(RECORD)` from an iterator.
macro_rules! record {
    (
        $table:ident = $name:literal, |$view:ident, $subject:tt: $type:ty| {
            $($field:ident: $kind:ident $(($of:ident))? = $value:expr,)*
        }
    ) => {
        pub static $table: Record<$type> = Record {
            name: $name,
            fields: &[$(Field {
                name: stringify!($field),
                shape: record!(@shape $kind $($of)?),
                value: |$view, _selection, $subject| {
                    let _ = ($view, $subject);
                    record!(@value $kind $($of)?, $view, _selection, $value)
                },
            }),*],
        };
    };
    (@shape scalar) => { FieldShape::Scalar };
    (@shape scalars) => { FieldShape::Scalars };
    (@shape one $of:ident) => { FieldShape::Record(&$of) };
    (@shape many $of:ident) => { FieldShape::Records(&$of) };
    (@value scalar, $view:ident, $selection:ident, $value:expr) => { handlebars::JsonValue::from($value) };
    (@value scalars, $view:ident, $selection:ident, $value:expr) => { $value.collect() };
    (@value $build:ident $of:ident, $view:ident, $selection:ident, $value:expr) => {
        $of.$build($view, $selection, $value)
    };
}
pub(super) use record;
