//! Runs a process under limits and cut off from the host. Knows no problem and no verdict.
//!
//! The judge never forks a run itself. It sends each one to a slot: a small process, re-executed
//! from the judge's binary, that keeps whatever part of the isolation carries no state.

#![allow(unsafe_code, reason = "system calls that have no safe wrapper")]

mod api;
mod converse;
mod disk;
mod fault;
mod folder;
mod handle;
mod inherited;
mod lane;
mod pauses;
mod pool;
mod repeat;
mod scratch;
mod signals;
mod slot;
mod sys;
mod wire;

pub use api::{
    Conversation, Data, Dialogue, Finished, Level, Limits, Outcome, PROGRAM_FOLDER, Placed,
    Request, Sandbox, SandboxError, Settings, Side, WORK_FOLDER,
};
pub use fault::{Fault, MACHINE_FAULT};
pub use folder::{Entry, Folder};
pub use inherited::{Ceiling, Rationed, inherited_limits};
pub use pool::{Slots, probe};
pub use signals::signal_name;
pub use slot::serve_slot_if_asked;
