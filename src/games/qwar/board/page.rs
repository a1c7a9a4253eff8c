//! The board's read-only web pages. maud escapes all that players wrote.

use std::io::Cursor;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{BoardName, Boards};
use crate::games::qwar::scores::ScoreTable;
use crate::games::qwar::screens::picture_of;
use crate::games::qwar::{Difficulty, Map};

const ROWS: usize = 50;
const TABLES: usize = 60;
const STYLE: &str = "body{margin:0;background:#09081c;color:#f0eeff;font:16px/1.5 ui-monospace,monospace}\
    main{max-width:46rem;margin:auto;padding:1rem}a{color:#3de0ff}nav a{margin-right:1em}img{max-width:100%}\
    h1{color:#ffd23f;border-bottom:6px solid #ff3d81}h2{color:#ff8a3d}table{width:100%;border-collapse:collapse}\
    th{color:#a39ed6}th,td{padding:.2em .5em;text-align:left;overflow-wrap:anywhere}tr:nth-child(even){background:#15133a}";

/// The last map that was drawn, and its PNG.
pub type MapPictureCache = Option<(Map, Vec<u8>)>;

/// A page or a file to send to a browser.
pub struct WebPage {
    pub content_type: &'static str,
    pub body: Vec<u8>,
}

/// Renders the page at `path`, if there is one. `/`, `/map.txt` and `/map.png` are the main board's; any board's are
/// under `/NAME/`.
pub fn render_page(boards: &Boards, path: &str, cache: &mut MapPictureCache) -> Option<WebPage> {
    let (board, file) = match path.strip_prefix('/')?.split_once('/') {
        Some((name, file)) => (name.parse().ok()?, file),
        None if matches!(path, "/" | "/map.txt" | "/map.png") => (BoardName::default(), &path[1..]),
        None => (path[1..].parse().ok()?, ""),
    };
    let tables = boards.tables(&board)?;
    let (title, map) = boards.map(&board).ok()?;
    let (content_type, body) = match file {
        "" => ("text/html; charset=utf-8", page(boards, &board, &title, &map, tables).into_string().into_bytes()),
        "map.txt" => ("text/plain; charset=utf-8", format!("{map}\n").into_bytes()),
        "map.png" => {
            if cache.as_ref().is_none_or(|(drawn, _)| *drawn != map) {
                let mut png = Cursor::new(Vec::new());
                picture_of(&map, (720, 720)).write_to(&mut png, image::ImageFormat::Png).ok()?;
                *cache = Some((map, png.into_inner()));
            }
            ("image/png", cache.as_ref()?.1.clone())
        }
        _ => return None,
    };
    Some(WebPage { content_type, body })
}

fn page(boards: &Boards, board: &BoardName, title: &str, map: &Map, tables: &[ScoreTable]) -> Markup {
    let fingerprint = map.fingerprint();
    let (current, earlier): (Vec<&ScoreTable>, Vec<&ScoreTable>) =
        tables.iter().partition(|table| table.map == fingerprint);
    html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Q War: " (board) }
            style { (PreEscaped(STYLE)) }
            main {
                h1 { "Q War: " (board) }
                nav { @for name in boards.names() { a href={ "/" (name) "/" } { (name) } } }
                h2 { "The map: " (title) }
                img src={ "/" (board) "/map.png" } alt="The sectors of the map, from the start at the top left to the goal at the bottom right";
                p { a href={ "/" (board) "/map.txt" } { "map.txt" } }
                @if current.is_empty() { p { "Nobody has entered a run on this map yet." } }
                @for table in current.into_iter().chain(earlier).take(TABLES) { (scores(table)) }
                p { "Each score is a replay that this board ran again. Fetch the board in Coinbox to watch them." }
            }
        }
    }
}

fn scores(table: &ScoreTable) -> Markup {
    html! {
        h2 { (table.title()) ", " (table.mode()) }
        table {
            tr { th { "#" } th { "Name" } th { "Points" } th { "Run" } th { "Day" } }
            @for (rank, (score, _)) in (1..).zip(table.scores.iter().take(ROWS)) {
                tr {
                    td { (rank) }
                    td { bdi { (&*score.name) } }
                    td { (score.points) }
                    td { (Difficulty::NAMES[score.difficulty as usize]) @if score.won { ", won" } @if score.with_bot { ", with a bot" } }
                    td { (score.day()) }
                }
            }
        }
    }
}
