//! End-to-end tests: each drives the real `judge` binary, as a user would.

mod baseline;
mod grade;
mod html;
mod intake;
mod kattis;
mod limits;
mod plain;
mod polygon;
mod reports;
mod sandbox;
mod store;
mod support;
