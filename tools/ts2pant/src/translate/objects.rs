//! Object literals, and copies of objects.

use itertools::Itertools;
use oxc_ast::ast::{ObjectExpression, ObjectPropertyKind};

use super::value::Exactness;
use super::{Absence, Fallible, IndexMap, JsType, JsValue, PantTerm, Translator};

type Fields<'a> = IndexMap<&'a str, JsValue<'a>>;

/// What every object literal has from `Object.prototype`.
const INHERITED: [&str; 7] = [
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

impl<'a> Translator<'a> {
    pub(super) fn object_literal(
        &mut self,
        object: &'a ObjectExpression<'a>,
    ) -> Fallible<JsValue<'a>> {
        let (mut fields, mut extent) = (Fields::new(), Exactness::Exact);
        for property in &object.properties {
            self.within(property, |this| {
                match property {
                    ObjectPropertyKind::ObjectProperty(it) => {
                        let name =
                            this.frame.file.key_name(&it.key).filter(|&it| it != "__proto__");
                        let name = name.ok_or_else(|| this.refusal("this kind of property"))?;
                        fields.insert(name, this.value(&it.value)?);
                    }
                    ObjectPropertyKind::SpreadProperty(it) => {
                        let whole = this.value(&it.argument)?;
                        extent = extent.max(this.spread_over(&mut fields, &whole)?);
                    }
                }
                Ok(())
            })?;
        }
        Ok(JsValue::Record(fields, extent))
    }

    fn spread_over(&mut self, fields: &mut Fields<'a>, whole: &JsValue<'a>) -> Fallible<Exactness> {
        let (spread, extent) = self.own_fields(whole)?;
        for name in fields.keys() {
            match spread.get(name) {
                None if extent == Exactness::Open => {
                    return Err(self
                        .refusal(format!("a spread of an object that may have its own `{name}`"))
                        .help(format!("write `{name}` after the spread")));
                }
                // A property that is missing overwrites nothing, and one that is `undefined` does.
                Some(value) if value.absence().is_some_and(|it| it != Absence::Null) => {
                    return self.refuse("a spread of an optional property over another");
                }
                Some(_) | None => {}
            }
        }
        fields.extend(spread);
        Ok(extent)
    }

    /// The fields of an object literal, or the public ones of an object as they are now.
    fn own_fields(&mut self, value: &JsValue<'a>) -> Fallible<(Fields<'a>, Exactness)> {
        match value {
            JsValue::Record(fields, extent) => Ok((fields.clone(), *extent)),
            JsValue::Term(_, JsType::Object(class)) if self.classes.all[class].is_plain() => {
                let names = self.classes.all[class].fields.keys().copied().collect_vec();
                let public = names.into_iter().filter(|name| !name.starts_with('#'));
                let fields = public.map(|name| Ok((name, self.escaping_property(value, name)?)));
                Ok((fields.collect::<Fallible<_>>()?, Exactness::Open))
            }
            _ => self.refuse(format!("the fields of {} as a whole", value.describe())),
        }
    }

    pub(super) fn record_property(
        &self,
        fields: &Fields<'a>,
        extent: Exactness,
        name: &str,
    ) -> Fallible<JsValue<'a>> {
        match fields.get(name) {
            Some(value) => Ok(value.clone()),
            None if extent == Exactness::Open
                || INHERITED.contains(&name)
                || name.starts_with("__") =>
            {
                self.refuse(format!("`.{name}`, which the object may have without declaring it"))
            }
            None => Ok(JsValue::UNDEFINED),
        }
    }

    /// Like [`Self::choose`], where at least one side is an object literal.
    pub(super) fn choose_record(
        &mut self,
        test: PantTerm<'a>,
        yes: &JsValue<'a>,
        no: &JsValue<'a>,
    ) -> Fallible<JsValue<'a>> {
        self.run.has_copied_object |= [yes, no].iter().any(|it| !matches!(it, JsValue::Record(..)));
        let ((a, own), (b, other)) = (self.own_fields(yes)?, self.own_fields(no)?);
        let mut merged = Fields::new();
        for &name in a.keys().chain(b.keys()).unique() {
            let (a, b) =
                (self.record_property(&a, own, name)?, self.record_property(&b, other, name)?);
            merged.insert(name, self.choose(test, &a, &b)?);
        }
        Ok(JsValue::Record(merged, own.max(other)))
    }
}
