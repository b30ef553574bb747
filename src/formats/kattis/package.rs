//! A package, as far as it is known before its tests and programs are read.

use std::path::Path;

use super::super::languages::LanguageNames;
use super::metadata::Metadata;
use crate::text::TextReader;

/// What each step of loading reads.
pub struct Package<'a> {
    pub folder: &'a Path,
    pub metadata: Metadata,
    pub languages: LanguageNames<'a>,
    pub reader: &'a TextReader,
}
