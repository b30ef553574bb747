//! Scharnagl's numbering plus one: the number's digits in bases 4, 4, 6 and 10 place the bishops,
//! the queen and the knights. It needs no list of positions.

/// What is left of a first rank without its bishops and queen.
const REST: [&str; 10] = [
    "NNRKR", "NRNKR", "NRKNR", "NRKRN", "RNNKR", "RNKNR", "RNKRN", "RKNNR", "RKNRN", "RKRNN",
];

fn encode(number: usize) -> String {
    let code = number - 1;
    let mut white = REST[code / 96].to_owned();
    white.insert(code / 16 % 6, 'Q');
    let (light, dark) = (code % 4 * 2 + 1, code / 4 % 4 * 2);
    white.insert(light.min(dark), 'B');
    white.insert(light.max(dark), 'B');
    white
}

fn decode(white: &str) -> Option<usize> {
    let bishop = |first| {
        white
            .chars()
            .skip(first)
            .step_by(2)
            .position(|piece| piece == 'B')
    };
    let queen = white.replace('B', "").find('Q')?;
    let knights = REST
        .iter()
        .position(|&rest| rest == white.replace(['B', 'Q'], ""))?;
    Some(1 + bishop(1)? + 4 * bishop(0)? + 16 * queen + 96 * knights)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let input = std::io::read_to_string(std::io::stdin())?;
    let words: Vec<&str> = input.split_whitespace().collect();
    if words[0] == "encode" {
        for word in &words[2..] {
            let white = encode(word.parse()?);
            println!("{}\npppppppp", white.to_ascii_lowercase());
            (3..=6).for_each(|_| println!("........"));
            println!("PPPPPPPP\n{white}\n");
        }
    } else {
        for rows in words[2..].chunks(8) {
            println!("{}", decode(rows[7]).ok_or("not a start position")?);
        }
    }
    Ok(())
}
