// A comment may precede the guard.
#if !defined(GUARDED_H)
#define GUARDED_H
guarded
#endif
