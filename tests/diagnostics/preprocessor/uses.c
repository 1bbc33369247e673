// flags: -E
#define pair(a, b) a b // note: macro 'pair' is defined here
#define join(a, b) a##b // note: expanded from macro 'join'
pair(1) // error: takes 2 arguments, but 1 was given
join(+, -) // error: pasting '+' and '-' does not give a valid token
#define old_user forbidden
#pragma GCC poison forbidden
old_user
forbidden // error: attempt to use poisoned 'forbidden'
#error it  went wrong // error: #error it went wrong
#warning take care // warning: #warning take care
#line x // error: 'x' is not a valid line number
#include // error: expected "FILENAME" or <FILENAME>
#embed __FILE__ unknown(1) // error: unknown embed parameter 'unknown'
pair(1, // error: unterminated argument list
