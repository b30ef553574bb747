//! Takes the move from the one square that is newly filled, then checks it on a board with a border.

/// A row is its 8 digits and a border cell, with a row of border above and below the board.
const WIDTH: isize = 9;
const STEPS: [isize; 8] = [
    -WIDTH - 1,
    -WIDTH,
    -WIDTH + 1,
    -1,
    1,
    WIDTH - 1,
    WIDTH,
    WIDTH + 1,
];

fn bordered(rows: &[&str]) -> Vec<u8> {
    format!("##########{}##########", rows.join("#")).into_bytes()
}

fn rival(player: u8) -> u8 {
    player ^ b'1' ^ b'2'
}

fn captures(cells: &[u8], origin: usize, player: u8) -> Vec<usize> {
    let mut all = Vec::new();
    for step in STEPS {
        let kept = all.len();
        let mut cell = origin.wrapping_add_signed(step);
        while cells[cell] == rival(player) {
            all.push(cell);
            cell = cell.wrapping_add_signed(step);
        }
        if cells[cell] != player {
            all.truncate(kept);
        }
    }
    all
}

fn find(words: &[&str]) -> Option<String> {
    let (mut before, after) = (bordered(&words[..8]), bordered(&words[9..17]));
    let (previous, player) = (words[8].as_bytes()[0], words[17].as_bytes()[0]);
    let empty: Vec<usize> = (0..before.len())
        .filter(|&cell| before[cell] == b'0')
        .collect();
    if player == previous
        && empty
            .iter()
            .any(|&cell| !captures(&before, cell, rival(player)).is_empty())
    {
        return None;
    }
    let filled = empty.into_iter().find(|&cell| after[cell] != b'0')?;
    let captured = captures(&before, filled, player);
    for &cell in captured.iter().chain([&filled]) {
        before[cell] = player;
    }
    let (line, column) = ((filled - 10) / 9, (filled - 10) % 9);
    (!captured.is_empty() && before == after)
        .then(|| format!("{}{}", &"ABCDEFGH"[column..=column], 8 - line))
}

fn main() -> std::io::Result<()> {
    let input = std::fs::read_to_string("INPUT.txt")?;
    let answer = find(&input.split_whitespace().collect::<Vec<_>>());
    std::fs::write("OUTPUT.txt", answer.as_deref().unwrap_or("0"))
}
