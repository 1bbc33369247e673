// The front end's entry point: parses and checks one translation unit, and hands its definitions to a client.
#pragma once

#include "front/tree.h"

typedef struct Parser Parser;
typedef struct Preprocessor Preprocessor;

// Nothing is handed over once an error has been reported.
typedef struct {
    void *data;
    // A function comes as soon as it ends, and its tree is released on return; its static locals come with it. An
    // inline function that need not be emitted comes at the end of the unit, and only if it was required.
    void (*define_function)(void *data, Function *function);
    // These two come at the end of the unit, in order of declaration. The objects are all those defined at file scope,
    // and compound literals with static storage.
    void (*define_object)(void *data, Decl *object);
    // A function or object with attributes->rare->alias, other than a weakref: an alias or an ifunc. The target's
    // definition has been required.
    void (*define_alias)(void *data, Decl *alias);
    void (*top_level_asm)(void *data, const char *text);
    // Only under -g: a cast names the type, or an expression one of its enumerators.
    void (*mention_type)(void *data, Type *type);
} ParserClient;

// `client` is null to check only. The parser, and all but the trees of functions, live in the context's arena.
Parser *parser_new(Context *context, Preprocessor *preprocessor, const ParserClient *client);
void parse_unit(Parser *parser);

// The client calls this when it first refers to a function, defined yet or not. If that has or gets an inline
// definition, the definition is handed over before parse_unit returns.
void require_definition(Parser *parser, Decl *function);
Types *parser_types(Parser *parser);
// For the preprocessor's __has_builtin and __has_attribute. They need no parser.
int has_builtin_query(Context *context, Name *name);
int has_attribute_query(Context *context, Name *scope, Name *name, bool standard_syntax);

// The name of the symbol for a function or an object with linkage.
const char *assembler_name(const Decl *decl);
