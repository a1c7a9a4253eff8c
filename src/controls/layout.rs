//! Which button does what.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use super::{Button, Key, KeyLabels, MAX_LOCAL_PLAYERS, PadButton};

/// What a player can ask for. Each game gives these its own meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    /// Speed up or fire; on a pad it also chooses in menus.
    Go,
    /// On a pad it also goes back in menus.
    Brake,
    AimUp,
    AimDown,
    AimLeft,
    AimRight,
    Pause,
    /// A screen's extra command.
    More,
    /// A game's special weapon.
    Special,
}

impl Action {
    pub(crate) const COUNT: usize = 13;
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Self::Up, Self::Down, Self::Left, Self::Right, Self::Go, Self::Brake,
        Self::AimUp, Self::AimDown, Self::AimLeft, Self::AimRight, Self::Pause, Self::More, Self::Special,
    ];

    /// As in the preferences file.
    pub fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; Action::COUNT] = [
            "up", "down", "left", "right", "go", "brake",
            "aim_up", "aim_down", "aim_left", "aim_right", "pause", "more", "special",
        ];
        NAMES[self as usize]
    }
}

/// The buttons of one keyboard player or one kind of pad, by action.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout([Vec<Button>; Action::COUNT]);

impl Index<Action> for Layout {
    type Output = Vec<Button>;

    fn index(&self, action: Action) -> &Vec<Button> {
        &self.0[action as usize]
    }
}

impl IndexMut<Action> for Layout {
    fn index_mut(&mut self, action: Action) -> &mut Vec<Button> {
        &mut self.0[action as usize]
    }
}

impl Layout {
    pub(crate) fn actions_of(&self, button: Button) -> impl Iterator<Item = Action> {
        Action::ALL.into_iter().filter(move |&action| self[action].contains(&button))
    }

    pub(crate) fn default_keys(set: usize) -> Self {
        use Key::*;
        let keys = [
            [Up, Down, Left, Right, Enter, Space],
            [W, S, A, D, E, Q],
            [I, K, J, L, O, U],
            [NumPad8, NumPad5, NumPad4, NumPad6, NumPad9, NumPad7],
            [T, G, F, H, Y, R],
            [Home, End, Delete, PageDown, PageUp, Insert],
            [Key3, Key4, Key1, Key2, Key5, Key6],
            [V, C, Z, X, N, B],
        ][set];
        let mut layout =
            Self(std::array::from_fn(|action| keys.get(action).map(|&key| Button::Key(key)).into_iter().collect()));
        let special = [RightShift, LeftShift, P, NumPad0, Key7, Backspace, Key0, M][set];
        layout[Action::Special].push(Button::Key(special));
        layout
    }

    /// The numbers suit the common cheap pads, whose face buttons run clockwise from the top.
    pub(crate) fn default_pad() -> Self {
        use PadButton::*;
        let buttons: [&[PadButton]; Action::COUNT] = [
            &[Up, StickUp],
            &[Down, StickDown],
            &[Left, StickLeft],
            &[Right, StickRight],
            &[A, R1, Numbered(3), Numbered(1), Numbered(6)],
            &[B, L1, Numbered(2)],
            &[AimUp],
            &[AimDown],
            &[AimLeft],
            &[AimRight],
            &[Start, Numbered(10), Numbered(8)],
            &[Y, X, Select, Numbered(4), Numbered(9)],
            &[R2, L2, Numbered(5)],
        ];
        Self(buttons.map(|buttons| buttons.iter().copied().map(Button::Pad).collect()))
    }
}

/// The layouts of every keyboard set and every kind of pad.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings {
    pub keys: [Layout; MAX_LOCAL_PLAYERS],
    /// By the name that the pad gives, for those that have been rebound.
    pads: BTreeMap<String, Layout>,
    default_pad: Layout,
    /// The rebound sets of keys name letters and not places, as 0.1.0 stored them on Linux.
    pub(crate) go_by_letter: bool,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            keys: std::array::from_fn(Layout::default_keys),
            pads: BTreeMap::new(),
            default_pad: Layout::default_pad(),
            go_by_letter: false,
        }
    }
}

impl Bindings {
    pub fn pad(&self, name: &str) -> &Layout {
        self.pads.get(name).unwrap_or(&self.default_pad)
    }

    pub fn pad_mut(&mut self, name: &str) -> &mut Layout {
        self.pads.entry(name.to_owned()).or_insert_with(Layout::default_pad)
    }

    pub(crate) fn rebound_pads(&self) -> impl Iterator<Item = (&String, &Layout)> {
        self.pads.iter()
    }

    pub(crate) fn has_rebound_keys(&self) -> bool {
        self.keys != Self::default().keys
    }

    /// Moves keys that go by letter to the places where this layout has those letters, so that they stay the keys that
    /// they were. A set that was never rebound takes its usual places.
    pub(crate) fn move_to_places(&mut self, labels: &KeyLabels) {
        if !std::mem::take(&mut self.go_by_letter) {
            return;
        }
        for (set, layout) in self.keys.iter_mut().enumerate() {
            if *layout == Layout::default_keys(set) {
                continue;
            }
            // Special is newer than keys by letter.
            for action in Action::ALL.into_iter().filter(|&action| action != Action::Special) {
                for button in &mut layout[action] {
                    if let Button::Key(key) = button {
                        *key = labels.place_of(*key);
                    }
                }
            }
        }
    }

    /// Every keyboard set and action that `button` is bound to. More than one is a clash.
    pub(crate) fn uses_of_key(&self, button: Button) -> impl Iterator<Item = (usize, Action)> {
        self.keys
            .iter()
            .enumerate()
            .flat_map(move |(set, keys)| keys.actions_of(button).map(move |action| (set, action)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_bindings_do_not_clash() {
        let bindings = Bindings::default();
        assert!(Button::keys().all(|key| bindings.uses_of_key(key).count() <= 1));
        assert!(Button::pad_buttons().all(|button| bindings.pad("any").actions_of(button).count() <= 1));
    }
}
