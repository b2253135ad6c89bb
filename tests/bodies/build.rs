//! Builds method bodies from parts, with a fixed seed.
//!
//! In a part, `@` and a letter stands for another. Each kind of number is valid wherever its kind of access is:
//!
//! | Hole | Stands for |
//! |---|---|
//! | `@r` | a number that only reads fields |
//! | `@f` | a number that may also write `dice`, but never uses the whole `self` |
//! | `@s` | a number that may use `&self` |
//! | `@m` | a number that may use `&mut self` |
//! | `@b` | statements |

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

const SEED: u64 = 13;
const BODIES: usize = 150;
const DEPTH: u32 = 3;

// The first two of each list have no holes, and end the nesting.
const READS: &[&str] =
    &["self.a", "self.b", "self.spot.0", "self.hp", "self.row[self.at % 3]", "(@r + @r) % 9", "self.b.max(@r)"];
const FIELDS: &[&str] = &["self.dice.roll(self.b)", "self.dice.pick(&self.list)", "@r", "(@f - @f) % 9"];
const SHARED: &[&str] = &[
    "self.note(1)",
    "self.weigh(&self.list)",
    "@r",
    "self.note(@s)",
    "self.a.min(@s)",
    "self.spot.gap(&Spot(@s))",
    "self.loud(@s).0",
    "self.list.iter().map(|item| item + @s).sum::<i32>() % 9",
    "self.list.get(@s.unsigned_abs() as usize).map_or(self.b, |item| *item)",
    "i32::from(self.list.contains(&@s))",
    "i32::from(self.spot.lies_at(@s, &raw const self.spot))",
    "self.boxed.rem_euclid((@s).abs() + 1)",
];
const MUTATES: &[&str] = &[
    "self.shake()",
    "self.slide().0",
    "@s",
    "@f",
    "(@m + @m) % 9",
    "self.a.max(@m)",
    "self.spot.mix(self.slide()).0",
    "self.row[1].min(@m)",
    "self.row[@m.unsigned_abs() as usize % 3]",
    "self.dice.roll(@s)",
    "self.maybe.map_or(@m, |value| value + 1)",
    "self.maybe.unwrap_or_else(|| @m)",
    "(if @m > self.a { @m } else { @f })",
    "(match self.maybe { Some(value) if value < @s => @m, _ => @m })",
    "({ @b @m })",
];
const STATEMENTS: &[&str] = &[
    "self.touch();",
    "std::mem::swap(&mut self.a, &mut self.b);",
    "self.a = @m;",
    "self.b += @m;",
    "self.spot += Spot(@s);",
    "self.row[self.at % 3] += @m;",
    "self.row[@m.unsigned_abs() as usize % 3] = @m;",
    "self.list[self.at % 2] = @m;",
    "self.spots[self.at % 2] += { self.at += 1; Spot(@f) };",
    "(self.a, self.b) = (@m, @m);",
    "self.list.push(@s);",
    "self.list.insert(1, @f);",
    "*self.boxed += @m;",
    "self.spot.push(@s, |by| by + self.a);",
    "self.maybe.replace(@s);",
    "self.shapes.push(if @s > 2 { Box::new(@s) } else { Box::new(Spot(@r)) });",
    "self.guard = Some(self.loud(@s));",
    "let _kept = self.loud(@s); @b",
    "self.text = format!(\"{} {}\", @m + 0, @m + 0);",
    "write!(self.text, \"{}\", @s + 0).unwrap();",
    "let number = @m; @b self.note(number);",
    "let number = self.dice.pick(&self.list); @b self.note(number);",
    "let text = self.text.as_str(); let gap = self.spot.gap(&self.spot) + @s; self.note(gap + text.len() as i32);",
    "let (a, b) = (&mut self.a, &mut self.b); *a += self.dice.roll(*b); *b = *a % 5;",
    "let side = if @m > 1 { &mut self.a } else { &mut self.b }; self.at += 1; *side += 1;",
    "if @m > 2 { @b } else { @b }",
    "if let Some(value) = &mut self.maybe { *value += @f; @b } else { @b }",
    "match self.marks.first_mut() { Some(first) if *first > @r => *first = @f, _ => { @b } }",
    "for mark in &mut self.marks { *mark = @f; }",
    "for item in self.list.iter().filter(|item| **item > self.b) { self.note(item + @s); }",
    "for round in 0..2 { @b if @m > round { continue; } @b }",
    "loop { @b if @m > 3 { break; } @b break; }",
    "let mut run = || { @b }; run(); run();",
    "self.cell.borrow_mut().push(@f); self.a += self.cell.borrow().len() as i32;",
    "if @m > 6 { return; }",
];

fn expand(pattern: &str, depth: u32, random: &mut Rng) -> String {
    let mut sections = pattern.split('@');
    let mut code = sections.next().unwrap_or_default().to_owned();
    for section in sections {
        let (hole, rest) = section.split_at(1);
        let parts = match hole {
            "r" => READS,
            "f" => FIELDS,
            "s" => SHARED,
            "m" => MUTATES,
            _ => STATEMENTS,
        };
        let part = parts[random.usize(..if depth == 0 { 2 } else { parts.len() })];
        let part = expand(part, depth.saturating_sub(1), random);
        if hole == "b" { write!(code, "{part}{rest}") } else { write!(code, "({part}){rest}") }.unwrap();
    }
    code
}

fn main() {
    let mut random = Rng::with_seed(SEED);
    let bodies = (0..BODIES).map(|at| format!("body{at} {{ {} }}\n", expand("@b @b", DEPTH, &mut random)));
    let file = Path::new(&std::env::var_os("OUT_DIR").unwrap()).join("bodies.rs");
    std::fs::write(file, format!("both_ways! {{ self\n{} }}", bodies.collect::<String>())).unwrap();
    println!("cargo::rerun-if-changed=build.rs");
}
