//! Workers on a real NATS server.

mod access;
mod losses;
mod results;
mod rig;
