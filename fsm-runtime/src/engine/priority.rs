//! Chooses among several events.

/// The event of the highest rank. The first wins a tie.
#[inline]
pub fn highest<E>(events: impl IntoIterator<Item = E>, rank: impl Fn(&E) -> usize) -> Option<E> {
    events.into_iter().reduce(|best, event| if rank(&event) > rank(&best) { event } else { best })
}

/// The same for events that are plain numbers, without a branch for each.
#[inline]
pub fn highest_copied<E: Copy>(events: impl IntoIterator<Item = E>, rank: impl Fn(E) -> u16) -> Option<E> {
    let ranked = events.into_iter().map(|event| (rank(event), event));
    let best = ranked.reduce(|best, next| core::hint::select_unpredictable(next.0 > best.0, next, best));
    best.map(|(_, event)| event)
}
