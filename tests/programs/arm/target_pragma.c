// The pragma chooses between the two instruction sets.
// target: arm

#pragma GCC push_options
#pragma GCC target("arm")
int in_arm(void) {
    return 1;
}
#pragma GCC target("thumb")
int in_thumb(void) {
    return 2;
}
#pragma GCC pop_options

int (*volatile functions[])(void) = {in_arm, in_thumb};

int main(void) {
    for (unsigned i = 0; i < 2; i++)
        if (((unsigned)functions[i] & 1) != i || functions[i]() != (int)i + 1)
            return 1;
    return 0;
}
