//! Reports a statement that did not parse, and finds where the next one starts.

use pant_ir::Diagnostic;

use super::cursor::{Failure, Parser};
use super::expr::{quantifier, starts_atom};
use super::token::TokenKind;
use crate::code::Code;

impl Parser<'_> {
    /// Reports `failure`, and skips the rest of the statement.
    pub fn abandon(&mut self, failure: Failure, fallback_hint: Option<&'static str>) {
        self.report(failure, fallback_hint);
        if matches!(failure, Failure::Unterminated) && self.at_next_statement() {
            return;
        }
        // In `all x: T. p x.` the dot at fault is not the statement's end.
        if self.eat(TokenKind::Dot) && self.at_next_statement() {
            return;
        }
        while !self.ends_section(self.position) && self.bump().kind != TokenKind::Dot {}
    }

    /// Reports that the next token cannot continue the statement. `fallback_hint` is given unless
    /// the tokens suggest a likelier mistake.
    pub fn report(&mut self, failure: Failure, fallback_hint: Option<&'static str>) {
        let expected = match failure {
            Failure::Expected(expected) => expected,
            Failure::Unterminated => "`.`",
            Failure::TooLarge => return,
        };
        let is_repeat = self.blamed_statement.replace(self.statement) == Some(self.statement);
        if is_repeat || self.at(TokenKind::Invalid) || self.follows_from_misused_keyword() {
            return;
        }
        if self.is_keyword_a_name() {
            self.misused_keywords.insert(self.kind());
        }
        let token = self.token();
        let found = match token.kind {
            TokenKind::End => "the end of the input".into(),
            TokenKind::String => "a string".into(),
            _ => format!("`{}`", self.text_of(token)),
        };
        let message = format!("expected {expected}, found {found}");
        let help = self.hint(failure).or(fallback_hint.map(String::from));
        self.errors.push(Diagnostic { help, ..Code::Syntax.error(self.span(token), message) });
    }

    fn follows_from_misused_keyword(&self) -> bool {
        let nearby =
            &self.tokens[self.position.saturating_sub(1).max(self.statement)..=self.position];
        !self.is_keyword_a_name()
            && nearby.iter().any(|it| self.misused_keywords.contains(&it.kind))
    }

    /// Records whatever the statement just skipped may have declared.
    pub fn lose_declaration(&mut self) {
        for index in self.statement..self.position {
            let token = self.tokens[index];
            let leads = index == self.statement
                || token.starts_line
                || matches!(self.kind_at(index - 1), TokenKind::CloseBrace | TokenKind::Dot | TokenKind::Invalid)
                // A name straight after a type starts a declaration: the dot between is missing.
                || self.kind_at(index - 1) == TokenKind::Upper
                || matches!(self.kind_at(self.statement), TokenKind::Context);
            match token.kind {
                TokenKind::Lower | TokenKind::Upper if leads => {
                    let name = self.intern(token);
                    self.damage.names.insert(name);
                }
                TokenKind::ActionArrow => _ = self.damage.actions.insert(self.chapter),
                TokenKind::Import => self.damage.lost_import = true,
                _ => {}
            }
            if token.kind == TokenKind::Lower
                && matches!(self.kind_at(index + 1), TokenKind::Colon | TokenKind::Upper)
            {
                let name = self.intern(token);
                self.damage.params.insert((self.chapter, name));
            }
        }
    }

    /// Whether the token at `index` is a `---`, a chapter's `where`, or the end of the input.
    pub fn ends_section(&self, index: usize) -> bool {
        match self.kind_at(index) {
            TokenKind::Separator | TokenKind::End => true,
            TokenKind::Where => {
                let previous = index.checked_sub(1).map(|previous| self.kind_at(previous));
                let between_statements =
                    matches!(previous, Some(TokenKind::Dot | TokenKind::Separator));
                let alone = self.tokens[index].starts_line && self.tokens[index + 1].starts_line;
                alone || between_statements && !self.is_declared(index)
            }
            _ => false,
        }
    }

    pub fn is_separator_ahead(&mut self) -> bool {
        let mut end = self.section_end.unwrap_or(self.position);
        while !self.ends_section(end) {
            end += 1;
        }
        self.section_end = Some(end);
        self.kind_at(end) == TokenKind::Separator
    }

    /// Whether the layout and the next token suggest that the current statement is over.
    pub fn at_next_statement(&self) -> bool {
        use TokenKind::*;
        let kind = self.kind();
        let can_start = starts_atom(kind)
            || quantifier(kind).is_some()
            || matches!(kind, Tilde | Hash | Minus | OpenBrace | ActionArrow | Initially)
            || matches!(kind, Check | Import | Context);
        let lines_up = self.token().starts_line
            && self.indentation(self.position) <= self.indentation(self.statement);
        can_start && lines_up || self.ends_section(self.position)
    }

    fn indentation(&self, index: usize) -> usize {
        let before = &self.text[..self.tokens[index].start as usize];
        before.len() - before.trim_end_matches([' ', '\t']).len()
    }

    /// Judges the current statement by its first tokens.
    pub fn looks_like_decl(&self) -> bool {
        use TokenKind::*;
        match [self.kind_at(self.statement), self.kind_at(self.statement + 1)] {
            [OpenBrace | ActionArrow, _] | [Upper, Dot | Comma | ActionArrow] => true,
            [Upper, Equal] => self.kind_at(self.statement + 2) != Each,
            [Lower, _] => self.is_declared(self.statement),
            _ => false,
        }
    }

    /// Whether the next token is a keyword that stands where a name is being declared.
    pub fn is_keyword_a_name(&self) -> bool {
        let is_quantifier =
            matches!(self.kind(), TokenKind::All | TokenKind::Some | TokenKind::Each)
                && self.kind_at(self.position + 1) == TokenKind::Lower;
        self.at_keyword() && !is_quantifier && self.is_declared(self.position)
    }

    pub fn at_keyword(&self) -> bool {
        TokenKind::keyword(self.text_of(self.token())) == Some(self.kind())
    }

    /// Whether the tokens after `index` are those that follow a new rule's or parameter's name.
    fn is_declared(&self, index: usize) -> bool {
        let next = [self.kind_at(index + 1), self.kind_at(index + 2)];
        matches!(
            next,
            [TokenKind::FatArrow | TokenKind::Colon, _] | [TokenKind::Lower, TokenKind::Colon]
        )
    }
}
