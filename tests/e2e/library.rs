//! The public interface.

use judge::{Problem, Verdict};

use crate::support::{JUDGE, Ran, Scene, assert_has};

const INSIDE: &str = "JUDGE_TEST_INSIDE_SCENE";

#[test]
fn a_rust_test_loads_judges_and_reads() {
    // The library takes its cache from the environment, so this test runs itself again inside a scene.
    if std::env::var_os(INSIDE).is_none() {
        let scene = Scene::new();
        scene
            .problem("sum", "", &[("1 2", "3"), ("2 2", "4")])
            .write("three.py", "print(3)");
        let mut again = scene.start(std::env::current_exe().unwrap());
        again.arg("library::").env(INSIDE, "1");
        Ran::from(again.output().unwrap()).exits(0).says("1 passed");
        return;
    }
    let outcome = Problem::load("sum")
        .unwrap()
        .judge("three.py", JUDGE)
        .unwrap();
    assert_eq!(
        (outcome.verdict(), outcome.points()),
        (Verdict::WrongAnswer, 50.0)
    );
    assert_eq!(
        Vec::from_iter(outcome.tests()),
        [("1", Verdict::Accepted), ("2", Verdict::WrongAnswer)]
    );
    assert_has(outcome.message(), "test 2");
    assert_has(
        &Problem::load("ches960").err().unwrap().to_string(),
        "did you mean `chess960`",
    );
}
