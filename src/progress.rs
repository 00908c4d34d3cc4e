//! A progress line on standard error that appears only once a run has proved long.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{spinner} {pos}/{len} {elapsed} {wide_msg}";

/// Dropping it erases the line.
pub struct Progress {
    bar: ProgressBar,
    stop: Sender<()>,
    /// A backend is silent for as long as its solver thinks, so the line keeps its own time.
    ticker: Option<JoinHandle<()>>,
}

impl Progress {
    pub fn start() -> Self {
        let bar = ProgressBar::hidden();
        let (stop, stopped) = mpsc::channel();
        let ticked = bar.clone();
        let ticker = thread::Builder::new().spawn(move || {
            let outlasts = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            if outlasts(PATIENCE) {
                ticked
                    .set_style(ProgressStyle::with_template(TEMPLATE).expect("it is well formed"));
                ticked.set_draw_target(ProgressDrawTarget::stderr());
                while outlasts(TICK) {
                    ticked.tick();
                }
            }
        });
        // Without a thread the line never appears, and the run goes on.
        Self { bar, stop, ticker: ticker.ok() }
    }

    pub fn update(&self, done: usize, total: usize, activity: &str) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(activity.to_owned());
    }

    /// Takes the line off the screen while `write` runs.
    pub fn step_aside(&self, write: impl FnOnce()) {
        self.bar.suspend(write);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        // Either fails only if the ticker has panicked, and then there is nothing left to stop.
        let _ = self.stop.send(());
        let _ = self.ticker.take().map(JoinHandle::join);
        self.bar.finish_and_clear();
    }
}
