//! An automated judge and test harness for programming contests.

mod archive;
mod compile;
mod config;
mod formats;
mod model;
mod report;
mod sandbox;
mod store;
mod text;
