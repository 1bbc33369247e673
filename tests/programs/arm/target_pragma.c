// The pragma chooses between the two instruction sets, and the macros follow it.
// target: arm

#ifdef __thumb__
#define WAS_THUMB 1
#else
#define WAS_THUMB 0
#endif

#pragma GCC push_options
#pragma GCC target("arm")
#if defined __thumb__ || defined __thumb2__ || defined __THUMBEL__ || !__arm__
#error
#endif
int in_arm(void) {
    return 1;
}
#pragma GCC target("thumb")
#if __thumb__ + __thumb2__ + __THUMBEL__ != 3
#error
#endif
int in_thumb(void) {
    return 2;
}
#pragma GCC pop_options
#if defined __thumb__ != WAS_THUMB
#error
#endif

int (*volatile functions[])(void) = {in_arm, in_thumb};

int main(void) {
    for (unsigned i = 0; i < 2; i++)
        if (((unsigned)functions[i] & 1) != i || functions[i]() != (int)i + 1)
            return 1;
    return 0;
}
