//! Which seeds to run, and the specification that each stands for.

use std::ops::Range;

use itertools::Itertools;

use crate::checker::{model, read};
use crate::generator::Specification;
use crate::space::{Space, defined_properties};
use crate::truth::truth;

pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("SEEDS") else { return usual };
    let (start, end) = text.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

/// Most random specifications cannot even start, so for four seeds in five those are passed over.
pub fn generate(seed: u64) -> Specification {
    let can_start = |specification: &Specification| {
        let model = model(&read(&specification.text()), specification);
        let facts = model.init.iter().chain(model.invariants.iter().map(|each| &each.statement));
        let defined = defined_properties(&model).map(|property| model.property(property));
        let mut space = Space::new(&model);
        space.states(&facts.map(|each| each.node).chain(defined).collect_vec()).iter().any(
            |state| {
                space.enter(state, None);
                model.actions.values().any(|action| !space.arguments(action).is_empty())
            },
        )
    };
    drafts(seed).find(|draft| seed.is_multiple_of(5) || can_start(draft)).unwrap()
}

/// One that has runs and no fault, since only there is it asked whether each action fires.
pub fn generate_faultless(seed: u64) -> Specification {
    let mut drafts = drafts(seed).map(|mut draft| {
        draft.goals.clear();
        draft.actions.iter_mut().for_each(|(.., goals)| goals.clear());
        draft
    });
    let is_faultless = |draft: &Specification| {
        let analysis = read(&draft.text());
        let model = model(&analysis, draft);
        let is_fault = |line: &String| line.starts_with("FAIL") || line.ends_with("is unreachable");
        model.has_runs() && !truth(&analysis.program, &model, None).required.iter().any(is_fault)
    };
    drafts.find(is_faultless).unwrap()
}

fn drafts(seed: u64) -> impl Iterator<Item = Specification> {
    (0..).map(move |draft| Specification::new(seed + (draft << 32)))
}
