//! The members of object types, through aliases, unions, intersections and `extends`.

use itertools::Itertools;
use oxc_ast::ast::{TSSignature, TSType, TSTypeName};

use super::classes::MemberTypes;
use super::resolve::{TypeArguments, declarations};
use super::{Fallible, JsType, Translator};
use crate::callable::annotated;
use crate::files::{Declared, Located};

impl<'a> Translator<'a> {
    pub(super) fn members(&mut self, written: &'a TSType<'a>) -> Fallible<Option<MemberTypes<'a>>> {
        Ok(self.variants(written, false)?.and_then(|all| all.into_iter().exactly_one().ok()))
    }

    pub(super) fn tags(
        &mut self,
        written: &'a TSType<'a>,
    ) -> Fallible<Option<Vec<MemberTypes<'a>>>> {
        self.variants(written, true)
    }

    /// The members of each object type that a type is the union of.
    pub(super) fn variants(
        &mut self,
        written: &'a TSType<'a>,
        only_tags: bool,
    ) -> Fallible<Option<Vec<MemberTypes<'a>>>> {
        let mut each = |parts: &'a [TSType<'a>]| {
            parts
                .iter()
                .map(|part| self.variants(part, only_tags))
                .collect::<Fallible<Option<Vec<_>>>>()
        };
        Ok(match written {
            TSType::TSTypeLiteral(literal) => {
                Some(vec![self.some_signatures(&literal.members, only_tags)])
            }
            TSType::TSParenthesizedType(inner) => {
                self.variants(&inner.type_annotation, only_tags)?
            }
            TSType::TSUnionType(union) => each(&union.types)?.map(|all| all.concat()),
            TSType::TSIntersectionType(parts) => each(&parts.types)?.map(|all| {
                all.into_iter()
                    .multi_cartesian_product()
                    .map(|parts| parts.into_iter().flatten().collect())
                    .collect()
            }),
            TSType::TSTypeReference(reference) => self.named_variants(
                &reference.type_name,
                reference.type_arguments.as_deref(),
                only_tags,
            )?,
            _ => None,
        })
    }

    fn some_signatures(&mut self, all: &'a [TSSignature<'a>], only_tags: bool) -> MemberTypes<'a> {
        let mut members = MemberTypes::new();
        for signature in all {
            let TSSignature::TSPropertySignature(property) = signature else { continue };
            if !only_tags || annotated(&property.type_annotation).is_some_and(may_be_literal) {
                members.extend(self.signatures(std::slice::from_ref(signature)));
            }
        }
        members
    }

    fn named_variants(
        &mut self,
        name: &'a TSTypeName<'a>,
        args: TypeArguments<'a>,
        only_tags: bool,
    ) -> Fallible<Option<Vec<MemberTypes<'a>>>> {
        let ((_, found), args) = (self.type_name(name)?, self.arguments(args, "Item")?);
        self.declared_variants(&found, &args, only_tags)
    }

    pub(super) fn declared_variants(
        &mut self,
        found: &[Located<'a>],
        args: &[JsType<'a>],
        only_tags: bool,
    ) -> Fallible<Option<Vec<MemberTypes<'a>>>> {
        let mut all: Option<MemberTypes<'a>> = None;
        for own in declarations(found) {
            let members = match own.item {
                Declared::Alias(alias) => {
                    return self.inside(own, args, |this| {
                        this.variants(&alias.type_annotation, only_tags)
                    });
                }
                Declared::Interface(interface) => self.inside(own, args, |this| {
                    let mut members = MemberTypes::new();
                    for parent in &interface.extends {
                        let inherited = this.named_variants(
                            &parent.type_name,
                            parent.type_arguments.as_deref(),
                            only_tags,
                        )?;
                        members.extend(inherited.into_iter().flatten().flatten());
                    }
                    members.extend(this.some_signatures(&interface.body.body, only_tags));
                    Ok(members)
                })?,
                Declared::Class(_) if !only_tags => {
                    let mut members = MemberTypes::new();
                    for (level, class) in self.lineage(own)?.into_iter().enumerate().rev() {
                        let Declared::Class(declaration) = class.item else { continue };
                        let args = if level == 0 { args } else { &[] };
                        let own =
                            self.inside(class, args, |this| Ok(this.class_members(declaration)))?;
                        for (name, ty) in own {
                            // A subclass's `#x` is a second field, and hides nothing.
                            let ty = if name.starts_with('#') && members.contains_key(name) {
                                self.refuse(format!(
                                    "`{name}`, which is private to more than one class"
                                ))
                            } else {
                                ty
                            };
                            members.insert(name, ty);
                        }
                    }
                    members
                }
                _ => return Ok(None),
            };
            all.get_or_insert_default().extend(members);
        }
        Ok(all.map(|members| vec![members]))
    }
}

fn may_be_literal(written: &TSType<'_>) -> bool {
    match written {
        TSType::TSUnionType(union) => union.types.iter().all(may_be_literal),
        TSType::TSTypeReference(reference) => {
            matches!(reference.type_name, TSTypeName::QualifiedName(_))
        }
        _ => matches!(written, TSType::TSLiteralType(_)),
    }
}
