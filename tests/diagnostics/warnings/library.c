// flags: -std=gnu17
int strlen(const char *text); // warning: conflicting types for the library function 'strlen'
double sqrt(int value);       // warning: conflicting types for the library function 'sqrt'
void *malloc();
void *memset(void *target, int byte, unsigned long size);
static int abs(void) {
    return 0;
}
