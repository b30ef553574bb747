//! Wrong when every number is negative.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mut best, mut position) = (0, 1);
    for (index, token) in text.split_whitespace().enumerate().skip(1) {
        let number: i64 = token.parse().unwrap();
        if number > best {
            (best, position) = (number, index);
        }
    }
    println!("{position}");
}
