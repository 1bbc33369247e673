#include "driver.h"
#include "lz4hc.h"
#include "xxhash.h"

int main(int argc, char **argv)
{
    size_t size;
    char *input = read_file(argv[1], &size), *packed = malloc(2 * size), *back = malloc(size);
    for (int round = 0; round < 120; round++) {
        int packed_size = round % 8 ? LZ4_compress_default(input, packed, size, 2 * size)
                                    : LZ4_compress_HC(input, packed, size, 2 * size, 3 + round / 8 % 8);
        for (int i = 0; i < 4; i++)
            require(LZ4_decompress_safe(packed, back, packed_size, size) == (int)size);
        require(XXH64(input, size, round) == XXH64(back, size, round));
        mix(XXH32(packed, packed_size, 0));
    }
    return report();
}
