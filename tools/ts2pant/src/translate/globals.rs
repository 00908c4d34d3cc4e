//! Names: locals, constants outside the function, and the members of enums.

use oxc_ast::ast::{BinaryOperator, Expression, MemberExpression};

use super::aliasing::{Access, Origin};
use super::places::Lvalue;
use super::{CallFrame, Fallible, IndexMap, JsType, JsValue, SourceFile, Translator};
use crate::files::{Declared, Located};

impl<'a> Translator<'a> {
    pub(super) fn named_value(&mut self, name: &'a str, how: Access) -> Fallible<JsValue<'a>> {
        if let Some(index) = self.usable_slot(name)? {
            let value = self.run.state.slots[index].value.clone();
            self.touch(self.holder(&Lvalue::Local(index)), &value, how);
            return Ok(value);
        }
        let found = self.files.find(self.frame.file, name)?;
        if name == "undefined" && found.is_empty() {
            Ok(JsValue::UNDEFINED)
        } else {
            self.global(name, &found)
        }
    }

    fn global(&mut self, name: &str, found: &[Located<'a>]) -> Fallible<JsValue<'a>> {
        let initial = found.iter().find_map(|found| match found.item {
            Declared::Constant(constant) => Some((found.file, constant.init.as_ref()?)),
            _ => None,
        });
        let refusal = self.refusal(format!(
            "`{name}`, which is neither a local nor a constant number, string or Boolean"
        ));
        let (file, initial) = initial.ok_or_else(|| refusal.clone())?;
        match self.constant(file, initial)? {
            value @ (JsValue::Term(_, JsType::Number(_) | JsType::String | JsType::Bool)
            | JsValue::Absent(_)) => Ok(value),
            _ => Err(refusal),
        }
    }

    /// An expression outside any function.
    pub(super) fn constant(
        &mut self,
        file: SourceFile<'a>,
        expression: &'a Expression<'a>,
    ) -> Fallible<JsValue<'a>> {
        self.entered(
            file.span(expression),
            CallFrame::new(file, self.run.state.slots.len()),
            |this| this.value(expression),
        )
    }

    /// The members of the enum among some declarations, if there is one.
    pub(super) fn enum_members(
        &mut self,
        found: &[Located<'a>],
    ) -> Fallible<Option<IndexMap<&'a str, JsValue<'a>>>> {
        let mut enums = found.iter().filter_map(|it| {
            if let Declared::Enum(declaration) = it.item {
                Some((it.file, declaration))
            } else {
                None
            }
        });
        let Some((file, declaration)) = enums.next() else { return Ok(None) };
        let members = &declaration.body.members;
        if enums.next().is_some() {
            return self.refuse("an enum that is declared in parts");
        }
        let is_ambient = declaration.declare || file.syntax.source_type.is_typescript_definition();
        if is_ambient && !declaration.r#const && members.iter().any(|it| it.initializer.is_none()) {
            return self.refuse("a `declare`d enum whose values are not given");
        }
        // In an initialiser, the enum's members hide every other name.
        let work = |this: &mut Self| {
            members.iter().for_each(|it| this.hide(it.id.static_name().as_str()));
            let (mut all, mut next) = (IndexMap::new(), JsValue::int(this.terms.integer(0)));
            for member in members {
                let name = member.id.static_name().as_str();
                let value = member.initializer.as_ref().map_or(Ok(next), |it| this.value(it))?;
                let one = JsValue::int(this.terms.integer(1));
                next = this.binary(BinaryOperator::Addition, &value, &one)?;
                this.declare(name, value.clone(), Origin::Borrowed);
                all.insert(name, value);
            }
            Ok(Some(all))
        };
        let frame = CallFrame::new(file, self.run.state.slots.len());
        self.entered(file.span(declaration), frame, |this| this.scoped(work))
    }

    /// What `member` names, if its object is an enum or an imported namespace.
    pub(super) fn qualified(
        &mut self,
        member: &'a MemberExpression<'a>,
    ) -> Fallible<Option<JsValue<'a>>> {
        let file = self.frame.file;
        let (Expression::Identifier(left), Some(name)) =
            (member.object(), file.member_name(member))
        else {
            return Ok(None);
        };
        if self.slot(&left.name).is_some() {
            return Ok(None);
        }
        let found = self.files.find(file, &left.name)?;
        if let Some(members) = self.enum_members(&found)? {
            self.check_builtin(&left.name, name)?;
            return Ok(members.get(name).cloned());
        }
        let found = self.files.find_in(file, &left.name, name)?;
        (!found.is_empty()).then(|| self.global(name, &found)).transpose()
    }
}
