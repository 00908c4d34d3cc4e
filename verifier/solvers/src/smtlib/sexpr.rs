//! S-expressions, as solvers print them.

const MAX_DEPTH: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sexpr<'a> {
    /// A symbol without its bars, a keyword or a numeral.
    Atom(&'a str),
    /// What stands between the quotes.
    Text(&'a str),
    List(Vec<Sexpr<'a>>),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadReply {
    #[error("its reply is not what was asked for")]
    Nonsense,
    #[error("its model uses `{0}`, which is not an exact rational, a string or a Boolean")]
    Unrepresentable(String),
}

impl<'a> Sexpr<'a> {
    /// Reads the only expression in `text`.
    pub fn parse(text: &'a str) -> Result<Self, BadReply> {
        let (mut rest, mut open, mut current) = (text.trim_start(), Vec::new(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '(' if open.len() < MAX_DEPTH => {
                    open.push(std::mem::take(&mut current));
                    Some(1)
                }
                ')' => open.pop().map(|outer| {
                    let list = std::mem::replace(&mut current, outer);
                    current.push(Sexpr::List(list));
                    1
                }),
                '(' => None,
                ';' => rest.find('\n').or(Some(rest.len())),
                '|' => rest[1..].find('|').map(|end| {
                    current.push(Sexpr::Atom(&rest[1..=end]));
                    end + 2
                }),
                '"' => closing_quote(rest).map(|end| {
                    current.push(Sexpr::Text(&rest[1..end]));
                    end + 1
                }),
                _ => {
                    let end = rest.find(|c: char| c.is_whitespace() || "()|\";".contains(c));
                    current.push(Sexpr::Atom(&rest[..end.unwrap_or(rest.len())]));
                    end.or(Some(rest.len()))
                }
            };
            rest = rest[length.ok_or(BadReply::Nonsense)?..].trim_start();
        }
        current.pop().filter(|_| open.is_empty() && current.is_empty()).ok_or(BadReply::Nonsense)
    }

    pub fn items(&self) -> Result<&[Sexpr<'a>], BadReply> {
        if let Sexpr::List(items) = self { Ok(items) } else { Err(BadReply::Nonsense) }
    }
}

/// Inside a string, a quote is doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        at += text[at..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        at += 2;
    }
}

#[cfg(test)]
mod tests {
    use super::Sexpr::{self, Atom, List, Text};

    #[test]
    fn reads_quoted_symbols_strings_and_comments() {
        let parsed = Sexpr::parse("( |a (b)| ; note\n (\"x\"\")\" 1.5))");
        assert_eq!(parsed, Ok(List(vec![Atom("a (b)"), List(vec![Text("x\"\")"), Atom("1.5")])])));
    }

    #[test]
    fn refuses_anything_but_one_whole_expression() {
        for text in ["", "(a", "a)", "a b", "|a", "\"a"] {
            assert!(Sexpr::parse(text).is_err(), "{text}");
        }
    }
}
