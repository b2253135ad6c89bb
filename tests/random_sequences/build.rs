//! Writes random sequences, each also as an `async fn`. `SEQUENCE_SEED` gives other ones.
//!
//! Between `<<` and `>>` stand a wait, a `~`, and the `.await` that does the same.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

const SEQUENCES: usize = 20;
const DEPTH: u32 = 3;
/// Few, so that they often shadow each other.
const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A `u32` that lasts, and can be assigned.
    Number,
    Counter,
    /// A `u32` that lasts until the next wait.
    Passing,
    /// One that a wait may have ended. It still hides its namesakes.
    Gone,
    Text,
}

struct Loop {
    label: String,
    has_value: bool,
    can_continue: bool,
}

struct Writer {
    rng: Rng,
    scope: Vec<(&'static str, Kind)>,
    loops: Vec<Loop>,
    labels: usize,
    may_call: bool,
}

impl Writer {
    fn visible(&mut self, kinds: &[Kind]) -> Option<&'static str> {
        let kind = |name: &str| self.scope.iter().rfind(|(other, _)| *other == name).map(|(_, kind)| *kind);
        let names: Vec<_> =
            NAMES.into_iter().filter(|name| kind(name).is_some_and(|kind| kinds.contains(&kind))).collect();
        self.rng.choice(names)
    }

    fn declare(&mut self, kind: Kind) -> &'static str {
        let name = NAMES[self.rng.usize(..NAMES.len())];
        self.scope.push((name, kind));
        name
    }

    fn end_passing(&mut self) {
        self.scope.iter_mut().filter(|(_, kind)| *kind == Kind::Passing).for_each(|(_, kind)| *kind = Kind::Gone);
    }

    fn number(&mut self) -> String {
        let (local, text) = (self.visible(&[Kind::Number, Kind::Counter, Kind::Passing]), self.visible(&[Kind::Text]));
        match (self.rng.u32(..12), local, text) {
            (0..=3, Some(local), _) => local.to_owned(),
            (4, Some(local), _) => format!("length(&format!(\"{{{local}}}\"))"),
            (5, Some(local), _) => format!("u32::from(matches!(Some({local}), Some({local}) if {local} > 2))"),
            (6, Some(local), _) => format!("(|{local}: u32| {local} + 1)({local})"),
            (0..=7, _, Some(text)) => format!("length(&{text})"),
            (8, ..) => format!("(({} + {}) % 7)", self.number(), self.number()),
            (9, ..) => "self.own".to_owned(),
            (10, ..) => "self.shared".to_owned(),
            _ => format!("{}u32", self.rng.u32(..5)),
        }
    }

    fn condition(&mut self) -> String {
        format!("({} + world.signal()) % 3 != {}", self.number(), self.rng.u32(..3))
    }

    fn wait(&mut self) -> String {
        let delay = self.number();
        self.end_passing();
        match self.rng.u32(..7) {
            0 => {
                let condition = self.condition();
                format!("<<wait until {condition}~world.until(|| {condition}).await>>;")
            }
            1 => format!("let {} = <<wait tick~world.tick().await>>;", self.declare(Kind::Passing)),
            2 => format!("let mut {}: u32 = <<wait tick~world.tick().await>>;", self.declare(Kind::Number)),
            3 => {
                let (name, guard) = (self.declare(Kind::Passing), self.condition());
                format!("<<wait on Hit({name}) if {guard}~let {name} = world.hit(|{name}| {guard}).await>>;")
            }
            4 if self.may_call => format!("<<wait named({delay})~self.named({delay}, world).await>>;"),
            _ => format!("<<wait {delay} % 4~world.delay({delay} % 4).await>>;"),
        }
    }

    /// A block whose last part `end` writes.
    fn block(&mut self, depth: u32, end: impl FnOnce(&mut Self) -> String) -> String {
        let outer = self.scope.len();
        let statements: Vec<_> = (0..self.rng.u32(1..5)).map(|_| self.statement(depth)).collect();
        let end = end(self);
        self.scope.truncate(outer);
        format!("{{\n{}\n{end}}}", statements.join("\n"))
    }

    fn unit_block(&mut self, depth: u32) -> String {
        self.block(depth, |writer| format!("world.note({})", writer.number()))
    }

    /// `write`, with a new variable in scope.
    fn binding(&mut self, kind: Kind, write: impl FnOnce(&mut Self, &str) -> String) -> String {
        let name = self.declare(kind);
        let code = write(self, name);
        self.scope.pop();
        code
    }

    /// A loop or a labelled block. Its code may run after its own waits.
    fn breakable(&mut self, has_value: bool, can_continue: bool, write: impl FnOnce(&mut Self) -> String) -> String {
        self.labels += 1;
        let label = format!("'l{}", self.labels);
        self.end_passing();
        self.loops.push(Loop { label: label.clone(), has_value, can_continue });
        let code = write(self);
        self.loops.pop();
        format!("{label}: {code}")
    }

    fn jump(&mut self) -> String {
        let (value, position) = (self.number(), self.rng.usize(..=self.loops.len() * 4));
        let Some(target) = self.loops.get(position / 4) else { return "return".to_owned() };
        let is_implied = position / 4 + 1 == self.loops.len() && target.can_continue && self.rng.bool();
        let label = if is_implied { "" } else { &target.label };
        match (target.can_continue && self.rng.bool(), target.has_value) {
            (true, _) => format!("continue {label}"),
            (false, true) => format!("break {label} {value}"),
            (false, false) => format!("break {label}"),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        match self.rng.u32(..4) {
            0 => format!(
                "if {} {} else {}",
                self.condition(),
                self.block(depth, Self::number),
                self.block(depth, Self::number)
            ),
            1 => self.breakable(true, false, |writer| writer.block(depth, Self::number)),
            2 => self.breakable(true, true, |writer| {
                format!("loop {{ if !world.burn() {{ break {} }} {} }}", writer.number(), writer.unit_block(depth))
            }),
            _ => format!(
                "match {} {{ 0 => {}, _ => {} }}",
                self.number(),
                self.number(),
                self.block(depth, Self::number)
            ),
        }
    }

    fn compound(&mut self, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 => format!("if {} {}", self.condition(), self.unit_block(depth)),
            1 => format!(
                "if {} {} else if {} {}",
                self.condition(),
                self.unit_block(depth),
                self.condition(),
                self.unit_block(depth)
            ),
            2 => {
                let value = self.number();
                self.binding(Kind::Passing, |writer, name| {
                    format!("if let Some({name}) = {value}.checked_sub(1) {}", writer.unit_block(depth))
                })
            }
            3 => {
                let (value, first) = (self.number(), self.unit_block(depth));
                let last =
                    self.binding(Kind::Passing, |writer, name| format!("{name} => {}", writer.unit_block(depth)));
                self.end_passing();
                format!("match {value} {{ 0 => {first} 1 => <<wait 1~world.delay(1).await>>, {last} }}")
            }
            4 | 5 => {
                let range =
                    format!("{} % 2{}{} % 4", self.number(), if self.rng.bool() { ".." } else { "..=" }, self.number());
                self.breakable(false, true, |writer| {
                    writer.binding(Kind::Counter, |writer, name| {
                        format!("for {name} in {range} {}", writer.unit_block(depth))
                    })
                })
            }
            6 => self.breakable(false, true, |writer| {
                format!("while {} && world.burn() {}", writer.condition(), writer.unit_block(depth))
            }),
            7 => self.breakable(false, false, |writer| writer.unit_block(depth)),
            8 => {
                let value = self.value(depth);
                format!("let {} = {value};", self.declare(Kind::Passing))
            }
            _ => {
                let value = self.value(depth);
                format!("let mut {}: u32 = {value};", self.declare(Kind::Number))
            }
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        let (value, number, text) = (self.number(), self.visible(&[Kind::Number]), self.visible(&[Kind::Text]));
        match (self.rng.u32(..20), number, text) {
            (0..=5, ..) if depth > 0 => self.compound(depth - 1),
            (6 | 7, ..) => format!("let mut {}: u32 = {value};", self.declare(Kind::Number)),
            (8, ..) => format!("let {} = {value};", self.declare(Kind::Passing)),
            (9, ..) => format!("let mut {}: String = format!(\"x{{}}\", {value});", self.declare(Kind::Text)),
            (10, Some(number), _) => format!("{number} = {value};"),
            (11, Some(number), _) => format!("{number} += {value} % 2;"),
            (10..=12, _, Some(text)) => {
                self.end_passing();
                format!(
                    "world.note(length(&{{ {text} }})); <<wait 1~world.delay(1).await>>; {text} = String::from(\"new\");"
                )
            }
            (13, ..) => format!("self.own = {value}; self.touch(); world.note(self.own + self.shared);"),
            (14, ..) => format!("if {} {{ {} }}", self.condition(), self.jump()),
            // What passes outlasts a wait that never comes back to it.
            (15, ..) => {
                let (condition, scope) = (self.condition(), self.scope.clone());
                let code = format!("if {condition} {{ {} world.note({}); return }}", self.wait(), self.number());
                self.scope = scope;
                code
            }
            (16..=18, ..) => self.wait(),
            _ => format!("world.note({value});"),
        }
    }
}

/// The code with one side of each wait.
fn spelled(code: &str, side: usize) -> String {
    let parts = code.split("<<").map(|part| match part.split_once(">>") {
        Some((wait, rest)) => wait.split('~').nth(side).unwrap().to_owned() + rest,
        None => part.to_owned(),
    });
    parts.collect()
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=SEQUENCE_SEED");
    let mut rng = Rng::with_seed(std::env::var("SEQUENCE_SEED").map_or(15, |seed| seed.parse().expect("a number")));
    let mut source = String::new();
    for number in 0..SEQUENCES {
        let mut writer =
            Writer { rng: rng.fork(), scope: vec![("a", Kind::Number)], loops: Vec::new(), labels: 0, may_call: false };
        let named = writer.unit_block(1);
        (writer.scope, writer.may_call) = (Vec::new(), true);
        let own = format!("{{ {} {} }}", writer.compound(DEPTH - 1), writer.unit_block(DEPTH));
        let [named, named_async, own, own_async] =
            [(&named, 0), (&named, 1), (&own, 0), (&own, 1)].map(|(code, side)| spelled(code, side));
        writeln!(source, "case! {{ case_{number} world\n{{ sequence named(mut a: u32) {named}\nsequence {own} }}")
            .unwrap();
        writeln!(source, "{{ async fn named(&mut self, mut a: u32, world: &World) {named_async}").unwrap();
        writeln!(source, "async fn run(&mut self, world: &World) {own_async} }} }}").unwrap();
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("cases.rs"), source).unwrap();
}
