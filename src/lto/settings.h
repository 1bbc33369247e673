// The options that hold for a whole object rather than for a function. The link has one value of each for all of its
// units, and takes the one that is right for every unit.
#pragma once

#include "lto/stream.h"

// The reader fills in only what is stored.
void transfer_settings(Stream *stream, Options *options);
// Adds a unit's settings to the link's.
void merge_settings(Context *context, const Options *unit, const char *file, bool is_first);
