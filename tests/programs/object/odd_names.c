// Names that the assembler would read as something else stay names.
int spaced __asm__("two words") = 1;
#ifdef __i386__ // There, `as` cannot read @GOTOFF after a name with a comma.
int quoted __asm__("one(two)") = 2;
#else
int quoted __asm__("one,(two)") = 2;
#endif
int $dollar = 3;
int été = 4;
int numeric __asm__("1st") = 5;
int rax = 6;
__attribute__((section("odd; name"))) int placed = 7;
int sum(void) __asm__("a+b # c");
int *volatile addresses[] = {&spaced, &quoted, &$dollar, &été, &numeric, &rax, &placed};

__attribute__((noinline)) int sum(void) {
    return spaced + quoted + $dollar + été + numeric + rax + placed;
}

int main(void) {
    for (int i = 0; i < 7; i++)
        if (*addresses[i] != i + 1)
            return 1;
    return sum() != 28;
}
