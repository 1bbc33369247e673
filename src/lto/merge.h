// Makes one module of many units. The linker has said which definition of each name wins and who else refers to it;
// a winner that nobody else can see becomes `static`, and from there the optimizer's usual passes do the rest.
#pragma once

#include "lto/unit.h"

typedef struct {
    StoredUnitVec units; // In the linker's order, with their resolutions set.
    LinkOutput output;
    StringVec wrapped;  // The names given to --wrap.
    StringVec assigned; // The names that --defsym gives a value, whatever the objects define.
    Map exposed;        // Has the Names that are used from outside although the linker may not say so.
    bool allows_duplicates;
} Link;

void expose_name(Context *context, Link *link, const char *name);

// Fills the module that the units were opened with, and sets its context's options from theirs.
void merge_units(IrModule *module, const Link *link);

// Sets the resolutions as a link of these units alone would, with `main` the only symbol used from outside; if there
// is no `main`, all are.
void resolve_without_linker(IrModule *module, const StoredUnitVec *units);
