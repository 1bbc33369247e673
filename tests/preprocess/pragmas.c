// Pragmas that the preprocessor carries out vanish; the others are kept, each on its own line.
#define value 1
#pragma push_macro("value")
#undef value
#define value 2
value
#pragma pop_macro("value")
value
#define run(x) _Pragma(#x)
#define twice(x) x x
before run(pack(push, 1)) twice(run(unknown "text")) after
#pragma GCC diagnostic push
#pragma weak value
