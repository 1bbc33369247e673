#!/bin/bash
# What tools other than gdb make of optimized code; what -g1 keeps; and where thread-local variables are said to be.
# first compiler only
# shellcheck source=tests/scripts/_checks.sh
. "$ROOT/tests/scripts/_checks.sh"

cat > fault.c <<'C'
#include <stdlib.h>
static inline int last(volatile int *items, int count) {
    return items[count];
}
static inline int checked(volatile int *items, int count) {
    return last(items, count) + 1;
}
int main(int count, char **words) {
    volatile int *items = calloc(count, sizeof *items);
    return checked(items, count) == 12345 && words;
}
C

for options in -g -g1 -gdwarf-4 '-g -flto'; do
    read -ra flags <<< "$options"
    "$HONE" -O2 "${flags[@]}" -no-pie fault.c -o fault
    valgrind -q ./fault 2> report
    equal 'last (fault.c:3) checked (fault.c:6) main (fault.c:10)' \
        "$(sed -n '/Invalid read/,/Address/s/.*0x[0-9A-F]*: //p' report | paste -sd ' ')"
    address=$(sed -n 's/.* at \(0x[0-9A-F]*\): last.*/\1/p' report)
    equal 'last fault.c:3 checked fault.c:6 main fault.c:10' "$(addr2line -fise fault "$address" | paste -sd ' ')"
done

"$HONE" -O2 -g1 -c fault.c
lacks 'DW_TAG_(formal_parameter|base_type)' readelf --debug-dump=info fault.o
"$HONE" -O2 -g -g0 -c fault.c
lacks '\.debug' readelf --sections fault.o

echo '_Thread_local int first = 1, second = 2; int main(void) { return first + second; }' > threads.c
for target in x86_64-linux-gnu i686-linux-gnu arm-linux-gnueabihf; do
    "$HONE" --target=$target -g -S threads.c
    for input in threads.c threads.s; do
        "$HONE" --target=$target -g $input -o threads
        prints 'DW_OP_const4u 0x4, DW_OP_form_tls_address' llvm-dwarfdump-19 --name=second threads
    done
done

# The linker puts code that it has dropped at address zero, from where a large function would reach over the rest.
{
    echo 'volatile int sink; static inline void put(int n) { sink = n; } void dropped(int n) {'
    seq -f 'put(n + %g);' 1500
    echo '}'
    cat fault.c
} > dropping.c
for version in 4 5; do
    "$HONE" -O2 -gdwarf-$version -ffunction-sections -Wl,--gc-sections dropping.c -o dropping
    lacks ' dropped$' nm dropping
    prints '^#2 +main \(.*\) at dropping.c:1512$' \
        gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'break last' -ex run -ex backtrace ./dropping
done

# With soft floats, a float becomes one integer parameter and a double two.
cat > soft.c <<'C'
void stop(void);
void take(float single, int middle, double wide) {
    stop();
    stop();
}
C
"$HONE" --target=arm-linux-gnueabi -O2 -g -c soft.c
llvm-dwarfdump-19 --name=middle soft.o | grep -q 'entry_value(DW_OP_reg1 '
llvm-dwarfdump-19 --name=wide soft.o | grep -q 'entry_value(DW_OP_reg2 .*entry_value(DW_OP_reg3 '
