//! End-to-end tests: each drives the real `judge` binary, as a user would.

mod baseline;
mod chess960;
mod comparing;
mod grade;
mod html;
mod intake;
mod interaction;
mod jury;
mod kattis;
mod limits;
mod output_files;
mod plain;
mod polygon;
mod reports;
mod round_trip;
mod sandbox;
mod store;
mod support;
