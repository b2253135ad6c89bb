//! `Serialize` and `Deserialize`.

use super::Class;
use crate::codegen::Output;

impl Class<'_> {
    pub(super) fn saves(&self, _output: &mut Output) {}
}
