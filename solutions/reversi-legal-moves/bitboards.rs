//! Finds all moves at once by shifting 64-bit sets. Bit `8 * column + row` is a square,
//! so the bits come out already sorted.

/// Rows 2 to 7: a disc on row 1 or 8 can be flipped only along its row.
const INNER_ROWS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

fn moves(own: u64, other: u64) -> u64 {
    let mut reached = 0;
    for (distance, mask) in [
        (8, u64::MAX),
        (1, INNER_ROWS),
        (7, INNER_ROWS),
        (9, INNER_ROWS),
    ] {
        let (mut forward, mut backward) = (own, own);
        for _ in 0..6 {
            forward = (forward << distance) & other & mask;
            backward = (backward >> distance) & other & mask;
            reached |= (forward << distance) | (backward >> distance);
        }
    }
    reached & !(own | other)
}

fn main() -> std::io::Result<()> {
    let mut digits = std::fs::read("INPUT.txt")?;
    digits.retain(u8::is_ascii_digit);
    let mut discs = [0u64; 3];
    for (index, digit) in digits[..64].iter().enumerate() {
        discs[usize::from(digit - b'0')] |= 1 << (index % 8 * 8 + 7 - index / 8);
    }
    let previous = usize::from(digits[64] - b'0');
    for player in [3 - previous, previous] {
        let set = moves(discs[player], discs[3 - player]);
        if set != 0 {
            let mut output = format!("{player}\n{}\n", set.count_ones());
            for bit in (0..64u8).filter(|bit| (set >> bit) & 1 == 1) {
                output.extend([b'A' + bit / 8, b'1' + bit % 8, b' '].map(char::from));
            }
            return std::fs::write("OUTPUT.txt", output);
        }
    }
    std::fs::write("OUTPUT.txt", "0")
}
