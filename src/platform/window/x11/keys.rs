//! X's key symbols, as [`Key`]s and as the legends of keys.

use x11_dl::keysym::*;

use crate::controls::{Key, typing_keys};

/// X counts keys from this many past their PC scancodes.
pub(super) const KEYCODE_OFFSET: u32 = 8;

/// A key that types nothing goes by its symbol, so that a swapped Caps Lock and Esc is honoured. The others go by place.
pub(super) fn key_of(keycode: u32, symbol: u32) -> Option<Key> {
    let scancode = keycode.checked_sub(KEYCODE_OFFSET)?;
    let typing = || typing_keys().find(|key| key.scancode == scancode).map(|key| key.key);
    named_key(symbol).or_else(|| keypad_key(scancode)).or_else(typing)
}

#[allow(non_upper_case_globals)]
fn named_key(symbol: u32) -> Option<Key> {
    use Key::*;
    Some(match symbol {
        XK_F1..=XK_F15 => [F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15][(symbol - XK_F1) as usize],
        XK_Up => Up,
        XK_Down => Down,
        XK_Left => Left,
        XK_Right => Right,
        XK_BackSpace => Backspace,
        XK_Delete => Delete,
        XK_End => End,
        XK_Return => Enter,
        XK_Escape => Escape,
        XK_Home => Home,
        XK_Insert => Insert,
        XK_Menu => Menu,
        XK_Page_Down => PageDown,
        XK_Page_Up => PageUp,
        XK_Pause => Pause,
        XK_space => Space,
        XK_Tab => Tab,
        XK_Num_Lock => NumLock,
        XK_Caps_Lock => CapsLock,
        XK_Scroll_Lock => ScrollLock,
        XK_Shift_L => LeftShift,
        XK_Shift_R => RightShift,
        XK_Control_L => LeftCtrl,
        XK_Control_R => RightCtrl,
        XK_Alt_L => LeftAlt,
        XK_Alt_R => RightAlt,
        XK_Super_L => LeftSuper,
        XK_Super_R => RightSuper,
        XK_KP_Divide => NumPadSlash,
        XK_KP_Multiply => NumPadAsterisk,
        XK_KP_Enter => NumPadEnter,
        _ => return None,
    })
}

fn keypad_key(scancode: u32) -> Option<Key> {
    use Key::*;
    const FIRST_SCANCODE: u32 = 71;
    #[rustfmt::skip]
    const KEYS: [Key; 13] = [
        NumPad7, NumPad8, NumPad9, NumPadMinus, NumPad4, NumPad5, NumPad6, NumPadPlus, NumPad1, NumPad2, NumPad3,
        NumPad0, NumPadDot,
    ];
    KEYS.get(scancode.checked_sub(FIRST_SCANCODE)? as usize).copied()
}

/// The accent that is printed on a dead key.
pub(super) fn accent_of(symbol: u32) -> Option<char> {
    // From `dead_grave` to `dead_ogonek`.
    "`´^~¯˘˙¨˚˝ˇ¸˛".chars().nth(symbol.checked_sub(XK_dead_grave)? as usize)
}
