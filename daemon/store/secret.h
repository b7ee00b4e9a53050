// 256 bits in hex: a token, a token's hash, or a key.
#pragma once

#include <sodium.h>
#include <string.h>

enum { SECRET_BYTES = 32 };

typedef struct {
    char text[2 * SECRET_BYTES + 1];
} hex_secret;

static inline hex_secret secret_in_hex(const unsigned char *bytes) {
    hex_secret secret;
    sodium_bin2hex(secret.text, sizeof secret.text, bytes, SECRET_BYTES);
    return secret;
}

static inline hex_secret secret_draw(void) {
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return secret_in_hex(bytes);
}

// Tokens are random, so a fast hash without salt is as hard to invert as the token is to guess.
static inline hex_secret secret_hash(const char *token) {
    unsigned char bytes[SECRET_BYTES];
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)token, strlen(token), NULL, 0);
    return secret_in_hex(bytes);
}
