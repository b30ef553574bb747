//! Languages as data.

/// How to find a toolchain, and how to build and run its programs.
#[derive(Clone, Debug)]
pub struct Language {
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
}
