//! A Kattis package's own validators: of output, interactive, multi-pass, and of input.

use super::{MODERN, one_sum, sums};
use crate::support::package::printing;
use crate::support::{Scene, assert_has, message};

#[test]
fn the_output_validator_gets_both_sets_of_flags() {
    let scene = one_sum("validation: custom\nvalidator_flags: first 1e-6");
    let validator = "import sys
open(sys.argv[3] + 'judgemessage.txt', 'w').write('flags: ' + ' '.join(sys.argv[4:]))
sys.exit(42 if int(input()) % 2 == int(open(sys.argv[2]).read()) % 2 else 43)";
    scene.package(&[
        ("output_validators/parity/parity.py", validator),
        ("data/testdata.yaml", "output_validator_flags: second"),
        ("submissions/accepted/odd.py", "print(7)"),
        ("submissions/wrong_answer/even.py", "print(8)"),
    ]);
    let results = scene.checked(0);
    assert_has(
        message(&results["wrong_answer/even.py"]["tests"][0]),
        "flags: first 1e-6 second",
    );
}

#[test]
fn each_dialect_declares_interaction() {
    let validator = "import sys
a, b = open(sys.argv[1]).read().split()
print(a, 10 * int(b), flush=True)
sys.exit(42 if sys.stdin.readline().strip() == '21' else 43)";
    for (metadata, place) in [
        ("validation: custom interactive", "output_validators/v.py"),
        (
            &format!("{MODERN}type: interactive"),
            "output_validator/v.py",
        ),
        (
            "problem_format_version: 2023-07-draft\ntype: [pass-fail, interactive]",
            "output_validator/v/v.py",
        ),
    ] {
        let scene = one_sum(metadata);
        scene.package(&[
            (place, validator),
            ("submissions/wrong_answer/three.py", "print(3)"),
        ]);
        assert_eq!(scene.checked(0).len(), 2);
    }
}

#[test]
fn passes_are_limited_as_the_package_says() {
    // It asks for sums until they reach 5: three passes.
    let validator = "import sys
total = sum(map(int, open(sys.argv[1]).read().split()))
if sys.stdin.read().strip() != str(total):
    sys.exit(43)
if total < 5:
    open(sys.argv[3] + 'nextpass.in', 'w').write(f'{total} 1\\n')
sys.exit(42)";
    for (metadata, verdict) in [
        (
            "validation: custom multi-pass\nlimits:\n  validation_passes: 3",
            "AC",
        ),
        (
            &format!("{MODERN}  validation_passes: 3\ntype: pass-fail multi-pass"),
            "AC",
        ),
        (&format!("{MODERN}type: multi-pass"), "JE"),
    ] {
        let scene = one_sum(metadata);
        scene.package(&[("output_validator/v.py", validator)]);
        scene.write("s.py", printing("a + b"));
        scene.expect("p s.py", verdict);
    }
}

#[test]
fn input_validators_get_their_groups_arguments() {
    let validator =
        "import sys\nsys.exit(42 if max(map(int, input().split())) <= int(sys.argv[1]) else 43)";
    for (metadata, file, setting) in [
        ("", "testdata.yaml", "input_validator_flags: #"),
        (
            MODERN,
            "test_group.yaml",
            "input_validator_args: {bounds: [#]}",
        ),
    ] {
        let scene: Scene = sums(
            metadata,
            &[("secret/big/1", 50, 2), ("secret/small/1", 5, 2)],
        );
        let bound = |group, most| {
            scene.write(
                &format!("p/data/secret/{group}/{file}"),
                setting.replace('#', most),
            )
        };
        scene.package(&[("input_validators/bounds.py", validator)]);
        bound("big", "50");
        bound("small", "5");
        scene.checked(0);
        bound("small", "4");
        scene.judge("check p").exits(2).says("secret/small/1");
    }
}
