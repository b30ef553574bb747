//! Where a command's report goes: stdout and the files that the flags name.

use std::io::{self, BufWriter, Write};

use anstyle::{AnsiColor, Style};
use clap::Args;

use super::exit::Exit;
use crate::judging::{Engine, Error};
use crate::model::Report;
use crate::report;
use crate::text::printable;

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();

#[derive(Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Print one JSON document on stdout, and nothing else there
    #[arg(long)]
    pub json: bool,
}

impl ReportFlags {
    /// Whether a report will show accepted tests and expected failures too.
    pub fn shows_everything(&self) -> bool {
        false
    }

    /// Writes what the command found wherever it is wanted. Ctrl-C before any result gives an empty report.
    pub fn publish(&self, engine: &Engine, found: Result<Report, Error>) -> Result<Exit, Error> {
        let report = match found {
            Err(Error::Interrupted) => Report {
                interrupted: true,
                ..engine.report()
            },
            found => found?,
        };
        print(|out| match self.json {
            true => report::json::write(&report, out),
            false => report::terminal::write(&report, out),
        })?;
        Ok(Exit::of_report(&report))
    }
}

/// Writes to stdout, in colour where that fits. A reader that has gone, such as `head`, is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(64 << 10, anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Judge(format!("can't write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn complain(error: &Error) {
    let annotated = match error {
        Error::Input(error) => error.annotated(),
        _ => None,
    };
    let plain = || format!("{ERROR}error{ERROR:#}: {}", printable(error.to_string()));
    _ = writeln!(anstream::stderr(), "{}", annotated.unwrap_or_else(plain));
}
