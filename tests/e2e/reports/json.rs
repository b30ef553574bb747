use serde_json::{Value, json};
use snapbox::{assert_data_eq, file};

use super::{break_checker, class, sum};
use crate::support::Scene;

fn masked(scene: &Scene, arguments: &str) -> String {
    let document = scene.judge(&format!("{arguments} --json --rerun")).stdout;
    serde_json::from_str::<Value>(&document).unwrap();
    let measured = r#"("(?:cpu_ms|wall_ms)": )[\d.]+(?:(, "memory_kib": )\d+)?"#;
    let isolation = regex::Regex::new(r#""(full|reduced|none)""#).unwrap();
    let document = isolation.replace(&document, "[LEVEL]");
    let measured = regex::Regex::new(measured).unwrap();
    measured
        .replace_all(&document, |found: &regex::Captures| {
            let memory = found.get(2).map(|key| format!("{}_", key.as_str()));
            format!("{}_{}", &found[1], memory.unwrap_or_default())
        })
        .into_owned()
}

#[test]
fn the_document_is_the_same_at_any_number_of_jobs() {
    let scene = sum("");
    for jobs in [1, 8] {
        let document = masked(&scene, &format!("run sum small.c -j {jobs}"));
        assert_data_eq!(document, file!["snapshots/run-json.txt"].raw());
    }
}

#[test]
fn a_cell_leads_to_its_result() {
    let document = class().judge("grade class --json").exits(0).json();
    let second = &document["standings"][1];
    assert_eq!(
        (&second["rank"], &second["points"]),
        (&json!(2), &json!(40.0))
    );
    let result = second["cells"][0]["result"].as_u64().unwrap() as usize;
    assert_eq!(document["results"][result]["contestant"], "Boris");
    assert_eq!(document["left_out"][0]["file"], "Boris/essay.docx");
}

#[test]
fn an_unjudged_cell_has_no_points() {
    let scene = class();
    break_checker(&scene);
    let document = scene.judge("grade class --json").exits(3).json();
    let mut rows = document["standings"].as_array().unwrap().iter();
    let row = rows.find(|row| row["contestant"] == "Boris").unwrap();
    assert_eq!(row["provisional"], true);
    assert_eq!(row["cells"][0]["not_judged"], true);
    assert_eq!(row["cells"][0]["points"], Value::Null);
}
