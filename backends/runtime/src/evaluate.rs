//! `--eval`: prints a value, a residual term, or the answer for a proposition.

use pant_ir::{Diagnostic, Status};
use pant_model::{CoreVar, OpenTerm, SortId};
use pant_trace::{Elements, Entry};

use crate::fitting::{Lets, fit, instance_line};
use crate::log::{Log, last_state};
use crate::{Checked, Computed, Invocation, Setting, Validity, check_term, compute_term};

pub fn evaluate(
    job: &Invocation<'_>,
    term: &OpenTerm,
    state: Option<&dyn Log>,
) -> Result<Status, Diagnostic> {
    let model = &job.model;
    let (mut state, mut elements) = match state {
        Some(log) => last_state(log, model)?,
        None => (Entry::default(), Elements::numbered(model)),
    };
    let lets = Lets::new(&job.settings.lets, model, std::slice::from_ref(term), &mut elements)?;
    let model = fit(model, &mut elements, &mut state);

    let (namer, sort) = (elements.namer(&model), model.nodes.sort(term.statement.node));
    let setting = Setting { program: job.request.program, namer: &namer, state: &state };
    let oracle = &mut |var: &CoreVar| lets.value(var);
    let (status, result, notes) = if sort == SortId::BOOL {
        let Checked { answer, instance, detail } =
            check_term(setting, term, oracle, &job.settings.procedure)
                .map_err(pant_interface::solver_failure)?;
        let status = match answer {
            Validity::Valid(_) => Status::Success,
            Validity::Invalid(_) => Status::Failure,
            Validity::Incomplete(_) => Status::Incomplete,
        };
        (status, answer.to_string(), [instance_line(&namer, &instance), detail])
    } else {
        match compute_term(setting, term, oracle) {
            Computed { value: Ok(value), .. } => {
                (Status::Success, namer.value(&value, sort), [None, None])
            }
            Computed { value: Err(residual), .. } => (Status::Incomplete, residual, [None, None]),
        }
    };
    let notes: String = notes.into_iter().flatten().map(|note| format!("  {note}\n")).collect();
    job.console.print(&format!("{result}\n{notes}"));
    Ok(status)
}
