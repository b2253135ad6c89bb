//! The hashes that saves hold. Old saves are compared with them, so none of this may change.

/// `text` without what a formatter adds or removes: spacing, and punctuation before a closing bracket.
pub fn unformatted(text: &str) -> String {
    let letters: Vec<_> = text.chars().filter(|letter| !letter.is_ascii_whitespace()).collect();
    let is_trailing =
        |at: usize| ",;".contains(letters[at]) && letters.get(at + 1).is_some_and(|next| ")]}".contains(*next));
    (0..letters.len()).filter(|at| !is_trailing(*at)).map(|at| letters[at]).collect()
}

/// 32-bit FNV-1a of that, or zero if there is nothing.
pub fn hash(text: &str) -> u32 {
    let text = unformatted(text);
    let hash = text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    if text.is_empty() { 0 } else { hash }
}
