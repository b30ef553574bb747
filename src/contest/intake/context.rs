//! What reading a file's name depends on.

use super::naming::Naming;
use crate::compile::Languages;
use crate::text::Encoding;

pub struct IntakeContext<'a> {
    pub naming: Naming,
    pub languages: &'a Languages,
    pub encoding: Option<Encoding>,
}
