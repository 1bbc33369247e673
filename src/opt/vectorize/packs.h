// Packs: scalars of one block, side by side, read into a lane graph as far as they are computed alike.
#pragma once

#include "ir/alias.h"
#include "opt/vectorize/emit.h"

enum { MOST_PACKED = 64 };

// Where an access lies. Those with one `base` are a known distance apart.
typedef struct {
    uint64_t base;
    int64_t offset;
} Address;

// What is kept for a whole function. Each table is made when it is first needed.
typedef struct {
    Optimizer *optimizer;
    IrFunction *function;
    Block block;
    uint32_t known_values;
    uint32_t *positions; // By value, in the block in hand.
    Block numbered;
    uint32_t *use_counts;
    AliasOracle oracle;
    int64_t budget;
    Arena tree; // Holds the one that is being tried.
} Packer;

typedef struct {
    Value scalars[MOST_PACKED];
    Node *node;
} Pack;

typedef struct {
    Emitter emitter; // First, so that a leaf can get from it to the rest.
    Packer *packer;
    Graph graph;
    unsigned lanes;
    VEC(Pack *) packs;
    Map delayed;   // From each of the tree's stores to the last of its run.
    Map members;   // The scalars that a vector computes.
    Map inputs;    // Those that are put into a vector as they are.
    Map lost_uses; // By member: how many of its uses go.
} PackTree;

Address access_address(const IrFunction *function, Value access);
uint32_t position_in_block(Packer *packer, Value value);
// Whether all of these loads, or stores, may wait for the last of them, which it gives. `delayed` leads from other
// stores that will wait to the one that they wait for.
bool may_delay(Packer *packer, const Value *accesses, unsigned count, const Map *delayed, Value *last);

PackTree *new_pack_tree(Packer *packer, unsigned lanes);
Node *read_pack(PackTree *tree, const Value *scalars);
// What the scalar code saves if this instruction goes, with all that only it needs.
unsigned saving_without(PackTree *tree, Value value);
// Starts the tree's emitter before the instruction; or without one, as a trial.
void start_pack_emitter(PackTree *tree, Value before);
void move_pack_emitter(PackTree *tree, Value before);
