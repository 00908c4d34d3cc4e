//! Which encodings to try on a question, in what order, and for how long.

use std::time::Instant;

use pant_model::{Definition, Node, Value};
use pant_terms::Features;

use super::attempt::{Attempt, Miss, Question};
use super::{BRIEF, Found, GLIMPSE, HARD, LAST_GLANCE, PATIENT, Purpose, Query};
use crate::replay::Witness;
use crate::{Encoding, Lists, Unencodable};

/// How many terms make a question large.
const BULKY: usize = 20_000;

impl Query<'_, '_> {
    /// Starts with the attempt that keeps what it learns, and goes on as far as the purpose warrants.
    pub(super) fn pursue(&mut self, first: &mut Attempt, question: Question<'_>) -> Found {
        if let Some(witness) = self.shortcut(first, question) {
            return Ok(Some(witness));
        }
        let only_once = matches!(question.purpose, Purpose::Screen | Purpose::Dismiss);
        let effort = if only_once { BRIEF } else { GLIMPSE };
        let mut result = self.attempt(first, question, effort);
        if matches!(result, Err(Miss::Unencodable(Unencodable::TooLarge)))
            && self.encoding.ground_domains
        {
            (self.encoding.ground_domains, self.worker.encoding.ground_domains) = (false, false);
            *first = Attempt::new(self.encoding, 2, None);
            result = self.attempt(first, question, effort);
        }
        result.or_else(|miss| {
            if only_once { Err(miss.into()) } else { self.persevere(first, question, miss) }
        })
    }

    /// Alternates between encodings that may find a witness and encodings that may find a proof.
    fn persevere(&mut self, first: &mut Attempt, question: Question<'_>, mut miss: Miss) -> Found {
        let loose = first.session.features().contains(Features::LOOSE)
            || matches!(miss, Miss::Unencodable(Unencodable::Unsupported(_)));
        let lists = self.has_long_lists();
        let sizes = [2, 6, self.largest_literal().clamp(16, 128) + 1];
        let sizes = if loose || lists { &sizes[..] } else { &[] };
        let attempts = sizes.iter().flat_map(|&size| {
            let lists = if lists { Lists::Bounded(size) } else { Lists::Abstract };
            let witness =
                |magnitude| Attempt::new(Encoding { lists, ..first.encoding }, size + 2, magnitude);
            let unfolded = loose.then(|| Attempt::new(first.encoding, 2 * size, None));
            [
                (lists != Lists::Abstract).then(|| witness(None)),
                loose.then(|| witness(Some(size.into()))),
                unfolded,
            ]
        });
        let inductive =
            Attempt::new(Encoding { assume_recursion: true, ..first.encoding }, 2, None);
        let inductive = (loose && self.recursion_is_in_range()).then_some(inductive);
        for mut attempt in inductive.into_iter().chain(attempts.flatten()).collect::<Vec<_>>() {
            if let Miss::Fatal(reason) = miss {
                return Err(reason);
            }
            match self.attempt(&mut attempt, question, BRIEF) {
                Ok(None) if !attempt.can_prove() => {}
                Ok(answer) => return Ok(answer),
                Err(fatal @ Miss::Fatal(_)) => miss = fatal,
                Err(_) => {}
            }
        }
        match miss {
            Miss::ResourceOut(_)
                if Instant::now() < question.limit.deadline
                    && first.session.features().intersects(HARD) =>
            {
                let effort =
                    if question.purpose == Purpose::Glance { LAST_GLANCE } else { u32::MAX };
                Ok(self.attempt(first, question, effort)?)
            }
            miss => Err(miss.into()),
        }
    }

    /// Whether some rule is recursive, and all such are proved to be in range in every state.
    fn recursion_is_in_range(&self) -> bool {
        let job = self.worker.job;
        let is_recursive = |each: &&Definition| job.model.is_infinite_recursion(each.rule);
        let mut recursive = job.model.definitions.iter().filter(is_recursive).peekable();
        recursive.peek().is_some()
            && recursive.all(|each| !each.follows_state)
            && job.doubtful.get().is_some_and(Vec::is_empty)
    }

    fn has_long_lists(&mut self) -> bool {
        let (nodes, grounder) = (&self.worker.job.model.nodes, self.worker.tools(self.encoding).0);
        let sorts =
            nodes.ids().map(|node| nodes.sort(node)).chain(nodes.vars.values().map(|var| var.sort));
        itertools::Itertools::unique(sorts).any(|sort| grounder.has_long_lists(sort))
    }

    /// A guess at how long a list, or how deep a recursion, a witness may need.
    fn largest_literal(&self) -> u32 {
        let literals = self.worker.job.model.nodes.iter().filter_map(|node| match node {
            Node::Constant(Value::Number(number)) => u32::try_from(number.to_i64()?).ok(),
            _ => None,
        });
        literals.filter(|&literal| literal <= 128).max().unwrap_or(0)
    }

    /// A few integers should not keep a large and mostly finite question from CaDiCaL.
    fn shortcut(&mut self, first: &mut Attempt, question: Question<'_>) -> Option<Witness> {
        (question.purpose == Purpose::Glance).then(|| self.ground(first, question))?.ok()?;
        let is_bulky = self.worker.tools(first.encoding).0.terms.size() > BULKY;
        let only_integers = (first.session.features() - Features::INTEGER_SYMBOL).is_finite();
        let mut small = Attempt::new(Encoding { small_integers: true, ..first.encoding }, 0, None);
        (is_bulky && only_integers && !first.session.features().is_finite())
            .then(|| self.attempt(&mut small, question, PATIENT))?
            .ok()?
    }
}
