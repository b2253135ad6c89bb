//! Lays a diagram out with ELK, from the inside out.
//!
//! A state that no arrow crosses is laid out alone, and is then a plain box to the states around it. Each such part is
//! tried in several styles, and the one that fills a screen best is kept.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;
use serde_json::{Value, json};

use super::diagram::{Container, Diagram};
use super::{Arrow, Layout, Rect, StateBox, text};

const TITLE_HEIGHT: f64 = 24.0;
const PADDING: f64 = 8.0;
/// The width over the height of the page's chart.
const SCREEN_SHAPE: f64 = 1.8;
/// That of a region, which has others beside it.
const REGION_SHAPE: f64 = 1.3;
/// That of any other state, which is one of several rows.
const STATE_SHAPE: f64 = 4.0;
/// A part with more arrows is tried in only the first two styles.
const FEW_LINKS: usize = 40;

/// Each is a direction, a way to break cycles and a seed. The first ones follow the order of the source.
const STYLES: [(&str, &str, u32); 8] = [
    ("DOWN", "MODEL_ORDER", 1),
    ("RIGHT", "MODEL_ORDER", 1),
    ("DOWN", "GREEDY_MODEL_ORDER", 2),
    ("DOWN", "GREEDY", 1),
    ("DOWN", "GREEDY", 3),
    ("DOWN", "MODEL_ORDER", 3),
    ("DOWN", "DEPTH_FIRST", 1),
    ("RIGHT", "GREEDY", 1),
];

/// `None` if ELK fails in every style.
pub fn arrange(diagram: &Diagram) -> Option<Layout> {
    let arranger = Arranger { diagram, elk: elkrs::create_elk() };
    let inside = arranger.inside(None)?;
    let mut whole = arranger.listed(None);
    let top = if whole.labels.is_empty() { 0.0 } else { whole.height + PADDING };
    whole.add(&inside, 0.0, top);
    Some(Layout { width: whole.width.max(inside.width), height: top + inside.height, ..whole })
}

struct Arranger<'d> {
    diagram: &'d Diagram<'d>,
    elk: elkrs::core::Elk,
}

/// What each of ELK's nodes and labels stands for, by its id.
type Contents = HashMap<String, Layout>;

/// A node or a label, as ELK gives it back.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Placed {
    id: String,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    children: Vec<Placed>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    id: String,
    sections: Vec<Section>,
    #[serde(default)]
    labels: Vec<Placed>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Section {
    start_point: Point,
    #[serde(default)]
    bend_points: Vec<Point>,
    end_point: Point,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

impl Arranger<'_> {
    fn listed(&self, container: Container) -> Layout {
        Layout::stack(self.diagram.listed.get(&container).map_or(&[], Vec::as_slice))
    }

    /// A box with its title and its list, and nothing below them.
    fn head(&self, state: usize) -> Layout {
        let listed = self.listed(Some(state));
        let width = text::title_width(self.diagram.kind.chart.states[state].name).max(listed.width - PADDING);
        let mut head =
            Layout { width: width + 2.0 * PADDING, height: TITLE_HEIGHT + listed.height, ..Layout::default() };
        head.add(&listed, PADDING / 2.0, TITLE_HEIGHT - 2.0);
        head
    }

    /// A state that no arrow crosses, with all that is inside it.
    fn closed(&self, state: usize) -> Option<Layout> {
        let mut layout = self.head(state);
        layout.height += 2.0;
        if self.diagram.kind.chart.states[state].has_children {
            let inside = self.inside(Some(state))?;
            layout.add(&inside, PADDING, layout.height);
            layout.width = layout.width.max(inside.width + 2.0 * PADDING);
            layout.height += inside.height + PADDING;
        }
        Some(layout)
    }

    fn inside(&self, container: Container) -> Option<Layout> {
        let mut contents = Contents::new();
        let graph = self.graph(container, &mut contents)?;
        let links = contents.keys().filter(|id| id.starts_with('l')).count();
        let shape = match container.map(|state| self.diagram.kind.chart.states[state]) {
            Some(state) if state.is_region => REGION_SHAPE,
            Some(state) if state.parent.is_some() && links > 0 => STATE_SHAPE,
            _ => SCREEN_SHAPE,
        };
        let options: Vec<_> = match links {
            0 => [1.0, 1.4, 2.0, 3.0].map(packed).into(),
            1..=FEW_LINKS => STYLES.map(layered).into(),
            _ => STYLES[..2].iter().copied().map(layered).collect(),
        };
        // A later style must be clearly better.
        let cost = |(position, placed): &(usize, Placed)| {
            let extent =
                (placed.width / shape).max(placed.height) + 0.3 * (placed.width * placed.height / shape).sqrt();
            extent * if *position < 2 { 1.0 } else { 1.03 }
        };
        let tried =
            options.iter().enumerate().filter_map(|(position, options)| Some((position, self.run(&graph, options)?)));
        let (_, best) = tried.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let mut layout = Layout { width: best.width, height: best.height, ..Layout::default() };
        copy_inside(&best, (0.0, 0.0), &contents, &mut layout);
        Some(layout)
    }

    /// ELK's node for `container`. Ids are `s` and a state, or `l` or `e` and a link, for its labels or its edge.
    fn graph(&self, container: Container, contents: &mut Contents) -> Option<Value> {
        let mut children = Vec::new();
        let mut edges = Vec::new();
        for (position, link) in self.diagram.links.iter().enumerate() {
            if self.diagram.container_of(link) != container {
                continue;
            }
            let mut labels = node(format!("l{position}"), Layout::stack(&link.labels), contents);
            let mut edge = json!({ "id": format!("e{position}"), "targets": [format!("s{}", link.target)] });
            if link.is_inward {
                edge["sources"] = json!([labels["id"]]);
                children.push(labels);
            } else {
                labels["text"] = json!("label");
                labels["layoutOptions"] = json!({ "elk.edgeLabels.inline": true });
                edge["sources"] = json!([format!("s{}", link.source?)]);
                edge["labels"] = json!([labels]);
            }
            edges.push(edge);
        }
        for state in self.diagram.children(container) {
            let id = format!("s{state}");
            children.push(if self.diagram.is_closed(state) {
                node(id, self.closed(state)?, contents)
            } else {
                self.open(id, state, contents)?
            });
        }
        let options = json!({ "elk.padding": "[top=0,left=0,bottom=0,right=0]" });
        Some(json!({ "id": "part", "children": children, "edges": edges, "layoutOptions": options }))
    }

    /// A state that arrows cross, whose children are laid out together with those around it.
    fn open(&self, id: String, state: usize, contents: &mut Contents) -> Option<Value> {
        let head = self.head(state);
        let mut graph = self.graph(Some(state), contents)?;
        let top = head.height + 2.0;
        // ELK turns a minimum size along with the direction, so the title's room comes from the padding.
        let widest =
            graph["children"].as_array()?.iter().filter_map(|child| child["width"].as_f64()).fold(0.0, f64::max);
        let side = PADDING.max((head.width - widest) / 2.0);
        graph["id"] = json!(id);
        graph["layoutOptions"] =
            json!({ "elk.padding": format!("[top={top},left={side},bottom={PADDING},right={side}]") });
        contents.insert(id, head);
        Some(graph)
    }

    fn run(&self, graph: &Value, options: &Value) -> Option<Placed> {
        let mut graph = graph.clone();
        if set_options(&mut graph, options) {
            graph["layoutOptions"]["elk.hierarchyHandling"] = json!("INCLUDE_CHILDREN");
        }
        // The port panics where ELK itself throws.
        let placed = catch_unwind(AssertUnwindSafe(|| self.elk.layout_json(&graph.to_string()))).ok()?.ok()?;
        serde_json::from_value(placed).ok()
    }
}

fn node(id: String, content: Layout, contents: &mut Contents) -> Value {
    let node = json!({ "id": id, "width": content.width, "height": content.height });
    contents.insert(id, content);
    node
}

/// Adds `options` to a node and to those inside it that have children, and says whether there are any such.
fn set_options(node: &mut Value, options: &Value) -> bool {
    for (name, value) in options.as_object().into_iter().flatten() {
        node["layoutOptions"][name] = value.clone();
    }
    let children = node["children"].as_array_mut().into_iter().flatten();
    let open = children.filter(|child| child.get("children").is_some());
    open.map(|child| set_options(child, options)).count() > 0
}

fn packed(shape: f64) -> Value {
    json!({
        "elk.algorithm": "rectpacking",
        "elk.aspectRatio": shape,
        "elk.rectpacking.whiteSpaceElimination.strategy": "EQUAL_BETWEEN_STRUCTURES",
        "elk.spacing.nodeNode": PADDING,
    })
}

fn layered((direction, cycles, seed): (&str, &str, u32)) -> Value {
    json!({
        "elk.algorithm": "layered",
        "elk.direction": direction,
        "elk.randomSeed": seed,
        "elk.layered.cycleBreaking.strategy": cycles,
        "elk.layered.nodePlacement.strategy": "NETWORK_SIMPLEX",
        "elk.spacing.componentComponent": 12,
        "elk.spacing.nodeNode": 10,
        "elk.spacing.edgeNode": 8,
        "elk.spacing.edgeEdge": 7,
        "elk.spacing.edgeLabel": 1,
        "elk.layered.spacing.nodeNodeBetweenLayers": 9,
        "elk.layered.spacing.edgeNodeBetweenLayers": 7,
        "elk.layered.spacing.edgeEdgeBetweenLayers": 4,
    })
}

/// Adds what ELK has placed in `parent`, whose corner is at `x` and `y`.
fn copy_inside(parent: &Placed, (x, y): (f64, f64), contents: &Contents, layout: &mut Layout) {
    for child in parent.children.iter().chain(parent.edges.iter().flat_map(|edge| &edge.labels)) {
        let rect = Rect { x: x + child.x, y: y + child.y, width: child.width, height: child.height };
        let state = child.id.strip_prefix('s').and_then(|state| state.parse().ok());
        layout.boxes.extend(state.map(|state| StateBox { state, rect }));
        layout.add(&contents[&child.id], rect.x, rect.y);
        copy_inside(child, (rect.x, rect.y), contents, layout);
    }
    for Edge { id, sections, .. } in &parent.edges {
        let labels = &contents[&id.replacen('e', "l", 1)].labels;
        let points = sections
            .iter()
            .flat_map(|part| [&part.start_point].into_iter().chain(&part.bend_points).chain([&part.end_point]));
        layout.arrows.push(Arrow {
            rows: labels.iter().flat_map(|label| label.rows.iter().copied()).collect(),
            points: points.map(|point| (x + point.x, y + point.y)).collect(),
        });
    }
}
