//! Writing tests and counterexamples.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use crate::error::Error;
use crate::text::file;

/// Makes the file's folder too.
pub fn write_atomically(path: &Path, mut content: impl Read) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let written = file::replace(path, |out| io::copy(&mut content, out).map(drop));
    written.map_err(|error| Error::Judge(error.to_string()))
}
