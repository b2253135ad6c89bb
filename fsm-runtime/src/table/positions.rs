//! Finds a variant's position from a discriminant that the user chose. A `match` would branch.

/// The positions of an enum's variants. `WIDTH` is their number, rounded up to a power of two.
pub struct Positions<const WIDTH: usize> {
    method: Method,
    by_low_byte: [u16; 256],
    /// Each discriminant with its position, in rising order. The padding repeats the first variant.
    sorted: [(i128, u16); WIDTH],
}

#[derive(Clone, Copy)]
enum Method {
    /// The discriminants are the positions.
    Cast,
    /// No two discriminants share their lowest byte.
    LowByte,
    Search,
}

impl<const WIDTH: usize> Positions<WIDTH> {
    /// Takes the discriminants in source order.
    pub const fn new(discriminants: &[i128]) -> Self {
        let mut sorted = [(discriminants[0], 0); WIDTH];
        let mut by_low_byte = [0; 256];
        let mut is_taken = [false; 256];
        let mut are_positions = true;
        let mut low_bytes_differ = true;
        let mut position = 0;
        while position < discriminants.len() {
            let discriminant = discriminants[position];
            let low_byte = discriminant as u8 as usize;
            are_positions &= discriminant == position as i128;
            low_bytes_differ &= !is_taken[low_byte];
            (by_low_byte[low_byte], is_taken[low_byte]) = (position as u16, true);
            sorted[position] = (discriminant, position as u16);
            position += 1;
        }
        let method = match (are_positions, low_bytes_differ) {
            (true, _) => Method::Cast,
            (false, true) => Method::LowByte,
            (false, false) => {
                sort(&mut sorted);
                Method::Search
            }
        };
        Self { method, by_low_byte, sorted }
    }

    /// Whether each variant's discriminant is its position.
    pub const fn are_discriminants(&self) -> bool {
        matches!(self.method, Method::Cast)
    }

    /// The position of the variant with this discriminant.
    #[inline(always)]
    pub const fn of(&self, discriminant: i128) -> usize {
        match self.method {
            Method::Cast => discriminant as usize,
            Method::LowByte => self.by_low_byte[discriminant as u8 as usize] as usize,
            Method::Search => {
                let mut found = 0;
                let mut bit = WIDTH / 2;
                while bit > 0 {
                    found |= bit * (self.sorted[(found | bit) % WIDTH].0 <= discriminant) as usize;
                    bit /= 2;
                }
                self.sorted[found % WIDTH].1 as usize
            }
        }
    }
}

/// Shell's sort, since the standard ones cannot run at compile time.
const fn sort(entries: &mut [(i128, u16)]) {
    let mut gap = entries.len();
    while gap > 1 {
        gap = gap / 3 + 1;
        let mut next = gap;
        while next < entries.len() {
            let entry = entries[next];
            let mut at = next;
            while at >= gap && entries[at - gap].0 > entry.0 {
                entries[at] = entries[at - gap];
                at -= gap;
            }
            entries[at] = entry;
            next += 1;
        }
    }
}
