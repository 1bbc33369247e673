// Walks the stack with libgcc's unwinder, and finds its own caller there.
// flags: -funwind-tables
#include <unwind.h>

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *wanted) {
    if (_Unwind_GetIP(frame) == *(_Unwind_Ptr *)wanted)
        *(_Unwind_Ptr *)wanted = 0;
    return _URC_NO_REASON;
}

__attribute__((noinline)) static int finds_caller(void) {
    _Unwind_Ptr wanted = (_Unwind_Ptr)__builtin_return_address(0);
#ifdef __arm__ // The lowest bit marks Thumb code, and the stack ends where the tables do.
    wanted &= ~1u;
    return _Unwind_Backtrace(visit, &wanted) == _URC_FAILURE && wanted == 0;
#else
    return _Unwind_Backtrace(visit, &wanted) == _URC_END_OF_STACK && wanted == 0;
#endif
}

int main(void) {
    return !finds_caller();
}
