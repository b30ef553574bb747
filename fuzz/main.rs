//! libFuzzer's way in. `scripts/fuzz` builds it, and names the target in `JUDGE_FUZZ_TARGET`.
//!
//! It is an example, not a package of its own, since a second package would break `cargo install --git`.

#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    judge::fuzzing::feed(
        &std::env::var("JUDGE_FUZZ_TARGET").unwrap_or_default(),
        data,
    );
});

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("run scripts/fuzz");
}
