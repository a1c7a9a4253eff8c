//! The board's read-only web pages. maud escapes all that players wrote.

use std::cmp::Reverse;
use std::collections::HashMap;

use image::codecs::png::PngEncoder;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::club::{BoardMap, Club};
use super::quota::RUNS_PER_KEY;
use super::{BoardName, Boards, DEFAULT_PORT};
use crate::games::qwar::Difficulty;
use crate::games::qwar::scores::ScoreTable;
use crate::games::qwar::screens::picture_of;

const ROWS: usize = 100;
/// The index shows a picture of only so many earlier maps.
const PICTURED: usize = 24;
const MAX_CACHED_PICTURES: usize = 64;
const STYLE: &str = "body{margin:0;background:#09081c;color:#f0eeff;font:16px/1.5 ui-monospace,monospace}\
    main{max-width:46rem;margin:auto;padding:1rem;overflow-wrap:anywhere}a{color:#3de0ff}img{max-width:100%}\
    nav{display:flex;flex-wrap:wrap;gap:.2em 1.2em}small,th{color:#a39ed6}.error{color:#ff8a3d}\
    h1{color:#ffd23f;border-bottom:6px solid #ff3d81}h2{color:#ff8a3d}table{width:100%;border-collapse:collapse}\
    th,td{padding:.2em .4em;text-align:left;overflow-wrap:normal}tr:nth-child(even){background:#15133a}\
    td:nth-child(2){overflow-wrap:anywhere}tr>:nth-child(odd){white-space:nowrap;text-align:right}\
    td:nth-child(4){font-size:.8em}time{white-space:nowrap;color:#a39ed6}\
    pre{white-space:pre-wrap;background:#15133a;padding:.6em}\
    ul.maps{display:grid;grid-template-columns:repeat(auto-fill,minmax(9.5rem,1fr));gap:1em;list-style:none;padding:0}\
    ul.maps small{display:block}";

/// A page or a file to send to a browser.
pub struct WebPage {
    pub content_type: &'static str,
    pub body: Vec<u8>,
    /// Whether it only says that the keeper's map cannot be read.
    pub is_error: bool,
}

/// The maker of a server's web pages.
pub struct Site {
    /// The UDP port on which games reach the board.
    port: u16,
    /// PNG pictures of maps, by fingerprint.
    pictures: HashMap<String, Vec<u8>>,
}

impl Site {
    pub fn new(port: u16) -> Self {
        Self { port, pictures: HashMap::new() }
    }

    /// Renders the page at `path`, if there is one. A board is at `/NAME/`, and each of its maps at
    /// `/NAME/FINGERPRINT/`. Under either are `map.txt` and `map.png`. With no name it is the main board. `host` is the
    /// name by which the browser knows the server.
    pub fn render(&mut self, boards: &mut Boards, host: &str, path: &str) -> Option<WebPage> {
        let mut parts: Vec<&str> = path.strip_prefix('/')?.split('/').collect();
        let file = parts.pop_if(|last| matches!(*last, "" | "map.txt" | "map.png")).unwrap_or_default();
        let (name, fingerprint) = match parts[..] {
            [] => (BoardName::default(), None),
            [name] => (name.parse().ok()?, None),
            [name, fingerprint] => (name.parse().ok()?, Some(fingerprint)),
            _ => return None,
        };
        boards.refresh_all();
        let club = boards.clubs().get(&name)?;
        let map = match fingerprint {
            Some(fingerprint) => Ok(club.map(fingerprint)?),
            None => club.present(),
        };
        let text = "text/plain; charset=utf-8";
        let (content_type, body) = match (file, map) {
            ("", _) => (
                "text/html; charset=utf-8",
                page(boards, &name, club, map, &self.address(host, &name)).into_string().into_bytes(),
            ),
            (_, Err(cause)) => return Some(WebPage { content_type: text, body: cause.into(), is_error: true }),
            ("map.txt", Ok(map)) => (text, format!("{}\n", map.map).into_bytes()),
            (_, Ok(map)) => ("image/png", self.picture(map)?),
        };
        Some(WebPage { content_type, body, is_error: false })
    }

    /// What a player types to reach a board.
    fn address(&self, host: &str, name: &BoardName) -> String {
        let port = if self.port == DEFAULT_PORT { String::new() } else { format!(":{}", self.port) };
        format!("{host}{port}/{name}")
    }

    fn picture(&mut self, map: &BoardMap) -> Option<Vec<u8>> {
        if !self.pictures.contains_key(&map.fingerprint) {
            let mut png = Vec::new();
            picture_of(&map.map, None, (720, 720)).write_with_encoder(PngEncoder::new(&mut png)).ok()?;
            if self.pictures.len() >= MAX_CACHED_PICTURES {
                self.pictures.clear();
            }
            self.pictures.insert(map.fingerprint.clone(), png);
        }
        self.pictures.get(&map.fingerprint).cloned()
    }
}

fn page(boards: &Boards, name: &BoardName, club: &Club, map: Result<&BoardMap, &str>, address: &str) -> Markup {
    let others = || boards.clubs().iter().filter(|&(other, club)| other != name && runs_in(&club.tables) > 0);
    html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Q War: " (name) }
            style { (PreEscaped(STYLE)) }
            main {
                h1 { "Q War: " (name) }
                nav { @for name in boards.clubs().keys() { a href={ "/" (name) "/" } { (name) } } }
                @match map {
                    Ok(map) => (map_section(name, club, map, others().next().is_some())),
                    Err(cause) => p.error { "This board has no map until its keeper mends " (cause) },
                }
                @if others().next().is_some() {
                    h2 { "Other boards here" }
                    ul { @for (name, club) in others() {
                        li { a href={ "/" (name) "/" } { (name) } ": " (counted(runs_in(&club.tables))) }
                    } }
                }
                (instructions(address))
                (earlier_maps(name, club))
            }
        }
    }
}

fn map_section(name: &BoardName, club: &Club, map: &BoardMap, others_have_runs: bool) -> Markup {
    let is_present = club.present().is_ok_and(|present| present.fingerprint == map.fingerprint);
    let folder = format!("/{name}/{}/", map.fingerprint);
    let mut tables: Vec<&ScoreTable> = club.tables_of(map).collect();
    tables.sort_by_key(|table| (Reverse(table.id.mode), table.id.coop));
    html! {
        h2 { @if is_present { "The map: " } @else { "An earlier map: " } bdi { (&*map.title) } }
        img src={ (folder) "map.png" } alt="The sectors of the map, from the start at the top left to the goal at the bottom right";
        p { a href={ (folder) "map.txt" } { "map.txt" } }
        @if tables.is_empty() {
            @if others_have_runs || runs_in(&club.tables) > 0 {
                p { "The board " (name) " waits for its first run on this map. Runs on other boards and maps are listed below." }
            } @else {
                p { "Nobody has entered a run on this map yet." }
            }
        }
        @for table in tables { (scores(&map.title, table)) }
    }
}

fn scores(title: &str, table: &ScoreTable) -> Markup {
    html! {
        h3 { bdi { (title) } ", " (table.id.kind()) }
        table {
            tr { th { "#" } th { "Name" } th { "Points" } th { "Run" } }
            @for (rank, (score, _)) in (1..).zip(table.scores.iter().take(ROWS)) {
                tr {
                    td { (rank) }
                    td { bdi { (&*score.name) } }
                    td { (score.points) }
                    td {
                        (Difficulty::NAMES[score.difficulty as usize]) @if score.won { ", won" } @if score.with_bot { ", with a bot" }
                        " " time { (score.day()) }
                    }
                }
            }
        }
    }
}

fn instructions(address: &str) -> Markup {
    html! {
        h2 { "How to take part" }
        p {
            "In Coinbox, open Q War, then High scores, and choose " b { "fetch a board" } ". Type " code { (address) }
            ". That chooses this map, and brings these runs to watch. When your own run ends, choose "
            b { "Send to a board" } ". From a terminal:"
        }
        pre {
            "coinbox qwar fetch " (address) " > map.txt\n"
            "coinbox qwar play map.txt\n"
            "coinbox qwar submit RUN.replay --to " (address)
        }
        p { small { "Each score is a replay that this board ran again. A table keeps each player's best " (RUNS_PER_KEY) "." } }
    }
}

/// Every earlier week, the latest first, and then any other map that has runs.
fn earlier_maps(name: &BoardName, club: &Club) -> Markup {
    let present = club.present().ok().map(|map| &map.fingerprint);
    let mut runs: HashMap<&str, usize> = HashMap::new();
    for table in &club.tables {
        *runs.entry(&table.id.map).or_default() += table.scores.len();
    }
    let runs_on = |map: &BoardMap| runs.get(&*map.fingerprint).copied().unwrap_or(0);
    let earlier = club.maps.iter().rev().filter(|map| Some(&map.fingerprint) != present);
    let (mut weeks, others): (Vec<&BoardMap>, Vec<&BoardMap>) =
        earlier.filter(|map| map.week.is_some() || runs_on(map) > 0).partition(|map| map.week.is_some());
    weeks.sort_by_key(|map| Reverse(map.week));
    html! {
        @for (heading, maps) in [("Earlier weeks", weeks), ("Earlier maps", others)] {
            @if !maps.is_empty() {
                h2 { (heading) }
                ul.maps { @for (index, map) in maps.into_iter().enumerate() {
                    @let folder = format!("/{name}/{}/", map.fingerprint);
                    li {
                        a href=(folder) {
                            @if index < PICTURED { img src={ (folder) "map.png" } alt="" loading="lazy"; }
                            bdi { (&*map.title) }
                        }
                        small { (counted(runs_on(map))) ", " a href={ (folder) "map.txt" } { "map.txt" } }
                    }
                } }
            }
        }
    }
}

fn runs_in(tables: &[ScoreTable]) -> usize {
    tables.iter().map(|table| table.scores.len()).sum()
}

fn counted(runs: usize) -> String {
    if runs == 1 { "1 run".to_owned() } else { format!("{runs} runs") }
}
