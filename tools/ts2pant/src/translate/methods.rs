//! Dispatch: which method, getter or setter a member names, if that is certain.

use oxc_ast::ast::{ClassElement, MethodDefinitionKind};
use pant_ir::Span;

use super::classes::ClassField;
use super::{Fallible, JsType, JsValue, Rc, Translator};
use crate::callable::Callable;
use crate::files::{Declared, Located};

impl<'a> Translator<'a> {
    pub(super) fn method(
        &self,
        object: &JsValue<'a>,
        name: &'a str,
        kind: MethodDefinitionKind,
    ) -> Fallible<Option<Callable<'a>>> {
        let JsValue::Term(_, JsType::Object(domain)) = object else { return Ok(None) };
        let class = &self.classes.all[domain];
        // The nearest class that has the name hides the others, even with a lone setter.
        let mut owners = class.lineage.iter().filter(|&&it| declares(it, name, false));
        let method = owners
            .next()
            .and_then(|&owner| Callable::method(owner, name, |it| it.kind == kind && !it.r#static));
        let Some(method) = method else { return Ok(None) };
        let redefinitions = &self.files.redefinitions;
        let problem = if method.is_abstract {
            "is abstract"
        } else if class.fields.contains_key(name) {
            "is also a field"
        } else if name.starts_with('#') && owners.next().is_some() {
            "is private to more than one class"
        } else if redefinitions.is_overridden(&class.name, &spans(&class.lineage), name) {
            "may be overridden"
        } else if kind == MethodDefinitionKind::Method && redefinitions.is_assigned(name) {
            "may be replaced by an assignment"
        } else {
            return Ok(Some(Callable { owner: class.lineage.first().copied(), ..method }));
        };
        self.refuse(format!("a use of `.{name}`, which {problem}"))
    }

    pub(super) fn static_method(
        &self,
        found: &[Located<'a>],
        name: &'a str,
    ) -> Fallible<Option<Callable<'a>>> {
        let method = found.iter().find_map(|&class| {
            Callable::method(class, name, |it| {
                it.r#static && it.kind == MethodDefinitionKind::Method
            })
        });
        if method.is_some() && self.files.redefinitions.is_assigned(name) {
            return self.refuse(format!("a use of `.{name}`, which may be replaced"));
        }
        Ok(method)
    }

    pub(super) fn field_of(
        &self,
        object: &JsValue<'a>,
        name: &str,
    ) -> Fallible<Rc<ClassField<'a>>> {
        let unknown = || self.refusal(format!("this use of `.{name}` of {}", object.describe()));
        let JsValue::Term(_, JsType::Object(domain)) = object else { return Err(unknown()) };
        let class = &self.classes.all[domain];
        let field = class.fields.get(name).filter(|_| !class.is_map).ok_or_else(unknown)?;
        if self.files.redefinitions.may_be_accessor(&class.name, &spans(&class.lineage), name)
            || class.lineage.iter().any(|&it| declares(it, name, true))
        {
            return self.refuse(format!("a use of `.{name}`, which may be a getter or a setter"));
        }
        field.clone()
    }

    /// Refuses a member of an enum, or of one of the language's own objects, that the program replaces.
    pub(super) fn check_builtin(&self, builtin: &str, name: &str) -> Fallible<()> {
        if self.files.redefinitions.is_patched(builtin, name) {
            return self.refuse(format!("a use of `{builtin}`'s `{name}`, which is redefined"));
        }
        Ok(())
    }
}

/// Whether a class has an instance member of some name.
fn declares(class: Located<'_>, name: &str, only_methods: bool) -> bool {
    let Declared::Class(declaration) = class.item else { return false };
    declaration.body.body.iter().any(|element| {
        !element.r#static()
            && (!only_methods || matches!(element, ClassElement::MethodDefinition(_)))
            && element.property_key().and_then(|key| class.file.key_name(key)) == Some(name)
    })
}

fn spans(lineage: &[Located<'_>]) -> Vec<Span> {
    let each = lineage.iter().filter_map(|it| {
        if let Declared::Class(class) = it.item { Some(it.file.span(class)) } else { None }
    });
    each.collect()
}
