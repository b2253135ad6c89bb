#!/usr/bin/env bash
# Checks that the library, the inspector and the formatter install as packages and from git, and that the library
# builds with each feature and without std.
# The crates that it makes lie outside the checkout, so that they cannot lean on its workspace or lock file.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"

first_example() {
    awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$1"
}

# new_crate NAME MANIFEST_TAIL makes a crate whose program is the README's first example.
new_crate() {
    mkdir -p "$scratch/$1/src"
    printf '[package]\nname = "%s"\nedition = "2024"\n%s\n' "$1" "$2" >"$scratch/$1/Cargo.toml"
    first_example README.md >"$scratch/$1/src/main.rs"
    grep -q 'assert' "$scratch/$1/src/main.rs"
}

in_crate() {
    (cd "$scratch/$1" && cargo "${@:2}" --quiet --target-dir "$root/target/release-check")
}

echo "Each feature builds alone"
cargo check --quiet --locked -p fsm-runtime --no-default-features
for feature in alloc bevy hecs inspect serde simd tracing; do
    cargo check --quiet --locked -p fsm-runtime --no-default-features --features "$feature"
done
cargo check --quiet --locked -p fsm-inspect --no-default-features
cargo check --quiet --locked -p fsm-test

echo "Without features, the runtime depends on the macros alone"
test "$(cargo tree -p fsm-runtime --edges normal --depth 1 --prefix none | cut -d' ' -f1 | xargs)" = "fsm-runtime fsm-macros"

echo "The packaged crates run the README's example"
cargo package --quiet --allow-dirty --no-verify -p fsm-macros-core -p fsm-macros -p fsm-runtime -p fsm-inspect -p fsm-test
version=$(cargo pkgid -p fsm-runtime | sed 's/.*[#@]//')
for crate in fsm-macros-core fsm-macros fsm-runtime fsm-inspect fsm-test; do
    tar -xzf "target/package/$crate-$version.crate" -C "$scratch"
    for file in README.md LICENSE-MIT LICENSE-APACHE; do
        cmp "$file" "$scratch/$crate-$version/$file"
    done
done
packaged_crates="[patch.crates-io]
fsm-runtime = { path = \"../fsm-runtime-$version\" }
fsm-macros = { path = \"../fsm-macros-$version\" }
fsm-macros-core = { path = \"../fsm-macros-core-$version\" }"
new_crate packaged "[dependencies]
fsm-runtime = \"$version\"
$packaged_crates"
in_crate packaged run

echo "So does a git dependency on the last commit"
git init --quiet --bare "$scratch/repository.git"
git -C "$scratch/repository.git" fetch --quiet --update-shallow "$root" "HEAD:$(git -C "$scratch/repository.git" symbolic-ref HEAD)"
new_crate from-git "[dependencies]
fsm-runtime = { git = \"file://$scratch/repository.git\" }"
in_crate from-git run

# inspects NAME MANIFEST_TAIL runs the first example of the inspector's manual, which serves a page and writes one.
inspects() {
    new_crate "$1" "$2"
    first_example docs/inspector.md >"$scratch/$1/src/main.rs"
    TMPDIR="$scratch/$1" in_crate "$1" run | grep -q '^http://127.0.0.1:'
    grep -q 'state Closed { on Push => Opened; }' "$scratch/$1/door.html"
}

echo "The inspector works from its package, and from git"
inspects packaged-inspector "[dependencies]
fsm-runtime = \"$version\"
fsm-inspect = { path = \"../fsm-inspect-$version\" }
$packaged_crates"
inspects inspector-from-git "[dependencies]
fsm-runtime = { git = \"file://$scratch/repository.git\" }
fsm-inspect = { git = \"file://$scratch/repository.git\" }"

# explores NAME MANIFEST_TAIL runs the first example of the manual's page on testing, as a test.
explores() {
    new_crate "$1" "$2"
    { echo '#[test] fn explores() {' && first_example docs/testing.md && echo '}'; } >"$scratch/$1/src/lib.rs"
    rm "$scratch/$1/src/main.rs"
    [[ $(in_crate "$1" test --lib) == *' 1 passed'* ]]
}

echo "So does the explorer, which builds no server even for its page"
explores packaged-explorer "[dependencies]
fsm-runtime = \"$version\"
[dev-dependencies]
fsm-test = { path = \"../fsm-test-$version\" }
$packaged_crates
fsm-inspect = { path = \"../fsm-inspect-$version\" }"
explores explorer-from-git "[dependencies]
fsm-runtime = { git = \"file://$scratch/repository.git\" }
[dev-dependencies]
fsm-test = { git = \"file://$scratch/repository.git\" }"
[[ $(cargo tree --locked -p fsm-test --all-features --edges normal) != *hyper* ]]

# formats NAME SOURCE.. installs the formatter from SOURCE, and has it tidy a machine.
formats() {
    cargo install --quiet --debug --root "$scratch/$1" --target-dir "$root/target/release-check" "${@:2}"
    test "$(echo 'stateful!{struct A;state B;}' | "$scratch/$1/bin/fsm-fmt" --stdin)" = \
        $'stateful! {\n    struct A;\n    state B;\n}'
}

echo "The formatter installs from its package, and from git"
core_at() { echo "patch.crates-io.fsm-macros-core.path='$1'"; }
cargo package --quiet --allow-dirty --no-verify --manifest-path fsm-fmt/Cargo.toml --target-dir target \
    --config "$(core_at "$root/fsm-macros/core")"
tar -xzf "target/package/fsm-fmt-$version.crate" -C "$scratch"
for file in README.md LICENSE-MIT LICENSE-APACHE; do
    cmp "$file" "$scratch/fsm-fmt-$version/$file"
done
formats packaged-fmt --path "$scratch/fsm-fmt-$version" --config "$(core_at "$scratch/fsm-macros-core-$version")"
formats fmt-from-git --git "file://$scratch/repository.git" fsm-fmt

# A static library with a panic handler of its own and no allocator fails to build if anything needs std or alloc.
echo "A static library links without std or an allocator"
new_crate bare "[lib]
crate-type = [\"staticlib\"]
[profile.dev]
panic = \"abort\"
[dependencies]
fsm-runtime = { path = \"$root/fsm-runtime\", default-features = false, features = [\"serde\"] }
serde = { version = \"1\", default-features = false, features = [\"derive\"] }"
{
    echo '#![no_std]'
    echo '#[panic_handler] fn halt(_: &core::panic::PanicInfo) -> ! { loop {} }'
    # This one has a queue and a buffer, which would grow if they could.
    echo 'fsm_runtime::stateful! { pub struct Bell; events { Ring } state Up { buffer Ring; fn go(&mut self) { self.send(Ring); } } }'
    sed -e 's/^fn main/pub fn main/' \
        -e 's/^    pub struct/#[derive(serde::Serialize, serde::Deserialize)] pub struct/' "$scratch/bare/src/main.rs"
} >"$scratch/bare/src/lib.rs"
rm "$scratch/bare/src/main.rs"
in_crate bare build
