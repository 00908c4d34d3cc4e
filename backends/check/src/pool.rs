//! Worker threads, each with its own terms and solver.
//!
//! Tasks are dealt out in turn, not taken when a worker is free, and the number of workers goes by
//! the model, not the machine. So each solver sees the same questions on every run, and gives the
//! same counterexamples.

use std::cell::OnceCell;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;
use std::time::{Duration, Instant};

use pant_ir::Diagnostic;
use pant_solvers::threads::{Workers, spawn_failure};
use pant_symbolic::Worker;

use crate::checker::Checker;
use crate::claims::Subject;
use crate::cost::Cost;
use crate::report::{Report, Stop};

/// Each worker past the second must have this many actions and goals to pay for its own solver.
const TASKS_PER_WORKER: usize = 64;
const MAX_WORKERS: usize = 8;
/// Lines that are ready this soon after each other are printed together.
const PATIENCE: Duration = Duration::from_millis(10);

type Task<'a> = Box<dyn FnOnce(&mut Worker<'a>) + Send + 'a>;

pub struct Pool<'scope, 'a> {
    scope: &'scope Scope<'scope, 'a>,
    check: &'a Checker<'a>,
    threads: Workers,
    width: usize,
    workers: Vec<Sender<Task<'a>>>,
    dealt: usize,
    submitted: usize,
    collected: usize,
    /// Why a worker could not be started.
    failure: OnceCell<Diagnostic>,
}

/// The result of a task that may still be running.
pub struct Pending<T> {
    result: Receiver<(T, Cost)>,
    subject: Subject,
}

impl<'scope, 'a> Pool<'scope, 'a> {
    pub fn new(scope: &'scope Scope<'scope, 'a>, check: &'a Checker<'a>) -> Self {
        let threads = Workers::new(check.program);
        let tasks = check.model.actions.len() + check.model.goals.len();
        Self {
            scope,
            check,
            threads,
            width: (tasks / TASKS_PER_WORKER).clamp(2, MAX_WORKERS).min(threads.affordable),
            workers: Vec::new(),
            dealt: 0,
            submitted: 0,
            collected: 0,
            failure: OnceCell::new(),
        }
    }

    pub fn submit<T: Send + 'a>(
        &mut self,
        subject: Subject,
        task: impl FnOnce(&mut Worker<'a>) -> T + Send + 'a,
    ) -> Pending<T> {
        let turn = self.next_turn();
        self.send(self.workers[turn].clone(), subject, task)
    }

    /// Makes a task the last of its worker. It then delays no other, and may be interrupted at any
    /// point without changing what the solver for another has seen.
    pub fn submit_last<T: Send + 'a>(
        &mut self,
        subject: Subject,
        task: impl FnOnce(&mut Worker<'a>) -> T + Send + 'a,
    ) -> Pending<T> {
        let turn = self.next_turn();
        let worker = self.workers.remove(turn);
        self.width = (self.width - 1).max(1);
        self.send(worker, subject, task)
    }

    /// Gives a task a worker of its own, which starts a solver only if it needs one.
    pub fn apart<T: Send + 'a>(
        &mut self,
        subject: Subject,
        task: impl FnOnce(&mut Worker<'a>) -> T + Send + 'a,
    ) -> Pending<T> {
        self.send(self.hire(), subject, task)
    }

    fn next_turn(&mut self) -> usize {
        let turn = (self.dealt % self.width).min(self.workers.len());
        self.dealt += 1;
        if turn == self.workers.len() {
            let worker = self.hire();
            let _ = worker.send(Box::new(Worker::warm_up));
            self.workers.push(worker);
        }
        turn
    }

    fn send<T: Send + 'a>(
        &mut self,
        worker: Sender<Task<'a>>,
        subject: Subject,
        task: impl FnOnce(&mut Worker<'a>) -> T + Send + 'a,
    ) -> Pending<T> {
        self.submitted += 1;
        let (sender, result) = mpsc::channel();
        let _ = worker.send(Box::new(move |worker| {
            let (started, result) = (Instant::now(), task(worker));
            let _ = sender.send((
                result,
                Cost { time: started.elapsed(), solvers: worker.solvers.take_used() },
            ));
        }));
        Pending { result, subject }
    }

    fn hire(&self) -> Sender<Task<'a>> {
        let (job, (sender, tasks)) = (&self.check.job, mpsc::channel::<Task<'a>>());
        let work = move || {
            let mut worker = Worker::new(job);
            tasks
                .into_iter()
                .take_while(|_| !job.is_cancelled())
                .for_each(|task| task(&mut worker));
        };
        if let Err(error) = self.threads.builder().spawn_scoped(self.scope, work) {
            self.failure.get_or_init(|| spawn_failure(&error));
        }
        sender
    }

    pub fn collect<T>(
        &mut self,
        pending: Pending<T>,
        report: &mut Report<'_>,
    ) -> Result<(T, Cost), Stop> {
        if let Some(failure) = self.failure.get() {
            report.flush()?;
            return Err(Stop::NoThread(failure.clone()));
        }
        let result = match pending.result.recv_timeout(PATIENCE) {
            Ok(result) => result,
            Err(_) => {
                report.flush()?;
                let claim = self.check.claims.heading(pending.subject);
                report.console.progress(self.collected, self.submitted, &claim);
                pending.result.recv().expect("a worker only drops a task when it has panicked")
            }
        };
        self.collected += 1;
        Ok(result)
    }
}

impl Drop for Pool<'_, '_> {
    fn drop(&mut self) {
        self.check.job.cancel();
    }
}
