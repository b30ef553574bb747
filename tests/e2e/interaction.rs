//! Interactive problems: whose fault it is, transcripts, and passes.

use crate::support::{Scene, assert_has, column, message};

/// Says the test's number, and wants its double back. It rejects whatever else comes, the end included.
const DOUBLING: &str = "import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
got = sys.stdin.readline().strip()
if got != str(2 * n): sys.exit(f'wrong answer {got!r} is not twice {n}')
with open(sys.argv[2], 'w') as f: print(got, file=f)";

const DOUBLES: &str = "print(2 * int(input()))";

fn scene(top: &str, protocol: &str, interactor: &str) -> Scene {
    let scene = Scene::new();
    let spec = format!("{top}\n[interactor]\nsource = 'talk.py'\nprotocol = '{protocol}'");
    scene.problem("p", &spec, &[("21\n", "42\n")]);
    scene.write("p/talk.py", interactor);
    scene
}

/// The message of a Python solution, which must get this verdict.
#[track_caller]
fn judged(scene: &Scene, source: &str, verdict: &str) -> String {
    let result = scene.write("s.py", source).expect("p s.py", verdict);
    message(&result["tests"][0]).to_owned()
}

#[test]
fn the_solutions_own_failure_outranks_what_follows_from_it() {
    let scene = scene("[limits]\ntime = '0.5s'", "testlib", DOUBLING);
    assert_eq!(judged(&scene, DOUBLES, "AC"), "");
    assert_eq!(judged(&scene, "print(5)", "WA"), "'5' is not twice 21");
    assert_has(&judged(&scene, "exit(4)", "RE"), "exited with code 4");
    judged(&scene, "print(42, flush=True); exit(4)", "RE");
    judged(&scene, "for _ in range(10 ** 9): pass", "TLE");
}

#[test]
fn a_rejection_stands_whatever_the_solution_does_next() {
    const REJECTS: &str = "#include <stdio.h>\nint main(void) { getchar(); return 1; }";
    let endings = [
        "abort();",
        "for (long end = time(0) + 20; time(0) < end;);",
        "for (int i = 0; i < 9999999; i++) puts(\"more\");",
    ];
    let scene = Scene::new();
    scene.problem("p", "[interactor]\nsource = 'talk.c'", &[]);
    scene.write("p/talk.c", REJECTS);
    for number in 1..=100 {
        scene.write(&format!("p/tests/{number}.in"), format!("{number}\n"));
    }
    for ending in endings {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>
int main(void) {{ puts(\"no\"); fflush(stdout); {ending} }}"
        );
        let result = scene.write("s.c", source).expect("p s.c", "WA");
        assert_eq!(column(&result["tests"], "verdict"), ["WA"; 100], "{ending}");
    }
}

#[test]
fn an_interactor_may_write_on_after_the_solution_has_gone() {
    let interactor = "import sys
print('x' * 3_000_000, flush=True)
sys.exit(42 if sys.stdin.readline() else 43)";
    judged(&scene("", "kattis", interactor), "", "WA");
}

#[test]
fn a_missing_flush_is_a_timeout_with_a_hint() {
    let scene = scene("[limits]\ntime = '0.5s'", "testlib", DOUBLING);
    let source = "import os\nout = open(1, 'w', buffering=4096)
out.write(f'{2 * int(input())}\\n')\nos.read(0, 1)";
    let said = judged(&scene, source, "TLE");
    assert_has(&said, "idle");
    assert_has(&said, "flush");
}

#[test]
fn a_crashed_interactor_is_the_jurys_fault() {
    let scene = scene("", "testlib", "raise KeyError('no table')");
    assert_has(&judged(&scene, DOUBLES, "JE"), "KeyError: 'no table'");
}

#[test]
fn the_transcript_is_shown_on_failure_and_kept() {
    let scene = scene("", "testlib", DOUBLING);
    scene.write("s.py", "print(int(input()) + 1)");
    scene
        .judge("run p s.py --rerun")
        .exits(1)
        .says("< 21")
        .says("> 22");
    scene
        .write("s.py", DOUBLES)
        .expect("p s.py --keep kept", "AC");
    assert_eq!(scene.read("kept/p/s.py/1/transcript"), "< 21\n> 42\n");
    assert_eq!(scene.read("kept/p/s.py/1/answer"), "42\n");
}

#[test]
fn what_a_testlib_interactor_writes_goes_to_the_checker() {
    let compared = scene("[checker]\nkind = 'tokens'", "testlib", DOUBLING);
    judged(&compared, DOUBLES, "AC");
    compared.write("p/tests/1.ans", "43\n");
    assert_has(&judged(&compared, DOUBLES, "WA"), "expected `43`, got `42`");

    let checked = scene(
        "[checker]\nkind = 'program'\nsource = 'c.py'",
        "testlib",
        DOUBLING,
    );
    let checker = "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nexit(7)";
    checked.write("p/c.py", checker).write("s.py", DOUBLES);
    assert_eq!(checked.expect("p s.py", "PARTIAL")["points"], 42.0);
}

#[test]
fn no_other_interactor_can_have_a_checker() {
    let scene = scene("[checker]\nkind = 'tokens'", "kattis", DOUBLING);
    let ran = scene.write("s.py", DOUBLES).judge("run p s.py").exits(2);
    ran.says("only a `testlib` interactor");
}

#[test]
fn each_protocol_gives_partial_scores() {
    let kattis = "import sys
print(open(sys.argv[1]).read().strip(), flush=True)
with open(sys.argv[3] + 'score.txt', 'w') as f: f.write(input())
sys.exit(42)";
    let testlib = "import sys
print(open(sys.argv[1]).read().strip(), flush=True)
print('points', input(), file=sys.stderr)
sys.exit(7)";
    let cms = "import sys
from_solution, to_solution = open(sys.argv[1]), open(sys.argv[2], 'w')
print(input(), file=to_solution, flush=True)
print(int(from_solution.readline()) / 100)";
    for (protocol, interactor) in [("kattis", kattis), ("testlib", testlib), ("cms", cms)] {
        let scene = scene("", protocol, interactor);
        scene.write("s.py", DOUBLES);
        for sandbox in ["auto", "none"] {
            let result = scene.expect(&format!("p s.py --sandbox {sandbox}"), "PARTIAL");
            assert_eq!(result["points"], 42.0, "{protocol}");
        }
    }
}

#[test]
fn an_interactor_leads_through_passes_whose_input_only_it_sees() {
    let interactor = "import sys
n, *secret = open(sys.argv[1]).read().split()
print(n, flush=True)
got = input()
if got != str(2 * int(n)): sys.exit(43)
if not secret:
    with open(sys.argv[3] + 'nextpass.in', 'w') as f: print(got, 'secret', file=f)
sys.exit(42)";
    let scene = scene("passes = 2", "kattis", interactor);
    scene
        .write("s.py", DOUBLES)
        .expect("p s.py --keep kept", "AC");
    assert_eq!(
        scene.read("kept/p/s.py/1/pass-2.transcript"),
        "< 42\n> 84\n"
    );
    assert_has(&judged(&scene, "input(); print(42)", "WA"), "pass 2: ");
}

/// A Polygon package that runs twice, whose main solution doubles. Its checker wants four times the test.
fn run_twice(interactor: &str) -> Scene {
    let checker = "import sys
test, output, answer = (int(open(name).read()) for name in sys.argv[1:4])
assert answer == 4 * test
sys.exit(output != answer)";
    let descriptor = format!(
        r#"<problem short-name="p"><judging run-count="2"><testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual"/></tests></testset></judging>
<assets><checker type="testlib"><source path="check.py" type="python.3"/></checker>{interactor}
<solutions><solution tag="main"><source path="main.py" type="python.3"/></solution></solutions>
</assets></problem>"#
    );
    let scene = Scene::new();
    scene
        .write("p/problem.xml", descriptor)
        .write("p/tests/01", "21\n")
        .write("p/check.py", checker)
        .write("p/talk.py", DOUBLING)
        .write("p/main.py", DOUBLES);
    scene
}

#[test]
fn polygon_runs_twice_with_an_interactor_in_neither_one_or_both_runs() {
    let source = r#"<source path="talk.py" type="python.3"/>"#;
    let both = "<runs><run>1</run><run>2</run></runs>";
    let interactors = [
        (String::new(), [false, false]),
        (format!("<interactor>{source}</interactor>"), [true, false]),
        (
            format!("<interactor>{source}{both}</interactor>"),
            [true, true],
        ),
    ];
    for (interactor, talks) in interactors {
        let scene = run_twice(&interactor);
        scene
            .write("s.py", DOUBLES)
            .expect("p s.py --keep kept", "AC");
        assert_eq!(scene.read("kept/p/s.py/01/pass-2.input"), "42\n");
        let kept = |name| scene.path(&format!("kept/p/s.py/01/{name}")).exists();
        assert_eq!(["transcript", "pass-2.transcript"].map(kept), talks);
        assert_has(&judged(&scene, "input(); print(42)", "WA"), "pass 2: ");
    }
}

#[test]
fn a_crash_stands_even_if_the_interactor_then_trips_over_it() {
    for (protocol, verdict) in [("testlib", "RE"), ("kattis", "JE")] {
        judged(&scene("", protocol, "int(input())"), "exit(3)", verdict);
    }
}
