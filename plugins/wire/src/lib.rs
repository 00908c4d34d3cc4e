//! What passes between `pant` and a plugin: a C function table, and JSON.
//!
//! The messages are their own types, so that the IR can change without changing them. Within one
//! [`IR_VERSION`] they only gain fields, which a reader must ignore.

pub mod abi;
mod export;
mod import;
pub mod message;
pub mod program;

use pant_ir::{Backend, Console, Info, Request, Response, Stage};

pub use export::Exporter;
pub use import::{Invalid, import};

pub const IR_VERSION: u32 = 1;

/// Derives what every type of a message needs.
macro_rules! messages {
    ($($shape:item)*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "snake_case")]
        $shape
    )*};
}
use messages;

pub fn to_bytes(message: &impl serde::Serialize) -> Vec<u8> {
    serde_json::to_vec(message).expect("a message has only string keys")
}

/// `--backend ir`: the program exactly as a plugin gets it.
pub struct Ir;

impl Backend for Ir {
    fn info(&self) -> Info {
        Info::new("ir", "Print the typed IR that plugins receive, as JSON", Stage::Typed)
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        let mut bytes = to_bytes(&Exporter::new(request.program, request.module).program());
        bytes.push(b'\n');
        request.document("ir.json", bytes)
    }
}
