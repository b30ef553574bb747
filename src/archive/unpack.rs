//! Writing a zip's entries into a folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use zip::ZipReadOptions;
use zip::read::ZipFileEntry;

use super::directory;
use super::directory::ZipEntry;
use super::links;
use super::links::ZipLink;
use super::names;
use super::names::is_system_litter;
use super::{ArchiveError, Skipped, UnpackOptions, cant_write, open};
use crate::text::units::GIB;
use crate::text::{Encoding, decode};

const LONGEST_LINK: u64 = 4096;

#[derive(Debug, Default)]
pub struct Unpacked {
    pub skipped: Vec<Skipped>,
    /// The link entries; nothing stands in their place.
    pub links: Vec<ZipLink>,
    /// As the zip declares them.
    pub bytes: u64,
    /// Says how the names were read, unless they are UTF-8.
    pub encoding_note: Option<String>,
}

/// Unpacks a problem package, less what macOS and Windows add. A link to something in the zip becomes that thing.
pub fn unpack(
    zip: &Path,
    destination: &Path,
    encoding: Option<Encoding>,
) -> Result<Unpacked, ArchiveError> {
    let options = UnpackOptions {
        most_bytes: 16 * GIB,
        is_hollow: |_| false,
        encoding,
    };
    let mut entries = directory::read(zip, options)?;
    entries
        .wanted
        .retain(|entry| !entry.name.split('/').any(is_system_litter));
    let mut unpacked = extract(zip, destination, entries)?;
    let unresolved = links::fill_in(zip, destination, std::mem::take(&mut unpacked.links))?;
    unpacked.skipped.extend(unresolved);
    Ok(unpacked)
}

/// Unpacks files and folders, and leaves it to the caller which links to trust.
pub fn unpack_without_links(
    zip: &Path,
    destination: &Path,
    options: UnpackOptions,
) -> Result<Unpacked, ArchiveError> {
    extract(zip, destination, directory::read(zip, options)?)
}

/// Why one entry was not unpacked.
enum Failure {
    Skip(String),
    Write(io::Error),
}

impl Failure {
    fn damaged(error: impl std::fmt::Display) -> Self {
        Self::Skip(format!("it is damaged in the zip: {error}"))
    }

    fn writing(error: io::Error) -> Self {
        use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
        match error.kind() {
            AlreadyExists | IsADirectory | NotADirectory => {
                Self::Skip("its name clashes with another file or folder in the zip".into())
            }
            InvalidFilename => Self::Skip(names::TOO_LONG.into()),
            _ => Self::Write(error),
        }
    }
}

fn extract(
    zip: &Path,
    destination: &Path,
    entries: directory::Entries,
) -> Result<Unpacked, ArchiveError> {
    let mut reader = open(zip)?;
    fs::create_dir_all(destination).map_err(cant_write(destination))?;
    let mut unpacked = Unpacked {
        skipped: entries.skipped,
        links: Vec::new(),
        bytes: entries.bytes,
        encoding_note: entries.encoding_note,
    };
    for ZipEntry { name, content } in entries.wanted {
        let path = destination.join(&name);
        let done = match content {
            None => fs::create_dir_all(&path).map_err(Failure::writing),
            Some(link) if link.is_symlink() => read_link(link, &mut reader).map(|target| {
                let target = decode(&target, entries.encoding).text.into_owned();
                let name = name.clone();
                unpacked.links.push(ZipLink { name, target });
            }),
            Some(file) => write_file(file, &mut reader, &path),
        };
        match done {
            Ok(()) => {}
            Err(Failure::Skip(reason)) => unpacked.skipped.push(Skipped { name, reason }),
            Err(Failure::Write(source)) => return Err(ArchiveError::Write { path, source }),
        }
    }
    Ok(unpacked)
}

fn read_link(entry: ZipFileEntry, zip: &mut BufReader<File>) -> Result<Vec<u8>, Failure> {
    if entry.size() > LONGEST_LINK {
        return Err(Failure::Skip("it is a link to an over-long name".into()));
    }
    let mut target = Vec::new();
    inflate(entry, zip, &mut target)?;
    Ok(target)
}

fn write_file(entry: ZipFileEntry, zip: &mut BufReader<File>, path: &Path) -> Result<(), Failure> {
    let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(Failure::writing)?;
    let mut file = File::options()
        .write(true)
        .create_new(true)
        .mode(if is_executable { 0o755 } else { 0o644 })
        .open(path)
        .map_err(Failure::writing)?;
    inflate(entry, zip, &mut file).inspect_err(|_| _ = fs::remove_file(path))
}

/// The reader fails past the size that the directory declares, which is what the caps were checked against.
fn inflate(
    entry: ZipFileEntry,
    zip: &mut BufReader<File>,
    into: &mut impl Write,
) -> Result<(), Failure> {
    let content = entry.with_reader(zip, ZipReadOptions::new());
    let mut content = content.map_err(Failure::damaged)?;
    let mut chunk = [0; 32 << 10];
    loop {
        let count = content.read(&mut chunk).map_err(Failure::damaged)?;
        if count == 0 {
            return Ok(());
        }
        into.write_all(&chunk[..count]).map_err(Failure::Write)?;
    }
}
