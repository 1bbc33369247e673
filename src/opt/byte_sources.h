// Where each byte of an integer comes from, when it is put together by shifts, masks and ors.
#pragma once

#include "opt/optimizer.h"

enum { MAX_TRACED_BYTES = 8 };

// Byte i, counted from the least significant, is byte `index[i]` of `source[i]`, or zero if that is NO_VALUE.
typedef struct {
    Value source[MAX_TRACED_BYTES];
    uint8_t index[MAX_TRACED_BYTES];
} ByteSources;

// `(ByteTracer){optimizer}` is a new one.
typedef struct {
    Optimizer *optimizer;
    Map known;
} ByteTracer;

// For a value of at most eight bytes. A byte that cannot be traced is its own source.
const ByteSources *trace_bytes(ByteTracer *tracer, Value value);

typedef enum { BYTES_SHUFFLED, BYTES_ASCENDING, BYTES_DESCENDING } ByteOrder;

// Whether each position is one more than the one before it, or one less.
ByteOrder order_of_bytes(const int64_t *positions, unsigned count);
// `count` bytes of the value from byte `first` on, as an integer of that size.
Value slice_bytes(IrBuilder *builder, Value value, unsigned first, unsigned count);
