//! Names: locals, constants outside the function, and the members of enums.

use oxc_ast::ast::{BinaryOperator, Expression, MemberExpression};

use super::aliasing::{Origin, Use};
use super::places::Place;
use super::{File, Frame, IndexMap, Outcome, Translator, Type, Value};
use crate::files::{Found, Item};

impl<'a> Translator<'a> {
    pub(super) fn named_value(&mut self, name: &'a str, how: Use) -> Outcome<Value<'a>> {
        if let Some(index) = self.usable_slot(name)? {
            let value = self.run.state.slots[index].value.clone();
            self.touch(self.holder(&Place::Local(index)), &value, how);
            return Ok(value);
        }
        let found = self.files.find(self.frame.file, name)?;
        if name == "undefined" && found.is_empty() {
            Ok(Value::UNDEFINED)
        } else {
            self.global(name, &found)
        }
    }

    fn global(&mut self, name: &str, found: &[Found<'a>]) -> Outcome<Value<'a>> {
        let initial = found.iter().find_map(|found| match found.item {
            Item::Constant(constant) => Some((found.file, constant.init.as_ref()?)),
            _ => None,
        });
        let refusal = self.refusal(format!(
            "`{name}`, which is neither a local nor a constant number, string or Boolean"
        ));
        let (file, initial) = initial.ok_or_else(|| refusal.clone())?;
        match self.constant(file, initial)? {
            value @ (Value::Term(_, Type::Number(_) | Type::String | Type::Bool)
            | Value::Absent(_)) => Ok(value),
            _ => Err(refusal),
        }
    }

    /// An expression outside any function.
    pub(super) fn constant(
        &mut self,
        file: File<'a>,
        expression: &'a Expression<'a>,
    ) -> Outcome<Value<'a>> {
        self.entered(file.span(expression), Frame::new(file, self.run.state.slots.len()), |this| {
            this.value(expression)
        })
    }

    /// The members of the enum among some declarations, if there is one.
    pub(super) fn enum_members(
        &mut self,
        found: &[Found<'a>],
    ) -> Outcome<Option<IndexMap<&'a str, Value<'a>>>> {
        let mut enums = found.iter().filter_map(|it| {
            if let Item::Enum(declaration) = it.item { Some((it.file, declaration)) } else { None }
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
            let (mut all, mut next) = (IndexMap::new(), Value::int(this.terms.integer(0)));
            for member in members {
                let name = member.id.static_name().as_str();
                let value = member.initializer.as_ref().map_or(Ok(next), |it| this.value(it))?;
                let one = Value::int(this.terms.integer(1));
                next = this.binary(BinaryOperator::Addition, &value, &one)?;
                this.declare(name, value.clone(), Origin::Borrowed);
                all.insert(name, value);
            }
            Ok(Some(all))
        };
        let frame = Frame::new(file, self.run.state.slots.len());
        self.entered(file.span(declaration), frame, |this| this.scoped(work))
    }

    /// What `member` names, if its object is an enum or an imported namespace.
    pub(super) fn qualified(
        &mut self,
        member: &'a MemberExpression<'a>,
    ) -> Outcome<Option<Value<'a>>> {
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
