#include "ir/scanner.h"

#include <ctype.h>

#include "support/context.h"
#include "support/diagnostics.h"
#include "support/names.h"

void ir_scan_fail(const IrScanner *scanner, const char *expected) {
    fatal_error(scanner->context, NO_LOCATION, "%s:%u: expected %s", scanner->path, scanner->line, expected);
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '.';
}

char ir_scan_peek(IrScanner *scanner) {
    scanner->next += strspn(scanner->next, " \t\r");
    if (*scanner->next == ';')
        scanner->next += strcspn(scanner->next, "\n");
    return *scanner->next;
}

bool ir_scan_accept(IrScanner *scanner, const char *text) {
    size_t length = strlen(text);
    if (ir_scan_peek(scanner) != *text || strncmp(scanner->next, text, length) != 0 ||
        (is_name_character(*text) && is_name_character(scanner->next[length])))
        return false;
    scanner->next += length;
    scanner->line += *text == '\n';
    return true;
}

void ir_scan_expect(IrScanner *scanner, const char *text) {
    if (!ir_scan_accept(scanner, text))
        ir_scan_fail(scanner,
                     *text == '\n' ? "the end of the line" : arena_format(&scanner->context->arena, "'%s'", text));
}

void ir_scan_blank_lines(IrScanner *scanner) {
    while (ir_scan_accept(scanner, "\n"))
        continue;
}

Name *ir_scan_name(IrScanner *scanner) {
    uint64_t length = 0;
    if (ir_scan_peek(scanner) == '"') {
        const char *text = ir_scan_string(scanner, &length);
        return intern(scanner->context, text, length);
    }
    while (is_name_character(scanner->next[length]))
        length++;
    if (!length)
        ir_scan_fail(scanner, "a name");
    scanner->next += length;
    return intern(scanner->context, scanner->next - length, length);
}

static unsigned digit_value(char digit) {
    return isdigit((unsigned char)digit) ? (unsigned)(digit - '0')
                                         : (unsigned)(tolower((unsigned char)digit) - 'a' + 10);
}

char *ir_scan_string(IrScanner *scanner, uint64_t *size) {
    ir_scan_expect(scanner, "\"");
    const char *end = scanner->next + strcspn(scanner->next, "\"\n");
    char *bytes = arena_zeroed(&scanner->context->arena, (size_t)(end - scanner->next) + 1);
    uint64_t count = 0;
    for (const char *at = scanner->next; at < end; at++) {
        bool is_escape = *at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        bytes[count++] = (char)(is_escape ? digit_value(at[1]) << 4 | digit_value(at[2]) : (unsigned char)*at);
        at += is_escape ? 2 : 0;
    }
    scanner->next = end;
    ir_scan_expect(scanner, "\"");
    if (size)
        *size = count;
    return bytes;
}

Wide ir_scan_wide(IrScanner *scanner) {
    bool is_negative = !ir_scan_accept(scanner, "+") && ir_scan_accept(scanner, "-");
    if (!isdigit((unsigned char)ir_scan_peek(scanner)))
        ir_scan_fail(scanner, "a number");
    unsigned base = strncmp(scanner->next, "0x", 2) == 0 ? 16 : 10;
    scanner->next += base == 16 ? 2 : 0;
    Wide number = {0, 0};
    for (; isxdigit((unsigned char)*scanner->next) && digit_value(*scanner->next) < base; scanner->next++)
        number =
            wide_add(wide_multiply(number, wide_from_unsigned(base)), wide_from_unsigned(digit_value(*scanner->next)));
    return is_negative ? wide_negate(number) : number;
}

int64_t ir_scan_number(IrScanner *scanner) {
    return (int64_t)ir_scan_wide(scanner).low;
}

int64_t ir_scan_offset(IrScanner *scanner) {
    return *scanner->next == '+' || *scanner->next == '-' ? ir_scan_number(scanner) : 0;
}

IrType ir_scan_type(IrScanner *scanner) {
    ir_scan_peek(scanner);
    for (unsigned type = 0; type < IR_SCALAR_TYPE_COUNT; type++) {
        size_t length = strlen(ir_type_names[type]);
        if (ir_scan_accept(scanner, ir_type_names[type]))
            return (IrType)type;
        if (strncmp(scanner->next, ir_type_names[type], length) == 0 && scanner->next[length] == 'x') {
            scanner->next += length + 1;
            uint64_t lanes = (uint64_t)ir_scan_number(scanner);
            if (is_power_of_two(lanes) && lanes <= IR_MOST_LANES &&
                ir_is_valid_type(ir_vector_type((IrType)type, (unsigned)lanes)))
                return ir_vector_type((IrType)type, (unsigned)lanes);
        }
    }
    ir_scan_fail(scanner, "a type");
}

uint32_t ir_scan_words(IrScanner *scanner, const IrWord *words) {
    uint32_t bits = 0;
    for (const IrWord *row = words; row->word;) {
        bool is_next = ir_scan_accept(scanner, row->word);
        bits |= is_next ? row->value : 0;
        row = is_next ? words : row + 1;
    }
    return bits;
}
