//! `map.txt`: the original's Lingo list of lists of strings, or the same cells as a plain grid.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Cell, Map};
use crate::sim::SimError;

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '‘', '’', '„'];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

impl FromStr for Map {
    type Err = SimError;

    fn from_str(text: &str) -> Result<Self, SimError> {
        let lines = text.split(['\n', '\r']).map(|line| uncommented(line).trim_matches(' '));
        let mut lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        let is_heading = |line: &&&str| is_title(line) || is_blank(line);
        let headings = &lines[..lines.iter().take_while(is_heading).count()];
        // With nothing after them they were meant as cells, and the error should say what is wrong there.
        if headings.len() < lines.len() {
            lines.drain(..headings.iter().rposition(|line| is_title(line)).map_or(0, |last| last + 1));
        }
        let joined = lines.join(" ");
        let rows = if joined.contains('[') { lingo_rows(&joined)? } else { grid_rows(&lines)? };
        let width = rows.first().map(Vec::len).ok_or_else(|| SimError("there is no map in it".into()))?;
        let read_row = |(row, words): (usize, &Vec<&str>)| {
            let at = |column: usize, cause: String| SimError(format!("row {row}, column {column}: {cause}"));
            let cells = (1..).zip(words).map(|(column, word)| cell(word).map_err(|cause| at(column, cause)));
            let cells = cells.collect::<Result<Vec<Cell>, SimError>>()?;
            match cells.len() {
                count if count == width => Ok(cells),
                count => Err(at(
                    count.min(width) + 1,
                    format!("this row has {count} sectors and the first has {width}; write x for an empty one"),
                )),
            }
        };
        (1..).zip(&rows).map(read_row).collect::<Result<Vec<Vec<Cell>>, SimError>>()?.try_into()
    }
}

/// Whether a line has nothing but separators.
fn is_blank(line: &str) -> bool {
    line.chars().all(|letter| letter.is_whitespace() || SEPARATORS.contains(&letter))
}

/// A spreadsheet writes a row or a last column of empty sectors just as it writes padding, so those are refused.
fn grid_rows<'a>(lines: &[&'a str]) -> Result<Vec<Vec<&'a str>>, SimError> {
    let Some(width) = lines.iter().find(|line| !is_blank(line)).map(|line| words(line).len()) else {
        return Ok(Vec::new());
    };
    let mut rows = Vec::new();
    for line in lines {
        match words(line) {
            row if !is_blank(line) => rows.push(row),
            row if row.len() == width && width > 1 => {
                return Err(SimError(format!(
                    "row {} has only separators, which may be a row of empty sectors or a gap; \
                     write x in one of its cells, or delete the row",
                    rows.len() + 1
                )));
            }
            _ => {}
        }
    }
    if width > 1 && rows.iter().all(|row| row.len() == width && row.last() == Some(&"")) {
        return Err(SimError(format!(
            "column {width} is blank in every row, which may be a column of empty sectors or a spare separator; \
             write x in one of its cells, or delete the separator that ends each row"
        )));
    }
    Ok(rows)
}

fn uncommented(line: &str) -> &str {
    ["#", "--", "//"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

/// A line above the map in which most words are no cells. One with a slip or two is a row, and an error.
fn is_title(line: &str) -> bool {
    let words = || line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_prose =
        |word: &&str| word.chars().filter(|&letter| cell(letter.encode_utf8(&mut [0; 4])).is_err()).count() > 1;
    let cells = words().filter(|word| cell(word).is_ok()).count();
    !line.contains('[') && words().any(|word| is_prose(&word)) && 2 * cells <= words().count()
}

/// A row's cells. Between two commas, semicolons or tabs, nothing is an empty sector.
fn words(row: &str) -> Vec<&str> {
    // Tabs and spaces beside a comma only line the columns up.
    let separator =
        [',', ';'].into_iter().find(|&mark| row.contains(mark)).map_or(&SEPARATORS[2..], |_| &SEPARATORS[..2]);
    let fields = row.split(separator).map(str::trim);
    fields
        .flat_map(|field| {
            if field.starts_with(QUOTES) && field.matches(QUOTES).count() == 2 || field.is_empty() {
                vec![field]
            } else {
                field.split_whitespace().collect()
            }
        })
        .collect()
}

fn lingo_rows(text: &str) -> Result<Vec<Vec<&str>>, SimError> {
    let (mut rows, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, bracket) in text.match_indices(['[', ']']).chain([(text.len(), "")]) {
        let (between, row) = (&text[start..at], rows.len() + 1);
        let closes_a_row = bracket == "]" && text[..start].ends_with('[');
        if closes_a_row {
            rows.push(words(between.trim().trim_end_matches(',')));
        } else if between.contains(char::is_alphanumeric) {
            return Err(SimError(format!("row {row}, column 1: its sectors must stand between [ and ]")));
        }
        depth += i32::from(bracket == "[") - i32::from(bracket == "]");
        if !(0..=2).contains(&depth) || (bracket.is_empty() && depth != 0) {
            return Err(SimError(format!(
                "row {}: the [ and ] do not pair up; is the file cut off?",
                rows.len().max(1)
            )));
        }
        start = at + bracket.len();
    }
    Ok(rows)
}

fn cell(word: &str) -> Result<Cell, String> {
    let mut cell = Cell::default();
    for letter in word.trim_matches(QUOTES).chars() {
        match letter.to_ascii_lowercase() {
            'a' => cell.asteroids = true,
            's' => cell.station = true,
            '1' => cell.ships = cell.ships.max(1),
            '2' => cell.ships = 2,
            'x' | ' ' => {}
            _ => {
                return Err(format!(
                    "unknown letter {letter:?}; use a (asteroids), s (station), 1 or 2 (ships) and x (nothing)"
                ));
            }
        }
    }
    Ok(cell)
}

/// As the original wrote it.
impl Display for Map {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = |cell: &Cell| {
            let rest = format!("{}{}", if cell.station { "s" } else { "" }, ["", "1", "2"][usize::from(cell.ships)]);
            format!("\"{}{rest:x<2}\"", if cell.asteroids { 'a' } else { 'x' })
        };
        let rows: Vec<String> = self.rows().iter().map(|row| Vec::from_iter(row.iter().map(cell)).join(",")).collect();
        write!(out, "[[{}]]", rows.join("],\n["))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::Rng;

    const CLEAN: &str = "[[\"xxx\",\"a1x\",\"xsx\"],\n[\"axx\",\"xxx\",\"as2\"]]";

    #[test]
    fn a_map_reads_the_same_however_it_is_written() {
        for text in [
            CLEAN,
            "[ [\"\", \"1A\", \"s\"], [\"a\",\r\n \"x x\", \"2SA\",] , ]\r\n",
            "-- my map\n[[“x”,“a1”,“s”],[“a”,“x”,“as12”]]",
            "x  a1 s\ra x  as2",
            "The long way round\n\nX\ta1\ts\n\t\nA\t\tas2 # the end",
            "My map,,\n,a1,s\na,,as2",
            "x;\ta1;\ts\n\"a\"; x; sa2",
        ] {
            assert_eq!(text.parse::<Map>().map(|map| map.to_string()).as_deref(), Ok(CLEAN), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named_with_its_row_and_column() {
        for (text, expected) in [
            ("x a\nx q1", "row 2, column 2: unknown letter 'q'"),
            ("q a\nx x\nx x", "row 1, column 1: unknown letter 'q'"),
            ("b c\nx x\nx x", "row 1, column 1: unknown letter 'b'"),
            ("[[\"x\",\"a\",\"s\"],[\"x\",\"a\"]]", "row 2, column 3: this row has 2 sectors"),
            ("[[\"x\",\"a\"],[\"x\",\"a\"],", "cut off"),
            ("[[\"x\",\"a\"],[\"x\",\"a\"],[\"x", "row 3"),
            ("x,a,a\n,,\na,x,s", "row 2 has only separators"),
            ("Title\t\t\n\t\t\nx\ta\ta\na\tx\ts", "row 1 has only separators"),
            ("x;a;a\r\na;x;s\r\n;;\r\n", "row 3 has only separators"),
            ("x,a1,\na,x,", "column 3 is blank in every row"),
            ("x a", "2x1"),
            (&"x x\n".repeat(33), "2x33"),
            ("\n", "no map"),
        ] {
            let error = text.parse::<Map>().unwrap_err().0;
            assert!(error.contains(expected), "{text}: {error}");
        }
    }

    #[test]
    fn any_jumble_is_refused_or_reads_back_as_it_prints() {
        let (rng, pieces) =
            (&mut Rng::new(1), ["[", "]", "\"", ",", " ", "\n", "\n", "\t", "a", "s", "2", "x", "é", "“", "#"]);
        let jumble = |_| String::from_iter((0..rng.below(16)).map(|_| pieces[rng.below(pieces.len() as u32) as usize]));
        let maps = Vec::from_iter((0..30_000).map(jumble).filter_map(|text| text.parse::<Map>().ok()));
        assert!(!maps.is_empty() && maps.iter().all(|map| map.to_string().parse().as_ref() == Ok(map)));
    }
}
