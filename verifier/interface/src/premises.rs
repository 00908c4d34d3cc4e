//! What the results of one check rest on.

/// The driver adds the counts, since they depend on how it groups the results.
#[derive(Clone, Debug, Default)]
pub struct Premises {
    /// The text of each axiom.
    pub assumptions: Vec<String>,
    /// The size of each domain.
    pub bounds: Vec<(String, u32)>,
    /// The longest run that was searched, if the user set a limit.
    pub steps: Option<usize>,
}
