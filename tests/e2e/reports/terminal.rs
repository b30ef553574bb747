use std::io;

use regex::Regex;
use snapbox::{assert_data_eq, file};

use super::{break_checker, class, sum, sum_with_solutions};
use crate::support::{ECHO_C, JUDGE, Ran, Scene, assert_has};

/// Stdout at this width, without what differs between runs and machines.
fn screen(scene: &Scene, arguments: &str, columns: usize, code: i32) -> String {
    let mut command = scene.command(&format!("{arguments} --rerun"));
    let ran = Ran::from(
        command
            .env("COLUMNS", columns.to_string())
            .output()
            .unwrap(),
    );
    let ran = ran.exits(code);
    assert_eq!(ran.stderr, "");
    let varying = [
        (r" +[\d.]+ m?s +[\d.]+ [KM]iB", "  [TIME]  [MEMORY]"),
        (r"(pass \d): .*", "$1: [TIME], [MEMORY]"),
        (
            r"in [\d.]+ m?s, isolation: .*",
            "in [TIME], isolation: [LEVEL]",
        ),
    ];
    varying.iter().fold(ran.stdout, |text, (pattern, mask)| {
        let masked = Regex::new(pattern).unwrap().replace_all(&text, *mask);
        masked.into_owned()
    })
}

#[test]
fn run_explains_each_failure() {
    let shown = screen(&sum(""), "run sum good.c small.c hostile.c", 100, 1);
    assert_data_eq!(shown, file!["snapshots/run.txt"].raw());
}

#[test]
fn check_explains_only_the_unexpected() {
    let shown = screen(&sum_with_solutions(), "check", 100, 1);
    assert_data_eq!(shown, file!["snapshots/check.txt"].raw());
}

#[test]
fn standings_align_by_display_width() {
    let shown = screen(&class(), "grade class", 100, 0);
    assert_data_eq!(shown, file!["snapshots/grade.txt"].raw());
}

#[test]
fn unjudged_work_is_not_zero() {
    let scene = class();
    break_checker(&scene);
    let shown = screen(&scene, "grade class", 100, 3);
    let row = shown.lines().find(|line| line.contains("Boris")).unwrap();
    assert!(row.ends_with("not judged"), "{shown}");
    assert_has(&shown, "the total and the rank may change");
}

#[test]
fn a_second_pass_is_named() {
    let scene = Scene::new();
    let forgetful = r#"#include <stdio.h>
int main(void) { puts(getchar() == 'e' ? "rnbqkbnr\npppppppp\n........\n........\n........\n........\nPPPPPPPP\nRNBQKBNR" : "2"); }"#;
    scene
        .write("p/problem.toml", "[checker]\nkind = 'chess960'\n")
        .write("p/tests/one.in", "encode\n1\n1\n")
        .write("p/tests/two.in", "encode\n1\n2\n")
        .write("forgetful.c", forgetful);
    let shown = screen(&scene, "run p forgetful.c", 100, 1);
    assert_data_eq!(shown, file!["snapshots/passes.txt"].raw());
}

#[test]
fn the_compiler_is_quoted() {
    let ran = sum("").judge("run sum broken.c").exits(1);
    ran.says("CE broken.c on sum").says("missing");
}

#[test]
fn many_tests_fit_the_width_and_keep_their_failure() {
    let scene = Scene::new();
    let mut tests = vec![("1\n", "1\n"); 1000];
    tests[776].1 = "2\n";
    scene.problem("p", "", &tests).write("echo.c", ECHO_C);
    let mut command = scene.command("run p echo.c");
    let ran = Ran::from(command.env("COLUMNS", "60").output().unwrap()).exits(1);
    let grid: Vec<&str> = ran.stdout.lines().take(3).collect();
    assert_has(grid[0], "1000 tests, up to 19 a mark");
    assert_eq!(
        grid[2],
        format!("     {}W{}", ".".repeat(40), ".".repeat(12))
    );
}

#[test]
fn groups_are_named_straight_above_marks_that_have_a_line_of_their_own() {
    let scene = Scene::new();
    let spec = "group = [{ name = 'one', tests = '1*' }, { name = 'rest', tests = '[2-9]*' }]";
    let tests = vec![("1\n", "1\n"); 300];
    scene.problem("p", spec, &tests).write("echo.c", ECHO_C);
    let shown = screen(&scene, "run p echo.c", 60, 0);
    let grid = Vec::from_iter(shown.lines().skip(1).map(str::trim).take(3));
    for (line, start) in grid.iter().zip(["echo.c", "one", "..."]) {
        assert!(line.starts_with(start), "{shown}");
    }
}

#[test]
fn groups_are_named_over_their_marks_and_long_rows_wrap_evenly() {
    let scene = sum("");
    for number in 3..=40 {
        scene.write(&format!("problems/sum/tests/large/{number}.in"), "1 1\n");
        scene.write(&format!("problems/sum/tests/large/{number}.ans"), "2\n");
    }
    let mut command = scene.command("run sum good.c");
    let wide = Ran::from(command.env("COLUMNS", "120").output().unwrap()).stdout;
    let lines: Vec<&str> = wide.lines().collect();
    assert_eq!(lines[1].find("large"), lines[2].find(&".".repeat(40)));
    let narrow = screen(&scene, "run sum good.c", 40, 0);
    let marks = format!("\n     . .. {}\n     {}\n", ".".repeat(18), ".".repeat(22));
    assert_has(&narrow, &marks);
}

/// What a terminal receives from this shell command.
fn on_a_terminal(scene: &Scene, command: &str) -> String {
    let mut script = scene.start("script");
    script.args(["--quiet", "--command", command, "/dev/null"]);
    script.env("JUDGE", JUDGE).env("TERM", "xterm");
    script.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    Ran::from(script.output().expect("`script` is installed")).stdout
}

#[test]
fn colours_need_a_terminal_and_obey_no_color() {
    let scene = sum("");
    let run = r#""$JUDGE" run sum small.c 2>/dev/null"#;
    assert_has(&on_a_terminal(&scene, run), "\x1b[31mWW\x1b[0m");
    let plain = on_a_terminal(&scene, &format!("NO_COLOR=1 {run}"));
    assert_has(&plain, ". .. WW");
    assert!(!plain.contains('\x1b'), "{plain:?}");
}

#[test]
fn progress_shows_only_on_a_terminal_and_is_cleared() {
    let scene = sum("");
    let slow = "#include <unistd.h>\nint main(void) { usleep(300000); }";
    scene.write("slow.c", slow);
    let arguments = "run sum slow.c --test samples --rerun --json";
    let drawn = on_a_terminal(&scene, &format!(r#""$JUDGE" {arguments} >out.json"#));
    assert_has(&drawn, "0/1");
    assert!(drawn.ends_with("\x1b[2K"), "{drawn:?}");
    assert!(scene.read("out.json").starts_with('{'));
    assert_eq!(scene.judge(arguments).stderr, "");
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let scene = sum("");
    for form in ["", "--json"] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = scene.command(&format!("run sum small.c --junit out.xml {form}"));
        let ran = Ran::from(command.stdout(writer).output().unwrap()).exits(1);
        assert_eq!(ran.stderr, "");
        assert_has(&scene.read("out.xml"), "<failure");
    }
}
