//! What a written type stands for.

use std::mem;

use itertools::Itertools;
use oxc_ast::ast::{
    FormalParameter, TSLiteral, TSTupleElement, TSType, TSTypeName, TSTypeOperatorOperator,
    TSTypeParameterDeclaration, TSTypeParameterInstantiation,
};
use oxc_span::Span;

use super::{Absence, CallFrame, Fallible, JsType, JsValue, Translator};
use crate::callable::annotated;
use crate::files::{Declared, Located};

pub type TypeArguments<'a> = Option<&'a TSTypeParameterInstantiation<'a>>;

/// Aliases inside one another. Only an object type can refer to itself.
const MAX_DEPTH: usize = 200;

impl<'a> Translator<'a> {
    /// `hint` names an object type that has no name.
    pub(super) fn resolve(&mut self, written: &'a TSType<'a>, hint: &str) -> Fallible<JsType<'a>> {
        self.within(written, |this| this.resolve_here(written, hint))
    }

    pub(super) fn resolve_or_unknown(
        &mut self,
        written: Option<&'a TSType<'a>>,
        hint: &str,
    ) -> Fallible<JsType<'a>> {
        match written {
            Some(written) => self.resolve(written, hint),
            None => Ok(self.opaque("Unknown", true)),
        }
    }

    /// The type of a parameter inside its function, before any default.
    pub(super) fn declared_type(
        &mut self,
        param: &'a FormalParameter<'a>,
        hint: &str,
    ) -> Fallible<JsType<'a>> {
        let ty = match (annotated(&param.type_annotation), &param.initializer) {
            (None, Some(initial)) => self.type_from_initial(initial)?,
            (written, _) => self.resolve_or_unknown(written, hint)?,
        };
        Ok(if param.optional { ty.or_absent(Absence::Undefined) } else { ty })
    }

    fn resolve_here(&mut self, written: &'a TSType<'a>, hint: &str) -> Fallible<JsType<'a>> {
        Ok(match written {
            TSType::TSNumberKeyword(_) => JsType::Number(self.numeric),
            TSType::TSStringKeyword(_) => JsType::String,
            TSType::TSBooleanKeyword(_) => JsType::Bool,
            TSType::TSTypePredicate(predicate) if !predicate.asserts => JsType::Bool,
            TSType::TSNullKeyword(_) => JsType::Absent(Absence::Null),
            TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_)
            | TSType::TSTypePredicate(_) => JsType::Absent(Absence::Undefined),
            TSType::TSAnyKeyword(_) | TSType::TSUnknownKeyword(_) => self.opaque("Unknown", true),
            TSType::TSObjectKeyword(_) => self.opaque("Object", false),
            TSType::TSFunctionType(_) => self.opaque("Function", false),
            TSType::TSParenthesizedType(inner) => self.resolve(&inner.type_annotation, hint)?,
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.resolve(&it.type_annotation, hint)?
            }
            TSType::TSArrayType(array) => {
                JsType::Array(self.resolve(&array.element_type, hint)?.into())
            }
            TSType::TSNamedTupleMember(member) if !member.optional => {
                self.tuple_part(&member.element_type, hint)?
            }
            TSType::TSTupleType(tuple) if tuple.element_types.len() > 1 => JsType::Tuple(
                tuple.element_types.iter().map(|part| self.tuple_part(part, hint)).try_collect()?,
            ),
            TSType::TSLiteralType(it) => {
                let value = match &it.literal {
                    TSLiteral::BooleanLiteral(it) => JsValue::bool(self.terms.truth(it.value)),
                    TSLiteral::StringLiteral(it) => self.string(it)?,
                    TSLiteral::NumericLiteral(it) => self.number(it.value)?,
                    TSLiteral::UnaryExpression(it) => self.unary(it)?,
                    _ => return self.refuse("this literal type"),
                };
                self.literal_type(value)?
            }
            // `{}` takes numbers and strings too, which may be falsy.
            TSType::TSTypeLiteral(literal) if literal.members.is_empty() => {
                self.opaque("Object", false)
            }
            TSType::TSTypeLiteral(literal) => {
                self.instance(hint, self.key_here(), |this, domain| {
                    let members = this.signatures(&literal.members);
                    this.add_members(domain, members);
                    Ok(())
                })?
            }
            TSType::TSIntersectionType(_) => {
                self.instance(hint, self.key_here(), |this, domain| {
                    let members =
                        this.members(written)?.ok_or_else(|| this.refusal("this intersection"))?;
                    this.add_members(domain, members);
                    Ok(())
                })?
            }
            TSType::TSUnionType(union) => self.union_type(&union.types, hint)?,
            TSType::TSTypeReference(reference) => {
                let (name, found) = self.type_name(&reference.type_name)?;
                self.named(name, found, reference.type_arguments.as_deref())?
            }
            _ => return self.refuse("this type"),
        })
    }

    fn key_here(&self) -> (Option<pant_ir::Span>, Vec<JsType<'a>>) {
        (Some(self.at), self.frame.generics.iter().map(|(_, ty)| ty.clone()).collect())
    }

    fn tuple_part(&mut self, part: &'a TSTupleElement<'a>, hint: &str) -> Fallible<JsType<'a>> {
        self.resolve(
            part.as_ts_type().ok_or_else(|| self.refusal("a tuple of varying length"))?,
            hint,
        )
    }

    fn literal_type(&self, value: JsValue<'a>) -> Fallible<JsType<'a>> {
        let JsValue::Term(term, base) = value else { return self.refuse("this literal type") };
        Ok(JsType::OneOf(base.into(), vec![term]))
    }

    fn union_type(&mut self, parts: &'a [TSType<'a>], hint: &str) -> Fallible<JsType<'a>> {
        let is_absence = |part: &&TSType<'_>| {
            matches!(part, TSType::TSNullKeyword(_) | TSType::TSUndefinedKeyword(_))
        };
        let (absences, mut others): (Vec<_>, Vec<_>) = parts.iter().partition(is_absence);
        let mut types: Vec<_> =
            absences.into_iter().map(|part| self.resolve(part, hint)).try_collect()?;
        // Only literal types are needed to find the tag, and a variant may refer to the union.
        let variants =
            others.iter().map(|part| self.tags(part)).collect::<Fallible<Option<Vec<_>>>>()?;
        if others.len() > 1
            && let Some(tag) = variants.and_then(|all| Self::tag_of(&all.concat()))
        {
            types.push(self.instance(hint, self.key_here(), |this, domain| {
                let variants: Vec<_> =
                    others.drain(..).map(|part| this.variants(part, false)).try_collect()?;
                this.add_variants(
                    domain,
                    tag,
                    &variants.into_iter().flatten().flatten().collect_vec(),
                )
            })?);
            others.clear();
        }
        for part in others {
            types.push(self.resolve(part, hint)?);
        }
        Ok(self.union_of(types))
    }

    pub(super) fn union_of(&self, types: Vec<JsType<'a>>) -> JsType<'a> {
        let (mut sides, mut absence): (Vec<JsType<'a>>, Option<Absence>) = (Vec::new(), None);
        for ty in types {
            if let JsType::Absent(own) | JsType::Optional(_, own) = ty {
                absence = Some(absence.map_or(own, |other| other.join(own)));
            }
            let own = match ty.present() {
                JsType::Absent(_) => Vec::new(),
                JsType::Union(parts) => parts.clone(),
                only => vec![only.clone()],
            };
            for new in own {
                let base = |ty: &JsType<'a>| {
                    if let JsType::OneOf(base, _) = ty { (**base).clone() } else { ty.clone() }
                };
                let is_alike = |side: &JsType<'a>| {
                    matches!((base(side), base(&new)), (JsType::Number(_), JsType::Number(_)))
                        || base(side) == base(&new)
                };
                match (sides.iter_mut().find(|side| is_alike(side)), &new) {
                    (Some(JsType::OneOf(own, literals)), JsType::OneOf(other, more)) => {
                        *own = own.join(other).map_or(own.clone(), Into::into);
                        literals
                            .extend(more.iter().filter(|it| !literals.contains(it)).collect_vec());
                    }
                    (Some(side), _) => *side = side.join(&new).unwrap_or(new),
                    (None, _) => sides.push(new),
                }
            }
        }
        match (sides.len(), absence) {
            (0, _) => JsType::Absent(absence.unwrap_or(Absence::Undefined)),
            (1, _) => absence.into_iter().fold(sides.remove(0), JsType::or_absent),
            _ => absence.into_iter().fold(JsType::Union(sides), JsType::or_absent),
        }
    }

    pub(super) fn type_name(
        &mut self,
        name: &'a TSTypeName<'a>,
    ) -> Fallible<(&'a str, Vec<Located<'a>>)> {
        let file = self.frame.file;
        match name {
            TSTypeName::IdentifierReference(own) => {
                let found = self.files.find(file, &own.name)?;
                // The name that an enum is imported under may be that of a member.
                let name = match found.first().map(|it| it.item) {
                    Some(Declared::Enum(declaration)) => declaration.id.name,
                    _ => own.name,
                };
                Ok((name.as_str(), found))
            }
            TSTypeName::QualifiedName(path)
                if let TSTypeName::IdentifierReference(left) = &path.left =>
            {
                let name = path.right.name.as_str();
                let is_enum = self
                    .files
                    .find(file, &left.name)?
                    .into_iter()
                    .filter(|it| matches!(it.item, Declared::Enum(_)));
                Ok((name, is_enum.chain(self.files.find_in(file, &left.name, name)?).collect()))
            }
            _ => self.refuse("this type"),
        }
    }

    pub(super) fn arguments(
        &mut self,
        written: TypeArguments<'a>,
        hint: &str,
    ) -> Fallible<Vec<JsType<'a>>> {
        written.iter().flat_map(|it| &it.params).map(|arg| self.resolve(arg, hint)).collect()
    }

    pub(super) fn named(
        &mut self,
        name: &'a str,
        found: Vec<Located<'a>>,
        args: TypeArguments<'a>,
    ) -> Fallible<JsType<'a>> {
        if let Some((_, ty)) = self.frame.generics.iter().rfind(|(own, _)| *own == name) {
            return Ok(ty.clone());
        }
        let mut args = self.arguments(args, "Item")?;
        let Some(first) = declarations(&found).next() else {
            return Ok(match (name, args.len(), found.is_empty()) {
                ("Array" | "ReadonlyArray", 1, true) => JsType::Array(args.remove(0).into()),
                ("Set" | "ReadonlySet", 1, true) => self.set_type(args.remove(0))?,
                ("Map" | "ReadonlyMap", 2, true) => {
                    self.map_type(args.remove(0), args.remove(0))?
                }
                ("Readonly", 1, true) => args.remove(0),
                _ => self.opaque(&(args.iter().map(JsType::word).join("") + name), name != "Date"),
            });
        };
        match first.item {
            Declared::Alias(alias) => self
                .inside(first, &args, |this| this.resolve(&alias.type_annotation, &alias.id.name)),
            Declared::Enum(own) => {
                let members = self.enum_members(&found)?.unwrap_or_default();
                let wanted = members.iter().filter(|(member, _)| {
                    **member == name || !members.contains_key(name) || own.id.name == name
                });
                Ok(self.union_of(
                    wanted.map(|(_, value)| self.literal_type(value.clone())).try_collect()?,
                ))
            }
            _ => self.object_type(&found, args),
        }
    }

    /// The type of a class or an interface.
    pub(super) fn object_type(
        &mut self,
        found: &[Located<'a>],
        args: Vec<JsType<'a>>,
    ) -> Fallible<JsType<'a>> {
        let first = declarations(found).next().ok_or_else(|| self.refusal("this type"))?;
        let name = match first.item {
            Declared::Class(class) => class.id.as_ref().map_or("Default", |id| id.name.as_str()),
            Declared::Interface(interface) => interface.id.name.as_str(),
            _ => return self.refuse("this type"),
        };
        self.instance(
            name,
            (Some(first.file.span(&Span::empty(first.start))), args.clone()),
            |this, domain| {
                this.classes.all[domain].lineage = this.lineage(first)?;
                let members =
                    this.declared_variants(found, &args, false)?.and_then(|mut all| all.pop());
                this.add_members(domain, members.unwrap_or_default());
                Ok(())
            },
        )
    }

    /// Works in a declaration's file, with its type parameters bound. Those without an argument are
    /// opaque.
    pub(super) fn inside<T>(
        &mut self,
        found: Located<'a>,
        args: &[JsType<'a>],
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        if self.active.len() > MAX_DEPTH {
            return self.refuse("a type that refers to itself other than through an object");
        }
        let outer =
            mem::replace(&mut self.frame, CallFrame::new(found.file, self.run.state.slots.len()));
        self.active.push(self.at);
        self.bind_generics(generics(found), args);
        let result = work(self);
        self.active.pop();
        self.frame = outer;
        result
    }

    pub(super) fn bind_generics(
        &mut self,
        params: Option<&'a TSTypeParameterDeclaration<'a>>,
        args: &[JsType<'a>],
    ) {
        for (index, param) in params.iter().flat_map(|it| &it.params).enumerate() {
            let name = param.name.name.as_str();
            let bound = || param.constraint.as_ref().and_then(|it| self.resolve(it, name).ok());
            let ty =
                args.get(index).cloned().or_else(bound).unwrap_or_else(|| self.opaque(name, true));
            self.frame.generics.push((name, ty));
        }
    }
}

pub fn declarations<'a>(found: &[Located<'a>]) -> impl Iterator<Item = Located<'a>> {
    found.iter().copied().filter(|it| {
        matches!(
            it.item,
            Declared::Class(_) | Declared::Interface(_) | Declared::Alias(_) | Declared::Enum(_)
        )
    })
}

pub fn generics(found: Located<'_>) -> Option<&TSTypeParameterDeclaration<'_>> {
    match found.item {
        Declared::Class(it) => it.type_parameters.as_deref(),
        Declared::Interface(it) => it.type_parameters.as_deref(),
        Declared::Alias(it) => it.type_parameters.as_deref(),
        _ => None,
    }
}
