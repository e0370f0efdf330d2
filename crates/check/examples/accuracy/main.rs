//! Measures how often `check` is right and how well `fix` restores, and prints the tables of docs/checking.md.
//!
//! Arguments narrow the run: `images`, `strangers`, `tuning` or `held-out`, and the names of faults. `-v` lists every miss.

mod assets;
mod images;
mod models;
#[path = "../../tests/check/planting/mod.rs"]
mod planting;
mod strangers;

use std::path::PathBuf;

fn main() {
    let corpus = PathBuf::from(std::env::var_os("TANGENTRY_CORPUS").expect("TANGENTRY_CORPUS names the corpus"));
    let mut words: Vec<_> = std::env::args().skip(1).collect();
    let mut take = |word: &str| words.extract_if(.., |given| given == word).count() > 0;
    let [is_verbose, images, strangers, tuning, held_out] =
        ["-v", "images", "strangers", "tuning", "held-out"].map(&mut take);
    let all = !(images || strangers || tuning || held_out);
    if images || all {
        images::measure(&corpus, is_verbose);
    }
    if strangers || all {
        strangers::measure(&corpus, is_verbose);
    }
    if tuning || all {
        models::measure("Tuning assets", &assets::tuning(&corpus), &words, is_verbose);
    }
    if held_out || all {
        models::measure("Held-out assets", &assets::held_out(&corpus), &words, is_verbose);
    }
}
