fn main() {
    let line = std::io::stdin().lines().nth(1).unwrap().unwrap();
    let numbers = line.split(' ').map(|token| token.parse::<i64>().unwrap());
    let (_, position) = numbers.zip(1..).max().unwrap();
    println!("{position}");
}
