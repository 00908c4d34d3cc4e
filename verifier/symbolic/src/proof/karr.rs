//! Finds the linear equations that every reachable state satisfies, such as a conserved sum.
//!
//! It starts with all that are true of one initial state. Each state that breaks one costs one
//! equation, so there are no more rounds than quantities.

use itertools::Itertools;
use pant_model::Number;

use super::atom::{Atom, LinearConstraint, Quantity};
use super::symmetry::{first_arguments, is_representative};
use super::system::{Halt, Lemma, Phase, System};
use super::vocabulary::Vocabulary;
use pant_engine::Budget;

const MAX_QUANTITIES: usize = 48;

/// A factor for each quantity, and last a constant. Their sum is zero.
type Equation = Vec<Number>;

pub fn equations(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    known: &[Lemma],
    budget: &Budget,
) -> Result<Vec<Lemma>, Halt> {
    let all = vocabulary.numbers.iter().chain(&vocabulary.aggregates).filter(|&own| {
        is_representative(
            system.model,
            &atom(std::slice::from_ref(own), &[Number::ONE, Number::ZERO]).denial(),
        )
    });
    let quantities =
        all.take(if vocabulary.has_numbers() { MAX_QUANTITIES } else { 0 }).cloned().collect_vec();
    // With the equation `1 = 0` among them, these are true of no state.
    let width = quantities.len() + 1;
    let unit = |row| (0..width).map(|column| i64::from(row == column).into()).collect();
    let mut equations: Vec<Equation> =
        [width - 1].into_iter().chain(0..width - 1).map(unit).collect();
    let mut phase = Phase::Before;
    loop {
        let cubes =
            equations.iter().map(|equation| atom(&quantities, equation).denial()).collect_vec();
        let broken: Vec<_> = cubes.iter().map(|cube| system.cube(cube, phase)).try_collect()?;
        let broken = system.terms().any(broken);
        let found = if phase == Phase::Before {
            system.solve(&[system.starts, !system.steps, broken], budget)?
        } else {
            let renamed = system.fact(&first_arguments(system.model, &cubes))?;
            let own: Vec<_> =
                cubes.into_iter().map(|cube| system.lemma(cube, budget)).try_collect()?;
            match system.step_to(&[known, &own].concat(), &[renamed, broken], budget)? {
                None => return Ok(own),
                step => step,
            }
        };
        let Some(mut state) = found else {
            phase = Phase::After;
            continue;
        };
        let point = system.values(&quantities, phase, &mut state)?;
        admit(&mut equations, &point).ok_or(Halt::Stopped)?;
    }
}

fn atom(quantities: &[Quantity], equation: &[Number]) -> Atom {
    let summands = quantities.iter().cloned().zip(equation.iter().cloned());
    Atom::Exactly(LinearConstraint::new(summands, -&equation[quantities.len()]))
}

/// Uses up one equation that the point breaks to mend the others. `None` if it breaks none.
fn admit(equations: &mut Vec<Equation>, point: &[Number]) -> Option<()> {
    let error = |equation: &Equation| {
        let products = equation.iter().zip(point.iter().chain([&Number::ONE]));
        products.fold(Number::ZERO, |sum, (factor, value)| &sum + &(factor * value))
    };
    // Taking the earliest leaves each equation in terms of the earliest, and plainest, quantities.
    let pivot = equations.remove(equations.iter().position(|it| !error(it).is_zero())?);
    for equation in equations {
        let scale = error(equation).divide(&error(&pivot))?;
        equation.iter_mut().zip(&pivot).for_each(|(own, other)| *own = &*own - &(other * &scale));
    }
    Some(())
}
