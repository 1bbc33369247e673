void misuse(int number, float real, const int *constant, _Bool *flag, void *anything) {
    __builtin_va_list list;
    __builtin_isnan(number);                       // error: must be a floating-point number
    __builtin_isless(number, 1);                   // error: must be a floating-point number
    __builtin_add_overflow(real, 1, &number);      // error: must be an integer
    __builtin_add_overflow(1, 1, constant);        // error: a pointer to a modifiable integer
    __builtin_prefetch(anything, number);          // error: must be an integer constant
    __builtin_prefetch(anything, 0, 4);            // error: must be from 0 to 3
    __builtin_object_size(anything);               // error: too few arguments
    __builtin_constant_p(1, 2);                    // error: too many arguments
    __builtin_va_start(list, anything);            // error: in a function with no '...'
    __builtin_va_end(number);                      // error: must be a 'va_list'
    __builtin_alloca_with_align(1, 12);            // error: a power of two
    __atomic_load_n(anything, 0);                  // error: a pointer to a complete object
    __atomic_fetch_add(&real, 1, 0);               // error: a pointer to an integer or to a pointer
    __atomic_fetch_add(flag, 1, 0);                // error: a pointer to an integer or to a pointer
    __atomic_load(&number, flag, 0);               // error: of the same size
    __builtin_cpu_supports("warp");                // error: names a known feature
    __builtin_shuffle(number, number);             // error: must be a vector
}
