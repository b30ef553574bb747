//! Groups, points, standings, expectations and baselines: pure functions.

pub mod baseline;
mod expectation;
mod standings;
mod tally;

pub use expectation::{Coverage, fulfilment};
pub use standings::{JudgedAttempt, standings};
pub use tally::{resumption_points, tally};
