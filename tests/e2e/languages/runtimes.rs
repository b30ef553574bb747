//! A runtime's defaults fail no right program, and hide no crash.

use super::{judge_all, judge_files, shell, with_sum};
use crate::support::{Scene, assert_has, message};

const PYPY: &str = "#!/usr/bin/env pypy3\n";
const POOL: &str = "from multiprocessing import Pool
if __name__ == '__main__':
    with Pool(2) as pool: print(sum(pool.map(int, input().split())))";

fn java_thread(body: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] a) {{ new Thread(() -> {{ {body} }}).start(); }} }}"
    )
}

fn python_thread(body: &str) -> String {
    format!("import threading\ndef solve(): {body}\nthreading.Thread(target=solve).start()")
}

fn rust_thread(body: &str) -> String {
    format!("fn main() {{ let _ = std::thread::spawn(|| {{ {body} }}).join(); }}")
}

#[test]
fn python_takes_integers_of_any_length() {
    let literal = "9".repeat(5000);
    let program = format!("print(1000007 + len(str({literal})) - 5000 + int('0' * 5000))");
    let files = [
        ("a.py", program.clone()),
        ("b.py", format!("{PYPY}{program}")),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn recursion_is_bounded_by_memory_alone() {
    let python = "import functools, threading
def plain(n): return plain(n - 1) + 1 if n else 0
@functools.lru_cache(None)
def cached(n): return cached(n - 1) + 1 if n else 0
def summed(n): return sum(summed(n - 1) for _ in [0]) + 1 if n else 0
plain(100_000), cached(20_000)
threading.Thread(target=lambda: print(summed(20_000) * 50 + 7)).start()";
    let rust = rust_thread(
        "fn down(n: u32) -> u32 { if n == 0 { 7 } else { std::hint::black_box(down(n - 1)) + 1 } }
        println!(\"{}\", down(1000000));",
    );
    let java = java_thread(
        "System.out.println(new Object() { int down(int n) { return n == 0 ? 7 : down(n - 1) + 1; } }.down(1000000));",
    );
    // A stack that large is more than a test may take.
    let go = "package main\nimport (\"fmt\"; \"runtime/debug\")
func main() { if debug.SetMaxStack(1 << 20) >= 1 << 30 { fmt.Println(1000007) } }";
    let files = [
        ("a.py", python),
        ("b.py", &format!("{PYPY}{python}")),
        ("a.rs", &rust),
        ("a.java", &java),
        ("a.go", go),
        (
            "mle-deeper.py",
            "def down(n): return n and down(n - 1)\ndown(3_900_000)",
        ),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn a_dead_thread_is_the_verdict_only_where_the_output_is_rejected() {
    let files = [
        ("re-a.java", java_thread("throw new Error();")),
        (
            "mle-a.java",
            java_thread("System.out.println(new long[60_000_000].length);"),
        ),
        (
            "late.java",
            java_thread("System.out.println(1000007); throw new Error();"),
        ),
        (
            "wa-a.java",
            java_thread("System.err.println(\"Exception\");"),
        ),
        ("re-a.py", python_thread("1 / 0")),
        (
            "re-b.py",
            format!("{PYPY}{}", python_thread("print(1); 1 / 0")),
        ),
        (
            "re-c.py",
            "import multiprocessing as m\nif __name__ == '__main__': m.Process(target=abs).start()"
                .into(),
        ),
        ("mle-a.py", python_thread("raise MemoryError")),
        ("late.py", python_thread("print(1000007); 1 / 0")),
        ("re-a.rs", rust_thread("panic!()")),
        ("late.rs", rust_thread("println!(\"1000007\"); panic!()")),
    ];
    let scene = with_sum(Scene::new());
    let report = judge_files(&scene, &files);
    assert_has(
        message(&report["results"][0]),
        "a thread of the solution died",
    );
    let spec = "io = { output = 'out.txt' }";
    scene
        .problem("to-file", spec, &[("", "1")])
        .expect("to-file re-a.java", "RE");
}

#[test]
fn a_pool_of_processes_works_or_is_told_what_was_refused() {
    let scene = with_sum(Scene::new());
    scene.write("pool.py", POOL);
    scene.write(
        "re-socket.py",
        "import socket\nsocket.socket(socket.AF_UNIX)",
    );
    scene.expect("sum pool.py --sandbox full", "AC");
    let refused = scene.expect("sum pool.py --sandbox reduced", "RE");
    assert_has(message(&refused), "sandbox refused it /dev/shm");
    let refused = scene.expect("sum re-socket.py", "RE");
    assert_has(message(&refused), "the sandbox refused it a socket");
}

#[test]
fn a_python_whose_default_is_a_fork_server_forks() {
    // What Python 3.14 does by itself, for a machine with an older one.
    let as_in_3_14 = "import importlib.machinery as m
run = m.SourceFileLoader.exec_module
def exec_module(loader, module):
    run(loader, module)
    if module.__name__ == 'multiprocessing.context':
        module._default_context._default_context = module._concrete_contexts['forkserver']
m.SourceFileLoader.exec_module = exec_module";
    let scene = with_sum(Scene::new());
    scene.write("pool.py", format!("{as_in_3_14}\n{POOL}"));
    scene.expect("sum pool.py --sandbox full", "AC");
}

#[test]
fn a_sanitizer_reports_real_errors_and_nothing_else() {
    let scene = with_sum(Scene::new());
    let program = |index| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\nchar *volatile p;
            int main() {{ for (int i = 0; i < 9000; i++) {{ free(p); p = memset(malloc(50000), 1, 50000); }}
            p[{index}] = 1; puts(\"1000007\"); }}"
        )
    };
    scene
        .write("a.c", program(0))
        .write("re-b.c", program(50000));
    shell(
        &scene,
        "gcc -fsanitize=address -o address a.c; gcc -fsanitize=leak -o leak a.c; gcc -fsanitize=address -o re-b re-b.c",
    );
    for level in ["--sandbox full", "--sandbox reduced"] {
        judge_all(&scene, &["./address", "./leak", "./re-b"], level);
    }
    scene.write("judge.toml", "[languages.c]\nflags = '-fsanitize=address'");
    judge_all(&scene, &["a.c", "re-b.c"], "");
}

#[test]
fn pascal_projects_have_integers_of_32_bits() {
    let sum = "var a, b: integer; begin read(a, b); writeln(a + b) end.";
    let files = [
        ("a.dpr", format!("program a;\n{{$APPTYPE CONSOLE}}\n{sum}")),
        ("b.DPR", sum.into()),
        ("a.lpr", sum.into()),
        ("folder/a.dpr", "uses n; begin writeln(get) end.".into()),
        (
            "folder/n.pas",
            "unit n; interface function get: integer; implementation function get: integer; begin result := 1000007 end; end.".into(),
        ),
        ("wa-plain.pas", sum.into()),
    ];
    judge_files(&with_sum(Scene::new()), &files);
}

#[test]
fn pascals_crt_leaves_the_output_alone() {
    let scene = Scene::new();
    let answer = "ab".repeat(100) + "\n";
    scene.problem("p", "[checker]\nkind = 'exact'", &[("100\n", &answer)]);
    let program = "uses Crt; var i, n: longint;
        begin ClrScr; TextColor(Yellow); GotoXY(5, 5); while KeyPressed do ReadKey; readln(n);
        for i := 1 to n do if not KeyPressed then write('ab');
        writeln; Delay(100); repeat until KeyPressed; ReadKey; close(input); ReadKey end.";
    for name in ["a.pas", "a.dpr"] {
        scene
            .write(name, program)
            .expect(&format!("p {name}"), "AC");
    }
}

#[test]
fn a_dead_thread_is_the_verdict_of_an_interaction_that_it_cut_short() {
    let scene = Scene::new();
    let spec = "[interactor]\nsource = 'talk.py'\nprotocol = 'kattis'";
    let talk = "import sys\nsys.exit(42 if sys.stdin.readline() == '1\\n' else 43)";
    scene
        .problem("p", spec, &[("", "")])
        .write("p/talk.py", talk);
    for (body, verdict) in [
        ("1 / 0", "RE"),
        ("print(2, flush=True); 1 / 0", "WA"),
        ("print(1, flush=True); 1 / 0", "AC"),
    ] {
        scene
            .write("a.py", python_thread(body))
            .expect("p a.py", verdict);
    }
}

#[test]
fn python_may_multiply_its_lifted_recursion_limit() {
    let program =
        "import sys\nsys.setrecursionlimit(sys.getrecursionlimit() * 1000)\nprint(1000007)";
    judge_files(&with_sum(Scene::new()), &[("a.py", program)]);
}
