// The optional instruction sets of a target. Each is a bit of CodeOptions' `features`, so each function has its own.
#pragma once

#include "support/buffer.h"
#include "support/options.h"

// Row i of a table describes bit i. A row with no name ends the table.
typedef struct {
    const char *name;  // As in -mNAME and in attribute `target`.
    const char *macro; // May be null.
    uint32_t implies;  // Earlier rows that come with it.
} TargetFeature;

// The set with all that it implies.
uint32_t close_features(const TargetFeature *table, uint32_t features);
// Applies NAME or no-NAME; the second also drops what implies it. False if the table, which may be null, lacks it.
bool switch_feature(const TargetFeature *table, uint32_t *features, const char *option);
// The name of the latest feature of a set that is not empty.
const char *feature_name(const TargetFeature *table, uint32_t features);
void define_feature_macros(const TargetFeature *table, uint32_t features, Buffer *out);
