// flags: -Wall -Wextra
static int forgotten;           // warning: unused variable 'forgotten'
static const int constant = 1;  // warning: unused variable 'constant'
static void idle(void) {}       // warning: unused function 'idle'
static inline void quiet(void) {}
static int excused __attribute__((unused));
__attribute__((warn_unused_result)) int important(void);
__attribute__((deprecated("use another"))) int old(void);

int f(int ignored, int *p, int silenced) { // warning: unused parameter 'ignored'
    typedef int Idle;  // warning: unused typedef 'Idle'
    int never;         // warning: unused variable 'never'
    int written[2];    // warning: 'written' is set but not used
    int measured, tested;
    (void)silenced;
    written[0] = sizeof measured;
    *p == 1;           // warning: value of this expression is not used
    *p++;              // warning: value of this expression is not used
    p && important();
    important();       // warning: result of 'important'
    if ((tested = *p))
        return 1;
spare:                 // warning: unused label 'spare'
    return old();      // warning: 'old' is deprecated: use another
}
