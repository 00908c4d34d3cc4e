//! cvc5 on a thread of this process.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::channel::{Channel, Silence};

mod binding;

use binding::Cvc5;

/// cvc5 recurses over terms, and an overflow would end the whole program.
const STACK_BYTES: usize = 256 << 20;

/// How long a discarded solver is waited for, so that it is not still running when the program
/// exits and the library's globals are destroyed.
const WIND_DOWN: Duration = Duration::from_secs(1);

struct CommandBatch {
    commands: String,
    deadline: Instant,
}

/// cvc5 cannot be interrupted, and only looks at its clock now and then. With a thread of its own,
/// it cannot hold up its owner when it overruns.
pub struct LinkedSolver {
    /// `None` tells the thread to stop.
    batches: Sender<Option<CommandBatch>>,
    /// Closed once the solver has been freed.
    replies: Receiver<Result<String, String>>,
}

impl LinkedSolver {
    pub fn spawn() -> io::Result<Self> {
        let (batches, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        thread::Builder::new().name("cvc5".into()).stack_size(STACK_BYTES).spawn(move || {
            if let Err(error) = serve(&inbox, &outbox) {
                let _ = outbox.send(Err(error));
            }
        })?;
        Ok(Self { batches, replies })
    }
}

/// Stops at the first error, after which cvc5's state cannot be trusted.
fn serve(
    inbox: &Receiver<Option<CommandBatch>>,
    outbox: &Sender<Result<String, String>>,
) -> Result<(), String> {
    let mut cvc5 = Cvc5::new()?;
    cvc5.run("(set-option :incremental true)")?;
    while let Ok(Some(CommandBatch { commands, deadline })) = inbox.recv() {
        // Rounded up, since zero would mean no limit.
        let milliseconds = deadline.saturating_duration_since(Instant::now()).as_millis() + 1;
        cvc5.run(&format!("(set-option :tlimit-per {})", milliseconds.min(u32::MAX.into())))?;
        let _ = outbox.send(Ok(cvc5.run(&commands)?));
    }
    Ok(())
}

impl Channel for LinkedSolver {
    fn send(&self, commands: String, deadline: Instant) {
        let _ = self.batches.send(Some(CommandBatch { commands, deadline }));
    }

    fn receive(&self, deadline: Instant) -> Result<String, Silence> {
        let ended = |output| Silence::Ended { status: "error".into(), output };
        match self.replies.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(reply) => reply.map_err(ended),
            Err(RecvTimeoutError::Timeout) => Err(Silence::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(ended(String::new())),
        }
    }
}

impl Drop for LinkedSolver {
    fn drop(&mut self) {
        let _ = self.batches.send(None);
        while self.replies.recv_timeout(WIND_DOWN).is_ok() {}
    }
}

#[cfg(test)]
mod tests {
    use crate::smtlib::Dialect;
    use itertools::Itertools;

    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    fn ask(library: &LinkedSolver, commands: &str, time: Duration) -> Result<String, Silence> {
        library.send(commands.into(), Instant::now() + time);
        library.receive(Instant::now() + AMPLE)
    }

    /// A solver that has to fit 21 pigeons in 20 holes, which takes it far too long.
    fn overtaxed() -> LinkedSolver {
        let mut script = String::from("(set-logic QF_UF)");
        for pigeon in 0..=20 {
            let places = (0..20).map(|hole| format!("p{pigeon}h{hole}")).collect_vec();
            script.extend(places.iter().map(|place| format!("(declare-const {place} Bool)")));
            script += &format!("(assert (or {}))", places.join(" "));
            script.extend((0..pigeon).cartesian_product(0..20).map(|(other, hole)| {
                format!("(assert (not (and p{pigeon}h{hole} p{other}h{hole})))")
            }));
        }
        let library = LinkedSolver::spawn().unwrap();
        assert_eq!(ask(&library, &script, AMPLE).unwrap(), "");
        library
    }

    #[test]
    fn a_check_stops_by_itself_at_its_deadline() {
        let reply = ask(&overtaxed(), "(check-sat)", Duration::from_millis(200));
        assert_eq!(reply.unwrap(), "unknown (TIMEOUT)\n");
    }

    #[test]
    fn a_check_stops_at_the_effort_limit() {
        let commands = Dialect::Cvc5.effort_limit(Some(100)) + "(check-sat)";
        assert_eq!(ask(&overtaxed(), &commands, AMPLE).unwrap(), "unknown (RESOURCEOUT)\n");
    }

    #[test]
    fn an_error_ends_the_conversation() {
        let library = LinkedSolver::spawn().unwrap();
        let reply = ask(&library, "(set-logic ALL)(assert stranger)", AMPLE);
        assert!(matches!(reply, Err(Silence::Ended { output, .. }) if output.contains("stranger")));
        assert!(matches!(ask(&library, "(check-sat)", AMPLE), Err(Silence::Ended { .. })));
    }
}
