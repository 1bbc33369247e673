/* For assembly files under -fcf-protection: _CET_ENDBR marks a target of indirect branches, and including this header
   adds the note by which the linker learns that the file is protected. */
#ifndef _CET_H_INCLUDED
#define _CET_H_INCLUDED
#ifdef __ASSEMBLER__
/* clang-format off */

#if !defined __CET__ || !(__CET__ & 1)
#define _CET_ENDBR
#elif defined __x86_64__
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR endbr32
#endif

#ifdef __CET__
    .pushsection .note.gnu.property, "a"
    .balign __SIZEOF_POINTER__
    .long 4, 8 + __SIZEOF_POINTER__, 5 /* The sizes of the name and the contents; NT_GNU_PROPERTY_TYPE_0. */
    .asciz "GNU"
    .long 0xc0000002, 4, __CET__ & 3   /* GNU_PROPERTY_X86_FEATURE_1_AND, its size and its bits. */
    .balign __SIZEOF_POINTER__
    .popsection
#endif

/* clang-format on */
#endif
#endif
