//! `generator SEED` prints a number to hide. The same seed gives the same number.

fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().expect("a seed");
    let mixed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
    println!("{}", 1 + mixed % 1_000_000);
}
