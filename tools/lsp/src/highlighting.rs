//! Semantic tokens: the lexer's view of the text, with each name told apart by what it stands for.

use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensLegend, SemanticTokensParams, SemanticTokensResult,
};
use pant_frontend::{Analysis, Lexeme, lexemes};
use pant_ir::Program;

use crate::document::Lines;
use crate::names::{Named, chapter_of_parameter, occurrences};
use crate::workspace::Workspace;

const TYPES: [SemanticTokenType; 11] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::TYPE,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::EVENT,
    SemanticTokenType::NUMBER,
    SemanticTokenType::STRING,
    SemanticTokenType::COMMENT,
    SemanticTokenType::OPERATOR,
];
const DECLARATION: u32 = 1;
const DOCUMENTATION: u32 = 2;

pub fn legend() -> SemanticTokensLegend {
    let token_modifiers =
        vec![SemanticTokenModifier::DECLARATION, SemanticTokenModifier::DOCUMENTATION];
    SemanticTokensLegend { token_types: TYPES.into(), token_modifiers }
}

pub fn tokens(
    workspace: &Workspace<'_>,
    params: SemanticTokensParams,
) -> Option<SemanticTokensResult> {
    let Analysis { program, module, .. } = &workspace.analyse(&params.text_document.uri)?;
    let (lines, names) =
        (Lines::new(program[*module].source.text()), occurrences(program, *module));
    let (mut data, mut last) = (Vec::new(), Position::default());
    for (lexeme, range) in lexemes(lines.text) {
        let name = names
            .binary_search_by_key(&range.start, |it| it.span.start as usize)
            .ok()
            .map(|at| &names[at]);
        let Some(kind) =
            name.map(|name| type_of_name(program, name.target)).or_else(|| type_of(lexeme))
        else {
            continue;
        };
        let declares =
            name.is_some_and(|it| it.target.ident(program).is_some_and(|own| own.span == it.span));
        // Not every editor takes a token that spans lines.
        let mut offset = range.start;
        for piece in lines.text[range].split_inclusive('\n') {
            let start = lines.position(offset);
            offset += piece.len();
            data.push(SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character
                    - if start.line == last.line { last.character } else { 0 },
                length: piece.trim_end_matches(['\r', '\n']).encode_utf16().count() as u32,
                token_type: TYPES.iter().position(|own| *own == kind)? as u32,
                token_modifiers_bitset: u32::from(declares) * DECLARATION
                    + u32::from(lexeme == Lexeme::Doc) * DOCUMENTATION,
            });
            last = start;
        }
    }
    Some(SemanticTokens { result_id: None, data }.into())
}

fn type_of(lexeme: Lexeme) -> Option<SemanticTokenType> {
    Some(match lexeme {
        Lexeme::Keyword => SemanticTokenType::KEYWORD,
        Lexeme::UpperName => SemanticTokenType::TYPE,
        Lexeme::Number => SemanticTokenType::NUMBER,
        Lexeme::String => SemanticTokenType::STRING,
        Lexeme::Label => SemanticTokenType::EVENT,
        Lexeme::Comment | Lexeme::Doc => SemanticTokenType::COMMENT,
        Lexeme::Operator => SemanticTokenType::OPERATOR,
        Lexeme::LowerName | Lexeme::Punctuation => return None,
    })
}

fn type_of_name(program: &Program, target: Named) -> SemanticTokenType {
    match target {
        Named::Module(_) | Named::Context(_) => SemanticTokenType::NAMESPACE,
        Named::Decl(decl) if program[decl].is_action() => SemanticTokenType::EVENT,
        Named::Decl(decl) if program[decl].result().is_some() => SemanticTokenType::FUNCTION,
        Named::Decl(_) => SemanticTokenType::TYPE,
        Named::Var(var) if chapter_of_parameter(program, var).is_some() => {
            SemanticTokenType::PARAMETER
        }
        Named::Var(_) => SemanticTokenType::VARIABLE,
    }
}
