// Tokens that macros bring together must not run into each other in the text.
#define id(x) x
#define minus -
id(-)- -minus id(+)+ id(a)id(b) id(1)id(e) id(1e)+ id(/)/ id(/)* id(<)< id(L)"s" id(.)5 id(x)(y) id(-)> id(&)&
