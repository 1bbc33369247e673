// The Handover itself; then each input, its name, and its bytes if it has any. Each piece starts at a multiple of 8.
#include "loader/handover.h"

static void write_piece(Buffer *out, const void *bytes, size_t size) {
    buffer_add(out, bytes, size);
    buffer_add_repeated(out, 0, (size_t)align_up(size, sizeof(uint64_t)) - size);
}

static const void *read_piece(const char **bytes, size_t size) {
    const char *piece = *bytes;
    *bytes += align_up(size, sizeof(uint64_t));
    return piece;
}

void write_handover(Buffer *out, const Handover *handover) {
    write_piece(out, handover, sizeof *handover);
    VEC_EACH (const LoaderInput, input, handover->inputs) {
        write_piece(out, input, sizeof *input);
        write_piece(out, input->name, strlen(input->name) + 1);
        write_piece(out, input->bytes, input->size);
    }
}

Handover read_handover(Arena *arena, const char *bytes) {
    Handover handover = *(const Handover *)read_piece(&bytes, sizeof handover);
    handover.inputs.items = NEW_ARRAY(arena, LoaderInput, handover.inputs.count);
    handover.inputs.capacity = handover.inputs.count;
    VEC_EACH (LoaderInput, input, handover.inputs) {
        *input = *(const LoaderInput *)read_piece(&bytes, sizeof *input);
        input->name = read_piece(&bytes, strlen(bytes) + 1);
        input->bytes = input->bytes ? read_piece(&bytes, input->size) : NULL;
    }
    return handover;
}
