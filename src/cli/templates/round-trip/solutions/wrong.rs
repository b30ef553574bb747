//! Wrong: with a letter for each decimal digit, only five digits fit.

fn main() {
    for line in std::io::stdin().lines().skip(2).map(Result::unwrap) {
        let swap = |symbol: u8| match symbol {
            b'0'..=b'9' => char::from(symbol - b'0' + b'a'),
            _ => char::from(symbol - b'a' + b'0'),
        };
        let padded = format!("{line:0>5}");
        let swapped: String = padded.bytes().skip(padded.len() - 5).map(swap).collect();
        match swapped.parse::<u32>() {
            Ok(number) => println!("{number}"),
            Err(_) => println!("{swapped}"),
        }
    }
}
