/* Packs, updates, compares and unpacks headers made of bit-fields. */
#include "driver.h"

typedef struct {
    unsigned version : 4, length : 4, service : 6, congestion : 2, size : 16;
    unsigned is_urgent : 1, is_final : 1, is_reply : 1;
    int offset : 13;
    unsigned hops : 8;
    uint64_t address : 44, kind : 5, age : 15;
} Header;

enum { N = 2048 };
static Header headers[N];

__attribute__((noinline)) static void fill(Header *header, uint32_t bits) {
    header->version = 4;
    header->length = 5;
    header->service = bits;
    header->congestion = 0;
    header->size = bits >> 6;
    header->is_urgent = bits >> 3;
    header->is_final = 1;
    header->is_reply = 0;
    header->offset = (int)(bits % 4000) - 2000;
    header->hops = 64;
    header->address = (uint64_t)bits * 40503;
    header->kind = bits >> 9;
    header->age = 0;
}

__attribute__((noinline)) static void forward(Header *header, int count) {
    for (; count--; header++) {
        header->hops--;
        header->age += header->kind;
        header->is_reply ^= header->is_urgent;
        header->congestion |= header->size > 60000;
        header->offset = -header->offset;
    }
}

__attribute__((noinline)) static uint32_t tally(const Header *header, int count) {
    uint32_t sum = 0;
    for (; count--; header++)
        if (header->version == 4 && header->length == 5 && header->is_final)
            sum += header->offset + header->service + (uint32_t)(header->address >> 20) + header->age;
    return sum;
}

int main(void) {
    for (int round = 0; round < 15000; round++) {
        for (int i = 0; i < N; i++)
            fill(&headers[i], next_random());
        forward(headers, N);
        forward(headers, N);
        mix(tally(headers, N));
    }
    return report();
}
