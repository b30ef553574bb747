//! The `--json` document.

mod document;
mod layout;
mod setting;

use std::io::{self, BufWriter, Write};

pub use document::Document;
use serde::Serialize;
pub use setting::{Calibrations, Stress};

use crate::model::Report;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_document(&Document::of(report), out)
}

pub fn write_document(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let mut json =
        serde_json::Serializer::with_formatter(&mut out, layout::JsonFormatter::default());
    document.serialize(&mut json)?;
    writeln!(out)?;
    out.flush()
}
