//! `generator SEED SIZE` prints the first run's input, with SIZE cases.

fn main() {
    let arguments: Vec<u64> = std::env::args().flat_map(|word| word.parse()).collect();
    let [mut state, size] = arguments[..] else {
        panic!("usage: SEED SIZE");
    };
    println!("encode\n{size}");
    for _ in 0..size {
        state = state.wrapping_add(1).wrapping_mul(0x5851_f42d_4c95_7f2d);
        println!("{}", 1 + (state >> 20) % 1_000_000);
    }
}
