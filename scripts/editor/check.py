"""Checks completion, hover, go to definition and diagnostics inside the macros with a real rust-analyzer.

    python3 scripts/editor/check.py [path of rust-analyzer]

rust-analyzer needs the standard library's source: the rustup component `rust-src`, or `RUST_SRC_PATH`.
"""

import sys
from pathlib import Path

from client import Client, Json

ROOT = Path(__file__).resolve().parents[2]
MACHINE = (Path(__file__).parent / "machine.txt").read_text()
# The cases are typed over this example in the editor's memory. The file is not changed.
SCRATCH = ROOT / "examples" / "door.rs"
ALL = "height power stamina hops croak update"

# Each case is a place in machine.txt, what is typed there with `$` as the cursor, and what is expected.
COMPLETIONS = [
    ("method", "self.$;", ALL),
    ("method", "self.$", ALL),
    ("method", "self.hei$", "height"),
    ("method", "self.sta$;", "stamina"),
    ("method", "self.ho$", "hops"),
    ("method", "self.cro$", "croak"),
    ("method", "let x = self.$", ALL),
    ("method", "if self.$ {}", ALL),
    ("method", "self.croak(); self.$", ALL),
    ("method", "self.height.total_cmp(&self.power); self.croak(); self.height.$", "abs max"),
    ("method", "self.stamina += self.croak(); self.sta$;", "stamina"),
    ("method", "self.stamina += self.croak(); self.hops$;", "hops"),
    ("method", "self.stamina.max(self.cro$);", "croak"),
    ("method", "self.stamina.ma$(self.croak());", "max"),
    ("method", "self.$\nlet x = 1;", ALL),
    ("method", "self.$\ndrop(dt);", ALL),
    ("method", "self.height.$", "abs max"),
    ("method", "self.height = self.power.ma$", "max"),
    ("method", 'println!("{}", self.$);', ALL),
    ("method", "let f = || self.$;", ALL),
    ("method", "d$", "dt"),
    ("method", "self.goto(Crou$);", "Crouching"),
    ("method", "self.send(La$);", "Land"),
    ("action", "} on Land => Ali$ {", "Alive"),
    ("action", "} on La$ => Alive {", "Land"),
    ("hook", "self.$", ALL),
    ("shared", "self.$", ALL),
    ("helper", "self.$", "hops croak"),
    ("guard", "self.$ && ", "stamina hops croak"),
    ("action", "self.$", "stamina hops croak"),
    ("action", "self.hops$", "hops"),
    ("action", "damage.$", "abs"),
    ("sequence", "self.$;", "pitch stamina hops croak"),
    ("sequence", "self.pi$", "pitch"),
    ("sequence", "let x = loud$;", "loudness"),
    ("sequence", "wait until self.$;", "pitch stamina hops croak"),
    ("sequence", "wait on Hit(damage); damage.$;", "abs"),
    ("sequence", "wait first { on Hit(damage) => damage.$, 1.0 => {} }", "abs"),
    ("sequence", "wait all { until self.$, 1.0 }", "pitch stamina hops croak"),
    ("sequence", "defer { self.$; }", "pitch stamina hops croak"),
    ("sequence", "defer { loud$; }", "loudness"),
    ("derive", "self.$", "rattles locked"),
    ("outside", "frog.$", "hops update goto send as_jumping"),
    ("outside", "Frog::$", "Jumping new CHART"),
]
HOVERS = [
    ("method", "self.hei$ght += 1.0;", "height: f32"),
    ("method", "self.croak(); self.sta$mina += 1;", "stamina: u8"),
    ("method", "self.sta$mina.max(self.croak());", "stamina: u8"),
    ("method", "self.ho$ps += 1;", "hops: u32"),
    ("guard", "dam$age > 0 && ", "damage: i32"),
    ("sequence", "_ = loud$ness;", "loudness: u16"),
    ("sequence", "_ = ver$se;", "verse: u8"),
    ("sequence", "let d$t = wait tick; self.pitch += dt;", "dt: f32"),
    ("sequence", "wait first { dt = tick => self.pitch += d$t, 1.0 => {} }", "dt: f32"),
    ("sequence", "defer { self.pit$ch = 0.0; }", "pitch: f32"),
    ("derive", "self.ratt$les += 1;", "rattles: u8"),
]
DEFINITIONS = [
    ("method", "self.hei$ght += 1.0;", "field height"),
    ("method", "self.croak(); self.sta$mina += 1;", "field stamina"),
    ("method", "self.po$wer += 1.0;", "state Jumping(power"),
    ("method", "self.ho$ps += 1;", "pub hops"),
    ("method", "self.goto(Crou$ching);", "state Crouching"),
    ("method", "self.is(Ali$ve);", "state Alive"),
    ("method", "self.send(La$nd);", "events { Land"),
    ("method", "self.cro$ak();", "fn croak"),
    ("action", "} on La$nd => Jumping {", "events { Land"),
    ("action", "} on Land => Ali$ve {", "state Alive"),
    ("sequence", "self.pi$tch += 1.0;", "field pitch"),
    ("sequence", "_ = loud$ness;", "let loudness"),
    ("outside", "frog.goto(Frog::Crou$ching);", "state Crouching"),
    ("outside", "frog.is(FrogState::Ali$ve);", "state Alive"),
    ("outside", "frog.send(FrogEvent::La$nd);", "events { Land"),
    ("outside", "frog.upd$ate(1.0);", "fn update"),
]
# Cases that are expected to fail. docs/limits.md lists them.
KNOWN_LIMITS = {"method: 'self.$\\ndrop(dt);'"}


def ask_at(client: Client, method: str, place: str, typed: str) -> tuple[Json, list[str]]:
    """The answer at the cursor, and the lines of the edited file."""
    before, after = MACHINE.replace(f"/*{place}*/", typed).split("$")
    client.edit(SCRATCH, before + after)
    position = {"line": before.count("\n"), "character": len(before.rsplit("\n", 1)[1])}
    params = {"textDocument": {"uri": SCRATCH.as_uri()}, "position": position}
    return client.ask(f"textDocument/{method}", params), (before + after).splitlines()


def completion_fault(client: Client, place: str, typed: str, wanted: str) -> str | None:
    answer, _ = ask_at(client, "completion", place, typed)
    offered = {item.get("filterText", item["label"]) for item in (answer or {}).get("items", [])}
    missing = [name for name in wanted.split() if name not in offered]
    return f"lacks {' '.join(missing)}" if missing else None


def hover_fault(client: Client, place: str, typed: str, wanted: str) -> str | None:
    answer, _ = ask_at(client, "hover", place, typed)
    return None if wanted in str(answer) else f"shows {answer}"


def definition_fault(client: Client, place: str, typed: str, wanted: str) -> str | None:
    answer, lines = ask_at(client, "definition", place, typed)
    starts = [found["range"]["start"] for found in answer or [] if found["uri"] == SCRATCH.as_uri()]
    landings = [
        lines[start["line"]][: start["character"]] + "$" + lines[start["line"]][start["character"] :]
        for start in starts
    ]
    name = wanted.replace("(", " ").split()[-1]
    marked = wanted.removesuffix(name) + "$" + name
    return None if any(marked in landing for landing in landings) else f"lands on {landings}"


def diagnostics_fault(client: Client, example: Path) -> str | None:
    client.edit(example, example.read_text())
    items = client.ask("textDocument/diagnostic", {"textDocument": {"uri": example.as_uri()}})["items"]
    hint = 4
    found = [f"line {i['range']['start']['line'] + 1}: {i['message']}" for i in items if i["severity"] != hint]
    return "; ".join(found) or None


def main() -> int:
    client = Client(sys.argv[1] if len(sys.argv) > 1 else "rust-analyzer", ROOT)
    results: list[tuple[str, str, str | None]] = []
    kinds = [
        ("completion", COMPLETIONS, completion_fault),
        ("hover", HOVERS, hover_fault),
        ("definition", DEFINITIONS, definition_fault),
    ]
    for kind, cases, fault in kinds:
        results += [(kind, f"{case[0]}: {case[1]!r}", fault(client, *case)) for case in cases]
    # The game is a workspace of its own.
    examples = sorted(path for path in (ROOT / "examples").rglob("*.rs") if "game" not in path.relative_to(ROOT).parts)
    results += [("diagnostics", str(path.relative_to(ROOT)), diagnostics_fault(client, path)) for path in examples]
    client.close()
    for kind, case, found in results:
        if found:
            print(f"{kind} fails at {case}: {found}")
    for kind in dict.fromkeys(kind for kind, _, _ in results):
        passes = [found is None for other, _, found in results if other == kind]
        print(f"{kind}: {sum(passes)} of {len(passes)}")
    return int({case for _, case, found in results if found} != KNOWN_LIMITS)


if __name__ == "__main__":
    sys.exit(main())
