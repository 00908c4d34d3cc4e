//! Verdicts do not depend on how a specification is written down.

use std::collections::BTreeMap;

use itertools::Itertools;
use pant_frontend::Analysis;
use pant_interface::Verdict;
use pant_ir::{Backend, Options, Request, Transcript};

use crate::checker::{check, read, trace_length};
use crate::generator::Specification;
use crate::seeds::{generate, seeds};

/// How many results there are of each obligation, verdict and trace length.
type ResultCounts = BTreeMap<(&'static str, Verdict, Option<usize>), usize>;

fn verdicts(analysis: &Analysis, specification: &Specification) -> ResultCounts {
    let outcomes = check(analysis, specification, "auto");
    // These lines depend on which counterexample or which minimal conflict is found.
    let settled = outcomes.iter().filter(|each| {
        (each.obligation, each.verdict) != ("range", Verdict::Warn)
            && !each.details.iter().any(|line| line.contains("conflict above"))
    });
    let keys = settled.map(|each| (each.obligation, each.verdict, trace_length(each)));
    keys.sorted().dedup_with_count().map(|(count, key)| (key, count)).collect()
}

#[test]
fn verdicts_survive_renaming_reordering_formatting_and_normalising() {
    let renamings = [
        ("D", "Array"),
        ("bag", "select"),
        ("at", "ite"),
        ("n", "distinct"),
        ("a", "t1"),
        ("on?", "not"),
        ("p", "let"),
    ];
    for seed in seeds(1000..1060) {
        let specification = generate(seed);
        let (text, original) = (specification.text(), read(&specification.text()));
        let is_name = |c: &char| c.is_alphanumeric() || "-?\"".contains(*c);
        let words = text
            .chars()
            .chunk_by(is_name)
            .into_iter()
            .map(|(_, word)| word.collect::<String>())
            .collect_vec();
        let renamed = words
            .iter()
            .map(|word| {
                renamings.iter().find(|(old, _)| old == word).map_or(&**word, |(_, new)| new)
            })
            .collect();
        let rewritten = |backend: &dyn Backend, term: &str| {
            let options = Options(vec![("term".into(), term.into())]);
            let request = Request::new(&original.program, original.module, &options);
            String::from_utf8(
                backend.run(&request, &Transcript::default()).files.remove(0).contents,
            )
            .unwrap()
        };
        let variants = [
            renamed,
            specification.clone().reordered(&mut fastrand::Rng::with_seed(seed)).text(),
            rewritten(&pant_format::Format, ""),
            rewritten(&pant_normalize::Normalize, "Act 0"),
        ];
        let expected = verdicts(&original, &specification);
        for variant in variants {
            let found = verdicts(&read(&variant), &specification);
            assert_eq!(found, expected, "seed {seed}:\n{text}\nbecame\n{variant}");
        }
    }
}
