//! Reads each line from the move as a string and strips the opponent's discs off its front.
//! After an illegal move it repeats the input's ninth line, which is the other accepted answer.

type Cell = (usize, usize);

/// The other cells that a queen on `from` would see on an empty board: one list a direction, nearest first.
fn lines_from(from: Cell) -> Vec<Vec<Cell>> {
    let mut lines = vec![Vec::new(); 9];
    for (y, x) in (0..64usize).map(|index| (index / 8, index % 8)) {
        let (down, across) = (y.abs_diff(from.0), x.abs_diff(from.1));
        if (y, x) != from && (down == 0 || across == 0 || down == across) {
            let heading = 4 + 3 * y.cmp(&from.0) as i32 + x.cmp(&from.1) as i32;
            lines[heading as usize].push((y, x));
        }
    }
    for line in &mut lines {
        line.sort_by_key(|&(y, x)| y.abs_diff(from.0) + x.abs_diff(from.1));
    }
    lines
}

fn turned(grid: &[Vec<char>], from: Cell, (own, other): (char, char)) -> Vec<Cell> {
    let mut cells = Vec::new();
    for line in lines_from(from) {
        let text: String = line.iter().map(|&(y, x)| grid[y][x]).collect();
        let rest = text.trim_start_matches(other);
        if grid[from.0][from.1] == '0' && rest.starts_with(own) {
            cells.extend(&line[..text.len() - rest.len()]);
        }
    }
    cells
}

fn main() -> std::io::Result<()> {
    let input = std::fs::read_to_string("INPUT.txt")?;
    let mut grid: Vec<Vec<char>> = input
        .split_whitespace()
        .map(|word| word.chars().collect())
        .collect();
    let name = grid.remove(9);
    let target = (
        '8' as usize - name[1] as usize,
        name[0] as usize - 'A' as usize,
    );
    let mut sides = if grid[8] == ['1'] {
        ('2', '1')
    } else {
        ('1', '2')
    };
    if (0..64).all(|index| turned(&grid, (index / 8, index % 8), sides).is_empty()) {
        sides = (sides.1, sides.0);
    }
    let mut cells = turned(&grid, target, sides);
    if !cells.is_empty() {
        cells.extend([target, (8, 0)]);
    }
    for (y, x) in cells {
        grid[y][x] = sides.0;
    }
    let lines: Vec<String> = grid.iter().map(String::from_iter).collect();
    std::fs::write("OUTPUT.txt", lines.join("\r\n"))
}
