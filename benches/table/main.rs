//! Measures the judge beside a floor and its peers, and prints a Markdown table. `scripts/bench` runs it.

mod floor;
mod judge;
mod measure;
mod peers;
mod programs;
mod rows;
mod scene;
mod table;

use std::process::ExitCode;

use rows::{ROWS, Row};
use scene::Scene;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    // Only `cargo bench` passes it; `cargo test --all-targets` runs this program too.
    if !names.iter().any(|name| name == "--bench") {
        eprintln!("this is a benchmark: run scripts/bench");
        return ExitCode::SUCCESS;
    }
    names.retain(|name| name != "--bench");
    match chosen(&names).and_then(|rows| measure_all(&rows)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn chosen(names: &[String]) -> Result<Vec<&'static Row>> {
    if names.is_empty() {
        return Ok(ROWS.iter().filter(|row| row.by_default).collect());
    }
    let named = |name: &String| {
        ROWS.iter().find(|row| row.name == name).ok_or_else(|| {
            let known: Vec<_> = ROWS.iter().map(|row| row.name).collect();
            format!(
                "there is no row `{name}`; the rows are {}",
                known.join(", ")
            )
            .into()
        })
    };
    names.iter().map(named).collect()
}

/// A row that can't be measured is shown as such, and doesn't cost the others.
fn measure_all(rows: &[&Row]) -> Result {
    let mut lines = Vec::new();
    for row in rows {
        let started = std::time::Instant::now();
        eprint!("{} ", row.name);
        let measured = Scene::new(row.name).and_then(|scene| (row.measure)(&scene));
        lines.extend(measured.unwrap_or_else(|error| vec![table::Line::failed(row.name, &error)]));
        eprintln!(" {:.0?}", started.elapsed());
    }
    table::print(&lines);
    match lines.iter().any(table::Line::has_failed) {
        true => Err("something could not be measured".into()),
        false => Ok(()),
    }
}
