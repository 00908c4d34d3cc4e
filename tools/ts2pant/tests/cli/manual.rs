//! The examples in `docs/ts2pant.md` do what it shows.

use std::fs;

use crate::{on_text, repository};

/// The language and the text of each fenced block.
fn blocks(manual: &str) -> Vec<(&str, &str)> {
    manual.split("```").skip(1).step_by(2).map(|it| it.split_once('\n').unwrap()).collect()
}

#[test]
fn each_example_prints_what_is_shown_after_it() {
    let manual = fs::read_to_string(repository().join("docs/ts2pant.md")).unwrap();
    let (mut source, mut shown) = ("", 0);
    for (language, text) in blocks(&manual) {
        let function = source.split("function ").nth(1).and_then(|it| it.split('(').next());
        let run = |flags| on_text(source, &format!("{}{flags}", function.unwrap()));
        match language {
            "ts" => source = text,
            "pant output" => assert_eq!(run("").1, text),
            "text" => {
                let (status, report, errors) = run(" --check");
                assert_eq!(status, i32::from(text.contains("FAIL") || text.contains("error:")));
                let output = report + &errors;
                for line in text.lines() {
                    // Another solver may find another counterexample.
                    let is_witness = line.trim_start().starts_with("Fails");
                    let fixed = if is_witness { line.split(" = ").next().unwrap() } else { line };
                    assert!(output.contains(fixed), "{line}\n{output}");
                }
                shown += 1;
            }
            _ => {}
        }
    }
    assert_eq!(shown, manual.matches("```ts\n").count());
}

#[test]
fn the_first_example_is_the_sample() {
    let [manual, sample] = ["docs/ts2pant.md", "samples/typescript/shipping.ts"]
        .map(|path| fs::read_to_string(repository().join(path)).unwrap());
    let first = blocks(&manual).into_iter().find(|(language, _)| *language == "ts");
    assert_eq!(first, Some(("ts", &*sample)));
}
