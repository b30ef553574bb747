//! End-to-end tests: each drives the real `judge` binary, as a user would.

mod support;
