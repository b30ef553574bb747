//! Problems whose input and output are named files.

use crate::support::{Scene, assert_has, message};

fn scene() -> Scene {
    let scene = Scene::new();
    let spec = "[limits]\noutput = '1MiB'\n[io]\ninput = 'INPUT.txt'\noutput = 'OUTPUT.txt'";
    scene.problem("p", spec, &[("7\n", "7\n")]);
    scene
}

/// The message of a Python solution, which must get this verdict.
#[track_caller]
fn judged(source: &str, verdict: &str) -> String {
    let result = scene().write("s.py", source).expect("p s.py", verdict);
    message(&result["tests"][0]).to_owned()
}

#[test]
fn names_work_in_any_usual_case() {
    let names = [
        ("INPUT.txt", "OUTPUT.txt"),
        ("input.txt", "output.txt"),
        ("Input.txt", "Output.Txt"),
        ("INPUT.TXT", "ouTPut.TXT"),
    ];
    for (input, output) in names {
        let copy = format!("with open('{output}', 'w') as f: f.write(open('{input}').read())");
        assert_eq!(judged(&copy, "AC"), "");
    }
}

#[test]
fn printing_to_stdout_is_named_as_the_fault() {
    let said = "the solution printed to stdout, but the output must go to the file OUTPUT.txt";
    assert_eq!(judged("print(7)", "WA"), said);
    assert_eq!(judged("open('OUTPUT.txt', 'w'); print(7)", "WA"), said);
    assert_eq!(judged("", "WA"), "the solution did not create OUTPUT.txt");
}

#[test]
fn stdout_is_free_for_debugging() {
    let write = |n| format!("print(7)\nwith open('OUTPUT.txt', 'w') as f: f.write('{n}')");
    judged(&write(7), "AC");
    assert_has(&judged(&write(8), "WA"), "expected `7`, got `8`");
}

#[test]
fn reading_stdin_gets_a_hint() {
    assert_has(&judged("print(input())", "RE"), "the input is in INPUT.txt");
}

#[test]
fn only_a_regular_file_is_an_output() {
    let makers = [
        ("symlink('INPUT.txt', 'OUTPUT.txt')", "a link"),
        ("symlink('INPUT.txt', 'output.txt')", "a link"),
        ("mkfifo('OUTPUT.txt')", "a pipe"),
        ("mkdir('OUTPUT.txt')", "a folder"),
    ];
    for (make, kind) in makers {
        let said = judged(&format!("import os\nos.{make}"), "WA");
        assert_has(&said, &format!("OUTPUT.txt is {kind}"));
    }
}

#[test]
fn the_output_limit_holds_for_the_file_and_its_holes() {
    let fills = [
        "for (int i = 0; i < 3000000; i++) fputc(' ', f)",
        "fseek(f, 3000000, SEEK_SET)",
    ];
    for fill in fills {
        let source = format!(
            "#include <stdio.h>
int main(void) {{ FILE *f = fopen(\"OUTPUT.txt\", \"w\"); {fill}; fputc('7', f); }}"
        );
        scene().write("s.c", source).expect("p s.c", "OLE");
    }
}
