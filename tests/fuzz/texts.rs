//! The files that people edit, and the words that they type. What Coinbox writes back must read the same.

use coinbox::app::games;
use coinbox::controls::{Action, Button, PadButton};
use coinbox::games::qwar::board::Address;
use coinbox::games::qwar::{Map, SHIPPED, Week};
use coinbox::games::worms::settings_file::SettingsFile;
use coinbox::net::Code;
use coinbox::net::rendezvous::RelayLogin;
use coinbox::platform::network::{InternetConfig, addresses};
use coinbox::prefs::{MUSIC_VOLUME, PrefsFile};
use coinbox::sound::{Fanfare, Intensity, Mixer, Score, Tune};

use crate::kit::disk;

fn seeds(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().into()).collect()
}

pub fn preference_files() -> Vec<Vec<u8>> {
    seeds(&[
        "version = 1\n[Sound]\r\n# quiet\nmusic = 20 # so\n[screen]\nfullscreen = true\n[keys1]\ngo = [\"W\", \"Up\"]\n",
        "sound = { effects = 3 }\nseats.players = 2\n[player1]\nname = \"Ζωή\"\ncolour = \"#ff8000\"\nshape = \"star\"\n",
        "[\"pad Toy\"]\ngo = []\n[player2]\nsteering = 'stick'\n[worms]\nplayer_settings_seen = \"A\\t1\"\n",
        "[player1]\nname = Ann B # me\ncolour\u{a0}= “#ff8000”\nhandicap = '10'\n[screen]\nfullscreen = True\n",
        "[keys2]\rgo = [\r  'W',\r  'Up',\r]\r[player3]\rname = \"C:\\Users\"\r[keyboard]\rby_place = false\r",
    ])
}

pub fn preferences(input: &[u8]) -> bool {
    let disk = disk(&[("preferences.toml", input)]);
    let (mut file, mut prefs) = PrefsFile::load(&*disk, games::settings());
    let is_clean = file.errors.iter().all(|error| error.ends_with("it is read as it was meant"));
    let _ = InternetConfig::of(&prefs);
    prefs.set(&MUSIC_VOLUME, 33);
    prefs.bindings.pad_mut("Toy")[Action::Go] = vec![Button::Pad(PadButton::Numbered(12))];
    if file.save(&*disk, &prefs).is_ok() {
        let (again, loaded) = PrefsFile::load(&*disk, games::settings());
        assert!(again.errors.len() <= file.errors.len(), "{:?}", again.errors);
        assert!(!is_clean || loaded == prefs, "a change was lost");
    }
    is_clean
}

pub fn worm_files() -> Vec<Vec<u8>> {
    seeds(&[
        "My rules\r\n[game]\r\nSpeedMin = 30 # brisk\r\nteams: two\r\nGaps = on ; yes\r\n",
        "// me\nNickname = \"Cy #2\" # é\nColorRed=9\nAlways Ready = 1\n",
    ])
}

pub fn worm_settings(input: &[u8]) -> bool {
    let path = "mine".as_ref();
    let mut sheet = SettingsFile::read(&*disk(&[("mine", input)]), path).unwrap();
    let (values, path) = (sheet.values_or_defaults(), sheet.file_kind.file_name().as_ref());
    values.iter().enumerate().for_each(|(position, value)| sheet.set(position, value, false));
    assert_eq!(SettingsFile::parse(&sheet.text(), path).values_or_defaults(), values);
    sheet.errors.is_empty()
}

pub fn maps() -> Vec<Vec<u8>> {
    seeds(&[SHIPPED[0].1, "[[\"xxx\",“a1x”],['axx',\"as2\"]] -- two", "My map\nx;a1;\r\na;\tx;s\r\n"])
}

pub fn map(input: &[u8]) -> bool {
    let Ok(map) = String::from_utf8_lossy(input).parse::<Map>() else { return false };
    assert_eq!(map.to_string().parse(), Ok(map));
    true
}

pub fn tunes() -> Vec<Vec<u8>> {
    seeds(&[&Tune::ALL.map(Tune::text)[..], &Fanfare::ALL.map(Fanfare::text)].concat())
}

pub fn tune(input: &[u8]) -> bool {
    let Ok(score) = Score::parse(&String::from_utf8_lossy(input)) else { return false };
    let (once, looped) = score.seconds();
    assert!((once + looped).is_finite());
    let mut samples = vec![0.0; 20_000];
    Mixer::playing(score, Intensity::Climax).mix(&mut samples);
    assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
    true
}

pub fn typings() -> Vec<Vec<u8>> {
    seeds(&["2027-W01", "Plum fox", "[2001:db8::7]:6000", "club.example:5100/tuesday", "17:ann:secret@club:3478"])
}

pub fn typed(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let _ = (text.parse::<Week>().map(|week| (week.map(), week.to_string())), addresses::split(&text, 5000));
    text.parse::<Address>().is_ok() | text.parse::<Code>().is_ok() | text.parse::<RelayLogin>().is_ok()
}
