//! Hashing passwords, and checking them against their hashes.

use argon2::{Argon2, Params, PasswordHasher as _, PasswordVerifier as _};

const MEMORY_KIB: u32 = 7 << 10;
const PASSES: u32 = 5;

/// Argon2id, in the usual text form, which names the salt and the costs.
pub fn hash(password: &str) -> Option<String> {
    let hasher = Argon2::from(Params::new(MEMORY_KIB, PASSES, 1, None).ok()?);
    Some(hasher.hash_password(password.as_bytes()).ok()?.to_string())
}

pub fn verify(password: &str, stored: &str) -> bool {
    Argon2::default().verify_password(password.as_bytes(), stored).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_names_its_costs_and_fits_only_its_password() {
        let stored = hash("plum-fox").unwrap();
        assert!(stored.starts_with("$argon2id$v=19$m=7168,t=5,p=1$"), "{stored}");
        assert!(verify("plum-fox", &stored) && !verify("plum-fix", &stored) && !verify("", ""));
    }
}
