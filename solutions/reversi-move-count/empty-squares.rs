//! Every move uses up one of the 60 squares that are empty at the start.

fn main() -> std::io::Result<()> {
    let empty = std::fs::read_to_string("INPUT.txt")?.matches('0').count();
    std::fs::write("OUTPUT.txt", (60 - empty).to_string())
}
