// A flag output may be wider than a register.

#ifdef __SIZEOF_INT128__
typedef __int128 Wide;
#else
typedef long long Wide;
#endif

#if defined __x86_64__ || defined __i386__
#define EQUAL "=@cce"
#else
#define EQUAL "=@cceq"
#endif

__attribute__((noipa)) static Wide are_equal(long a, long b) {
    Wide answer = -1;
    __asm__("cmp %1, %2" : EQUAL(answer) : "r"(a), "r"(b));
    return answer;
}

int main(void) {
    return are_equal(3, 3) != 1 || are_equal(3, 4) != 0;
}
