// `#` and `##`, with empty operands and the spacing that `#` keeps.
#define text(...) #__VA_ARGS__
#define expanded_text(...) text(__VA_ARGS__)
#define join(a, b) a##b
#define join3(a, b, c) a ## b ## c
#define one 1
#define nothing
#define hashes # ## #
#define wide(x) L ## #x
#define spaced(a, b) [ a b][a+b][ b]
text(  a   +/**/b  "q\n" '\'' '"' \x,
   c) text() text(one) expanded_text(one nothing one);
join(one, one) join(o, ne) join(, one) join(x, ) join(, ) join(<, <=) join(1e, +) join(., 5) join(a b, c d);
join3(, , ) join3(a, , c) join3(, b, ) join3(1, 2, 3) join3(-, , >);
expanded_text(a hashes b) wide(w) expanded_text(spaced(, x)) expanded_text(spaced(x, ));
expanded_text(join(a, ) join(, b)(nothing c)) text(<: %:%:);
