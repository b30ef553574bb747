//! A solution's tests as bars of an SVG that is 100 high and one unit wide a test.

use std::fmt::Write;

use crate::model::{Judgement, TestRecord, Verdict};
use crate::report::words;
use crate::text::units;

/// So that a few tests don't become a few slabs.
const LEAST_WIDTH: usize = 24;
/// Where the limit is drawn; bars above it are cut at the top.
const LIMIT_HEIGHT: f64 = 80.0;
const LEAST_HEIGHT: f64 = 6.0;

pub struct Bars {
    pub width: usize,
    /// One path for each verdict, with failures last so that they are drawn on top.
    pub paths: Vec<(Verdict, String)>,
}

pub struct Plot {
    pub bars: Bars,
    pub caption: String,
}

impl Bars {
    /// Bars of one height.
    pub fn strip(judgement: &Judgement) -> Self {
        Self::of(judgement, |_| 100.0)
    }

    fn of(judgement: &Judgement, height: impl Fn(&TestRecord) -> f64) -> Self {
        let path = |verdict: Verdict| {
            let (mut path, mut last) = (String::new(), 0);
            for (x, record) in judgement.tests.iter().enumerate() {
                if record.result.verdict == verdict {
                    // Relative moves keep a large contest's page small.
                    let height = height(record).round();
                    _ = write!(path, "m{} 0v{height}V0", x - last);
                    last = x;
                }
            }
            (!path.is_empty()).then_some((verdict, path))
        };
        Self {
            width: judgement.tests.len().max(LEAST_WIDTH),
            paths: Verdict::ALL.into_iter().filter_map(path).collect(),
        }
    }
}

impl Plot {
    pub fn of(judgement: &Judgement) -> Option<Self> {
        let ran = |record: &&TestRecord| !record.result.passes.is_empty();
        let records = judgement.tests.iter().filter(ran);
        let slowest = records.rev().max_by_key(|r| r.result.usage().cpu_us)?;
        let limit = judgement.limits.time;
        let share = |record: &TestRecord| record.result.usage().cpu().div_duration_f64(limit);
        let height =
            |record: &TestRecord| (share(record) * LIMIT_HEIGHT).clamp(LEAST_HEIGHT, 100.0);
        Some(Self {
            bars: Bars::of(judgement, height),
            caption: format!(
                "CPU time of each test against the limit of {} (dashed). The slowest took {}.",
                units::time(limit),
                words::time(slowest.result.usage())
            ),
        })
    }
}
