//! Items that need a feature of `fsm-runtime`.

use crate::mistakes::Mistakes;
use crate::model::{Model, Queue};

pub fn what_allocates_has_the_feature(model: &Model, mistakes: &mut Mistakes) {
    let unbounded = if let Queue::Unbounded(span) = model.queue { Some(span) } else { None };
    for (item, span) in [("queue unbounded", unbounded), ("journal", model.journal)] {
        if let Some(span) = span.filter(|_| !model.options.alloc) {
            mistakes
                .error(span, format!("`{item}` needs the feature `alloc` of `fsm-runtime`: turn it on in Cargo.toml"));
        }
    }
}
