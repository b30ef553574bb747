//! One fuzz input as a folder of files: a line `@@ NAME` starts each.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path};

const MOST_FILES: usize = 24;

pub fn spread(data: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut files: Vec<(&[u8], Vec<u8>)> = Vec::new();
    for line in data.split_inclusive(|byte| *byte == b'\n') {
        match (line.strip_prefix(b"@@ "), files.last_mut()) {
            (Some(name), _) => files.push((name.trim_ascii_end(), Vec::new())),
            (None, Some((_, content))) => content.extend(line),
            (None, None) => {}
        }
    }
    for (name, content) in files.into_iter().take(MOST_FILES) {
        let name = Path::new(OsStr::from_bytes(name));
        if name
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            // A name that the file system refuses is simply left out.
            _ = fs::create_dir_all(folder.path().join(name.parent().unwrap_or(name)));
            _ = fs::write(folder.path().join(name), content);
        }
    }
    folder
}
