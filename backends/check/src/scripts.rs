//! `--backend z3` and `--backend cvc5`: each obligation as a stand-alone SMT-LIB2 script.

use std::fmt::Write;

use itertools::Itertools;
use pant_interface::Flag;
use pant_ir::{
    Backend, Console, Diagnostic, Info, OutputFile, Request, Response, Span, Stage, Status,
};
use pant_model::Model;
use pant_solvers::SolverSession;
use pant_solvers::smtlib::{Dialect, Emitter};
use pant_symbolic::{Encoding, Grounder, Lists, Unencodable};
use pant_terms::{Features, Preparer, Term};
use rustc_hash::FxHashMap;

use crate::claims::Claims;
use crate::settings::{SHAPING_FLAGS, Settings};
use questions::ScriptQuestion;

mod questions;

/// How many times over a script spells out what a recursion or a list means.
const UNFOLDINGS: u32 = 8;
const LIST_LENGTH: u32 = 6;
const MAX_NAME_LENGTH: usize = 60;

pub struct Scripts(Dialect);

impl Scripts {
    pub const Z3: Self = Self(Dialect::Z3);
    pub const CVC5: Self = Self(Dialect::Cvc5);
}

impl Backend for Scripts {
    fn info(&self) -> Info {
        let name = self.0.name();
        Info {
            options: SHAPING_FLAGS.iter().map(Flag::info).collect(),
            ..Info::new(
                name,
                &format!("Write each obligation as an SMT-LIB2 script for {name}"),
                Stage::Typed,
            )
        }
    }

    fn run(&self, request: &Request<'_>, _: &dyn Console) -> Response {
        self.write(request).unwrap_or_else(|problem| Response::refusal(Status::Usage, problem))
    }
}

impl Scripts {
    fn write(&self, request: &Request<'_>) -> Result<Response, Diagnostic> {
        let settings = Settings::parse(request.options)?;
        let model = pant_interface::model(request, &settings.bounds)?;
        let encoding = Encoding {
            keep_strings: true,
            ..Encoding::suited_to(&model, settings.ground_quantifiers, || true)
        };
        let mut grounders = FxHashMap::default();
        let mut script = |question: &ScriptQuestion, encoding| {
            let grounder =
                grounders.entry(encoding).or_insert_with(|| Grounder::new(&model, encoding));
            self.script(request, &model, grounder, question, encoding)
        };
        let questions =
            questions::all(Claims { program: request.program, model: &model }, &settings);
        let (digits, mut response) =
            (questions.len().to_string().len().max(3), Response::default());
        for (number, question) in (1..).zip(&questions) {
            let written = script(question, encoding).or_else(|reason| match reason {
                Unencodable::TooLarge => {
                    script(question, Encoding { ground_domains: false, ..encoding })
                }
                Unencodable::Unsupported(_) | Unencodable::Timeout => Err(reason),
            });
            // Where `sat` is the answer hoped for, an encoding is wanted in which it is conclusive.
            let written = written.map(|(text, exact)| {
                let bounded = (question.holds_if_sat && !exact).then(|| {
                    script(question, Encoding { lists: Lists::Bounded(LIST_LENGTH), ..encoding })
                });
                if let Some(Ok((text, true))) = bounded { text } else { text }
            });
            match written {
                Ok(script) => {
                    let path =
                        format!("{}-{number:0digits$}-{}.smt2", request.stem, slug(&question.name));
                    response.files.push(OutputFile { path, contents: script.into() });
                }
                Err(reason) => {
                    let warning = Diagnostic::warning(
                        "no-script",
                        format!("there is no script for \"{}\": {reason}", question.claim),
                    );
                    response.diagnostics.push(Diagnostic { span: question.span, ..warning });
                }
            }
        }
        Ok(response)
    }

    /// The script, and whether `sat` is conclusive for it.
    fn script(
        &self,
        request: &Request<'_>,
        model: &Model,
        grounder: &mut Grounder<'_>,
        question: &ScriptQuestion,
        encoding: Encoding,
    ) -> Result<(String, bool), Unencodable> {
        let place = |span: Option<Span>| {
            span.map(|span| format!(" ({})", request.program.locate(span))).unwrap_or_default()
        };
        let (mut session, mut emitter) =
            (SolverSession::new(Preparer::new(UNFOLDINGS, None)), Emitter::default());
        for part in &question.assertions {
            let (term, before) =
                (grounder.fact(question.unrolling, &part.fact)?, session.asserted().len());
            session.assert(&mut grounder.terms, term);
            emitter.script.push('\n');
            comment(&mut emitter.script, &format!("{}{}", part.label, place(part.span)));
            if term == Term::TRUE {
                comment(&mut emitter.script, "This is true of the states as they are encoded.");
            }
            session.asserted()[before..]
                .iter()
                .for_each(|&term| emitter.assert(&grounder.terms, term));
        }

        let mut text = String::new();
        comment(&mut text, &format!("{}{}", question.claim, place(question.span)));
        comment(
            &mut text,
            if question.holds_if_sat {
                "sat: this holds. unsat: it fails."
            } else {
                "unsat: this holds. sat: it fails."
            },
        );
        question.caveat.into_iter().for_each(|caveat| comment(&mut text, caveat));
        if let Lists::Bounded(length) = encoding.lists {
            comment(
                &mut text,
                &format!("Lists have at most {length} elements here, so unsat is not conclusive."),
            );
        }
        let exact = !session.features().intersects(Features::LOOSE | Features::PARTIAL);
        if !exact {
            comment(
                &mut text,
                "Lists or recursion are described only in part here, so sat is not conclusive.",
            );
        }
        let sizes = pant_interface::sizes_text(model.sorts.sizes());
        comment(
            &mut text,
            &format!("`f x@n` is a cell after n steps, and `.k` its k-th piece. {sizes}"),
        );
        // The reset lets scripts be joined and piped to one solver.
        let preamble = self.0.preamble(session.features(), []);
        Ok((format!("{text}{preamble}{}\n(check-sat)\n(reset)\n", emitter.script), exact))
    }
}

/// No text can end the comment early.
fn comment(script: &mut String, text: &str) {
    let _ = writeln!(script, "; {}", text.trim_end().replace(char::is_control, " "));
}

/// Lower-case words that any file system takes.
fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).join("-").chars().take(MAX_NAME_LENGTH).collect()
}
