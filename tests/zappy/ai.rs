use coinbox::games::zappy::{
    ai::Upbringing,
    rules::Torus,
    server::{Setup, Summary},
    table::Table,
};
use std::time::{Duration, Instant};

fn play(w: i32, h: i32, eggs: u32, size: usize, teams: &[&str], seed: u64) -> Summary {
    let setup = Setup {
        torus: Torus { width: w, height: h },
        teams: teams.iter().map(|t| t.to_string()).collect(),
        eggs,
        frequency: 1000,
        seed,
        turbo: false,
    };
    let mut table = Table::new(&setup, teams.iter().map(|t| Upbringing::new(t, "", size)).collect(), Instant::now());
    table.pass(Duration::from_secs(30));
    table.server.summary()
}
#[test]
fn tune() {
    for (w, h, eggs, size, teams, n) in [
        (10, 10, 6, 16, 1, 20),
        (10, 10, 6, 12, 1, 10),
        (10, 10, 6, 6, 1, 6),
        (10, 10, 1, 16, 1, 6),
        (10, 10, 50, 16, 1, 6),
        (30, 30, 6, 16, 1, 6),
        (10, 10, 6, 16, 2, 6),
        (10, 25, 6, 16, 1, 4),
        (100, 100, 6, 16, 1, 3),
        (3, 3, 6, 16, 1, 2),
        (5, 5, 6, 16, 1, 2),
        (1, 1, 6, 16, 1, 1),
    ] {
        let r: Vec<_> = (0..n).map(|s| play(w, h, eggs, size, &["a", "b"][..teams], s)).collect();
        let mut u: Vec<_> = r.iter().map(|s| if s.winner.is_some() { s.units } else { 99999 }).collect();
        u.sort();
        println!(
            "{w}x{h} c{eggs} n{size} t{teams}: {u:?} starved {} {:?} {:?}",
            r.iter().map(|s| s.teams[0].starved).sum::<u64>(),
            r[0].teams[0].rose_at,
            r[0].teams[0].levels
        );
    }
}
