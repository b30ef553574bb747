//! A row's own workspace, which is deleted when the row is done.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;
use crate::measure::exits_with;

pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

pub struct Scene(tempfile::TempDir);

impl Scene {
    pub fn new(name: &str) -> Result<Self> {
        let prefix = format!("bench-{name}-");
        let scene = Self(tempfile::TempDir::with_prefix_in(prefix, SCRATCH)?);
        scene.write("judge.toml", "")?;
        Ok(scene)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        fs::write(&path, text)?;
        Ok(path)
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path());
        command
    }

    /// Linked statically, as the judge would: that starts fastest, and so shows the judge's share most.
    pub fn build_c(&self, name: &str, source: &str) -> Result<PathBuf> {
        let source = self.write(format!("{name}.c"), source)?;
        let mut gcc = self.command("gcc");
        exits_with(
            0,
            gcc.args(["-O2", "-static", "-s", "-o", name]).arg(source),
        )?;
        Ok(self.path(name))
    }

    /// Writes `count` different tests of adding two numbers, and gives their inputs.
    pub fn sums(&self, folder: &str, count: usize, answer_extension: &str) -> Result<Vec<PathBuf>> {
        let test = |a: usize| {
            let answer = format!("{}\n", a + 7);
            self.write(format!("{folder}/{a:05}.{answer_extension}"), answer)?;
            self.write(format!("{folder}/{a:05}.in"), format!("{a} 7\n"))
        };
        (0..count).map(test).collect()
    }
}
