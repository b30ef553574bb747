use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;

use zip::write::{FullFileOptions, SimpleFileOptions};

use super::*;

type Writer = zip::ZipWriter<Cursor<Vec<u8>>>;

fn zip_of(files: &[(&str, &str)], more: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut zip = Writer::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let options = SimpleFileOptions::default();
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    more(&mut zip);
    zip.finish().unwrap().into_inner()
}

fn replace(zip: &mut [u8], from: &str, to: &[u8]) {
    let places: Vec<usize> = memchr::memmem::find_iter(zip, from).collect();
    for place in places {
        zip[place..place + to.len()].copy_from_slice(to);
    }
}

/// Overwrites a field of the last entry in the directory.
fn set_field(zip: &mut [u8], offset: usize, value: &[u8]) {
    let at = memchr::memmem::rfind(zip, b"PK\x01\x02").unwrap() + offset;
    zip[at..at + value.len()].copy_from_slice(value);
}

/// `name=content` of every file made (`*` marks an executable), and `name: reason` of those skipped.
fn unpacked(zip: &[u8]) -> Result<(Vec<String>, Vec<String>), String> {
    let folder = tempfile::tempdir().unwrap();
    let (path, out) = (folder.path().join("a.zip"), folder.path().join("out"));
    fs::write(&path, zip).unwrap();
    let skipped = unpack(&path, &out, None)
        .map_err(|error| error.to_string())?
        .skipped;
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&out).sort_by_file_name() {
        let entry = entry.unwrap();
        assert!(!entry.path_is_symlink());
        if let Ok(content) = fs::read_to_string(entry.path()) {
            let mode = entry.path().metadata().unwrap().permissions().mode();
            let mark = if mode & 0o100 == 0 { "" } else { "*" };
            files.push(format!(
                "{}{mark}={content}",
                entry.relative_path().display()
            ));
        }
    }
    let line = |s: Skipped| format!("{}: {}", s.name, s.reason);
    Ok((files, skipped.into_iter().map(line).collect()))
}

#[test]
fn unicode_names_stay_whatever_the_others_are() {
    let files = [
        ("DOSDOS.py", "1"),
        ("Я\\б", "4"),
        ("__MACOSX/._a", ""),
        ("UTF8.py", "3"),
        ("TSY.py", "2"),
    ];
    let mut zip = zip_of(&files, |zip| {
        let mut options = FullFileOptions::default().unix_permissions(0o755);
        // Version 1, and the CRC-32 of `a`.
        let field = [b"\x01\x43\xBE\xB7\xE8", "Ә".as_bytes()].concat();
        options.add_extra_field(0x7075, field, false).unwrap();
        zip.start_file("a", options).unwrap();
    });
    replace(&mut zip, "DOSDOS", &encoding_rs::IBM866.encode("Иванов").0);
    replace(&mut zip, "UTF8", "Ян".as_bytes());
    replace(&mut zip, "TSY", &encoding_rs::IBM866.encode("цой").0);
    let (files, skipped) = unpacked(&zip).unwrap();
    assert_eq!(
        files,
        ["Иванов.py=1", "Я/б=4", "Ян.py=3", "цой.py=2", "Ә*="]
    );
    assert!(skipped.is_empty(), "{skipped:?}");
}

#[test]
fn unmarked_names_are_read_in_their_encoding() {
    use encoding_rs::{IBM866, SHIFT_JIS, WINDOWS_1251};
    let (russian, japanese) = ("Оля/Задача 2.py", "山田さん/表のプログラム.py");
    for (name, bytes) in [
        (russian, russian.as_bytes().into()),
        (russian, IBM866.encode(russian).0),
        (russian, WINDOWS_1251.encode(russian).0),
        // The second byte of 表 is a backslash.
        (japanese, SHIFT_JIS.encode(japanese).0),
        ("Müller.py", b"M\x81ller.py".into()),
        ("José Muñoz/1.py", b"Jos\x82 Mu\xA4oz/1.py".into()),
    ] {
        let stand_in = "x".repeat(bytes.len());
        let mut zip = zip_of(&[(&stand_in, "1")], |_| {});
        replace(&mut zip, &stand_in, &bytes);
        assert_eq!(unpacked(&zip).unwrap().0, [format!("{name}=1")]);
    }
}

#[test]
fn bad_entries_are_skipped_with_their_reasons() {
    let (long, deep) = ("я".repeat(128), "d/".repeat(32) + "f");
    let names = [
        "../up",
        "a/../../up",
        "..\\up",
        "/root",
        "C:\\x",
        &long,
        &deep,
        "twin1",
        "twin2",
        "twin1/x",
        "locked",
    ];
    let mut zip = zip_of(
        &names.map(|name| (name, if name == "twin2" { "new" } else { "old" })),
        |_| {},
    );
    replace(&mut zip, "twin2", b"twin1");
    set_field(&mut zip, 8, &[1]);
    let (files, skipped) = unpacked(&zip).unwrap();
    assert_eq!(files, ["twin1=new"]);
    let reasons = ["leads out"; 5].into_iter().chain([
        "too long",
        "deep",
        "same name",
        "password",
        "clashes",
    ]);
    assert_eq!(skipped.len(), 10, "{skipped:?}");
    for (line, reason) in skipped.iter().zip(reasons) {
        assert!(line.contains(reason), "{line}");
    }
}

#[test]
fn links_inside_the_zip_become_what_they_point_to() {
    let files = [
        ("all", "-> data"),
        ("data/2.in", "-> ../lib/1.in"),
        ("lib", "-> real"),
        ("real/1.in", "1"),
        ("host", "-> /etc/passwd"),
        ("up", "-> ../a.zip"),
        ("loop/self", "-> .."),
    ];
    let (files, skipped) = unpacked(&zip_of(&files, |_| {})).unwrap();
    assert_eq!(
        files,
        ["all/2.in=1", "data/2.in=1", "lib/1.in=1", "real/1.in=1"]
    );
    assert_eq!(skipped.len(), 3, "{skipped:?}");
}

#[test]
fn bombs_are_refused_whatever_they_declare() {
    let mut zip = zip_of(&[("a", &"0".repeat(1 << 20))], |_| {});
    set_field(&mut zip, 24, &(3u32 << 30).to_le_bytes());
    let error = unpacked(&zip).unwrap_err();
    assert!(error.contains("over the limit of 512 MiB"), "{error}");
    set_field(&mut zip, 24, &10u32.to_le_bytes());
    let (files, skipped) = unpacked(&zip).unwrap();
    assert!(files.is_empty());
    assert!(skipped[0].contains("larger than"), "{skipped:?}");
}

#[test]
fn damage_is_named() {
    let mut zip = zip_of(&[("a", "1"), ("b", "2")], |_| {});
    set_field(&mut zip, 16, &[0; 4]);
    let (files, skipped) = unpacked(&zip).unwrap();
    assert_eq!(files, ["a=1"]);
    assert!(skipped[0].starts_with("b: it is damaged"), "{skipped:?}");
    let error = unpacked(&zip[..zip.len() / 2]).unwrap_err();
    assert!(error.contains("not a readable zip"), "{error}");
}
