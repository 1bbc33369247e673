// A pointer that is a plain number wraps and widens as a constant just as it does at run time.
// flags: -w
#ifdef __SIZEOF_INT128__
typedef __int128 Wider;
#else
typedef long long Wider;
#endif

int wraps = (char *)0 - 1 == (char *)-1;
int member_wraps = &((struct { char first, second; } *)-1)->second == 0;
void *volatile last = (void *)-1;

int main(void) {
    return !wraps || !member_wraps || (Wider)(void *)-1 != (Wider)last || (Wider)((char *)0 - 1) != (Wider)last;
}
