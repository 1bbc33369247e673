// target: aarch64
// These saturate a signed number to an unsigned one, and the ACLE gives them unsigned results. gcc 12's are signed.
#include <arm_neon.h>

#define GIVES(call, type) _Static_assert(_Generic(call, type: 1, default: 0), #call)
GIVES(vqshlub_n_s8(1, 1), uint8_t);
GIVES(vqshluh_n_s16(1, 1), uint16_t);
GIVES(vqshlus_n_s32(1, 1), uint32_t);
GIVES(vqshrunh_n_s16(1, 1), uint8_t);
GIVES(vqshruns_n_s32(1, 1), uint16_t);
GIVES(vqshrund_n_s64(1, 1), uint32_t);
GIVES(vqrshrunh_n_s16(1, 1), uint8_t);
GIVES(vqrshruns_n_s32(1, 1), uint16_t);
GIVES(vqrshrund_n_s64(1, 1), uint32_t);
