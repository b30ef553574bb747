//! End-to-end tests: each drives the real `judge` binary, as a user would.

mod grade;
mod intake;
mod limits;
mod sandbox;
mod store;
mod kattis;
mod plain;
mod polygon;
mod support;
