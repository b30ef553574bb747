//! Runs a process under limits and cut off from the host. Knows no problem and no verdict.

mod api;
mod folder;
mod pool;
mod signals;

pub use api::{
    Conversation, Data, Dialogue, Finished, Level, Limits, Outcome, PROGRAM_FOLDER, Placed,
    Request, Sandbox, SandboxError, Settings, Side, Usage, WORK_FOLDER,
};
pub use folder::{Entry, Folder};
pub use pool::{Slots, probe, serve_slot_if_asked};
pub use signals::signal_name;
