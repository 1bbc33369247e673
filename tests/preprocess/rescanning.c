// A macro is not expanded inside its own expansion, and its name stays unexpandable afterwards.
#define self self + 1
#define ping pong ping
#define pong ping pong
#define id(x) x
#define twice(x) x x
#define opener id(
#define later(x) x now
#define now(x) later(x)
#define empty
#define defer(f) f empty
#define not_called(x) [x]
self; id(self); id(id(self)); ping; twice(pong);
opener 3);
later(1)(2)(3);
defer(not_called)(4); id(defer(not_called)(5));
not_called + not_called
  (6) id(not_called)(7);
id(id)(8);
#define unfinished id(unfinished
unfinished);
#define apply(f, x) f(x)
apply(twice, apply(id, 9));
