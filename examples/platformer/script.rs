//! Reads a script: the keys of one frame on each line, in any letter case, separated by spaces or commas.

use crate::MotionEvent;

/// UTF-8, or the UTF-16 that Windows PowerShell writes. Bytes that are neither end up in an unknown key.
pub fn decode(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// The keys of each frame. A line without keys is no frame.
pub fn parse(text: &str) -> Result<Vec<Vec<MotionEvent>>, String> {
    let mut frames = Vec::new();
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let words = line.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
        let keys: Vec<_> = words.map(|word| key(word, number)).collect::<Result<_, _>>()?;
        if !keys.is_empty() {
            frames.push(keys);
        }
    }
    Ok(frames)
}

fn key(word: &str, line: usize) -> Result<MotionEvent, String> {
    let key = MotionEvent::ALL.into_iter().find(|key| key.name().eq_ignore_ascii_case(word));
    key.ok_or_else(|| format!("line {line}: unknown key `{}`; the keys are {}", word.escape_debug(), key_names()))
}

pub fn key_names() -> String {
    MotionEvent::ALL.map(MotionEvent::name).join(", ").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::{decode, parse};
    use crate::MotionEvent::{Jump, Land, Run, Walk};

    #[test]
    fn keys_come_in_any_case_between_spaces_or_commas() {
        assert_eq!(parse("WALK,run\n  Jump ,\tlAnD, "), Ok(vec![vec![Walk, Run], vec![Jump, Land]]));
    }

    #[test]
    fn blank_lines_and_any_line_ends_are_allowed() {
        assert_eq!(parse("\r\nwalk\r\n \r\nrun\rjump\n\n"), Ok(vec![vec![Walk], vec![Run], vec![Jump]]));
    }

    #[test]
    fn an_unknown_key_is_reported_with_its_line_and_the_valid_names() {
        let message = "line 3: unknown key `fly`; the keys are wait, walk, run, jump, land, stop";
        assert_eq!(parse("walk\r\n\r\nrun fly\r\n"), Err(message.to_owned()));
    }

    #[test]
    fn a_byte_order_mark_names_the_encoding() {
        for bytes in [&b"run"[..], b"\xEF\xBB\xBFrun", b"\xFF\xFEr\0u\0n\0", b"\xFE\xFF\0r\0u\0n"] {
            assert_eq!(decode(bytes), "run");
        }
    }
}
