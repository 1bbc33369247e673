// Reads the constraints of inline `asm`, as far as gcc defines them alike for all targets.
#include <stdlib.h>

#include "codegen/select_asm.h"
#include "target/target.h"

static const ConstraintLetter common_letters[] = {
    {'m', LETTER_MEMORY, 0, NO_NUMBER},  {'o', LETTER_MEMORY, 0, NO_NUMBER}, {'V', LETTER_MEMORY, 0, NO_NUMBER},
    {'i', LETTER_SYMBOL, 0, ANY_NUMBER}, {'s', LETTER_SYMBOL, 0, NO_NUMBER}, {'n', 0, 0, ANY_NUMBER},
};

static const ConstraintLetter *find_letter(const ConstraintLetter *letters, size_t count, char character) {
    for (size_t i = 0; i < count; i++)
        if (letters[i].letter == character)
            return &letters[i];
    return NULL;
}

static bool add_letter(const ConstraintSyntax *syntax, Constraint *constraint, char character) {
    const char *tested = strchr(syntax->tested_letters, character);
    if (tested) {
        constraint->tests |= 1u << (tested - syntax->tested_letters);
        return true;
    }
    const ConstraintLetter *letter = find_letter(syntax->letters, syntax->letter_count, character);
    if (!letter)
        letter = find_letter(common_letters, COUNT_OF(common_letters), character);
    if (!letter)
        return false;
    constraint->registers |= letter->registers;
    constraint->allows_symbol |= (letter->allows & LETTER_SYMBOL) != 0;
    constraint->allows_memory |= (letter->allows & LETTER_MEMORY) != 0;
    constraint->is_address |= (letter->allows & LETTER_ADDRESS) != 0;
    if (letter->least <= letter->most) {
        constraint->least = MIN(constraint->least, letter->least);
        constraint->most = MAX(constraint->most, letter->most);
    }
    return true;
}

// Returns the text behind the item, or null if that is unknown.
static const char *parse_item(const ConstraintSyntax *syntax, Constraint *constraint, const char *text) {
    if (*text >= '0' && *text <= '9') {
        char *end = NULL;
        unsigned long number = strtoul(text, &end, 10);
        constraint->tied_output = (int)MIN(number, INT16_MAX);
        return end;
    }
    if (strncmp(text, "@cc", 3) == 0) {
        constraint->flag = syntax->find_condition(text + 3);
        return constraint->flag < 0 ? NULL : "";
    }
    const char *rest = syntax->parse_special(constraint, text);
    if (rest)
        return rest;
    if (*text == '#')
        return text + strcspn(text, ",");
    if (*text == '&')
        constraint->is_early = true;
    else if (!strchr("=+%,?!*^$<> \t", *text) && !add_letter(syntax, constraint, *text))
        return NULL;
    return text + 1;
}

Constraint parse_constraint(const ConstraintSyntax *syntax, const char *text) {
    Constraint constraint = {.tied_output = -1, .stack_depth = -1, .flag = -1, .least = INT64_MAX, .most = INT64_MIN};
    while (text && *text)
        text = parse_item(syntax, &constraint, text);
    constraint.is_known = text != NULL;
    return constraint;
}

unsigned constraint_allowances(const ConstraintSyntax *syntax, const char *text) {
    Constraint constraint = parse_constraint(syntax, text);
    if (!constraint.is_known)
        return 0;
    bool allows_register =
        constraint.registers || constraint.tied_output >= 0 || constraint.stack_depth >= 0 || constraint.flag >= 0;
    bool allows_constant = constraint.allows_symbol || constraint.tests || constraint.least <= constraint.most;
    RegSet general = find_letter(syntax->letters, syntax->letter_count, 'r')->registers;
    RegSet kinds = constraint.stack_depth < 0 ? constraint.registers : 0; // The x87 converts what it holds.
    return (allows_register ? ASM_ALLOWS_REGISTER : 0) | (constraint.allows_memory ? ASM_ALLOWS_MEMORY : 0) |
           (allows_constant ? ASM_ALLOWS_CONSTANT : 0) | (kinds & general ? ASM_ALLOWS_GENERAL : 0) |
           (kinds & ~general ? ASM_ALLOWS_FLOAT : 0);
}
