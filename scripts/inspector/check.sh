#!/usr/bin/env bash
# Lints and type-checks the inspector's page, and drives it in a headless Chromium. It installs what that needs.
# CHROMIUM names the browser, if that is not `chromium` on the PATH. Screenshots are left in target/inspector.
set -euo pipefail
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)

[ -d node_modules ] || npm ci --silent --no-audit --no-fund
if [ -z "${CHROMIUM:-}" ]; then
    command -v chromium >/dev/null || { apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium fonts-inter; } >/dev/null
    CHROMIUM=$(command -v chromium)
fi
export CHROMIUM

npx biome ci --error-on-warnings --config-path biome.json ./*.js "$root"/fsm-inspect/page/*.{js,css}
npx tsc

cargo build --quiet --locked --manifest-path "$root/Cargo.toml" --workspace --all-features --example inspect --example inspect_scenes
node --test --test-reporter spec page.test.js
