//! Reads a recording back out of its page.

use std::sync::atomic::{AtomicUsize, Ordering};

use fsm_inspect::Inspector;
use serde_json::Value;

pub fn page(inspector: &Inspector) -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let name = format!("page-{}-{}.html", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    inspector.write_page(&path).unwrap();
    let page = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    page
}

pub fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn at<'v>(list: &'v Value, position: &Value) -> &'v Value {
    &list[position.as_u64().unwrap() as usize]
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub struct Recording(pub Value);

impl Recording {
    pub fn of(inspector: &Inspector) -> Self {
        let page = page(inspector);
        let (_, json) = page.split_once("type=\"application/json\">").unwrap();
        Self(serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap())
    }

    pub fn names(&self) -> Vec<&str> {
        items(&self.0["rows"]).map(|row| text(&row["key"]["name"])).collect()
    }

    pub fn track(&self, name: &str) -> &Value {
        items(&self.0["tracks"]).find(|track| track["key"]["name"] == name).unwrap()
    }

    pub fn kind(&self, name: &str) -> &Value {
        at(&self.0["kinds"], &self.track(name)["key"]["kind"])
    }

    /// The values of the last entry.
    pub fn values(&self, name: &str) -> Vec<&str> {
        text(&items(&self.track(name)["entries"]).next_back().unwrap()["values"]).lines().collect()
    }

    /// Each note as a short text.
    pub fn story(&self, name: &str) -> Vec<String> {
        let notes = items(&self.track(name)["entries"]).flat_map(|entry| items(&entry["notes"]));
        notes.map(|note| tell(self.kind(name), note)).collect()
    }
}

/// The operand at which each guard stopped.
pub fn culprits(kind: &Value, verdicts: &Value) -> String {
    let waits = items(&kind["sequences"]).flat_map(|sequence| items(&sequence["waits"]));
    let all: Vec<_> = items(&kind["transitions"]).chain(waits.flat_map(|wait| items(&wait["events"]))).collect();
    let culprit = |verdict: &Value| {
        let guard = all.iter().map(|row| &row["written"]["guard"]).find(|guard| guard["number"] == verdict[0]).unwrap();
        at(&guard["operands"], &verdict[1]).as_str().map(|operand| format!(" [{operand}]"))
    };
    items(verdicts).filter_map(culprit).collect()
}

fn tell(kind: &Value, note: &Value) -> String {
    let row = || at(&kind["transitions"], &note["row"]);
    let state = |state: &Value| if state.is_null() { "any" } else { text(&at(&kind["states"], state)["name"]) };
    match text(&note["type"]) {
        "event" => {
            let fate = if note["taken"] == true { "" } else { " ignored" };
            format!("{}{fate}{}", text(&note["text"]), culprits(kind, &note["guards"]))
        }
        "taken" if note["row"].is_null() => "goto".to_owned(),
        "taken" => format!("{}: {}", state(&row()["source"]), text(&row()["trigger"])),
        "refused" => format!("{} refused{}", text(&row()["trigger"]), culprits(kind, &note["guards"])),
        "ran" => note["wait"].as_str().unwrap_or("ended").to_owned(),
        change if note["state"].is_number() => format!("{change} {}", state(&note["state"])),
        other => other.to_owned(),
    }
}
