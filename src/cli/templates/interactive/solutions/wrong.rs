//! Wrong: counting up takes too many guesses.

fn main() {
    println!("1");
    for (guess, reply) in (2..).zip(std::io::stdin().lines()) {
        if reply.unwrap() == "correct" {
            return;
        }
        println!("{guess}");
    }
}
