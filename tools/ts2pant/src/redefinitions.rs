//! Finds the places where a program may give a member another meaning than its declaration does.

use oxc_ast::AstKind;
use oxc_ast::ast::{Class, ClassElement, MethodDefinitionKind, ObjectProperty, PropertyKind};
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;
use pant_ir::Span;

use crate::files::SourceFile;

#[derive(Default)]
pub struct Redefinitions<'a> {
    classes: Vec<ClassOutline<'a>>,
    /// The functions and accessors in object literals.
    literals: Vec<Member<'a>>,
    /// Each `object.name = …`, as the object's text and the name.
    assignments: Vec<(&'a str, &'a str)>,
}

struct ClassOutline<'a> {
    span: Span,
    name: Option<&'a str>,
    /// The text of what it extends.
    parent: Option<&'a str>,
    implements: Vec<&'a str>,
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    /// Absent if it is computed, and so may be any.
    name: Option<&'a str>,
    is_accessor: bool,
}

impl Member<'_> {
    fn may_be(&self, name: &str) -> bool {
        // A private name belongs to its class alone.
        !name.starts_with('#') && self.name.is_none_or(|own| own == name)
    }
}

impl<'a> Redefinitions<'a> {
    pub fn add(&mut self, file: SourceFile<'a>) {
        Scan { file, found: self }.visit_program(file.syntax);
    }

    /// Whether something other than `lineage` declares a member for objects of the type `owner`.
    pub fn is_overridden(&self, owner: &str, lineage: &[Span], name: &str) -> bool {
        self.rivals(owner, lineage).any(|it| it.may_be(name))
    }

    /// Whether a field may be a getter or a setter in some objects of the type `owner`.
    pub fn may_be_accessor(&self, owner: &str, lineage: &[Span], name: &str) -> bool {
        self.rivals(owner, lineage).any(|it| it.may_be(name) && it.is_accessor)
    }

    pub fn is_assigned(&self, name: &str) -> bool {
        self.assignments.iter().any(|&(_, own)| own == name)
    }

    /// Whether a member of `Math`, of an enum or of a built-in class is replaced.
    pub fn is_patched(&self, builtin: &str, name: &str) -> bool {
        let mut assigned = self.assignments.iter().filter(|&&(_, own)| own == name);
        let mut subclasses = self.classes.iter().filter(|it| it.parent == Some(builtin));
        assigned.any(|(object, _)| object.split(['.', ' ', '(']).any(|word| word == builtin))
            || subclasses.any(|class| class.members.iter().any(|it| it.may_be(name)))
    }

    fn rivals(&self, owner: &str, lineage: &[Span]) -> impl Iterator<Item = &Member<'a>> {
        let own = self.classes.iter().filter(move |class| lineage.contains(&class.span));
        let ancestors: Vec<_> = own.clone().filter_map(|class| class.parent).collect();
        let subclasses = self.classes.iter().filter(move |class| {
            !lineage.contains(&class.span)
                && self.may_derive(class, owner, &ancestors, self.classes.len())
        });
        let computed = own.flat_map(|class| &class.members).filter(|it| it.name.is_none());
        subclasses.flat_map(|class| &class.members).chain(computed).chain(&self.literals)
    }

    /// A parent that is not the name of a known class, such as a mixin, may be any class.
    fn may_derive(
        &self,
        class: &ClassOutline<'a>,
        owner: &str,
        ancestors: &[&str],
        depth: usize,
    ) -> bool {
        let through = |parent: &str| {
            let mut known = self.classes.iter().filter(|it| it.name == Some(parent)).peekable();
            let mut is_below = || {
                known.peek().is_none()
                    || depth > 0 && known.any(|it| self.may_derive(it, owner, ancestors, depth - 1))
            };
            parent == owner || !ancestors.contains(&parent) && is_below()
        };
        class.implements.contains(&owner) || class.parent.is_some_and(through)
    }
}

struct Scan<'s, 'a> {
    file: SourceFile<'a>,
    found: &'s mut Redefinitions<'a>,
}

impl<'a> Scan<'_, 'a> {
    fn outline(&self, class: &'a Class<'a>) -> ClassOutline<'a> {
        let file = self.file;
        let members = class.body.body.iter().filter(|it| !it.r#static()).filter_map(|element| {
            let key = element.property_key()?;
            let name = file.key_name(key);
            if name.is_none() && file.text(key.span()).starts_with("Symbol.") {
                return None;
            }
            let is_accessor = matches!(element, ClassElement::MethodDefinition(it) if it.kind != MethodDefinitionKind::Method);
            Some(Member { name, is_accessor })
        });
        ClassOutline {
            span: file.span(class),
            name: class.id.as_ref().map(|id| id.name.as_str()),
            parent: class.heritage.as_ref().map(|it| file.text(it.expression.span())),
            implements: class.implements.iter().map(|it| file.text(it.expression.span())).collect(),
            members: members.collect(),
        }
    }

    fn literal_member(&self, property: &'a ObjectProperty<'a>) -> Option<Member<'a>> {
        let name = self.file.key_name(&property.key).filter(|_| property.value.is_function())?;
        Some(Member { name: Some(name), is_accessor: property.kind != PropertyKind::Init })
    }
}

impl<'a> Visit<'a> for Scan<'_, 'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let AstKind::Class(class) = node {
            self.found.classes.push(self.outline(class));
        } else if let AstKind::ObjectProperty(property) = node {
            self.found.literals.extend(self.literal_member(property));
        } else if let AstKind::AssignmentExpression(assignment) = node
            && let Some(member) = assignment.left.as_member_expression()
            && let Some(name) = self.file.member_name(member)
        {
            let object = member.object().get_inner_expression();
            self.found.assignments.push((self.file.text(object.span()), name));
        }
    }
}
