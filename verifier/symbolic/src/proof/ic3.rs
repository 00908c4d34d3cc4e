//! IC3: learns lemmas from the states that lead to a broken goal, until they are inductive.
//!
//! Frame `i` holds the lemmas that are true for `i` steps from Init. A lemma that is still true one
//! step further moves up, and once a frame is left empty, those above it hold for ever.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use pant_terms::{Assignment, Term};

use super::atom::{AtomLiteral, Cube};
use super::system::{Halt, Lemma, Phase, System};
use super::vocabulary::{Precision, Vocabulary};
use pant_engine::Budget;

pub fn learn(
    system: &mut System<'_, '_>,
    vocabulary: &Vocabulary,
    precision: Precision,
    known: &[Lemma],
    budget: &Budget,
) -> Result<Vec<Lemma>, Halt> {
    let steps = system.steps;
    let background =
        system.activation_for(known.iter().map(|lemma| lemma.activation).chain([steps]));
    let frames = vec![Frame { activation: system.starts, lemmas: Vec::new() }];
    let mut search = Ic3 { system, vocabulary, precision, budget, background, frames };
    loop {
        let top = search.frames.len() - 1;
        while let Some(state) = search.step_from(top, &[search.system.breaks])? {
            let cube = search.describe(state)?;
            search.block(cube, top)?;
        }
        search.open_frame();
        if let Some(empty) = search.move_lemmas_up()? {
            return Ok(search.frames.drain(empty..).flat_map(|frame| frame.lemmas).collect());
        }
    }
}

struct Frame {
    /// It turns on the frame's lemmas, and those of all frames above.
    activation: Term,
    lemmas: Vec<Lemma>,
}

struct Ic3<'s, 'w, 'a> {
    system: &'s mut System<'w, 'a>,
    vocabulary: &'s Vocabulary,
    precision: Precision,
    budget: &'s Budget,
    /// The activation literal for the step, and for the lemmas that were known before.
    background: Term,
    /// The first is Init.
    frames: Vec<Frame>,
}

impl Ic3<'_, '_, '_> {
    fn open_frame(&mut self) {
        let activation = self.system.activation_for([]);
        if let [_, .., below] = &self.frames[..] {
            self.system.connect(below.activation, activation);
        }
        self.frames.push(Frame { activation, lemmas: Vec::new() });
    }

    fn step_from(&mut self, level: usize, assumed: &[Term]) -> Result<Option<Assignment>, Halt> {
        self.system.solve(
            &[&[self.background, self.frames[level].activation], assumed].concat(),
            self.budget,
        )
    }

    /// A step from the frame that enters the cube from outside.
    fn entry(&mut self, level: usize, cube: &[AtomLiteral]) -> Result<Option<Assignment>, Halt> {
        let mut assumed = vec![!self.system.cube(cube, Phase::Before)?];
        assumed.extend(self.system.literals(cube, Phase::After)?.into_iter().rev());
        self.step_from(level, &assumed)
    }

    /// The state before a step, as all that the atoms say about it.
    fn describe(&mut self, mut step: Assignment) -> Result<Cube, Halt> {
        let values = self.system.values(&self.vocabulary.numbers, Phase::Before, &mut step)?;
        let (mut cube, atoms) = (Cube::new(), self.vocabulary.atoms(self.precision, &values));
        self.budget.spend(atoms.len() as u64);
        for atom in atoms {
            let term = self.system.atom(&atom, Phase::Before)?;
            let truth =
                step.evaluate(self.system.terms(), term).truth().filter(|_| term.truth().is_none());
            cube.extend(truth.map(|truth| AtomLiteral { atom, truth }));
        }
        Ok(cube)
    }

    /// Shows that no state of the cube is reached in `level` steps, or the states before it first.
    fn block(&mut self, cube: Cube, level: usize) -> Result<(), Halt> {
        let mut pending = BinaryHeap::from([(Reverse(level), 0, cube)]);
        while let Some((Reverse(level), distance, cube)) = pending.pop() {
            if level == 0 || self.system.is_initial(&cube, self.budget)? {
                return Err(Halt::Reached);
            }
            let blocked_to = match self.blocked_to(&cube)? {
                Some(highest) if highest >= level => highest,
                _ => match self.entry(level - 1, &cube)? {
                    Some(step) => {
                        pending.push((Reverse(level - 1), distance + 1, self.describe(step)?));
                        pending.push((Reverse(level), distance, cube));
                        continue;
                    }
                    None => self.generalise(&cube, level)?,
                },
            };
            // It would be met again there, and may lead to a lemma that is needed later.
            if blocked_to + 1 < self.frames.len() {
                pending.push((Reverse(blocked_to + 1), distance, cube));
            }
        }
        Ok(())
    }

    /// The highest frame with a lemma that plainly rules the cube out.
    fn blocked_to(&mut self, cube: &Cube) -> Result<Option<usize>, Halt> {
        let literals =
            self.system.literals(cube, Phase::Before)?.into_iter().sorted().collect_vec();
        Ok(self
            .frames
            .iter()
            .rposition(|frame| frame.lemmas.iter().any(|it| subsumes(it, &literals))))
    }

    /// Learns a short lemma from a cube that has just been shown to have no entry. Returns its level.
    fn generalise(&mut self, cube: &Cube, mut level: usize) -> Result<usize, Halt> {
        let mut kept = self.needed(cube.clone())?;
        // Literals are dropped in runs, which are halved when they cannot all go.
        let mut runs = vec![kept.clone()];
        while let Some(mut run) = runs.pop() {
            run.retain(|literal| kept.contains(literal));
            let rest: Cube = kept.iter().filter(|it| !run.contains(it)).cloned().collect();
            if run.is_empty() {
                continue;
            }
            if !self.system.is_initial(&rest, self.budget)?
                && self.entry(level - 1, &rest)?.is_none()
            {
                kept = self.needed(rest)?;
            } else if run.len() > 1 {
                runs.push(run.split_off(run.len() / 2));
                runs.push(run);
            }
        }
        while level + 1 < self.frames.len() && self.entry(level, &kept)?.is_none() {
            level += 1;
        }
        let lemma = self.system.lemma(kept, self.budget)?;
        self.place(lemma, level);
        Ok(level)
    }

    /// The literals that the last refutation used, and one more if Init must still be kept out.
    fn needed(&mut self, cube: Cube) -> Result<Cube, Halt> {
        let after = self.system.literals(&cube, Phase::After)?;
        let mut keeps = after.into_iter().map(|term| self.system.was_needed(term)).collect_vec();
        let initially = self.system.literals(&cube, Phase::Initially)?;
        if !initially.iter().zip(&keeps).any(|(&term, &kept)| kept && term == Term::FALSE) {
            initially
                .iter()
                .rposition(|&term| term == Term::FALSE)
                .into_iter()
                .for_each(|at| keeps[at] = true);
        }
        let part: Cube =
            cube.iter().zip(keeps).filter(|(_, kept)| *kept).map(|(it, _)| it.clone()).collect();
        Ok(if part.len() == cube.len() || self.system.is_initial(&part, self.budget)? {
            cube
        } else {
            part
        })
    }

    fn place(&mut self, lemma: Lemma, level: usize) {
        for frame in &mut self.frames[..=level] {
            frame.lemmas.retain(|other| !subsumes(&lemma, &other.instances[0]));
        }
        self.system.connect(self.frames[level].activation, lemma.activation);
        self.frames[level].lemmas.push(lemma);
    }

    /// Returns the frame that is left empty, if one is.
    fn move_lemmas_up(&mut self) -> Result<Option<usize>, Halt> {
        for level in 1..self.frames.len() - 1 {
            let mut index = 0;
            while let Some(lemma) = self.frames[level].lemmas.get(index) {
                let after = self.system.literals(&lemma.cube, Phase::After)?;
                if self.step_from(level, &after)?.is_some() {
                    index += 1;
                } else {
                    let lemma = self.frames[level].lemmas.remove(index);
                    self.place(lemma, level + 1);
                }
            }
            if self.frames[level].lemmas.is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }
}

/// Whether some instance of the lemma has only literals that are among these, which are in order.
fn subsumes(lemma: &Lemma, literals: &[Term]) -> bool {
    lemma.instances.iter().any(|own| own.iter().all(|term| literals.binary_search(term).is_ok()))
}
