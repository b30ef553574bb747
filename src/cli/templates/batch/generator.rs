//! `generator SEED SIZE` prints SIZE random numbers. The same arguments give the same bytes.

fn main() {
    let argument = |place| std::env::args().nth(place)?.parse::<u64>().ok();
    let (mut state, size) = argument(1).zip(argument(2)).expect("usage: SEED SIZE");
    let mut random = || {
        state = state.wrapping_add(1).wrapping_mul(0x5851_f42d_4c95_7f2d);
        ((state >> 20) % 2_000_000_001) as i64 - 1_000_000_000
    };
    let numbers: Vec<String> = (0..size).map(|_| random().to_string()).collect();
    println!("{size}\n{}", numbers.join(" "));
}
