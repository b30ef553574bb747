//! Sorts the file's bytes, and finds by binary search where the ones and the twos begin.

use std::cmp::Ordering;

fn main() -> std::io::Result<()> {
    let mut bytes = std::fs::read("INPUT.txt")?;
    bytes.sort_unstable();
    let start = |digit| bytes.partition_point(|&byte| byte < digit);
    let (ones, twos) = (start(b'2') - start(b'1'), start(b'3') - start(b'2'));
    let winner = match ones.cmp(&twos) {
        Ordering::Equal => 0,
        Ordering::Greater => 1,
        Ordering::Less => 2,
    };
    std::fs::write("OUTPUT.txt", format!("{winner} {ones} {twos}"))
}
