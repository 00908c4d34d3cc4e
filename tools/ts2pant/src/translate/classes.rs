//! Object types and maps: a domain each, and a rule for each field.

use itertools::Itertools;
use oxc_ast::ast::{self, ClassElement, Expression, TSSignature, TSType};

use super::{Absence, Fallible, IndexMap, JsType, Numeric, PantTerm, Rc, Span, Translator};
use crate::callable::annotated;
use crate::files::{Declared, Located};
use crate::syntax::DECORATED;

#[derive(Default)]
pub struct ClassTable<'a> {
    pub all: IndexMap<Rc<str>, Class<'a>>,
    /// By their names in TypeScript, with whether `null` may be one.
    pub opaque: IndexMap<String, (Rc<str>, bool)>,
    /// The domain of each declaration, with its type arguments. Maps have no declaration.
    instances: Vec<(Option<Span>, Vec<JsType<'a>>, Rc<str>)>,
}

#[derive(Default)]
pub struct Class<'a> {
    /// As TypeScript writes it.
    pub name: String,
    /// A field of a type that cannot be translated is an error only when it is used.
    pub fields: IndexMap<&'a str, Fallible<Rc<ClassField<'a>>>>,
    /// The class and those that it extends, nearest first.
    pub lineage: Vec<Located<'a>>,
    pub is_map: bool,
}

pub struct ClassField<'a> {
    pub name: &'a str,
    pub rule: String,
    pub owner: Rc<str>,
    pub key: Option<JsType<'a>>,
    pub ty: JsType<'a>,
    /// Another field of the owner, and the values of it at which this one exists.
    pub guard: Option<(Rc<Self>, Vec<PantTerm<'a>>)>,
    pub is_tag: bool,
}

pub type MemberTypes<'a> = IndexMap<&'a str, Fallible<JsType<'a>>>;

impl<'a> Class<'a> {
    pub fn usable_fields(&self) -> impl Iterator<Item = &Rc<ClassField<'a>>> {
        self.fields.values().flatten()
    }

    /// The fields that each of its objects has.
    pub fn required(&self) -> impl Iterator<Item = &Rc<ClassField<'a>>> {
        self.usable_fields()
            .filter(|it| it.guard.is_none() && !matches!(it.ty, JsType::Optional(..)))
    }

    /// Whether one object may have both types. Types are structural, so it can unless they
    /// disagree about a field.
    pub fn may_share_objects(&self, other: &Self) -> bool {
        let agrees = |own: &Rc<ClassField<'a>>| {
            let Some(Ok(other)) = other.fields.get(own.name) else { return true };
            let keys = own.key.as_ref().zip(other.key.as_ref());
            let is_in_some_variants =
                !self.is_map && (own.guard.is_some() || other.guard.is_some());
            keys.is_none_or(|(a, b)| a.overlaps(b))
                && (is_in_some_variants || own.ty.overlaps(&other.ty))
        };
        self.is_map == other.is_map && self.usable_fields().all(agrees)
    }

    /// Whether all its objects have all its fields.
    pub fn is_plain(&self) -> bool {
        !self.is_map && self.usable_fields().all(|field| field.guard.is_none())
    }
}

impl<'a> ClassTable<'a> {
    pub fn may_be_absent(&self, domain: &str) -> bool {
        self.opaque.values().any(|(own, may)| *may && **own == *domain)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Rc<ClassField<'a>>> {
        self.all.values().flat_map(Class::usable_fields)
    }
}

impl<'a> Translator<'a> {
    pub(super) fn opaque(&mut self, name: &str, may_be_absent: bool) -> JsType<'a> {
        let own = self
            .classes
            .opaque
            .entry(name.into())
            .or_insert_with(|| (self.names.domain(name).into(), may_be_absent));
        JsType::Opaque(own.0.clone())
    }

    /// The domain for a declaration, which `fill` describes the first time.
    pub(super) fn instance(
        &mut self,
        name: &str,
        (declaration, args): (Option<Span>, Vec<JsType<'a>>),
        fill: impl FnOnce(&mut Self, &Rc<str>) -> Fallible<()>,
    ) -> Fallible<JsType<'a>> {
        const MAX_INSTANCES: usize = 32;
        let siblings = self.classes.instances.iter().filter(|it| it.0 == declaration);
        if let Some((.., domain)) = siblings.clone().find(|it| it.1 == args) {
            return Ok(JsType::Object(domain.clone()));
        }
        if declaration.is_some() && siblings.count() >= MAX_INSTANCES {
            return self.refuse("a type that expands without end");
        }
        // Maps have no name of their own, so their types tell them apart.
        let prefix = args.iter().filter(|_| declaration.is_none()).map(JsType::word).join("");
        let domain: Rc<str> = self.names.domain(&(prefix + name)).into();
        self.classes.instances.push((declaration, args, domain.clone()));
        self.classes.all.insert(domain.clone(), Class { name: name.into(), ..Class::default() });
        fill(self, &domain)?;
        Ok(JsType::Object(domain))
    }

    fn field(&mut self, owner: &Rc<str>, name: &'a str, ty: JsType<'a>) -> ClassField<'a> {
        let rule = self.names.rule(&[owner, name]);
        ClassField { name, rule, owner: owner.clone(), key: None, ty, guard: None, is_tag: false }
    }

    fn add(&mut self, field: ClassField<'a>) -> Rc<ClassField<'a>> {
        let field = Rc::new(field);
        self.classes.all[&field.owner].fields.insert(field.name, Ok(field.clone()));
        field
    }

    pub(super) fn add_members(&mut self, owner: &Rc<str>, members: MemberTypes<'a>) {
        // Where there are both `x` and `#x`, the plain rule name goes to `x`.
        let has_namesake =
            |name: &str| name.strip_prefix('#').is_some_and(|it| members.contains_key(it));
        for (name, ty) in members.clone().into_iter().sorted_by_key(|(name, _)| has_namesake(name))
        {
            let field = ty.map(|ty| self.field(owner, name, ty).into());
            self.classes.all[owner].fields.insert(name, field);
        }
    }

    pub(super) fn map_type(&mut self, key: JsType<'a>, value: JsType<'a>) -> Fallible<JsType<'a>> {
        let key = key.widened(Numeric::Int);
        if !matches!(
            key,
            JsType::Number(_)
                | JsType::String
                | JsType::Bool
                | JsType::Object(_)
                | JsType::Opaque(_)
        ) {
            return self.refuse(format!("a map with keys of type `{}`", key.word()));
        }
        self.instance("Map", (None, vec![key.clone(), value.clone()]), |this, domain| {
            this.classes.all[domain].is_map = true;
            let has =
                ClassField { key: Some(key.clone()), ..this.field(domain, "has", JsType::Bool) };
            let guard = Some((this.add(has), vec![this.terms.truth(true)]));
            let get = ClassField { key: Some(key), guard, ..this.field(domain, "get", value) };
            this.add(get);
            Ok(())
        })
    }

    /// The property that tells some object types apart by its literal type.
    pub(super) fn tag_of(variants: &[MemberTypes<'a>]) -> Option<&'a str> {
        let is_tag = |name: &&str| {
            variants.iter().all(|members| matches!(members.get(name), Some(Ok(JsType::OneOf(..)))))
        };
        variants.first()?.keys().copied().find(is_tag)
    }

    pub(super) fn add_variants(
        &mut self,
        owner: &Rc<str>,
        tag: &'a str,
        variants: &[MemberTypes<'a>],
    ) -> Fallible<()> {
        let types = |name| variants.iter().filter_map(move |members| members.get(name).cloned());
        let tag_type = self.union_of(types(tag).try_collect()?);
        let tag_field = ClassField { is_tag: true, ..self.field(owner, tag, tag_type) };
        let tag_field = self.add(tag_field);
        for &name in
            variants.iter().flat_map(MemberTypes::keys).unique().filter(|&&name| name != tag)
        {
            let Ok(ty) = types(name).try_collect().map(|all| self.union_of(all)) else { continue };
            let tags =
                variants.iter().filter(|members| members.contains_key(name)).flat_map(|members| {
                    match &members[tag] {
                        Ok(JsType::OneOf(_, literals)) => literals.clone(),
                        _ => Vec::new(),
                    }
                });
            let guard =
                (types(name).count() < variants.len()).then(|| (tag_field.clone(), tags.collect()));
            let field = ClassField { guard, ..self.field(owner, name, ty) };
            self.add(field);
        }
        Ok(())
    }

    fn member_type(
        &mut self,
        name: &str,
        written: Option<&'a TSType<'a>>,
        is_optional: bool,
    ) -> Fallible<JsType<'a>> {
        let ty = self.resolve_or_unknown(written, name)?;
        Ok(if is_optional { ty.or_absent(Absence::Undefined) } else { ty })
    }

    pub(super) fn signatures(&mut self, signatures: &'a [TSSignature<'a>]) -> MemberTypes<'a> {
        let each = signatures.iter().filter_map(|signature| {
            let TSSignature::TSPropertySignature(property) = signature else { return None };
            let name = self.frame.file.key_name(&property.key)?;
            Some((
                name,
                self.member_type(name, annotated(&property.type_annotation), property.optional),
            ))
        });
        each.collect()
    }

    pub(super) fn class_members(&mut self, class: &'a ast::Class<'a>) -> MemberTypes<'a> {
        let mut members = MemberTypes::new();
        for element in &class.body.body {
            match element {
                ClassElement::PropertyDefinition(property)
                    if !property.r#static
                        && let Some(name) = self.frame.file.key_name(&property.key) =>
                {
                    let ty = match (annotated(&property.type_annotation), &property.value) {
                        _ if !property.decorators.is_empty() => {
                            self.within(&**property, |this| this.refuse(DECORATED))
                        }
                        (None, Some(initial)) if !property.optional => {
                            self.type_from_initial(initial)
                        }
                        (written, _) => self.member_type(name, written, property.optional),
                    };
                    members.insert(name, ty);
                }
                ClassElement::MethodDefinition(method) if method.kind.is_constructor() => {
                    for param in method
                        .value
                        .params
                        .items
                        .iter()
                        .filter(|it| it.accessibility.is_some() || it.readonly || it.r#override)
                    {
                        let Some(name) = param.pattern.get_identifier_name().map(|it| it.as_str())
                        else {
                            continue;
                        };
                        members.insert(name, self.declared_type(param, name));
                    }
                }
                _ => {}
            }
        }
        if let Some(decorator) = class.decorators.first() {
            let refusal = self.refusal(DECORATED).at(self.frame.file.span(decorator));
            members.values_mut().for_each(|ty| *ty = Err(refusal.clone()));
        }
        members
    }

    /// A class and those that it extends.
    pub(super) fn lineage(&mut self, class: Located<'a>) -> Fallible<Vec<Located<'a>>> {
        let mut all = vec![class];
        while let Some(&Located { file, item: Declared::Class(own), .. }) = all.last()
            && let Some(Expression::Identifier(parent)) =
                own.heritage.as_ref().map(|it| &it.expression)
            && let Some(parent) = self
                .files
                .find(file, &parent.name)?
                .into_iter()
                .find(|it| matches!(it.item, Declared::Class(_)))
        {
            if all.iter().any(|it| {
                it.start == parent.start
                    && it.file.syntax.source_text == parent.file.syntax.source_text
            }) {
                return self.refuse("a class that extends itself");
            }
            all.push(parent);
        }
        Ok(all)
    }
}
