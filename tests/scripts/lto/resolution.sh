#!/bin/bash
# What the linker would decide stays true. Each program must do the same with and without -flto, under each linker.
# shellcheck source=../_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > main.c << 'END'
#include <dlfcn.h>
#include <stdio.h>
extern int absent __attribute__((weak));
extern int unpulled(void) __attribute__((weak));
int pulled(void), from_machine_code(void), from_assembly(void), wrapped(void), other_helper(void), first_alias(void);
int call_wrapped_inside(void), named_in_asm(void), inline_elsewhere(void), read_shared(void), set_in_archive(void);
int shared[2] __attribute__((common)), archived_common __attribute__((common));
extern const int __start_entries[], __stop_entries[];
extern _Thread_local int counter;

__attribute__((weak)) int overridden(void) { return 1; }
__attribute__((weak)) int overridden_by_machine_code(void) { return 1; }
__attribute__((weak)) const int weak_constant = 1;
int for_machine_code(void) { return 7; }
int for_assembly = 8;
int for_dlsym(void) { return 9; }
__attribute__((used)) int kept_global(void) { return 0; }
__attribute__((used)) static int kept_static(void) { return 0; }
static int value = 10;
__attribute__((noinline)) static int helper(void) { return value++; }
extern inline __attribute__((gnu_inline, always_inline)) int twofold(void) { return 1; }
int __real_wrapped(void);
int __wrap_wrapped(void) { return 100 + __real_wrapped(); }
__attribute__((section("entries"))) const int first_entry = 1;
__attribute__((constructor)) static void start(void) { printf("main "); }
__attribute__((destructor)) static void end(void) { puts("end"); }

int main(void) {
    int (*found)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "for_dlsym");
    shared[1] = 5;
    printf("%d %d %d %d|", overridden(), overridden_by_machine_code(), weak_constant, first_alias());
    printf("%d %d %d|", pulled(), !&absent, !unpulled);
    printf("%d %d %d %d|", from_machine_code(), from_assembly(), found ? found() : 0, named_in_asm());
    printf("%d %d|%d %d|", helper(), other_helper(), wrapped(), call_wrapped_inside());
    printf("%d %d|%d %d %d ", twofold(), inline_elsewhere(), read_shared(), ++counter, archived_common);
    for (const int *entry = __start_entries; entry < __stop_entries; entry++)
        printf("%d", *entry);
    printf(" ");
}
END
cat > other.c << 'END'
#include <stdio.h>
int twofold(void);
int shared[64] __attribute__((common, aligned(64)));
_Thread_local int counter = 3;
const int weak_constant = 2;
int overridden(void) { return 2; }
static int value = 20;
__attribute__((noinline)) static int helper(void) { return value++; }
int other_helper(void) { return helper(); }
int wrapped(void) { return 3; }
int call_wrapped_inside(void) { return wrapped(); }
int inline_elsewhere(void) { return twofold(); }
int read_shared(void) { return shared[1] + shared[63] + (int)((unsigned long)shared % 64); }
__attribute__((weak)) int overridden_by_machine_code(void) { return 4; }
int first_alias(void) __attribute__((alias("overridden_by_machine_code")));
__attribute__((section("entries"))) const int second_entry = 2;
__attribute__((constructor)) static void start(void) { printf("other "); }
__attribute__((constructor(200))) static void early(void) { printf("early "); }
int named_in_asm(void) {
    int result;
    __asm__("movl only_in_asm(%%rip), %0; addl %%fs:thread_in_asm@tpoff, %0; rep; nop" : "=r"(result));
    return result;
}
END
cat > machine.c << 'END'
int for_machine_code(void);
int overridden_by_machine_code(void) { return 3; }
int from_machine_code(void) { return for_machine_code(); }
END
cat > top.c << 'END'
__attribute__((used)) static int value = 30;
__asm__(".text\n.globl from_assembly\nfrom_assembly: movl for_assembly(%rip), %eax\naddl value(%rip), %eax\nret");
END
member() {
    printf '#include <stdio.h>\n%s\n__attribute__((constructor(300))) static void start(void) { printf("%s"); }\n' \
        "$2" "${3:-}" > "$1.c"
}
member pulled 'int pulled(void) { return 6; } int twofold(void) { return 2; }' 'pulled '
member unpulled 'int unpulled(void) { return 0; }' 'unpulled '
member named 'int only_in_asm = 10; _Thread_local int thread_in_asm = 1;'
member tentative 'int archived_common __attribute__((common));' 'tentative '
members=(pulled unpulled named tentative)

gcc -O2 -c machine.c
for variant in plain lto; do
    mkdir $variant
    for source in main other top "${members[@]}"; do
        "$HONE" -O2 -w -D_GNU_SOURCE "$([ $variant = lto ] && echo -flto || echo -fno-lto)" -c "$source.c" \
            -o "$variant/$source.o"
    done
    (cd $variant && ar rc libmembers.a "${members[@]/%/.o}")
done

for linker in bfd gold mold; do
    for extra in -pie -no-pie -rdynamic -Wl,--wrap=wrapped; do
        # Unless it is wrapped, nothing defines this one.
        real=-Wl,--defsym=__real_wrapped=0
        [ $extra = -Wl,--wrap=wrapped ] && real=-Wl,--gc-sections
        for variant in plain lto; do
            "$HONE" -fuse-ld=$linker -fverify -flto-partition=max $extra $real $variant/{main,other,top}.o machine.o \
                -L$variant -lmembers -o $variant/program
        done
        # In machine code, mold takes the first of two common symbols, not the larger.
        equal "$linker $extra $(plain/program | sed -E 's/[|]-?[0-9]+ 4 0/|5 4 0/')" "$linker $extra $(lto/program)"
        [ $extra = -Wl,--wrap=wrapped ] || prints 'kept_global.*kept_static' eval 'nm lto/program | xargs'
    done
done
equal 'early pulled main other 2 3 2 4|6 1 1|7 38 0 11|10 20|103 3|1 2|5 4 0 12 end' "$(lto/program)"

# Errors are still the linker's to report, in its words or hone's.
echo 'int twice(void) { return 1; }' | tee once.c > twice.c
echo 'int twice(void), never(void); int main(void) { return twice() + NEVER; }' > user.c
for linker in bfd gold mold; do
    refuses 'multiple definition|duplicate symbol' "$HONE" -O2 -flto -fuse-ld=$linker -DNEVER=0 user.c once.c twice.c
    "$HONE" -O2 -flto -fuse-ld=$linker -DNEVER=0 user.c once.c twice.c -Wl,--allow-multiple-definition
    refuses 'undefined.*never' "$HONE" -O2 -flto -fuse-ld=$linker -DNEVER='never()' user.c once.c
    "$HONE" -O2 -flto -fuse-ld=$linker -DNEVER='(twice() ? 0 : never())' user.c once.c
done

# The linker's own options can name symbols too.
for name in entry undefined defined exported first last listed unused; do
    echo "void $name(void) {}"
done > options.c
echo '{ listed; };' > list
for linker in bfd gold mold; do
    "$HONE" -O2 -flto -fuse-ld=$linker options.c -nostartfiles -u undefined -Wl,-e,entry,--defsym=other=defined \
        -Wl,--export-dynamic-symbol=exported,-init=first,-fini,last,--dynamic-list=list
    for name in entry undefined defined exported first last listed; do
        prints " [Tt] $name$" nm a.out
    done
    lacks unused nm a.out
done

# --defsym overrides a definition, which therefore must not be inlined or folded.
echo 'int first(void) { return 1; } int second(void) { return 2; } const int low = 10, high = 20;' > choices.c
echo 'int first(void); extern const int low; int main(void) { return first() + low; }' > chooser.c
for linker in bfd gold mold; do
    "$HONE" -O2 -flto -fuse-ld=$linker chooser.c choices.c -Wl,--defsym=first=second,--defsym,low=high
    equal "$linker 22" "$linker $(./a.out; echo $?)"
done
