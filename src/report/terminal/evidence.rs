//! What a failed test read and wrote.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::style::{self, BAD, BOLD, DIM, GOOD, PLAIN, paint};
use crate::model::{Diff, DiffSide, Evidence, Excerpt, TestResult, Verdict};
use crate::report::words;
use crate::text::{counted, printable, shorten, units};

const EXCERPT_LINES: usize = 20;
const EXCERPT_COLUMNS: usize = 200;

/// The test's name, its verdict, the reason, and whatever evidence the result holds.
pub fn failure(name: &str, result: &TestResult, out: &mut dyn Write) -> io::Result<()> {
    let label = paint(BOLD, words::test_label(name, result));
    let verdict = paint(style::of_verdict(result.verdict), result.verdict.in_words());
    writeln!(out, "  test {label}: {verdict}")?;
    paragraph(&result.message, out)?;
    if result.passes.len() > 1 {
        for (number, usage) in (1..).zip(&result.passes) {
            let (time, memory) = (words::time(*usage), words::memory(*usage));
            writeln!(out, "  {DIM}pass {number}: {time}, {memory}{DIM:#}")?;
        }
    }
    match result.evidence() {
        Some(evidence) => passes(evidence, result.verdict, out),
        None => Ok(()),
    }
}

/// Text of any number of lines, indented.
pub fn paragraph(text: &str, out: &mut dyn Write) -> io::Result<()> {
    for line in printable(text).lines() {
        writeln!(out, "{}", format!("    {line}").trim_end())?;
    }
    Ok(())
}

fn passes(evidence: &Evidence, verdict: Verdict, out: &mut dyn Write) -> io::Result<()> {
    let Some(last) = evidence.passes.last() else {
        return evidence.diff.iter().try_for_each(|d| diff(d, out));
    };
    let title = |what: &str| match evidence.passes.len() {
        1 => what.to_owned(),
        pass => format!("{what} of pass {pass}"),
    };
    if let [first, _, ..] = &evidence.passes[..] {
        excerpt("input of pass 1", &first.input, out)?;
    }
    excerpt(&title("input"), &last.input, out)?;
    let was_checked = matches!(
        verdict,
        Verdict::WrongAnswer | Verdict::PresentationError | Verdict::Partial
    );
    match (&evidence.diff, &last.transcript) {
        (Some(window), _) => diff(window, out)?,
        (None, None) if was_checked || !last.output.is_empty() => {
            excerpt(&title("output"), &last.output, out)?;
            if let Some(answer) = evidence.answer.as_ref().filter(|_| was_checked) {
                excerpt("answer", answer, out)?;
            }
        }
        (None, _) => {}
    }
    if let Some(transcript) = &last.transcript {
        let title = title("transcript") + " (> solution, < interactor)";
        excerpt(&title, transcript, out)?;
    }
    if !last.stderr.is_empty() {
        excerpt(&title("stderr"), &last.stderr, out)?;
    }
    Ok(())
}

/// The head of a file under a title, and how much is left out.
pub fn excerpt(title: &str, excerpt: &Excerpt, out: &mut dyn Write) -> io::Result<()> {
    if excerpt.is_empty() {
        return writeln!(out, "  {}", paint(DIM, format!("{title}: empty")));
    }
    writeln!(out, "  {}", paint(DIM, title))?;
    let text = printable(&excerpt.text);
    let mut lines = text.split_inclusive('\n');
    for line in lines.by_ref().take(EXCERPT_LINES) {
        let line = shorten(line.trim_end_matches('\n'), EXCERPT_COLUMNS);
        let gap = if line.is_empty() { "" } else { " " };
        writeln!(out, "    {}{gap}{line}", paint(DIM, '│'))?;
    }
    let rest = match excerpt.omitted_bytes {
        0 => match lines.count() {
            0 => return Ok(()),
            count => counted(count, "more line"),
        },
        bytes => {
            let unshown = lines.map(str::len).sum::<usize>() as u64;
            format!("{} more", units::size(bytes.saturating_add(unshown)))
        }
    };
    writeln!(out, "    {}", paint(DIM, format!("… {rest}")))
}

/// The window with visible whitespace, and a caret under the first difference.
pub fn diff(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    let (expected, got) = (paint(GOOD, "- expected"), paint(BAD, "+ got"));
    writeln!(out, "  {}  {expected}  {got}", paint(DIM, "diff"))?;
    let largest = diff.lines.iter().map(|line| line.number).max();
    let digits = largest.unwrap_or(0).to_string().len();
    let last_marked = diff.lines.iter().rposition(|line| line.mark.is_some());
    for (index, line) in diff.lines.iter().enumerate() {
        let (sign, style) = match line.side {
            DiffSide::Both => (' ', PLAIN),
            DiffSide::Expected => ('-', GOOD),
            DiffSide::Got => ('+', BAD),
        };
        let [before, marked, after] = words::diff_pieces(line);
        writeln!(
            out,
            "    {} {}{}{}",
            paint(DIM, format!("{:>digits$}", line.number)),
            paint(style, format!("{sign} {before}")),
            paint(style.invert(), &marked),
            paint(style, after)
        )?;
        if last_marked == Some(index) {
            let indent = 4 + digits + 3 + before.width();
            let carets = paint(style.bold(), "^".repeat(marked.width().max(1)));
            writeln!(out, "{:indent$}{carets}", "")?;
        }
    }
    if !diff.left_out.is_empty() {
        let rest = format!("… {}", printable(&diff.left_out));
        writeln!(out, "    {}", paint(DIM, rest))?;
    }
    Ok(())
}
