//! What is known of whether targets can be reached.

use std::sync::Arc;

use indexmap::IndexMap;
use pant_model::{Model, NodeId, Property, Suspects, Target};
use pant_solvers::Fault;
use pant_trace::Trace;

#[derive(Clone, Debug)]
pub enum Answer {
    /// No run reaches it.
    Proved(Arc<Certificate>),
    /// No run of this many steps or fewer reaches it.
    HoldsFor(usize),
    /// A shortest run that reaches it, which the evaluator has replayed.
    Violated(Trace),
    Unknown(UnknownReason),
}

/// Lemmas that are inductive together with the standing invariants, and rule some targets out.
#[derive(Debug)]
pub struct Certificate {
    /// The model that was asked about, extended with the nodes of the lemmas.
    pub model: Arc<Model>,
    /// Those that are not invariants already.
    pub lemmas: Vec<NodeId>,
}

/// Why a question has no answer.
#[derive(Clone, Debug)]
pub enum UnknownReason {
    Unknown(String),
    /// The evaluator disagrees with a solver's model, so one of them is at fault.
    SpuriousModel,
    Fault(Fault),
}

impl From<Fault> for UnknownReason {
    fn from(fault: Fault) -> Self {
        UnknownReason::Fault(fault)
    }
}

impl Answer {
    /// Whether the target is neither reached nor ruled out.
    pub fn is_open(&self) -> bool {
        matches!(self, Answer::HoldsFor(_) | Answer::Unknown(_))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Answers {
    /// Those that are violated come in the order of their traces' lengths.
    pub by_target: IndexMap<Target, Answer>,
    /// By index, in order: the invariants that hold initially and have not been refuted.
    pub standing: Vec<usize>,
}

impl Answers {
    /// The same answer for every target.
    pub fn all(Suspects { targets, standing }: Suspects, answer: &Answer) -> Self {
        Self { by_target: targets.into_iter().map(|it| (it, answer.clone())).collect(), standing }
    }

    /// What is left for another engine.
    pub fn open(&self) -> Suspects {
        let open = self.by_target.iter().filter(|(_, answer)| answer.is_open());
        Suspects { targets: open.map(|(&it, _)| it).collect(), standing: self.standing.clone() }
    }

    /// Takes another engine's answers. A replayed trace outweighs anything that they say.
    pub fn absorb(&mut self, other: Answers) {
        for (target, answer) in other.by_target {
            if !matches!(self.by_target.get(&target), Some(Answer::Violated(_))) {
                self.by_target.insert(target, answer);
            }
        }
    }

    pub fn is_settled(&self) -> bool {
        !self.by_target.values().any(Answer::is_open)
    }

    pub fn violations(&self) -> impl Iterator<Item = (Target, &Trace)> {
        self.by_target.iter().filter_map(|(&target, answer)| match answer {
            Answer::Violated(trace) => Some((target, trace)),
            Answer::Proved(_) | Answer::HoldsFor(_) | Answer::Unknown(_) => None,
        })
    }

    /// The violation of a property that has the shortest trace.
    pub fn first_to_break(&self, property: Property) -> Option<Target> {
        self.violations().map(|(target, _)| target).find(|it| it.property() == Some(property))
    }
}
