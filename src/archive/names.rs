//! File names as archivers write them.

pub const MOST_DEPTH: usize = 32;
pub const TOO_LONG: &str = "its name is too long";
const LONGEST_PART: usize = 255;
const LONGEST_NAME: usize = 2048;

/// UTF-8 where it is valid; else cp866 or cp1251, whichever gives more Russian letters.
pub fn decode_name(bytes: &[u8]) -> String {
    if let Ok(name) = std::str::from_utf8(bytes) {
        return name.to_owned();
    }
    let [dos, windows] = [encoding_rs::IBM866, encoding_rs::WINDOWS_1251]
        .map(|encoding| encoding.decode_without_bom_handling(bytes).0);
    let letters = |name: &str| name.chars().filter(|c| matches!(c, 'А'..='я')).count();
    if letters(&windows) > letters(&dos) {
        return windows.into_owned();
    }
    dos.into_owned()
}

/// In cp437, accented letters stand among Latin ones; Cyrillic ones make whole words.
pub fn may_be_western(name: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let mut words = name.split(|byte| !is_letter(byte));
    std::str::from_utf8(name).is_ok()
        || words.all(|word| 2 * word.iter().filter(|b| b.is_ascii()).count() >= word.len())
}

/// What macOS and Windows add to folders unasked.
pub fn is_system_litter(name: &str) -> bool {
    let known = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
    name.starts_with("._") || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The parts as a relative name that stays below its folder.
pub fn enclosed(parts: &[&str]) -> Result<String, String> {
    let is_rooted =
        |first: &&str| matches!(first.as_bytes(), [] | [b'A'..=b'Z' | b'a'..=b'z', b':']);
    if parts.first().is_some_and(is_rooted) || parts.contains(&"..") {
        return Err("its name leads out of its folder".into());
    }
    let mut parts = parts.to_vec();
    parts.retain(|part| !matches!(*part, "" | "."));
    let name = parts.join("/");
    if name.is_empty() || name.contains('\0') {
        Err("its name is not a file name".into())
    } else if parts.len() > MOST_DEPTH {
        Err(format!("it lies more than {MOST_DEPTH} folders deep"))
    } else if name.len() > LONGEST_NAME || parts.iter().any(|part| part.len() > LONGEST_PART) {
        Err(TOO_LONG.into())
    } else {
        Ok(name)
    }
}
