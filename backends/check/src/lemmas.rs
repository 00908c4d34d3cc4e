//! The lemmas of a proof, as invariants that can be pasted into the specification.

use pant_engine::Certificate;
use pant_ir::Program;

pub fn source(_: &Program, _: &Certificate) -> Option<Vec<String>> {
    None
}
