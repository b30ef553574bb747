//! What the judge is doing, on stderr, for `-v` and `RUST_LOG`.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// `verbosity` counts the `-v` flags. Without any, `RUST_LOG` decides, and without that nothing is logged.
pub fn start(verbosity: u8) {
    let targets = match (verbosity, std::env::var("RUST_LOG")) {
        (0, Err(_)) => return,
        // It may be meant for another program, so a form that can't be read is no error.
        (0, Ok(setting)) => setting.parse().unwrap_or_default(),
        (1, _) => Targets::new().with_target("judge", Level::INFO),
        _ => Targets::new().with_target("judge", Level::DEBUG),
    };
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(tracing_subscriber::fmt::time::uptime());
    // A program that calls `judge::main` may have a log of its own.
    _ = tracing_subscriber::registry()
        .with(lines)
        .with(targets)
        .try_init();
}
