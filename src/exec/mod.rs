//! Where jobs wait and where they run.
//!
//! A request hands its jobs to [`execute`]. The store answers those that it can, and the rest go in the
//! [`Executor`]'s queue, from which this machine's threads or a cluster's workers take them.
//! Results come back through a [`Sink`].

mod cached;
#[cfg(feature = "cluster")]
pub mod cluster;
mod executor;
mod local;
mod machine;
mod queue;
mod sink;

pub use crate::sandbox::Cancellation;
pub use cached::{Caching, execute};
pub use executor::Executor;
pub use local::{LocalExecutor, no_thread};
pub use machine::{Machine, MachineSettings};
pub use queue::Ticket;
pub use sink::{ExecError, Sink};
