//! Shares the runs out among the cores, and sums up what they found.
//!
//! The runs are split into shards by their number alone, so a seed gives the same on any machine.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use cranelift_entity::SecondaryMap;
use itertools::Itertools;
use pant_interface::Verdict;
use pant_ir::{Program, counted};
use pant_model::{ActionId, Model};
use pant_solvers::Fault;
use pant_solvers::threads::Workers;

use crate::RunResult;

const MAX_SHARDS: usize = 16;
/// A shard may have to start a solver, which fewer runs than this would not repay.
const LEAST_RUNS: usize = 25;

#[derive(Default)]
pub struct ShardResults {
    pub fired: SecondaryMap<ActionId, usize>,
    /// What was met on the way, each once.
    pub remarks: BTreeSet<(Verdict, String)>,
    pub failure: Option<RunResult>,
    /// Whether no later run counts.
    pub is_cut_short: bool,
}

/// `shard` makes the runs with some numbers, for as long as it is told that they are wanted.
pub fn in_shards(
    program: &Program,
    runs: usize,
    in_parallel: bool,
    shard: impl Fn(Range<usize>, &dyn Fn() -> bool) -> Result<ShardResults, Fault> + Sync,
) -> Result<ShardResults, Fault> {
    let shards = (runs / LEAST_RUNS).clamp(1, MAX_SHARDS);
    let (next, last_wanted) = (AtomicUsize::new(0), AtomicUsize::new(shards - 1));
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let each = indices.take_while(|&index| index <= last_wanted.load(Relaxed)).map(|index| {
            let numbers = index * runs / shards + 1..(index + 1) * runs / shards + 1;
            let found = shard(numbers, &|| index <= last_wanted.load(Relaxed));
            if found.as_ref().map_or(true, |found| found.is_cut_short) {
                last_wanted.fetch_min(index, Relaxed);
            }
            (index, found)
        });
        each.collect_vec()
    };
    let workers = Workers::new(program);
    let cores = if in_parallel { workers.count } else { 1 };
    let each = thread::scope(|scope| {
        // The shards of a thread that cannot start go to the others.
        let spawn = |_| workers.builder().spawn_scoped(scope, work).ok();
        let (helpers, mut each) = ((1..cores.min(shards)).filter_map(spawn).collect_vec(), work());
        for helper in helpers {
            each.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        each
    });

    let mut all = ShardResults::default();
    for (_, found) in each.into_iter().sorted_by_key(|(index, _)| *index) {
        let found = found?;
        if found.is_cut_short {
            return Ok(found);
        }
        found.fired.iter().for_each(|(action, count)| all.fired[action] += count);
        all.remarks.extend(found.remarks);
    }
    Ok(all)
}

impl ShardResults {
    pub fn report(self, model: &Model, runs: usize, seed: u64) -> Vec<RunResult> {
        if self.is_cut_short {
            return self.failure.into_iter().collect();
        }
        let (verdict, claim) =
            match self.remarks.iter().any(|(verdict, _)| *verdict == Verdict::Unknown) {
                true => (Verdict::Unknown, "Nothing was found to break the invariants"),
                false => (Verdict::Ok, "The invariants hold"),
            };
        let steps = counted(self.fired.values().sum(), "step");
        let text =
            format!("{claim} in {}, {steps} in all (seed {seed})", counted(runs, "random run"));
        let coverage = model.actions.iter().map(|(id, action)| {
            format!("{} fired {}", action.label, counted(self.fired[id], "time"))
        });
        let idle = model.actions.iter().filter(|&(id, _)| self.fired[id] == 0);
        let idle = idle
            .map(|(_, action)| (Verdict::Warn, format!("Action '{}' never fired", action.label)));
        let remarks = idle
            .chain(self.remarks)
            .map(|(verdict, text)| RunResult::new(verdict, text, Vec::new()));
        [RunResult::new(verdict, text, coverage.collect())].into_iter().chain(remarks).collect()
    }
}
