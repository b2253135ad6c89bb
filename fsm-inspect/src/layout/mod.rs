//! Where a chart's boxes, arrows and labels go, in pixels. ELK places them, and the page only draws.
//!
//! `diagram` says what there is to place, `arrange` hands that to ELK, and `text` words and measures the labels.

mod arrange;
mod diagram;
mod text;

use serde::Serialize;

use crate::kind::Kind;
use diagram::Diagram;

/// A chart, or a part of one.
#[derive(Default, Serialize)]
pub struct Layout {
    width: f64,
    height: f64,
    /// Each state comes before those inside it.
    boxes: Vec<StateBox>,
    arrows: Vec<Arrow>,
    labels: Vec<Label>,
    /// Whether the arrows were left out, because there are too many to follow.
    #[serde(rename = "isBare")]
    is_bare: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Rect {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Serialize)]
struct StateBox {
    state: usize,
    #[serde(flatten)]
    rect: Rect,
}

#[derive(Serialize)]
struct Arrow {
    rows: Vec<usize>,
    points: Vec<(f64, f64)>,
}

/// One line of text.
#[derive(Clone, Serialize)]
struct Label {
    text: String,
    /// The rows of the chart that it stands for.
    rows: Vec<usize>,
    #[serde(flatten)]
    role: Role,
    #[serde(flatten)]
    rect: Rect,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "role", rename_all = "camelCase")]
enum Role {
    /// It lies on its arrow.
    Arrow,
    /// Its arrow starts at it, and applies anywhere in the state around.
    Anywhere,
    /// It is listed in its state, and has no arrow.
    Listed,
    /// It is room for the wait that the sequence of `state` is at.
    Wait { state: Option<usize> },
}

pub fn lay_out(kind: &Kind) -> Layout {
    let with_arrows =
        Some(Diagram::new(kind)).filter(Diagram::is_readable).and_then(|diagram| arrange::arrange(&diagram));
    with_arrows
        .unwrap_or_else(|| Layout { is_bare: true, ..arrange::arrange(&Diagram::bare(kind)).unwrap_or_default() })
}

impl Rect {
    fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }
}

impl Layout {
    /// Copies `part` in, with its corner at `x` and `y`.
    fn add(&mut self, part: &Self, x: f64, y: f64) {
        let moved = |arrow: &Arrow| Arrow {
            rows: arrow.rows.clone(),
            points: arrow.points.iter().map(|point| (point.0 + x, point.1 + y)).collect(),
        };
        self.boxes.extend(part.boxes.iter().map(|own| StateBox { state: own.state, rect: own.rect.moved(x, y) }));
        self.arrows.extend(part.arrows.iter().map(moved));
        self.labels.extend(part.labels.iter().map(|own| Label { rect: own.rect.moved(x, y), ..own.clone() }));
    }

    /// `labels`, one below the other, and all as wide as the widest.
    fn stack(labels: &[Label]) -> Self {
        let width = labels.iter().map(|label| label.rect.width).fold(0.0, f64::max);
        let mut stack = Self { width, ..Self::default() };
        for label in labels {
            stack.labels.push(Label { rect: Rect { y: stack.height, width, ..label.rect }, ..label.clone() });
            stack.height += label.rect.height;
        }
        stack
    }
}
