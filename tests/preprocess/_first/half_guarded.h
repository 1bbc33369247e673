#ifndef HALF_GUARDED_H
#define HALF_GUARDED_H
inside
#endif
outside
