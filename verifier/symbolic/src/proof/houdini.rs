//! Guesses lemmas, and prunes them to the largest set that is inductive.

use itertools::Itertools;
use pant_model::{Model, Number};
use pant_terms::Term;

use super::atom::{Atom, AtomLiteral, Cube, LinearConstraint};
use super::symmetry::{elements, is_representative};
use super::system::{Halt, Lemma, Phase, System};
use super::vocabulary::Vocabulary;
use pant_engine::Budget;

/// With more atoms than this, there are too many pairs to guess at.
const MAX_PAIRED_ATOMS: usize = 64;
const MAX_IMPLICATIONS: usize = 200;

/// The guesses are the other invariants, the conjuncts of Init, the sign of each number, and
/// implications between two atoms.
pub fn inductive(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    known: &[Lemma],
    budget: &Budget,
) -> Result<Vec<Lemma>, Halt> {
    let model = system.model;
    let invariants =
        model.invariants.iter().filter(|each| !each.assumed).map(|each| each.statement.node);
    let init = model.init.iter().flat_map(|each| model.nodes.conjuncts(each.node));
    let signs = vocabulary.numbers.iter().cartesian_product([-1i64, 1]).map(|(number, sign)| {
        Atom::AtMost(LinearConstraint::new([(number.clone(), sign.into())], Number::ZERO))
    });
    let (mut lemmas, mut broken) = (Vec::new(), Vec::new());
    for cube in invariants
        .chain(init)
        .map(Atom::Holds)
        .chain(signs)
        .map(Atom::denial)
        .chain(implications(model, vocabulary))
    {
        let before = system.cube(&cube, Phase::Before)?;
        if !system.is_hard(before)
            && is_representative(model, &cube)
            && !system.is_initial(&cube, budget)?
        {
            broken.push(system.cube(&cube, Phase::After)?);
            lemmas.push(system.lemma(cube, budget)?);
        }
    }
    loop {
        let assumed = known.iter().chain(&lemmas).map(|lemma| lemma.activation);
        let assumed =
            assumed.chain([system.steps, system.terms().any(broken.iter().copied())]).collect_vec();
        let Some(mut step) = system.solve(&assumed, budget)? else { return Ok(lemmas) };
        let pairs = lemmas.into_iter().zip(broken);
        (lemmas, broken) =
            pairs.filter(|&(_, own)| step.evaluate(system.terms(), own) == Term::FALSE).unzip();
    }
}

/// IC3 finds these by itself, but an equation between counts often needs one first.
fn implications(model: &Model, vocabulary: &Vocabulary) -> Vec<Cube> {
    if !vocabulary.has_numbers() || vocabulary.finite.len() > MAX_PAIRED_ATOMS {
        return Vec::new();
    }
    let literals = vocabulary.finite.iter().cartesian_product([true, false]);
    let literals = literals.map(|(atom, truth)| AtomLiteral { atom: atom.clone(), truth });
    let pairs = literals.combinations(2).filter(|pair| pair[0].atom != pair[1].atom);
    let simple =
        pairs.filter(|pair| elements(model, pair).len() <= 1 && is_representative(model, pair));
    simple.take(MAX_IMPLICATIONS).collect()
}
