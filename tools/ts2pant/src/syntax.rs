//! The allow-list: a function is refused unless all its syntax is known to be handled.
//!
//! Code that never runs counts too, since a `var` or a class there still hides a name.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    FormalParameter, Function, ObjectProperty, PropertyKind, TSType, ThrowStatement,
    VariableDeclarationKind,
};
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use crate::callable::{Callable, CallableBody};
use crate::{Fallible, untranslatable};

const SUSPENDS: &str = "an `async` function or a generator";
pub const DECORATED: &str = "a class or member with a decorator, which may replace it";

pub fn check(callable: Callable<'_>) -> Fallible<()> {
    let mut search = UnsupportedSearch { first: None };
    let flags = [(callable.suspends, SUSPENDS), (callable.is_decorated, DECORATED)];
    search.first = first_set(flags).map(|what| (what, callable.params.span));
    search.visit_formal_parameters(callable.params);
    match callable.body {
        Some(CallableBody::Block(statements)) => {
            statements.iter().for_each(|it| search.visit_statement(it));
        }
        Some(CallableBody::Expression(expression)) => search.visit_expression(expression),
        None => {}
    }
    search.first.map_or(Ok(()), |(what, at)| Err(untranslatable(what, callable.file.span(&at))))
}

struct UnsupportedSearch {
    first: Option<(&'static str, Span)>,
}

impl<'a> Visit<'a> for UnsupportedSearch {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if self.first.is_none() {
            self.first = objection(node).map(|what| (what, node.span()));
        }
    }

    /// Types do not run. Those that matter are refused where they are resolved.
    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    /// No claim is about a call that throws, so what it throws is never looked at.
    fn visit_throw_statement(&mut self, _: &ThrowStatement<'a>) {}
}

fn first_set<const N: usize>(flags: [(bool, &'static str); N]) -> Option<&'static str> {
    flags.into_iter().find(|(is_set, _)| *is_set).map(|(_, what)| what)
}

/// What is wrong with a node. Operators, calls and members are judged later, by their operands.
fn objection(node: AstKind<'_>) -> Option<&'static str> {
    match node {
        AstKind::ArrayExpression(_)
        | AstKind::ArrayPattern(_)
        | AstKind::AssignmentExpression(_)
        | AstKind::AssignmentPattern(_)
        | AstKind::BinaryExpression(_)
        | AstKind::BindingIdentifier(_)
        | AstKind::BindingProperty(_)
        | AstKind::BlockStatement(_)
        | AstKind::BooleanLiteral(_)
        | AstKind::BreakStatement(_)
        | AstKind::CallExpression(_)
        | AstKind::ChainExpression(_)
        | AstKind::ComputedMemberExpression(_)
        | AstKind::ConditionalExpression(_)
        | AstKind::ContinueStatement(_)
        | AstKind::DebuggerStatement(_)
        | AstKind::DoWhileStatement(_)
        | AstKind::EmptyStatement(_)
        | AstKind::ExpressionStatement(_)
        | AstKind::ForStatement(_)
        | AstKind::FormalParameters(_)
        | AstKind::FunctionBody(_)
        | AstKind::IdentifierName(_)
        | AstKind::IdentifierReference(_)
        | AstKind::IfStatement(_)
        | AstKind::LogicalExpression(_)
        | AstKind::NewExpression(_)
        | AstKind::NullLiteral(_)
        | AstKind::NumericLiteral(_)
        | AstKind::ObjectExpression(_)
        | AstKind::ObjectPattern(_)
        | AstKind::PrivateFieldExpression(_)
        | AstKind::PrivateIdentifier(_)
        | AstKind::ReturnStatement(_)
        | AstKind::SequenceExpression(_)
        | AstKind::SpreadElement(_)
        | AstKind::StaticMemberExpression(_)
        | AstKind::StringLiteral(_)
        | AstKind::SwitchCase(_)
        | AstKind::SwitchStatement(_)
        | AstKind::TSAsExpression(_)
        | AstKind::TSNonNullExpression(_)
        | AstKind::TSSatisfiesExpression(_)
        | AstKind::TSTypeAnnotation(_)
        | AstKind::TSTypeAssertion(_)
        | AstKind::TSTypeParameter(_)
        | AstKind::TSTypeParameterDeclaration(_)
        | AstKind::TSTypeParameterInstantiation(_)
        | AstKind::TemplateElement(_)
        | AstKind::TemplateLiteral(_)
        | AstKind::ThisExpression(_)
        | AstKind::UnaryExpression(_)
        | AstKind::UpdateExpression(_)
        | AstKind::VariableDeclarator(_)
        | AstKind::WhileStatement(_) => None,

        AstKind::ArrowFunctionExpression(it) => it.r#async.then_some(SUSPENDS),
        AstKind::ForOfStatement(it) => it.r#await.then_some("`for await`"),
        AstKind::Function(it @ Function { r#async, generator, .. }) => first_set([
            (!it.is_expression(), "a function inside a function"),
            (*r#async || *generator, SUSPENDS),
        ]),
        AstKind::FormalParameter(FormalParameter {
            accessibility, readonly, r#override, ..
        }) => {
            (accessibility.is_some() || *readonly || *r#override).then_some("a parameter property")
        }
        AstKind::ObjectProperty(ObjectProperty { kind, method, .. }) => {
            (*kind != PropertyKind::Init || *method).then_some("a method or accessor in a literal")
        }
        AstKind::VariableDeclaration(it) => match it.kind {
            VariableDeclarationKind::Let | VariableDeclarationKind::Const => {
                it.declare.then_some("`declare` inside a function")
            }
            VariableDeclarationKind::Var => Some("`var`; write `let` or `const`"),
            VariableDeclarationKind::Using | VariableDeclarationKind::AwaitUsing => Some("`using`"),
        },

        AstKind::BindingRestElement(_) | AstKind::FormalParameterRest(_) => {
            Some("a rest parameter or pattern")
        }
        AstKind::Decorator(_) => Some(DECORATED),
        AstKind::ForInStatement(_) => Some("`for…in`"),
        AstKind::LabeledStatement(_) => Some("a label"),
        AstKind::TryStatement(_) => Some("`try`"),
        _ => Some("this syntax"),
    }
}
