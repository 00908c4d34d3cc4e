//! Any bytes give a program and diagnostics whose spans are in the text. A sound one has a model.
#![no_main]

use pant_frontend::{Analysis, Sources, analyse, decode, fixes};
use pant_ir::{Severity, Source, Stage, verify};
use pant_model::{Bounds, Model};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    let Analysis { program, module, diagnostics } =
        analyse(Source::new("fuzz", &text), &mut Sources::default(), Stage::Typed);
    for diagnostic in diagnostics.iter().take(8) {
        let fixed = fixes(&program, diagnostic).into_iter().map(|fix| fix.range);
        let mut ranges = diagnostic.span.map(|span| span.range()).into_iter().chain(fixed);
        assert!(ranges.all(|range| text.get(range).is_some()), "{diagnostic:?}");
    }
    if diagnostics.iter().all(|diagnostic| diagnostic.severity == Severity::Warning) {
        assert_eq!(verify(&program, module, Stage::Typed), []);
        Model::new(&program, module, &Bounds::default()).unwrap();
    }
});
