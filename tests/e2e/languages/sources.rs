//! Sources as people name, save and arrange them.

use super::{assert_verdicts, judge_files, shell, with_sum, write_script};
use crate::support::{Ran, SUM_C, Scene, assert_has, message};

const PYTHON: &str = "import random\nprint(sum(map(int, input().split())) + random.randrange(1))\n";
const PASCAL: &str =
    "uses Math; var a, b: longint; begin readln(a, b); writeln(Max(a + b, 0)) end.\n";
const GO: &str = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
const RUST: &str = "fn main() { println!(\"{}\", 1000000 + 7); }\n";
const JAVA_MAIN: &str = "public static void main(String[] x) { System.out.println(1000000 + 7); }";

#[test]
fn any_file_name_will_do() {
    let packaged =
        format!("package ru.school;\nclass A {{}}\npublic class Решение {{ {JAVA_MAIN} }}");
    let nested = format!("public class Outer {{ static class Inner {{ {JAVA_MAIN} }} }}");
    let files = [
        ("Задача 2.java", packaged.as_str()),
        ("nested.JAVA", &nested),
        ("Задача 2 (1).rs", RUST),
        ("_a_windows_test.go", GO),
        ("math.pas", PASCAL),
        ("ЗАДАЧА 2.1.PAS", PASCAL),
        ("random.PY", PYTHON),
        ("@it's $a.CPP", SUM_C),
        (
            "template.C",
            "#include <iostream>\nint main() { std::cout << 1000007; }",
        ),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn a_folder_is_one_program() {
    let java = "package app; public class Go { public static void main(String[] x) { System.out.println(lib.N.N); } }";
    let files = [
        (
            "cpp/solve.cpp",
            "#include \"lib/n.h\"\n#include \"inline.cpp\"\nint main() { show(n()); }",
        ),
        (
            "cpp/inline.cpp",
            "#include <cstdio>\nvoid show(int n) { printf(\"%d\", n); }",
        ),
        ("cpp/lib/n.h", "int n();"),
        ("cpp/lib/n.cpp", "int n() { return 1000007; }"),
        ("cpp/cmake-build-debug/probe.cpp", "int main() {}"),
        (
            "rust/src/main.rs",
            "mod a; fn main() { println!(\"{}\", a::N); }",
        ),
        ("rust/src/a.rs", "pub const N: u32 = 1000007;"),
        ("python/a.py", "N = 1000007"),
        ("python/solve.py", "import a\nprint(a.N)"),
        ("java/src/app/Go.java", java),
        (
            "java/src/lib/N.java",
            "package lib; public class N { public static int N = 1000007; }",
        ),
        ("go/go.mod", "module m\ngo 1.16\n"),
        ("go/a/a.go", "package a\nconst N = 1000007"),
        ("go/n.go", "package main\nimport \"m/a\"\nconst n = a.N"),
        (
            "go/solve.go",
            "package main\nimport \"fmt\"\nfunc main() { fmt.Println(n) }",
        ),
        ("js/a.js", "exports.n = 1000007;"),
        ("js/solve.js", "console.log(require('./a').n);"),
        (
            "pascal/a.pas",
            "unit A; interface const N = 1000007; implementation end.",
        ),
        ("pascal/solve.pas", "uses A; begin writeln(N) end."),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn encodings_are_repaired_where_a_toolchain_would_refuse_them() {
    let cp1251 = |text: &str| encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
    let utf16 = |text: &str| {
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let python = "print(1000005 + len('да'))\r\n";
    let java = format!("class A {{ /* да */ {JAVA_MAIN} }}");
    let bytes_c = "#include <stdio.h>\nint main() { printf(\"%zu\", 1000004 + sizeof \"да\"); }";
    let files: [(&str, Vec<u8>); 8] = [
        ("cp1251.py", cp1251(python)),
        (
            "declared.py",
            cp1251(&format!("# coding: cp1251\r\n{python}")),
        ),
        ("cp1251.java", cp1251(&java)),
        ("bom.java", format!("\u{FEFF}{java}").into()),
        ("cp1251.c", cp1251(bytes_c)),
        ("utf16.c", utf16(SUM_C)),
        ("utf16.pas", utf16(PASCAL)),
        (
            "crlf.sh",
            "#!/bin/sh\r\nread a b\r\necho $((a + b))\r\n".into(),
        ),
    ];
    let report = judge_files(&with_sum(Scene::new()), &files).to_string();
    assert_has(
        &report,
        "cp1251.py: it was converted to UTF-8 from windows-125",
    );
    assert_has(&report, "utf16.c: it was converted to UTF-8 from UTF-16");
    assert_has(&report, "bom.java: its byte order mark was removed");
    assert_has(&report, "crlf.sh: its line ends were converted to LF");
    assert!(!report.contains("cp1251.c: ") && !report.contains("declared.py: "));
}

#[test]
fn executables_under_home_bring_their_libraries() {
    let scene = with_sum(Scene::new());
    scene
        .write("home/sum.c", SUM_C)
        .write("home/deep/inner.c", "int inner(void) { return 1000000; }")
        .write(
            "home/n.c",
            "int inner(void); int n(void) { return inner() + 7; }",
        )
        .write(
            "home/main.c",
            "#include <stdio.h>\nint n(void); int main() { printf(\"%d\", n()); }",
        );
    shell(
        &scene,
        "cd home; mkdir bin
        gcc -static -o static sum.c
        gcc -shared -fPIC -o deep/libinner.so deep/inner.c
        gcc -shared -fPIC -o libn.so.1.0 -Wl,-soname,libn.so.1 n.c -Ldeep -linner -Wl,-rpath,$PWD/deep
        ln -s libn.so.1.0 libn.so.1
        gcc -o beside main.c -L. -l:libn.so.1
        gcc -o bin/origin main.c -L. -l:libn.so.1 '-Wl,-rpath,$ORIGIN/..'",
    );
    for level in ["full", "reduced"] {
        let line = format!(
            "run sum home/static home/beside home/bin/origin --json --rerun --sandbox {level}"
        );
        let output = scene
            .command(&line)
            .env("HOME", scene.path("home"))
            .output();
        assert_verdicts(&Ran::from(output.unwrap()).json(), 3);
    }
}

#[test]
fn a_script_without_its_interpreter_is_not_judged() {
    let scene = with_sum(Scene::new());
    write_script(&scene, "script", "#!/usr/bin/env no-such-interpreter\n");
    assert_has(
        message(&scene.expect("sum script", "JE")),
        "`no-such-interpreter`",
    );
}
