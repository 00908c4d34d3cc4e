//! Which definitions may leave their range, or recurse without end.

use pant_model::{Fact, Premise, Property, Start, Steps, relation};

use crate::{Encoding, Query, Worker};

impl Worker<'_> {
    /// The ranges and recursions of definitions that some state may break.
    pub fn doubtful(&mut self) -> Vec<Property> {
        self.job.doubtful.get_or_init(|| self.find_doubtful()).clone()
    }

    /// That the first state breaks none of those.
    pub fn well_formedness(&mut self) -> Vec<Premise> {
        let model = self.job.model;
        self.doubtful().into_iter().map(|it| Premise::well_formed(model, it)).collect()
    }

    pub(crate) fn is_well_formed(&mut self) -> Fact {
        Fact::All(self.well_formedness().into_iter().map(|premise| premise.fact).collect())
    }

    /// Leaving out what holds in any state rids most questions of quantifiers, and for a recursive
    /// rule it is a proof by induction.
    fn find_doubtful(&mut self) -> Vec<Property> {
        let model = self.job.model;
        let mut query = Query::bare(self, Start::Any, Steps::Any);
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
}
