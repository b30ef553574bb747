//! An automated judge and test harness for programming contests.

mod model;
mod sandbox;
mod store;
mod text;
