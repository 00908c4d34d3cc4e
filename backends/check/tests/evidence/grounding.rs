//! The grounder agrees with the evaluator on random expressions, in every encoding.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fastrand::Rng;
use itertools::Itertools;
use pant_eval::{Evaluator, Stuck, World};
use pant_model::{Bounds, Comparison, Model, Node, NodeId, Nodes, RuleId, Sort, Sorts, Value};
use pant_model::{Fact, Start, Steps, Unrolling};
use pant_solvers::{Choice, Limit, SolverAnswer, SolverSession, Solvers, Tuning};
use pant_symbolic::{Encoding, Grounder, Lists};
use pant_terms::{Features, Preparer};

use crate::checker::read;
use crate::generator::every_rule;
use crate::seeds::seeds;
use crate::space::universe;

const EXPRESSIONS: usize = 6;
const ANY_STATE: Unrolling = Unrolling { start: Start::Any, steps: Steps::Any };

struct CellValues(Vec<(RuleId, Vec<Value>, Value)>);

impl World for &CellValues {
    fn cell(&mut self, rule: RuleId, _: usize, args: &[Value]) -> Result<Value, Stuck> {
        let cell = self.0.iter().find(|cell| cell.0 == rule && cell.1 == args);
        cell.map(|cell| cell.2.clone()).ok_or(Stuck::Unknown)
    }
}

fn random_state(model: &Model, rng: &mut Rng) -> CellValues {
    let mut cells = Vec::new();
    for (rule, declared) in model.rules.iter().filter(|&(rule, _)| model.is_free(rule)) {
        let mut values = universe(model, declared.result);
        values.retain(|value| model.sorts.in_range(value, declared.result));
        for args in model.cells_of(rule, 100).unwrap() {
            cells.push((rule, args, rng.choice(&values).unwrap().clone()));
        }
    }
    CellValues(cells)
}

/// A proposition over lists of any length, which says the same as `twin`.
fn under_lists(twin: &str, rng: &mut Rng) -> String {
    let (size, element) = (rng.u8(..8), rng.choice(["Int", "Nat", "D * Int"]).unwrap());
    let order = if rng.bool() { "" } else { ", l 1 = l 1" };
    match rng.u8(..5) {
        0 => format!("all l: [{element}], #l = {size}{order} | {twin}"),
        1 => format!("some l: [{element}], #l > {size}{order} | {twin}"),
        2 => format!("(all l: [{element}]{order} | #l <= {size}) or {twin}"),
        3 => format!("~(some l: [{element}], #l = {size}{order} | ~{twin})"),
        _ => twin.into(),
    }
}

/// A proposition with the nodes that no expression is lowered to.
fn internal_node(nodes: &mut Nodes, sorts: &mut Sorts, body: NodeId) -> NodeId {
    let var = nodes.new_var("named", pant_model::SortId::BOOL);
    let (named, yes) = (nodes.var(var), nodes.truth(true));
    let sum = sorts.intern(Sort::Sum([pant_model::SortId::BOOL; 2].into()));
    let [a, b] = [named, yes].map(|held| nodes.add(Node::Inject(1, held), sum));
    let same = nodes.compare(Comparison::Equal, a, b);
    nodes.proposition(Node::Let { bindings: [(var, body)].into(), body: same })
}

fn encodings() -> Vec<Encoding> {
    let usual = Encoding::default();
    vec![
        usual,
        Encoding { lists: Lists::Bounded(4), ..usual },
        Encoding { ground_domains: false, ..usual },
        Encoding { ground_domains: false, lists: Lists::Bounded(4), ..usual },
        Encoding { keep_strings: true, ranges: false, ..usual },
        Encoding { small_integers: true, lists: Lists::Bounded(4), ..usual },
        Encoding { assume_recursion: true, ..usual },
    ]
}

/// Whether a proposition can have a value in the state, and whether the question was exact.
fn can_be(
    solvers: &mut Solvers<'_>,
    grounder: &mut Grounder<'_>,
    facts: &[Fact],
) -> Option<(bool, Features)> {
    let mut session = SolverSession::new(Preparer::new(4, None));
    for fact in facts {
        let term = grounder.fact(ANY_STATE, fact).ok()?;
        session.assert(&mut grounder.terms, term);
    }
    let limit = Limit { deadline: Instant::now() + Duration::from_millis(300), effort: Some(500) };
    match session.check(solvers, &mut grounder.terms, &[], limit).unwrap() {
        SolverAnswer::Satisfiable(_) => Some((true, session.features())),
        SolverAnswer::Unsatisfiable => Some((false, session.features())),
        SolverAnswer::Unknown(_) | SolverAnswer::Exhausted(_) => None,
    }
}

#[test]
fn the_grounder_agrees_with_the_evaluator() {
    let (choice, tuning) = (Choice::new("auto").unwrap(), Tuning::new(Duration::from_secs(2)));
    let solvers = &mut Solvers::new(&choice, &tuning);
    let (mut kinds, mut agreed) = (BTreeSet::new(), vec![0; encodings().len()]);
    for seed in seeds(0..40) {
        let (head, mut writer) = every_rule(seed);
        let twins = (0..EXPRESSIONS).map(|_| writer.truth(3)).collect_vec();
        let goals = twins.iter().flat_map(|it| [under_lists(it, &mut writer.rng), it.clone()]);
        let text = format!("{head}check\n{}", goals.map(|goal| goal + " .\n").join(""));
        let analysis = read(&text);
        let bounds =
            Bounds { default: writer.size as u32, exact: vec![("D".into(), writer.size as u32)] };
        let model = Model::new(&analysis.program, analysis.module, &bounds).unwrap();
        let mut pairs =
            model.goals.iter().map(|goal| goal.statement.node).tuples::<(_, _)>().collect_vec();
        let (model, internal) =
            model.extended(|nodes, sorts| internal_node(nodes, sorts, pairs[0].1));
        let defined = model.defined_properties().map(|property| model.property(property));
        pairs.extend(defined.chain([internal]).map(|it| (it, it)));
        let state = random_state(&model, &mut writer.rng);

        for (index, encoding) in encodings().into_iter().enumerate() {
            let grounder = &mut Grounder::new(&model, encoding);
            for &(node, twin) in &pairs {
                let Ok(truth) = Evaluator::new(&model, &state).holds(twin) else { continue };
                let reads = model.reads([node]);
                let cells = state.0.iter().filter(|cell| reads.contains(&cell.0)).cloned();
                let cells =
                    cells.map(|(rule, args, value)| Fact::Cell { at: 0, rule, args, value });
                let (cells, claim) =
                    (Fact::All(cells.collect()), Fact::Holds { node, at: 0, action: None });
                for value in [truth, !truth] {
                    let facts = [cells.clone(), if value { claim.clone() } else { !claim.clone() }];
                    let Some((possible, features)) = can_be(solvers, grounder, &facts) else {
                        continue;
                    };
                    // An encoding may admit too much or too little only where it says that it does.
                    let is_excused = match possible {
                        true => {
                            features.intersects(Features::LOOSE | Features::PARTIAL)
                                || encoding.assume_recursion
                        }
                        false => {
                            encoding.small_integers
                                || encoding.lists != Lists::Abstract && node != twin
                        }
                    };
                    let source = model
                        .nodes
                        .origin(twin)
                        .map(|it| pant_ir::print::source(&analysis.program, it));
                    assert!(
                        possible == (value == truth) || is_excused,
                        "seed {seed}, {encoding:?}: {source:?} is {truth}\n{text}"
                    );
                    agreed[index] += usize::from(possible == (value == truth));
                }
                model.nodes.walk(node, |node| {
                    kinds.insert(format!("{node:?}").split([' ', '(']).next().unwrap().to_owned());
                });
            }
        }
    }
    let all = "And Apply Arithmetic Compare Concat Cond Constant Count Divide Elements Fold Implies \
               InRange Inject Let Lookup Not Or Project Tuple Union Var";
    assert_eq!(kinds.iter().join(" "), all);
    assert!(agreed.iter().all(|&count| count > 100), "{agreed:?}");
}
