//! The settings that a game's tuning declares, and the tuning that the preferences give.

use super::{Prefs, Setting};
use crate::sim::{Param, Tunable, Widget};

/// The settings of a tuning's options, after any others that are listed, as a `&'static [&'static Setting]`.
#[macro_export]
macro_rules! tuning_settings {
    ($table:expr, $tuning:ty $(, $other:expr)*) => {{
        use $crate::prefs::{Setting, tuning};
        const PARAMS: &[$crate::sim::Param] = <$tuning as $crate::sim::Tunable>::PARAMS;
        const OTHERS: &[&Setting] = &[$($other),*];
        const OPTIONS: &[Setting] = &tuning::settings::<{ tuning::count_options(PARAMS) }>($table, PARAMS);
        const ALL: &[&Setting] = &tuning::concat::<{ OTHERS.len() + OPTIONS.len() }>(OTHERS, OPTIONS);
        ALL
    }};
}

/// The tuning whose options are as the preferences have them, and whose other numbers are the defaults.
pub fn read<T: Tunable>(table: &'static str, prefs: &Prefs) -> T {
    T::from_fn(|param| match setting(table, param) {
        // A default may be no whole number of the setting's unit, as a sixtieth of a second is not of milliseconds.
        Some(setting) if prefs.get(&setting) != setting.default => prefs.get(&setting) * scale(param),
        _ => param.default,
    })
}

/// The setting of each of a tuning's options, with its value in the setting's unit.
pub fn options<T: Tunable>(table: &'static str, tuning: &T) -> impl Iterator<Item = (Setting, i32)> {
    tuning.values().filter_map(move |(param, value)| Some((setting(table, param)?, in_setting_units(param, value))))
}

/// The setting of an option, or `None` for a balance number.
pub const fn setting(table: &'static str, param: &Param) -> Option<Setting> {
    let Some(option) = param.option else { return None };
    let default = in_setting_units(param, param.default);
    let setting = match option.widget {
        Widget::Number { step, unit, scale } => {
            let range = param.min / scale..=param.max / scale;
            Setting::number(table, option.key, option.label, range, default).in_steps_of(step).with_unit(unit)
        }
        Widget::Switch => Setting::switch(table, option.key, option.label, default != 0),
        Widget::Choice(names) => Setting::choice(table, option.key, option.label, names, default),
    };
    Some(setting.with_help(option.help))
}

const fn scale(param: &Param) -> i32 {
    match param.option {
        Some(option) => match option.widget {
            Widget::Number { scale, .. } => scale,
            Widget::Switch | Widget::Choice(_) => 1,
        },
        None => 1,
    }
}

const fn in_setting_units(param: &Param, value: i32) -> i32 {
    value.saturating_add(scale(param) / 2) / scale(param)
}

// The rest serves `tuning_settings!`. It runs at compile time, where there are no iterators.

const PLACEHOLDER: Setting = Setting::text("", "", "");

#[doc(hidden)]
pub const fn count_options(mut params: &[Param]) -> usize {
    let mut count = 0;
    while let [param, rest @ ..] = params {
        count += param.option.is_some() as usize;
        params = rest;
    }
    count
}

#[doc(hidden)]
pub const fn settings<const N: usize>(table: &'static str, mut params: &[Param]) -> [Setting; N] {
    let mut settings = [PLACEHOLDER; N];
    let mut filled = 0;
    while let [param, rest @ ..] = params {
        if let Some(setting) = setting(table, param) {
            settings[filled] = setting;
            filled += 1;
        }
        params = rest;
    }
    settings
}

#[doc(hidden)]
pub const fn concat<const N: usize>(first: &[&'static Setting], second: &'static [Setting]) -> [&'static Setting; N] {
    let mut all = [&PLACEHOLDER; N];
    let mut index = 0;
    while index < N {
        all[index] = if index < first.len() { first[index] } else { &second[index - first.len()] };
        index += 1;
    }
    all
}
