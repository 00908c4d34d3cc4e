//! `pant --normalize TERM`: the document regrouped top-down from one term, with the same meaning.

mod layout;
mod levels;
mod outline;

use pant_ir::{Backend, Console, Diagnostic, Info, OptionInfo, Request, Response, Stage, Status};

use outline::Outline;

pub struct Normalize;

impl Backend for Normalize {
    fn info(&self) -> Info {
        let mut options = pant_format::Format.info().options;
        options.push(OptionInfo::new("term", "The type, rule or action label to start from"));
        Info {
            options,
            ..Info::new("normalize", "Regroup the chapters top-down from one term", Stage::Typed)
        }
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        let Some(term) = request.options.get("term") else {
            let problem = Diagnostic::error("bad-option", "normalising needs a term to start from");
            return Response::refusal(Status::Usage, problem.help("use `--normalize TERM`"));
        };
        let width = match pant_format::width(request.options) {
            Ok(width) => width,
            Err(problem) => return Response::refusal(Status::Usage, problem),
        };
        let outline = Outline::new(request.program, request.module);
        match levels::from_term(&outline, term)
            .and_then(|levels| layout::chapters(&outline, &levels))
        {
            Ok(chapters) => request.document(
                "pant",
                pant_format::regrouped(request.program, request.module, &chapters, width).into(),
            ),
            Err(problem) => Response::refusal(Status::Failure, problem),
        }
    }
}
