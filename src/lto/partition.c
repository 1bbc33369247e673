// Functions are cut into runs in the order in which they would be emitted, which keeps most callees with their callers,
// where the register allocator knows what they clobber. Data goes with its first user.
#include "lto/partition.h"

#include "codegen/call_order.h"
#include "codegen/codegen.h"
#include "opt/references.h"
#include "support/names.h"

typedef struct {
    IrModule *module;
    Arena arena;
    Partition partition;
    IrSymbolVec references;
    uint32_t fingerprint;
} Divider;

static uint32_t weight_of(const IrSymbol *symbol) {
    return symbol->function->instr_count - symbol->function->deleted_count;
}

static void divide_functions(Divider *divider, const IrSymbolVec *order, uint32_t part_size, uint32_t most_parts) {
    uint64_t total = 0;
    VEC_EACH (IrSymbol *const, each, *order)
        total += weight_of(*each);
    uint64_t share = total / MAX(MIN(total / part_size, most_parts), 1) + 1;
    uint64_t done = 0;
    uint64_t next_cut = share;
    divider->partition.count = 1;
    VEC_EACH (IrSymbol *const, each, *order) {
        if (done >= next_cut) {
            divider->partition.count++;
            next_cut = done - done % share + share;
        }
        done += weight_of(*each);
        divider->partition.owners[(*each)->index] = divider->partition.count;
        VEC_EACH (IrSymbol *const, label, (*each)->function->labels)
            divider->partition.owners[(*label)->index] = divider->partition.count;
    }
}

static const IrSymbol *final_target(const IrSymbol *symbol) {
    while (symbol->alias)
        symbol = symbol->alias;
    return symbol;
}

// The distance between two labels is known only where they are. What is in a named section stays in the order of its
// source.
static void place_bound_objects(Divider *divider) {
    uint32_t *owners = divider->partition.owners;
    VEC_EACH (IrSymbol *const, each, divider->module->definitions) {
        const IrSymbol *object = *each;
        if (object->kind != IR_OBJECT || object->alias || !object->is_live)
            continue;
        if (object->section)
            owners[object->index] = 1;
        VEC_EACH (const IrRelocation, relocation, object->data.relocations)
            if (relocation->symbol->kind == IR_LABEL)
                owners[object->index] = owners[relocation->symbol->index];
    }
}

// An alias lies where its target does.
static uint32_t claim(Divider *divider, const IrSymbol *symbol, uint32_t owner) {
    uint32_t *owners = divider->partition.owners;
    uint32_t *known = &owners[final_target(symbol)->index];
    *known = *known ? *known : owner;
    return owners[symbol->index] = *known;
}

// Other parts cannot name a local symbol. Nor should they name a global one that is known to be near, as they would
// not know that.
static void export_symbol(Divider *divider, const IrSymbol *symbol) {
    IrSymbol **export = &divider->partition.exports[symbol->index];
    bool is_near = symbol->linkage == IR_EXTERNAL && ir_binds_locally(divider->module, symbol);
    if (*export || !(is_near || symbol->linkage == IR_INTERNAL || symbol->linkage == IR_PRIVATE))
        return;
    const char *name = symbol->name->text + (symbol->linkage == IR_PRIVATE ? strlen(".L") : 0);
    const char *text =
        arena_format(&divider->arena, "%.*s.lto.%08x", (int)strcspn(name, "@"), name, divider->fingerprint);
    Name *own = intern_string(divider->module->context, text);
    *export = own->symbol ? ir_unique_symbol(divider->module, text, symbol->kind, IR_EXTERNAL)
                          : ir_symbol(divider->module, own, symbol->kind);
    (*export)->visibility = IR_HIDDEN;
}

static void add_reference(Divider *divider, const IrSymbol *symbol, uint32_t user) {
    if (symbol->is_defined && claim(divider, symbol, user) != user)
        export_symbol(divider, symbol);
}

static void follow_references(Divider *divider, const IrSymbol *user) {
    uint32_t owner = claim(divider, user, 1);
    divider->references.count = 0;
    collect_references(user, &divider->arena, &divider->references);
    VEC_EACH (IrSymbol *const, each, divider->references)
        add_reference(divider, *each, owner);
}

// With -r the exports stay global, and must differ from those of another link.
static uint32_t fingerprint(const IrModule *module) {
    uint64_t hash = 0;
    VEC_EACH (IrSymbol *const, each, module->definitions)
        hash = hash_mix(hash_mix(hash, (*each)->name->hash), body_of(*each) ? weight_of(*each) : (*each)->size);
    return (uint32_t)(hash >> 32);
}

Partition partition_module(IrModule *module, uint32_t part_size, uint32_t most_parts) {
    Divider divider = {module, .arena.heap = module->arena->heap};
    // Each symbol may get an export, which is a symbol too.
    divider.partition.owners = NEW_ARRAY(module->arena, uint32_t, 2 * (size_t)module->symbols.count);
    divider.partition.exports = NEW_ARRAY(module->arena, IrSymbol *, 2 * (size_t)module->symbols.count);
    IrSymbolVec order = order_functions(module, &divider.arena);
    divide_functions(&divider, &order, part_size, most_parts);
    if (divider.partition.count > 1) {
        divider.fingerprint = fingerprint(module);
        choose_conventions(module);
        place_bound_objects(&divider);
        VEC_EACH (IrSymbol *const, each, order)
            follow_references(&divider, *each);
        VEC_EACH (IrSymbol *const, each, module->definitions)
            if ((*each)->is_live && !body_of(*each))
                follow_references(&divider, *each);
        VEC_EACH (const IrStartup, startup, module->startups)
            add_reference(&divider, startup->function, 1);
    }
    arena_free(&divider.arena);
    return divider.partition;
}

// The symbol keeps its own name too, for debuggers and profilers.
static void define_export(IrModule *module, IrSymbol *symbol, IrSymbol *export) {
    export->alias = symbol;
    symbol->is_aliased = true;
    export->tls_model = symbol->tls_model;
    export->is_ifunc = symbol->is_ifunc;
    export->is_live = true;
    ir_define(module, export);
}

static void make_reference(IrSymbol *symbol, const IrSymbol *export) {
    symbol->is_defined = false;
    symbol->function = NULL;
    symbol->alias = NULL;
    symbol->section = NULL;
    symbol->data = (IrData){0};
    symbol->linkage = IR_EXTERNAL;
    if (export) {
        symbol->name = export->name;
        symbol->visibility = IR_HIDDEN;
    }
}

void keep_part(IrModule *module, const Partition *partition, uint32_t part) {
    if (partition->count == 1)
        return;
    VEC_EACH (IrSymbol *const, each, module->symbols) {
        IrSymbol *symbol = *each;
        uint32_t owner = partition->owners[symbol->index];
        IrSymbol *export = partition->exports[symbol->index];
        if (owner == part + 1 && export)
            define_export(module, symbol, export);
        else if (owner && owner != part + 1)
            make_reference(symbol, export);
    }
    uint32_t kept = 0;
    VEC_EACH (IrSymbol *const, each, module->definitions)
        if ((*each)->is_defined)
            module->definitions.items[kept++] = *each;
    module->definitions.count = kept;
    // The selector makes literals, and must not be given one that another part defines.
    module->literal_by_hash = (Map){0};
    if (part > 0)
        module->startups.count = 0;
}
