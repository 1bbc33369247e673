struct open { char first; int rest[]; };

void misuse(int number, const int *constant, void *anything, struct open *open) {
    __builtin_clear_padding(number);   // error: a pointer to a complete object
    __builtin_clear_padding(constant); // error: neither const nor atomic
    __builtin_clear_padding(anything); // error: a pointer to a complete object
    __builtin_clear_padding(open);     // error: no flexible array member
}
