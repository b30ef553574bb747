//! Wrong: the sum doesn't fit in 32 bits.

fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let numbers = line.split(' ').map(|token| token.parse().unwrap());
    println!("{}", numbers.fold(0, i32::wrapping_add));
}
