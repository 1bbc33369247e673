// __LINE__, __FILE__, __COUNTER__ and #line.
#define here __LINE__
#define id(x) x
here id(
    __LINE__) __COUNTER__ id(__COUNTER__) __INCLUDE_LEVEL__
#line 100 "other/na\\me.c"
here __FILE__ __FILE_NAME__
#define seven 7
#line seven
__LINE__
# 40 "marker.c"
__LINE__ __FILE__
id(a
#ifdef seven
b
#else
c
#endif
)
