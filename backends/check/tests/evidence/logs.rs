//! `--trace` rejects a log at the very step at which exhaustive search finds no run that fits it,
//! and `--simulate` makes only runs that the search has too.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};
use std::thread;

use fastrand::Rng;
use itertools::Itertools;
use pant_frontend::Analysis;
use pant_interface::{Outcome, Verdict};
use pant_ir::STACK_SIZE;
use pant_model::{Model, RuleId};
use pant_rac::{Log, Rac};
use pant_trace::{Call, Elements, Entry, Namer, Reader, to_itf};
use serde_json::{Value as Json, json};

use crate::checker::{Collector, model, read, run};
use crate::generator::Specification;
use crate::graph::Graph;
use crate::seeds::{generate, seeds};
use crate::space::WholeState;

const STEPS: usize = 6;
const LOGS: usize = 6;

struct Text(Vec<u8>);

impl Log for Text {
    fn name(&self) -> String {
        "log".into()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.0.clone())))
    }

    fn is_live(&self) -> bool {
        false
    }

    fn release(&self) {}
}

fn rac(analysis: &Analysis, options: &[(&str, &str)], log: &[u8]) -> Collector {
    let collector = Collector::default();
    let backend = Rac(|_: &str| Box::new(Text(log.into())) as Box<dyn Log>);
    thread::scope(|scope| {
        let deep = thread::Builder::new().stack_size(STACK_SIZE);
        deep.spawn_scoped(scope, || run(&backend, analysis, options, &collector)).unwrap();
    });
    collector
}

struct LogSearch<'a> {
    model: &'a Model,
    graph: Graph,
}

impl LogSearch<'_> {
    fn starts(&self) -> Vec<&WholeState> {
        if self.model.init.is_empty() {
            self.graph.steps.keys().collect()
        } else {
            self.graph.initial.iter().collect()
        }
    }

    fn entry(&self, state: &WholeState, call: Option<Call>) -> Entry {
        let cells = self.model.rules.keys().zip(state).flat_map(|(rule, values)| {
            let keys = self.model.cells_of(rule, 1000).into_iter().flatten();
            keys.zip(values).map(move |(args, value)| (rule, args.into(), value.clone()))
        });
        Entry { calls: call.into_iter().collect(), cells: cells.collect(), is_whole: true, line: 0 }
    }

    fn fits(&self, state: &WholeState, entry: &Entry) -> bool {
        let own = self.entry(state, None).cells;
        entry.cells.iter().all(|cell| own.contains(cell))
    }

    /// The states that each entry could be, even if they break an invariant.
    fn layers<'s>(&'s self, log: &[Entry]) -> Vec<BTreeSet<&'s WholeState>> {
        let mut layers: Vec<BTreeSet<&WholeState>> = Vec::new();
        for entry in log {
            let steps = layers
                .last()
                .into_iter()
                .flatten()
                .filter_map(|state| self.graph.steps.get(*state));
            let steps = steps.flatten().filter(|step| {
                entry.calls.iter().all(|call| {
                    call.action == step.action
                        && call
                            .args
                            .iter()
                            .zip(&step.args)
                            .all(|(own, arg)| own.iter().all(|own| own == arg))
                })
            });
            let reached = if layers.is_empty() {
                self.starts()
            } else {
                steps.map(|step| &step.next).collect()
            };
            layers.push(reached.into_iter().filter(|state| self.fits(state, entry)).collect());
        }
        layers
    }

    fn first_misfit(&self, log: &[Entry]) -> Option<usize> {
        self.layers(log)
            .iter()
            .position(|layer| !layer.iter().any(|it| self.graph.steps.contains_key(*it)))
    }

    /// A random walk that now and then jumps to any state, or names another action.
    fn walk(&self, rng: &mut Rng) -> Vec<Entry> {
        let all = self.graph.steps.values().flatten().collect_vec();
        let Some(mut state) = rng.choice(self.starts()) else { return Vec::new() };
        let mut log = vec![self.entry(state, None)];
        for _ in 0..STEPS {
            let step = self.graph.steps.get(state).and_then(|steps| rng.choice(steps));
            let Some((other, step)) = rng.choice(&all).map(|&other| (other, step.unwrap_or(other)))
            else {
                break;
            };
            let (named, reached) = match rng.u8(..16) {
                0 => (other, step),
                1 => (step, other),
                _ => (step, step),
            };
            state = &reached.next;
            log.push(self.entry(state, Some(Call::complete(named.action, &named.args))));
        }
        log
    }

    /// Leaves out some rules throughout, and some cells, arguments and actions here and there.
    fn thin_out(&self, log: &mut [Entry], rng: &mut Rng) {
        let hidden: Vec<RuleId> = self.model.rules.keys().filter(|_| rng.u8(..3) == 0).collect();
        for entry in log {
            entry.cells.retain(|cell| !hidden.contains(&cell.0) && rng.u8(..8) > 0);
            entry.calls.retain(|_| rng.u8(..4) > 0);
            let args = entry.calls.iter_mut().flat_map(|call| &mut call.args);
            args.filter(|_| rng.u8(..4) == 0).for_each(|arg| *arg = None);
        }
    }

    /// As JSON Lines. If `whole`, each line has a state; if not, the cells that changed.
    fn lines(&self, log: &[Entry], whole: bool) -> Vec<u8> {
        let mut written = log.to_vec();
        for (entry, before) in written[1..].iter_mut().zip(log).filter(|_| !whole) {
            entry.cells.retain(|cell| !before.cells.contains(cell));
        }
        let itf: Json = serde_json::from_slice(&to_itf(&Namer::new(self.model), &written)).unwrap();
        let domains: Json =
            serde_json::from_str(itf["#meta"]["domains"].as_str().unwrap()).unwrap();
        let lines = itf["states"].as_array().unwrap().iter().zip(log).enumerate().map(|(step, (state, entry))| {
            let mut cells = state.as_object().unwrap().clone();
            cells.retain(|name, value| !name.contains([':', '#']) && !value.is_null());
            if step == 0 {
                return json!({ "domains": domains, "state": cells });
            }
            let picks = state["mbt::nondetPicks"].as_object().unwrap().iter().filter(|(_, it)| it["tag"] == "Some");
            let action = entry.calls.first().map(|_| &state["mbt::actionTaken"]);
            let args = Json::from_iter(picks.map(|(name, pick)| (name, pick["value"].clone())));
            json!({ "action": action, "args": args, (if whole { "state" } else { "changes" }): cells })
        });
        lines.format("\n").to_string().into_bytes()
    }
}

fn with_each_seed(mut test: impl FnMut(u64, &Specification, &Analysis, &LogSearch<'_>)) {
    for seed in seeds(0..150) {
        let specification = generate(seed);
        let analysis = read(&specification.text());
        let model = &model(&analysis, &specification);
        test(seed, &specification, &analysis, &LogSearch { model, graph: Graph::explore(model) });
    }
}

#[test]
fn a_log_is_rejected_where_no_run_fits_it() {
    let (mut valid, mut invalid, mut undecided) = (0, 0, 0);
    with_each_seed(|seed, specification, analysis, search| {
        let mut rng = Rng::with_seed(seed);
        for round in 0..LOGS {
            let (mut log, is_partial) = (search.walk(&mut rng), round % 2 == 1);
            if log.is_empty() {
                return;
            }
            if is_partial {
                search.thin_out(&mut log, &mut rng);
            }
            let text = search.lines(&log, is_partial || round == 0);
            let first_step = if round < LOGS - 2 { "compute" } else { "none" };
            let options = [("trace", "log"), ("rac-prover", "auto 2"), ("rac-trans", first_step)];
            let outcomes = rac(analysis, &options, &text).into_outcomes();
            if outcomes.iter().any(|outcome| outcome.verdict == Verdict::Unknown) {
                undecided += 1;
                continue;
            }
            let (count, expected) = match search.first_misfit(&log) {
                Some(step) => (&mut invalid, format!("Trace is invalid at step {step} ")),
                None => (&mut valid, "Trace is valid".into()),
            };
            *count += 1;
            let (text, specification) = (String::from_utf8_lossy(&text), specification.text());
            assert!(
                outcomes[0].text.starts_with(&expected),
                "seed {seed}.{round}: {expected}\n{}\n{specification}\n{text}",
                outcomes[0]
            );
        }
    });
    eprintln!("{valid} valid, {invalid} invalid, {undecided} undecided");
    assert!(valid > 0 && invalid > 0 && undecided * 50 <= valid + invalid);
}

#[test]
fn a_simulated_run_is_a_run_and_fails_only_where_it_has_a_fault() {
    let (mut runs, mut failures) = (0, 0);
    with_each_seed(|seed, specification, analysis, search| {
        let bound = specification.size.to_string();
        let options = [
            ("simulate", "4"),
            ("steps", "5"),
            ("bound", &bound),
            ("trace-out", ""),
            ("rac-prover", "auto 2"),
        ];
        let collector = rac(analysis, &options, &[]);
        let traces = collector.traces();
        let Outcome { verdict, text, .. } = collector.into_outcomes().remove(0);
        let (fails, deadlocks) = (verdict == Verdict::Fail, text.contains("Deadlock"));
        assert!(!traces.is_empty() || !fails || search.starts().is_empty(), "seed {seed}");
        for (number, trace) in traces.iter().enumerate() {
            let (mut reader, mut log) =
                (Reader::new(search.model, Elements::default(), &trace[..]), Vec::new());
            let mut entry = Entry::default();
            while reader.read(&mut entry).unwrap() {
                log.push(entry.clone());
            }
            let context = format!(
                "seed {seed}\n{}\n{}",
                specification.text(),
                String::from_utf8_lossy(trace)
            );
            let is_failure = fails && number + 1 == traces.len();
            assert!(search.layers(&log).iter().all(|layer| !layer.is_empty()), "{context}");
            let misfit = (is_failure && !deadlocks).then_some(log.len() - 1);
            assert_eq!(search.first_misfit(&log), misfit, "{context}");
            if is_failure && deadlocks {
                let last = search.layers(&log).pop().unwrap();
                assert!(last.iter().any(|it| search.graph.from(it).is_empty()), "{context}");
            }
            (runs, failures) = (runs + 1, failures + usize::from(is_failure));
        }
    });
    eprintln!("{runs} runs, {failures} failing");
    assert!(0 < failures && failures < runs);
}
