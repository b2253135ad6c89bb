#!/usr/bin/env python3
"""Shows from the release assembly that `step`, `step_index` and the loop body of `highest` never branch or panic.

Reads x86-64 and AArch64. With `--show` it prints each function.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = ROOT / "target" / "no-branches"
SIZES = ("plain", "five_states", "seven_states", "eight_states")
TABLES = (*SIZES, "small_discriminants", "scattered_discriminants")
STRAIGHT = [(table, name) for table in TABLES for name in ("step", "step_index")]
JUMP = re.compile(r"(j\w+|b|br|b\.\w+|cbn?z|tbn?z)\s")
CALL = re.compile(r"(callq?|blr?|ud2|brk)\b")


def assembly() -> str:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    (SCRATCH / "Cargo.toml").write_text(
        "[package]\nname = 'probes'\nedition = '2024'\n[workspace]\n"
        "[lib]\npath = '../../scripts/no-branches/probes.rs'\n"
        "[dependencies]\nfsm-runtime = { path = '../../fsm-runtime' }\n"
    )
    (SCRATCH / "Cargo.lock").write_bytes((ROOT / "Cargo.lock").read_bytes())
    output = SCRATCH / "probes.s"
    cargo = ["cargo", "rustc", "--quiet", "--release", "--target-dir", "."]
    flags = [f"--emit=asm={output}", "-Ccodegen-units=1", "-Cllvm-args=-unroll-runtime=false"]
    subprocess.run([*cargo, "--", *flags], cwd=SCRATCH, check=True)
    return output.read_text()


def function(text: str, module: str, name: str) -> list[str]:
    """The instructions and labels of a function."""
    symbol = f"{len(module)}{module}{len(name)}{name}"
    found = re.search(rf"^\w*{symbol}\w*:\n(.*?)\.cfi_endproc", text, re.MULTILINE | re.DOTALL)
    if not found:
        sys.exit(f"{module}::{name} is not in the assembly")
    lines = [" ".join(line.split()) for line in found[1].splitlines()]
    return [line for line in lines if line.endswith(":") or not line.startswith(".")]


def loop_bodies(lines: list[str]) -> list[str]:
    """What lies between each backward jump and its target."""
    bodies: list[str] = []
    for end, line in enumerate(lines):
        label = line.split()[-1] + ":" if JUMP.match(line) else None
        if label is not None and label in lines[:end]:
            bodies += lines[lines.index(label) : end]
    return bodies


def report(title: str, lines: list[str], calls_among: list[str]) -> bool:
    instructions = [line for line in lines if not line.endswith(":")]
    faults = [line for line in lines if JUMP.match(line)] + [line for line in calls_among if CALL.match(line)]
    is_clean = bool(instructions) and not faults
    verdict = "no jump, no call" if is_clean else f"FAILED: {faults}"
    print(f"{title:<40} {len(instructions):>3} instructions, {verdict}")
    if "--show" in sys.argv or not is_clean:
        print("".join(f"    {line}\n" for line in calls_among))
    return is_clean


def main() -> int:
    text = assembly()
    results = []
    for module, name in [*STRAIGHT, ("plain", "highest_of_four")]:
        lines = function(text, module, name)
        results.append(report(f"{module}::{name}", lines, lines))
    lines = function(text, "plain", "highest_of_any")
    results.append(report("plain::highest_of_any, the loop's body", loop_bodies(lines), lines))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
