//! The lemmas of a proof, as invariants that can be pasted into the specification.

use pant_engine::Certificate;
use pant_ir::Program;
use pant_model::{Model, Node, NodeId, RuleId, Value};
use pant_trace::{Namer, NodePrinter};

/// `None` if the language cannot say them all.
pub fn source(
    program: &Program,
    Certificate { model, lemmas }: &Certificate,
) -> Option<Vec<String>> {
    let printer = NodePrinter { program, namer: &Namer::new(model) };
    let text = |&lemma: &NodeId| printer.text(lemma).filter(|_| can_say(program, model, lemma));
    lemmas.iter().map(text).collect()
}

fn can_say(program: &Program, model: &Model, lemma: NodeId) -> bool {
    model.nodes.descendants([lemma]).into_iter().all(|node| match model.nodes[node] {
        Node::Apply { rule, .. } => can_name(program, model, rule),
        Node::Constant(Value::Element(_) | Value::Absent | Value::Variant(..) | Value::List(_)) => {
            false
        }
        _ => true,
    })
}

/// Applying a guarded rule in a proposition would bring its guard, and so say less.
fn can_name(program: &Program, model: &Model, rule: RuleId) -> bool {
    let own = &model.rules[rule];
    let alike = model.rules.values().filter(|it| it.name == own.name);
    own.decl.is_some_and(|decl| program[decl].guards().next().is_none())
        && alike.filter(|it| it.params.len() == own.params.len()).count() == 1
}
