// A builtin exists only where its types do.
// target: arm

#if __has_builtin(__builtin_bswap128) || __has_builtin(__builtin_inff128) || !__has_builtin(__builtin_inff64)
#error
#endif

void take(int, ...);

void f(void) {
    take(0, __builtin_bswap128(1)); // error: no builtin function
    take(0, __builtin_inff128());   // error: no builtin function
    take(0, __builtin_fabsf16(1));  // error: no builtin function
}
