//! What can go wrong before anything is verified, as diagnostics.

use pant_ir::{Diagnostic, Request};
use pant_model::{Bounds, Model};
use pant_solvers::Fault;

/// For a solver without which nothing more can be done.
pub fn solver_failure(fault: Fault) -> Diagnostic {
    let error = Diagnostic::error("missing-solver", fault.to_string());
    match fault {
        Fault::NoneInstalled | Fault::Missing(_) => {
            error.help("run `pant --install-solver` to install z3")
        }
        Fault::NotBuiltIn => error,
        Fault::Broken { .. } | Fault::Unrecorded(_) | Fault::SpuriousModel => {
            Diagnostic { code: "solver-fault".into(), ..error }
        }
    }
}

/// The transition system that a request is about.
pub fn model(request: &Request<'_>, bounds: &Bounds) -> Result<std::sync::Arc<Model>, Diagnostic> {
    Model::with_term(request.program, request.module, bounds, request.term).map_err(|unknown| {
        let help = match &unknown.known[..] {
            [] => "the specification has no domains".into(),
            known => format!("the domains are {}", known.join(", ")),
        };
        Diagnostic::error("bad-option", format!("cannot apply --bound: {unknown}")).help(help)
    })
}
