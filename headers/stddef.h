/* Common definitions (C17 7.19). A C library's header asks for single ones by defining __need_NAME first. */

#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && !defined __need_wint_t && \
    !defined __need_NULL && !defined _STDDEF_H
#define _STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL

#undef offsetof
#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ >= 201112L && !defined __DEFINED_max_align_t
#define __DEFINED_max_align_t
typedef struct {
    long long __widest_integer __attribute__((__aligned__(__alignof__(long long))));
    long double __widest_floating __attribute__((__aligned__(__BIGGEST_ALIGNMENT__)));
#ifdef __i386__
    __float128 __quad; /* The size is part of the ABI. */
#endif
} max_align_t;
#endif

#if __STDC_VERSION__ >= 202311L
#define __STDC_VERSION_STDDEF_H__ 202311L
#define unreachable() __builtin_unreachable()
typedef __typeof__(nullptr) nullptr_t;
#endif
#endif

#if defined __need_size_t && !defined _SIZE_T
#define _SIZE_T
typedef __SIZE_TYPE__ size_t;
#endif

#if defined __need_ptrdiff_t && !defined _PTRDIFF_T
#define _PTRDIFF_T
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

#if defined __need_wchar_t && !defined _WCHAR_T
#define _WCHAR_T
typedef __WCHAR_TYPE__ wchar_t;
#endif

#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T
typedef __WINT_TYPE__ wint_t;
#endif

#ifdef __need_NULL
#undef NULL
#define NULL ((void *)0)
#endif

#undef __need_size_t
#undef __need_ptrdiff_t
#undef __need_wchar_t
#undef __need_wint_t
#undef __need_NULL
