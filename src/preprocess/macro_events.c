// Under -g3, keeps the history of macro definitions, and of the files that hold them.
#include "preprocess/internal.h"

static bool keeps_events(const Preprocessor *pp) {
    return pp->context->options.debug_level >= 3 && !pp->printer;
}

static void add_event(Preprocessor *pp, MacroEventKind kind, Location location, const char *text) {
    VEC_PUSH(&pp->context->arena, pp->macro_events, (MacroEvent){kind, location, text});
}

void note_macro_change(Preprocessor *pp, Name *name, Location location) {
    if (!keeps_events(pp))
        return;
    if (current_inclusion(pp)->region.file->is_built_in)
        location = NO_LOCATION;
    if (!name->macro || name->macro->dynamic) {
        add_event(pp, MACRO_UNDEFINED, location, name->text);
        return;
    }
    size_t skipped = strlen("#define ");
    Buffer text = {.heap = &pp->context->heap};
    write_definition(pp, name->macro, &text);
    add_event(pp, MACRO_DEFINED, location,
              arena_string(&pp->context->arena, text.bytes + skipped, text.size - skipped));
    buffer_free(&text);
}

// hone's own text counts as no file, so what it includes is included by the main one.
void note_file_change(Preprocessor *pp, const SourceRegion *region, bool is_entered) {
    if (!keeps_events(pp) || region->file->is_built_in)
        return;
    bool has_includer = region->included_at && !source_region(pp->context, region->included_at)->file->is_built_in;
    add_event(pp, is_entered ? MACRO_FILE_ENTERED : MACRO_FILE_LEFT, has_includer ? region->included_at : NO_LOCATION,
              region->path);
}

MacroEventVec preprocessor_macro_events(const Preprocessor *pp) {
    return pp->macro_events;
}
