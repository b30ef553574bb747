//! Plain data: problems, jobs, results and reports.

mod baseline;
mod contest;
mod digest;
mod event;
mod evidence;
mod expectation;
mod group;
mod job;
mod language;
mod limits;
mod points;
mod problem;
mod program;
mod report;
mod result;
mod rules;
mod test;
mod verdict;

pub use baseline::*;
pub use contest::*;
pub use digest::*;
pub use event::*;
pub use evidence::*;
pub use expectation::*;
pub use group::*;
pub use job::*;
pub use language::*;
pub use limits::*;
pub use points::*;
pub use problem::*;
pub use program::*;
pub use report::*;
pub use result::*;
pub use rules::*;
pub use test::*;
pub use verdict::*;
