//! The `--json` document.

mod document;
mod layout;

use std::io::{self, BufWriter, Write};

pub use document::Document;
use serde::Serialize;

use crate::model::Report;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let mut json = serde_json::Serializer::with_formatter(&mut out, layout::Layout::default());
    Document::of(report).serialize(&mut json)?;
    writeln!(out)?;
    out.flush()
}
