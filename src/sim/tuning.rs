//! Tuning: a game's options and balance numbers, each declared once and stored by name.

use std::ops::RangeInclusive;

use super::{AtMost, Data, Name, SimError};

/// Tuning as it is stored and sent: the name and value of each parameter that is not at its legacy value.
pub type NamedValues = AtMost<(String, i32), 1024>;

/// The description of one option or balance number: its name, range, legacy value and default.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// The name of its field. Replays store it, so a released name never changes.
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
    /// The value in a setup that does not name it, which is how the game played before it existed. It never changes.
    pub legacy: i32,
    /// The value in a new round.
    pub default: i32,
    /// Whether rounds that differ in it have separate records.
    pub affects_records: bool,
    /// How players set it. A balance number has none.
    pub option: Option<MenuOption>,
}

/// How a [`Param`] appears in a settings file and in a menu.
#[derive(Clone, Copy, Debug)]
pub struct MenuOption {
    /// Its name in the settings file.
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub widget: Widget,
}

/// The kind of menu row that changes a [`MenuOption`].
#[derive(Clone, Copy, Debug)]
pub enum Widget {
    /// A number that one press moves by `step`. One `unit` of it is `scale` of the parameter's own.
    Number {
        step: i32,
        unit: &'static str,
        scale: i32,
    },
    Switch,
    /// One name for each value from 0.
    Choice(&'static [&'static str]),
}

impl Widget {
    /// A number in the parameter's own unit.
    pub const fn number(step: i32, unit: &'static str) -> Self {
        Self::Number { step, unit, scale: 1 }
    }
}

impl Param {
    /// A parameter whose default is its legacy value. To retune it, add [`Param::with_default`].
    pub const fn new(range: RangeInclusive<i32>, legacy: i32) -> Self {
        let (min, max) = (*range.start(), *range.end());
        Self { name: "", min, max, legacy, default: legacy, affects_records: true, option: None }
    }

    pub const fn switch(legacy: bool) -> Self {
        Self::new(0..=1, legacy as i32)
    }

    pub const fn with_default(self, default: i32) -> Self {
        Self { default, ..self }
    }

    pub const fn ignored_by_records(self) -> Self {
        Self { affects_records: false, ..self }
    }

    /// Makes it an option that players can set.
    pub const fn option(self, key: &'static str, label: &'static str, widget: Widget, help: &'static str) -> Self {
        Self { option: Some(MenuOption { key, label, help, widget }), ..self }
    }

    fn check(&self, value: i32) -> Result<(), SimError> {
        if (self.min..=self.max).contains(&value) {
            return Ok(());
        }
        // The settings file's key is the name that a player knows, but it may be in another unit.
        let name = match self.option {
            Some(MenuOption { widget: Widget::Number { scale: 2.., .. }, .. }) | None => self.name,
            Some(option) => option.key,
        };
        Err(SimError(format!("{name} is {value}; it must be from {} to {}", self.min, self.max)))
    }
}

/// A game's tuning, seen as a list of named numbers. [`tuning!`](crate::tuning) implements it.
pub trait Tunable: Data + Default {
    /// One for each field, in order.
    const PARAMS: &'static [Param];

    /// Builds it from a value for each parameter, asked for in order.
    fn from_fn(value: impl FnMut(&'static Param) -> i32) -> Self;

    /// Each parameter with its value, in order.
    fn values(&self) -> impl Iterator<Item = (&'static Param, i32)>;

    /// The tuning of a setup that names nothing.
    fn legacy() -> Self {
        Self::from_fn(|param| param.legacy)
    }

    /// Refuses a value that is out of range.
    fn check(&self) -> Result<(), SimError> {
        self.values().try_for_each(|(param, value)| param.check(value))
    }

    /// Leaves out legacy values, so that a round which uses no new option opens in an older release too.
    fn to_named(&self) -> NamedValues {
        let changed = self.values().filter(|(param, value)| *value != param.legacy);
        AtMost(changed.map(|(param, value)| (param.name.to_owned(), value)).collect())
    }

    /// Refuses an unknown name, and a value that is out of range.
    fn from_named(AtMost(named): &NamedValues) -> Result<Self, SimError> {
        for (name, value) in named {
            match Self::PARAMS.iter().find(|param| param.name == name) {
                Some(param) => param.check(*value)?,
                None => {
                    let name: String = name.chars().filter(|&letter| Name::allows(letter)).take(40).collect();
                    return Err(SimError(format!("it uses the option {name:?}, which needs a newer Coinbox")));
                }
            }
        }
        let stored = |param: &Param| named.iter().find(|(name, _)| name == param.name).map(|(_, value)| *value);
        Ok(Self::from_fn(|param| stored(param).unwrap_or(param.legacy)))
    }
}

/// A type that a tuning field can have. Values that do not fit become the largest, which the range check refuses.
pub trait ParamValue: Copy {
    fn from_i32(value: i32) -> Self;
    fn to_i32(self) -> i32;
}

impl ParamValue for bool {
    fn from_i32(value: i32) -> Self {
        value != 0
    }

    fn to_i32(self) -> i32 {
        self.into()
    }
}

macro_rules! integer_values {
    ($($integer:ty),*) => {$(
        impl ParamValue for $integer {
            fn from_i32(value: i32) -> Self {
                value.try_into().unwrap_or(Self::MAX)
            }

            fn to_i32(self) -> i32 {
                self.try_into().unwrap_or(i32::MAX)
            }
        }
    )*};
}

integer_values!(u8, u16, u32, i32);

/// Declares a tuning struct from lines of `field: type = Param,`. It implements [`Tunable`] and `Default`, and is
/// serialised by name.
#[macro_export]
macro_rules! tuning {
    ($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty = $param:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::sim::Tunable for $name {
            const PARAMS: &'static [$crate::sim::Param] =
                &[$($crate::sim::Param { name: stringify!($field), ..$param }),*];

            fn from_fn(mut value: impl FnMut(&'static $crate::sim::Param) -> i32) -> Self {
                let mut values = Self::PARAMS.iter().map(&mut value);
                Self { $($field: $crate::sim::ParamValue::from_i32(values.next().expect("one for each field")),)* }
            }

            fn values(&self) -> impl Iterator<Item = (&'static $crate::sim::Param, i32)> {
                Self::PARAMS.iter().zip([$($crate::sim::ParamValue::to_i32(self.$field)),*])
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::sim::Tunable>::from_fn(|param| param.default)
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&$crate::sim::Tunable::to_named(self), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let named = serde::Deserialize::deserialize(deserializer)?;
                $crate::sim::Tunable::from_named(&named).map_err(serde::de::Error::custom)
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    crate::tuning! {
        pub struct Before {
            speed: u8 = Param::new(1..=9, 3),
            lives: u8 = Param::new(1..=9, 5),
        }
    }

    crate::tuning! {
        pub struct After {
            bumping: bool = Param::switch(false).with_default(1),
            lives: u8 = Param::new(1..=9, 5).with_default(2),
            speed: u8 = Param::new(1..=9, 3),
        }
    }

    #[test]
    fn a_new_option_and_a_new_default_leave_an_old_setup_as_it_was() {
        let old = Before { speed: 7, ..Before::default() };
        assert_eq!(After::from_named(&old.to_named()), Ok(After { bumping: false, lives: 5, speed: 7 }));
        assert_eq!(After::default(), After { bumping: true, lives: 2, speed: 3 });
    }

    #[test]
    fn an_unknown_option_needs_a_newer_release_only_if_it_is_used() {
        assert!(
            Before::from_named(&After::default().to_named())
                .unwrap_err()
                .0
                .contains("\"bumping\", which needs a newer")
        );
        let unused = After { bumping: false, ..After::default() };
        assert_eq!(Before::from_named(&unused.to_named()), Ok(Before { speed: 3, lives: 2 }));
    }

    #[test]
    fn a_value_is_checked_before_it_is_narrowed() {
        let error = Before::from_named(&AtMost(vec![("speed".into(), 259)])).unwrap_err();
        assert_eq!(error.0, "speed is 259; it must be from 1 to 9");
    }
}
