//! A test's files and its diff, ready for the page.

use super::board::{self, Drawing};
use crate::model::{Board, Diff, DiffSide, Evidence, Excerpt, Preview, Usage};
use crate::report::words;
use crate::text::{printable, units};

/// The head of one file, with the boards in it.
pub struct Pane {
    pub title: &'static str,
    pub text: String,
    /// How much is left out.
    pub rest: Option<String>,
    pub boards: Vec<Drawing>,
}

pub struct PassView {
    /// Set where several ran.
    pub heading: Option<String>,
    pub panes: Vec<Pane>,
}

pub struct Window {
    pub lines: Vec<WindowLine>,
    pub left_out: String,
}

pub struct WindowLine {
    pub class: &'static str,
    pub sign: char,
    pub number: u64,
    pub is_marked: bool,
    /// Before, in and after the mark.
    pub pieces: [String; 3],
}

/// A test's input and answer, shared by all solutions on the page.
pub struct Popover {
    pub id: String,
    pub title: String,
    pub panes: Vec<Pane>,
}

impl Pane {
    fn new(title: &'static str, excerpt: &Excerpt, board: Option<Board>) -> Self {
        let omitted = excerpt.omitted_bytes;
        Self {
            title,
            text: printable(&excerpt.text),
            rest: (omitted > 0).then(|| format!("… {} more", units::size(omitted))),
            boards: board.map_or(Vec::new(), |kind| board::find(kind, &excerpt.text)),
        }
    }

    /// Two boards of discs in one input are a position before and after.
    fn input(excerpt: &Excerpt, board: Option<Board>) -> Self {
        let mut input = Self::new("Input", excerpt, board);
        if let ([before, after], Some(Board::Discs)) = (&mut input.boards[..], board) {
            after.mark_against(before);
        }
        input
    }

    fn mark_against(&mut self, other: &Self) {
        for (own, theirs) in self.boards.iter_mut().zip(&other.boards) {
            own.mark_against(theirs);
        }
    }

    pub fn of_preview(preview: &Preview, board: Option<Board>) -> Vec<Self> {
        let mut panes = vec![Self::input(&preview.input, board)];
        if let Some(answer) = &preview.answer {
            let mut answer = Self::new("Answer", answer, board);
            answer.mark_against(&panes[0]);
            panes.push(answer);
        }
        panes
    }
}

impl PassView {
    pub fn all(evidence: &Evidence, usages: &[Usage], board: Option<Board>) -> Vec<Self> {
        let count = evidence.passes.len();
        let mut passes = Vec::new();
        for (index, pass) in evidence.passes.iter().enumerate() {
            let mut panes = vec![Pane::input(&pass.input, board)];
            let mut output = Pane::new("Output", &pass.output, board);
            let answer = evidence.answer.as_ref().filter(|_| index + 1 == count);
            let mut answer = answer.map(|answer| Pane::new("Answer", answer, board));
            if let Some(answer) = &mut answer {
                output.mark_against(answer);
                answer.mark_against(&output);
            }
            panes.push(match &pass.transcript {
                Some(talk) => Pane::new("Transcript (> solution, < interactor)", talk, None),
                None => output,
            });
            panes.extend(answer);
            if !pass.stderr.is_empty() {
                panes.push(Pane::new("Stderr", &pass.stderr, None));
            }
            let used = usages
                .get(index)
                .map(|usage| format!(": {}, {}", words::time(*usage), words::memory(*usage)));
            let heading = format!("Pass {}{}", index + 1, used.unwrap_or_default());
            passes.push(Self {
                heading: (count > 1).then_some(heading),
                panes,
            });
        }
        passes
    }
}

impl Window {
    pub fn of(diff: &Diff) -> Self {
        let lines = diff.lines.iter().map(|line| {
            let (class, sign) = match line.side {
                DiffSide::Both => ("same", ' '),
                DiffSide::Expected => ("expected", '-'),
                DiffSide::Got => ("got", '+'),
            };
            WindowLine {
                class,
                sign,
                number: line.number,
                is_marked: line.mark.is_some(),
                pieces: words::diff_pieces(line),
            }
        });
        Self {
            lines: lines.collect(),
            left_out: printable(&diff.left_out),
        }
    }
}
