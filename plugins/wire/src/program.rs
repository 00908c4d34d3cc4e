//! The serialised IR. Comments here become descriptions in its schema.

use std::borrow::Cow;

use pant_ir::{Application, BinaryOp, CommentKind, Quantifier, UnaryOp};

/// A position in the table that the field is named for or documented with.
pub type Id = u32;

/// A module, and the start and end of a range of bytes in its text.
pub type Span = (Id, u32, u32);

crate::messages! {
    /// A module and all that it imports, as tables whose rows refer to each other by position.
    /// Types and resolutions are absent where the plugin's stage has not worked them out.
    pub struct Program<'a> {
        pub version: u32,
        /// The module to work on.
        pub root: Id,
        #[serde(borrow)]
        pub modules: Vec<Module<'a>>,
        pub contexts: Vec<Context<'a>>,
        pub decls: Vec<Decl<'a>>,
        pub props: Vec<Prop<'a>>,
        /// Each comes after its children.
        pub exprs: Vec<Expr<'a>>,
        pub vars: Vec<Var<'a>>,
        /// Types as they are written. Each comes after its parts.
        pub type_exprs: Vec<TypeExpr<'a>>,
        /// Types with their aliases expanded. Each comes after its parts, and no two are equal.
        pub types: Vec<Type<'a>>,
    }

    /// A name, and where it is written.
    pub struct Ident<'a>(#[serde(borrow)] pub Cow<'a, str>, pub Span);

    pub struct Path<'a> {
        /// The module before `::`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub qualifier: Option<Cow<'a, str>>,
        #[serde(borrow)]
        pub name: Cow<'a, str>,
    }

    pub struct Doc<'a> {
        /// Each paragraph's lines, joined by line feeds.
        pub paragraphs: Vec<Cow<'a, str>>,
        /// Whether a blank line parts it from what it is attached to.
        pub floating: bool,
    }

    pub struct Module<'a> {
        pub path: Cow<'a, str>,
        pub text: Cow<'a, str>,
        pub doc: Option<Doc<'a>>,
        /// The name in `module NAME.`, and the span of that statement.
        #[serde(borrow)]
        pub header: Option<(Ident<'a>, Span)>,
        pub imports: Vec<Import<'a>>,
        pub contexts: Vec<Id>,
        pub chapters: Vec<Chapter<'a>>,
        pub comments: Vec<(CommentKind, Span)>,
        /// The decls that it can use unqualified, imported ones included.
        pub exports: Option<Vec<Id>>,
    }

    pub struct Import<'a> {
        #[serde(borrow)]
        pub name: Ident<'a>,
        pub span: Span,
        pub module: Option<Id>,
    }

    pub struct Context<'a> {
        #[serde(borrow)]
        pub name: Ident<'a>,
        pub span: Span,
        /// The decls of its rules.
        pub members: Option<Vec<Id>>,
    }

    pub struct Chapter<'a> {
        /// Decls.
        pub head: Vec<Id>,
        /// Props.
        pub body: Vec<Id>,
        /// Props.
        pub checks: Vec<Id>,
        pub trailing_doc: Option<Doc<'a>>,
        /// Where its `where`, `---` and `check` are.
        pub markers: [Option<Span>; 3],
    }

    pub struct Decl<'a> {
        /// For an action, its label.
        #[serde(borrow)]
        pub name: Ident<'a>,
        pub kind: DeclKind<'a>,
        pub span: Span,
        pub doc: Option<Doc<'a>>,
        /// The type that a domain or alias names, or that a rule has when it stands bare.
        pub r#type: Option<Id>,
    }

    /// `type_expr` and `result` are in `type_exprs`.
    pub enum DeclKind<'a> {
        Domain,
        Alias { type_expr: Id },
        Rule { #[serde(borrow)] contexts: Vec<Ident<'a>>, signature: Vec<Binder>, result: Id },
        Closure { signature: Vec<Binder>, result: Id, target: Ident<'a>, target_decl: Option<Id> },
        Action { contexts: Vec<Ident<'a>>, signature: Vec<Binder>, context_ids: Option<Vec<Id>> },
    }

    pub enum Binder {
        /// A var with a written type.
        Param(Id),
        /// `x in xs`, where `list` is an expr.
        Member { var: Id, list: Id },
        /// An expr.
        Guard(Id),
    }

    pub struct Var<'a> {
        #[serde(borrow)]
        pub name: Ident<'a>,
        pub type_expr: Option<Id>,
        pub r#type: Option<Id>,
        /// What `x` already stands for, if `x in xs` tests it instead of binding it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub filters: Option<Referent>,
    }

    pub struct Prop<'a> {
        pub initially: bool,
        pub expr: Id,
        pub span: Span,
        pub doc: Option<Doc<'a>>,
    }

    pub struct Expr<'a> {
        #[serde(borrow)]
        pub node: Node<'a>,
        pub span: Span,
        pub r#type: Option<Id>,
        /// What a name stands for.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub referent: Option<Referent>,
    }

    /// A var, or the decl of a rule, closure, domain or alias.
    pub enum Referent { Var(Id), Rule(Id), Type(Id) }

    /// Children are exprs.
    pub enum Node<'a> {
        Bool(bool),
        /// Decimal digits, of any number.
        Nat(#[serde(borrow)] Cow<'a, str>),
        /// An exact decimal.
        Real(Cow<'a, str>),
        String(Cow<'a, str>),
        Name(Path<'a>),
        Primed(Cow<'a, str>),
        TypeName(Path<'a>),
        Apply { head: Id, args: Vec<Id>, meaning: Option<Application> },
        /// Each mapping is a key and a value.
        Override { rule: Id, mappings: Vec<(Id, Id)> },
        Tuple(Vec<Id>),
        /// `index` counts from 1.
        Project { tuple: Id, index: u32 },
        Unary(UnaryOp, Id),
        Binary(BinaryOp, Id, Id),
        Quantified { quantifier: Quantifier, binders: Vec<Binder>, body: Id },
        /// Each arm is a test and a consequence.
        Cond(Vec<(Id, Id)>),
    }

    pub struct TypeExpr<'a> {
        #[serde(borrow)]
        pub node: Written<'a>,
        pub span: Span,
        pub r#type: Option<Id>,
        /// The domain or alias that a name refers to.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub decl: Option<Id>,
    }

    pub enum Written<'a> {
        Name(#[serde(borrow)] Path<'a>),
        List(Id),
        Product(Vec<Id>),
        Sum(Vec<Id>),
    }

    pub enum Type<'a> {
        /// The type of an ill-typed expression, for a plugin that does not need types.
        Error,
        Nothing,
        Bool,
        String,
        Nat,
        Nat0,
        Int,
        Real,
        Domain(Cow<'a, str>),
        List(Id),
        Product(Vec<Id>),
        Sum(Vec<Id>),
        Function { params: Vec<Id>, result: Id },
    }
}
