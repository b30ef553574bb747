//! The standings as one table, which every report lays out in its own way.

use std::fmt;

use super::words;
use crate::model::{Cell, ContestScoring, Objective, Points, Standing, Standings, Verdict};

/// What stands in one place of the table.
#[derive(Clone, Debug, PartialEq)]
pub enum StandingsEntry {
    /// Nothing was handed in.
    Empty,
    Number(Points),
    /// Under `icpc`: the attempts made, and the minute of the accepted one.
    Attempts {
        count: usize,
        solved: bool,
        minute: Option<u64>,
    },
    /// Rejected, on a problem where less is better.
    NoScore,
    NotJudged,
}

pub const PROVISIONAL: &str = "some work was not judged, so the total and the rank may change";

/// Whether the rows are ranked by points, and fewer are better.
pub fn lowest_wins(standings: &Standings) -> bool {
    (standings.scoring, standings.objective) == (ContestScoring::Points, Objective::Min)
}

/// The headings of the columns that rank the contestants.
pub fn total_headings(standings: &Standings) -> &'static [&'static str] {
    match standings.scoring {
        _ if lowest_wins(standings) => &["Scored", "Points"],
        ContestScoring::Points => &["Points"],
        ContestScoring::Ladder => &["Level", "Points"],
        ContestScoring::Icpc => &["Solved", "Penalty"],
    }
}

/// One for each of [`total_headings`].
pub fn totals(standings: &Standings, row: &Standing) -> Vec<Points> {
    let whole = |count: u64| Points::whole(i64::try_from(count).unwrap_or(i64::MAX));
    match standings.scoring {
        _ if lowest_wins(standings) => vec![whole(row.scored() as u64), row.points],
        ContestScoring::Points => vec![row.points],
        ContestScoring::Ladder => vec![whole(row.level.unwrap_or(1) as u64), row.points],
        ContestScoring::Icpc => vec![whole(row.solved as u64), whole(row.penalty.unwrap_or(0))],
    }
}

/// How to read these rows, where they aren't plain points.
pub fn footnotes(standings: &Standings, rows: &[Standing]) -> Vec<String> {
    let mut notes = Vec::new();
    if standings.scoring == ContestScoring::Icpc {
        notes.push(
            "2 (35): solved at attempt 2, in minute 35; 2 failed: two attempts, unsolved".into(),
        );
    }
    if lowest_wins(standings) {
        notes.push(
            "ranked by the most problems with a score, then the fewest tests not passed, then the fewest points"
                .into(),
        );
    }
    if rows.iter().any(Standing::is_provisional) {
        notes.push(format!("* {PROVISIONAL}"));
    }
    notes
}

impl StandingsEntry {
    pub fn of(standings: &Standings, cell: Option<&Cell>) -> Self {
        match cell {
            None => Self::Empty,
            Some(cell) if cell.not_judged => Self::NotJudged,
            Some(cell) if standings.scoring == ContestScoring::Icpc => Self::Attempts {
                count: cell.attempts,
                solved: cell.solved,
                minute: cell.minute,
            },
            Some(cell) if !cell.has_score => Self::NoScore,
            Some(cell) => Self::Number(cell.points),
        }
    }
}

impl fmt::Display for StandingsEntry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Empty => Ok(()),
            Self::Number(points) => write!(f, "{points}"),
            Self::Attempts {
                count,
                solved,
                minute,
            } => match (solved, minute) {
                (true, Some(minute)) => write!(f, "{count} ({minute})"),
                (true, None) => write!(f, "{count} (solved)"),
                (false, _) => write!(f, "{count} failed"),
            },
            Self::NoScore => f.write_str(words::NO_SCORE),
            Self::NotJudged => f.write_str(Verdict::JudgeError.in_words()),
        }
    }
}

/// The verdict whose colour a cell takes.
pub fn tone(cell: &Cell) -> Verdict {
    match cell {
        _ if cell.not_judged => Verdict::JudgeError,
        _ if cell.solved => Verdict::Accepted,
        _ if cell.points > Points::ZERO => Verdict::Partial,
        _ => Verdict::WrongAnswer,
    }
}

/// `A` to `Z`, and numbers after that.
pub fn letter(index: usize) -> String {
    match ('A'..='Z').nth(index) {
        Some(letter) => letter.to_string(),
        None => (index + 1).to_string(),
    }
}
