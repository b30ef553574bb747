//! A program that tells valid inputs from invalid ones.

use super::{Jury, Source};

/// A jury program that checks the inputs.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Tests may give it arguments by this name.
    pub name: String,
    pub jury: Jury<Source>,
    /// Inputs that it must reject.
    pub invalid: Vec<String>,
}
