//! One setting, described once for the file, its comments, its checks and its row in a menu.

use std::ops::RangeInclusive;

/// The description of one preference: its place in the file, its range, its default and its words in a menu.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub table: &'static str,
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
    pub min: i32,
    pub max: i32,
    pub default: i32,
    /// How far one press moves it.
    pub step: i32,
    pub unit: &'static str,
}

/// The type of a setting's value.
#[derive(Clone, Copy, Debug)]
pub enum SettingKind {
    Number,
    Switch,
    Choice(&'static [&'static str]),
    /// Empty by default.
    Text,
}

impl Setting {
    pub const fn number(
        table: &'static str,
        key: &'static str,
        label: &'static str,
        range: RangeInclusive<i32>,
        default: i32,
    ) -> Self {
        let min = *range.start();
        let max = *range.end();
        Self { table, key, label, help: "", kind: SettingKind::Number, min, max, default, step: 1, unit: "" }
    }

    pub const fn switch(table: &'static str, key: &'static str, label: &'static str, default: bool) -> Self {
        Self { kind: SettingKind::Switch, ..Self::number(table, key, label, 0..=1, default as i32) }
    }

    pub(crate) const fn choice(
        table: &'static str,
        key: &'static str,
        label: &'static str,
        names: &'static [&'static str],
        default: i32,
    ) -> Self {
        Self {
            kind: SettingKind::Choice(names),
            ..Self::number(table, key, label, 0..=names.len() as i32 - 1, default)
        }
    }

    pub const fn text(table: &'static str, key: &'static str, label: &'static str) -> Self {
        Self { kind: SettingKind::Text, ..Self::number(table, key, label, 0..=0, 0) }
    }

    pub(crate) const fn in_steps_of(self, step: i32) -> Self {
        Self { step, ..self }
    }

    /// Written straight after the number.
    pub(crate) const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) const fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// `value` after a press to the left (-1) or right (1), or after being chosen (0), which goes up
    /// and round. Numbers land on whole steps.
    pub fn stepped(&self, value: i32, direction: i32) -> i32 {
        let wraps = direction == 0 || !matches!(self.kind, SettingKind::Number);
        match direction {
            ..0 if value <= self.min && wraps => self.max,
            ..0 => ((value - 1).div_euclid(self.step) * self.step).max(self.min),
            _ if value >= self.max && wraps => self.min,
            _ => ((value.div_euclid(self.step) + 1) * self.step).min(self.max),
        }
    }

    pub(crate) fn format_value(&self, value: i32) -> String {
        match self.kind {
            SettingKind::Switch => if value == 0 { "off" } else { "on" }.to_owned(),
            SettingKind::Choice(names) => names.get(value as usize).copied().unwrap_or_default().to_owned(),
            SettingKind::Number | SettingKind::Text => format!("{value}{}", self.unit),
        }
    }

    /// Describes the values that the file may hold.
    pub(super) fn allowed(&self) -> String {
        match self.kind {
            SettingKind::Number => format!("a whole number from {} to {}", self.min, self.max),
            SettingKind::Switch => "true or false".to_owned(),
            SettingKind::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
            SettingKind::Text => "text in quotes".to_owned(),
        }
    }
}
