//! What deciding some obligations took.

use std::time::Duration;

#[derive(Clone, Default)]
pub struct Cost {
    pub time: Duration,
    pub solvers: Vec<&'static str>,
}

impl Cost {
    pub fn shared_by(self, obligations: usize) -> Self {
        Self { time: self.time.div_f64(obligations.max(1) as f64), ..self }
    }
}
