// target: aarch64
#include <arm_acle.h>
#include <arm_neon.h>

uint32_t without(uint32_t sum) {
    return __crc32b(sum, 1); // error: needs the instruction set 'crc'
}

__attribute__((target("+crypto"))) uint8x16_t with(uint8x16_t block) {
    return vaesmcq_u8(block);
}
