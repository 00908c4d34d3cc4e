//! Any bytes are a log or an error. What is read can be written as ITF, and reads back the same.
#![no_main]

use std::sync::{Arc, LazyLock};

use pant_frontend::{Sources, analyse};
use pant_ir::{Source, Stage};
use pant_model::{Bounds, Model};
use pant_trace::{Elements, Entry, Reader, State, to_itf};

static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let source = Source::new("fuzz", include_str!("../seeds/values.pant"));
    let analysis = analyse(source, &mut Sources::default(), Stage::Typed);
    assert_eq!(analysis.diagnostics, []);
    Model::new(&analysis.program, analysis.module, &Bounds::default()).unwrap()
});

fn read(bytes: &[u8], elements: Elements) -> Option<(Vec<Entry>, Elements)> {
    let (mut reader, mut entry, mut all) =
        (Reader::new(&MODEL, elements, bytes), Entry::default(), Vec::new());
    while reader.read(&mut entry).ok()? {
        all.push(entry.clone());
    }
    Some((all, std::mem::take(reader.elements())))
}

fn last_state(entries: &[Entry]) -> Entry {
    let mut state = State::default();
    entries.iter().for_each(|entry| state.enter(entry));
    state.into_entry()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((entries, elements)) = read(bytes, Elements::default()) else { return };
    let mut namer = pant_trace::Namer::new(&MODEL);
    for domain in MODEL.sorts.domains.keys() {
        namer.elements.extend(
            (0..).zip(elements.names(domain)).map(|(at, name)| ((domain, at), name.into())),
        );
    }
    let (again, _) =
        read(&to_itf(&namer, &entries), elements).expect("what was written can be read");
    assert_eq!(last_state(&again).cells, last_state(&entries).cells);
});
