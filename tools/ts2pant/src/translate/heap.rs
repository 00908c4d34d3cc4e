//! Fields, as a log of the writes over their rules.

use itertools::Itertools;

use super::classes::ClassField;
use super::{Fallible, JsType, JsValue, Numeric, PantTerm, PathCondition, Rc, Translator};

pub struct Write<'a> {
    pub field: Rc<ClassField<'a>>,
    /// The object, and for a map the key.
    pub args: Vec<PantTerm<'a>>,
    path: PathCondition<'a>,
    value: JsValue<'a>,
    /// How many touches came before it.
    pub touches_before: usize,
}

impl<'a> Translator<'a> {
    pub(super) fn read(
        &mut self,
        field: &Rc<ClassField<'a>>,
        args: &[PantTerm<'a>],
    ) -> Fallible<JsValue<'a>> {
        self.touch_field(field, args[0]);
        let mut cell = self.cell(field, args);
        // A cast can reach a field of another variant, which the object may or may not have.
        if let Some((tag, values)) = field.guard.as_ref().filter(|(other, _)| other.is_tag) {
            self.touch_field(tag, args[0]);
            let tag = self.cell(tag, args);
            cell = self.valid_if(cell, self.terms.any(values.iter().map(|&it| tag.equals(it))));
        }
        self.after_writes(field, args, cell)
    }

    /// A field's value at the start.
    fn cell(&self, field: &ClassField<'a>, args: &[PantTerm<'a>]) -> PantTerm<'a> {
        let cell = self.terms.name(&field.rule).apply(args);
        if field.guard.is_some() { cell.guarded() } else { cell }
    }

    fn after_writes(
        &mut self,
        field: &ClassField<'a>,
        args: &[PantTerm<'a>],
        cell: PantTerm<'a>,
    ) -> Fallible<JsValue<'a>> {
        let mut value = self.decode(cell, &field.ty);
        let writes =
            self.run.writes.iter().filter(|write| write.field.rule == field.rule).map(|write| {
                let is_same_cell = self
                    .terms
                    .all(args.iter().zip(&write.args).map(|(own, other)| own.equals(*other)));
                (
                    self.beyond(&self.run.state.path, &write.path).and(is_same_cell),
                    write.value.clone(),
                )
            });
        for (test, written) in writes.collect_vec() {
            value = self.choose(test, &written, &value)?;
        }
        Ok(self.narrowed(value))
    }

    pub(super) fn write(
        &mut self,
        field: &Rc<ClassField<'a>>,
        args: &[PantTerm<'a>],
        value: &JsValue<'a>,
    ) -> Fallible<()> {
        if self.run.open_loops > 0 {
            return self.refuse("a write to a field or a map in a loop or a callback");
        }
        if self.run.has_copied_object {
            return self.refuse("a write after a choice between an object and an object literal");
        }
        if field.is_tag {
            return self.refuse("a write to the tag of a union");
        }
        self.touch_field(field, args[0]);
        let term = self.encode(value, &field.ty)?;
        let value = match value {
            JsValue::Items(_) => self.decode(term, &field.ty.widened(Numeric::Int)),
            _ => value.clone(),
        };
        if !self.run.state.is_dead {
            self.run.writes.push(Write {
                field: field.clone(),
                args: args.into(),
                path: self.run.state.path.clone(),
                value,
                touches_before: self.run.touches.len(),
            });
        }
        Ok(())
    }

    /// The equation that gives a field its next value, or keeps it.
    pub(super) fn next_state(&mut self, field: &Rc<ClassField<'a>>) -> Fallible<PantTerm<'a>> {
        let (before, after) = (self.terms.name(&field.rule), self.terms.primed(&field.rule));
        let writes = self.run.writes.iter().filter(|write| write.field.rule == field.rule);
        let cells = writes
            .map(|write| write.args.clone())
            .unique_by(|args| args.iter().map(|it| it.id).collect_vec())
            .collect_vec();
        if cells.is_empty() {
            return Ok(after.equals(before));
        }
        let mut mappings = Vec::new();
        for args in cells {
            let value = self.after_writes(field, &args, self.cell(field, &args))?;
            let key = if let [only] = args[..] { only } else { self.terms.tuple(&args) };
            mappings.push((args, key, self.encode(&value, &field.ty)?));
        }
        // An override takes only values that are in range by their type.
        if field.ty.widened(Numeric::Nat) == field.ty.widened(Numeric::Int) {
            let mappings = mappings
                .iter()
                .map(|(_, key, value)| pant_ir::Mapping { key: key.id, value: value.id })
                .collect();
            return Ok(after
                .equals(self.terms.make(pant_ir::Expr::Override { rule: before.id, mappings })));
        }
        let (binders, cell) = self.cell_variables(field);
        let value = mappings.iter().rev().fold(before.apply(&cell), |rest, (args, _, value)| {
            self.terms
                .all(cell.iter().zip(args).map(|(own, other)| own.equals(*other)))
                .choose(*value, rest)
        });
        Ok(after.apply(&cell).equals(value).for_all(&binders))
    }

    pub(super) fn cell_variables(
        &mut self,
        field: &ClassField<'a>,
    ) -> (Vec<pant_ir::Binder>, Vec<PantTerm<'a>>) {
        let owner = self
            .parameter(&crate::names::kebab(&[&field.owner]), &JsType::Object(field.owner.clone()));
        [owner].into_iter().chain(field.key.as_ref().map(|key| self.parameter("key", key))).unzip()
    }
}
