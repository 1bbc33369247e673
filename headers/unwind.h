/* The unwinder that libgcc provides, as the Itanium C++ ABI's base level and the GNU additions to it define it. */
#ifndef _UNWIND_H
#define _UNWIND_H

#pragma GCC visibility push(default)

typedef __UINTPTR_TYPE__ _Unwind_Word;
typedef __INTPTR_TYPE__ _Unwind_Sword;
typedef __UINTPTR_TYPE__ _Unwind_Ptr;
typedef __UINTPTR_TYPE__ _Unwind_Internal_Ptr;
#ifdef __arm__
typedef char _Unwind_Exception_Class[8];
#else
typedef __UINT64_TYPE__ _Unwind_Exception_Class;
#endif
typedef unsigned long _uleb128_t;
typedef long _sleb128_t;

typedef enum {
    _URC_NO_REASON,
    _URC_FOREIGN_EXCEPTION_CAUGHT,
    _URC_FATAL_PHASE2_ERROR,
    _URC_FATAL_PHASE1_ERROR,
    _URC_NORMAL_STOP,
    _URC_END_OF_STACK,
    _URC_HANDLER_FOUND,
    _URC_INSTALL_CONTEXT,
    _URC_CONTINUE_UNWIND,
#ifdef __arm__
    _URC_FAILURE,
    _URC_OK = _URC_NO_REASON
#endif
} _Unwind_Reason_Code;

typedef int _Unwind_Action;
#define _UA_SEARCH_PHASE 1
#define _UA_CLEANUP_PHASE 2
#define _UA_HANDLER_FRAME 4
#define _UA_FORCE_UNWIND 8
#define _UA_END_OF_STACK 16

struct _Unwind_Context;
struct _Unwind_Exception;

typedef void (*_Unwind_Exception_Cleanup_Fn)(_Unwind_Reason_Code, struct _Unwind_Exception *);
typedef _Unwind_Reason_Code (*_Unwind_Trace_Fn)(struct _Unwind_Context *, void *);
typedef _Unwind_Reason_Code (*_Unwind_Stop_Fn)(int, _Unwind_Action, _Unwind_Exception_Class, struct _Unwind_Exception *,
                                               struct _Unwind_Context *, void *);
typedef _Unwind_Reason_Code (*_Unwind_Personality_Fn)(int, _Unwind_Action, _Unwind_Exception_Class,
                                                      struct _Unwind_Exception *, struct _Unwind_Context *);

struct _Unwind_Exception {
    _Unwind_Exception_Class exception_class;
    _Unwind_Exception_Cleanup_Fn exception_cleanup;
#ifdef __arm__ /* The control block of Arm's Exception Handling ABI. */
    struct {
        _Unwind_Word reserved1, reserved2, reserved3, reserved4, reserved5;
    } unwinder_cache;
    struct {
        _Unwind_Word sp, bitpattern[5];
    } barrier_cache;
    struct {
        _Unwind_Word bitpattern[4];
    } cleanup_cache;
    struct {
        _Unwind_Word fnstart, *ehtp, additional, reserved1;
    } pr_cache;
#else
    _Unwind_Word private_1, private_2;
#endif
} __attribute__((__aligned__));

/* Throwing and walking the stack. */
_Unwind_Reason_Code _Unwind_RaiseException(struct _Unwind_Exception *);
_Unwind_Reason_Code _Unwind_ForcedUnwind(struct _Unwind_Exception *, _Unwind_Stop_Fn, void *);
_Unwind_Reason_Code _Unwind_Resume_or_Rethrow(struct _Unwind_Exception *);
_Unwind_Reason_Code _Unwind_Backtrace(_Unwind_Trace_Fn, void *);
void _Unwind_Resume(struct _Unwind_Exception *);
void _Unwind_DeleteException(struct _Unwind_Exception *);

/* One frame. */
_Unwind_Word _Unwind_GetCFA(struct _Unwind_Context *);
_Unwind_Ptr _Unwind_GetRegionStart(struct _Unwind_Context *);
_Unwind_Ptr _Unwind_GetDataRelBase(struct _Unwind_Context *);
_Unwind_Ptr _Unwind_GetTextRelBase(struct _Unwind_Context *);
void *_Unwind_GetLanguageSpecificData(struct _Unwind_Context *);

#ifdef __arm__
typedef struct _Unwind_Context _Unwind_Context;
typedef struct _Unwind_Exception _Unwind_Control_Block;
typedef enum { _UVRSC_CORE, _UVRSC_VFP } _Unwind_VRS_RegClass;
typedef enum { _UVRSD_UINT32, _UVRSD_VFPX, _UVRSD_UINT64 = 3, _UVRSD_FLOAT, _UVRSD_DOUBLE } _Unwind_VRS_DataRepresentation;
typedef enum { _UVRSR_OK, _UVRSR_NOT_IMPLEMENTED, _UVRSR_FAILED } _Unwind_VRS_Result;

_Unwind_VRS_Result _Unwind_VRS_Get(_Unwind_Context *, _Unwind_VRS_RegClass, _Unwind_Word,
                                   _Unwind_VRS_DataRepresentation, void *);
_Unwind_VRS_Result _Unwind_VRS_Set(_Unwind_Context *, _Unwind_VRS_RegClass, _Unwind_Word,
                                   _Unwind_VRS_DataRepresentation, void *);

static __inline__ _Unwind_Word _Unwind_GetGR(_Unwind_Context *__frame, int __number) {
    _Unwind_Word __value;
    _Unwind_VRS_Get(__frame, _UVRSC_CORE, (_Unwind_Word)__number, _UVRSD_UINT32, &__value);
    return __value;
}

static __inline__ void _Unwind_SetGR(_Unwind_Context *__frame, int __number, _Unwind_Word __value) {
    _Unwind_VRS_Set(__frame, _UVRSC_CORE, (_Unwind_Word)__number, _UVRSD_UINT32, &__value);
}

/* The lowest bit of r15 says whether the code is Thumb. */
#define _Unwind_GetIP(frame) (_Unwind_GetGR(frame, 15) & ~(_Unwind_Word)1)
#define _Unwind_GetIPInfo(frame, is_exact) (*(is_exact) = 0, _Unwind_GetIP(frame))
#define _Unwind_SetIP(frame, address) _Unwind_SetGR(frame, 15, (address) | (_Unwind_GetGR(frame, 15) & 1))
#else
_Unwind_Word _Unwind_GetGR(struct _Unwind_Context *, int);
_Unwind_Ptr _Unwind_GetIP(struct _Unwind_Context *);
_Unwind_Ptr _Unwind_GetIPInfo(struct _Unwind_Context *, int *);
void _Unwind_SetGR(struct _Unwind_Context *, int, _Unwind_Word);
void _Unwind_SetIP(struct _Unwind_Context *, _Unwind_Ptr);
void *_Unwind_FindEnclosingFunction(void *);
#endif

#pragma GCC visibility pop

#endif
