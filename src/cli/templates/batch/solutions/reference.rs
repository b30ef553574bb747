fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers = text.split_whitespace().skip(1);
    let sum: i64 = numbers.map(|token| token.parse::<i64>().unwrap()).sum();
    println!("{sum}");
}
