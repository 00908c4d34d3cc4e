//! Works out what is called, and runs a body in place.

use std::mem;

use itertools::Itertools;
use oxc_ast::ast::{
    Argument, CallExpression, Expression, FormalParameter, MemberExpression, MethodDefinitionKind,
    TSType, TSTypePredicateName,
};

use super::aliasing::{Access, Origin};
use super::expressions::Chain;
use super::{CallFrame, Fallible, JsType, JsValue, Span, Translator};
use crate::callable::{Callable, CallableBody};
use crate::files::{Declared, Located};
use crate::syntax;

/// Methods of strings that depend on their arguments alone, with how many they take.
const STRING_METHODS: [(&str, usize, JsType<'static>); 6] = [
    ("toLowerCase", 0, JsType::String),
    ("toUpperCase", 0, JsType::String),
    ("trim", 0, JsType::String),
    ("includes", 1, JsType::Bool),
    ("startsWith", 1, JsType::Bool),
    ("endsWith", 1, JsType::Bool),
];

impl<'a> Translator<'a> {
    pub(super) fn call(
        &mut self,
        call: &'a CallExpression<'a>,
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        match (&call.callee, call.callee.as_member_expression()) {
            (Expression::Identifier(callee), _) if self.slot(&callee.name).is_none() => {
                let found = self.files.find(self.frame.file, &callee.name)?;
                self.call_found(callee.name.as_str(), &found, &call.arguments)
            }
            (_, Some(member))
                if !call.optional
                    && let Some(name) = self.frame.file.member_name(member) =>
            {
                match member.object() {
                    Expression::Identifier(left) if self.slot(&left.name).is_none() => self
                        .call_qualified(left.name.as_str(), member, name, &call.arguments, chain),
                    _ => self.call_method(member, name, &call.arguments, how, chain),
                }
            }
            _ => self.refuse("a call of a function that is a value"),
        }
    }

    pub(super) fn expression_of(&self, argument: &'a Argument<'a>) -> Fallible<&'a Expression<'a>> {
        argument.as_expression().ok_or_else(|| self.refusal("a spread argument"))
    }

    pub(super) fn values(&mut self, arguments: &'a [Argument<'a>]) -> Fallible<Vec<JsValue<'a>>> {
        arguments.iter().map(|argument| self.value(self.expression_of(argument)?)).collect()
    }

    fn call_qualified(
        &mut self,
        left: &'a str,
        member: &'a MemberExpression<'a>,
        name: &'a str,
        arguments: &'a [Argument<'a>],
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        let found = self.files.find(self.frame.file, left)?;
        if found.is_empty() {
            self.check_builtin(left, name)?;
        }
        match (left, found.first().map(|it| it.item)) {
            ("Math", None) => self.values(arguments).and_then(|args| self.math(name, &args)),
            ("console", None) => self.values(arguments).map(|_| JsValue::UNDEFINED),
            (_, Some(Declared::Foreign { package, name: "*" | "default" | "strict" }))
                if is_assert(package) && name == "ok" =>
            {
                self.assertion(arguments, 0)
            }
            (_, Some(Declared::Constant(_))) => {
                self.call_method(member, name, arguments, Access::Share, chain)
            }
            _ if let Some(method) = self.static_method(&found, name)? => {
                self.values(arguments).and_then(|args| self.invoke(method, args))
            }
            _ => match self.files.find_in(self.frame.file, left, name)? {
                found if found.is_empty() => self.refuse(format!("a call of `{left}.{name}`")),
                found => self.call_found(name, &found, arguments),
            },
        }
    }

    fn call_found(
        &mut self,
        name: &'a str,
        found: &[Located<'a>],
        arguments: &'a [Argument<'a>],
    ) -> Fallible<JsValue<'a>> {
        let Some(callable) = Callable::among(found, name) else {
            return match (name, found.first().map(|it| it.item), arguments) {
                (_, Some(Declared::Foreign { package, name: "default" | "ok" | "strict" }), _)
                    if is_assert(package) =>
                {
                    self.assertion(arguments, 0)
                }
                ("Boolean", None, [only]) => {
                    self.condition(self.expression_of(only)?).map(JsValue::bool)
                }
                ("String", None, [only]) => {
                    let value = self.value(self.expression_of(only)?)?;
                    Ok(JsValue::Term(self.as_text(&value)?, JsType::String))
                }
                _ => Err(self
                    .refusal(format!("a call of `{name}`, whose signature is unknown"))
                    .help(format!("add `declare function {name}(…): …`"))),
            };
        };
        match (callable.body, callable.result) {
            (None, Some(TSType::TSTypePredicate(it)))
                if it.asserts && it.type_annotation.is_none() =>
            {
                let is_subject = |param: &FormalParameter<'_>| match &it.parameter_name {
                    TSTypePredicateName::Identifier(own) => {
                        param.pattern.get_identifier_name() == Some(own.name)
                    }
                    TSTypePredicateName::This(_) => false,
                };
                self.assertion(
                    arguments,
                    callable.params.items.iter().position(is_subject).unwrap_or_default(),
                )
            }
            (None, Some(TSType::TSNeverKeyword(_))) => self.assertion(&[], 0),
            _ => self.values(arguments).and_then(|args| self.invoke(callable, args)),
        }
    }

    /// Throws unless the argument at `subject` is truthy.
    fn assertion(
        &mut self,
        arguments: &'a [Argument<'a>],
        subject: usize,
    ) -> Fallible<JsValue<'a>> {
        let mut test = self.terms.truth(false);
        for (index, argument) in arguments.iter().enumerate() {
            let expression = self.expression_of(argument)?;
            if index == subject {
                test = self.condition(expression)?
            } else {
                _ = self.value(expression)?
            }
        }
        self.throw_unless(test);
        Ok(JsValue::UNDEFINED)
    }

    fn call_method(
        &mut self,
        member: &'a MemberExpression<'a>,
        name: &'a str,
        arguments: &'a [Argument<'a>],
        how: Access,
        chain: &mut Chain<'a>,
    ) -> Fallible<JsValue<'a>> {
        let takes_callback =
            arguments.iter().any(|it| it.as_expression().is_some_and(Expression::is_function));
        let effects = (self.run.writes.len(), self.run.assigned.len());
        let receiver = self.receiver(
            member,
            if takes_callback { Access::Share } else { Access::Look },
            chain,
        )?;
        let builtin = match &receiver {
            JsValue::Items(_) | JsValue::Term(_, JsType::Array(_)) => Some("Array"),
            JsValue::Term(_, JsType::Set(_)) => Some("Set"),
            JsValue::Term(_, JsType::String) => Some("String"),
            JsValue::Term(_, JsType::Object(class)) if self.classes.all[class].is_map => {
                Some("Map")
            }
            JsValue::Term(..)
            | JsValue::Record(..)
            | JsValue::Optional { .. }
            | JsValue::Absent(_) => None,
        };
        builtin.map_or(Ok(()), |builtin| self.check_builtin(builtin, name))?;
        match (&receiver, name) {
            (JsValue::Items(_) | JsValue::Term(_, JsType::Array(_)), "push")
            | (JsValue::Term(_, JsType::Set(_)), "add" | "delete" | "clear") => {
                // Finding the place evaluates the receiver again.
                if effects != (self.run.writes.len(), self.run.assigned.len()) || !chain.is_empty()
                {
                    return self.refuse(
                        "a change to an array or set that is found by an effect, or by `?.`",
                    );
                }
                let (place, args) = (self.place(member.object())?, self.values(arguments)?);
                let result = self.change_collection(&place, name, &args)?;
                // `add` returns the set itself.
                self.touch(self.holder(&place), &result, how);
                Ok(result)
            }
            (JsValue::Items(_) | JsValue::Term(_, JsType::Array(_) | JsType::Set(_)), _) => {
                let call = |this: &mut Self| this.list_method(&receiver, name, arguments);
                let result =
                    if takes_callback { call(self)? } else { self.sparing(&receiver, call)? };
                self.run.last_made = matches!(name, "filter" | "map" | "concat").then_some(self.at);
                Ok(result)
            }
            (JsValue::Term(map, JsType::Object(class)), _) if self.classes.all[class].is_map => {
                self.values(arguments).and_then(|args| self.map_method(*map, class, name, &args))
            }
            _ if let Some(method) =
                self.method(&receiver, name, MethodDefinitionKind::Method)? =>
            {
                let args = [vec![receiver.clone()], self.values(arguments)?].concat();
                self.invoke(method, args)
            }
            (JsValue::Term(text, JsType::String), _)
                if let Some((name, _, result)) = STRING_METHODS
                    .into_iter()
                    .find(|it| (it.0, it.1) == (name, arguments.len())) =>
            {
                let args: Vec<_> = self
                    .values(arguments)?
                    .iter()
                    .map(|arg| self.encode(arg, &JsType::String))
                    .try_collect()?;
                Ok(self.uninterpreted(name, &[&[*text], &args[..]].concat(), result))
            }
            _ => self.refuse(format!("`.{name}(…)` on {}", receiver.describe())),
        }
    }

    /// For a method, the first argument is `this`.
    pub(super) fn invoke(
        &mut self,
        callable: Callable<'a>,
        args: Vec<JsValue<'a>>,
    ) -> Fallible<JsValue<'a>> {
        match self.apply_rule(callable, &args)? {
            Some(value) => Ok(value),
            None => self.inline(callable, args, Origin::Borrowed),
        }
    }

    pub(super) fn inline(
        &mut self,
        callable: Callable<'a>,
        args: Vec<JsValue<'a>>,
        origin: Origin,
    ) -> Fallible<JsValue<'a>> {
        let frame = CallFrame::new(callable.file, self.run.state.slots.len());
        self.entered(callable.key(), frame, |this| {
            this.bind_generics(callable.generics, &[]);
            this.scoped(|this| this.run_body(callable, args, origin))
        })
    }

    /// Calls an argument that is a function. An arrow sees the locals around it.
    pub(super) fn callback(
        &mut self,
        function: &'a Expression<'a>,
        args: Vec<JsValue<'a>>,
    ) -> Fallible<JsValue<'a>> {
        let callable = self.as_callback(function)?;
        if !function.is_function() {
            return self.invoke(callable, args);
        }
        let frame = CallFrame {
            generics: self.frame.generics.clone(),
            ..CallFrame::new(callable.file, self.frame.base)
        };
        self.entered(callable.key(), frame, |this| {
            this.scoped(|this| {
                // Only an arrow sees the `this` around it.
                if matches!(function, Expression::FunctionExpression(_)) {
                    this.hide("this");
                }
                this.run_body(callable, args, Origin::Borrowed)
            })
        })
    }

    pub(super) fn as_callback(&mut self, function: &'a Expression<'a>) -> Fallible<Callable<'a>> {
        let callable = match function {
            Expression::Identifier(it) if self.slot(&it.name).is_none() => {
                Callable::among(&self.files.find(self.frame.file, &it.name)?, it.name.as_str())
            }
            _ => Callable::literal(self.frame.file, "callback", 0, function),
        };
        callable.ok_or_else(|| self.refusal("this callback"))
    }

    pub(super) fn entered<T>(
        &mut self,
        key: Span,
        frame: CallFrame<'a>,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        if self.active.contains(&key) {
            return self.refuse("recursion that is mutual, has effects or is in a loop");
        }
        self.active.push(key);
        let outer = mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        self.active.pop();
        result
    }

    pub(super) fn run_body(
        &mut self,
        callable: Callable<'a>,
        args: Vec<JsValue<'a>>,
        origin: Origin,
    ) -> Fallible<JsValue<'a>> {
        let Some(body) = callable.body else {
            return self.refuse(format!(
                "this call of `{}`, which has no body and may have effects",
                callable.name
            ));
        };
        syntax::check(callable)?;
        callable.inner_name.into_iter().for_each(|name| self.hide(name));
        let mut args = args.into_iter();
        if callable.owner.is_some() {
            self.declare("this", args.next().unwrap_or(JsValue::UNDEFINED), origin);
        }
        for param in &callable.params.items {
            let given = args.next().unwrap_or(JsValue::UNDEFINED);
            match &param.initializer {
                Some(default) => self
                    .or_default(given, default)
                    .and_then(|value| self.bind(&param.pattern, value, Origin::Borrowed))?,
                None => self.bind(&param.pattern, given, origin)?,
            }
        }
        let entry = self.run.state.clone();
        let last = match body {
            CallableBody::Expression(expression) => self.value(expression)?,
            CallableBody::Block(statements) => {
                self.block(statements).map(|()| JsValue::UNDEFINED)?
            }
        };
        let mut ends = mem::take(&mut self.frame.returns);
        ends.push((self.leave(), last));
        self.meet(&entry, ends)
    }
}

fn is_assert(package: &str) -> bool {
    matches!(package.strip_prefix("node:").unwrap_or(package), "assert" | "assert/strict")
}
