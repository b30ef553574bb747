//! Reads from a Java source the name that its file must have, and the classes that can be started.

use super::pattern;

#[derive(Debug, Default, PartialEq)]
pub struct Outline {
    pub package: Option<String>,
    /// The public class at the top level.
    pub public: Option<String>,
    /// The classes with a `main` method, as the JVM names them. `""` is a file that declares no class around it.
    pub mains: Vec<String>,
}

impl Outline {
    pub fn of(source: &[u8]) -> Self {
        let tokens = tokens(source);
        let mut outline = Self::default();
        // A class's name for its body, and `None` for any other block.
        let mut blocks: Vec<Option<&str>> = Vec::new();
        let (mut declared, mut is_public) = (None, false);
        for (index, token) in tokens.iter().enumerate() {
            let follows_dot = index > 0 && tokens[index - 1] == ".";
            match (*token, &tokens[index + 1..]) {
                ("package", rest) if blocks.is_empty() => {
                    let name = rest.iter().take(256).take_while(|token| **token != ";");
                    outline.package = Some(name.copied().collect());
                }
                ("public", _) if blocks.is_empty() => is_public = true,
                ("class" | "interface" | "enum", [name, ..]) | ("record", [name, "(", ..])
                    if !follows_dot =>
                {
                    declared = Some(*name);
                    if blocks.is_empty() && std::mem::take(&mut is_public) {
                        outline.public.get_or_insert((*name).to_owned());
                    }
                }
                ("void", ["main", "(", ..]) if blocks.len() < 16 => {
                    let classes: Option<Vec<&str>> = blocks.iter().copied().collect();
                    outline.mains.extend(classes.map(|names| names.join("$")));
                }
                ("{", _) => blocks.push(declared.take()),
                ("}", _) => _ = blocks.pop(),
                _ => {}
            }
        }
        outline
    }

    pub fn qualified(&self, class: &str) -> String {
        match &self.package {
            Some(package) => format!("{package}.{class}"),
            None => class.to_owned(),
        }
    }
}

/// Words and the punctuation that matters, without comments and literals.
fn tokens(source: &[u8]) -> Vec<&str> {
    let token = pattern!(
        r#"//.*|(?s:/\*.*?\*/)|(?s:"""(?:\\.|[^\\])*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$\x80-\xFF]+|[{}(;.]"#
    );
    let found = token.find_iter(source).map(|found| found.as_bytes());
    let code = found.filter(|token| !matches!(token, [b'/' | b'"' | b'\'', ..]));
    code.filter_map(|token| str::from_utf8(token).ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_literals_declare_nothing() {
        let source = r#"/* public class A { */ package ru . school; // class B {
            @Tag({Object.class}) class Helper { char c = '{'; String s = "\" void main( }"; }
            public final class Задача<T> { static class Inner { public static void main(String[] a) {} } }"#;
        let outline = Outline::of(source.as_bytes());
        assert_eq!(outline.public.as_deref(), Some("Задача"));
        assert_eq!(outline.mains, ["Задача$Inner"]);
        assert_eq!(outline.qualified("X"), "ru.school.X");
    }
}
