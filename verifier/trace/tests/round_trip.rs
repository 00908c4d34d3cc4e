use pant_frontend::{Sources, analyse};
use pant_ir::{Source, Stage};
use pant_model::{Bounds, Model};
use pant_trace::{Elements, Entry, Reader, to_itf};

fn read(model: &Model, log: &[u8]) -> Vec<Entry> {
    let (mut reader, mut entry) = (Reader::new(model, Elements::default(), log), Entry::default());
    std::iter::from_fn(|| reader.read(&mut entry).unwrap().then(|| entry.clone())).collect()
}

#[test]
fn a_hidden_cell_does_not_come_back_as_nothing() {
    let source = Source::new("a.pant", "limit => Int + Nothing.\n---\nwhere\n~> Step.\n---\n");
    let analysis = analyse(source, &mut Sources::default(), Stage::Typed);
    let model = Model::new(&analysis.program, analysis.module, &Bounds::default()).unwrap();
    let entries = read(&model, b"{\"state\": {\"limit\": null}}\n{\"state\": {}}\n");
    let again = read(&model, &to_itf(&pant_trace::Namer::new(&model), &entries));
    assert_eq!(again.iter().map(|entry| entry.cells.len()).collect::<Vec<_>>(), [1, 0]);
}
