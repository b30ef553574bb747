//! What submissions got. A judging is one time that one was judged: a short row, and the whole `Judgement` apart.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::{Connection, Params, Result, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::columns::{Json, JudgingId, Moment, SubmissionId, Word, rows, run, value};
use crate::model::{GroupScore, Judgement, Points, ProblemOutline, Verdict};

/// Those that [`Judging::read`] takes, of the table named `j`.
pub const COLUMNS: &str =
    "j.id, j.submission, j.state, j.started_at, j.ended_at, j.version, j.verdict, j.points,
    j.has_score, j.missed_tests, j.is_incomplete, j.slowest_us, j.group_scores";

#[derive(Clone, Debug)]
pub struct Judging {
    pub id: JudgingId,
    pub submission: SubmissionId,
    pub state: JudgingState,
    pub started: Moment,
    pub ended: Moment,
    /// Of the problem that it was judged on.
    pub version: String,
    pub verdict: Verdict,
    pub points: Points,
    pub has_score: bool,
    pub missed_tests: usize,
    pub is_incomplete: bool,
    pub slowest_us: i64,
    /// Only `ioi` needs them, so they stay JSON until asked for.
    group_scores: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JudgingState {
    Current,
    Replaced,
    /// By a rejudge that has not been applied.
    Proposed,
}

/// A judgement that has yet to be stored.
pub struct NewJudging {
    pub submission: SubmissionId,
    pub started: Moment,
    pub ended: Moment,
    pub version: String,
    pub judgement: Judgement,
}

/// The outlines that have been read, by version, so that many judgements share one.
pub type Outlines = HashMap<String, Arc<ProblemOutline>>;

impl Judging {
    /// From the row's first columns; `None` where a join found no judging.
    pub(super) fn read(row: &Row) -> Result<Option<Self>> {
        let Some(id) = row.get(0)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            id,
            submission: row.get(1)?,
            state: row.get::<_, Word<_>>(2)?.0,
            started: row.get(3)?,
            ended: row.get(4)?,
            version: row.get(5)?,
            verdict: row.get::<_, Word<_>>(6)?.0,
            points: row.get::<_, Word<_>>(7)?.0,
            has_score: row.get(8)?,
            missed_tests: row.get::<_, u32>(9)? as usize,
            is_incomplete: row.get(10)?,
            slowest_us: row.get(11)?,
            group_scores: row.get(12)?,
        }))
    }

    pub fn groups(&self) -> serde_json::Result<Vec<GroupScore>> {
        serde_json::from_slice(self.group_scores.as_bytes())
    }

    /// `JE` if the judge failed on any test, since the verdict and the points may then be wrong.
    pub fn shown_verdict(&self) -> Verdict {
        match self.is_incomplete {
            true => Verdict::JudgeError,
            false => self.verdict,
        }
    }

    /// The whole of it, with every test's result.
    pub fn judgement(&self, db: &Connection, outlines: &mut Outlines) -> Result<Judgement> {
        if !outlines.contains_key(&self.version) {
            let query = "SELECT outline FROM problem_versions WHERE version = ?";
            let Json(outline) = value(db, query, [&self.version])?;
            outlines.insert(self.version.clone(), outline);
        }
        let query = "SELECT judgement FROM judging_details WHERE judging = ?";
        let Json(judgement) = value(db, query, [self.id])?;
        Ok(Judgement {
            problem: outlines[&self.version].clone(),
            ..judgement
        })
    }
}

pub(super) fn select(
    db: &Connection,
    condition: &str,
    values: impl Params,
) -> Result<Vec<Judging>> {
    let query = format!("SELECT {COLUMNS} FROM judgings j WHERE {condition} ORDER BY j.id");
    Ok(rows(db, &query, values, Judging::read)?
        .into_iter()
        .flatten()
        .collect())
}

pub fn get(db: &Connection, id: JudgingId) -> Result<Option<Judging>> {
    Ok(select(db, "j.id = ?", [id])?.pop())
}

/// Those that count or once counted, the oldest first.
pub fn of_submission(db: &Connection, submission: SubmissionId) -> Result<Vec<Judging>> {
    select(
        db,
        "j.submission = ? AND j.state != 'proposed'",
        [submission],
    )
}

pub fn add_version(db: &Connection, version: &str, outline: &ProblemOutline) -> Result<()> {
    run(
        db,
        "INSERT OR IGNORE INTO problem_versions VALUES (?, ?)",
        params![version, Json(outline)],
    )
    .map(drop)
}

pub fn add(db: &Connection, new: &NewJudging, state: JudgingState) -> Result<JudgingId> {
    let judgement = &new.judgement;
    let values = params![
        new.submission,
        Word(state),
        new.started,
        new.ended,
        new.version,
        Word(judgement.verdict),
        Word(judgement.points),
        judgement.has_score(),
        judgement.missed_tests as i64,
        judgement.is_incomplete(),
        judgement.usage().cpu_us as i64,
        Json(&judgement.groups),
    ];
    let id = run(
        db,
        "INSERT INTO judgings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        values,
    )?;
    // The list of tests may be long, and is stored once for each version.
    let mut whole = json!(judgement);
    whole["problem"]["tests"] = json!([]);
    run(
        db,
        "INSERT INTO judging_details VALUES (?, ?)",
        params![id, Json(whole)],
    )?;
    Ok(JudgingId(id))
}

pub fn set_state(db: &Connection, id: JudgingId, state: JudgingState) -> Result<()> {
    run(
        db,
        "UPDATE judgings SET state = ? WHERE id = ?",
        params![Word(state), id],
    )
    .map(drop)
}

/// For each problem and version of it, how many submissions have their verdict from that one.
pub fn count_by_version(db: &Connection) -> Result<Vec<(String, String, i64)>> {
    let query = "SELECT s.problem, j.version, count(*) FROM submissions s
        JOIN judgings j ON j.submission = s.id AND j.state = 'current' WHERE NOT s.is_trial GROUP BY 1, 2";
    rows(db, query, [], |row| row.try_into())
}
