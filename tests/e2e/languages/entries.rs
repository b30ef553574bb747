//! Where a program starts, and programs that have nowhere to.

use super::{judge_files, with_sum};
use crate::support::{Scene, assert_has, message};

fn class(name: &str, prints: &str) -> String {
    format!(
        "class {name} {{ static int n = 1000007; public static void main(String[] a) {{ System.out.println({prints}); }} }}"
    )
}

#[test]
fn java_starts_from_the_class_that_no_other_uses_and_notes_the_guess() {
    let scene = with_sum(Scene::new());
    let files = [
        ("helper/Calc.java", class("Calc", "0")),
        ("helper/Solution.java", class("Solution", "Calc.n")),
        ("tested/Sum.java", class("Sum", "n")),
        ("tested/SumTest.java", class("SumTest", "Sum.n > 0")),
        ("one-file.java", class("A", "0") + &class("B", "A.n")),
        (
            "public.java",
            format!("{} public {}", class("A", "B.n > 0"), class("B", "n")),
        ),
    ];
    let report = judge_files(&scene, &files).to_string();
    assert_has(
        &report,
        "starts from the class Solution, though Calc has a `main` too",
    );
    let helper = "class Task { void main() {} }";
    let sure = [
        ("Main.java", class("A", "Main.n > 0") + &class("Main", "n")),
        ("Sum.java", class("Sum", "n") + helper),
    ];
    assert!(
        !judge_files(&scene, &sure)
            .to_string()
            .contains("starts from")
    );
}

#[test]
fn a_program_with_no_main_is_a_compile_error() {
    let files = [
        (
            "ce-a.java",
            "public class Z { public static void Main(String[] a) {} }",
        ),
        (
            "ce-b.java",
            "public class main { int main() { return 0; } }",
        ),
        (
            "ce-c.java",
            "public class Main { public static void main(int n) {} }",
        ),
        ("ce-empty.java", ""),
        ("ce-a.go", "package solution\nfunc main() {}"),
        ("ce-b.go", "package main\nfunc Main() {}"),
        (
            "inherits.java",
            &format!("{} public class Main extends A {{}}", class("A", "n")),
        ),
    ];
    let report = judge_files(&with_sum(Scene::new()), &files);
    assert_has(message(&report["results"][0]), "there is no `main` method");
}

#[test]
fn a_syntax_error_in_any_imported_javascript_is_a_compile_error() {
    let broken = "\nletter x = 1;";
    let files = [
        ("ce-required/main.js", "require('./lib/a');"),
        ("ce-required/lib/a.js", "require(\"../b.js\");"),
        ("ce-required/b.js", broken),
        ("ce-imported/main.js", "import './a.js';"),
        ("ce-imported/package.json", r#"{"type": "module"}"#),
        ("ce-imported/a.js", broken),
        ("ce-mjs/main.mjs", "import { x } from './a.mjs';"),
        ("ce-mjs/a.mjs", broken),
        ("ce-untyped.js", "import fs from 'fs';\nletter x = 1;"),
        (
            "unused/main.js",
            "#!/usr/bin/env node\n// require('./a');\nconsole.log(1000007); return;",
        ),
        ("unused/a.js", broken),
        (
            "cycle/main.mjs",
            "import { n } from './a.mjs';\nconsole.log(await n);",
        ),
        (
            "cycle/a.mjs",
            "import './main.mjs';\nexport const n = 1000007;",
        ),
        ("re-missing.js", "require('./a');"),
    ];
    let report = judge_files(&with_sum(Scene::new()), &files);
    assert_has(message(&report["results"][0]), "b.js:2");
    assert_has(message(&report["results"][1]), "a.js:2");
}
