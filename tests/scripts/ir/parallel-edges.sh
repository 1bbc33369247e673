#!/bin/sh
# Both edges of a branch lead to one phi. The optimizer makes such code, and the allocator of -O0 gets it when a
# function is too large for the other.
set -eu
cat >choose.ir <<'END'
function @choose (i32)(i32) {
entry:
    %c = param i32 #0
    branch %c to done, done
done:
    %x = phi i32 entry i32:29, entry i32:96
    return %x
}
END
echo 'int choose(int); int main(void) { return choose(1) != 29 || choose(0) != 96; }' >main.c
"$HONE" -O0 -fverify choose.ir main.c -o program
./program
