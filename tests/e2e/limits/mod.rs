//! Limits and measurement. Each program here stops by itself, even if its limit fails.

mod builds;
mod files;
mod full_disk;
mod inherited;
mod interaction;
mod memory;
mod output;
mod page_tables;
mod pauses;
mod time;

use serde_json::Value;

/// A figure of a result's first test.
#[track_caller]
fn figure(result: &Value, name: &str) -> f64 {
    result["tests"][0][name].as_f64().unwrap()
}
