// The standard types and the few small helpers that every file uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SWAP(type, a, b) \
    do { \
        type swapped_ = (a); \
        (a) = (b); \
        (b) = swapped_; \
    } while (0)

// gcc says so by a macro, and clang by a feature.
#ifdef __SANITIZE_ADDRESS__
#define HAS_ADDRESS_SANITIZER
#elif defined __clang__
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

// A place in the source; support/sources.h turns it into a file, line and column. The top bit is always clear.
typedef uint32_t Location;
enum { NO_LOCATION = 0 };

typedef struct Context Context;

// `alignment` is a power of two.
static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline bool is_power_of_two(uint64_t value) {
    return value != 0 && (value & (value - 1)) == 0;
}

// `value` is not zero.
static inline unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value);
}

// The low `bits` bits set, for 0 to 64 bits.
static inline uint64_t low_mask(unsigned bits) {
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

// The low `bits` bits of `value` as a signed number, for 1 to 64 bits.
static inline int64_t sign_extend(uint64_t value, unsigned bits) {
    unsigned shift = (64 - bits) & 63;
    return (int64_t)(value << shift) >> shift;
}

static inline bool fits_signed(int64_t value, unsigned bits) {
    return sign_extend((uint64_t)value, bits) == value;
}

// The number that `odd` times is 1, modulo 2^64. Each of Newton's steps doubles the bits that are right.
static inline uint64_t odd_inverse(uint64_t odd) {
    uint64_t inverse = odd;
    while (inverse * odd != 1)
        inverse *= 2 - inverse * odd;
    return inverse;
}

// Mixes `word` into `hash`. The high bits of the result are the well-mixed ones.
static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    return (((hash << 23) | (hash >> 41)) ^ word) * 0x9e3779b97f4a7c15u;
}

static inline uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (LIKELY(size - done >= sizeof word))
            memcpy(&word, bytes + done, sizeof word);
        else
            memcpy(&word, bytes + done, size - done);
        hash = hash_mix(hash, word);
    }
    return hash;
}
