fn main() {
    let mut replies = std::io::stdin().lines();
    let (mut low, mut high) = (1, 1_000_000);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}"); // Rust flushes stdout at each line feed.
        match replies.next().unwrap().unwrap().as_str() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}
