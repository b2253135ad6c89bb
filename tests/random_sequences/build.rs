//! Writes random sequences, each also as an `async fn`. `SEQUENCE_SEED` gives other ones.
//!
//! Between `<<` and `>>` stand a sequence's code, a `~`, and the plain Rust that does the same. These may nest.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

const SEQUENCES: usize = 16;
const DEPTH: u32 = 2;
/// Each named sequence starts with this, so that it shows when one ends or is dropped.
const LAST_WORDS: &str = "<<defer { world.note(77); }~let _defer = Defer(|| world.note(77));>>";
/// Few, so that they often shadow each other.
const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A `u32` that lasts, and can be assigned.
    Number,
    /// A `u32` that lasts, but is a counter or is borrowed by a `defer`.
    Fixed,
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
    /// The named sequences that it can wait for.
    callable: &'static [&'static str],
    /// What follows a `return`.
    result: &'static str,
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
        let (local, text) = (self.visible(&[Kind::Number, Kind::Fixed, Kind::Passing]), self.visible(&[Kind::Text]));
        match (self.rng.u32(..12), local, text) {
            (0..=3, Some(local), _) => local.to_owned(),
            (4, Some(local), _) => format!("length(&format!(\"{{{local}}}\"))"),
            (5, Some(local), _) => format!("u32::from(matches!(Some({local}), Some({local}) if {local} > 2))"),
            (6, Some(local), _) => format!("(|{local}: u32| {local} + 1)({local})"),
            (0..=7, _, Some(text)) => format!("length(&{text})"),
            (8, ..) => format!("(({} + {}) % 7)", self.number(), self.number()),
            (9, ..) => "<<self.own~self.own.get()>>".to_owned(),
            (10, ..) => "<<self.shared~self.shared.get()>>".to_owned(),
            _ => format!("{}u32", self.rng.u32(..5)),
        }
    }

    fn condition(&mut self) -> String {
        format!("({} + world.signal()) % 3 != {}", self.number(), self.rng.u32(..3))
    }

    /// What can follow `wait`, and its future. `operand` is evaluated before the wait. Also gives the name that it
    /// binds.
    fn arm(&mut self, operand: &str) -> (String, String, Option<&'static str>) {
        let callee = self.rng.choice(self.callable);
        match (self.rng.u32(..8), callee) {
            (0, _) => {
                let condition = self.condition();
                (format!("until {condition}"), format!("world.until(|| {condition})"), None)
            }
            (1, _) => ("tick".to_owned(), "world.tick()".to_owned(), None),
            (2, _) => {
                let name = self.declare(Kind::Passing);
                let guard = self.condition();
                self.scope.pop();
                (format!("on Hit({name}) if {guard}"), format!("world.hit(|{name}| {guard})"), Some(name))
            }
            (3..=6, Some(callee)) => {
                (format!("{callee}({operand})"), format!("world.call(self.{callee}({operand}, world))"), None)
            }
            (3 | 4, None) => ("tick".to_owned(), "world.tick()".to_owned(), None),
            _ => (format!("{operand} % 4"), format!("world.delay({operand} % 4)"), None),
        }
    }

    fn arms(&mut self, count: usize) -> Vec<(String, String, Option<&'static str>)> {
        let operands: Vec<_> = (0..count).map(|_| self.number()).collect();
        self.end_passing();
        operands.iter().map(|operand| self.arm(operand)).collect()
    }

    fn wait(&mut self) -> String {
        let (arm, future, bound) = self.arms(1).remove(0);
        match bound {
            Some(name) => {
                self.scope.push((name, Kind::Passing));
                format!("<<wait {arm}~let {name} = {future}.await>>;")
            }
            None if has_value(&future) => {
                format!("let mut {} = <<wait {arm}~{future}.await>>;", self.declare(Kind::Number))
            }
            None => format!("<<wait {arm}~{future}.await>>;"),
        }
    }

    fn race(&mut self, body: impl Fn(&mut Self) -> String) -> String {
        let count = self.rng.usize(2..4);
        let arms = self.arms(count);
        let futures: Vec<_> = arms.iter().map(|(_, future, _)| future.as_str()).collect();
        let mut code =
            format!("<<wait first~match {{ let won = world.select(vec![{}]).await; won }}>> {{", futures.join(", "));
        for (position, (arm, future, bound)) in arms.iter().enumerate() {
            let outer = self.scope.len();
            let result = has_value(future).then(|| self.declare(Kind::Fixed));
            self.scope.extend(bound.map(|name| (name, Kind::Passing)));
            let binding = result.map(|name| format!("{name} = ")).unwrap_or_default();
            let value = result.or(*bound).unwrap_or("_");
            write!(code, "<<{binding}{arm}~({position}, {value})>> => {}", body(self)).unwrap();
            self.scope.truncate(outer);
        }
        code + "<<~_ => unreachable!()>> }"
    }

    fn join(&mut self) -> String {
        let count = self.rng.usize(2..4);
        let (mut arms, futures): (Vec<_>, Vec<_>) = (self.arms(count).into_iter())
            .map(|(arm, future, bound)| {
                self.scope.extend(bound.map(|name| (name, Kind::Gone)));
                (arm, future)
            })
            .unzip();
        let mut result = String::new();
        if let Some(position) = futures.iter().position(|future| future.starts_with("world.call")) {
            let name = self.declare(Kind::Fixed);
            arms[position].insert_str(0, &format!("{name} = "));
            result = format!("let {name} = results[{position}];");
        }
        format!(
            "<<wait all {{ {} }}~let results = world.join(vec![{}]).await; {result}>>",
            arms.join(", "),
            futures.join(", ")
        )
    }

    fn defer(&mut self) -> String {
        let local = self.visible(&[Kind::Number, Kind::Fixed]);
        if let Some(borrowed) = self.scope.iter_mut().rfind(|(name, _)| Some(*name) == local) {
            borrowed.1 = Kind::Fixed;
        }
        let shown = local.map_or("0".to_owned(), |local| format!("{local} + length(&format!(\"{{{local}}}\"))"));
        let body = format!("{{ self.touch(); world.note({} + {shown}); }}", self.rng.u32(100..999));
        format!("<<defer {body}~let _defer = Defer(|| {body});>>")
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
        let Some(target) = self.loops.get(position / 4) else { return format!("return {}", self.result) };
        let is_implied = position / 4 + 1 == self.loops.len() && target.can_continue && self.rng.bool();
        let label = if is_implied { "" } else { &target.label };
        match (target.can_continue && self.rng.bool(), target.has_value) {
            (true, _) => format!("continue {label}"),
            (false, true) => format!("break {label} {value}"),
            (false, false) => format!("break {label}"),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        match self.rng.u32(..6) {
            4 | 5 => self.race(|writer| writer.block(depth, Self::number)),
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
        match self.rng.u32(..14) {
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
                format!("match {value} {{ 0 => {first} 1 => <<wait 1~_ = world.delay(1).await>>, {last} }}")
            }
            4 | 5 => {
                let range =
                    format!("{} % 2{}{} % 4", self.number(), if self.rng.bool() { ".." } else { "..=" }, self.number());
                let range = format!("({range}){}", ["", "", ".rev()", ".step_by(2)"][self.rng.usize(..4)]);
                self.breakable(false, true, |writer| {
                    writer.binding(Kind::Fixed, |writer, name| {
                        format!("for {name} in {range} {}", writer.unit_block(depth))
                    })
                })
            }
            6 => self.breakable(false, true, |writer| {
                format!("while {} && world.burn() {}", writer.condition(), writer.unit_block(depth))
            }),
            7 => self.breakable(false, false, |writer| writer.unit_block(depth)),
            10..=12 => self.race(|writer| writer.unit_block(depth)),
            13 => self.breakable(false, true, |writer| {
                let list = ["LIST", "[1u32, 3]", "LIST.iter().copied().rev()"][writer.rng.usize(..3)];
                writer
                    .binding(Kind::Passing, |writer, name| format!("for {name} in {list} {}", writer.unit_block(depth)))
            }),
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
        match (self.rng.u32(..23), number, text) {
            (0..=5, ..) if depth > 0 => self.compound(depth - 1),
            (6 | 7, ..) => format!("let mut {}: u32 = {value};", self.declare(Kind::Number)),
            (8, ..) => format!("let {} = {value};", self.declare(Kind::Passing)),
            (9, ..) => format!("let mut {}: String = format!(\"x{{}}\", {value});", self.declare(Kind::Text)),
            (10, Some(number), _) => format!("{number} = {value};"),
            (11, Some(number), _) => format!("{number} += {value} % 2;"),
            (10..=12, _, Some(text)) => {
                self.end_passing();
                format!(
                    "world.note(length(&{{ {text} }})); <<wait 1~_ = world.delay(1).await>>; {text} = String::from(\"new\");"
                )
            }
            (13, ..) => {
                format!("<<self.own = {value}~self.own.set({value})>>; self.touch(); world.note({});", self.number())
            }
            (14, ..) => format!("if {} {{ {} }}", self.condition(), self.jump()),
            // What passes outlasts a wait that never comes back to it.
            (15, ..) => {
                let (condition, scope) = (self.condition(), self.scope.clone());
                let code = format!(
                    "if {condition} {{ {} world.note({}); return {} }}",
                    self.wait(),
                    self.number(),
                    self.result
                );
                self.scope = scope;
                code
            }
            (16..=18, ..) => self.wait(),
            (19, ..) => self.join(),
            (20 | 21, ..) => self.defer(),
            _ => format!("world.note({value});"),
        }
    }
}

/// Whether the wait that a future stands for gives a value.
fn has_value(future: &str) -> bool {
    future.starts_with("world.call") || future.starts_with("world.tick")
}

/// The code with one side of each `<<..~..>>`.
fn spelled(code: &str, side: usize) -> String {
    let mut code = code.to_owned();
    while let Some(start) = code.rfind("<<") {
        let end = start + code[start..].find(">>").unwrap();
        let chosen = code[start + 2..end].split('~').nth(side).unwrap().to_owned();
        code.replace_range(start..end + 2, &chosen);
    }
    code
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=SEQUENCE_SEED");
    let mut rng = Rng::with_seed(std::env::var("SEQUENCE_SEED").map_or(15, |seed| seed.parse().expect("a number")));
    let mut source = String::new();
    for number in 0..SEQUENCES {
        let mut writer =
            Writer { rng: rng.fork(), scope: Vec::new(), loops: Vec::new(), labels: 0, callable: &[], result: "9" };
        let mut code = String::new();
        for (name, callable) in [("inner", &[][..]), ("outer", &["inner"])] {
            writer.scope = vec![("a", Kind::Number)];
            writer.callable = callable;
            let first = if callable.is_empty() { writer.wait() } else { writer.compound(0) };
            let head = format!("<<sequence {name}(mut a: u32)~async fn {name}(&self, mut a: u32, world: &World)>>");
            writeln!(code, "{head} -> u32 {{ {LAST_WORDS} {first} {} }}", writer.block(1, Writer::number)).unwrap();
        }
        writer = Writer { scope: Vec::new(), callable: &["inner", "outer"], result: "", ..writer };
        let own = format!("{{ {} {} }}", writer.compound(DEPTH - 1), writer.unit_block(DEPTH));
        writeln!(code, "<<sequence~async fn run(&self, world: &World)>> {own}").unwrap();
        writeln!(source, "case! {{ case_{number} world\n{{ {} }}\n{{ {} }} }}", spelled(&code, 0), spelled(&code, 1))
            .unwrap();
    }
    std::fs::write(Path::new(&std::env::var("OUT_DIR").unwrap()).join("cases.rs"), source).unwrap();
}
