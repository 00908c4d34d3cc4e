//! Functions, methods and arrows, seen alike.

use oxc_ast::ast::{
    ArrowFunctionBody, ClassElement, Expression, FormalParameters, Function, MethodDefinition,
    Statement, TSType, TSTypeAnnotation, TSTypeParameterDeclaration,
};

use crate::files::{Declared, Located, SourceFile};

#[derive(Clone, Copy)]
pub struct Callable<'a> {
    pub file: SourceFile<'a>,
    pub name: &'a str,
    /// Where its first overload starts.
    pub start: u32,
    pub params: &'a FormalParameters<'a>,
    pub generics: Option<&'a TSTypeParameterDeclaration<'a>>,
    pub result: Option<&'a TSType<'a>>,
    pub body: Option<CallableBody<'a>>,
    /// The class whose instance is `this`.
    pub owner: Option<Located<'a>>,
    /// Whether it is `async` or a generator.
    pub suspends: bool,
    pub is_decorated: bool,
    /// Whether it is a method that only subclasses implement.
    pub is_abstract: bool,
    /// What a function expression calls itself, which hides that name inside it.
    pub inner_name: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub enum CallableBody<'a> {
    Block(&'a [Statement<'a>]),
    Expression(&'a Expression<'a>),
}

impl<'a> Callable<'a> {
    pub fn function(
        file: SourceFile<'a>,
        name: &'a str,
        start: u32,
        function: &'a Function<'a>,
    ) -> Self {
        Self {
            file,
            name,
            start,
            params: &function.params,
            generics: function.type_parameters.as_deref(),
            result: annotated(&function.return_type),
            body: function.body.as_ref().map(|body| CallableBody::Block(&body.statements)),
            owner: None,
            suspends: function.r#async || function.generator,
            is_decorated: false,
            is_abstract: false,
            inner_name: None,
        }
    }

    pub fn literal(
        file: SourceFile<'a>,
        name: &'a str,
        start: u32,
        expression: &'a Expression<'a>,
    ) -> Option<Self> {
        let arrow = match expression {
            Expression::FunctionExpression(function) => {
                let inner_name = function.id.as_ref().map(|id| id.name.as_str());
                return Some(Self { inner_name, ..Self::function(file, name, start, function) });
            }
            Expression::ArrowFunctionExpression(arrow) => arrow,
            _ => return None,
        };
        let body = match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => CallableBody::Block(&body.statements),
            body => CallableBody::Expression(body.to_expression()),
        };
        Some(Self {
            file,
            name,
            start,
            params: &arrow.params,
            generics: arrow.type_parameters.as_deref(),
            result: annotated(&arrow.return_type),
            body: Some(body),
            owner: None,
            suspends: arrow.r#async,
            is_decorated: false,
            is_abstract: false,
            inner_name: None,
        })
    }

    /// The implementation among the declarations of a name, or else its only signature.
    pub fn among(found: &[Located<'a>], name: &'a str) -> Option<Self> {
        let all = found.iter().filter_map(|&Located { file, item, start }| match item {
            Declared::Function(function) => Some(Self::function(file, name, start, function)),
            Declared::Constant(constant) => {
                let own = Self::literal(file, name, start, constant.init.as_ref()?)?;
                // In `const f = function f() {…}` both names mean the same.
                let outer = constant.id.get_identifier_name().map(|it| it.as_str());
                Some(Self { inner_name: own.inner_name.filter(|&it| Some(it) != outer), ..own })
            }
            _ => None,
        });
        let all: Vec<_> = all.collect();
        Self::implementation(&all)
    }

    fn implementation(overloads: &[Self]) -> Option<Self> {
        let last = overloads.last().filter(|last| last.body.is_some() || overloads.len() == 1)?;
        Some(Self { start: overloads[0].start, ..*last })
    }

    /// A method or getter that the class itself declares.
    pub fn method(
        class: Located<'a>,
        name: &'a str,
        is_wanted: impl Fn(&MethodDefinition<'_>) -> bool,
    ) -> Option<Self> {
        let Declared::Class(declaration) = class.item else { return None };
        let named = declaration.body.body.iter().filter_map(|element| match element {
            ClassElement::MethodDefinition(it) if class.file.key_name(&it.key) == Some(name) => {
                Some(it)
            }
            _ => None,
        });
        // A getter's decorator may replace its setter too.
        let is_decorated =
            !declaration.decorators.is_empty() || named.clone().any(|it| !it.decorators.is_empty());
        let all = named.filter(|it| is_wanted(it)).map(|method| {
            let own = Self::function(class.file, name, method.span.start, &method.value);
            let is_abstract = method.r#type.is_abstract() || method.optional && own.body.is_none();
            Self { owner: (!method.r#static).then_some(class), is_decorated, is_abstract, ..own }
        });
        Self::implementation(&all.collect::<Vec<_>>())
    }

    pub fn key(&self) -> pant_ir::Span {
        self.file.span(self.params)
    }
}

pub fn annotated<'a>(
    annotation: &'a Option<oxc_allocator::Box<'a, TSTypeAnnotation<'a>>>,
) -> Option<&'a TSType<'a>> {
    annotation.as_ref().map(|it| &it.type_annotation)
}
