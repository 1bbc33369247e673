// Faulty definitions, and redefinitions that do and do not differ.
#define // error: no macro name given
#define 1 2 // error: macro names must be identifiers
#define defined 1 // error: cannot be the name of a macro
#define twice(a, a) a // error: duplicate macro parameter 'a'
#define open(a // error: expected ')'
#define late(..., a) // error: expected ')'
#define hash(a) #b // error: '#' is not followed by a macro parameter
#define edge(a) a ## // error: '##' cannot stand at either end
#define nested(...) __VA_OPT__(__VA_OPT__()) // error: may not be nested
#define endless(...) __VA_OPT__(a // error: unterminated '__VA_OPT__'
#define fixed(a) __VA_ARGS__ // warning: needs a '...' parameter
#define same(a)   a +  1
#define same(a) a /* only the spacing differs */ + 1
#define other 1 + 1 // note: the previous definition is here
#define other 1+1 // warning: 'other' redefined
#undef other extra // warning: extra tokens at end of #undef
#undef __FILE__ // warning: undefining '__FILE__'
#defien x // error: did you mean #define?
