//! Whole matches on a pretend clock.

use std::time::{Duration, Instant};

use coinbox::games::zappy::ai::{AiConfig, Brain, Style, in_plain_words};
use coinbox::games::zappy::loopback::LoopbackMatch;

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
fn it_wins_sixty_of_sixty_in_a_median_of_2350_units() {
    let mut units: Vec<u64> = (100..160).map(|seed| units_to_win(bench((10, 10), 6, &["a"], 16, seed))).collect();
    units.sort_unstable();
    assert!(units[30] <= 2350, "{units:?}");
}

#[test]
fn it_beats_rivals_who_steal_hoard_eject_and_echo() {
    for style in [Style::Thief, Style::Hoarder, Style::Ejector, Style::Echo] {
        let wins = |&(side, eggs, seed): &(i32, u32, u64)| {
            let teams = vec![AiConfig::new("a", "", 16), AiConfig { style, ..AiConfig::new("b", "", 16) }];
            let mut table = LoopbackMatch::new(&setup((side, side), eggs, seed), teams, Instant::now());
            table.advance(Duration::from_secs(30));
            table.server.summary().winner.as_deref() == Some("a")
        };
        let games: Vec<_> = (0..5).flat_map(|seed| [(10, 6, seed), (30, 1, seed)]).collect();
        assert!(games.iter().filter(|game| wins(game)).count() >= 9, "{style:?}");
    }
}

#[test]
fn a_chief_who_is_pushed_off_with_the_ritual_pushes_it_back() {
    let mut bench = bench((10, 10), 6, &["a"], 16, 100);
    bench.pass(600);
    let news = bench.news();
    let ritual = news.lines().rfind(|line| line.starts_with("pic")).unwrap().split(' ').collect::<Vec<_>>();
    let bully = bench.join("b");
    let number = bench.news().split(' ').nth(1).unwrap().to_owned();
    bench.ask(bench.gui, &format!("con teleport {number} {} {}", ritual[1], ritual[2]), 0);
    bench.ask(bully, "Eject", 250);
    let news = bench.news();
    assert!(news.matches("pex").count() == 2 && news.contains(&format!("pie {} {} 1", ritual[1], ritual[2])));
}

#[test]
fn its_broadcasts_can_be_put_in_plain_words() {
    let mut bench = bench((10, 10), 6, &["a"], 16, 100);
    bench.pass(500);
    let news = bench.news();
    let said = news.lines().filter(|line| line.starts_with("pbc")).map(|line| line.rsplit(' ').next().unwrap());
    let words: Vec<String> = said.map(|text| in_plain_words(text).unwrap()).collect();
    assert!(words.iter().any(|words| words == "I am ready for the ritual.") && in_plain_words("1838c838d0").is_none());
}

#[test]
fn a_team_that_is_stuck_says_why() {
    let mut bench = Bench::new((10, 10), 1);
    let (client, mut brain) = (bench.table.connect(), Brain::new(AiConfig::new("a", "", 1), 1));
    for _ in 0..1300 {
        bench.heard(client).lines().for_each(|line| brain.handle_line(line.as_bytes()));
        bench.table.send(client, &std::mem::take(brain.outgoing()));
        bench.pass(1);
    }
    assert!(brain.trouble().unwrap().starts_with("stuck at level 1: it takes six players, and --players"));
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
