//! `judge stress`: finding, shrinking, saving and repeating.

use serde_json::Value;

use crate::support::{Scene, assert_has, message};

/// `SEED SIZE`: a count, and that many numbers from 1 to 1000.
const GENERATOR_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int n, char **words) {
    int size = n > 2 ? atoi(words[2]) : 30;
    srand(atoi(words[1]));
    printf("%d\n", size);
    while (size--) printf("%d%c", 1 + rand() % 1000, size ? ' ' : '\n');
}"#;

/// Sums a counted list, and does `fault` at each number `x`.
fn summing(fault: &str) -> String {
    format!(
        r#"#include <stdio.h>
        int main(void) {{
            int n, x, sum = 0;
            if (scanf("%d", &n) != 1) return 1;
            while (n--) {{ if (scanf("%d", &x) != 1) return 1; {fault}; sum += x; }}
            printf("%d\n", sum);
        }}"#
    )
}

const LOOSE: &str = "my.c --generator gen.c --reference sum.c";

fn loose_sources(fault: &str) -> Scene {
    let scene = Scene::new();
    scene
        .write("gen.c", GENERATOR_C)
        .write("sum.c", summing(""));
    scene.write("my.c", summing(fault));
    scene
}

#[track_caller]
fn found(scene: &Scene, arguments: &str) -> Value {
    let hunt = scene.judge(&format!("stress {arguments} --json"));
    hunt.exits(1).json()["counterexample"].take()
}

fn text<'a>(found: &'a Value, field: &str) -> &'a str {
    found[field].as_str().unwrap()
}

fn repeated(scene: &Scene, first: &Value, flags: &str) -> Value {
    let arguments = text(first, "repeat").strip_prefix("judge stress ").unwrap();
    found(scene, &format!("{arguments} {flags}"))
}

#[test]
fn a_third_knight_is_shrunk_to_three_lines_at_any_number_of_jobs() {
    let scene = Scene::new();
    let first = found(&scene, "chess-position third-knight.rs --seed 1 -j 1");
    let input = text(&first, "input");
    let knights = input
        .lines()
        .filter(|line| line.len() == 3 && line.starts_with(['n', 'N']));
    assert_eq!((knights.count(), input.lines().count()), (3, 3), "{input}");
    assert_eq!(scene.read(first["saved"][0].as_str().unwrap()), input);
    assert_eq!(repeated(&scene, &first, "-j 5"), first);
}

#[test]
fn a_fault_on_one_chess960_number_is_shrunk_to_that_number() {
    let found = found(&Scene::new(), "chess960 one-collision.rs --seed 1");
    assert_eq!(found["input"], "encode\n1\n402\n");
}

#[test]
fn the_round_trip_audit_spans_inputs() {
    let scene = Scene::new();
    let first = found(&scene, "chess960 rides-on-count.rs --seed 1");
    let cases = ["earlier_input", "input"].map(|field| text(&first, field).lines().count() - 2);
    assert!(cases == [1, 2] || cases == [2, 1], "{first:#}");
    assert_has(message(&first), "in test 1");
    assert_eq!(first["saved"].as_array().unwrap().len(), 2);
    assert_eq!(repeated(&scene, &first, "")["verdict"], "WA");
}

#[test]
fn another_right_answer_is_no_counterexample() {
    let scene = Scene::new();
    let hunt = scene.judge("stress reversi-play-move line-strings.rs --count 60 --json");
    let hunt = hunt.exits(0).json();
    assert_eq!(
        (&hunt["counterexample"], &hunt["inputs_tried"]),
        (&Value::Null, &60.into())
    );
    assert!(!scene.path("counterexamples").exists());
    assert_eq!(
        found(&scene, "reversi-play-move no-diagonals.rs --seed 1")["verdict"],
        "WA"
    );
}

#[test]
fn a_generator_and_two_sources_are_enough() {
    let scene = loose_sources("if (x >= 990) x = 0");
    let shown = scene.judge(&format!("stress {LOOSE}")).exits(1);
    shown
        .says("no validator")
        .says("may be invalid")
        .says("unvalidated")
        .says("--seed");
    let first = found(&scene, LOOSE);
    assert_eq!(first["unvalidated_input"], "1\n990\n");
    assert_eq!(
        scene.read(first["saved"][0].as_str().unwrap()),
        first["input"]
    );
    assert_eq!(repeated(&scene, &first, ""), first);
    scene
        .judge("stress my.c --generator gen.c")
        .exits(2)
        .says("--reference");
}

#[test]
fn shrinking_keeps_the_verdict() {
    let scene = loose_sources("if (x >= 500) return 1; if (x < 3) x = 0");
    let found = found(&scene, &format!("{LOOSE} --seed 1"));
    assert_eq!(
        (text(&found, "verdict"), text(&found, "unvalidated_input")),
        ("RE", "1\n500\n")
    );
}

#[test]
fn seeds_are_fresh() {
    let scene = loose_sources("");
    let seed = || {
        scene
            .judge(&format!("stress {LOOSE} --count 2 --json"))
            .exits(0)
            .json()["seed"]
            .take()
    };
    assert_ne!(seed(), seed());
}

#[test]
fn a_generator_that_ignores_its_seed_is_named() {
    let scene = loose_sources("x = 0");
    let by_clock = GENERATOR_C.replace("atoi(words[1])", "now()");
    let now = "#include <time.h>
        int now(void) { struct timespec t; timespec_get(&t, TIME_UTC); return t.tv_nsec; }";
    scene.write("gen.c", format!("{now}\n{by_clock}"));
    let hunt = scene.judge(&format!("stress {LOOSE}"));
    hunt.exits(1).says("other input from the same seed");
}

#[test]
fn only_the_solutions_faults_are_findings() {
    let crash = "int main(void) { return 7; }";
    for (file, source, exit, cause) in [
        ("my.c", "nonsense", 1, "CE my.c"),
        ("gen.c", "nonsense", 3, "the generator can't be built"),
        ("gen.c", crash, 3, "`gen.c 5` failed"),
        (
            "sum.c",
            crash,
            3,
            "on the input of `gen.c 5`: the reference",
        ),
    ] {
        let scene = loose_sources("");
        let hunt = scene
            .write(file, source)
            .judge(&format!("stress {LOOSE} --seed 5"));
        hunt.exits(exit).says(cause);
    }
}

#[test]
fn a_counterexample_becomes_a_test_only_where_it_fits() {
    let scene = loose_sources("if (x >= 990) x = 0");
    let declare = |rest: &str| {
        let spec = "reference = '../sum.c'\nstress.run = '../gen.c {seed} {size}'\n";
        scene.problem("p", &format!("{spec}{rest}"), &[("1\n1\n", "1\n")])
    };
    declare("group = [{ name = 'a', tests = '1' }]")
        .judge("stress p my.c --add")
        .exits(2)
        .says("not added");
    scene.judge("run p my.c").exits(0);
    scene.write("never.c", "int main(void) { return 1; }");
    declare("validator.source = '../never.c'")
        .judge("stress p my.c")
        .exits(2)
        .says("invalid input");
    declare("")
        .judge("stress p my.c --add")
        .exits(1)
        .says("p/tests/stress-");
    scene.judge("run p my.c").exits(1);
    scene.judge("run p sum.c").exits(0);
    scene
        .judge("stress chess960 my.c --add")
        .exits(2)
        .says("built into judge");
}

#[test]
fn a_counterexample_joins_a_group_that_goes_by_names() {
    let scene = loose_sources("if (x >= 990) x = 0");
    let spec = "reference = '../sum.c'\nstress.run = '../gen.c {seed} {size}'
        group = [{ name = 'a', tests = '1*' }]";
    scene.problem("p", spec, &[("1\n1\n", "1\n")]);
    let hunt = scene.judge("stress p my.c --add");
    hunt.exits(1).says("p/tests/1-stress-");
    scene.judge("run p my.c").exits(1);
}

#[test]
fn a_counterexample_does_not_become_a_sample_by_its_name() {
    let scene = loose_sources("if (x >= 990) x = 0");
    let spec = "reference = '../sum.c'\nstress.run = '../gen.c {seed} {size}'
        group = [{ name = 'open', tests = 's*', sample = true }, { name = 'a', tests = '1*' }]";
    scene.problem("p", spec, &[("1\n1\n", "1\n")]);
    scene
        .write("p/tests/s1.in", "1\n2\n")
        .write("p/tests/s1.ans", "2\n");
    let hunt = scene.judge("stress p my.c --add");
    hunt.exits(1).says("p/tests/1-stress-");
    assert_eq!(scene.path("p/tests").read_dir().unwrap().count(), 6);

    let spec = "reference = '../sum.c'\nstress.run = '../gen.c {seed} {size}'
        group = [{ name = 'open', tests = '*', sample = true }]";
    scene.problem("q", spec, &[("1\n1\n", "1\n")]);
    let hunt = scene.judge("stress q my.c --add");
    hunt.says("its name would make it a sample");
    assert_eq!(scene.path("q/tests").read_dir().unwrap().count(), 2);
}

#[test]
fn a_rejected_input_names_the_group_whose_bounds_it_broke() {
    let scene = loose_sources("");
    let spec =
        "reference = '../sum.c'\nstress.run = '../gen.c {seed} 9'\nvalidator.source = 'count.py'
        group = [{ name = 'small', tests = '1', validator-args = ['5'] }]";
    scene.problem("p", spec, &[("1\n1\n", "1\n")]);
    let validator = "import sys\nif int(input()) > int(sys.argv[1]): sys.exit('too many')";
    scene
        .write("p/count.py", validator)
        .write("mine.txt", "6\n1 1 1 1 1 1\n");
    for command in ["stress p my.c", "run p my.c --input mine.txt"] {
        let said = scene.judge(command);
        said.says("too many (with the `validator-args` of group small)");
    }
}

#[test]
fn the_cache_does_not_grow_with_the_inputs() {
    let scene = Scene::with_own_cache();
    scene
        .write("gen.c", GENERATOR_C)
        .write("sum.c", summing(""));
    let entries_after = |count: usize| {
        let sources = "sum.c --reference sum.c --generator 'gen.c {seed} 30000'";
        scene
            .judge(&format!("stress {sources} --count {count}"))
            .exits(0);
        let entries = walkdir::WalkDir::new(scene.cache()).into_iter().flatten();
        entries.filter(|entry| entry.file_type().is_file()).count()
    };
    assert_eq!(entries_after(1), entries_after(20));
}

#[test]
fn the_counterexample_goes_into_the_usual_reports() {
    let command =
        format!("stress {LOOSE} --count 20 --seed 1 --junit j.xml --html r.html --keep kept");
    let scene = loose_sources("if (x > 500) x++");
    scene.judge(&command).exits(1);
    assert_has(&scene.read("j.xml"), r#"failures="1""#);
    assert_has(&scene.read("r.html"), "counterexample-1");
    let kept = |name| scene.read(&format!("kept/stress/my.c/counterexample-1/{name}"));
    let [output, answer] =
        ["output", "answer"].map(|name| kept(name).trim().parse::<u32>().unwrap());
    assert!(output > answer);
    scene.write("my.c", summing("")).judge(&command).exits(0);
    assert_has(&scene.read("j.xml"), r#"tests="1""#);
    assert!(!scene.read("j.xml").contains("<failure"));
}

/// `SEED SIZE`: a count, and that many even numbers.
const EVEN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int n, char **words) {
    int size = atoi(words[2]) + 1;
    printf("%d\n", size);
    while (size--) printf("%d%c", 2 * (size + 50), size ? ' ' : '\n');
}"#;

#[test]
fn only_a_validator_or_the_generator_vouches_for_an_input() {
    let scene = loose_sources("if (x > 4) x++");
    scene.write("gen.c", EVEN_C);
    let sources = "my.c --generator 'gen.c {seed} {size}' --reference sum.c --seed 1";
    let alone = found(&scene, sources);
    assert_eq!(alone["input"], "2\n102 100\n");
    assert_eq!(alone["answer"], "202\n");
    assert_eq!(alone["unvalidated_input"], "1\n5\n");
    scene.write("beside.h", "#include <stdio.h>\n");
    let validator = r#"#include "beside.h"
        int main(void) { int n = 0, x; scanf("%d", &n); if (n < 1) return 1;
            for (; scanf("%d", &x) == 1; n--) if (x % 2) return 1;
            return n != 0; }"#;
    let validated = found(
        scene.write("valid.c", validator),
        &format!("{sources} --validator valid.c"),
    );
    assert_eq!(validated["input"], "1\n6\n");
    assert_eq!(validated["unvalidated_input"], Value::Null);
    assert_eq!(repeated(&scene, &validated, ""), validated);
    scene
        .judge(&format!("stress {sources} --validator absent.c"))
        .exits(2)
        .says("absent.c");
}

#[test]
fn a_partial_score_does_not_end_the_hunt() {
    // A sum earns a share that falls as it grows, and -1 is wrong.
    let checker = r#"#include <stdio.h>
        int main(int n, char **files) { int got = -1; fscanf(fopen(files[2], "r"), "%d", &got);
            if (got < 0) return 1;
            fprintf(stderr, "partially correct (%d)", got < 900 ? 80 : 10); }"#;
    let sources = "my.c --generator 'gen.c {seed} 1' --checker check.c --seed 1 --count 150";
    let scene = loose_sources("if (x >= 900) x = -1");
    let wrong = found(scene.write("check.c", checker), sources);
    assert_eq!(wrong["verdict"], "WA");
    assert!(wrong["seed"].as_u64() > Some(1));
    assert_eq!(repeated(&scene, &wrong, ""), wrong);
    let partial = found(scene.write("my.c", summing("")), sources);
    assert_eq!(partial["verdict"], "PARTIAL");
    assert_has(message(&partial), "10% of the points");
    scene
        .judge(&format!("stress {sources}"))
        .says("no input failed outright");
}
