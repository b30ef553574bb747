//! Languages as data.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::Language;
use crate::text::InputError;

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct LanguageSpec {}

pub fn languages(
    _overrides: BTreeMap<String, toml::Spanned<LanguageSpec>>,
    _path: &Path,
    _text: &str,
) -> Result<Vec<Language>, InputError> {
    Ok(Vec::new())
}
