// Makes vector instructions from a narrowed lane graph, or only counts what they would cost.
//
// A node whose lanes fill several registers has one *part* for each. A part is made when it is first asked for, so
// one part of a result is finished before the next is begun, which keeps few registers busy.
#pragma once

#include "opt/vectorize/graph.h"

// A place for instructions, and the cost of those put there.
typedef struct {
    IrBuilder builder;
    unsigned cost;
} Site;

typedef struct Emitter Emitter;

// Lanes of a node that has no operands and is no constant: one part, or of a plain load fewer. Of a uniform node, one.
typedef Value EmitLeaf(Emitter *emitter, Node *leaf, unsigned first, unsigned count);

struct Emitter {
    Graph *graph;
    unsigned lanes;
    bool is_trial; // Nothing is made, and a Value is only its type.
    EmitLeaf *emit_leaf;
    Site body, setup; // What is the same in all lanes goes to `setup`.
    Site *site;
    uint32_t emission;
};

// The flag of a load of which any run of lanes is loaded at no more cost than a part.
enum { NODE_PLAIN_LOAD = 1 };

// Without `body`, it is a trial.
void start_emitter(Emitter *emitter, Graph *graph, unsigned lanes, EmitLeaf *emit_leaf, const IrBuilder *body,
                   const IrBuilder *setup);

static inline unsigned lanes_in_part(const Emitter *emitter, IrType element) {
    return MIN(emitter->lanes & -emitter->lanes, emitter->graph->register_size / ir_type_size(element));
}

static inline IrType part_type(const Emitter *emitter, IrType element) {
    return ir_vector_type(element, lanes_in_part(emitter, element));
}

static inline IrType emitted_type(const Emitter *emitter, Value value) {
    return emitter->is_trial ? (IrType)value : ir_type_of(emitter->graph->function, value);
}

// The part that begins with this lane.
Value emit_part(Emitter *emitter, Node *node, unsigned first);
// For a leaf that comes about along with another.
void set_part(Emitter *emitter, Node *node, unsigned first, Value value);
// A uniform node as a scalar, made at `setup`.
Value emit_scalar(Emitter *emitter, Node *node);

// Any pure instruction, at the site in hand.
Value emit_instr(Emitter *emitter, IrInstr instr);
Value emit_binary(Emitter *emitter, IrOp op, Value a, Value b);
Value emit_extract(Emitter *emitter, Value vector, unsigned first, unsigned count);
// A result as long as each operand.
Value emit_shuffle(Emitter *emitter, Value a, Value b, const uint8_t *indices);
// From a scalar for each lane, which may be a pointer.
Value emit_vector_of(Emitter *emitter, IrType type, const Value *scalars);
Value emit_load(Emitter *emitter, IrType type, Value address, int64_t offset, AliasTag tag);
void emit_store(Emitter *emitter, Value address, int64_t offset, Value value, AliasTag tag);
