//! What the judging commands print and write.

mod folder;
mod json;
mod junit;
mod terminal;

use crate::support::{SUM_C, Scene};

/// Wrong from the number 7000 on, which only hidden tests reach.
pub const SMALL_C: &str = r#"#include <stdio.h>
int main(void) { short a, b; scanf("%hd %hd", &a, &b); fprintf(stderr, "read %d\n", b); printf("%d\n", a < 7000 ? a + b : -a); }"#;

/// Wrong everywhere, in bytes that a terminal, XML or HTML would act on.
pub const HOSTILE_C: &str = r#"#include <stdio.h>
int main(void) { fputs("\033[2J\377 </pre><script>alert(1)</script>]]>\n", stdout); fputs("\033]0;title\007\357\277\277\n", stderr); }"#;

/// Always fails, as a jury program must not.
pub const BROKEN_CHECKER_C: &str = r#"#include <stdio.h>
int main(void) { fputs("jury-secret\n", stderr); return 3; }"#;

const SUM_SPEC: &str = r#"
title = "Two numbers"

[[group]]
name = "samples"
sample = true

[[group]]
name = "small"
points = 40

[[group]]
name = "large"
points = 60
"#;

/// The problem `sum`, with `more` at the end of its spec, and solutions to it.
pub fn sum(more: &str) -> Scene {
    let scene = Scene::new();
    for (name, input, answer) in [
        ("samples/1", "11 22\n", "33\n"),
        ("small/1", "4101 1313\n", "5414\n"),
        ("small/2", "4202 1414\n", "5616\n"),
        ("large/1", "7303 1515\n", "8818\n"),
        ("large/2", "7404 1616\n", "9020\n"),
    ] {
        scene.write(&format!("problems/sum/tests/{name}.in"), input);
        scene.write(&format!("problems/sum/tests/{name}.ans"), answer);
    }
    scene
        .write("judge.toml", "[contests.class]\ntitle = \"Class\"\n")
        .write("problems/sum/problem.toml", format!("{SUM_SPEC}{more}"))
        .write("good.c", SUM_C)
        .write("small.c", SMALL_C)
        .write("hostile.c", HOSTILE_C)
        .write("broken.c", "int main(void) { return missing; }\n");
    scene
}

/// `sum` with three solutions of its own, of which `surprise.c` is not as expected.
pub fn sum_with_solutions() -> Scene {
    let expected = "[solutions]\n'good.c' = 'AC'\n'small.c' = 'WA'\n'surprise.c' = 'AC'\n";
    let scene = sum(expected);
    scene
        .write("solutions/sum/good.c", SUM_C)
        .write("solutions/sum/small.c", SMALL_C)
        .write("solutions/sum/surprise.c", SMALL_C);
    scene
}

/// Gives `sum` a checker that always fails.
pub fn break_checker(scene: &Scene) {
    let spec = scene.read("problems/sum/problem.toml");
    let checker = "\n[checker]\nkind = 'program'\nsource = 'checker.c'\n";
    scene
        .write("problems/sum/problem.toml", spec + checker)
        .write("problems/sum/checker.c", BROKEN_CHECKER_C);
}

/// Four contestants' work on `sum`, in the folder `class`.
pub fn class() -> Scene {
    let scene = sum("");
    scene
        .write("class/Мария 李/sum.c", SUM_C)
        .write("class/Boris/sum.c", SMALL_C)
        .write("class/Boris/essay.docx", "PK")
        .write("class/=1+1/sum.c", HOSTILE_C)
        .write("class/<script>alert(1)/sum.c", scene.read("broken.c"));
    scene
}
