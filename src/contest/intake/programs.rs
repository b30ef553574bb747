//! Which of a contestant's sources start a program, and which others each of those needs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::files::{SourceFile, extension};
use super::placing::Placement;

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\b(_t|w)?[mM]ain\s*\(").expect("it is valid"));
static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let line = r#"(?m)^\s*(#\s*include\s*"|(import|from|(pub\s+)?mod)\b).*|\brequire.*"#;
    Regex::new(&format!(r"{line}|(?i:\buses\b[^;]*|\{{\$i\s[^}}]*)")).expect("it is valid")
});

/// Their files are compiled together, and one has a `main`.
const LINKED: [&str; 10] = [
    "c", "cc", "cpp", "cxx", "c++", "java", "kt", "cs", "go", "rs",
];
/// Their files use one another without an import.
const IMPORTLESS: [&str; 3] = ["java", "kt", "cs"];
/// They go by their folder's name.
const FOLDER_MODULES: [&str; 2] = ["__init__", "mod"];

/// Indices into the sources.
pub struct SourceGroup {
    pub problem: usize,
    pub entry: usize,
    /// The entry too.
    pub files: BTreeSet<usize>,
}

struct Survey<'a> {
    sources: &'a [SourceFile],
    places: &'a [Result<Placement, String>],
    has_main: Vec<bool>,
    /// The sources that each one names.
    uses: Vec<Vec<usize>>,
}

fn is_in(extensions: &[&str], source: &SourceFile) -> bool {
    extensions.contains(&extension(&source.name).as_str())
}

pub fn find(sources: &[SourceFile], places: &[Result<Placement, String>]) -> Vec<SourceGroup> {
    let survey = Survey::new(sources, places);
    let program = |entry: usize| {
        let place = places[entry].as_ref().ok()?;
        survey.is_entry(entry, place).then(|| SourceGroup {
            problem: place.problem,
            entry,
            files: survey.needs(entry),
        })
    };
    let mut programs: Vec<SourceGroup> = (0..sources.len()).filter_map(program).collect();
    // A project in which nothing looks like a start is still judged: the compiler says what it lacks.
    for (entry, place) in places.iter().enumerate() {
        if let (
            Ok(Placement {
                problem,
                project: Some(_),
                ..
            }),
            Some(_),
        ) = (place, &sources[entry].language)
            && !programs
                .iter()
                .any(|program| survey.project(program.entry) == survey.project(entry))
        {
            let (problem, files) = (*problem, survey.needs(entry));
            programs.push(SourceGroup {
                problem,
                entry,
                files,
            });
        }
    }
    programs
}

impl<'a> Survey<'a> {
    fn new(sources: &'a [SourceFile], places: &'a [Result<Placement, String>]) -> Self {
        let has_main = |source: &SourceFile| is_in(&LINKED, source) && MAIN.is_match(&source.text);
        let mut survey = Self {
            sources,
            places,
            has_main: sources.iter().map(has_main).collect(),
            uses: Vec::new(),
        };
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, source) in sources.iter().enumerate() {
            let folder = source
                .folders
                .last()
                .filter(|_| FOLDER_MODULES.contains(&source.stem.as_str()));
            let name = identifiers(folder.unwrap_or(&source.stem))
                .next()
                .unwrap_or_default();
            by_name.entry(name).or_default().push(index);
        }
        survey.uses = (0..sources.len())
            .map(|user| survey.named_by(user, &by_name))
            .collect();
        survey
    }

    fn project(&self, index: usize) -> Option<&[String]> {
        self.places[index].as_ref().ok()?.project.as_deref()
    }

    /// Of several files of one name, it takes the nearest.
    fn named_by(&self, user: usize, by_name: &HashMap<String, Vec<usize>>) -> Vec<usize> {
        let source = &self.sources[user];
        let names: HashSet<String> = if is_in(&IMPORTLESS, source) {
            identifiers(&source.text).collect()
        } else {
            IMPORT
                .find_iter(&source.text)
                .flat_map(|line| identifiers(line.as_str()))
                .collect()
        };
        let distance = |other: &usize| {
            let folders = &self.sources[*other].folders;
            let shared = folders
                .iter()
                .zip(&source.folders)
                .take_while(|(a, b)| a == b)
                .count();
            (source.folders.len() - shared, folders.len())
        };
        let mut used = Vec::new();
        for namesakes in names.iter().filter_map(|name| by_name.get(name)) {
            let mut found: Vec<usize> = namesakes
                .iter()
                .copied()
                .filter(|other| self.may_use(user, *other))
                .collect();
            found.sort_by_key(distance);
            let mut seen = HashSet::new();
            used.extend(
                found
                    .into_iter()
                    .filter(|other| seen.insert(&self.sources[*other].name)),
            );
        }
        used
    }

    fn may_use(&self, user: usize, other: usize) -> bool {
        let (own, theirs) = (&self.sources[user], &self.sources[other]);
        let takes_headers =
            own.language.is_none() || own.text.contains("include") || own.text.contains("{$");
        let fits = match (&own.language, &theirs.language) {
            (_, None) => takes_headers,
            (None, Some(_)) => extension(&theirs.name).starts_with('c'),
            (Some(own), Some(theirs)) => own == theirs,
        };
        // Java classes may each have a `main`.
        let clashes = self.has_main[other] && !is_in(&["java"], theirs);
        let is_near = self
            .project(other)
            .is_none_or(|project| Some(project) == self.project(user));
        let is_reachable = !self.has_main[other] || own.folders == theirs.folders;
        user != other
            && fits
            && !clashes
            && is_near
            && is_reachable
            && !self.is_lookalike(user, other)
    }

    /// Another Java solution is used only if it is called on, not where a mere word spells its name.
    fn is_lookalike(&self, user: usize, other: usize) -> bool {
        let (text, class) = (&self.sources[user].text, &self.sources[other].stem);
        let spelled = |before: &str, after: &str| text.contains(&format!("{before}{class}{after}"));
        is_in(&IMPORTLESS, &self.sources[user])
            && (!spelled("", "")
                || spelled("class ", " ")
                || (self.has_main[other] && !spelled("", ".")))
    }

    fn is_entry(&self, index: usize, place: &Placement) -> bool {
        let source = &self.sources[index];
        let is_used = || self.uses.iter().any(|uses| uses.contains(&index));
        if source.language.is_none() || FOLDER_MODULES.contains(&source.stem.as_str()) {
            false
        } else if self.has_main[index] || (place.is_named && place.project.is_none()) {
            true
        } else if is_in(&LINKED, source) {
            place.project.is_none() && !is_used()
        } else {
            place.is_named || source.stem.eq_ignore_ascii_case("main") || !is_used()
        }
    }

    fn needs(&self, entry: usize) -> BTreeSet<usize> {
        let source = &self.sources[entry];
        // As in an IDE, a project's files without a `main` are built with it, named or not.
        let is_built_along = |other: &usize| {
            is_in(&LINKED, source)
                && self.project(entry).is_some()
                && self.project(*other) == self.project(entry)
                && self.sources[*other].language == source.language
                && self.sources[*other].folders.starts_with(&source.folders)
                && !self.has_main[*other]
        };
        let mut waiting: Vec<usize> = (0..self.sources.len())
            .filter(is_built_along)
            .chain([entry])
            .collect();
        let mut files = BTreeSet::new();
        while let Some(next) = waiting.pop() {
            if files.insert(next) {
                waiting.extend(&self.uses[next]);
            }
        }
        files.retain(|file| {
            self.sources[*file].language.is_none()
                || self.sources[*file].language == source.language
        });
        files
    }
}

fn identifiers(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}
