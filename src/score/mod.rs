//! Groups, points, standings, expectations and baselines: pure functions.

mod standings;

pub use standings::{JudgedAttempt, standings};
