//! `judge run`: its flags, its order and its exit codes.

use crate::support::{Ran, SUM_C, Scene, assert_has, column, message, without_measurements};

/// Tests 1, 2 and 10. `three.py` passes only the second.
fn sums() -> Scene {
    let scene = Scene::with_own_cache();
    scene
        .problem("sum", "", &[("1 1", "2"), ("1 2", "3")])
        .write("sum/tests/10.in", "5 5")
        .write("sum/tests/10.ans", "10")
        .write("sum.c", SUM_C)
        .write("three.py", "print(3)");
    scene
}

#[test]
fn tests_go_in_natural_order() {
    let result = sums().expect("sum three.py", "WA");
    assert_eq!(column(&result["tests"], "name"), ["1", "2", "10"]);
    assert_eq!(column(&result["tests"], "verdict"), ["WA", "AC", "WA"]);
}

#[test]
fn the_first_test_decides_even_if_it_ends_last() {
    let scene = sums();
    scene.write(
        "late.py",
        "import time\nif input() == '1 1':\n    time.sleep(0.3)\nelse:\n    exit(1)",
    );
    assert_has(message(&scene.expect("sum late.py -j 3", "WA")), "test 1");
    let result = scene.expect("sum late.py -j 3 --fail-fast", "WA");
    assert_eq!(column(&result["tests"], "verdict"), ["WA", "SKIP", "SKIP"]);
}

#[test]
fn the_json_does_not_depend_on_the_number_of_jobs() {
    let scene = Scene::new();
    for flags in ["", "--fail-fast"] {
        let command = format!("chess960 one-collision.rs rides-on-order.rs {flags}");
        let [one, eight] =
            [1, 8].map(|jobs| without_measurements(scene.run(&format!("{command} -j {jobs}"))));
        assert_eq!(one, eight);
    }
}

#[test]
fn exit_codes_tell_whose_fault_it_is() {
    let scene = sums();
    scene.judge("run sum sum.c").exits(0);
    scene.judge("run sum sum.c three.py").exits(1);
    scene
        .judge("run sum absent.c")
        .exits(2)
        .says("absent.c: no such file");
    scene
        .judge("run ches960 sum.c")
        .exits(2)
        .says("did you mean `chess960`");
    scene
        .judge("run sum.c sum")
        .exits(2)
        .says("the problem comes first");
    scene
        .judge("run sum sum.c --test 7")
        .exits(2)
        .says("matches no test");
    scene
        .judge("run sum sum.c --time-limit soon")
        .exits(2)
        .says("not a time");
    scene
        .write(
            "sum/problem.toml",
            "[checker]\nkind = \"program\"\nsource = \"check.py\"",
        )
        .write(
            "sum/check.py",
            "import sys\nsys.exit(1 if '1 1' in open(sys.argv[1]).read() else 3)",
        );
    let judged = scene.judge("run sum sum.c --json").exits(3).json();
    assert_eq!(
        column(&judged["results"][0]["tests"], "verdict"),
        ["WA", "JE", "JE"]
    );
    let again = scene.judge("run sum sum.c --json").json();
    let cached = again["results"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["cached"] == true);
    assert_eq!(Vec::from_iter(cached), [true, false, false]);
}

#[test]
fn the_repeat_command_runs_just_that_test() {
    let scene = Scene::new();
    scene
        .write("my sums/a[1] *.in", "1 1")
        .write("my sums/a[1] *.ans", "2")
        .write("my sums/a1 b.in", "1 1")
        .write("my sums/a1 b.ans", "3")
        .write("it's.py", "print(3)");
    let first = scene.expect(r#"'my sums' "it's.py" --time-limit 1500ms"#, "WA");
    let repeat = first["repeat"].as_str().unwrap();
    assert_has(repeat, "--time-limit 1.5s");
    let again = scene.expect(repeat.strip_prefix("judge run ").unwrap(), "WA");
    assert_eq!(column(&again["tests"], "name"), ["a[1] *"]);
}

#[test]
fn keep_saves_each_runs_files() {
    let scene = sums();
    scene.write(
        "loud.py",
        "import sys\nprint(3)\nprint('note', file=sys.stderr)",
    );
    for folder in ["kept", "again"] {
        scene
            .judge(&format!("run sum loud.py --keep {folder}"))
            .exits(1);
        let kept = ["input", "output", "stderr", "answer"]
            .map(|name| scene.read(&format!("{folder}/sum/loud.py/10/{name}")));
        assert_eq!(kept, ["5 5\n", "3\n", "note\n", "10\n"]);
    }
}

#[test]
fn limits_can_be_overridden() {
    let scene = sums();
    scene.write("large.py", "block = b'x' * (100 << 20)\nprint(3)");
    scene.expect("sum large.py --test 2", "AC");
    scene.expect("sum large.py --test 2 --memory-limit 64m", "MLE");
    scene.write(
        "slow.py",
        "import time\nwhile time.process_time() < 0.5:\n    pass\nprint(3)",
    );
    scene.expect("sum slow.py --test 2 --time-limit 200ms", "TLE");
}

#[test]
fn a_built_executable_can_be_solution_and_reference() {
    let scene = sums();
    Ran::from(
        scene
            .start("gcc")
            .args(["sum.c", "-o", "sum/built"])
            .output()
            .unwrap(),
    )
    .exits(0);
    scene
        .write("sum/problem.toml", "reference = \"built\"")
        .write("sum/tests/11.in", "40 2");
    scene.judge("check sum").exits(0);
    scene.expect("sum sum/built", "AC");
    assert_has(message(&scene.expect("sum three.py --test 11", "WA")), "42");
}

#[test]
fn list_shows_the_bundled_problems_anywhere() {
    let scene = Scene::new();
    scene
        .judge("list")
        .exits(0)
        .says("75 + 960 exhaustive")
        .says("ladder");
    let listed = scene.judge("list --json").json();
    assert_eq!(column(&listed["problems"], "id").len(), 7);
    assert_eq!(column(&listed["contests"], "id"), ["chess", "reversi"]);
}

#[test]
fn the_judge_says_what_it_does_when_asked() {
    let scene = Scene::new();
    scene
        .problem("p", "", &[("1", "1")])
        .write("a.py", "print(1)");
    let log = |flags: &str, setting: Option<&str>| {
        let mut command = scene.command(&format!("run p a.py --json --rerun {flags}"));
        command
            .env_remove("RUST_LOG")
            .envs(setting.map(|setting| ("RUST_LOG", setting)));
        let ran = crate::support::Ran::from(command.output().unwrap()).exits(0);
        assert_eq!(ran.json()["results"][0]["verdict"], "AC");
        ["judging jobs=1", "a job ended"].map(|line| ran.stderr.contains(line))
    };
    assert_eq!(log("", None), [false, false]);
    assert_eq!(log("-v", None), [true, false]);
    assert_eq!(log("-vv", None), [true, true]);
    assert_eq!(log("", Some("judge::exec=debug")), [false, true]);
}
