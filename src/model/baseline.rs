//! What is needed of an earlier `--json` document to compare with it.

use serde::Deserialize;

use super::Verdict;

/// The results of an earlier run, to compare this one with.
#[derive(Clone, Debug, Deserialize)]
pub struct Baseline {
    pub results: Vec<EarlierResult>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct EarlierResult {
    pub problem: String,
    pub solution: String,
    pub contestant: Option<String>,
    pub verdict: Verdict,
    pub points: f64,
    pub as_expected: Option<bool>,
    #[serde(default)]
    pub tests: Vec<EarlierTest>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct EarlierTest {
    pub name: String,
    pub verdict: Verdict,
    pub points: Option<f64>,
    pub cpu_ms: Option<f64>,
}
