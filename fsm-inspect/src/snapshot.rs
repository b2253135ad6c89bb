//! What a machine stores at one moment.

use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use fsm_runtime::probe::Inspect;
use fsm_runtime::view::{Entry, Item, Progress};
use serde::Serialize;

/// The most bytes that are kept of one value.
const LONGEST_VALUE: usize = 1000;

/// The values are apart from the shape, since they change in most frames and the shape seldom does.
#[derive(Clone, PartialEq, Serialize)]
pub struct Snapshot {
    pub shape: Arc<[Slot]>,
    /// A line for each value that the slots call for.
    pub values: Box<str>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Slot {
    pub state: Option<usize>,
    #[serde(flatten)]
    pub role: Role,
}

/// What a slot stands for. The page's `snapshot.js` knows how many values each one has.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "role", rename_all = "camelCase")]
pub enum Role {
    Active,
    Suspended { height: usize },
    Field { name: &'static str },
    Local { name: &'static str },
    Kept { name: &'static str },
    Held { name: &'static str },
    After { position: usize, fired: bool },
    Every { position: usize },
    Wait { depth: usize, sequence: usize, wait: usize, text: &'static str },
    Arm { depth: usize, text: &'static str, over: bool },
    Delay,
    Buffered { expires: bool },
    Ended { depth: usize },
    History { child: usize },
    NotStarted,
    StartIn,
}

/// Takes snapshots, and keeps its buffers between them.
#[derive(Default)]
pub struct Camera {
    shape: Vec<Slot>,
    values: String,
}

impl Camera {
    /// The result shares the shape of `previous`, if that is the same.
    pub fn take(&mut self, machine: &dyn Inspect, previous: Option<&Snapshot>) -> Snapshot {
        self.shape.clear();
        self.values.clear();
        machine.fsm_entries(&mut |entry| self.add(entry));
        let same = previous.map(|previous| &previous.shape).filter(|shape| ***shape == *self.shape);
        Snapshot { shape: same.cloned().unwrap_or_else(|| self.shape[..].into()), values: self.values[..].into() }
    }

    fn add(&mut self, Entry { state, item }: Entry<'_>) {
        let role = match item {
            Item::Active => Role::Active,
            Item::Suspended { height } => Role::Suspended { height },
            Item::Field { name, value } => self.value(Role::Field { name }, value),
            Item::StateTime(value) => self.value(Role::Field { name: "state_time" }, value),
            Item::Local { name, value } => self.value(Role::Local { name }, value),
            Item::Kept { name, value } => self.value(Role::Kept { name }, value),
            Item::Held { name, value } => self.value(Role::Held { name }, value),
            Item::After { progress: None, .. } | Item::Every { progress: None, .. } => return,
            Item::After { position, progress: Some(progress), has_fired } => {
                self.progress(Role::After { position, fired: has_fired }, &progress)
            }
            Item::Every { position, progress: Some(progress) } => self.progress(Role::Every { position }, &progress),
            Item::Delay(progress) => self.progress(Role::Delay, &progress),
            Item::Wait { depth, sequence, wait, text } => Role::Wait { depth, sequence, wait, text },
            Item::Arm { depth, text, is_over } => Role::Arm { depth, text, over: is_over },
            Item::Buffered { event, time_left } => {
                let role = self.value(Role::Buffered { expires: time_left.is_some() }, event);
                time_left.map_or(role, |time| self.value(role, time))
            }
            Item::Ended { depth } => Role::Ended { depth },
            Item::History { child } => Role::History { child },
            Item::NotStarted => Role::NotStarted,
            Item::StartIn => Role::StartIn,
        };
        self.shape.push(Slot { state, role });
    }

    fn value(&mut self, role: Role, value: &dyn Debug) -> Role {
        write_line(&mut self.values, format_args!("{value:?}"));
        self.values.push('\n');
        role
    }

    fn progress(&mut self, role: Role, progress: &Progress<'_>) -> Role {
        self.value(role, progress.delay);
        self.value(role, progress.left)
    }
}

impl Snapshot {
    pub fn active(&self) -> impl Iterator<Item = usize> {
        self.shape.iter().filter(|slot| slot.role == Role::Active).filter_map(|slot| slot.state)
    }

    pub fn is_in(&self, state: usize) -> bool {
        self.active().any(|active| active == state)
    }

    /// The memory that it holds, less what it shares with `previous`.
    pub fn bytes(&self, previous: Option<&Self>) -> usize {
        let is_shared = previous.is_some_and(|previous| Arc::ptr_eq(&previous.shape, &self.shape));
        allocated(self.values.len()) + if is_shared { 0 } else { allocated(size_of_val(&*self.shape)) }
    }
}

/// What a block of this size takes, with the allocator's header and an `Arc`'s counts.
pub fn allocated(size: usize) -> usize {
    if size == 0 { 0 } else { size + 32 }
}

/// `text` as one line that is not huge.
pub fn line(text: fmt::Arguments<'_>) -> Box<str> {
    let mut line = String::new();
    write_line(&mut line, text);
    line.into()
}

/// Appends `text` as one line. A huge value is cut, and the rest of it is never formatted.
pub fn write_line(output: &mut String, text: fmt::Arguments<'_>) {
    let start = output.len();
    if (Limited { output, end: start + LONGEST_VALUE }).write_fmt(text).is_err() {
        output.push('…');
    }
    if output[start..].contains('\n') {
        let joined = output[start..].replace('\n', " ");
        output.replace_range(start.., &joined);
    }
}

struct Limited<'a> {
    output: &'a mut String,
    end: usize,
}

impl Write for Limited<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fitting = text.floor_char_boundary(self.end - self.output.len());
        self.output.push_str(&text[..fitting]);
        if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}
