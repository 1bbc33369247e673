// Expressions, and the lists that say where a variable is and which code a scope has.
#include "object/dwarf/state.h"

enum { SHORT_FORMS = 32 }; // Registers and numbers below this have operations of their own.

static void put_register(Buffer *out, unsigned short_form, unsigned long_form, unsigned reg) {
    buffer_add_byte(out, (int)(reg < SHORT_FORMS ? short_form + reg : long_form));
    if (reg >= SHORT_FORMS)
        buffer_add_uleb128(out, reg);
}

static void put_constant(Buffer *out, int64_t number) {
    if (number >= 0 && number < SHORT_FORMS) {
        buffer_add_byte(out, DW_OP_lit0 + (int)number);
        return;
    }
    buffer_add_byte(out, DW_OP_consts);
    buffer_add_sleb128(out, number);
}

static void put_implicit_value(Chunk *out, const PlaceOp *op) {
    put_integer(out, DW_OP_implicit_value, 1);
    buffer_add_uleb128(&out->bytes, op->index);
    put_integer(out, (uint64_t)op->number, MIN(op->index, 8));
    if (op->index > 8)
        put_integer(out, (uint64_t)op[1].number, op->index - 8);
}

static void put_operation(DebugInfo *debug, Chunk *out, const PlaceOp *op) {
    switch (op->code) {
    case 0:
        break;
    case DW_OP_regx:
        put_register(&out->bytes, DW_OP_reg0, DW_OP_regx, op->dwarf_reg);
        break;
    case DW_OP_bregx:
        put_register(&out->bytes, DW_OP_breg0, DW_OP_bregx, op->dwarf_reg);
        buffer_add_sleb128(&out->bytes, op->number);
        break;
    case DW_OP_entry_value: // Of a general register, which always has a short form.
        put_integer(out, debug->version >= 5 ? DW_OP_entry_value : DW_OP_GNU_entry_value, 1);
        put_integer(out, 1, 1);
        put_integer(out, DW_OP_reg0 + op->dwarf_reg, 1);
        break;
    case DW_OP_consts:
        put_constant(&out->bytes, op->number);
        break;
    case DW_OP_implicit_value:
        put_implicit_value(out, op);
        break;
    default:
        put_integer(out, op->code, 1);
        if (op->code == DW_OP_addr)
            put_symbol(debug, out, FIX_ADDRESS, debug->writer->module->symbols.items[op->index], op->number);
        else if (op->code == DW_OP_fbreg)
            buffer_add_sleb128(&out->bytes, op->number);
        else if (op->code == DW_OP_piece || op->code == DW_OP_plus_uconst || op->code == DW_OP_deref_size)
            buffer_add_uleb128(&out->bytes, (uint64_t)op->number);
    }
}

void encode_place(DebugInfo *debug, const FunctionDebug *function, PlaceExpression place) {
    debug->expression.bytes.size = 0;
    debug->expression.fixes.count = 0;
    for (uint32_t i = 0; i < place.count; i++)
        put_operation(debug, &debug->expression, &function->ops.items[place.first + i]);
}

// Offsets from the function's start are much shorter than addresses, but in text nobody knows yet how long they are.
static bool uses_offsets(const DebugInfo *debug) {
    return !debug->writer->as_text;
}

static void begin_list(DebugInfo *debug, Chunk *chunk, unsigned base_address) {
    if (!uses_offsets(debug))
        return;
    if (debug->version >= 5)
        put_integer(chunk, base_address, 1);
    else
        put_integer(chunk, UINT64_MAX, debug->pointer_size);
    put_code_address(debug, chunk, (CodePoint){LABEL_START, 0});
}

static void put_addresses(DebugInfo *debug, Chunk *chunk, CodeRange range, unsigned start_end) {
    if (debug->version >= 5)
        put_integer(chunk, start_end, 1);
    put_code_address(debug, chunk, range.from);
    put_code_address(debug, chunk, range.to);
}

// Says whether it did. In version 4, an empty range at the function's start would end the list.
static bool put_range(DebugInfo *debug, Chunk *chunk, CodeRange range, unsigned start_end) {
    if (!uses_offsets(debug)) {
        put_addresses(debug, chunk, range, start_end);
        return true;
    }
    uint32_t from = code_point_offset(debug, range.from);
    uint32_t to = code_point_offset(debug, range.to);
    if (from == to)
        return false;
    if (debug->version >= 5) {
        put_integer(chunk, DW_LLE_offset_pair, 1); // Range lists have the same number for it.
        buffer_add_uleb128(&chunk->bytes, from);
        buffer_add_uleb128(&chunk->bytes, to);
    } else {
        put_integer(chunk, from, debug->pointer_size);
        put_integer(chunk, to, debug->pointer_size);
    }
    return true;
}

void put_absolute_range(DebugInfo *debug, Chunk *chunk, CodeRange range) {
    put_addresses(debug, chunk, range, DW_RLE_start_end);
}

void end_list(DebugInfo *debug, Chunk *chunk) {
    buffer_add_repeated(&chunk->bytes, 0, debug->version >= 5 ? 1 : 2 * debug->pointer_size);
}

void add_places(Die *die, const FunctionDebug *function, const VariablePlaces *places) {
    DebugInfo *debug = die->debug;
    Chunk *list = &debug->locations;
    if (!places->ranges.count)
        return;
    if (places->is_everywhere) {
        encode_place(debug, function, places->ranges.items[0].place);
        add_expression(die, DW_AT_location);
        return;
    }
    put_section_offset(debug, add_attribute(die, DW_AT_location, DW_FORM_sec_offset), locations_section(debug),
                       list->bytes.size);
    begin_list(debug, list, DW_LLE_base_address);
    VEC_EACH (const PlaceRange, range, places->ranges) {
        if (!put_range(debug, list, range->code, DW_LLE_start_end))
            continue;
        encode_place(debug, function, range->place);
        if (debug->version >= 5)
            buffer_add_uleb128(&list->bytes, debug->expression.bytes.size);
        else
            put_integer(list, debug->expression.bytes.size, 2);
        put_chunk(debug, list, &debug->expression);
    }
    end_list(debug, list);
}

void add_code_ranges(Die *die, const CodeRange *ranges, uint32_t count) {
    DebugInfo *debug = die->debug;
    if (count == 1) {
        put_code_address(debug, add_attribute(die, DW_AT_low_pc, DW_FORM_addr), ranges->from);
        put_code_length(debug, add_attribute(die, DW_AT_high_pc, DW_FORM_data4), *ranges, 4);
        return;
    }
    put_section_offset(debug, add_attribute(die, DW_AT_ranges, DW_FORM_sec_offset), ranges_section(debug),
                       debug->ranges.bytes.size);
    begin_list(debug, &debug->ranges, DW_RLE_base_address);
    for (uint32_t i = 0; i < count; i++)
        put_range(debug, &debug->ranges, ranges[i], DW_RLE_start_end);
    end_list(debug, &debug->ranges);
}
