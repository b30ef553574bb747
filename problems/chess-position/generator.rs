//! Lists of pieces. The size is the number of pieces, or of lines where blank ones are added.

#[path = "../shared/chess_set.rs"]
mod chess_set;
#[path = "../shared/random.rs"]
mod random;

use chess_set::{Placement, SET};
use random::Random;

const MAX_LINES: usize = 1000;
const MAX_WIDTH: usize = 255;

/// Lines that are nearly right. `P`, `F` and `R` stand for a piece that is left and the file and rank
/// of a free square, `U` for that file in upper case.
#[rustfmt::skip]
const MALFORMED: [&str; 36] = [
    // A wrong piece, file or rank.
    "XFR", "aFR", "1FR", "PiR", "Pi1", "P`R", "PUR", "PF0", "Pa0", "PF9", "Ph9", "PFF", "PRR",
    // Something too many.
    "PFRR", "PF10", "PF0R", "PF+R", "PPFR", "PxFR", "P-FR", "PFR+", ".PFR", "PFRPFR",
    // Something missing, or out of order.
    "FR", "PF", "PR", "P", "0", "PRF", "FRP", "#",
    // Tabs.
    "\tPFR", "P\tFR", "PF\tR", "PFR\t", "\t",
];

/// The whole set in random order, each piece on a square of its own.
fn whole_set(random: &mut Random) -> Vec<Placement> {
    let squares = ('a'..='h').flat_map(|file| ('1'..='8').map(move |rank| (file, rank)));
    let (pieces, squares) = (random.shuffled(SET.chars()), random.shuffled(squares));
    pieces
        .into_iter()
        .zip(squares)
        .map(|(piece, (file, rank))| Placement { piece, file, rank })
        .collect()
}

fn some_pieces(random: &mut Random, count: usize) -> Vec<Placement> {
    whole_set(random).into_iter().take(count).collect()
}

fn fill(template: &str, Placement { piece, file, rank }: Placement) -> String {
    let symbol = |symbol| match symbol {
        'P' => piece,
        'F' => file,
        'R' => rank,
        'U' => file.to_ascii_uppercase(),
        literal => literal,
    };
    template.chars().map(symbol).collect()
}

fn written(pieces: &[Placement]) -> Vec<String> {
    pieces
        .iter()
        .map(|&placement| fill("PFR", placement))
        .collect()
}

fn with_spaces(random: &mut Random, line: &str, count: usize) -> String {
    let mut gaps = vec![0; line.len() + 1];
    for _ in 0..count {
        gaps[random.below(line.len() + 1)] += 1;
    }
    let symbols = line.chars().chain(['\n']);
    gaps.into_iter()
        .zip(symbols)
        .map(|(gap, symbol)| format!("{}{symbol}", " ".repeat(gap)))
        .collect()
}

/// Joins the lines, with a few spaces thrown in.
fn text(random: &mut Random, lines: &[String]) -> String {
    let spaced = |line: &String| {
        let count = random.below(5);
        with_spaces(random, line, count)
    };
    lines.iter().map(spaced).collect()
}

fn valid(random: &mut Random, size: usize) -> Vec<String> {
    written(&some_pieces(random, size))
}

fn malformed(random: &mut Random, size: usize) -> Vec<String> {
    let pieces = some_pieces(random, size.max(1));
    let (mut lines, index) = (written(&pieces), random.below(pieces.len()));
    lines[index] = fill(random.variant(&MALFORMED), pieces[index]);
    lines
}

/// One kind of piece is used once too often.
fn surplus(random: &mut Random, size: usize) -> Vec<String> {
    let piece = char::from(random.variant(b"KQRBNPkqrbnp"));
    let mut pieces = whole_set(random);
    let spare = random.search(|random| {
        let spare = some_pieces(random, 1)[0];
        let free = pieces
            .iter()
            .all(|other| (other.file, other.rank) != (spare.file, spare.rank));
        free.then_some(Placement { piece, ..spare })
    });
    pieces.sort_by_key(|placement| placement.piece != piece);
    pieces.truncate(size.max(SET.matches(piece).count()));
    let mut pieces = random.shuffled(pieces);
    // After a whole set the spare piece comes last, so that it is line 33.
    let index = if pieces.len() == SET.len() {
        pieces.len()
    } else {
        random.below(pieces.len())
    };
    pieces.insert(index, spare);
    written(&pieces)
}

/// A square is used twice: by equal pieces, by one colour, by both colours, or by one kind in both.
fn taken(random: &mut Random, size: usize) -> Vec<String> {
    let (same_kind, same_colour) =
        random.variant(&[(true, true), (false, true), (false, false), (true, false)]);
    random.search(|random| {
        let mut pieces = some_pieces(random, size.max(2));
        let second = random.between(1, pieces.len() - 1);
        let (first, piece) = (pieces[random.below(second)], pieces[second].piece);
        pieces[second] = Placement { piece, ..first };
        let fits = first.piece.eq_ignore_ascii_case(&piece) == same_kind
            && (first.piece.is_uppercase() == piece.is_uppercase()) == same_colour;
        fits.then(|| written(&pieces))
    })
}

/// Errors of all three kinds, each of which may come first.
fn several(random: &mut Random, size: usize) -> Vec<String> {
    let kinds: [fn(&mut Random, usize) -> Vec<String>; 3] = [malformed, surplus, taken];
    let first = random.variant(&[0, 1, 2]);
    (first..first + 3)
        .flat_map(|kind| kinds[kind % 3](random, size / 3))
        .collect()
}

/// A list with or without an error, spread over `size` lines by blank ones.
fn blanks(random: &mut Random, size: usize) -> Vec<String> {
    let kinds: [fn(&mut Random, usize) -> Vec<String>; 4] = [taken, valid, malformed, surplus];
    let mut lines = random.variant(&kinds)(random, size / 2);
    while lines.len() < size.min(MAX_LINES) {
        lines.insert(random.below(lines.len() + 1), String::new());
    }
    lines
}

/// Lines of the greatest width, of which the last may end in a stray character.
fn wide(random: &mut Random, size: usize) -> String {
    let mut lines = valid(random, size.max(1));
    lines.splice(
        0..0,
        vec![String::new(); size.min(MAX_LINES).saturating_sub(lines.len())],
    );
    let widened = |line: &String| with_spaces(random, line, MAX_WIDTH - line.len());
    let mut text: String = lines.iter().map(widened).collect();
    if random.variant(&[false, true]) {
        text.replace_range(text.len() - 2.., "1\n");
    }
    text
}

fn listed(random: &mut Random, size: usize, make: fn(&mut Random, usize) -> Vec<String>) -> String {
    let lines = make(random, size);
    text(random, &lines)
}

fn main() -> std::process::ExitCode {
    random::generate(&[
        ("valid", |random, size| listed(random, size, valid)),
        ("malformed", |random, size| listed(random, size, malformed)),
        ("surplus", |random, size| listed(random, size, surplus)),
        ("taken", |random, size| listed(random, size, taken)),
        ("several", |random, size| listed(random, size, several)),
        ("blanks", |random, size| listed(random, size, blanks)),
        ("no-pieces", |random, size| {
            text(random, &vec![String::new(); size.min(MAX_LINES) / 2])
        }),
        ("wide", wide),
    ])
}
