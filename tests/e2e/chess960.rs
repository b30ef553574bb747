//! The bundled Chess960 problem, with one C++ solution into which each test puts a fault.

use serde_json::Value;

use crate::support::{Scene, assert_has, column, message};

/// Scharnagl's numbering. `ENCODE` may change `rank`, the position of `x`, before it is printed.
const SCHARNAGL: &str = include_str!("../fixtures/scharnagl.cpp");

fn solution(encode: &str, decode: &str) -> Scene {
    let scene = Scene::new();
    let source = SCHARNAGL.replace("/* ENCODE */", encode);
    scene.write("s.cpp", source.replace("/* DECODE */", decode));
    scene
}

fn runs(result: &Value) -> usize {
    let tests = result["tests"].as_array().unwrap().iter();
    tests
        .map(|test| test["passes"].as_array().unwrap().len())
        .sum()
}

#[test]
fn any_numbering_passes_and_exhaustive_adds_1920_runs() {
    let scene = solution("", "");
    let ordinary = scene.expect("chess960 s.cpp", "AC");
    assert_eq!(ordinary["points"], 100.0);
    let exhaustive = scene.expect("chess960 s.cpp --exhaustive", "AC");
    assert_eq!(runs(&exhaustive) - runs(&ordinary), 1920);
    assert_eq!(exhaustive["round_trip"]["distinct_cases"], 960);
    assert_eq!(exhaustive["round_trip"]["distinct_messages"], 960);
}

#[test]
fn an_invalid_position_is_named_by_its_number_and_rule() {
    let faults = [
        ("BRBKRQNN", "both bishops are on dark squares"),
        ("KRRBBQNN", "the king is not between the rooks"),
    ];
    for (rank, rule) in faults {
        let scene = solution(&format!("if (x == 402) strcpy(rank.at, \"{rank}\")"), "");
        let result = scene.expect("chess960 s.cpp", "WA");
        assert_has(message(&result), &format!("(x = 402): {rule}"));
        assert_eq!(result["points"], 0.0);
    }
}

#[test]
fn two_numbers_on_one_position_are_both_named() {
    let scene = solution("if (x == 402) rank = position(17)", "");
    let result = scene.expect("chess960 s.cpp", "WA");
    for part in ["x = 402", "17", "two numbers share one position"] {
        assert_has(message(&result), part);
    }
}

#[test]
fn only_exhaustive_catches_a_fault_of_one_lone_number() {
    let scene = solution("", "if (t == 1 && x == 777) x = 778");
    scene.expect("chess960 s.cpp", "AC");
    let result = scene.expect("chess960 s.cpp --exhaustive", "WA");
    for part in ["pass 2 (decode)", "x = 777", "decoded as `778`"] {
        assert_has(message(&result), part);
    }
}

#[test]
fn a_number_that_rides_on_t_fails_the_audit_which_repeats_with_both_tests() {
    let scene = solution(
        "rank = position((x + t) % 960 + 1)",
        "x = (x - 2 - t + 960) % 960 + 1",
    );
    let result = scene.expect("chess960 s.cpp", "WA");
    let said = message(&result);
    let named = said.split("in test ").skip(1);
    let tests: Vec<&str> = named
        .filter_map(|rest| rest.split([' ', ',']).next())
        .collect();
    assert_eq!(tests.len(), 2, "{said}");

    let shown = scene.judge("run chess960 s.cpp").exits(1).stdout;
    let repeat = shown.lines().find_map(|line| line.split_once("judge run "));
    let repeated = scene.expect(repeat.unwrap().1, "WA");
    assert_eq!(column(&repeated["tests"], "name"), tests);
    assert_eq!(message(&repeated), said);
}
