//! What was stored in format 1 still opens, and means the same.

use serde_json::{Value, json};

use crate::support::Scene;

const FIXTURE: &str = "tests/fixtures/compatibility/1";

/// Later versions may add fields, but keep these with their types and, measurements aside, their values.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, field: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter()
                .for_each(|(name, then)| assert_holds(&now[name], then, name));
        }
        (Value::Array(now), Value::Array(then)) => {
            assert_eq!(now.len(), then.len(), "{field}");
            now.iter()
                .zip(then)
                .for_each(|(now, then)| assert_holds(now, then, field));
        }
        _ if [
            "cpu_ms",
            "wall_ms",
            "memory_kib",
            "cached",
            "message",
            "isolation",
        ]
        .contains(&field) =>
        {
            assert_eq!(
                std::mem::discriminant(now),
                std::mem::discriminant(then),
                "{field}"
            );
        }
        _ => assert_eq!(now, then, "{field}"),
    }
}

#[test]
fn specs_results_and_store_of_format_1_open() {
    let scene = Scene::new();
    let fixture = scene.copy_from_repository(FIXTURE).path(FIXTURE);
    let judge = |arguments: &str| {
        let mut command = scene.command(arguments);
        command
            .current_dir(&fixture)
            .env("JUDGE_CACHE_DIR", fixture.join("store"));
        crate::support::Ran::from(command.output().unwrap()).exits(0)
    };
    judge("cache")
        .says("5 folders")
        .says("11 logs")
        .says("6 files");
    let then: Value =
        serde_json::from_str(&scene.read(&format!("{FIXTURE}/results.json"))).unwrap();
    assert_holds(&judge("check --exhaustive --json").json(), &then, "");
    let compared = judge("check --exhaustive --json --baseline results.json").json();
    assert_eq!(compared["changes"], json!([]));
}
