//! `judge export --to kattis`: what is written, what is named as lost, and what problemtools makes of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::package::printing;
use crate::support::{Ran, SUM_C, Scene, assert_has, column, repository};

/// Exports the problem to `out`, and gives the report.
#[track_caller]
fn export(scene: &Scene, problem: &str, out: &str) -> Value {
    scene
        .judge(&format!("export {problem} --to kattis --out {out} --json"))
        .exits(0)
        .json()
}

/// Each solution's folder under `submissions/`, or `left out`.
fn folders(report: &Value) -> BTreeMap<&str, &str> {
    let solutions = report["solutions"].as_array().unwrap().iter();
    solutions
        .map(|entry| {
            let folder = entry["path"]
                .as_str()
                .and_then(|path| path.split('/').nth(1));
            (
                entry["solution"].as_str().unwrap(),
                folder.unwrap_or("left out"),
            )
        })
        .collect()
}

/// `judge check` passes on the package, and gives each exported solution the points that it has on the problem.
#[track_caller]
fn assert_agrees(scene: &Scene, problem: &str, report: &Value) {
    let check = |address: &str| {
        scene
            .judge(&format!("check {address} --json"))
            .exits(0)
            .json()["results"]
            .take()
    };
    let (original, package) = (check(problem), check(report["out"].as_str().unwrap()));
    let result = |all: &Value, name: &str| {
        all.as_array()
            .unwrap()
            .iter()
            .find(|one| one["solution"] == name)
            .unwrap()
            .clone()
    };
    for entry in report["solutions"].as_array().unwrap() {
        let Some(path) = entry["path"].as_str() else {
            continue;
        };
        let here = result(&original, entry["solution"].as_str().unwrap());
        let there = result(&package, &path["submissions/".len()..]);
        assert!(
            (here["points"].as_f64().unwrap() - there["points"].as_f64().unwrap()).abs() < 1e-5,
            "{here:#}{there:#}"
        );
        // The format calls a partial score accepted.
        assert!(
            here["verdict"] == there["verdict"] || here["verdict"] == "PARTIAL",
            "{here:#}{there:#}"
        );
    }
}

/// Runs problemtools on the package, which must find no error, and gives its line for each solution.
/// Its check of statements needs LaTeX and pandoc, and is left out.
#[track_caller]
fn verifyproblem(scene: &Scene, package: &str) -> String {
    let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("problemtools");
    assert!(tools.is_dir(), "run scripts/install-problemtools");
    let mut command = scene.start("python3");
    command
        .env("PYTHONPATH", tools)
        .args(["-m", "problemtools.verifyproblem", package, "-j", "2"]);
    command.args([
        "-p",
        "config",
        "data",
        "graders",
        "submissions",
        "validators",
    ]);
    Ran::from(command.output().unwrap())
        .exits(0)
        .says(" tested: 0 errors")
        .stdout
}

#[test]
fn problemtools_agrees_on_chess960_but_for_the_audit_across_tests() {
    let scene = Scene::new();
    let report = export(&scene, "chess960", "chess960kattis");
    assert_eq!(report["types"][0], "multi-pass");
    assert_has(
        report["lost"][0].as_str().unwrap(),
        "the one-to-one check across tests",
    );
    assert_has(
        report["lost"][1].as_str().unwrap(),
        "960 exhaustive tests, which stop wrong-alone.rs",
    );
    let mut left_out = folders(&report);
    left_out.retain(|_, folder| *folder == "left out");
    assert_eq!(Vec::from_iter(left_out.into_keys()), ["rides-on-count.rs"]);
    assert_agrees(&scene, "chess960", &report);

    let said = verifyproblem(&scene, "chess960kattis");
    assert_eq!(said.matches(" OK: AC").count(), 3, "{said}");
    assert_eq!(said.matches(" OK: WA").count(), 6, "{said}");
}

/// The format has no named files. So the package takes standard input and output, and in the problem's own
/// solutions `"INPUT.txt"` and `"OUTPUT.txt"` become `"/dev/stdin"` and `"/dev/stdout"`.
#[test]
fn problemtools_agrees_on_a_reversi_problem_whose_named_files_become_streams() {
    let scene = Scene::new();
    let report = export(&scene, "reversi-move-count", "movecount");
    assert_has(
        report["lost"][0].as_str().unwrap(),
        "named files (INPUT.txt, OUTPUT.txt)",
    );
    let reference = scene.read("movecount/submissions/accepted/reference.rs");
    assert!(
        reference.contains("read_to_string(\"/dev/stdin\")")
            && reference.contains("write(\"/dev/stdout\"")
    );
    assert!(!scene.read("movecount/problem.html").contains("INPUT.txt"));
    assert_has(
        &scene.read("movecount/problem.yaml"),
        "\"ru\": \"Реверси: число ходов\"",
    );
    assert_agrees(&scene, "reversi-move-count", &report);

    let said = verifyproblem(&scene, "movecount");
    assert_eq!(said.matches(" OK: ").count(), 6, "{said}");
    assert_has(&said, "accepted/reference.rs (Rust) OK: AC (125)");
    assert_has(&said, "wrong_answer/counts-start-discs.rs (Rust) OK: WA");
    // Its only fault was to print to standard output.
    assert_eq!(folders(&report)["prints-to-stdout.rs"], "left out");
}

const SUBTASKS: &str = r#"
[validator]
source = "validator.py"
args = ["--group", "{group}"]

[checker]
kind = "program"
source = "checker.py"

[[group]]
name = "samples"
sample = true

[[group]]
name = "small ones"
tests = ["small/*"]
points = "100/3"
scoring = "min"

[[group]]
name = "all"
tests = ["small/*", "large/*"]
points = "100/3"
scoring = "per-test"

[[group]]
name = "large"
points = "100/3"
depends-on = ["small ones"]

[solutions]
"off-by-one.py" = "PARTIAL"
"small-only.py" = "WA"
"large-only.py" = "WA"
"crash.py" = "RE"
"#;

#[test]
fn subtasks_keep_their_scores_in_a_folder_and_in_a_zip() {
    let scene = Scene::new();
    let checker = "import sys\ngot, right = (open(name, 'rb').read().split() for name in sys.argv[2:])\n\
        if got == [b'%d' % (int(right[0]) + 1)]: print('partially correct (50)', file=sys.stderr); sys.exit(50)\nsys.exit(got != right)";
    let validator = "import sys\na, b = map(int, input().split())\nsys.exit(a > {'small ones': 9, 'samples': 9, 'all': 99, 'large': 99}[sys.argv[2]])";
    scene.package(&[
        ("problem.toml", SUBTASKS),
        ("checker.py", checker),
        ("validator.py", validator),
        (
            "statement.md",
            "# Sum: \"two\"\n\n![](<pictures/a line.png>)\n",
        ),
        ("pictures/a line.png", "picture"),
        ("solutions/right.c", SUM_C),
        ("solutions/off-by-one.py", &printing("a + b + (a == 2)")),
        ("solutions/small-only.py", &printing("(a + b) % 10")),
        (
            "solutions/large-only.py",
            &printing("a + b if a > 9 else 0"),
        ),
        ("solutions/crash.py", "1 / 0"),
    ]);
    for (name, a) in [
        ("samples/1", 0),
        ("small/9", 1),
        ("small/10", 2),
        ("large/1", 50),
    ] {
        scene.write(&format!("p/tests/{name}.in"), format!("{a} 1\n"));
        scene.write(&format!("p/tests/{name}.ans"), format!("{}\n", a + 1));
    }
    for out in ["sum", "sum.zip"] {
        let report = export(&scene, "p", out);
        assert_eq!(report["tests"], 4);
        assert_eq!(
            Vec::from_iter(folders(&report).into_values()),
            [
                "run_time_error",
                "partially_accepted",
                "partially_accepted",
                "accepted",
                "partially_accepted"
            ]
        );
        assert_agrees(&scene, "p", &report);
    }
    let checked = scene.judge("check sum.zip").exits(0);
    assert!(!checked.stdout.contains("duplicate"), "{}", checked.stdout);
    let said = verifyproblem(&scene, "sum");
    for line in [
        "right.c (C) OK: AC (100)",
        "small-only.py (Python 3 (w/PyPy3)) OK: AC (56)",
        "off-by-one.py (Python 3 (w/PyPy3)) OK: AC (44)",
    ] {
        assert_has(&said, line);
    }
    let statement = scene.read("sum/statement/problem.en.md");
    assert_eq!(
        scene.read(&format!(
            "sum/statement/{}",
            statement.split(['<', '>']).nth(1).unwrap()
        )),
        "picture"
    );
    scene.judge("show sum").exits(0).says("# Sum: \"two\"");

    let mut zip = zip::ZipArchive::new(fs::File::open(scene.path("sum.zip")).unwrap()).unwrap();
    for name in [
        "problem.yaml",
        "problem.html",
        ".timelimit",
        "data/secret/2-all/3-1/1.in",
    ] {
        assert!(
            zip.by_name(name).is_ok_and(|file| !file.is_symlink()),
            "{name}"
        );
    }
}

#[test]
fn each_comparer_keeps_its_rules() {
    // The answer, an output that passes, and one that doesn't.
    let cases = [
        ("kind = \"tokens\"", "Yes 1", "Yes\n1", "yes 1"),
        ("kind = \"tokens\"\nignore-case = true", "Да", "дА", "Да да"),
        (
            "kind = \"float\"",
            "0.100000 1000000000",
            "0.100001 1e9",
            "0.1 1000000001",
        ),
        ("kind = \"lines\"", "a b\nc", "a b \nc\n", "a\nb c"),
        (
            "kind = \"lines\"\nany-order = true",
            "a\nb\nb",
            "b\n\na\nb",
            "a\na\nb",
        ),
        ("kind = \"exact\"", "a", "a", "a "),
    ];
    for (checker, answer, right, wrong) in cases {
        let scene = Scene::new();
        let spec = format!("[checker]\n{checker}\n[solutions]\n\"wrong.py\" = \"WA\"");
        scene.problem("p", &spec, &[("1\n", &format!("{answer}\n"))]);
        scene
            .write("p/solutions/right.py", format!("print({right:?})"))
            .write("p/solutions/wrong.py", format!("print({wrong:?})"));
        let report = export(&scene, "p", "out");
        assert_eq!(
            Vec::from_iter(folders(&report).into_values()),
            ["accepted", "wrong_answer"],
            "{checker}"
        );
    }
}

#[test]
fn an_interactor_is_adapted_and_its_sample_is_a_dialogue() {
    let scene = Scene::new();
    scene.judge("new guess --kind interactive").exits(0);
    let report = export(&scene, "guess", "out");
    assert!(
        folders(&report)
            .values()
            .all(|folder| *folder != "left out"),
        "{report:#}"
    );
    assert_agrees(&scene, "guess", &report);
    assert!(
        scene
            .read("out/data/sample/1.interaction")
            .starts_with(">500000\n<")
    );
}

#[test]
fn what_an_interactor_writes_down_is_still_compared() {
    let scene = Scene::new();
    let spec = "[interactor]\nsource = \"talk.py\"\n[checker]\nkind = \"tokens\"\n[solutions]\n\"wrong.py\" = \"WA\"";
    scene.problem("p", spec, &[("1 2\n", "3\n")]).package(&[
        ("talk.py", "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\nopen(sys.argv[2], 'w').write(input())"),
        ("solutions/right.c", SUM_C),
        ("solutions/wrong.py", &printing("a - b")),
    ]);
    let report = export(&scene, "p", "out");
    assert_eq!(
        Vec::from_iter(folders(&report).into_values()),
        ["accepted", "wrong_answer"]
    );
}

/// Sends each of 4 bits `copies` times, and takes the majority. With fewer than 3, a changed bit may win.
fn repeating(copies: usize) -> String {
    format!(
        "mode, _, *cases = open(0).read().split()\nfor case in cases:\n    \
         if mode == 'encode': print(''.join(bit * {copies} for bit in format(int(case), '04b')))\n    \
         else: print(sum(8 >> at for at in range(4) if case[at * {copies}:][:{copies}].count('1') * 2 > {copies}))\n"
    )
}

#[test]
fn a_round_trip_keeps_its_pattern_length_score_and_channel() {
    // Two copies survive only some changes, so its points show that the package makes the very same ones.
    let channels = [
        "kind = \"flip\"\ncount = [0, 1]",
        "kind = \"erase\"\ncount = [0, 1]\nmark = \"0\"",
    ];
    for channel in channels {
        let scene = Scene::new();
        let spec = format!(
            "[checker]\nkind = \"round-trip\"\npattern = '[[:digit:]&&[^2-9]]+'\n\
             [checker.length]\npercent = {{ 12 = 100, 28 = 20 }}\nlinear = true\n[checker.channel]\n{channel}\nseed = 7\n\
             [[tests]]\nname = \"{{n}}\"\ninput = \"encode\\n2\\n{{n}}\\n15\\n\"\ncount = 8\n\
             [solutions]\n\"2.py\" = \"WA\"\n\"5.py\" = \"PARTIAL\"\n\"9.py\" = \"WA\""
        );
        scene.write("p/problem.toml", spec);
        for copies in [2, 3, 5, 9] {
            scene.write(&format!("p/solutions/{copies}.py"), repeating(copies));
        }
        let report = export(&scene, "p", "out");
        assert_eq!(
            Vec::from_iter(folders(&report).into_values()),
            [
                "partially_accepted",
                "accepted",
                "partially_accepted",
                "wrong_answer"
            ]
        );
        assert_agrees(&scene, "p", &report);
        assert_has(
            &scene.read("out/problem.yaml"),
            "type: [scoring, multi-pass]",
        );
    }
}

#[test]
fn graders_become_included_files() {
    let scene = Scene::new();
    let spec = "[grader]\nc = [\"grader.c\", \"add.h\"]\npython = [\"grader.py\"]";
    scene.problem("p", spec, &[("1 2\n", "3\n")]).package(&[
        ("add.h", "int add(int a, int b);"),
        ("grader.c", "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\\n\", add(a, b)); }"),
        ("grader.py", "from add import add\nprint(add(*map(int, input().split())))"),
        ("solutions/in-c.c", "#include \"add.h\"\nint add(int a, int b) { return a + b; }"),
        ("solutions/in-python.py", "def add(a, b): return a + b"),
    ]);
    let report = export(&scene, "p", "add");
    assert_eq!(
        column(&report["solutions"], "path"),
        [
            "submissions/accepted/in-c.c",
            "submissions/accepted/in-python-py"
        ]
    );
    assert_has(
        report["lost"][0].as_str().unwrap(),
        "must be handed in as add.py",
    );
    assert!(
        scene.path("add/include/c/add.h").exists()
            && scene.path("add/include/python3/main.py").exists()
    );
    assert_eq!(verifyproblem(&scene, "add").matches(" OK: AC").count(), 2);
}

#[test]
fn a_right_solution_that_the_package_rejects_is_a_failure() {
    let scene = Scene::new();
    scene.problem("p", "[io]\ninput = \"in.txt\"", &[("3\n", "3\n")]);
    scene.write(
        "p/solutions/computed.py",
        "print(open('in' + '.txt').read())",
    );
    let ran = scene.judge("export p --to kattis --out out").exits(1);
    ran.says("named files (in.txt)")
        .says("computed.py: it is accepted here, but gets RE in the package");
}

#[test]
fn only_an_untouched_export_is_replaced_and_the_manuals_commands_work() {
    let scene = Scene::new();
    scene
        .problem("sum", "", &[("1 2\n", "3\n")])
        .write("sum/solutions/a.c", SUM_C);
    let manual = fs::read_to_string(repository().join("docs/export.md")).unwrap();
    for command in manual.split("```").nth(1).unwrap().lines().skip(1) {
        scene.judge(&command["judge ".len()..]).exits(0);
    }
    export(&scene, "sum", "packages/sum");
    scene.write("packages/sum/notes.txt", "mine");
    for (arguments, cause) in [
        ("sum --out packages/sum", "were changed since"),
        ("sum --out sum", "this is the problem itself"),
        ("sum --out sum/problem.toml", "this is a file"),
        ("packages/sum --out again", "a Kattis package already"),
    ] {
        scene
            .judge(&format!("export --to kattis {arguments}"))
            .exits(2)
            .says(cause);
    }
    assert_eq!(scene.read("packages/sum/notes.txt"), "mine");
    assert_eq!(fs::read_dir(scene.path("packages")).unwrap().count(), 1);
}

/// The problem `p`: one group of 100 points, whose checker says `words` with the output in place of `{n}`.
fn with_scoring_checker(scoring: &str, words: &str) -> Scene {
    let scene = Scene::new();
    let spec = format!(
        "[checker]\nkind = \"program\"\nsource = \"checker.py\"\n[[group]]\nname = \"a\"\npoints = 100\n{scoring}"
    );
    let checker = format!(
        "import sys\nn = int(open('output.txt').read())\nprint('poi' + f'nts {words}', file=sys.stderr)\nsys.exit(7)"
    );
    scene.write("half.py", "print(50)").package(&[
        ("problem.toml", &spec),
        ("checker.py", &checker),
        ("tests/a/1.in", "1\n"),
        ("tests/a/1.ans", "100\n"),
        ("solutions/right.py", "print(100)"),
    ]);
    scene
}

#[track_caller]
fn assert_points(scene: &Scene, solution: &str, points: f64) {
    for problem in ["p", "out"] {
        let document = scene
            .judge(&format!("run {problem} {solution} --json"))
            .json();
        assert_eq!(
            document["results"][0]["points"].as_f64(),
            Some(points),
            "{document:#}"
        );
    }
}

#[test]
fn a_partial_score_is_read_as_the_judge_reads_it() {
    for (scoring, words) in [
        ("scoring = \"min\"", "{n} of max points 100"),
        ("scoring = \"min\"", "{n} few points earned"),
        ("scoring = \"per-test\"", "{n}"),
    ] {
        let scene = with_scoring_checker(scoring, words);
        export(&scene, "p", "out");
        assert_points(&scene, "half.py", 50.0);
    }
}

#[test]
fn a_pass_fail_package_says_that_it_assumes_no_partial_scores() {
    let report = export(&with_scoring_checker("", "{n}"), "p", "out");
    assert_eq!(report["types"][0], "pass-fail");
    assert_has(&report["warnings"].to_string(), "gives no partial scores");
}

#[test]
fn tests_that_cost_nothing_are_scored_so_or_named() {
    let scene = Scene::new();
    let spec =
        "[[group]]\nname = \"samples\"\nsample = true\n[[group]]\nname = \"main\"\npoints = 100\n";
    scene.write("three.py", "print(3)").package(&[
        ("problem.toml", spec),
        ("solutions/right.py", "print(input())"),
        ("tests/samples/1.in", "1\n"),
        ("tests/samples/1.ans", "1\n"),
        ("tests/samples/1.ans.statement", "shown\n"),
        ("tests/main/1.in", "3\n"),
        ("tests/main/1.ans", "3\n"),
    ]);
    let report = export(&scene, "p", "out");
    assert_eq!(report["types"][0], "pass-fail");
    assert_has(&report["lost"][0].to_string(), "fails only samples");
    assert_has(&report["lost"][1].to_string(), "1.ans.statement");

    scene.package(&[
        (
            "problem.toml",
            &format!("{spec}[[group]]\nname = \"extra\"\npoints = 0"),
        ),
        ("tests/extra/1.in", "2\n"),
        ("tests/extra/1.ans", "2\n"),
    ]);
    export(&scene, "p", "out");
    assert_points(&scene, "three.py", 100.0);
}

const CMS_TASK: &str =
    "name: add\ntitle: Add\ntime_limit: 2\nmemory_limit: 256\ninfile: \"\"\noutfile: \"\"";

#[test]
fn a_cms_validator_and_manager_find_their_input_file() {
    let scene = Scene::new();
    let manager = "import sys\nn = int(open('input.txt').read())\nreplies, asks = open(sys.argv[1]), open(sys.argv[2], 'w')\n\
        print(n, file=asks, flush=True)\nprint(float(int(replies.readline()) == 2 * n))";
    scene.package(&[
        ("task.yaml", CMS_TASK),
        ("input/input0.txt", "21\n"),
        ("gen/GEN", "#ST: 100\n1\n"),
        (
            "gen/validator.py",
            "assert open('input.txt').read() == input() + '\\n'",
        ),
        ("check/manager.py", manager),
        ("sol/solution.py", "print(2 * int(input()))"),
    ]);
    let report = export(&scene, "p", "out");
    assert_eq!(folders(&report)["solution.py"], "accepted");
    assert!(
        scene.path("out/input_validators").is_dir()
            && !scene.path("out/input_validators/accept_any.py").exists()
    );
}

#[test]
fn only_a_grader_that_includes_the_solution_is_said_to() {
    for (grader, is_said) in [
        ("// #include \"add.cpp\"\nint main() {}", false),
        ("#include \"add.cpp\"\nint main() {}", true),
    ] {
        let scene = Scene::new();
        scene.package(&[
            ("task.yaml", CMS_TASK),
            ("input/input0.txt", "1 2\n"),
            ("output/output0.txt", "3\n"),
            ("sol/grader.cpp", grader),
        ]);
        let lost = export(&scene, "p", "out")["lost"].to_string();
        assert_eq!(lost.contains("includes add.cpp"), is_said, "{lost}");
    }
}

#[test]
fn a_problem_that_fails_its_own_solution_or_validator_is_a_failure() {
    let scene = Scene::new();
    scene
        .problem("p", "", &[("1\n", "2\n")])
        .write("p/solutions/right.py", "print(1)");
    let failures = || {
        scene
            .judge("export p --to kattis --out out --json")
            .exits(1)
            .json()["failures"]
            .to_string()
    };
    assert_has(&failures(), "right.py: it is not as expected");
    scene.package(&[
        ("problem.toml", "[validator]\nsource = \"validator.py\""),
        ("validator.py", "raise SystemExit('too small')"),
        ("solutions/right.py", "print(2)"),
    ]);
    assert_has(&failures(), "too small");
}

#[test]
fn only_an_untouched_zip_is_replaced() {
    let scene = Scene::new();
    scene
        .problem("p", "", &[("1\n", "1\n")])
        .write("text.zip", "mine");
    scene.zip_package("other.zip", "");
    export(&scene, "p", "out.zip");
    export(&scene, "p", "out.zip");
    let file = fs::File::options()
        .read(true)
        .write(true)
        .open(scene.path("out.zip"));
    let mut zip = zip::ZipWriter::new_append(file.unwrap()).unwrap();
    zip.start_file("notes.txt", zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.finish().unwrap();
    for out in ["text.zip", "other.zip", "out.zip"] {
        let before = fs::read(scene.path(out)).unwrap();
        scene
            .judge(&format!("export p --to kattis --out {out}"))
            .exits(2)
            .says("didn't write");
        assert_eq!(fs::read(scene.path(out)).unwrap(), before);
    }
}
