//! The kinds of diagnostic. Tools match on their names, so a name never changes.

use pant_ir::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    BadCharacter,
    UnterminatedString,
    Syntax,
    LimitExceeded,
    ModuleNotFound,
    AmbiguousModule,
    ImportCycle,
    DuplicateContext,
    BuiltinRedeclared,
    DuplicateType,
    DuplicateRule,
    UndefinedType,
    RecursiveAlias,
    UndefinedContext,
    OverloadsDisagree,
    InvalidClosure,
    SeveralActions,
    ActionNotLast,
    CheckWithoutBody,
    UndefinedName,
    UndefinedQualifiedName,
    AmbiguousName,
    PrimeWithoutAction,
    PrimeOnVariable,
    PrimeOutsideContext,
    TypeMismatch,
    ArgumentCount,
    NotApplicable,
    NotAList,
    NotAProduct,
    NotNumeric,
    NotBool,
    ProjectionOutOfRange,
    OverrideKeyArity,
    PropositionNotBool,
    QuantifierBody,
    AggregateBody,
    BoolParameter,
    ReboundVariable,
    ShadowedRule,
    PreconditionInBody,
    GuardInLabel,
    IntegerDivision,
    FilterLikeBinding,
}

impl Code {
    pub fn error(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.name(), message).at(span)
    }

    pub fn warning(self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(self.name(), message).at(span)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::BadCharacter => "bad-character",
            Self::UnterminatedString => "unterminated-string",
            Self::Syntax => "syntax",
            Self::LimitExceeded => "limit-exceeded",
            Self::ModuleNotFound => "module-not-found",
            Self::AmbiguousModule => "ambiguous-module",
            Self::ImportCycle => "import-cycle",
            Self::DuplicateContext => "duplicate-context",
            Self::BuiltinRedeclared => "builtin-redeclared",
            Self::DuplicateType => "duplicate-type",
            Self::DuplicateRule => "duplicate-rule",
            Self::UndefinedType => "undefined-type",
            Self::RecursiveAlias => "recursive-alias",
            Self::UndefinedContext => "undefined-context",
            Self::OverloadsDisagree => "overloads-disagree",
            Self::InvalidClosure => "invalid-closure",
            Self::SeveralActions => "several-actions",
            Self::ActionNotLast => "action-not-last",
            Self::CheckWithoutBody => "check-without-body",
            Self::UndefinedName => "undefined-name",
            Self::UndefinedQualifiedName => "undefined-qualified-name",
            Self::AmbiguousName => "ambiguous-name",
            Self::PrimeWithoutAction => "prime-without-action",
            Self::PrimeOnVariable => "prime-on-variable",
            Self::PrimeOutsideContext => "prime-outside-context",
            Self::TypeMismatch => "type-mismatch",
            Self::ArgumentCount => "argument-count",
            Self::NotApplicable => "not-applicable",
            Self::NotAList => "not-a-list",
            Self::NotAProduct => "not-a-product",
            Self::NotNumeric => "not-numeric",
            Self::NotBool => "not-bool",
            Self::ProjectionOutOfRange => "projection-out-of-range",
            Self::OverrideKeyArity => "override-key-arity",
            Self::PropositionNotBool => "proposition-not-bool",
            Self::QuantifierBody => "quantifier-body",
            Self::AggregateBody => "aggregate-body",
            Self::BoolParameter => "bool-parameter",
            Self::ReboundVariable => "rebound-variable",
            Self::ShadowedRule => "shadowed-rule",
            Self::PreconditionInBody => "precondition-in-body",
            Self::GuardInLabel => "guard-in-label",
            Self::IntegerDivision => "integer-division",
            Self::FilterLikeBinding => "filter-like-binding",
        }
    }
}
