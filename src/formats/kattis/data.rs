//! The tree of tests under `data/`, with each folder's settings file.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::keys;
use super::package::Package;
use super::yaml::Yaml;
use crate::formats::common::left_out;
use crate::formats::listing::{Listed, files_under, require_file};
use crate::text::InputError;

const GENERATE_FIRST: &str =
    "the judge doesn't run `generators/generators.yaml`; run BAPCtools' `bt generate` first";

const MODERN_FILE: &str = "test_group.yaml";
const LEGACY_FILE: &str = "testdata.yaml";

pub struct DataFolder {
    /// Its path under `data/`.
    pub name: String,
    pub settings: Yaml,
    /// The name of its settings file, if it has one.
    pub settings_file: Option<&'static str>,
    /// By base name, compared as strings; a test comes before the folder of its name.
    entries: BTreeMap<(String, bool), DataEntry>,
}

pub enum DataEntry {
    Test(DataTest),
    Folder(DataFolder),
}

pub struct DataTest {
    /// Its path under `data/`, without the extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The folders that hold tests, `data/` being the root.
pub fn read(package: &Package, warnings: &mut Vec<String>) -> Result<DataFolder, InputError> {
    let data = package.folder.join("data");
    let mut root = DataFolder::open(package, "")?;
    let mut orphans = Vec::new();
    for part in ["sample", "secret"]
        .into_iter()
        .filter(|part| data.join(part).is_dir())
    {
        let mut files = files_under(&data.join(part))?;
        files.retain(is_test_data);
        for case in pair_up(package, part, &files, &mut orphans)? {
            root.insert(package, case, 0)?;
        }
    }
    if root.entries.is_empty() {
        let fault = InputError::new(data, "no tests in `sample` or `secret`");
        return Err(match package.folder.join("generators").is_dir() {
            true => fault.help(GENERATE_FIRST),
            false => fault,
        });
    }
    root.warn_of_keys(warnings)?;
    warnings.extend(left_out("since their input is missing", &orphans));
    if root.folders().all(|folder| folder.name != "secret") {
        warnings.push("data/secret has no tests, so only the samples are judged".into());
    }
    if package.folder.join("generators/generators.yaml").exists() {
        warnings.push(format!(
            "only the tests and settings that are already in `data` are used: {GENERATE_FIRST}"
        ));
    }
    Ok(root)
}

fn is_test_data(file: &Listed) -> bool {
    let is_named = |part: &str| part.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    !file.name.contains(".files/") && file.name.split('/').all(is_named)
}

/// An input declares a test; answers without one, and links to none, are added to `orphans`.
fn pair_up(
    package: &Package,
    part: &str,
    files: &[Listed],
    orphans: &mut Vec<String>,
) -> Result<Vec<DataTest>, InputError> {
    let names: HashSet<&str> = files.iter().map(|file| file.name.as_str()).collect();
    let mut cases = Vec::new();
    for Listed { name, path } in files {
        let Some((base, extension)) = name.rsplit_once('.') else {
            continue;
        };
        let has = |extension| names.contains(format!("{base}.{extension}").as_str());
        match extension {
            "ans" if part == "secret" && !has("in") => {
                orphans.push(format!("data/{part}/{name}"));
            }
            "in" if !path.exists() => orphans.push(format!("data/{part}/{name}")),
            "in" if !has("ans") && !package.metadata.interactive => {
                return Err(InputError::new(path, "this input has no `.ans` file"));
            }
            "in" => {
                let answer = has("ans").then(|| path.with_extension("ans"));
                answer
                    .iter()
                    .chain([path])
                    .try_for_each(|path| require_file(path))?;
                cases.push(DataTest {
                    name: format!("{part}/{base}"),
                    input: path.clone(),
                    answer,
                });
            }
            _ => {}
        }
    }
    Ok(cases)
}

impl DataFolder {
    fn open(package: &Package, name: &str) -> Result<Self, InputError> {
        let path = package.folder.join("data").join(name);
        let exists = |file: &&str| path.join(file).exists();
        let settings_file = [MODERN_FILE, LEGACY_FILE].into_iter().find(exists);
        let file = path.join(settings_file.unwrap_or(MODERN_FILE));
        Ok(Self {
            name: name.into(),
            settings: Yaml::read(&file, package.reader, &package.metadata.constants)?,
            settings_file,
            entries: BTreeMap::new(),
        })
    }

    /// `depth` parts of the case's name lead to this folder.
    fn insert(
        &mut self,
        package: &Package,
        case: DataTest,
        depth: usize,
    ) -> Result<(), InputError> {
        let mut parts = case.name.split('/').skip(depth);
        let key = (
            parts.next().unwrap_or_default().to_owned(),
            parts.next().is_some(),
        );
        if !key.1 {
            self.entries.insert(key, DataEntry::Test(case));
            return Ok(());
        }
        if !self.entries.contains_key(&key) {
            let name = Path::new(&self.name).join(&key.0);
            let inner = Self::open(package, &name.to_string_lossy())?;
            self.entries.insert(key.clone(), DataEntry::Folder(inner));
        }
        match self.entries.get_mut(&key) {
            Some(DataEntry::Folder(inner)) => inner.insert(package, case, depth + 1),
            _ => Ok(()),
        }
    }

    fn warn_of_keys(&self, warnings: &mut Vec<String>) -> Result<(), InputError> {
        warnings.extend(keys::unknown_in_group(&self.settings)?);
        self.folders()
            .try_for_each(|inner| inner.warn_of_keys(warnings))
    }

    pub fn entries(&self) -> impl Iterator<Item = &DataEntry> {
        self.entries.values()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries().filter_map(|entry| match entry {
            DataEntry::Folder(folder) => Some(folder),
            DataEntry::Test(_) => None,
        })
    }

    /// Whether any settings here are those of the 2025-09 format or its drafts.
    pub fn is_modern(&self) -> bool {
        self.settings_file == Some(MODERN_FILE) || self.folders().any(Self::is_modern)
    }

    /// Whether any settings here are for the legacy grader, which drafts still use.
    pub fn is_legacy(&self) -> bool {
        let keys = [
            "on_reject",
            "grading",
            "grader_flags",
            "accept_score",
            "reject_score",
            "range",
        ];
        self.settings.any(&keys).is_some() || self.folders().any(Self::is_legacy)
    }
}
