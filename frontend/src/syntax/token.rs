//! The tokens, and the patterns of those that need no context.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Clone, Copy, Debug)]
pub(super) struct SourceToken {
    pub kind: TokenKind,
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
}

impl SourceToken {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Logos)]
#[logos(skip r"[\s&&[^\n]]+")]
#[rustfmt::skip]
pub(super) enum TokenKind {
    #[regex("[A-Z]", upper_name)] Upper,
    #[regex("[a-z]", lower_name)] Lower,
    #[regex("[0-9]+")] Nat,
    #[regex(r"[0-9]+\.[0-9]+")] Real,
    #[regex(r"\.[0-9]+")] Projection,
    /// The pattern is the opening quote; the lexer finds the closing one.
    #[token("\"")] String,

    #[token("---")] Separator,
    #[token("=>")] FatArrow,
    #[token("~>")] ActionArrow,
    #[token("->")] Arrow,
    #[token("<->")] Iff,
    #[token("=")] Equal,
    #[token("~=")] #[token("!=")] NotEqual,
    #[token("<")] Less,
    #[token(">")] Greater,
    #[token("<=")] LessEqual,
    #[token(">=")] GreaterEqual,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,
    #[token("/")] Slash,
    #[token("#")] Hash,
    #[token("~")] Tilde,
    #[token("'")] Prime,
    #[token(".")] Dot,
    #[token(",")] Comma,
    #[token(":")] Colon,
    #[token("::")] DoubleColon,
    #[token("@")] At,
    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("|")] Bar,
    #[token("|->")] MapsTo,

    // The parser never sees these two.
    #[token("\n")] LineFeed,
    #[token("//")] Comment,

    /// Text that the lexer has reported. Each pattern is one mistake of several characters.
    #[token("&&")] #[regex("“[^“”\n]*”")] Invalid,
    Label,
    End,

    All, And, Check, Closure, Cond, Context, Each, False, Import, In, Initially, Max, Min, Module,
    Or, Over, Some, Subset, True, Where,
}

macro_rules! keywords {
    ($($word:literal => $kind:ident,)*) => {
        pub const KEYWORDS: &[&str] = &[$($word),*];

        impl TokenKind {
            pub fn keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$kind),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    "all" => All,
    "and" => And,
    "check" => Check,
    "closure" => Closure,
    "cond" => Cond,
    "context" => Context,
    "each" => Each,
    "false" => False,
    "import" => Import,
    "in" => In,
    "initially" => Initially,
    "max" => Max,
    "min" => Min,
    "module" => Module,
    "or" => Or,
    "over" => Over,
    "some" => Some,
    "subset" => Subset,
    "true" => True,
    "where" => Where,
}

fn upper_name(lexer: &mut Lexer<'_, TokenKind>) {
    lexer.bump(name_tail(lexer.remainder()));
}

fn lower_name(lexer: &mut Lexer<'_, TokenKind>) {
    lexer.bump(name_tail(lexer.remainder()));
    match lexer.remainder().as_bytes() {
        [b'!', b'=', ..] => {}
        [b'?' | b'!', ..] => lexer.bump(1),
        _ => {}
    }
}

/// The length of the rest of a name. A pattern could not look ahead to leave `->` whole.
fn name_tail(text: &str) -> usize {
    let continues = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let length = text.bytes().take_while(continues).count();
    let splits_arrow = text[..length].ends_with('-') && text[length..].starts_with('>');
    length - usize::from(splits_arrow)
}
