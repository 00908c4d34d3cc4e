//! The shape of the output. Comments here become descriptions in its schema.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::value::RawValue;

macro_rules! shapes {
    ($($shape:item)*) => {$(
        #[derive(Serialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
        #[serde(rename_all = "lowercase")]
        $shape
    )*};
}

/// Paragraphs of lines.
pub type Paragraphs<'a> = Vec<Vec<&'a str>>;

shapes! {
    /// A Pantagruel module, as `pant --json` prints it.
    pub struct Document<'a> {
        pub module: Option<&'a str>,
        pub imports: Vec<&'a str>,
        pub contexts: Vec<&'a str>,
        /// Every type that can be used unqualified, by name.
        pub types: IndexMap<&'a str, TypeEntry<'a>>,
        /// Every rule and closure that can be used unqualified, by name, or by `name/ARITY` where
        /// several share the name.
        pub rules: IndexMap<Cow<'a, str>, Signature<'a>>,
        pub chapters: Vec<Chapter<'a>>,
    }

    #[serde(tag = "kind")]
    pub enum TypeEntry<'a> {
        Domain,
        Alias { r#type: Type<'a> },
    }

    /// Types with their aliases expanded. An action returns null.
    pub struct Signature<'a> {
        pub params: Vec<Type<'a>>,
        pub r#return: Option<Type<'a>>,
    }

    pub struct Func<'a> {
        pub func: Signature<'a>,
    }

    /// A type as written or, under `resolved`, with aliases expanded and qualifiers dropped.
    #[serde(untagged)]
    pub enum Type<'a> {
        Name(Cow<'a, str>),
        Qualified { qualified: Qualified<'a> },
        List { list: Box<Type<'a>> },
        Product { product: Vec<Type<'a>> },
        Sum { sum: Vec<Type<'a>> },
    }

    pub struct Qualified<'a> {
        pub module: &'a str,
        pub name: &'a str,
    }

    pub struct Chapter<'a> {
        pub head: Vec<Documented<'a>>,
        pub body: Vec<Prop<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub checks: Vec<Prop<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub trailing_docs: Paragraphs<'a>,
    }

    pub struct Documented<'a> {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub doc: Paragraphs<'a>,
        #[serde(flatten)]
        pub decl: Decl<'a>,
    }

    #[serde(tag = "kind")]
    pub enum Decl<'a> {
        Domain { name: &'a str },
        Alias { name: &'a str, r#type: Type<'a>, resolved: Type<'a> },
        Rule {
            name: &'a str,
            params: Vec<Param<'a>>,
            guards: Vec<Guard<'a>>,
            r#return: Type<'a>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            contexts: Vec<&'a str>,
            resolved: Func<'a>,
        },
        Closure { name: &'a str, param: Param<'a>, r#return: Type<'a>, target: &'a str, resolved: Func<'a> },
        Action {
            label: &'a str,
            params: Vec<Param<'a>>,
            guards: Vec<Guard<'a>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            contexts: Vec<&'a str>,
            resolved: Func<'a>,
        },
    }

    pub struct Param<'a> {
        pub name: &'a str,
        pub r#type: Type<'a>,
    }

    /// Only a quantifier has the `in` form.
    pub enum Guard<'a> {
        Expr(Expr<'a>),
        In { name: &'a str, list: Expr<'a> },
    }

    #[serde(untagged)]
    pub enum Prop<'a> {
        Bare(Expr<'a>),
        Documented { doc: Paragraphs<'a>, expr: Expr<'a> },
    }

    pub enum Expr<'a> {
        /// A variable or rule.
        Var(&'a str),
        /// A domain or alias.
        Domain(&'a str),
        Primed(&'a str),
        Qualified(Qualified<'a>),
        Nat(#[cfg_attr(feature = "schema", schemars(with = "Natural"))] &'a RawValue),
        Real(#[cfg_attr(feature = "schema", schemars(with = "f64"))] &'a RawValue),
        String(&'a str),
        Bool(bool),
        App { func: Box<Expr<'a>>, args: Vec<Expr<'a>> },
        Override { func: &'a str, mappings: Vec<Mapping<'a>> },
        Tuple(Vec<Expr<'a>>),
        Proj { expr: Box<Expr<'a>>, index: u32 },
        Unop { op: Unop, arg: Box<Expr<'a>> },
        Binop { op: Binop, left: Box<Expr<'a>>, right: Box<Expr<'a>> },
        Forall(Box<Quantified<'a>>),
        Exists(Box<Quantified<'a>>),
        Each(Box<Each<'a>>),
        Cond(Vec<Arm<'a>>),
        /// Only at the top of a proposition.
        Initially(Box<Expr<'a>>),
    }

    pub struct Quantified<'a> {
        pub params: Vec<Param<'a>>,
        pub guards: Vec<Guard<'a>>,
        pub body: Expr<'a>,
    }

    pub struct Each<'a> {
        pub params: Vec<Param<'a>>,
        pub guards: Vec<Guard<'a>>,
        pub combiner: Option<Combiner>,
        pub body: Expr<'a>,
    }

    pub struct Mapping<'a> {
        pub key: Expr<'a>,
        pub value: Expr<'a>,
    }

    pub struct Arm<'a> {
        pub arm: Expr<'a>,
        pub consequence: Expr<'a>,
    }

    pub enum Unop { Not, Neg, Card }

    pub enum Binop { And, Or, Impl, Iff, Eq, Neq, Lt, Gt, Le, Ge, In, Subset, Add, Sub, Mul, Div }

    pub enum Combiner { Add, Mul, And, Or, Min, Max }
}

/// A whole number of any size.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(inline, extend("format" = "bigint"))]
pub struct Natural(pub u128);
