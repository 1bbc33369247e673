// Reads the IR's text form exactly as it is written: nothing is folded.
#include <ctype.h>

#include "ir/edit.h"
#include "ir/scanner.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

enum { MOST_SLOTS = 1 << 20 };

// An operand as written. Names may be used before they are defined, so they are looked up at the function's end.
typedef struct {
    Value user;
    uint32_t index;
    Name *name; // Null if `value` is known.
    Value value;
    Block predecessor; // Of a phi's operand.
    uint32_t line;
} Operand;

typedef struct {
    IrScanner scanner;
    IrModule *module;
    Arena *arena;
    IrFunction *function;
    Map values, blocks; // By name.
    VEC(Operand) operands;
} Parser;

static IrSymbol *parse_symbol_name(Parser *parser) {
    ir_scan_expect(&parser->scanner, "@");
    return ir_symbol(parser->module, ir_scan_name(&parser->scanner), IR_OBJECT);
}

// size: "size" number "align" number
static void parse_size(IrScanner *scanner, uint64_t *size, uint32_t *alignment) {
    if (!ir_scan_accept(scanner, "size"))
        return;
    *size = (uint64_t)ir_scan_number(scanner);
    ir_scan_expect(scanner, "align");
    *alignment = (uint32_t)ir_scan_number(scanner);
}

// params: "(" [ ("..." | type words [size]) {"," ...} ] ")"
static IrSignature parse_params(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    VEC(IrParam) params = {0};
    IrSignature signature = {0};
    ir_scan_expect(scanner, "(");
    for (; !ir_scan_accept(scanner, ")"); ir_scan_accept(scanner, ",")) {
        if (ir_scan_accept(scanner, "...")) {
            signature.is_variadic = true;
            continue;
        }
        IrParam param = {.type = ir_scan_type(scanner)};
        uint32_t alignment = 1;
        param.flags = (uint8_t)ir_scan_words(scanner, ir_param_words);
        parse_size(scanner, &param.size, &alignment);
        param.alignment_log2 = (uint8_t)floor_log2(alignment | 1);
        VEC_PUSH(parser->arena, params, param);
        signature.fixed_count += !signature.is_variadic;
    }
    signature.params = params.items;
    signature.param_count = params.count;
    return signature;
}

// signature: params params ["convention" number]
static uint32_t parse_signature(Parser *parser) {
    IrSignature signature = parse_params(parser);
    IrSignature results = parse_params(parser);
    if (results.param_count > IR_MAX_RESULTS)
        ir_scan_fail(&parser->scanner, "fewer results");
    for (; signature.result_count < results.param_count; signature.result_count++)
        signature.results[signature.result_count] = results.params[signature.result_count];
    if (ir_scan_accept(&parser->scanner, "convention"))
        signature.convention = (uint8_t)ir_scan_number(&parser->scanner);
    return ir_intern_signature(parser->module, &signature);
}

// asm: string words { ("output" | "input") ["address"] type string [string] } { "clobber" string } ["labels" n n]
static uint32_t parse_asm(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    IrAsm *statement = NEW(parser->arena, IrAsm);
    statement->text = ir_scan_string(scanner, NULL);
    uint32_t words = ir_scan_words(scanner, ir_asm_words);
    statement->is_basic = words & ASM_WORD_BASIC;
    statement->is_volatile = words & ASM_WORD_VOLATILE;
    statement->clobbers_memory = words & ASM_WORD_MEMORY;
    VEC(IrAsmOperand) operands = {0};
    for (;;) {
        IrAsmOperand operand = {.is_output = ir_scan_accept(scanner, "output")};
        if (!operand.is_output && !ir_scan_accept(scanner, "input"))
            break;
        operand.is_address = ir_scan_accept(scanner, "address");
        operand.type = ir_scan_type(scanner);
        operand.constraint = ir_scan_string(scanner, NULL);
        operand.register_name = ir_scan_peek(scanner) == '"' ? ir_scan_string(scanner, NULL) : NULL;
        VEC_PUSH(parser->arena, operands, operand);
    }
    statement->operands = operands.items;
    statement->operand_count = operands.count;
    while (ir_scan_accept(scanner, "clobber"))
        VEC_PUSH(parser->arena, statement->clobbers, ir_scan_string(scanner, NULL));
    if (ir_scan_accept(scanner, "labels")) {
        statement->first_label = (uint32_t)ir_scan_number(scanner);
        statement->label_count = (uint32_t)ir_scan_number(scanner);
    }
    VEC_PUSH(&parser->function->arena, parser->function->asms, statement);
    return parser->function->asms.count - 1;
}

// cases: { "case" low high successor }
static uint32_t parse_cases(Parser *parser) {
    IrFunction *function = parser->function;
    IrCaseVec cases = {0};
    while (ir_scan_accept(&parser->scanner, "case")) {
        IrCase each = {.low = ir_scan_number(&parser->scanner)};
        each.high = ir_scan_number(&parser->scanner);
        each.successor = (uint32_t)ir_scan_number(&parser->scanner);
        VEC_PUSH(&function->arena, cases, each);
    }
    VEC_PUSH(&function->arena, function->switches, cases);
    return function->switches.count - 1;
}

// The first block to be named is the entry.
static Block block_named(Parser *parser, Name *name) {
    MapValue *known = map_slot(parser->arena, &parser->blocks, pointer_key(name));
    if (!known->number)
        known->number = parser->blocks.count == 1 ? ENTRY_BLOCK : ir_add_block(parser->function);
    return (Block)known->number;
}

// floating: "@" name [offset] | "$" number [offset] | type ":" ("undef" | number)
static Value parse_floating(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    if (ir_scan_peek(scanner) == '@') {
        const IrSymbol *symbol = parse_symbol_name(parser);
        return ir_global(parser->function, symbol, ir_scan_offset(scanner));
    }
    if (ir_scan_accept(scanner, "$")) {
        uint64_t slot = (uint64_t)ir_scan_number(scanner);
        if (slot >= parser->function->slots.count)
            ir_scan_fail(scanner, "a declared slot");
        return ir_slot_address(parser->function, (uint32_t)slot, ir_scan_offset(scanner));
    }
    IrType type = ir_scan_type(scanner);
    ir_scan_expect(scanner, ":");
    if (ir_scan_accept(scanner, "undef") || !ir_type_size(type))
        return ir_undef(parser->function, type);
    return ir_const(parser->function, type, ir_scan_wide(scanner));
}

// operands: [block] ("%" name | floating) {"," ...}
static uint32_t parse_operands(Parser *parser, IrOp op) {
    IrScanner *scanner = &parser->scanner;
    uint32_t count = 0;
    if (!ir_ops[op].operand_count || ir_scan_peek(scanner) == '\n' || strncmp(scanner->next, "as ", 3) == 0)
        return 0;
    do {
        Operand operand = {.index = count++, .line = scanner->line};
        if (op == IR_PHI)
            operand.predecessor = block_named(parser, ir_scan_name(scanner));
        if (ir_scan_accept(scanner, "%"))
            operand.name = ir_scan_name(scanner);
        else
            operand.value = parse_floating(parser);
        VEC_PUSH(parser->arena, parser->operands, operand);
    } while (ir_scan_accept(scanner, ","));
    return count;
}

// successors: "to" block [number "%"] {"," ...}
static void parse_successors(Parser *parser, Block block) {
    IrScanner *scanner = &parser->scanner;
    IrFunction *function = parser->function;
    for (const char *lead = "to"; ir_scan_accept(scanner, lead); lead = ",") {
        Block target = block_named(parser, ir_scan_name(scanner));
        IrEdgeVec *successors = &ir_block(function, block)->successors;
        IrEdgeVec *predecessors = &ir_block(function, target)->predecessors;
        // Not ir_add_edge: the phis already have all their operands.
        VEC_PUSH(&function->arena, *predecessors, (IrEdge){block, successors->count, 0});
        VEC_PUSH(&function->arena, *successors, (IrEdge){target, predecessors->count - 1, 1});
        if (isdigit((unsigned char)ir_scan_peek(scanner))) {
            VEC_LAST(*successors).probability = (float)ir_scan_number(scanner) / 100;
            ir_scan_expect(scanner, "%");
        }
    }
}

static void parse_immediates(Parser *parser, IrInstr *instr) {
    IrScanner *scanner = &parser->scanner;
    if (ir_op_is(instr->op, OP_HAS_OFFSET) && ir_scan_accept(scanner, "offset"))
        instr->offset = (int32_t)ir_scan_number(scanner);
    if (instr->op == IR_CALL || instr->op == IR_ASM) {
        ir_scan_expect(scanner, "as");
        instr->aux = instr->op == IR_CALL ? parse_signature(parser) : parse_asm(parser);
    } else if (instr->op == IR_SWITCH || instr->op == IR_TABLE_JUMP) {
        instr->aux = parse_cases(parser);
    } else if (ir_op_is(instr->op, OP_HAS_AUX) && ir_scan_accept(scanner, "#")) {
        instr->aux = (uint32_t)ir_scan_number(scanner);
    }
}

static IrOp op_named(const Name *name) {
    for (IrOp op = IR_PARAM; op < IR_OP_COUNT; op++)
        if (strcmp(ir_ops[op].name, name->text) == 0)
            return op;
    return IR_NOP;
}

// instruction: ["%" name "="] operation [type] words operands immediates [successors]
static void parse_instr(Parser *parser, Block block, Name *result, IrOp op) {
    IrScanner *scanner = &parser->scanner;
    if (op == IR_NOP || !block)
        ir_scan_fail(scanner, block ? "an operation" : "a block");
    IrInstr instr = {.op = op, .type = result ? ir_scan_type(scanner) : IR_VOID};
    instr.flags = (uint16_t)ir_scan_words(scanner, ir_flag_words(op));
    instr.aux = ir_aux_words(op) ? ir_scan_words(scanner, ir_aux_words(op)) : 0;
    uint32_t count = parse_operands(parser, op);
    if (ir_ops[op].operand_count == OP_LIST) {
        instr.list = memset(ir_new_list(parser->function, count), 0, count * sizeof(Value));
        instr.count = count;
    } else if (count != ir_ops[op].operand_count) {
        ir_scan_fail(scanner, "another number of operands");
    }
    parse_immediates(parser, &instr);
    Value value = ir_insert(parser->function, &instr, block, NO_VALUE, NO_LOCATION);
    for (uint32_t i = parser->operands.count - count; i < parser->operands.count; i++)
        parser->operands.items[i].user = value;
    if (result)
        map_slot(parser->arena, &parser->values, pointer_key(result))->number = value;
    parse_successors(parser, block);
}

// slot: "$" number size words
static void parse_slot(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    uint64_t index = (uint64_t)ir_scan_number(scanner);
    if (index < parser->function->slots.count || index > MOST_SLOTS)
        ir_scan_fail(scanner, "slots in ascending order");
    while (parser->function->slots.count < index)
        ir_add_slot(parser->function, (IrSlot){.alignment = 1, .is_unused = true});
    IrSlot slot = {.alignment = 1};
    parse_size(scanner, &slot.size, &slot.alignment);
    uint32_t words = ir_scan_words(scanner, ir_slot_words);
    slot.is_pinned = words & SLOT_WORD_PINNED;
    slot.has_array = words & SLOT_WORD_ARRAY;
    slot.has_char_array = words & SLOT_WORD_CHAR_ARRAY;
    ir_add_slot(parser->function, slot);
}

// block: name ":" ["pinned"] ["label" symbol]
static Block parse_block_head(Parser *parser, Name *name) {
    IrFunction *function = parser->function;
    Block block = block_named(parser, name);
    ir_block(function, block)->is_pinned = ir_scan_accept(&parser->scanner, "pinned");
    if (ir_scan_accept(&parser->scanner, "label")) {
        IrSymbol *label = ir_block(function, block)->label = parse_symbol_name(parser);
        label->kind = IR_LABEL;
        label->linkage = IR_PRIVATE;
        label->function = function;
        ir_define(parser->module, label);
        VEC_PUSH(&function->arena, function->labels, label);
    }
    return block;
}

// A phi's operand goes to the first edge from its block that has none yet.
static void link_operand(Parser *parser, const Operand *operand) {
    IrInstr *user = ir_instr(parser->function, operand->user);
    uint32_t index = operand->index;
    parser->scanner.line = operand->line;
    if (user->op == IR_PHI) {
        const IrEdgeVec *edges = &ir_block(parser->function, user->block)->predecessors;
        for (index = 0; index < MIN(user->count, edges->count); index++)
            if (edges->items[index].block == operand->predecessor && !user->list[index])
                break;
        if (user->count != edges->count || index == edges->count)
            ir_scan_fail(&parser->scanner, "an operand for each predecessor");
    }
    Value value = operand->name ? (Value)map_get(&parser->values, pointer_key(operand->name)).number : operand->value;
    if (!value)
        ir_scan_fail(&parser->scanner, "a value that is defined");
    ir_operands(user)[index] = value;
}

static void reject_function(const void *client, const char *fault) {
    const IrScanner *scanner = client;
    fatal_error(scanner->context, NO_LOCATION, "%s:%u: the function that ends here is not valid: %s", scanner->path,
                scanner->line, fault);
}

// body: "{" { slot | block | instruction } "}"
static void parse_body(Parser *parser, IrSymbol *symbol) {
    IrScanner *scanner = &parser->scanner;
    parser->function = ir_function_new(parser->module, symbol, parse_signature(parser));
    parser->values = parser->blocks = (Map){0};
    parser->operands.count = 0;
    Block block = NO_BLOCK;
    ir_scan_expect(scanner, "{");
    for (ir_scan_blank_lines(scanner); !ir_scan_accept(scanner, "}"); ir_scan_blank_lines(scanner)) {
        Name *result = ir_scan_accept(scanner, "%") ? ir_scan_name(scanner) : NULL;
        if (result)
            ir_scan_expect(scanner, "=");
        Name *name = ir_scan_accept(scanner, "$") ? NULL : ir_scan_name(scanner);
        if (!name)
            parse_slot(parser);
        else if (ir_scan_accept(scanner, ":"))
            block = parse_block_head(parser, name);
        else
            parse_instr(parser, block, result, op_named(name));
        ir_scan_expect(scanner, "\n");
    }
    uint32_t line = scanner->line;
    VEC_EACH (const Operand, operand, parser->operands)
        link_operand(parser, operand);
    scanner->line = line;
    ir_verify_input(parser->function, reject_function, &parser->scanner);
}

// data: "{" { offset ":" (string | "size" number symbol [offset] ["minus" symbol]) } "}"
static void parse_data(Parser *parser, IrData *data) {
    IrScanner *scanner = &parser->scanner;
    for (ir_scan_blank_lines(scanner); !ir_scan_accept(scanner, "}"); ir_scan_blank_lines(scanner)) {
        uint64_t offset = (uint64_t)ir_scan_number(scanner);
        ir_scan_expect(scanner, ":");
        if (ir_scan_accept(scanner, "size")) {
            IrRelocation relocation = {.offset = offset, .size = (uint8_t)ir_scan_number(scanner)};
            relocation.symbol = parse_symbol_name(parser);
            relocation.addend = ir_scan_offset(scanner);
            relocation.minus = ir_scan_accept(scanner, "minus") ? parse_symbol_name(parser) : NULL;
            VEC_PUSH(parser->arena, data->relocations, relocation);
        } else {
            IrChunk chunk = {.offset = offset};
            chunk.bytes = (uint8_t *)ir_scan_string(scanner, &chunk.size);
            VEC_PUSH(parser->arena, data->chunks, chunk);
        }
    }
}

// symbol: ("function" | "object") "@" name words [size] ["section" string] ["alias" symbol | signature body | data]
static void parse_symbol(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    bool is_function = ir_scan_accept(scanner, "function");
    if (!is_function)
        ir_scan_expect(scanner, "object");
    IrSymbol *symbol = parse_symbol_name(parser);
    if (symbol->is_defined)
        ir_scan_fail(scanner, "a name that is not yet defined");
    symbol->kind = is_function ? IR_FUNCTION : IR_OBJECT;
    ir_set_symbol_bits(symbol, ir_scan_words(scanner, ir_symbol_words));
    symbol->traits = (IrTraits)ir_scan_words(scanner, ir_trait_words);
    parse_size(scanner, &symbol->size, &symbol->alignment);
    symbol->section = ir_scan_accept(scanner, "section") ? ir_scan_string(scanner, NULL) : NULL;
    if (ir_scan_accept(scanner, "alias")) {
        symbol->alias = parse_symbol_name(parser);
        symbol->alias->is_aliased = true;
        ir_define(parser->module, symbol);
    } else if (is_function && ir_scan_peek(scanner) == '(') {
        parse_body(parser, symbol);
    } else if (!is_function && ir_scan_accept(scanner, "{")) {
        parse_data(parser, &symbol->data);
        ir_define(parser->module, symbol);
    }
}

// item: "asm" string | ("constructor" | "destructor") priority "@" name | symbol
static void parse_item(Parser *parser) {
    IrScanner *scanner = &parser->scanner;
    IrStartup startup = {.is_destructor = ir_scan_accept(scanner, "destructor")};
    if (startup.is_destructor || ir_scan_accept(scanner, "constructor")) {
        startup.priority = (uint32_t)ir_scan_number(scanner);
        startup.function = parse_symbol_name(parser);
        VEC_PUSH(parser->arena, parser->module->startups, startup);
    } else if (ir_scan_accept(scanner, "asm")) {
        VEC_PUSH(parser->arena, parser->module->assembly, ir_scan_string(scanner, NULL));
    } else {
        parse_symbol(parser);
    }
}

void ir_parse_module(IrModule *module, const char *path, const char *text) {
    Parser parser = {.scanner = {module->context, path, text, 1}, .module = module, .arena = module->arena};
    for (ir_scan_blank_lines(&parser.scanner); ir_scan_peek(&parser.scanner); ir_scan_blank_lines(&parser.scanner))
        parse_item(&parser);
}
