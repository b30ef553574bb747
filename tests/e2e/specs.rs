//! Specs with faults, specs as people save them, and the schemas.

use crate::support::{Scene, repository};

/// Each is the spec, with ` | ` for a line feed; the line at fault; and a part of the message.
const FAULTS: &[(&str, usize, &str)] = &[
    ("title = 'a' | titel = 'b'", 2, "did you mean `title`?"),
    ("[limits] | tmie = 1", 2, "did you mean `time`?"),
    ("time-limit = 1", 1, "set `time` under `[limits]`"),
    ("[limits] | points = 1", 2, "above the first table"),
    ("title = 'a | points = 1", 1, "string"),
    ("title\u{A0}= 'a'", 1, "no-break space"),
    (" | title = “a”", 2, "curly quotes"),
    ("title = 5", 1, "expected a string"),
    ("new-key = 1 | format = 2", 2, "format 2 is newer"),
    ("[limits] | time = 'fast'", 2, "is not a time"),
    ("[limits] | time = 2000", 2, "seconds or milliseconds"),
    ("[limits] | memory = true", 2, "a number or a string"),
    ("points = -1", 1, "from 0 to"),
    ("points = nan", 1, "not a number of points"),
    ("passes = 2", 1, "needs a checker program"),
    ("passes = 0", 1, "from 1 to 100"),
    ("board = 'chees'", 1, "did you mean `chess`?"),
    ("reference = 'g.cc'", 1, "did you mean `g.c`?"),
    ("shared = [ | 'gone.h']", 2, "no file `gone.h`"),
    ("[io] | input = '../in'", 2, "plain file name"),
    ("[io] | input = 'a' | output = 'A'", 3, "different names"),
    ("[checker] | kind = 'flaot'", 2, "did you mean `float`?"),
    ("[checker] | absolute = 0.1", 2, "kind = \"float\""),
    ("[checker] | kind = 'float' | relative = -1", 3, "0 or more"),
    ("[checker] | kind = 'program'", 2, "needs a `source`"),
    (
        "[checker] | kind = 'round-trip' | pattern = '('",
        3,
        "unclosed group",
    ),
    (
        "[checker] | kind = 'round-trip' | modes = ['a']",
        3,
        "two different words",
    ),
    (
        "checker.kind = 'chess960' | interactor.source = 'g.c'",
        2,
        "can't have an interactor",
    ),
    (" | [validator]", 2, "missing key `source`"),
    ("[[group]] | name = 'x'", 2, "matches no test"),
    ("[[group]] | name = 'a' | tests = '['", 3, "glob"),
    (
        "[[group]] | name = 'a' | [[group]] | name = 'a'",
        4,
        "two groups",
    ),
    (
        "[[group]] | name = 'a' | [[group]] | name = 'b' | tests = '*' | exhaustive = true",
        5,
        "already in group `a`",
    ),
    (
        "[[group]] | name = 'a' | depends-on = 'aa'",
        3,
        "did you mean `a`?",
    ),
    (
        "group = [{ name = 'a', depends-on = 'b' }, | { name = 'b', depends-on = 'a' }]",
        1,
        "circle",
    ),
    (
        "points = 50 | [[group]] | name = 'a' | points = 40",
        1,
        "add up to 40",
    ),
    (
        "[[group]] | name = 'a' | [[tests]] | name = 'b' | input = '' | answer = ''",
        4,
        "in no group",
    ),
    ("[[tests]] | name = 'b' | input = '1'", 2, "has no answer"),
    ("[[tests]] | name = 'b'", 2, "needs `run` or `input`"),
    (
        "[[tests]] | name = '../b' | run = 'g.c'",
        2,
        "relative path",
    ),
    (
        "[[tests]] | name = 'b' | run = 'g.c' | count = 2",
        2,
        "needs `{n}`",
    ),
    (
        "[[tests]] | name = '{n}' | input = '' | count = 4000000000",
        4,
        "from 1 to 100000",
    ),
    (
        "[[tests]] | name = 'b' | run = 'g.c {sed}'",
        3,
        "`{sed}` has no value",
    ),
    ("[[tests]] | name = 'b' | run = 'g.c \"1'", 3, "quote"),
    ("[[tests]] | name = 'a/1' | input = ''", 2, "same name"),
    ("[stress] | run = 'g.c 1'", 2, "no `{seed}`"),
    ("[solutions] | 'g.c' = 'TL'", 2, "did you mean `TLE`?"),
    ("[solutions] | g.c = 'AC'", 2, "in quotes"),
    ("[solutions] | 'h.c' = 'AC'", 2, "no file `h.c`"),
    (
        "[solutions] | 'g.c' = { verdikt = 'AC' }",
        2,
        "did you mean `verdict`?",
    ),
    (
        "[solutions] | 'g.c' = { points = [2, 1] }",
        2,
        "least, most",
    ),
    (
        "[solutions] | 'g.c' = { language = 'pypi' }",
        2,
        "did you mean `pypy`?",
    ),
];

const WORKSPACE_FAULTS: &[(&str, usize, &str)] = &[
    ("[contest.a]", 1, "did you mean `contests`?"),
    ("format = 7", 1, "newer"),
    ("[contests.a] | scoring = 'ICPC'", 2, "did you mean `icpc`?"),
    ("[contests.a] | problems = ['p', | 'p']", 3, "listed twice"),
    ("[contests.a] | problems = ['pp']", 2, "no problem `pp`"),
    ("[contests.a] | penalty = -1", 2, "whole number"),
];

fn workspace() -> Scene {
    let scene = Scene::new();
    for file in ["problem.toml", "g.c", "tests/a/1.in", "tests/a/1.ans"] {
        scene.write(&format!("problems/p/{file}"), "");
    }
    scene.write("judge.toml", "");
    scene
}

#[test]
fn each_fault_is_named_at_its_line() {
    for (file, faults) in [
        ("problems/p/problem.toml", FAULTS),
        ("judge.toml", WORKSPACE_FAULTS),
    ] {
        let scene = workspace();
        for (spec, line, cause) in faults {
            scene.write(file, spec.replace(" | ", "\n"));
            let refusal = scene.judge("check").exits(2);
            refusal.says(cause).says(&format!("{line} | ")).says(file);
        }
    }
}

#[test]
fn test_sets_that_cannot_be_used_are_refused() {
    let scene = workspace();
    scene.write("empty/problem.toml", "");
    scene.judge("check empty").exits(2).says("has no tests");
    scene.write("problems/p/tests/2.in", "");
    scene
        .judge("check")
        .exits(2)
        .says("tests/2.in: test `2` has no answer");
}

#[test]
fn huge_and_deep_specs_are_refused() {
    let scene = workspace();
    let series = format!(
        "[[tests]]\nname = '{{n}}'\ncount = 99999\ninput = '{}'",
        "1".repeat(1000)
    );
    for (spec, cause) in [
        ("#".repeat(5 << 20), "over the limit of 4 MiB"),
        (format!("title = {}", "[".repeat(100_000)), "problem.toml"),
        (series, "64 MiB"),
    ] {
        scene.write("problems/p/problem.toml", spec);
        scene.judge("check").exits(2).says(cause);
    }
}

#[test]
fn a_spec_reads_the_same_however_it_is_saved() {
    let scene = workspace();
    let listing = |spec: &[u8]| {
        scene.write("problems/p/problem.toml", spec);
        let mut listed = scene.judge("list --json").exits(0).says("Сумма").json();
        (listed["warnings"].take().to_string(), listed)
    };
    let (_, clean) =
        listing("title = 'Сумма'\n[limits]\ntime = '1500ms'\nmemory = '64MiB'\n".as_bytes());
    let windows = "\u{FEFF}title = 'Сумма'\r\n[limits]\r\ntime = 1.5\r\nmemory = '64 MB'";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cp1251 = b"title = '\xD1\xF3\xEC\xEC\xE0'\n[limits]\ntime = '1,5 s'\nmemory = 64\n";
    for untidy in [windows.as_bytes(), &utf16, cp1251] {
        let (warnings, listed) = listing(untidy);
        assert_eq!(listed, clean);
        assert_eq!(warnings.contains("windows-1251"), untidy == cp1251);
    }
}

#[test]
fn unlisted_sources_are_solutions_of_their_own_workspace_only() {
    let scene = workspace();
    let spec = "shared = ['solutions/common.c']\nsolutions.'wrong/listed.c' = 'WA'";
    scene.write("problems/p/problem.toml", spec);
    for file in [
        "common.c",
        "notes.txt",
        "wrong/listed.c",
        "wrong/other.c",
        "many/main.c",
    ] {
        scene.write(&format!("problems/p/solutions/{file}"), "");
    }
    scene.write("solutions/p/outer.PY", "");
    let listing = scene
        .judge("list p")
        .exits(0)
        .says("outer.PY")
        .says("wrong/other.c")
        .says("many");
    assert!(!listing.stdout.contains("common") && !listing.stdout.contains("notes"));
    scene.problem("elsewhere/p", "", &[("", "")]);
    assert!(
        !scene
            .judge("list elsewhere/p")
            .exits(0)
            .stdout
            .contains("outer")
    );
}

#[test]
fn the_examples_of_the_manual_pass_the_check() {
    let page = std::fs::read_to_string(repository().join("docs/specs.md")).unwrap();
    let blocks = page.split("```toml\n").skip(1);
    let blocks: Vec<&str> = blocks
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    let scene = Scene::new();
    scene
        .write("judge.toml", blocks[1])
        .judge("new sum")
        .exits(0);
    scene.write("problems/sum/problem.toml", blocks[0]);
    scene.judge("check").exits(0);
}

#[test]
fn the_committed_schemas_are_current() {
    for name in [
        "problem",
        "workspace",
        "results",
        "stress",
        "audit",
        "calibrate",
        "dry-run",
        "show",
        "export",
    ] {
        let printed = Scene::new().judge(&format!("schema {name}")).exits(0);
        assert!(printed.json()["properties"]["format"].is_object());
        let file = format!("schemas/{name}.json");
        let committed = std::fs::read_to_string(repository().join(&file)).unwrap();
        assert!(
            printed.stdout == committed,
            "run `judge schema {name} > {file}`"
        );
    }
}

#[test]
fn a_tolerance_that_lacks_its_minus_gets_a_warning_at_its_line() {
    let scene = Scene::new();
    scene.write("a.py", "print(2.5)");
    for (tolerance, warnings) in [
        ("absolute = 1e6", 1),
        ("relative = 6", 1),
        ("absolute = 0.5", 0),
    ] {
        let spec = format!("[checker]\nkind = 'float'\n{tolerance}");
        scene.problem("p", &spec, &[("", "2.5")]);
        let shown = scene.judge("run p a.py").exits(0).stdout;
        assert_eq!(
            shown.matches("problem.toml:3: a tolerance of").count(),
            warnings,
            "{shown}"
        );
    }
}

#[test]
fn a_group_that_is_only_named_like_the_samples_gets_a_warning() {
    let scene = Scene::new();
    scene.write("a.py", "print(1)");
    for (keys, warnings) in [("", 1), ("sample = true", 0), ("points = 50", 0)] {
        let spec = format!(
            "[[group]]\nname = 'samples'\ntests = '1'\n{keys}\n[[group]]\nname = 'rest'\ntests = '2'"
        );
        scene.problem("p", &spec, &[("", "1"), ("2", "1")]);
        let shown = scene.judge("run p a.py").exits(0).stdout;
        let warning = "problem.toml:2: group `samples` is hidden and worth 50 points";
        assert_eq!(shown.matches(warning).count(), warnings, "{shown}");
    }
}
