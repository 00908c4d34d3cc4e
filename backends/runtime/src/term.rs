//! The value of one term, or the answer for one proposition, on some known cells.

use pant_eval::Evaluator;
use pant_explicit::{NEXT, Store};
use pant_ir::{Program, print};
use pant_model::{CoreVar, Model, NodeId, OpenTerm, Value};
use pant_solvers::Fault;
use pant_symbolic::ProverSetup;
use pant_trace::{Blame, Entry, Namer, NodePrinter};

use crate::decide::{Means, Validity, decide};
use crate::oracle::{Instance, InstanceOracle, instantiate};

/// What a term is read in.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub program: &'a Program,
    /// The model, and what its elements are called. Its constants must not be pinned.
    pub namer: &'a Namer<'a>,
    /// The cells that are known.
    pub state: &'a Entry,
}

/// How propositions are decided.
pub struct Procedure {
    /// Whether the first step is taken.
    pub computes: bool,
    /// For the second and third steps.
    pub prover: Option<ProverSetup>,
}

pub struct Computed {
    /// Or else the residual term.
    pub value: Result<Value, String>,
    /// What the oracle chose.
    pub instance: Instance,
}

pub struct Checked {
    pub answer: Validity,
    /// What the oracle chose. The answer is for that instance alone.
    pub instance: Instance,
    /// The part that is false or, if the answer is incomplete, the residual term.
    pub detail: Option<String>,
}

impl Procedure {
    pub(crate) fn with<T>(&self, model: &Model, work: impl FnOnce(Means<'_, '_>) -> T) -> T {
        let computes = self.computes;
        match &self.prover {
            Some(setup) => setup.with(model, |it| work(Means { computes, prover: Some(it) })),
            None => work(Means { computes, prover: None }),
        }
    }
}

/// Reduces a term as far as the known cells, the definitions and exact arithmetic allow.
pub fn compute_term(setting: Setting<'_>, term: &OpenTerm, oracle: InstanceOracle<'_>) -> Computed {
    let (value, instance) = setting.on_instance(term, oracle, |evaluator, node| {
        evaluator.value(node).map_err(|_| setting.residual(evaluator, term, node))
    });
    Computed { value, instance }
}

/// Decides a proposition. It fails only if a solver is needed, and is missing or broken.
pub fn check_term(
    setting: Setting<'_>,
    term: &OpenTerm,
    oracle: InstanceOracle<'_>,
    procedure: &Procedure,
) -> Result<Checked, Fault> {
    let Setting { program, namer, .. } = setting;
    let mut silent = |_: &CoreVar| None;
    let oracle = if procedure.computes { oracle } else { &mut silent };
    let (checked, instance) = setting.on_instance(term, oracle, |evaluator, node| {
        let answer =
            procedure.with(evaluator.model, |mut means| decide(evaluator, node, &mut means))?;
        let detail = match (&answer, evaluator.at(NEXT).holds(node)) {
            (Validity::Invalid(_), Ok(false)) => {
                Some(Blame::of(node, evaluator, NodePrinter { program, namer }).conclusion())
            }
            (Validity::Incomplete(_), Err(_)) if procedure.computes => {
                Some(format!("Residual: {}", setting.residual(evaluator, term, node)))
            }
            _ => None,
        };
        Ok((answer, detail))
    });
    checked.map(|(answer, detail)| Checked { answer, instance, detail })
}

impl Setting<'_> {
    fn on_instance<T>(
        self,
        term: &OpenTerm,
        oracle: InstanceOracle<'_>,
        work: impl for<'m> FnOnce(&mut Evaluator<'m, Store<'m>>, NodeId) -> T,
    ) -> (T, Instance) {
        let mut instance = Instance::new();
        let (model, node) = self.namer.model.extended(|nodes, _| {
            instantiate(nodes, term.statement.node, &term.free, oracle, &mut instance)
        });
        let mut store = Store::new(&model);
        store.enter(self.state);
        (work(Evaluator::new(&model, store).at(NEXT), node), instance)
    }

    fn residual(
        self,
        evaluator: &mut Evaluator<'_, Store<'_>>,
        term: &OpenTerm,
        node: NodeId,
    ) -> String {
        let residual = NodePrinter { program: self.program, namer: self.namer }
            .residual(evaluator.at(NEXT), node);
        residual.unwrap_or_else(|| print::source(self.program, term.statement.expr))
    }
}
