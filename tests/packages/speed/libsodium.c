// Runs libsodium's ciphers, hashes, password hashes and curves.
#include <sodium.h>
#include <stdio.h>

static unsigned char data[1 << 16], key[64], nonce[32], out[64];

int main(void) {
    if (sodium_init() < 0)
        return 1;
    for (int round = 0; round < 1000; round++) {
        crypto_stream_chacha20_xor(data, data, sizeof data, nonce, key);
        crypto_stream_xsalsa20_xor(data, data, sizeof data, nonce, key);
        crypto_onetimeauth(out, data, sizeof data, key);
        crypto_generichash(key, 32, data, sizeof data, out, 16);
        if (crypto_aead_aes256gcm_is_available())
            crypto_aead_aes256gcm_encrypt_detached(data, out, NULL, data, sizeof data, NULL, 0, NULL, nonce, key);
        crypto_hash_sha256(nonce, data, sizeof data / 4);
        crypto_hash_sha512(out, data, sizeof data / 4);
        unsigned char public_key[32], secret_key[64];
        crypto_sign_seed_keypair(public_key, secret_key, key);
        crypto_sign_detached(out, NULL, nonce, sizeof nonce, secret_key);
        if (crypto_sign_verify_detached(out, nonce, sizeof nonce, public_key))
            return 1;
    }
    if (crypto_pwhash(out, 32, "password", 8, nonce, 40, 1 << 22, crypto_pwhash_ALG_ARGON2ID13) ||
        crypto_pwhash_scryptsalsa208sha256_ll(out, 32, nonce, 32, 1 << 12, 8, 16, key, 32))
        return 1;
    char text[65];
    puts(sodium_bin2hex(text, sizeof text, key, 32));
}
