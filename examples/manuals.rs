//! Writes the manual pages and shell completions into a package's `usr/share`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use clap_complete::Shell;

fn main() -> Result<()> {
    let share = PathBuf::from(std::env::args_os().nth(1).context("usage: manuals SHARE_FOLDER")?);
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(coinbox::cli::command(), folder("man/man1")?)?;
    for (shell, place, file) in [
        (Shell::Bash, "bash-completion/completions", "coinbox"),
        (Shell::Zsh, "zsh/vendor-completions", "_coinbox"),
        (Shell::Fish, "fish/vendor_completions.d", "coinbox.fish"),
    ] {
        clap_complete::generate(
            shell,
            &mut coinbox::cli::command(),
            "coinbox",
            &mut fs::File::create(folder(place)?.join(file))?,
        );
    }
    Ok(())
}
