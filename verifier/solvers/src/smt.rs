//! The conversation with a long-lived z3 or cvc5, which holds one session's assertions at a time.

use std::time::{Duration, Instant};

use crate::smtlib::{BadReply, Dialect, Emitter, GET_MODEL, Sexpr};
use itertools::Itertools;
use pant_terms::{Assignment, Features, Term, Terms};

use crate::channel::{Channel, Silence};
use crate::kind::SolverKind;
use crate::{Fault, Interrupt, Limit, SolverAnswer, Tuning};

/// A solver that has found a model is given this long to print it, even past the deadline.
const GRACE: Duration = Duration::from_secs(2);

/// How soon an interrupt is noticed.
const POLL: Duration = Duration::from_millis(2);

/// What one check is about.
#[derive(Clone, Copy)]
pub struct SmtCheck<'a> {
    pub session: u64,
    pub asserted: &'a [Term],
    pub assumed: &'a [Term],
    pub features: Features,
    pub limit: Limit,
    pub interrupt: &'a Interrupt,
}

pub struct Smt {
    engine: SolverKind,
    tuning: Tuning,
    live: Option<Live>,
}

struct Live {
    channel: Box<dyn Channel>,
    preamble: String,
    /// Whether the answer to the opening question is still to be read.
    greeting: bool,
    /// The command for shorter models, until it has been sent.
    brief_models: Option<&'static str>,
    emitter: Emitter,
    /// The session whose assertions the solver holds, and how many of them.
    loaded: Option<(u64, usize)>,
    /// Whether those must be sent again, because they are now written another way.
    is_stale: bool,
    effort: Option<u32>,
    /// That of the check under way.
    interrupt: Interrupt,
}

enum Interruption {
    TimedOut,
    Broken(String),
}

impl Smt {
    pub fn new(engine: SolverKind, tuning: Tuning) -> Self {
        Self { engine, tuning, live: None }
    }

    pub fn name(&self) -> &'static str {
        self.engine.name()
    }

    /// Gets the solver ready for terms with these features, without waiting for it.
    pub fn start(&mut self, features: Features) -> Result<(), Fault> {
        let preamble = self.tuning.preamble(self.engine.dialect(), features);
        if self.live.as_ref().is_some_and(|live| live.preamble == preamble) {
            return Ok(());
        }
        let patience = self.tuning.timeout + GRACE;
        let channel = self
            .engine
            .open(patience, self.tuning.megabytes)
            .map_err(|error| self.broken(format!("could not be started: {error}")))?;
        // Nothing is asserted yet, so any solver in its right mind answers `sat`.
        channel.send(format!("{preamble}(push 1)\n(check-sat)\n"), Instant::now() + patience);
        self.live = Some(Live {
            channel,
            preamble,
            greeting: true,
            brief_models: self.engine.dialect().brief_models(),
            emitter: Emitter::default(),
            loaded: None,
            is_stale: false,
            effort: None,
            interrupt: Interrupt::default(),
        });
        Ok(())
    }

    fn broken(&self, problem: String) -> Fault {
        Fault::Broken { solver: self.engine.to_string(), problem }
    }

    pub fn check(
        &mut self,
        terms: &mut Terms,
        query: &SmtCheck<'_>,
    ) -> Result<SolverAnswer, Fault> {
        self.start(query.features)?;
        let Some(mut live) = self.live.take() else { unreachable!("it has just been started") };
        match live.check(terms, query, self.engine.dialect()) {
            Ok(answer) => {
                self.live = Some(live);
                Ok(answer)
            }
            Err(Interruption::TimedOut) => Ok(SolverAnswer::Exhausted("timeout")),
            Err(Interruption::Broken(problem))
                if let Some(limit) = self.tuning.megabytes.filter(|_| is_starved(&problem)) =>
            {
                Ok(SolverAnswer::Unknown(format!("memory limit of {limit} MB")))
            }
            Err(Interruption::Broken(problem)) => Err(self.broken(problem)),
        }
    }
}

impl Live {
    fn check(
        &mut self,
        terms: &mut Terms,
        query: &SmtCheck<'_>,
        dialect: Dialect,
    ) -> Result<SolverAnswer, Interruption> {
        let SmtCheck { session, asserted, assumed, limit, .. } = *query;
        self.interrupt = query.interrupt.clone();
        let is_stale = std::mem::take(&mut self.is_stale);
        let held =
            self.loaded.filter(|&(own, _)| own == session && !is_stale).map(|(_, held)| held);
        if held.is_none() && self.loaded.is_some() {
            self.unload(dialect);
        }
        asserted[held.unwrap_or(0)..].iter().for_each(|&term| self.emitter.assert(terms, term));
        self.loaded = Some((session, asserted.len()));
        let assumed = assumed.iter().map(|&term| self.emitter.formula(terms, term)).join(" ");
        let mut script = std::mem::take(&mut self.emitter.script);
        if std::mem::replace(&mut self.effort, limit.effort) != limit.effort {
            script += &dialect.effort_limit(limit.effort);
        }
        script += &if assumed.is_empty() {
            "(check-sat)\n".into()
        } else {
            format!("(check-sat-assuming ({assumed}))\n")
        };

        let reply = self.ask(script, limit.deadline)?;
        match reply.trim() {
            "unsat" => Ok(SolverAnswer::Unsatisfiable),
            "sat" => self.model(terms, limit.deadline.max(Instant::now() + GRACE)),
            unknown if unknown == "unknown" || unknown.starts_with("unknown (") => {
                let reply =
                    self.ask("(get-info :reason-unknown)\n".into(), Instant::now() + GRACE)?;
                Ok(reason(&reply, dialect, limit)
                    .map_or_else(|| SolverAnswer::out_of(limit), SolverAnswer::Unknown))
            }
            _ => Err(nonsense(&reply)),
        }
    }

    /// Makes the solver forget the session that it holds.
    fn unload(&mut self, dialect: Dialect) {
        let Emitter { equates_shared_terms, .. } = std::mem::take(&mut self.emitter);
        self.emitter.equates_shared_terms = equates_shared_terms;
        // z3 4.8 takes the limit that is in force at a `push` as a budget for the whole scope.
        if self.effort.take().is_some() {
            self.emitter.script += &dialect.effort_limit(None);
        }
        self.emitter.script += "(pop 1)\n(push 1)\n";
    }

    fn model(
        &mut self,
        terms: &mut Terms,
        deadline: Instant,
    ) -> Result<SolverAnswer, Interruption> {
        let Some(request) = self.emitter.model_request(terms) else {
            return Ok(SolverAnswer::Satisfiable(Assignment::default()));
        };
        if request == GET_MODEL
            && let Some(option) = self.brief_models.take()
        {
            // A z3 that is too old for the option says so, and carries on.
            self.emitter.equates_shared_terms =
                self.ask(option.into(), deadline)?.contains("error");
            self.is_stale = self.emitter.equates_shared_terms;
        }
        let reply = self.ask(request, deadline)?;
        match self.emitter.read_model(terms, &reply) {
            Ok(assignment) => Ok(SolverAnswer::Satisfiable(assignment)),
            Err(BadReply::Nonsense) => Err(nonsense(&reply)),
            Err(unrepresentable) => Ok(SolverAnswer::Unknown(format!(
                "the solver says it can be, but {unrepresentable}"
            ))),
        }
    }

    fn ask(&mut self, commands: String, deadline: Instant) -> Result<String, Interruption> {
        self.channel.send(commands, deadline);
        if std::mem::take(&mut self.greeting) {
            let greeting = self.receive(deadline)?;
            if greeting.trim() != "sat" {
                return Err(nonsense(&greeting));
            }
        }
        self.receive(deadline)
    }

    fn receive(&self, deadline: Instant) -> Result<String, Interruption> {
        let reply = loop {
            match self.channel.receive(deadline.min(Instant::now() + POLL)) {
                Err(Silence::TimedOut)
                    if Instant::now() < deadline && !self.interrupt.is_raised() => {}
                reply => break reply,
            }
        };
        reply.map_err(|silence| match silence {
            Silence::TimedOut => Interruption::TimedOut,
            Silence::Ended { status, output } if output.trim().is_empty() => {
                Interruption::Broken(format!("stopped ({status})"))
            }
            Silence::Ended { status, output } => Interruption::Broken(format!(
                "stopped ({status}) after printing {:?}",
                excerpt(&output)
            )),
        })
    }
}

/// Why a solver gave up, unless it ran into one of our limits.
fn reason(reply: &str, dialect: Dialect, limit: Limit) -> Option<String> {
    let reply = Sexpr::parse(reply).ok();
    let text = match reply.as_ref().and_then(|reply| reply.items().ok()) {
        Some([_, Sexpr::Atom(text) | Sexpr::Text(text)]) => text,
        _ => "",
    };
    let names_a_limit =
        ["timeout", "cancel", "resource"].iter().any(|word| text.to_lowercase().contains(word));
    // z3 4.8 has no reason to give if its effort runs out before the search begins.
    let limited = names_a_limit || (text == "unknown" && limit.effort.is_some());
    let detail = excerpt(&text.replace(['(', ')'], ""));
    (!limited).then(|| {
        format!("{} gave up: {detail}", dialect.name()).trim_end_matches([':', ' ']).into()
    })
}

/// A solver whose allocations fail says so, or dies of a signal.
fn is_starved(problem: &str) -> bool {
    ["memory", "bad_alloc", "signal"].iter().any(|word| problem.contains(word))
}

fn nonsense(reply: &str) -> Interruption {
    Interruption::Broken(format!("printed {:?}, which is no answer", excerpt(reply)))
}

/// The start of some text, short enough to quote in a message.
fn excerpt(text: &str) -> String {
    text.split_whitespace().join(" ").chars().take(160).collect()
}
