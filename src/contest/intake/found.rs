//! What was found among the submissions.

use super::attempt::Attempt;
use crate::model::LeftOut;

#[derive(Debug, Default)]
pub struct Intake {
    /// Those who sent nothing usable too.
    pub contestants: Vec<String>,
    pub attempts: Vec<Attempt>,
    pub left_out: Vec<LeftOut>,
    /// What was taken in a way that the jury should know of, with the problem that it bears on.
    pub warnings: Vec<(Option<usize>, String)>,
}

impl Intake {
    pub fn leave_out(&mut self, file: &str, contestant: Option<&str>, reason: impl Into<String>) {
        self.left_out.push(LeftOut {
            file: file.to_owned(),
            contestant: contestant.map(String::from),
            reason: reason.into(),
        });
    }

    pub fn warn_of_one_contestant(&mut self, name: &str, known: &str) {
        let message = format!("`{name}` and `{known}` are taken for one contestant");
        self.warnings.push((None, message));
    }
}
