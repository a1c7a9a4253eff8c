//! The lasting identity of a PC, by which a room gives it its seat back or keeps it out.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

use crate::net::transport::PublicKey;

/// A secret that a PC keeps from run to run.
pub type DeviceSecret = [u8; 32];
/// The public half of a [`DeviceSecret`].
pub type DeviceKey = [u8; 32];

pub fn device_key(secret: &DeviceSecret) -> DeviceKey {
    SigningKey::from_bytes(secret).verifying_key().to_bytes()
}

/// A device's signature on the two ends of one connection, so that nobody else can use it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceProof {
    pub key: DeviceKey,
    signature: ([u8; 32], [u8; 32]),
}

impl DeviceProof {
    pub fn new(secret: &DeviceSecret, host: &PublicKey, guest: &PublicKey) -> Self {
        let signature = SigningKey::from_bytes(secret).sign(&statement(host, guest));
        Self { key: device_key(secret), signature: (*signature.r_bytes(), *signature.s_bytes()) }
    }

    pub fn is_valid(&self, host: &PublicKey, guest: &PublicKey) -> bool {
        let signature = Signature::from_components(self.signature.0, self.signature.1);
        VerifyingKey::from_bytes(&self.key)
            .is_ok_and(|key| key.verify_strict(&statement(host, guest), &signature).is_ok())
    }
}

fn statement(host: &PublicKey, guest: &PublicKey) -> Vec<u8> {
    [&b"coinbox device"[..], host, guest].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proof_holds_only_for_its_own_connection() {
        let proof = DeviceProof::new(&[1; 32], &[2; 32], &[3; 32]);
        assert!(proof.is_valid(&[2; 32], &[3; 32]));
        assert!(!proof.is_valid(&[9; 32], &[3; 32]) && !proof.is_valid(&[2; 32], &[9; 32]));
    }
}
