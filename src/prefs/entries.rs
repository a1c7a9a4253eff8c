//! Preferences as TOML entries, and back.

use std::str::FromStr;

use toml_edit::Value;

use super::{Prefs, Profile, Setting, SettingKind, Steering};
use crate::controls::{Action, Button, Layout, MAX_LOCAL_PLAYERS};
use crate::sim::{Name, Rgb, Shape};

/// A table's name begins with this and goes on with the name that the pad gives.
const PAD_TABLE: &str = "pad ";
/// The table and the key of the line that marks a file whose keys go by place.
const BY_PLACE: (&str, &str) = ("keyboard", "by_place");
const MAX_PADS: usize = 64;

/// One line of the file, with the comment that a fresh file has above it.
pub(super) struct TomlEntry {
    pub table: String,
    pub key: &'static str,
    pub value: Value,
    pub comment: String,
}

impl Prefs {
    /// Everything, in the order of a fresh file.
    pub(super) fn entries(&self, settings: &[&Setting]) -> Vec<TomlEntry> {
        let mut entries = Vec::new();
        let mut add = |table: &str, key: &'static str, value: Value, comment: &str| {
            entries.push(TomlEntry { table: table.to_owned(), key, value, comment: comment.to_owned() });
        };
        for setting in settings {
            let value = match setting.kind {
                SettingKind::Number => i64::from(self.get(setting)).into(),
                SettingKind::Switch => self.is_on(setting).into(),
                SettingKind::Choice(_) => setting.format_value(self.get(setting)).into(),
                SettingKind::Text => self.text(setting).into(),
            };
            add(setting.table, setting.key, value, &format!("{}\nMay be {}.", setting.help, setting.allowed()));
        }
        for (index, player) in self.players.iter().enumerate() {
            let table = &format!("player{}", index + 1);
            let first = |comment: String| if index == 0 { comment } else { String::new() };
            let [red, green, blue] = player.colour;
            add(table, "name", (*player.name).into(), &first(format!("Up to {} letters.", Name::MAX_LETTERS)));
            let colour = format!("#{red:02x}{green:02x}{blue:02x}");
            add(table, "colour", colour.into(), &first("Red, green and blue, as on a web page.".into()));
            add(
                table,
                "shape",
                Profile::SHAPE_NAMES[player.shape as usize].into(),
                &first(Profile::SHAPE_NAMES.join(", ")),
            );
            add(
                table,
                "steering",
                Steering::NAMES[player.steering as usize].into(),
                &first(Steering::NAMES.join(", ")),
            );
            add(table, "handicap", i64::from(player.handicap).into(), &first(Profile::HANDICAP.help.into()));
        }
        let comment = "Keys are named by what an American keyboard has in their place, whatever your layout.";
        add(BY_PLACE.0, BY_PLACE.1, (!self.bindings.go_by_letter).into(), comment);
        let keys = (1..).zip(&self.bindings.keys).map(|(set, layout)| (format!("keys{set}"), layout));
        let pads = self.bindings.rebound_pads().map(|(name, layout)| (format!("{PAD_TABLE}{name}"), layout));
        for (table, layout) in keys.chain(pads) {
            for action in Action::ALL {
                let first = table == "keys1" && action == Action::Up;
                let comment =
                    if first { "Any number of keys each, such as \"W\", \"LeftShift\" or \"NumPad4\"." } else { "" };
                add(&table, action.name(), layout[action].iter().map(Button::to_string).collect(), comment);
            }
        }
        entries
    }

    /// Takes in one entry, whatever the letter case. The error says what was expected.
    pub(super) fn assign(
        &mut self,
        settings: &[&Setting],
        table: &str,
        key: &str,
        value: &Value,
    ) -> Result<(), String> {
        let lower = table.to_ascii_lowercase();
        let key = &*key.to_ascii_lowercase();
        let numbered = |stem: &str| (0..MAX_LOCAL_PLAYERS).find(|index| lower == format!("{stem}{}", index + 1));
        if let Some(index) = numbered("player") {
            assign_player(&mut self.players[index], key, value)
        } else if let Some(set) = numbered("keys") {
            assign_buttons(&mut self.bindings.keys[set], key, value, &Vec::from_iter(Button::keys()))
        } else if (&*lower, key) == BY_PLACE {
            self.bindings.go_by_letter = !as_switch(value).ok_or("must be true or false")?;
            Ok(())
        } else if lower.starts_with(PAD_TABLE) {
            let name = &table[PAD_TABLE.len()..];
            if self.bindings.rebound_pads().filter(|(other, _)| *other != name).count() >= MAX_PADS {
                return Err(format!("is of one pad too many; at most {MAX_PADS} are kept"));
            }
            let layout = self.bindings.pad_mut(name);
            assign_buttons(layout, key, value, &Vec::from_iter(Button::pad_buttons()))
        } else {
            let setting =
                settings.iter().find(|setting| setting.table == lower && setting.key == key).ok_or_else(unknown)?;
            self.assign_setting(setting, value).ok_or_else(|| format!("must be {}", setting.allowed()))
        }
    }

    fn assign_setting(&mut self, setting: &Setting, value: &Value) -> Option<()> {
        let number = match setting.kind {
            SettingKind::Text => {
                self.set_text(setting, value.as_str()?);
                return Some(());
            }
            SettingKind::Number => i32::try_from(as_number(value)?).ok()?,
            SettingKind::Switch => as_switch(value)?.into(),
            SettingKind::Choice(names) => choice(names, value).ok()? as i32,
        };
        if !(setting.min..=setting.max).contains(&number) {
            return None;
        }
        self.set(setting, number);
        Some(())
    }
}

fn as_number(value: &Value) -> Option<i64> {
    value.as_integer().or_else(|| from_text(value))
}

fn as_switch(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| from_text(value))
}

/// A number, or true or false, that has been put in quotes.
fn from_text<T: FromStr>(value: &Value) -> Option<T> {
    value.as_str()?.trim().to_ascii_lowercase().parse().ok()
}

fn unknown() -> String {
    "is not a setting that Coinbox knows".to_owned()
}

fn choice(names: &[&str], value: &Value) -> Result<usize, String> {
    let found = value.as_str().and_then(|text| names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())));
    found.ok_or_else(|| format!("must be one of \"{}\"", names.join("\", \"")))
}

fn assign_player(player: &mut Profile, key: &str, value: &Value) -> Result<(), String> {
    match key {
        "name" => player.name = Name::new(&Name::normalised(value.as_str().ok_or("must be text in quotes")?)),
        "colour" => player.colour = value.as_str().and_then(colour).ok_or("must be like \"#ff8000\"")?,
        "shape" => player.shape = Shape::ALL[choice(&Profile::SHAPE_NAMES, value)?],
        "steering" => player.steering = Steering::ALL[choice(&Steering::NAMES, value)?],
        "handicap" => {
            let percent = as_number(value).filter(|percent| (0..=Profile::HANDICAP.max.into()).contains(percent));
            player.handicap = percent.ok_or_else(|| format!("must be {}", Profile::HANDICAP.allowed()))? as u8;
        }
        _ => return Err(unknown()),
    }
    Ok(())
}

fn colour(text: &str) -> Option<Rgb> {
    let digits = text.trim().trim_start_matches('#');
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    (digits.len() == 6).then_some([red, green, blue])
}

fn assign_buttons(layout: &mut Layout, key: &str, value: &Value, known: &[Button]) -> Result<(), String> {
    let action = Action::ALL.into_iter().find(|action| action.name() == key).ok_or_else(unknown)?;
    let names = value.as_array().map_or_else(|| vec![value], |list| list.iter().collect());
    let button = |name: &Value| {
        let name = name.as_str().ok_or("must be names in quotes, such as [\"Up\"]")?;
        let found = known.iter().copied().find(|button| button.is_named(name));
        found.ok_or_else(|| format!("names {name:?}, which is no key or button that can be bound"))
    };
    layout[action] = names.into_iter().map(button).collect::<Result<_, String>>()?;
    Ok(())
}
