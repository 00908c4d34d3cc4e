//! Asks whether a run exists, and only ever answers what has been established.

use std::time::{Duration, Instant};

use pant_logic::*;
use pant_model::{Definition, Node, RuleKind, Value};
use pant_solvers::{Answer, Limit, Session};

use crate::finding::Doubt;
use crate::obligations::states::Standing;
use crate::replay::{Replay, Run, Witness, judge};
use crate::worker::Worker;
use crate::{facts, obligations};

mod confirm;
mod polish;

/// The effort of the first attempts at a question that solvers may never answer.
const GLIMPSE: u32 = 200;
const BRIEF: u32 = 2_000;
const PATIENT: u32 = 20_000;
/// How many terms make a question large.
const BULKY: usize = 20_000;
/// Where solvers are incomplete.
const HARD: Features =
    Features::QUANTIFIER.union(Features::LOOSE).union(Features::NONLINEAR).union(Features::STRING);

/// A run that satisfies the question, or `None` if it is proved that there is none.
pub type Outcome = Result<Option<Witness>, Doubt>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A verdict depends on the answer, so it is worth the whole timeout.
    Decide,
    /// Likewise, and the witness will be shown, so it should be simple.
    Show,
    /// The answer is only a reassurance or a detail. Where solvers are incomplete, give up early.
    Glance,
    /// The question will be taken apart if it is not easy, so one brief attempt will do.
    Screen,
    /// Only a proof is of use, and one brief attempt will do.
    Dismiss,
}

/// Questions that share a scene and a growing list of premises.
pub struct Inquiry<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    scene: Scene,
    premises: Vec<Fact>,
    /// The attempt that every question starts with, which keeps what it learns.
    first: Option<Attempt>,
    pub encoding: Encoding,
    /// How many steps the questions are about.
    pub steps: usize,
}

/// One encoding of the premises.
struct Attempt {
    encoding: Encoding,
    session: Session,
    /// How many premises the session has.
    grounded: usize,
    /// If set, integers are kept this small, so that few unfoldings reach the end of a recursion.
    magnitude: Option<i64>,
}

#[derive(Clone, Copy)]
struct Question<'q> {
    goal: &'q Fact,
    purpose: Purpose,
    limit: Limit,
}

/// Why an attempt settled nothing.
enum Miss {
    Unencodable(Unencodable),
    /// More effort might have helped.
    Tired(String),
    Inconclusive(String),
    Fatal(Doubt),
}

impl From<Miss> for Doubt {
    fn from(miss: Miss) -> Self {
        match miss {
            Miss::Unencodable(reason) => Doubt::Unknown(reason.to_string()),
            Miss::Tired(reason) | Miss::Inconclusive(reason) => Doubt::Unknown(reason),
            Miss::Fatal(doubt) => doubt,
        }
    }
}

impl Attempt {
    fn new(encoding: Encoding, unfoldings: u32, magnitude: Option<i64>) -> Self {
        Self {
            encoding,
            session: Session::new(Preparer::new(unfoldings, None)),
            grounded: 0,
            magnitude,
        }
    }

    /// Whether every real run is among those that it admits.
    fn can_prove(&self) -> bool {
        self.encoding.lists == Lists::Abstract
            && !self.encoding.small_integers
            && self.magnitude.is_none()
    }
}

impl<'w, 'a> Inquiry<'w, 'a> {
    /// An inquiry with no premises at all.
    pub fn bare(worker: &'w mut Worker<'a>, start: Start, steps: Steps) -> Self {
        Self {
            encoding: worker.encoding,
            worker,
            scene: Scene { start, steps },
            premises: Vec::new(),
            first: None,
            steps: 0,
        }
    }

    /// An inquiry whose first state satisfies the definitions, and what `start` is built for.
    pub fn new(worker: &'w mut Worker<'a>, start: Start, steps: Steps) -> Self {
        let model = worker.job.model;
        let definitions = obligations::definitions::constraints(worker);
        let mut inquiry = Self::bare(worker, start, steps);
        definitions.into_iter().for_each(|(_, fact)| inquiry.assume(fact));
        match start {
            Start::Any => {}
            Start::Invariant => inquiry.assume(facts::invariants(model, 0)),
            Start::Initial => inquiry.assume(facts::initial(model)),
        }
        inquiry
    }

    pub fn assume(&mut self, premise: Fact) {
        match premise {
            Fact::All(premises) => premises.into_iter().for_each(|premise| self.assume(premise)),
            premise => self.premises.push(premise),
        }
    }

    pub fn replay<'r>(&'r mut self, witness: &'r mut Witness) -> Replay<'r, 'a> {
        let model = self.worker.job.model;
        Run::replay(model, self.worker.tools(witness.encoding).0, witness)
    }

    /// Looks for a run that satisfies the premises and `goal`.
    pub fn find(&mut self, goal: &Fact, purpose: Purpose) -> Outcome {
        let deadline = Instant::now() + self.worker.job.settings.timeout;
        let mut question = Question { goal, purpose, limit: Limit { deadline, effort: None } };
        let mut first = self.first.take().unwrap_or_else(|| Attempt::new(self.encoding, 2, None));
        if let Some(witness) = self.shortcut(&mut first, question) {
            self.first = Some(first);
            return Ok(Some(witness));
        }
        let effort =
            if matches!(purpose, Purpose::Screen | Purpose::Dismiss) { BRIEF } else { GLIMPSE };
        let mut result = self.attempt(&mut first, question, effort);
        if let (Err(Miss::Unencodable(Unencodable::TooLarge)), true) =
            (&result, self.encoding.ground_domains)
        {
            self.worker.forget(self.encoding);
            (self.encoding.ground_domains, self.worker.encoding.ground_domains) = (false, false);
            first = Attempt::new(self.encoding, 2, None);
            result = self.attempt(&mut first, question, effort);
        }
        if purpose == Purpose::Glance && result.is_err() {
            let timeout = self.worker.job.settings.timeout;
            question.limit.deadline =
                deadline.min(Instant::now() + (timeout / 15).max(Duration::from_secs(2)));
        }
        let outcome = result.or_else(|miss| match purpose {
            Purpose::Screen | Purpose::Dismiss => Err(miss.into()),
            Purpose::Decide | Purpose::Show | Purpose::Glance => {
                self.persevere(&mut first, question, miss)
            }
        });
        self.first = Some(first);
        outcome
    }

    /// Whether a quick look proves that no run satisfies `goal`. This looks for no witness.
    pub fn is_impossible(&mut self, goal: &Fact) -> bool {
        matches!(self.find(goal, Purpose::Dismiss), Ok(None))
    }

    /// For each denial of a claim, whether some run satisfies it. They are asked about together
    /// first, since usually none does.
    pub fn refute_each(&mut self, denials: &[Fact]) -> Vec<Standing> {
        let mut standings = vec![Standing::Proved; denials.len()];
        let mut open: Vec<_> = (0..denials.len()).collect();
        while open.len() > 1 {
            let any = Fact::Any(open.iter().map(|&index| denials[index].clone()).collect());
            let before = open.len();
            match self.find(&any, Purpose::Screen) {
                Ok(None) => return standings,
                Ok(Some(mut witness)) => {
                    let mut replay = self.replay(&mut witness);
                    let refuted = open.extract_if(.., |&mut index| {
                        judge(&mut replay, &denials[index]) == Ok(true)
                    });
                    refuted.for_each(|index| standings[index] = Standing::Refuted);
                }
                Err(_) => {}
            }
            if open.len() == before {
                break;
            }
        }
        for index in open {
            standings[index] = match self.find(&denials[index], Purpose::Decide) {
                Ok(None) => Standing::Proved,
                Ok(Some(_)) => Standing::Refuted,
                Err(doubt) => Standing::Open(doubt),
            };
        }
        standings
    }

    /// Alternates between encodings that may find a witness and encodings that may find a proof.
    fn persevere(
        &mut self,
        first: &mut Attempt,
        question: Question<'_>,
        mut miss: Miss,
    ) -> Outcome {
        let loose = first.session.features().contains(Features::LOOSE)
            || matches!(miss, Miss::Unencodable(Unencodable::Unsupported(_)));
        let lists = self.has_long_lists();
        let sizes = [2, 6, self.largest_literal().clamp(16, 128) + 1];
        let sizes = if loose || lists { &sizes[..] } else { &[] };
        let attempts = sizes.iter().flat_map(|&size| {
            let lists = if lists { Lists::Bounded(size) } else { Lists::Abstract };
            let witness =
                |magnitude| Attempt::new(Encoding { lists, ..first.encoding }, size + 2, magnitude);
            let unfolded = loose.then(|| Attempt::new(first.encoding, 2 * size, None));
            [
                (lists != Lists::Abstract).then(|| witness(None)),
                loose.then(|| witness(Some(size.into()))),
                unfolded,
            ]
        });
        let inductive =
            Attempt::new(Encoding { assume_recursion: true, ..first.encoding }, 2, None);
        let inductive = (loose && self.recursion_is_in_range()).then_some(inductive);
        for mut attempt in inductive.into_iter().chain(attempts.flatten()).collect::<Vec<_>>() {
            if let Miss::Fatal(doubt) = miss {
                return Err(doubt);
            }
            match self.attempt(&mut attempt, question, BRIEF) {
                Ok(None) if !attempt.can_prove() => {}
                Ok(answer) => return Ok(answer),
                Err(fatal @ Miss::Fatal(_)) => miss = fatal,
                Err(_) => {}
            }
        }
        match miss {
            Miss::Tired(_)
                if Instant::now() < question.limit.deadline
                    && first.session.features().intersects(HARD) =>
            {
                let effort = if question.purpose == Purpose::Glance { PATIENT } else { u32::MAX };
                Ok(self.attempt(first, question, effort)?)
            }
            miss => Err(miss.into()),
        }
    }

    /// Whether some rule is recursive, and all such are proved to be in range in every state.
    fn recursion_is_in_range(&self) -> bool {
        let job = self.worker.job;
        let is_recursive = |each: &&Definition| {
            matches!(job.model.rules[each.rule].kind, RuleKind::Defined { recursive: true, .. })
        };
        let mut recursive = job.model.definitions.iter().filter(is_recursive).peekable();
        recursive.peek().is_some()
            && recursive.all(|each| !each.follows_state)
            && job.defined_ranges.get().is_some_and(Vec::is_empty)
    }

    fn has_long_lists(&mut self) -> bool {
        let (nodes, grounder) = (&self.worker.job.model.nodes, self.worker.tools(self.encoding).0);
        let sorts =
            nodes.ids().map(|node| nodes.sort(node)).chain(nodes.vars.values().map(|var| var.sort));
        itertools::Itertools::unique(sorts).any(|sort| grounder.has_long_lists(sort))
    }

    /// A guess at how long a list, or how deep a recursion, a witness may need.
    fn largest_literal(&self) -> u32 {
        let literals = self.worker.job.model.nodes.iter().filter_map(|node| match node {
            Node::Constant(Value::Number(number)) => u32::try_from(number.to_i64()?).ok(),
            _ => None,
        });
        literals.filter(|&literal| literal <= 128).max().unwrap_or(0)
    }

    /// Gives the attempt the premises that it lacks, unless the goal is false as it stands.
    fn ground(&mut self, attempt: &mut Attempt, goal: &Fact) -> Result<Term, Unencodable> {
        let (grounder, _) = self.worker.tools(attempt.encoding);
        let goal = grounder.fact(self.scene, goal)?;
        if goal != Term::FALSE {
            for premise in &self.premises[attempt.grounded..] {
                let premise = grounder.fact(self.scene, premise)?;
                attempt.session.assert(&mut grounder.terms, premise);
                attempt.grounded += 1;
            }
        }
        Ok(goal)
    }

    /// A few integers should not keep a large and mostly finite question from CaDiCaL.
    fn shortcut(&mut self, first: &mut Attempt, question: Question<'_>) -> Option<Witness> {
        (question.purpose == Purpose::Glance).then(|| self.ground(first, question.goal))?.ok()?;
        let is_bulky = self.worker.tools(first.encoding).0.terms.size() > BULKY;
        let only_integers = (first.session.features() - Features::INTEGER_SYMBOL).is_finite();
        let mut small = Attempt::new(Encoding { small_integers: true, ..first.encoding }, 0, None);
        (is_bulky && only_integers && !first.session.features().is_finite())
            .then(|| self.attempt(&mut small, question, PATIENT))?
            .ok()?
    }

    /// `effort` applies only where solvers are incomplete, or the attempt is a gamble anyway.
    fn attempt(
        &mut self,
        attempt: &mut Attempt,
        mut question: Question<'_>,
        effort: u32,
    ) -> Result<Option<Witness>, Miss> {
        if self.worker.job.is_cancelled() || Instant::now() >= question.limit.deadline {
            return Err(Miss::Inconclusive("timeout".into()));
        }
        let (scene, encoding, timeout) =
            (self.scene, attempt.encoding, self.worker.job.settings.timeout);
        let goal = self.ground(attempt, question.goal).map_err(Miss::Unencodable)?;
        let (grounder, solvers) = self.worker.tools(encoding);
        let terms = &mut grounder.terms;
        let mut assumed = vec![attempt.session.prepare(terms, goal)];
        if let Some(magnitude) = attempt.magnitude {
            assumed.extend(polish::smallness(
                terms,
                &[attempt.session.asserted(), &assumed].concat(),
                magnitude,
            ));
        }
        let features = attempt.session.features();
        if effort != u32::MAX
            && (features.intersects(HARD)
                || !attempt.can_prove()
                || question.purpose == Purpose::Screen)
        {
            question.limit.effort = Some(effort);
            if features.intersects(HARD) {
                // There a solver's count of its work says little about time.
                let share = (timeout / 30).max(Duration::from_secs(1))
                    * if effort == PATIENT { 2 } else { 1 };
                question.limit.deadline = question.limit.deadline.min(Instant::now() + share);
            }
        }
        let assignment = match attempt.session.check(solvers, terms, &assumed, question.limit) {
            Ok(Answer::Satisfiable(_)) if question.purpose == Purpose::Dismiss => {
                return Err(Miss::Inconclusive(String::new()));
            }
            Ok(Answer::Satisfiable(assignment)) => assignment,
            Ok(Answer::Unsatisfiable)
                if features.contains(Features::ALGEBRAIC) && assumed[0] != Term::FALSE =>
            {
                return Err(Miss::Inconclusive(
                    "the solver's proof may rest on irrational numbers".into(),
                ));
            }
            Ok(Answer::Unsatisfiable) => return Ok(None),
            Ok(Answer::Unknown(reason)) => return Err(Miss::Inconclusive(reason)),
            Ok(Answer::Exhausted(reason)) => return Err(Miss::Tired(reason.into())),
            Err(fault) => return Err(Miss::Fatal(fault.into())),
        };

        let exact =
            !features.intersects(Features::LOOSE | Features::PARTIAL) && !encoding.assume_recursion;
        let mut witness = Witness { scene, encoding, assignment };
        if question.purpose == Purpose::Show {
            self.polish(&mut attempt.session, assumed, &mut witness, question.limit);
        }
        match self.confirm(&mut witness, question) {
            Ok(true) => Ok(Some(witness)),
            Ok(false) if exact && encoding.lists == Lists::Abstract => {
                Err(Miss::Fatal(Doubt::Refuted))
            }
            Ok(false) => {
                Err(Miss::Inconclusive("no proof was found, and no counterexample either".into()))
            }
            Err(miss) => Err(miss),
        }
    }
}
