//! Folders that hold only tests.

use crate::support::{SUM_C, Scene, column};

#[test]
fn each_naming_is_judged_in_natural_order() {
    for (input, answer) in [
        ("#.in", "#.out"),
        ("#.IN", "#.ANS"),
        ("#", "#.a"),
        ("input#.txt", "output#.txt"),
        ("input/#.txt", "output/#.txt"),
        ("test/#.in", "test/#.out"),
    ] {
        let scene = Scene::new();
        scene.write("sum.c", SUM_C).write("p/README.md", "notes");
        for (number, sum) in [("1", "2"), ("2", "3"), ("10", "wrong")] {
            let named = |pattern: &str| format!("p/{}", pattern.replace('#', number));
            scene.write(&named(input), format!("{number} 1\r\n"));
            scene.write(&named(answer), sum);
        }
        let result = scene.expect("p sum.c", "WA");
        assert_eq!(column(&result["tests"], "name"), ["1", "2", "10"]);
        assert_eq!(column(&result["tests"], "verdict"), ["AC", "AC", "WA"]);
        assert_eq!(result["max_points"], 100.0);
    }
}

#[test]
fn an_unusable_folder_is_refused_with_the_cause() {
    for (files, cause) in [
        ("notes.md", "no problem here"),
        ("a/problem.yaml a/1.in a/1.ans", "such as `a` in it"),
        ("1.in", "1.in: this input has no answer"),
        ("1.in 1.out 2.out", "2.out: this answer has no input"),
        ("1.in 1.out input1.txt", "both claim test `1`"),
    ] {
        let scene = Scene::new();
        scene.write("sum.c", SUM_C);
        for name in files.split(' ') {
            scene.write(&format!("p/{name}"), "1 2\n");
        }
        scene.judge("run p sum.c").exits(2).says(cause);
    }
}

#[test]
fn a_pipe_is_named_and_never_opened() {
    let scene = Scene::new();
    scene.write("sum.c", SUM_C).write("p/1.out", "3\n");
    assert!(
        scene
            .start("mkfifo")
            .arg("p/1.in")
            .status()
            .unwrap()
            .success()
    );
    scene
        .judge("run p sum.c")
        .exits(2)
        .says("1.in: this is not a regular file");
}

#[test]
fn a_checker_that_nothing_declares_is_pointed_out() {
    let scene = Scene::new();
    scene.write("sum.c", SUM_C).write("p/check.cpp", "");
    scene.write("p/1.in", "1 2\n").write("p/1.out", "3\n");
    scene
        .judge("run p sum.c")
        .exits(0)
        .says("check.cpp is not used");
}
