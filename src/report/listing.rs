//! What `judge list` shows.

use std::io::{self, Write};

use serde_json::json;

use super::terminal::style::{BOLD, DIM, Field, PLAIN, align};
use crate::model::{Checker, Contest, Objective, Passes, Problem};
use crate::text::{one_line, units};

pub fn write(
    problems: &[Problem],
    contests: &[Contest],
    with_solutions: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    if problems.is_empty() {
        return writeln!(out, "No problems yet: `judge new NAME` starts one.");
    }
    let headings = [
        "Problem", "Kind", "Time", "Memory", "Tests", "Points", "Title",
    ];
    table(&headings, problems.iter().map(problem_row).collect(), out)?;
    if !contests.is_empty() {
        writeln!(out)?;
        table(
            &["Contest", "Scoring", "Problems"],
            contests.iter().map(contest_row).collect(),
            out,
        )?;
    }
    let solutions = problems
        .iter()
        .flat_map(|p| p.solutions.iter().map(move |s| (p, s)));
    let rows = solutions
        .filter(|_| with_solutions)
        .map(|(problem, solution)| {
            let cells = [&problem.id, &solution.name, &solution.expected.label];
            cells.map(|text| Field::left(PLAIN, one_line(text))).into()
        });
    let rows: Vec<_> = rows.collect();
    if !rows.is_empty() {
        writeln!(out)?;
        table(&["Problem", "Solution", "Expected"], rows, out)?;
    }
    Ok(())
}

fn table(headings: &[&str], mut rows: Vec<Vec<Field>>, out: &mut dyn Write) -> io::Result<()> {
    rows.insert(
        0,
        headings
            .iter()
            .map(|heading| Field::left(DIM, heading))
            .collect(),
    );
    align(&rows)
        .0
        .iter()
        .try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

fn problem_row(problem: &Problem) -> Vec<Field> {
    let limits = problem.rules.limits;
    let time = match problem.time_inference {
        Some(_) => "inferred".to_owned(),
        None => units::time(limits.time),
    };
    let tests = match test_counts(problem) {
        (ordinary, 0) => ordinary.to_string(),
        (ordinary, exhaustive) => format!("{ordinary} + {exhaustive} exhaustive"),
    };
    let plain = [
        kind(problem).into(),
        time,
        units::size(limits.memory),
        tests,
        match problem.objective {
            Objective::Max => problem.max_points().to_string(),
            Objective::Min => "fewest".into(),
        },
        one_line(&problem.title),
    ];
    let id = Field::left(BOLD, one_line(&problem.id));
    [id].into_iter()
        .chain(plain.map(|text| Field::left(PLAIN, text)))
        .collect()
}

fn contest_row(contest: &Contest) -> Vec<Field> {
    vec![
        Field::left(BOLD, one_line(&contest.id)),
        Field::left(PLAIN, json!(contest.scoring).as_str().unwrap_or_default()),
        Field::left(PLAIN, one_line(contest.problems.join(", "))),
    ]
}

fn kind(problem: &Problem) -> &'static str {
    let rules = &problem.rules;
    match (
        &rules.checker,
        rules.interactor.is_some(),
        rules.passes == Passes::UpTo(1),
    ) {
        (Checker::RoundTrip(_), ..) => "round-trip",
        (_, true, true) => "interactive",
        (_, true, false) => "interactive multi-pass",
        (_, false, false) => "multi-pass",
        (_, false, true) => "batch",
    }
}

/// Ordinary and exhaustive.
fn test_counts(problem: &Problem) -> (usize, usize) {
    let exhaustive = problem.tests.iter().filter(|test| test.exhaustive).count();
    (problem.tests.len() - exhaustive, exhaustive)
}

pub fn write_json(
    problems: &[Problem],
    contests: &[Contest],
    warnings: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    let problem = |problem: &Problem| {
        let limits = problem.rules.limits;
        let (tests, exhaustive_tests) = test_counts(problem);
        json!({
            "id": problem.id,
            "title": problem.title,
            "kind": kind(problem),
            "time_limit_ms": problem.time_inference.is_none().then_some(limits.time.as_secs_f64() * 1e3),
            "memory_limit_kib": limits.memory / units::KIB,
            "max_points": problem.max_points().to_f64(),
            "tests": tests,
            "exhaustive_tests": exhaustive_tests,
            "solutions": Vec::from_iter(problem.solutions.iter().map(|solution| &solution.name)),
        })
    };
    let contest = |contest: &Contest| json!({"id": contest.id, "title": contest.title, "scoring": contest.scoring, "problems": contest.problems});
    let document = json!({
        "format": 1,
        "problems": Vec::from_iter(problems.iter().map(problem)),
        "warnings": warnings,
        "contests": Vec::from_iter(contests.iter().map(contest)),
    });
    writeln!(out, "{document:#}")
}
