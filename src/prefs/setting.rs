//! One setting, described once for the file, its comments, its checks and its row in a menu.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub table: &'static str,
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub least: i32,
    pub most: i32,
    pub default: i32,
    /// How far one press moves it.
    pub step: i32,
    pub unit: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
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
        let (least, most) = (*range.start(), *range.end());
        Self { table, key, label, help: "", kind: Kind::Number, least, most, default, step: 1, unit: "" }
    }

    pub const fn switch(table: &'static str, key: &'static str, label: &'static str, default: bool) -> Self {
        Self { kind: Kind::Switch, ..Self::number(table, key, label, 0..=1, default as i32) }
    }

    pub const fn choice(
        table: &'static str,
        key: &'static str,
        label: &'static str,
        names: &'static [&'static str],
        default: i32,
    ) -> Self {
        Self { kind: Kind::Choice(names), ..Self::number(table, key, label, 0..=names.len() as i32 - 1, default) }
    }

    pub const fn text(table: &'static str, key: &'static str, label: &'static str) -> Self {
        Self { kind: Kind::Text, ..Self::number(table, key, label, 0..=0, 0) }
    }

    pub const fn in_steps_of(self, step: i32) -> Self {
        Self { step, ..self }
    }

    /// Written straight after the number.
    pub const fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn explained(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// `value` after a press to the left (-1) or right (1), or after being chosen (0), which goes up
    /// and round. Numbers land on whole steps.
    pub fn stepped(&self, value: i32, way: i32) -> i32 {
        let wraps = way == 0 || !matches!(self.kind, Kind::Number);
        match way {
            ..0 if value <= self.least && wraps => self.most,
            ..0 => ((value - 1).div_euclid(self.step) * self.step).max(self.least),
            _ if value >= self.most && wraps => self.least,
            _ => ((value.div_euclid(self.step) + 1) * self.step).min(self.most),
        }
    }

    pub fn shown(&self, value: i32) -> String {
        match self.kind {
            Kind::Switch => if value == 0 { "off" } else { "on" }.to_owned(),
            Kind::Choice(names) => names.get(value as usize).copied().unwrap_or_default().to_owned(),
            Kind::Number | Kind::Text => format!("{value}{}", self.unit),
        }
    }

    /// What the file may say.
    pub(super) fn allowed(&self) -> String {
        match self.kind {
            Kind::Number => format!("a whole number from {} to {}", self.least, self.most),
            Kind::Switch => "true or false".to_owned(),
            Kind::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
            Kind::Text => "text in quotes".to_owned(),
        }
    }
}
