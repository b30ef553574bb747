//! An automated judge and test harness for programming contests.

mod archive;
mod check;
mod compile;
mod config;
mod formats;
mod intake;
mod model;
mod report;
mod run;
mod sandbox;
mod score;
mod store;
mod text;
