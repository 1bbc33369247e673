// A Brainfuck JIT on libhone: translates the program to C, compiles that in memory, and calls it.
//
//     brainfuck [--interpret | --print-c] program.b
//
// Cells have 8 bits and wrap. At the end of input, a cell stays as it is. Unbalanced brackets are an error, and so is
// moving off either end of the tape. --interpret runs the program on a plain interpreter instead, for comparison.
#define _POSIX_C_SOURCE 200809L

#include <hone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TAPE_SIZE = 1 << 20,
    // A function has about this many commands at most. Larger ones take longer to optimize; smaller ones make more
    // calls.
    FUNCTION_SIZE = 1000,
};

typedef struct {
    char *commands; // Without the comments.
    long *partners; // For each bracket, the index of the other.
    long count;
} Program;

static unsigned char tape[TAPE_SIZE];

static _Noreturn void fail(const char *message) {
    fflush(stdout);
    fprintf(stderr, "brainfuck: %s\n", message);
    exit(EXIT_FAILURE);
}

static _Noreturn void leave_tape(void) {
    fail("the program moved off the tape");
}

static void *checked(void *memory) {
    if (!memory)
        fail("out of memory");
    return memory;
}

static int read_cell(int cell) {
    fflush(stdout);
    int byte = getchar();
    return byte == EOF ? cell : byte;
}

// ---- Reading

// While a bracket is open, its partner is the open one around it.
static void match_brackets(Program *program) {
    program->partners = checked(calloc((size_t)program->count + 1, sizeof(long)));
    long open = -1;
    for (long i = 0; i < program->count; i++) {
        if (program->commands[i] == '[') {
            program->partners[i] = open;
            open = i;
        } else if (program->commands[i] == ']') {
            if (open < 0)
                fail("unbalanced brackets: ']' closes nothing");
            program->partners[i] = open;
            open = program->partners[open];
            program->partners[program->partners[i]] = i;
        }
    }
    if (open >= 0)
        fail("unbalanced brackets: '[' is never closed");
}

static Program read_program(const char *path) {
    Program program = {0};
    size_t size;
    FILE *commands = checked(open_memstream(&program.commands, &size));
    FILE *file = fopen(path, "rb");
    for (int byte; file && (byte = getc(file)) != EOF;)
        if (byte && strchr("+-<>[].,", byte))
            putc(byte, commands);
    if (!file || ferror(file) || fclose(commands) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    program.count = (long)size;
    match_brackets(&program);
    return program;
}

// ---- The plain interpreter

static void interpret(const Program *program) {
    size_t at = 0;
    for (long i = 0; i < program->count; i++) {
        switch (program->commands[i]) {
        case '+':
            tape[at]++;
            break;
        case '-':
            tape[at]--;
            break;
        case '>':
            if (++at == TAPE_SIZE)
                leave_tape();
            break;
        case '<':
            if (at-- == 0)
                leave_tape();
            break;
        case '.':
            putchar(tape[at]);
            break;
        case ',':
            tape[at] = (unsigned char)read_cell(tape[at]);
            break;
        case '[':
            i = tape[at] ? i : program->partners[i];
            break;
        default:
            i = tape[at] ? program->partners[i] : i;
        }
    }
}

// ---- Translating to C. `t` is the tape, and `p` the index of the current cell.

// A run of + - < >. Nothing can be seen until it ends, so one check of its extremes serves for all its moves.
typedef struct {
    long start, end;
    long lowest, highest, shift; // Offsets from the cell at which it starts.
    int own_change;              // To that cell.
} Run;

static Run measure_run(const Program *program, long start) {
    Run run = {.start = start, .end = start};
    for (char command; (command = program->commands[run.end]) && strchr("+-<>", command); run.end++) {
        run.shift += (command == '>') - (command == '<');
        run.lowest = run.shift < run.lowest ? run.shift : run.lowest;
        run.highest = run.shift > run.highest ? run.shift : run.highest;
        if (run.shift == 0)
            run.own_change = (run.own_change + (command == '+') - (command == '-')) & 0xff;
    }
    return run;
}

// `times` is a C expression: how often the run is done.
static void write_run(FILE *out, const Program *program, const Run *run, const char *times) {
    long width = run->highest - run->lowest;
    if (width)
        fprintf(out, "if (p + %ld >= %ldu) leave_tape();\n", run->lowest, width < TAPE_SIZE ? TAPE_SIZE - width : 0);
    long offset = 0;
    int change = 0;
    for (long i = run->start; i <= run->end; i++) {
        char command = i < run->end ? program->commands[i] : 0;
        if (command == '+' || command == '-') {
            change = (change + (command == '+' ? 1 : -1)) & 0xff;
            continue;
        }
        if (change)
            fprintf(out, "t[p + %ld] += %d * %s;\n", offset, change, times);
        change = 0;
        offset += command == '>' ? 1 : -1;
    }
    if (run->shift)
        fprintf(out, "p += %ld;\n", run->shift);
}

// A loop like [->++<] stays in place and counts its cell to zero, so it is a multiplication.
static bool write_multiplication(FILE *out, const Program *program, long open) {
    Run run = measure_run(program, open + 1);
    if (run.end != program->partners[open] || run.shift || (run.own_change != 1 && run.own_change != 0xff))
        return false;
    fprintf(out, "n = %st[p];\n%s{\n", run.own_change == 1 ? "-" : "", run.highest > run.lowest ? "if (n) " : "");
    write_run(out, program, &run, "n");
    fputs("}\n", out);
    return true;
}

// Each pending function is the commands from `start` to `end`, and is named after these.
typedef struct {
    long start, end;
} Piece;

typedef struct {
    const Program *program;
    FILE *out;
    Piece *pending;
    long pending_count;
} Translation;

static void write_call(Translation *translation, long start, long end) {
    fprintf(translation->out, "{ Piece piece_%ld_%ld; p = piece_%ld_%ld(t, p); }\n", start, end, start, end);
    translation->pending[translation->pending_count++] = (Piece){start, end};
}

// Returns where the next command is.
static long write_command(Translation *translation, long i) {
    const Program *program = translation->program;
    FILE *out = translation->out;
    switch (program->commands[i]) {
    case '.':
        fputs("putchar(t[p]);\n", out);
        return i + 1;
    case ',':
        fputs("t[p] = read_cell(t[p]);\n", out);
        return i + 1;
    case ']':
        fputs("}\n", out);
        return i + 1;
    case '[':
        if (write_multiplication(out, program, i))
            return program->partners[i] + 1;
        fputs("while (t[p]) {\n", out);
        if (program->partners[i] - i < FUNCTION_SIZE)
            return i + 1;
        write_call(translation, i + 1, program->partners[i]);
        return program->partners[i];
    default: {
        Run run = measure_run(program, i);
        write_run(out, program, &run, "1");
        return run.end;
    }
    }
}

// A piece that is too long calls its parts.
static void write_piece(Translation *translation, Piece piece) {
    const Program *program = translation->program;
    fprintf(translation->out, "__attribute__((noinline)) Index piece_%ld_%ld(Cell *t, Index p) {\nCell n;\n",
            piece.start, piece.end);
    long part = piece.start;
    for (long i = part; i < piece.end;) {
        long run_end = measure_run(program, i).end;
        i = run_end > i ? run_end : program->commands[i] == '[' ? program->partners[i] + 1 : i + 1;
        if (i - part >= FUNCTION_SIZE && i < piece.end) {
            write_call(translation, part, i);
            part = i;
        }
    }
    while (part < piece.end)
        part = write_command(translation, part);
    fputs("return p;\n}\n", translation->out);
}

static char *translate(const Program *program) {
    char *text;
    size_t size;
    Translation translation = {program, checked(open_memstream(&text, &size)),
                               checked(calloc((size_t)program->count + 1, sizeof(Piece))), 0};
    fputs("typedef unsigned char Cell;\n"
          "typedef __SIZE_TYPE__ Index;\n"
          "typedef Index Piece(Cell *, Index);\n"
          "int putchar(int), read_cell(int);\n"
          "_Noreturn void leave_tape(void);\n"
          "void run(Cell *t) {\nIndex p = 0;\n",
          translation.out);
    write_call(&translation, 0, program->count);
    fputs("}\n", translation.out);
    while (translation.pending_count)
        write_piece(&translation, translation.pending[--translation.pending_count]);
    free(translation.pending);
    return checked(fclose(translation.out) == 0 ? text : NULL);
}

// ---- Compiling and running

static void print_message(void *stream, const char *message) {
    fputs(message, stream);
}

static void compile_and_run(const char *source) {
    Hone *hone = hone_new(print_message, stderr);
    hone_add_source(hone, "program.c", source);
    hone_add_symbol(hone, "read_cell", (void *)read_cell);
    hone_add_symbol(hone, "leave_tape", (void *)leave_tape);
    hone_compile(hone);
    void (*run)(unsigned char *) = (void (*)(unsigned char *))hone_lookup(hone, "run");
    if (!run)
        fail("the program could not be compiled");
    run(tape);
    hone_free(hone);
}

int main(int argc, char **argv) {
    const char *mode = argc == 3 ? argv[1] : "";
    if (argc != 2 && strcmp(mode, "--interpret") != 0 && strcmp(mode, "--print-c") != 0)
        fail("usage: brainfuck [--interpret | --print-c] program.b");
    Program program = read_program(argv[argc - 1]);
    char *source = strcmp(mode, "--interpret") == 0 ? NULL : translate(&program);
    if (!source)
        interpret(&program);
    else if (mode[0])
        fputs(source, stdout);
    else
        compile_and_run(source);
    free(source);
    free(program.commands);
    free(program.partners);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output");
    return EXIT_SUCCESS;
}
