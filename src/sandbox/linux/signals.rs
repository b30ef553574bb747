//! Signals by name.

/// `SIGSEGV` for 11, and `signal 40` for one that has no name.
pub fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGSTKFLT => Some("SIGSTKFLT"),
        libc::SIGPWR => Some("SIGPWR"),
        _ => signal_hook::low_level::signal_name(signal),
    };
    name.map_or_else(|| format!("signal {signal}"), str::to_owned)
}
