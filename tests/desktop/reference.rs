//! Reference frames: pictures of the main screens, in `tests/frames`. `COINBOX_NEW_FRAMES=1 cargo test` makes them
//! again, after which they must be looked at.

use std::path::Path;

use super::Screen;

/// Sines and square roots may round otherwise on another platform, which shifts the shade of a shape's edge.
const ROUNDING: u8 = 8;

impl Screen {
    #[track_caller]
    pub fn assert_is_frame(&self, name: &str) {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/frames/{name}.png"));
        if std::env::var_os("COINBOX_NEW_FRAMES").is_some() {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            self.0.save(&path).unwrap();
        }
        let reference = image::open(&path).unwrap().into_rgb8();
        let is_alike = |(own, other): (&u8, &u8)| own.abs_diff(*other) <= ROUNDING;
        if reference.dimensions() != self.size() || !self.0.iter().zip(reference.iter()).all(is_alike) {
            self.fail(&format!("the screen is not as {}", path.display()));
        }
    }
}
