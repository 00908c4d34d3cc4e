//! Guesses the mistake behind a syntax error, and says how to fix it.

use super::cursor::{Failure, Parser};
use super::expr::{comparison, starts_atom};
use super::token::{SourceToken, TokenKind};

pub(crate) const DOC_IN_EXPRESSION: &str =
    "a line that starts with `>` is a doc comment; to compare, end the line before with the `>`";
pub(crate) const MISSING_DOT: &str = "end the statement on the line before with `.`";
pub(super) const MISSING_SEPARATOR: &str =
    "write `---` after a chapter's declarations, even if no proposition follows";
pub(super) const MISSING_WHERE: &str = "write `where` before the declarations of a new chapter";
pub(super) const DECLARATION_IN_BODY: &str = "declarations go above the chapter's `---`";
pub(super) const EMPTY_HEAD: &str = "a chapter starts with a declaration, such as `User.`";
pub(super) const HEADER_ORDER: &str =
    "a document starts with `module NAME.`, then its imports, then its contexts";
const MISSING_RESULT: &str = "a rule needs `=>` and a return type, as in `owner d: Doc => User.`";
const PROPOSITION_IN_HEAD: &str = "propositions go below the chapter's `---`";
const LIST_LITERAL: &str =
    "there are no list literals; write `x = a or x = b`, or build a list with `each`";
const BARE_QUANTIFIER: &str =
    "put parentheses around the quantifier, as in `p and (all x: T | q x)`";

/// What to write in place of a word that other notations have.
pub(crate) fn foreign_word(word: &str) -> Option<String> {
    let ours = match word {
        "not" => "~",
        "forall" => "all",
        "exists" => "some",
        "implies" => "->",
        "iff" => "<->",
        "True" => "true",
        "False" => "false",
        _ => return None,
    };
    Some(format!("write `{ours}` instead of `{word}`"))
}

/// What to write in place of a character that is not part of the language.
pub(super) fn ascii_spelling(character: char) -> Option<&'static str> {
    Some(match character {
        '∀' => "all",
        '∃' => "some",
        '∧' | '&' => "and",
        '∨' => "or",
        '¬' | '!' => "~",
        '→' | '⟶' | '⟹' => "->",
        '⇒' => "=>",
        '↔' | '⇔' | '⟺' => "<->",
        '↦' => "|->",
        '↝' | '⇝' => "~>",
        '≠' => "~=",
        '≤' | '⩽' => "<=",
        '≥' | '⩾' => ">=",
        '∈' => "in",
        '∉' => "~(x in xs)",
        '⊆' | '⊂' => "subset",
        '×' => "*",
        '÷' => "/",
        '−' | '–' => "-",
        '—' => "---",
        '·' | '•' | '∣' => "|",
        '“' | '”' | '„' => "\"",
        '‘' | '’' | '′' => "'",
        ';' => ".",
        _ => return None,
    })
}

impl Parser<'_> {
    /// The likeliest reason why the next token cannot continue the statement.
    pub fn hint(&self, failure: Failure) -> Option<String> {
        let read = &self.tokens[self.statement..self.position];
        let foreign = read.iter().find_map(|&token| foreign_word(self.text_of(token)));
        self.keyword_hint(read)
            .or_else(|| self.token_hint(read).map(String::from))
            .or(foreign)
            .or_else(|| self.layout_hint(failure, read).map(String::from))
    }

    /// What a statement that failed in a head was probably meant to be.
    pub fn declaration_hint(&self) -> Option<&'static str> {
        let read = &self.tokens[self.statement..self.position];
        let has = |kind| read.iter().any(|token| token.kind == kind);
        match self.kind_at(self.statement) {
            TokenKind::Module | TokenKind::Import | TokenKind::Context => Some(HEADER_ORDER),
            TokenKind::All | TokenKind::Some | TokenKind::Initially => Some(PROPOSITION_IN_HEAD),
            TokenKind::Lower | TokenKind::OpenBrace if !has(TokenKind::FatArrow) => {
                Some(MISSING_RESULT)
            }
            _ => None,
        }
    }

    fn keyword_hint(&self, read: &[SourceToken]) -> Option<String> {
        let is_reserved_noun = |token: &SourceToken| {
            use TokenKind::*;
            matches!(token.kind, Min | Max | Closure | Context | Module | Check)
        };
        let is_operand =
            !self.token().starts_line && self.kind_at(self.position + 1) != TokenKind::Over;
        let keyword = if self.is_keyword_a_name() || is_operand && is_reserved_noun(&self.token()) {
            self.token()
        } else {
            *read.last().filter(|last| matches!(last.kind, TokenKind::Min | TokenKind::Max))?
        };
        Some(format!("`{}` is a keyword; choose another name", self.text_of(keyword)))
    }

    fn token_hint(&self, read: &[SourceToken]) -> Option<&'static str> {
        use TokenKind::*;
        let previous = read.last()?.kind;
        let next = self.kind_at(self.position + 1);
        let last_bracket = read.iter().rfind(|it| matches!(it.kind, OpenBracket | MapsTo | Colon));
        let in_brackets = last_bracket.is_some_and(|token| token.kind == OpenBracket);
        Option::Some(match (previous, self.kind(), next) {
            (Equal, Equal, _) => "write `=` instead of `==`",
            (Bar, Bar, _) | (_, Bar, Bar) => "write `or` instead of `||`",
            (Prime | CloseBracket, OpenBracket, _) => "only a rule's bare name can be overridden",
            (_, OpenBracket, _) if !self.looks_like_decl() => LIST_LITERAL,
            (_, Comma | CloseBracket, _) if in_brackets && !self.looks_like_decl() => LIST_LITERAL,
            (_, OpenBrace, _) if !self.token().starts_line => LIST_LITERAL,
            (_, All | Some | Each, _) | (_, _, Over) | (_, Over, _)
                if !(starts_atom(previous) && self.at_next_statement()) =>
            {
                BARE_QUANTIFIER
            }
            (_, Tilde, _) if comparison(previous).is_some() => {
                "put parentheses around the negation"
            }
            _ => return None,
        })
    }

    fn layout_hint(&self, failure: Failure, read: &[SourceToken]) -> Option<&'static str> {
        let is_unterminated = matches!(failure, Failure::Unterminated);
        // Without its dot, a statement takes the next line's first names as arguments.
        let ran_on = read.windows(2).any(|pair| {
            let ends_operand = starts_atom(pair[0].kind) || pair[0].kind == TokenKind::CloseParen;
            ends_operand && pair[1].starts_line && starts_atom(pair[1].kind)
        });
        if self.has_inner_doc() && !(is_unterminated && self.looks_like_decl()) {
            Some(DOC_IN_EXPRESSION)
        } else if is_unterminated && self.ends_section(self.position) {
            Some("end the statement with `.`")
        } else if is_unterminated && (ran_on || self.at_next_statement()) {
            Some(MISSING_DOT)
        } else if is_unterminated && comparison(self.kind()).is_some() && !self.looks_like_decl() {
            Some("comparisons do not chain; join them with `and`")
        } else {
            None
        }
    }
}
