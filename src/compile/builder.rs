//! Builds each program once, by content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::BuildError::{self, Failed, Machine, Rejected};
use super::class_archive::{self, ClassArchive};
use super::command::{BINARY, Placeholders};
use super::header::{self, Headers};
use super::names::stem_and_extension;
use super::once_map::OnceMap;
use super::toolchain::Installed;
use super::unpack::{check, check_interpreter, placed, unpack};
use super::{Built, compiler, injected, java, kotlin, quick, windows};
use crate::model::{
    Digest, EXECUTABLE_LANGUAGE, Habit, Isolation, Language, Languages, Leniency, Program, Recipe,
    SCRIPTS_LANGUAGE, mentions,
};
use crate::sandbox::{Folder, FolderEntry, PROGRAM_FOLDER, RunRequest, Sandbox};
use crate::store::{KeptFolder, Store, StoreError};
use crate::text::one_line;

/// Changes when the same program would be built differently.
const BUILD_FORMAT: (u32, &str) = (2, env!("CARGO_PKG_VERSION"));
/// Runs a command on a copy of the warmed cache, which is no part of the product.
const WITH_CACHE: &str = r#"cp -R "$0/.cache" .cache 2>/dev/null; "$@" && rm -rf .cache"#;

/// Builds each program once, and keeps the build in the store under the program's hash.
pub struct Builder {
    languages: Arc<Languages>,
    pub(super) store: Arc<Store>,
    sandbox: Arc<dyn Sandbox>,
    toolchains: OnceMap<String, Arc<Installed>>,
    builds: OnceMap<Digest, Arc<Built>>,
    /// The folders of builds that are no submission's: of empty programs, and of compilers' caches.
    own_builds: OnceMap<Digest, KeptFolder>,
    /// Working files, which the solutions of a problem mostly share.
    contents: OnceMap<Digest, Arc<[u8]>>,
    headers: Headers,
    /// The copies of solutions that build only with leniency, and their habits.
    pub(super) adapted: OnceMap<Digest, Arc<(Program, Vec<Habit>)>>,
}

impl Builder {
    pub fn new(languages: Arc<Languages>, store: Arc<Store>, sandbox: Arc<dyn Sandbox>) -> Self {
        Self {
            languages,
            store,
            sandbox,
            toolchains: OnceMap::default(),
            builds: OnceMap::default(),
            own_builds: OnceMap::default(),
            contents: OnceMap::default(),
            headers: Headers::default(),
            adapted: OnceMap::default(),
        }
    }

    /// The identity and version of the program's toolchain. It starts no process when the store is warm.
    pub fn fingerprint(&self, program: &Program) -> Result<Digest, BuildError> {
        Ok(self.toolchain(program.toolchain())?.identity())
    }

    /// The languages that this machine has, each with its fingerprint.
    #[cfg(feature = "cluster")]
    pub fn installed(&self) -> Vec<(String, Digest)> {
        let ids = self.languages.supported().map(|known| known.id.as_str());
        let found = |id: &str| Some((id.to_owned(), self.toolchain(id).ok()?.identity()));
        ids.chain([EXECUTABLE_LANGUAGE, SCRIPTS_LANGUAGE])
            .filter_map(found)
            .collect()
    }

    /// Announces programs that are about to be built, so that work they share is done once.
    pub fn expect(&self, programs: &[&Program]) {
        for program in programs {
            self.headers.expect(program);
        }
    }

    pub fn build(&self, program: &Program) -> Result<Arc<Built>, BuildError> {
        let name = Digest::of_value(program);
        let build = || self.find_or_make(program).map(Arc::new);
        self.builds
            .get_stored(name, |built| built.is_whole(), build)
    }

    /// Deletes the program's build. One that is under way is not waited for, and may stay.
    pub fn discard(&self, program: &Program) {
        let name = Digest::of_value(program);
        if let Some(Ok(built)) = self.builds.peek(&name) {
            self.store
                .remove_folder(self.program_key(program, &built.installed));
        }
        self.builds.forget(&name);
    }

    /// The toolchain's version and main tool, once it has built and run a program that does nothing.
    pub fn prove(&self, language: &Language) -> Result<(String, PathBuf), BuildError> {
        let installed = self.toolchain(&language.id)?;
        let dialect_of = language.dialect_of.as_deref();
        let parent = dialect_of.and_then(|id| self.languages.get(id));
        let extension = parent.unwrap_or(language).extensions.first();
        let extension = extension.map_or("", String::as_str);
        if let Some(sample) = self.sample(&language.id, extension, &language.recipe)? {
            let built = self.build(&sample)?;
            let mut request = built.request(compiler::limits(&sample.recipe));
            request.wants_folder = true;
            compiler::run(&*self.sandbox, request)
                .map_err(|error| Failed(format!("an empty program doesn't run:\n{error}")))?;
        }
        let main = language.toolchain.tools.first();
        let tool = main.and_then(|name| installed.tools.get(name));
        Ok((installed.version.clone(), tool.cloned().unwrap_or_default()))
    }

    fn toolchain(&self, id: &str) -> Result<Arc<Installed>, BuildError> {
        self.toolchains.get(id.to_owned(), || {
            let installed = match (id, self.languages.get(id)) {
                (EXECUTABLE_LANGUAGE, _) => Installed::default(),
                (SCRIPTS_LANGUAGE, _) => {
                    let all = self
                        .languages
                        .supported()
                        .filter(|known| !known.is_optional);
                    let present: Vec<_> = all.flat_map(|known| self.toolchain(&known.id)).collect();
                    Installed::union(present.iter().map(Arc::as_ref))
                }
                (_, Some(language)) => Installed::find(language, &self.store)?,
                (_, None) => {
                    let id = one_line(id);
                    return Err(Failed(format!(
                        "this machine's judge.toml has no language `{id}`"
                    )));
                }
            };
            Ok(Arc::new(installed))
        })
    }

    /// All that a folder in the store depends on. A build that could see the host is never used by one that can't.
    fn key(&self, what: &impl serde::Serialize, installed: &Installed) -> Digest {
        let isolation = self.sandbox.isolation();
        Digest::of_value(&(BUILD_FORMAT, what, installed.identity(), isolation))
    }

    /// Leniency changes no build, so that one serves with and without it.
    fn program_key(&self, program: &Program, installed: &Installed) -> Digest {
        let strict = Program {
            leniency: Leniency::Never,
            ..program.clone()
        };
        self.key(&strict, installed)
    }

    fn find_or_make(&self, program: &Program) -> Result<Built, BuildError> {
        check(program)?;
        let installed = self.toolchain(&program.language)?;
        let key = self.program_key(program, &installed);
        tracing::debug!(language = program.language, entry = program.entry, %key, "finding or making a build");
        let fill = |folder: &Path| unpack(program, &self.store, folder);
        let mut folder = self.stored(key, || match program.recipe.build.is_empty() {
            true => Ok(self.store.save_folder(key, fill)?),
            false => self.compile_with_working_flags(program, &installed, key),
        })?;
        // Such a program may change its own folder, which another judge then replaces as damaged.
        folder.is_writable = self.sandbox.isolation() == Isolation::None;
        if program.language == EXECUTABLE_LANGUAGE {
            check_interpreter(&folder.path.join(&program.entry))?;
        }
        let content = |(_, digest): &(String, Digest)| {
            self.contents
                .get(*digest, || Ok(self.store.read(*digest)?.into()))
        };
        let working_files = program.working_files.iter().map(content);
        Ok(Built {
            program: program.clone(),
            class_archive: self.class_archive(program, &installed)?,
            installed,
            folder,
            working_files: working_files.collect::<Result<_, _>>()?,
        })
    }

    /// A refusal is the source's fault only if the same flags build a program that does nothing.
    fn compile_with_working_flags(
        &self,
        program: &Program,
        installed: &Installed,
        key: Digest,
    ) -> Result<PathBuf, BuildError> {
        let (_, extension) = stem_and_extension(&program.entry);
        let sample = self.sample(&program.language, extension, &program.recipe)?;
        let mut choices = program.recipe.flag_choices.clone();
        choices.resize(choices.len().max(1), Vec::new());
        let mut complaint = String::new();
        for choice in choices {
            let flags = [choice, program.recipe.flags.clone()].concat();
            let Some(sample) = &sample else {
                return self.compile(program, installed, &flags, key);
            };
            let sample_key = self.key(&(sample, &flags), installed);
            let outcome = match self.own_builds.peek(&sample_key) {
                Some(Err(Rejected(message))) => Err(Rejected(message)),
                _ => self.compile(program, installed, &flags, key),
            };
            if !matches!(outcome, Err(Rejected(_))) {
                return outcome;
            }
            let build_sample = || self.compile(sample, installed, &flags, sample_key);
            match self.own_build(sample_key, build_sample) {
                Ok(_) => return outcome,
                Err(Rejected(message)) => complaint = message,
                Err(error) => return Err(error),
            }
        }
        let id = &program.language;
        Err(Failed(format!(
            "the toolchain of `{id}` can't build even an empty program:\n{complaint}"
        )))
    }

    /// A program that does nothing, if the language has one.
    fn sample(
        &self,
        id: &str,
        extension: &str,
        recipe: &Recipe,
    ) -> Result<Option<Program>, StoreError> {
        let language = self.languages.get(id);
        let Some(text) = language.and_then(|known| known.sample.as_ref()) else {
            return Ok(None);
        };
        let name = format!("Main.{extension}");
        let mut recipe = recipe.clone();
        recipe.precompiles_headers = false;
        let mut sample = Program {
            language: id.to_owned(),
            files: vec![(name.clone(), self.store.add_bytes(text.as_bytes())?)],
            sources: vec![name.clone()],
            entry: name,
            class: "Main".into(),
            recipe,
            ..Program::default()
        };
        injected::add(&mut sample, &self.store)?;
        Ok(Some(sample))
    }

    fn own_build(
        &self,
        key: Digest,
        make: impl Fn() -> Result<PathBuf, BuildError>,
    ) -> Result<KeptFolder, BuildError> {
        self.own_builds
            .get_stored(key, KeptFolder::is_whole, || self.stored(key, &make))
    }

    /// The folder under `key`, which `make` saves if the store lacks it.
    fn stored(
        &self,
        key: Digest,
        make: impl FnOnce() -> Result<PathBuf, BuildError>,
    ) -> Result<KeptFolder, BuildError> {
        if let Some(found) = self.store.kept_folder(key) {
            return Ok(found);
        }
        let made = make()?;
        let gone = || {
            Machine(format!(
                "{} was deleted just now; run again",
                made.display()
            ))
        };
        self.store.kept_folder(key).ok_or_else(gone)
    }

    fn compile(
        &self,
        program: &Program,
        installed: &Installed,
        flags: &[String],
        key: Digest,
    ) -> Result<PathBuf, BuildError> {
        let context = Placeholders {
            program,
            installed,
            limits: compiler::limits(&program.recipe),
            builds: true,
            flags,
        };
        let read = |(_, digest): &(String, Digest)| self.store.read(*digest);
        let contents: Vec<Vec<u8>> = program.files.iter().map(read).collect::<Result<_, _>>()?;
        let (cache, header) = (self.warmed_cache(&context), self.header(&context));
        let mut request = context.request(&program.recipe.build, cache.as_deref());
        let names = program.files.iter().map(|(name, _)| name.as_str());
        let files = names.zip(contents.iter().map(Vec::as_slice));
        request.files = (files.clone().map(|(name, bytes)| placed(name, bytes))).collect();
        if cache.is_some() {
            let shell = ["/bin/sh", "-c", WITH_CACHE, PROGRAM_FOLDER];
            request.command.splice(..0, shell.map(str::to_owned));
        }
        let archive = self.class_archive(program, installed)?;
        if let Some(archive) = &archive {
            archive.apply_to(&mut request);
        }
        let product = match quick::build(&*self.sandbox, &context, &request, header.as_deref()) {
            Some(outcome) => outcome?,
            None if program.from_windows => windows::compile(&*self.sandbox, request)?,
            None => compiler::run(&*self.sandbox, request)?,
        };
        if program.language == "java" && mentions(&program.recipe.run, "class") {
            let sources = files.clone().filter(|(name, _)| name.ends_with(".java"));
            java::check_main(sources, &program.class, &installed.version).map_err(Rejected)?;
        }
        if program.language == "kotlin" {
            kotlin::check_main(&program.recipe.run, files).map_err(Rejected)?;
        }
        if mentions(&program.recipe.run, "binary")
            && !matches!(product.open(BINARY), Ok(FolderEntry::File(_)))
        {
            return Err(Rejected(
                "the build made no executable: is this a whole program?".into(),
            ));
        }
        self.keep(&product, key)
    }

    fn keep(&self, product: &Folder, key: Digest) -> Result<PathBuf, BuildError> {
        let copy = |folder: &Path| product.copy_to(folder).map_err(StoreError::at(folder));
        Ok(self.store.save_folder(key, copy)?)
    }

    /// The compiler's cache, filled by the recipe's `warm_up`. No source has a part in it, so none can spoil it for another.
    fn warmed_cache(&self, context: &Placeholders) -> Option<PathBuf> {
        let recipe = &context.program.recipe;
        recipe.warm_up.first()?;
        let key = self.key(&(&recipe.warm_up, &recipe.env), context.installed);
        let make = || {
            let mut context = *context;
            context.flags = &[];
            let request = context.request(&recipe.warm_up, None);
            self.keep(&compiler::prepare(&*self.sandbox, request)?, key)
        };
        Some(self.own_build(key, make).ok()?.path)
    }

    fn class_archive(
        &self,
        program: &Program,
        installed: &Installed,
    ) -> Result<Option<ClassArchive>, BuildError> {
        if !class_archive::serves(program) {
            return Ok(None);
        }
        let key = self.key(&class_archive::FILES, installed);
        let make = || {
            let context = Placeholders {
                program: &Program::default(),
                installed,
                limits: compiler::limits(&Recipe::default()),
                builds: true,
                flags: &[],
            };
            let (command, files) = class_archive::recipe();
            let request = RunRequest {
                files,
                ..context.request(&command, None)
            };
            match compiler::prepare(&*self.sandbox, request) {
                Err(Rejected(why)) if why.starts_with(compiler::WENT_OVER) => Err(Failed(format!(
                    "Java's archive of classes could not be made: {why}"
                ))),
                // An empty folder records that this Java goes without.
                Err(Rejected(_)) => self.store.save_folder(key, |_| Ok(())),
                made => self.keep(&made?, key),
            }
        };
        Ok(ClassArchive::find(self.own_build(key, make)?, installed))
    }

    fn header(&self, context: &Placeholders) -> Option<PathBuf> {
        let (program, installed) = (context.program, context.installed);
        let key_of = |text: &str| self.key(&(text, &program.recipe, context.flags), installed);
        let is_built = |other: &Program| {
            let key = self.program_key(other, installed);
            self.store.folder(key).is_some()
        };
        let make = |text: &str| {
            let mut request = context.request(&header::command(&program.recipe.build), None);
            request.files = vec![placed(header::FILE, text.as_bytes())];
            let product = compiler::run(&*self.sandbox, request).ok()?;
            self.keep(&product, key_of(text)).ok()
        };
        self.headers
            .get(program, &self.store, key_of, is_built, make)
    }
}
