//! Writes a number in base 26.

fn encode(number: u32) -> String {
    let letter = |place| char::from(b'a' + (number / 26u32.pow(place) % 26) as u8);
    (0..5).rev().map(letter).collect()
}

fn decode(word: &str) -> u32 {
    let digits = word.bytes().map(|letter| u32::from(letter - b'a'));
    digits.fold(0, |number, digit| number * 26 + digit)
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    for line in text.lines().skip(2) {
        if text.starts_with("encode") {
            println!("{}", encode(line.parse().unwrap()));
        } else {
            println!("{}", decode(line));
        }
    }
}
