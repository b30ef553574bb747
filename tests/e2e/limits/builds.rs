//! A compiler has limits too, and passing one spoils nothing else.

use crate::sandbox::hosts::LEVELS;
use crate::sandbox::program;
use crate::support::{Scene, assert_has, message};

#[test]
fn a_build_that_goes_over_a_limit_is_ce_and_the_next_solution_is_judged() {
    let slow = r#"constexpr long spin(long n) { long sum = 0; for (long i = 0; i < 200000; i++) sum += i % n; return sum; }
        template <int N> constexpr long all = spin(N) + all<N - 1>;
        template <> constexpr long all<0> = 0;
        int main() { return all<40>; }"#;
    let doublings: String = (1..=22)
        .map(|n| format!("#define A{n} A{0} A{0}\n", n - 1))
        .collect();
    let greedy = format!("#define A0 1,\n{doublings}int all[] = {{A22}}; int main(void) {{}}");
    // With no `main`, the object file would be the only large one.
    let huge = r#"__asm__(".data\n.space 600000000, 1");"#;
    let limits = "[languages.cpp]\nbuild-time = '1s'\n[languages.c]\nbuild-memory = '100MiB'";
    for host in LEVELS {
        let scene = Scene::with_own_cache();
        scene
            .problem("p", "", &[("", "ok")])
            .write("judge.toml", limits);
        scene
            .write("slow.cpp", slow)
            .write("greedy.c", &greedy)
            .write("huge.c", huge);
        scene.write("fine.c", program(""));
        let results = host.expect_all(
            &scene,
            "p slow.cpp greedy.c huge.c fine.c",
            &["CE", "CE", "CE", "AC"],
        );
        for (result, limit) in results
            .iter()
            .zip(["time limit", "memory limit", "output limit"])
        {
            assert_has(message(result), limit);
        }
    }
}
