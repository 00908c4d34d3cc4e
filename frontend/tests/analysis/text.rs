//! Encodings, comments, labels and literals.

use pant_frontend::{decode, module_name};
use pant_ir::{DocId, print};

use crate::support::accepted;

#[test]
fn a_byte_order_mark_chooses_the_encoding_and_is_dropped() {
    let marked = "\u{feff}> Café\nBoat. ---";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    for bytes in [marked.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(decode(&bytes).unwrap(), "> Café\nBoat. ---");
    }
}

#[test]
fn undecodable_input_is_located() {
    let error = decode(b"Boat.\n> Caf\xe9\n---").unwrap_err();
    assert_eq!(error.to_string(), "the text is not valid UTF-8 at line 2, column 6");
}

#[test]
fn a_module_is_known_by_its_header_alone() {
    assert_eq!(module_name("// note\n> doc\nmodule RING-A. $ \""), Some("RING-A"));
    assert_eq!(module_name("Boat. module M."), None);
    assert_eq!(module_name("module M"), None);
}

#[test]
fn docs_attach_to_the_next_statement() {
    let text = "> one\n// aside\n>\n>  two\n\n> three\nBoat.\n> far\n\nDock.\n---\n> last\n";
    for text in [text.to_owned(), text.replace('\n', "\r\n")] {
        let analysis = accepted(&text);
        let (program, module) = (&analysis.program, &analysis.program[analysis.module]);
        let read = |doc: Option<DocId>| {
            let doc = &program[doc.unwrap()];
            (doc.paragraphs.join("¶"), doc.floating)
        };
        let chapter = &module.chapters[0];
        assert_eq!(read(program[chapter.head[0]].doc), ("one\n\n two¶three".into(), false));
        assert_eq!(read(program[chapter.head[1]].doc), ("far".into(), true));
        assert_eq!(read(chapter.trailing_doc).0, "last");
        assert_eq!(module.comments.len(), 7);
    }
}

#[test]
fn labels_are_free_text() {
    for (action, label) in [
        ("~>  Moor all & check-in  @ n: Nat.", "Moor all & check-in"),
        ("~> Tie up | n: Nat.", "Tie up"),
        ("~> Left | right.", "Left | right"),
        ("~> In/out // aside\n.", "In/out"),
        ("~>.", ""),
    ] {
        let program = accepted(&format!("{action} ---")).program;
        let (id, _) = program.decls.iter().next().unwrap();
        assert_eq!(program.decl_name(id), label);
    }
}

#[test]
fn literals_and_operators_take_their_standard_spelling() {
    let program = accepted(r#"n => Nat. --- n!=007->01.50 < 3.00 and "\é\t" = "\"". "#).program;
    let (_, prop) = program.props.iter().next().unwrap();
    assert_eq!(print::source(&program, prop.expr), r#"n ~= 7 -> 1.5 < 3.0 and "é\t" = "\"""#);
}
