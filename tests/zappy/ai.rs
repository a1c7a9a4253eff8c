//! Whole matches on a pretend clock.

use coinbox::games::zappy::ai::AiConfig;

use crate::{Bench, setup};

fn bench(size: (i32, i32), eggs: u32, teams: &[&str], players: usize, seed: u64) -> Bench {
    Bench::with(&setup(size, eggs, seed), teams.iter().map(|team| AiConfig::new(team, "", players)).collect())
}

fn units_to_win(mut bench: Bench) -> u64 {
    bench.pass(40_000);
    let summary = bench.table.server.summary();
    let winner = summary.winner.clone().unwrap_or_else(|| panic!("{summary}"));
    let news = bench.news();
    let last: Vec<&str> = news.lines().rev().take(4).collect();
    assert!(last[3].ends_with(" 8") && last[2].starts_with("pie") && last[1].starts_with("bct"), "{last:?}");
    assert_eq!(last[0], format!("seg {winner}"));
    summary.units
}

#[test]
fn it_wins_twenty_of_twenty_in_a_median_of_2500_units() {
    let mut units: Vec<u64> = (100..120).map(|seed| units_to_win(bench((10, 10), 6, &["a"], 16, seed))).collect();
    units.sort_unstable();
    assert!(units[10] <= 2500, "{units:?}");
}

#[test]
fn it_wins_on_any_map_with_any_slots_and_against_a_rival() {
    #[rustfmt::skip]
    let cases = [
        ((30, 30), 6, 1, 16), ((10, 10), 1, 1, 16), ((10, 10), 200, 1, 16), ((10, 25), 6, 1, 16), ((5, 5), 6, 1, 16),
        ((100, 100), 6, 1, 16), ((10, 10), 6, 2, 16), ((10, 10), 6, 1, 6),
    ];
    for (size, eggs, teams, players) in cases {
        assert!(units_to_win(bench(size, eggs, &["a", "b"][..teams], players, 200)) > 2100);
    }
}

#[test]
fn it_is_not_fooled_by_a_rival_who_echoes_and_alters_its_messages() {
    let mut bench = bench((10, 10), 6, &["a"], 16, 300);
    let mut parrot = bench.join("b");
    for round in 0..400 {
        if bench.table.out.is_closed(parrot) && !bench.table.server.is_over() {
            parrot = bench.join("b");
        }
        let heard = bench.heard(parrot);
        let text = heard.lines().filter_map(|line| line.strip_prefix("message ")).max_by_key(|line| line.len());
        let text = text.map_or("x", |line| &line[3..]).replace("01", ["01", "07"][round % 2]);
        bench.table.send(parrot, format!("Broadcast {text}\n").as_bytes());
        bench.pass(7);
    }
    assert!(units_to_win(bench) < 3500);
}
