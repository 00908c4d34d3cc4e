//! `--junit`: a suite for each input, and a test case for each claim.

use std::collections::HashMap;
use std::io;

use pant_interface::{Outcome, Verdict};
use pant_ir::{Diagnostic, Program, Severity};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::render::{one_line, printable};
use crate::results::claims::{ClaimResults, by_claim, numbered, worst_first};

#[derive(Default)]
pub struct JunitReport(Vec<(String, Vec<TestCase>)>);

struct TestCase {
    name: String,
    seconds: f64,
    /// `failure`, `error` or `system-out`, with its text.
    body: Option<(&'static str, String)>,
}

impl JunitReport {
    /// An error is a case of its own, so that a file which could not be checked does not pass.
    pub fn add(
        &mut self,
        file: &str,
        program: Option<&Program>,
        diagnostics: &[Diagnostic],
        outcomes: &[Outcome],
    ) {
        let mut occurrences: HashMap<&str, usize> = HashMap::new();
        let errors = diagnostics.iter().filter(|each| each.severity == Severity::Error);
        let errors = errors.map(|error| {
            let occurrence = occurrences.entry(&error.code).and_modify(|it| *it += 1).or_insert(1);
            TestCase {
                name: numbered(&error.code, *occurrence),
                seconds: 0.0,
                body: Some(("error", one_line(error, program))),
            }
        });
        let results = by_claim(outcomes).into_iter().map(case_of);
        self.0.push((file.into(), errors.chain(results).collect()));
    }

    pub fn to_xml(&self) -> Vec<u8> {
        let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
        let written = xml
            .write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
            .and_then(|()| {
                xml.create_element("testsuites").write_inner_content(|xml| {
                    self.0.iter().try_for_each(|(file, cases)| suite(xml, file, cases))
                })
            });
        written.expect("memory takes any write");
        [xml.into_inner(), b"\n".into()].concat()
    }
}

/// One result may take the place of several, so only their claim has a name that lasts.
fn case_of(ClaimResults { title, outcomes }: ClaimResults<'_>) -> TestCase {
    let seconds = outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.time.as_secs_f64());
    let mut shown = worst_first(outcomes.into_iter().filter(|it| it.verdict != Verdict::Ok));
    shown.sort_by_key(|outcome| outcome.passes);
    let body = shown.first().map(|worst| {
        let element = match worst.verdict {
            _ if worst.passes => "system-out",
            Verdict::Unknown | Verdict::Error => "error",
            Verdict::Ok | Verdict::Warn | Verdict::Warning | Verdict::Fail => "failure",
        };
        (element, shown.iter().map(|outcome| outcome.to_string()).collect())
    });
    TestCase { name: title, seconds, body }
}

/// XML has no way to write most control characters, nor the last two of the basic plane.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn suite(xml: &mut Writer<Vec<u8>>, file: &str, cases: &[TestCase]) -> io::Result<()> {
    let count = |wanted| {
        cases
            .iter()
            .filter(|case| case.body.as_ref().is_some_and(|(element, _)| *element == wanted))
            .count()
            .to_string()
    };
    let (file, seconds) = (legal(file), cases.iter().fold(0.0, |sum, case| sum + case.seconds));
    let counts = [
        ("tests", cases.len().to_string()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("time", format!("{seconds:.6}")),
    ];
    let attributes =
        [("name", &*file)].into_iter().chain(counts.iter().map(|(key, value)| (*key, &**value)));
    let write_case = |xml: &mut Writer<Vec<u8>>, TestCase { name, seconds, body }: &TestCase| {
        let case = xml.create_element("testcase").with_attributes([
            ("classname", &*file),
            ("name", &legal(name)),
            ("time", &format!("{seconds:.6}")),
        ]);
        let Some((element, text)) = body else { return case.write_empty().map(drop) };
        let lines: Vec<_> = text.lines().map(legal).collect();
        let message =
            lines.first().filter(|_| *element != "system-out").map(|line| ("message", &**line));
        case.write_inner_content(|xml| {
            xml.create_element(*element)
                .with_attributes(message)
                .write_text_content(BytesText::new(&lines.join("\n")))
                .map(drop)
        })
        .map(drop)
    };
    xml.create_element("testsuite")
        .with_attributes(attributes)
        .write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case)))
        .map(drop)
}
