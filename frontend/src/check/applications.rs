//! The typing rules of juxtaposition and overrides.

use pant_ir::{Application, DeclId, Diagnostic, Expr, ExprId, Mapping, Path, Type, TypeId};
use smallvec::SmallVec;

use super::lookup::NameUse;
use super::names::with_arity;
use super::{TypeChecker, counted};
use crate::code::Code;
use crate::syntax::MISSING_DOT;

type ParamTypes = SmallVec<[TypeId; 4]>;

impl TypeChecker<'_> {
    pub fn application(&mut self, expr: ExprId, head: ExprId, args: &[ExprId]) -> TypeId {
        let head_type = self.infer_applied(head, Some(args.len()));
        let function = self.as_function(head_type);
        let (meaning, ty) = match (function, &self.program[head_type], args) {
            (Some((params, result)), ..) if params.len() == args.len() => {
                for (&arg, param) in args.iter().zip(params) {
                    self.infer(arg);
                    self.require_fit(arg, param);
                }
                (Application::Call, result)
            }
            (None, &Type::List(element), &[arg]) => self.list_application(element, arg),
            _ => {
                self.errors.extend(self.misapplication(head, head_type, args));
                args.iter().for_each(|&arg| _ = self.infer(arg));
                (Application::Call, TypeId::ERROR)
            }
        };
        self.program.facts.applications.insert(expr, meaning);
        ty
    }

    fn as_function(&self, ty: TypeId) -> Option<(ParamTypes, TypeId)> {
        let Type::Function { params, result } = &self.program[ty] else { return None };
        Some((ParamTypes::from_slice(params), *result))
    }

    fn list_application(&mut self, element: TypeId, arg: ExprId) -> (Application, TypeId) {
        let ty = self.infer(arg);
        if ty == TypeId::ERROR {
            (Application::Index, TypeId::ERROR)
        } else if self.fits(ty, TypeId::NAT) {
            (Application::Index, element)
        } else if element.is_numeric() || ty.is_numeric() {
            self.mismatch(arg, ty, TypeId::NAT);
            (Application::Index, element)
        } else {
            self.require_fit(arg, element);
            (Application::Search, TypeId::NAT)
        }
    }

    fn misapplication(&self, head: ExprId, ty: TypeId, args: &[ExprId]) -> Option<Diagnostic> {
        let span = self.program.span(head);
        let subject = match self.syntax.exprs[head] {
            Expr::Name(Path { name, .. }) | Expr::Primed(name) => format!("`{}`", self.text(name)),
            _ => "this".into(),
        };
        let expected = match &self.program[ty] {
            Type::Error => return None,
            Type::Function { params, .. } => params.len(),
            Type::List(_) => 1,
            _ => 0,
        };
        let error = if expected == 0 {
            let message = format!("{subject} has type {}, which cannot be applied", self.show(ty));
            Code::NotApplicable.error(span, message)
        } else {
            let expected = counted(expected, "argument");
            let message = format!("{subject} takes {expected}, but is given {}", args.len());
            Code::ArgumentCount.error(span, message)
        };
        let surplus_starts_line = args.get(expected).is_some_and(|&arg| self.starts_line(arg));
        Some(if surplus_starts_line { error.help(MISSING_DOT) } else { error })
    }

    fn starts_line(&self, expr: ExprId) -> bool {
        let text = self.program[self.module].source.text();
        let before = &text[..self.program.span(expr).start as usize];
        before.trim_end_matches([' ', '\t', '(']).ends_with('\n')
    }

    pub fn override_rule(&mut self, rule: ExprId, mappings: &[Mapping]) -> TypeId {
        let Expr::Name(path) = self.syntax.exprs[rule] else { return TypeId::ERROR };
        let decl = self.overridden(rule, path, mappings[0].key);
        let ty = self.refer_to_rule(rule, decl);
        self.program.facts.types.insert(rule, ty);
        let (params, result) = self.as_function(ty).unwrap_or((ParamTypes::new(), TypeId::ERROR));
        for &Mapping { key, value } in mappings {
            self.infer(value);
            self.require_fit(value, result);
            self.infer(key);
            self.check_key(key, &params, path);
        }
        ty
    }

    fn overridden(&mut self, rule: ExprId, path: Path, first_key: ExprId) -> Option<DeclId> {
        let span = self.program.span(rule);
        let mut overloads = self.candidates(path);
        let exists = !overloads.is_empty() || self.locals.get(path.name).is_some();
        overloads.retain(|it| it.arity > 0 && (it.ambiguous || !self.is_closure(it.decl)));
        let key_length = match &self.syntax.exprs[first_key] {
            Expr::Tuple(parts) => parts.len(),
            _ => 1,
        };
        let chosen = match overloads[..] {
            [only] => Some(only),
            _ => with_arity(&overloads, Some(key_length)),
        };
        if chosen.is_none() && exists && !self.scope.damage.may_hide(path.name) {
            let (name, params) = (self.text(path.name), counted(key_length, "parameter"));
            let message = format!("undefined rule `{name}` with {params}");
            let help = "only a plain rule with parameters can be overridden";
            self.report(Code::UndefinedName.error(span, message).help(help));
            return None;
        }
        self.settle(chosen, path, NameUse::Rule, span)
    }

    fn check_key(&mut self, key: ExprId, params: &[TypeId], rule: Path) {
        match (params, &self.syntax.exprs[key]) {
            ([], _) => {}
            (&[param], _) => self.require_fit(key, param),
            (_, Expr::Tuple(parts)) if parts.len() == params.len() => {
                parts.iter().zip(params).for_each(|(&part, &param)| self.require_fit(part, param));
            }
            _ => {
                let (name, arity) = (self.text(rule.name), params.len());
                let message = format!(
                    "`{name}` has {arity} parameters, so each key must be a literal tuple of {arity}"
                );
                self.report(Code::OverrideKeyArity.error(self.program.span(key), message));
            }
        }
    }
}
