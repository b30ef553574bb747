//! Which of a package's programs the judge can build.

use std::path::Path;

use super::listing::extension;
use crate::model::Language;

pub const LACKING: &str = "since the judge lacks the language (judge.toml can add it)";

#[derive(Clone, Copy)]
pub struct Languages<'a>(pub &'a [Language]);

impl<'a> Languages<'a> {
    pub fn named(self, id: &str) -> Option<&'a str> {
        let mut ids = self.0.iter().map(|language| language.id.as_str());
        ids.find(|known| *known == id)
    }

    pub fn of_file(self, path: &Path) -> Option<&'a str> {
        let extension = match extension(path) {
            "C" => "cpp",
            other => other,
        };
        let has = |language: &&Language| {
            let mut known = language.extensions.iter();
            known.any(|known| known.eq_ignore_ascii_case(extension))
        };
        self.0.iter().find(has).map(|language| language.id.as_str())
    }

    /// For solutions that were timed on PyPy: it, or CPython on a machine without it.
    pub fn fastest_python(self) -> Option<&'a str> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let installed = std::env::split_paths(&path).any(|folder| folder.join("pypy3").is_file());
        let pypy = self.named("pypy").filter(|_| installed);
        pypy.or(self.named("python"))
    }
}

pub fn is_header(path: &Path) -> bool {
    ["h", "hh", "hpp", "hxx", "inc"].contains(&extension(path))
}
