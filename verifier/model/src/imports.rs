//! Chooses what a module's imports contribute to its transition system.

use itertools::Itertools;
use pant_ir::{Chapter, DeclId, Expr, ExprId, ModuleId, Program, Symbol, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::select::{self, Placed};

#[derive(Default)]
pub(crate) struct Imported<'p> {
    pub facts: Vec<Placed<'p>>,
    pub actions: Vec<(DeclId, &'p Chapter)>,
    /// All that is written in those, and in the guards of the imported rules that they reach.
    pub expressions: Vec<ExprId>,
}

#[derive(Clone, Copy)]
enum Contribution<'p> {
    Fact(Placed<'p>),
    Action(DeclId, &'p Chapter),
}

/// What statements can have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    Rule(DeclId),
    Domain(Symbol),
}

struct Offer<'p> {
    statement: Contribution<'p>,
    expressions: Vec<ExprId>,
    topics: Vec<Topic>,
    is_chosen: bool,
}

/// The facts and actions that share a rule with the root or `term`, directly or through each other,
/// and the assumptions about the domains that all of those use.
pub(crate) fn imported(program: &Program, root: ModuleId, term: Option<ExprId>) -> Imported<'_> {
    let imports = program.with_imports(root).into_iter().filter(|&module| module != root);
    let statements = imports.flat_map(|module| {
        let actions = select::actions(program, module);
        let actions = actions.map(|(decl, chapter)| Contribution::Action(decl, chapter));
        select::facts(program, module).map(Contribution::Fact).chain(actions)
    });
    let mut candidates = statements.map(|it| Offer::new(program, it)).collect_vec();
    if program.with_imports(root).len() == 1 {
        return Imported::default();
    }

    let mut own = topics(program, select::expressions(program, root).chain(term));
    for decl in program[root].declarations() {
        let params = program[decl].params().map(|param| program.var_type(param));
        let result = program[decl].result().map(|ty| program.facts.written_types[ty]);
        params.chain(result).for_each(|ty| domains(program, ty, &mut own));
    }
    // An action that names a context may write all its rules, whether or not it mentions them.
    let actions = select::actions(program, root).map(|(decl, _)| decl);
    let framed = actions.filter(|&decl| select::contexts(program, decl).is_some());
    own.extend(framed.flat_map(|decl| select::writable(program, decl)).map(Topic::Rule));
    let reached = choose(&mut candidates, own, |_, topic| matches!(topic, Topic::Rule(_)));
    let state = state(program, root);
    let reached = choose(&mut candidates, reached, |candidate, _| {
        matches!(candidate.statement, Contribution::Fact(fact) if !program[fact.prop].initially)
            && !candidate.topics.iter().any(|topic| state.contains(topic))
    });

    let mut imported = Imported::default();
    for topic in reached {
        if let Topic::Rule(rule) = topic {
            imported.expressions.extend(program[rule].guards());
        }
    }
    for Offer { statement, expressions, .. } in candidates.into_iter().filter(|c| c.is_chosen) {
        imported.expressions.extend(expressions);
        match statement {
            Contribution::Fact(fact) => imported.facts.push(fact),
            Contribution::Action(decl, chapter) => imported.actions.push((decl, chapter)),
        }
    }
    imported
}

impl<'p> Offer<'p> {
    fn new(program: &'p Program, statement: Contribution<'p>) -> Self {
        let (expressions, writes) = match statement {
            Contribution::Fact(fact) => (vec![program[fact.prop].expr], Vec::new()),
            Contribution::Action(decl, chapter) => {
                let body = select::body(program, chapter).map(|prop| program[prop].expr);
                (program[decl].guards().chain(body).collect(), select::writable(program, decl))
            }
        };
        let mut topics = topics(program, expressions.iter().copied());
        topics.extend(writes.into_iter().map(Topic::Rule));
        Self { statement, expressions, topics, is_chosen: false }
    }
}

/// Chooses each candidate that `joins` a topic which has been reached, and returns all those topics.
fn choose(
    candidates: &mut [Offer<'_>],
    mut pending: Vec<Topic>,
    joins: impl Fn(&Offer<'_>, Topic) -> bool,
) -> Vec<Topic> {
    let mut users: FxHashMap<Topic, Vec<usize>> = FxHashMap::default();
    for (index, candidate) in candidates.iter().enumerate() {
        let joined = candidate.topics.iter().filter(|&&topic| joins(candidate, topic));
        joined.for_each(|&topic| users.entry(topic).or_default().push(index));
    }
    let (mut seen, mut reached) = (FxHashSet::default(), Vec::new());
    while let Some(topic) = pending.pop() {
        if seen.insert(topic) {
            reached.push(topic);
            for &index in users.get(&topic).into_iter().flatten() {
                if !std::mem::replace(&mut candidates[index].is_chosen, true) {
                    pending.extend(&candidates[index].topics);
                }
            }
        }
    }
    reached
}

/// The domains and rules of some expressions, through closures and guards too.
fn topics(program: &Program, roots: impl Iterator<Item = ExprId>) -> Vec<Topic> {
    let (mut found, mut seen, mut pending) =
        (Vec::new(), FxHashSet::default(), roots.collect_vec());
    while let Some(root) = pending.pop() {
        for named in select::mentions(program, root) {
            let rule = program.facts.closure_targets.get(&named).copied().unwrap_or(named);
            if seen.insert(rule) {
                found.push(Topic::Rule(rule));
                pending.extend(program[rule].guards());
            }
        }
        program.walk(root, &mut |expr| {
            domains(program, program.type_of(expr), &mut found);
            if let Expr::Quantified { binders, .. } = &program[expr] {
                let vars = binders.iter().filter_map(pant_ir::Binder::param);
                vars.for_each(|var| domains(program, program.var_type(var), &mut found));
            }
        });
    }
    found.into_iter().unique().collect()
}

fn domains(program: &Program, ty: TypeId, found: &mut Vec<Topic>) {
    if let Type::Domain(name) = program[ty] {
        found.push(Topic::Domain(name));
    }
    crate::classes::part_types(program, ty).for_each(|part| domains(program, part, found));
}

/// The rules that some action can write or, with no actions, that Init or a context has.
fn state(program: &Program, root: ModuleId) -> FxHashSet<Topic> {
    let modules = program.with_imports(root);
    let actions = modules.iter().flat_map(|&module| select::actions(program, module)).collect_vec();
    if !actions.is_empty() {
        let writes = actions.into_iter().flat_map(|(decl, _)| select::writable(program, decl));
        return writes.map(Topic::Rule).collect();
    }
    let facts = modules.iter().flat_map(|&module| select::facts(program, module));
    let init = facts.map(|fact| &program[fact.prop]).filter(|prop| prop.initially);
    let in_context = program.facts.context_members.values().flatten().copied();
    let rules = init.flat_map(|prop| select::mentions(program, prop.expr)).chain(in_context);
    rules.map(Topic::Rule).collect()
}
