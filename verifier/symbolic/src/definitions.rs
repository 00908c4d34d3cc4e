//! Which definitions may leave their range, or recurse without end.

use pant_model::{Fact, Premise, Property, Start, Steps, relation};

use crate::{Encoding, Job, Query, Worker};

impl Job<'_> {
    /// The ranges and recursions of definitions that some state may break.
    pub fn doubtful(&self) -> &[Property] {
        // A worker of its own, so that it does not matter which of the others asks first.
        self.doubtful.get_or_init(|| find_doubtful(&mut Worker::new(self)))
    }

    /// That the first state breaks none of those.
    pub(crate) fn is_well_formed(&self) -> Fact {
        let each = self.doubtful().iter().map(|&it| Premise::well_formed(self.model, it).fact);
        Fact::All(each.collect())
    }
}

/// Leaving out what holds in any state rids most questions of quantifiers, and for a recursive rule
/// it is a proof by induction.
fn find_doubtful(worker: &mut Worker<'_>) -> Vec<Property> {
    let model = worker.job.model;
    let mut query = Query::bare(worker, Start::Any, Steps::Any);
    query.encoding = Encoding { assume_recursion: true, ..query.encoding };
    let is_doubtful =
        |&it: &Property| !query.is_impossible(&!relation::holds(model.property(it), 0));
    let doubtful: Vec<_> = model.defined_properties().filter(is_doubtful).collect();
    // Each proof took all recursive calls to be in range, so one failure voids them all.
    match doubtful.iter().filter_map(|it| it.rule()).any(|it| model.is_infinite_recursion(it)) {
        true => model.defined_properties().collect(),
        false => doubtful,
    }
}
