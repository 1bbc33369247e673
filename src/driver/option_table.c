#include "driver/option_table.h"

#include "driver/option_actions.h"
#include "target/target.h"

#define FIELD(member) .field = offsetof(Command, member)
#define CALL(syntax, action) .form = FORM_##syntax, .apply = action
#define SET(member, value) CALL(FLAG, set_constant), FIELD(member), .constant = value
#define SWITCH(member) SET(member, true)
#define CLEAR(member) CALL(FLAG, clear_flag), FIELD(member)
#define CHOICE(member, list) CALL(JOINED, set_choice), FIELD(member), .choices = list
#define NUMBER(member) CALL(JOINED, set_number), FIELD(member)
#define STRING(syntax, member) CALL(syntax, set_string), FIELD(member)
#define LIST(syntax, member) CALL(syntax, append_string), FIELD(member)
#define STOP_AFTER(last) CALL(FLAG, raise_to_constant), FIELD(stage), .constant = last
#define ASK(syntax, question) CALL(syntax, set_query), .constant = question
#define ONLY(list) CALL(JOINED, check_choice), .choices = list
#define IGNORED(syntax) CALL(syntax, ignore_option)
#define REFUSED(syntax) CALL(syntax, refuse_option)
#define X86 .processor = "x86_64|i686"
#define AARCH64 .processor = "aarch64"
#define HEADING(title) \
    { "", .help = title }

// Of the rows that fit a word, the one with the longest name counts.
// clang-format off
const OptionRow OPTION_TABLE[] = {
    HEADING("What to make"),
    {"-E", STOP_AFTER(STAGE_PREPROCESS), .help = "Preprocess only"},
    {"-fsyntax-only", STOP_AFTER(STAGE_CHECK), .help = "Check the source and write nothing"},
    {"-S", STOP_AFTER(STAGE_COMPILE), .help = "Write assembly"},
    {"-c", STOP_AFTER(STAGE_ASSEMBLE), .help = "Write an object file"},
    {"-o FILE", STRING(ARGUMENT, output), .help = "Name the output; - is standard output"},
    {"--output=", STRING(JOINED, output)},
    {"-x LANGUAGE", CALL(ARGUMENT, set_choice), FIELD(language), .help = "The language of the inputs that follow",
     .choices = "none|c|c-header|cpp-output|assembler|assembler-with-cpp|ir"},
    {"-save-temps", SWITCH(save_temporaries), .help = "Keep the .i, .s and .o files"},
    {"-save-temps=", CALL(JOINED, set_constant), FIELD(save_temporaries), .constant = true},
    {"-v", SWITCH(verbose), .help = "Show the search paths and the commands that run"},
    {"--verbose", SWITCH(verbose)},
    {"-###", SWITCH(dry_run), .help = "Show the commands and run nothing"},
    {"-pipe", IGNORED(FLAG)},

    HEADING("Preprocessor"),
    {"-D NAME[=BODY]", CALL(ARGUMENT, add_macro), .help = "Define a macro"},
    {"-U NAME", CALL(ARGUMENT, add_macro), .constant = true, .help = "Undefine a macro"},
    {"-I FOLDER", LIST(ARGUMENT, includes.user), .help = "Search it for headers"},
    {"-I-", REFUSED(FLAG)},
    {"-iquote FOLDER", LIST(ARGUMENT, includes.quote), .help = "Search it for \"headers\" alone"},
    {"-isystem FOLDER", LIST(ARGUMENT, includes.system), .help = "Search it for system headers"},
    {"-idirafter FOLDER", LIST(ARGUMENT, includes.after), .help = "Search it last"},
    {"-nostdinc", SWITCH(includes.no_standard), .help = "Leave out the standard folders"},
    {"-include FILE", LIST(ARGUMENT, options.preprocess.included_files), .help = "Include it first"},
    {"-imacros FILE", LIST(ARGUMENT, options.preprocess.macro_files), .help = "Take its macros alone"},
    {"-undef", CLEAR(options.preprocess.predefined_macros), .help = "Predefine only the standard's macros"},
    {"-P", CLEAR(options.preprocess.line_markers), .help = "Write no line markers"},
    {"-C", SWITCH(options.preprocess.keep_comments), .help = "Keep comments"},
    {"-CC", SWITCH(options.preprocess.keep_comments)},
    {"-dM", SET(options.preprocess.macro_dump, MACRO_DUMP_ONLY), .help = "Write the macros instead of the text"},
    {"-dD", SET(options.preprocess.macro_dump, MACRO_DUMP_IN_PLACE), .help = "Keep #define lines in the text"},
    {"-H", SWITCH(options.preprocess.list_headers), .help = "List the headers as they are read"},
    {"-trigraphs", SWITCH(options.preprocess.trigraphs)},
    {"-fpreprocessed", SWITCH(options.preprocess.preprocessed)},
    {"-finput-charset=", ONLY("UTF-8|utf-8|UTF8|utf8")},
    {"-fexec-charset=", ONLY("UTF-8|utf-8|UTF8|utf8")},
    {"-M", CALL(FLAG, request_dependencies), .constant = DEPENDENCIES_ONLY, .help = "Write a make rule instead"},
    {"-MM", CALL(FLAG, request_dependencies), .constant = DEPENDENCIES_ONLY | DEPENDENCIES_OF_USER,
     .help = "The same, without system headers"},
    {"-MD", CALL(FLAG, request_dependencies), .help = "Write a make rule as well, to a .d file"},
    {"-MMD", CALL(FLAG, request_dependencies), .constant = DEPENDENCIES_OF_USER,
     .help = "The same, without system headers"},
    {"-MF FILE", STRING(ARGUMENT, dependencies.file), .help = "Write the rule there"},
    {"-MT TARGET", LIST(ARGUMENT, dependencies.targets), .help = "The rule's target"},
    {"-MQ TARGET", CALL(ARGUMENT, add_quoted_target), .help = "The same, quoted for make"},
    {"-MP", SWITCH(dependencies.phony_targets), .help = "Add an empty rule for each header"},
    {"-MG", SWITCH(options.preprocess.missing_headers_are_generated), .help = "List missing headers, with -M"},
    {"-ffile-prefix-map= OLD=NEW", CALL(JOINED, add_prefix_map), .constant = MAP_MACROS | MAP_DEBUG,
     .help = "Rewrite paths in __FILE__ and debug information"},
    {"-fmacro-prefix-map=", CALL(JOINED, add_prefix_map), .constant = MAP_MACROS},
    {"-fdebug-prefix-map=", CALL(JOINED, add_prefix_map), .constant = MAP_DEBUG},

    HEADING("Language"),
    {"-std= STANDARD", CALL(JOINED, set_standard), .sets_defaults = true,
     .help = "c89, c99, c11, c17, c23, or gnu89 to gnu23; gnu17 by default"},
    {"-ansi", CALL(FLAG, set_standard), .sets_defaults = true},
    {"-ffreestanding", CALL(FLAG, set_hosted), .help = "Assume no C library"},
    {"-fhosted", CALL(FLAG, set_hosted), .constant = true},
    {"-fbuiltin", SWITCH(options.builtins), .help = "Know the C library's functions (default)"},
    {"-fno-builtin- NAME", LIST(JOINED, options.disabled_builtins), .help = "Do not know this one"},
    {"-fasm", SWITCH(options.asm_keywords)},
    {"-fgnu89-inline", SWITCH(options.gnu89_inline), .help = "Give inline its meaning in GNU C89"},
    {"-funsigned-char", CALL(FLAG, set_char_signedness), .help = "Make plain char unsigned"},
    {"-fsigned-char", CALL(FLAG, set_char_signedness), .constant = true},
    {"-fsigned-bitfields", SWITCH(options.signed_bitfields)},
    {"-funsigned-bitfields", CLEAR(options.signed_bitfields)},
    {"-fshort-enums", SWITCH(options.short_enums), .help = "Make each enum as small as it can be"},
    {"-fshort-wchar", SWITCH(options.short_wchar)},
    {"-fpack-struct", SET(options.pack_struct, 1)},
    {"-fpack-struct=", CALL(JOINED, set_pack_struct), .choices = "1|2|4|8|16"},
    {"-fms-extensions", SWITCH(options.ms_extensions)},
    {"-fdollars-in-identifiers", SWITCH(options.dollars_in_identifiers)},
    {"-fwrapv", SWITCH(options.code.wrapv), .help = "Signed arithmetic wraps"},
    {"-fwrapv-pointer", SWITCH(options.code.wrapv_pointer)},
    {"-fstrict-overflow", CALL(FLAG, set_strict_overflow), .help = "Assume that integers and pointers never wrap"},
    {"-fstrict-aliasing", SWITCH(options.code.strict_aliasing), .help = "Rely on C's aliasing rules (from -O2)"},
    {"-fdelete-null-pointer-checks", SWITCH(options.code.delete_null_pointer_checks),
     .help = "Assume that nothing lives at address zero (default)"},
    {"-fexceptions", SWITCH(options.exceptions), .help = "Run cleanups during unwinding"},
    {"-pthread", SWITCH(options.pthread), .help = "Compile and link for POSIX threads"},

    HEADING("Warnings"),
    {"-W NAME", CALL(JOINED, add_warning), .help = "-Wall, -Wextra, -Werror[=NAME], -Wno-NAME; see --help=warnings"},
    {"-w", SWITCH(options.no_warnings), .help = "Give no warnings"},
    {"-pedantic", CALL(FLAG, add_pedantic), .help = "Warn of what the standard forbids"},
    {"-pedantic-errors", CALL(FLAG, add_pedantic), .constant = true, .help = "Make those warnings errors"},
    {"-fmax-errors= N", NUMBER(options.max_errors), .help = "Stop after N errors"},
    {"-Wfatal-errors", CALL(FLAG, stop_at_first_error)},
    {"-fdiagnostics-color= WHEN", CHOICE(color, "auto|never|always"), .help = "auto, never or always"},
    {"-fdiagnostics-color", SET(color, COLOR_ALWAYS)},
    {"-fno-diagnostics-color", SET(color, COLOR_NEVER)},
    {"-fdiagnostics-show-caret", SWITCH(options.show_caret)},
    {"-fdiagnostics-plain-output", CLEAR(options.show_caret)},
    {"-fdiagnostics-format=", ONLY("text")},

    HEADING("Optimization"),
    {"-O LEVEL", CALL(JOINED, set_level), .sets_defaults = true, .help = "0, 1, 2, 3, s (size), g (debugging) or fast"},
    {"-finline", SWITCH(options.code.inline_functions)},
    {"-foptimize-sibling-calls", SWITCH(options.code.sibling_calls)},
    {"-fjump-tables", SWITCH(options.code.jump_tables)},
    {"-funroll-loops", SWITCH(options.code.unroll_loops), .help = "Unroll more eagerly"},
    {"-flto", CALL(FLAG, set_lto), .help = "Optimize across files, when linking"},
    {"-flto= JOBS", CALL(JOINED, set_lto), .help = "The same, on that many cores; auto is all"},
    {"-ffat-lto-objects", SWITCH(options.fat_lto_objects), .help = "Put machine code beside the IR"},
    {"-flto-partition=", CHOICE(link.partitioning, "balanced|1to1|one|none|max")},
    {"-fuse-linker-plugin", CLEAR(link.no_plugin)},
    {"-ffast-math", CALL(FLAG, set_fast_math), .help = "Relax IEEE floating point"},
    {"-funsafe-math-optimizations", CALL(FLAG, set_unsafe_math)},
    {"-fmath-errno", SWITCH(options.code.math_errno)},
    {"-ftrapping-math", SWITCH(options.code.trapping_math)},
    {"-frounding-math", SWITCH(options.code.rounding_math), .help = "The program changes the rounding mode"},
    {"-fsignaling-nans", SWITCH(options.code.signaling_nans)},
    {"-fsigned-zeros", SWITCH(options.code.signed_zeros)},
    {"-ffinite-math-only", SWITCH(options.code.finite_math)},
    {"-fassociative-math", SWITCH(options.code.associative_math)},
    {"-freciprocal-math", SWITCH(options.code.reciprocal_math)},
    {"-fcx-limited-range", SWITCH(options.code.limited_complex_range)},
    {"-fexcess-precision=", ONLY("fast|standard")}, // No target's arithmetic has any.
    {"-ffp-contract= HOW", CHOICE(options.code.contraction, "off|on|fast"),
     .help = "fast lets a * b + c round only once (default in GNU C); off and on do not"},
    {"--param", IGNORED(SEPARATE)},
    {"--param=", IGNORED(JOINED)},

    HEADING("Code generation"),
    {"-g LEVEL", CALL(JOINED, set_debug_level), .help = "Write debug information; -g0 for none"},
    {"-ggdb", CALL(JOINED, set_debug_level)},
    {"-gdwarf", CALL(FLAG, set_debug_level)},
    {"-gdwarf-", CALL(JOINED, set_dwarf_version), .choices = "2|3|4|5"},
    {"-gsplit-dwarf", REFUSED(FLAG)},
    {"-fPIC", CALL(FLAG, set_pic), .constant = 2, .help = "Code for a shared library"},
    {"-fpic", CALL(FLAG, set_pic), .constant = 1},
    {"-fPIE", CALL(FLAG, set_pie), .constant = 2, .help = "Code for a position-independent executable (default)"},
    {"-fpie", CALL(FLAG, set_pie), .constant = 1},
    {"-fplt", SWITCH(options.plt), .help = "Call other modules through the PLT (default)"},
    {"-fsemantic-interposition", SWITCH(options.semantic_interposition),
     .help = "Under -fPIC, exported definitions may be replaced (default)"},
    {"-fvisibility= KIND", CHOICE(options.visibility, "default|internal|hidden|protected"),
     .help = "default, internal, hidden or protected"},
    {"-ftls-model= MODEL", CHOICE(options.tls_model, "global-dynamic|local-dynamic|initial-exec|local-exec"),
     .help = "global-dynamic, local-dynamic, initial-exec or local-exec"},
    {"-fcommon", SWITCH(options.common), .help = "Let tentative definitions merge across files"},
    {"-ffunction-sections", SWITCH(options.function_sections), .help = "Give each function a section"},
    {"-fdata-sections", SWITCH(options.data_sections), .help = "Give each object a section"},
    {"-fzero-initialized-in-bss", SWITCH(options.zero_initialized_in_bss)},
    {"-fkeep-static-functions", SWITCH(options.keep_unused_functions)},
    {"-fkeep-inline-functions", SWITCH(options.keep_unused_functions)},
    {"-fomit-frame-pointer", SWITCH(options.code.omit_frame_pointer), .help = "Free the frame pointer (from -O1)"},
    {"-fasynchronous-unwind-tables", SWITCH(options.unwind_tables), .help = "Write .eh_frame (default)"},
    {"-funwind-tables", SWITCH(options.unwind_tables)},
    {"-fno-unwind-tables", IGNORED(FLAG)}, // The asynchronous ones stay.
    {"-fident", SWITCH(options.ident)},

    HEADING("Target"),
    {"--target= TRIPLE", IGNORED(JOINED), .help = "The system to compile for"}, // Read before the other options.
    {"-mtune=", IGNORED(JOINED)},
    {"-mgeneral-regs-only", SWITCH(options.code.general_regs_only), .help = "Use no floating-point or vector registers"},
    {"-momit-leaf-frame-pointer", IGNORED(FLAG)},
    {"-mcmodel=", ONLY("small")},

    {"-march= NAME", X86, CALL(JOINED, set_processor), .sets_defaults = true,
     .help = "x86-64, x86-64-v2, x86-64-v3, native, or a processor such as haswell or znver3"},
    {"-m SET", X86, CALL(JOINED, switch_instruction_set),
     .help = "Use sse3, ssse3, sse4.1, sse4.2, avx, avx2, fma, bmi, bmi2, popcnt, aes...; -mno-SET to do without"},
    {"-mred-zone", X86, SWITCH(options.code.red_zone), .help = "Use the 128 bytes below the stack pointer (default)"},
    {"-mno-80387", X86, REFUSED(FLAG)},
    {"-mfpmath=", X86, ONLY("sse")},
    {"-masm=", X86, ONLY("att")},
    {"-mabi=", X86, ONLY("sysv")},
    {"-mtls-dialect=", X86, ONLY("gnu")},
    {"-m32", X86, IGNORED(FLAG), .help = "Compile for i686-linux-gnu; -m64 for x86_64-linux-gnu"}, // See choose_target.
    {"-m64", X86, IGNORED(FLAG)},
    {"-m80387", X86, IGNORED(FLAG)},
    {"-mfxsr", X86, IGNORED(FLAG)},
    {"-mmmx", X86, IGNORED(FLAG)}, // Its intrinsics work in SSE registers.
    {"-mhard-float", X86, IGNORED(FLAG)},
    {"-mieee-fp", X86, IGNORED(FLAG)},

    {"-march= NAME[+EXTENSION]", AARCH64, CALL(JOINED, set_arm_architecture), .help = "armv8-a or later",
     .choices = "native|armv8-a|armv8.1-a|armv8.2-a|armv8.3-a|armv8.4-a|armv8.5-a|armv8.6-a|armv8.7-a|armv8.8-a|armv9-a"},
    {"-mcpu= NAME", AARCH64, CALL(JOINED, set_arm_cpu), .help = "The processor, for inline assembly"},
    {"-mlittle-endian", AARCH64, IGNORED(FLAG)},
    {"-moutline-atomics", AARCH64, IGNORED(FLAG)},
    {"-mfix-cortex-a53-843419", AARCH64, IGNORED(FLAG)},
    {"-mabi=", AARCH64, ONLY("lp64")},
    {"-mtls-dialect=", AARCH64, ONLY("desc")},

    HEADING("Hardening"),
    {"-fstack-protector", SET(options.code.stack_protector, PROTECT_ARRAYS), .help = "Guard frames with char arrays"},
    {"-fstack-protector-strong", SET(options.code.stack_protector, PROTECT_STRONG),
     .help = "Guard frames with arrays or escaping addresses"},
    {"-fstack-protector-all", SET(options.code.stack_protector, PROTECT_ALL), .help = "Guard all frames"},
    {"-fstack-protector-explicit", SET(options.code.stack_protector, PROTECT_EXPLICIT)},
    {"-fstack-clash-protection", SWITCH(options.code.stack_clash_protection), .help = "Touch each new page of stack"},
    {"-fcf-protection", X86, SET(options.code.cf_protection, CF_PROTECT_FULL), .help = "Mark indirect branch targets"},
    {"-fcf-protection=", X86, CHOICE(options.code.cf_protection, "none|branch|return|full")},
    {"-fcf-protection=", AARCH64, ONLY("none")},
    {"-mbranch-protection= HOW", AARCH64, CALL(JOINED, set_branch_protection),
     .choices = "none|bti|pac-ret|standard|pac-ret+bti|bti+pac-ret", .help = "none, bti, pac-ret or standard"},
    {"-ftrivial-auto-var-init= HOW", CHOICE(options.code.auto_init, "uninitialized|zero|pattern"),
     .help = "Fill local variables: zero or pattern"},

    HEADING("Assembling and linking"),
    {"-l NAME", CALL(ARGUMENT, add_library), .help = "Link with that library"},
    {"-L FOLDER", LIST(ARGUMENT, link.folders), .help = "Search it for libraries"},
    {"-shared", SET(link.kind, LINK_SHARED), .help = "Make a shared library"},
    {"-pie", SET(link.kind, LINK_PIE)},
    {"-no-pie", SET(link.kind, LINK_FIXED_ADDRESS), .help = "Make an executable with a fixed address"},
    {"-static", SWITCH(link.is_static), .help = "Use no shared libraries"},
    {"-static-pie", SWITCH(link.is_static_pie), .help = "The same, position-independent"},
    {"-r", SWITCH(link.relocatable), .help = "Join objects into one"},
    {"-rdynamic", SWITCH(link.export_dynamic), .help = "Export the executable's symbols"},
    {"-s", SWITCH(link.strip), .help = "Leave out the symbol table"},
    {"-nostdlib", CALL(FLAG, set_no_standard_libraries), .help = "Link no start files and no default libraries"},
    {"-nostartfiles", SWITCH(link.no_start_files)},
    {"-nodefaultlibs", SWITCH(link.no_default_libraries)},
    {"-nolibc", SWITCH(link.no_libc)},
    {"-static-libgcc", SWITCH(link.static_libgcc)},
    {"-shared-libgcc", CLEAR(link.static_libgcc)},
    {"-fuse-ld= LINKER", CHOICE(link.linker, LINKER_NAMES), .help = "bfd, gold, lld or mold"},
    {"-Wl, A,B", CALL(JOINED, add_linker_words), .help = "Pass options to the linker; also -Wa, and -Wp,"},
    {"-Xlinker OPTION", CALL(SEPARATE, add_linker_word), .help = "Pass one; also -Xassembler and -Xpreprocessor"},
    {"-T", CALL(ARGUMENT, add_linker_pair)},
    {"-u", CALL(ARGUMENT, add_linker_pair)},
    {"-z", CALL(ARGUMENT, add_linker_pair)},
    {"-e", CALL(ARGUMENT, add_linker_pair)},
    {"-export-dynamic", SWITCH(link.export_dynamic)},
    {"-Wa,", CALL(JOINED, append_comma_list), FIELD(assembler_options)},
    {"-Xassembler", LIST(SEPARATE, assembler_options)},
    {"-B FOLDER", LIST(ARGUMENT, prefixes), .help = "Search it first for as, ld, start files and libraries"},
    {"--sysroot= FOLDER", STRING(JOINED, sysroot), .help = "Take the system's headers and libraries from there"},
    {"--sysroot", STRING(SEPARATE, sysroot)},

    HEADING("Looking into the compiler"),
    {"-fopt-info [-KIND][=FILE]", CALL(JOINED, request_remarks), .help = "Report decisions: optimized, missed or all"},
    {"-fverbose-asm", SWITCH(options.verbose_asm), .help = "Put source lines and names beside the instructions"},
    {"-fdump-ir= PASS", CALL(JOINED, add_dump_points), .help = "Print the IR after that pass, or after all"},
    {"-fdump-tree-cfg [=FILE]", CALL(JOINED, request_dump), FIELD(options.dump_cfg), .constant = OUTPUT_CFG_DUMP,
     .help = "Write the control-flow graph"},
    {"-fdump-rtl-expand [=FILE]", CALL(JOINED, request_dump), FIELD(options.dump_machine_ir),
     .constant = OUTPUT_MACHINE_DUMP, .help = "Write the machine IR, on virtual registers"},
    {"-fpasses= A,B", CALL(JOINED, set_pass_list), .help = "Run just these passes; with -S, write IR"},
    {"-fopt-bisect= N", NUMBER(options.bisect_limit), .help = "Stop optimizing after N transformations"},
    {"-fverify", SWITCH(options.verify), .help = "Check the IR after each pass, and the register allocation"},
    {"-ftime-report", SWITCH(options.time_report), .help = "Give each phase's time"},

    HEADING("Questions"),
    {"--help", ASK(FLAG, QUERY_HELP), .help = "This text"},
    {"--help=optimizers", ASK(FLAG, QUERY_OPTIMIZERS), .help = "The passes that the level runs; -fno-PASS stops one"},
    {"--help=warnings", ASK(FLAG, QUERY_WARNINGS), .help = "The warnings, and which of them are on"},
    {"-Q", IGNORED(FLAG)},
    {"--version", ASK(FLAG, QUERY_VERSION), .help = "hone's version"},
    {"--completion=", ASK(JOINED, QUERY_COMPLETIONS)},
    {"-dumpversion", ASK(FLAG, QUERY_GCC_MAJOR_VERSION), .help = "The version of gcc that hone stands in for"},
    {"-dumpfullversion", ASK(FLAG, QUERY_GCC_FULL_VERSION)},
    {"-dumpmachine", ASK(FLAG, QUERY_MACHINE), .help = "The target's triple"},
    {"-print-targets", ASK(FLAG, QUERY_TARGETS), .help = "The triples of all targets"},
    {"-print-multiarch", ASK(FLAG, QUERY_MACHINE)},
    {"-print-search-dirs", ASK(FLAG, QUERY_SEARCH_FOLDERS), .help = "Where programs and libraries are looked for"},
    {"-print-file-name= NAME", ASK(JOINED, QUERY_FILE), .help = "The path of a library or start file"},
    {"-print-prog-name= NAME", ASK(JOINED, QUERY_PROGRAM), .help = "The path of a program"},
    {"-print-libgcc-file-name", ASK(FLAG, QUERY_LIBGCC)},
    {"-print-sysroot", ASK(FLAG, QUERY_SYSROOT)},
    {"-print-multi-lib", ASK(FLAG, QUERY_MULTILIB)},
    {"-print-multi-directory", ASK(FLAG, QUERY_MULTILIB_FOLDER)},
    {"-print-multi-os-directory", ASK(FLAG, QUERY_MULTILIB_OS_FOLDER)},

    // Projects in both languages pass these to both compilers.
    {"-std=c++", CALL(JOINED, warn_of_foreign_option)},
    {"-std=gnu++", CALL(JOINED, warn_of_foreign_option)},
    {"-fpermissive", CALL(FLAG, warn_of_foreign_option)},
    {"-frtti", CALL(FLAG, warn_of_foreign_option)},
    {"-fthreadsafe-statics", CALL(FLAG, warn_of_foreign_option)},
    {"-fvisibility-inlines-hidden", CALL(FLAG, warn_of_foreign_option)},

    // What gcc does and hone does not. Passing over these would mislead a configure script.
    {"-fsanitize", REFUSED(JOINED)},
    {"-fanalyzer", REFUSED(FLAG)},
    {"-fopenmp", REFUSED(JOINED)},
    {"-fopenmp-simd", IGNORED(FLAG)}, // Its pragmas only give leave to vectorize.
    {"-fopenacc", REFUSED(JOINED)},
    {"-coverage", REFUSED(FLAG)},
    {"-ftest-coverage", REFUSED(FLAG)},
    {"-fprofile-", REFUSED(JOINED)},
    {"-finstrument-functions", REFUSED(JOINED)},
    {"-p", REFUSED(FLAG)},
    {"-pg", REFUSED(FLAG)},
    {"-ftrapv", REFUSED(FLAG)},
    {"-fnon-call-exceptions", REFUSED(FLAG)},
    {"-fsplit-stack", REFUSED(FLAG)},
    {"-fstack-check", REFUSED(JOINED)},
    {"-fstack-usage", REFUSED(FLAG)},
    {"-fzero-call-used-regs=", ONLY("skip")},
    {"-fpatchable-function-entry=", ONLY("0")},
    {"-ffixed-", REFUSED(JOINED)},
    {"-fsingle-precision-constant", REFUSED(FLAG)},
    {"-fleading-underscore", REFUSED(FLAG)},
    {"-fplan9-extensions", REFUSED(FLAG)},
    {"-fno-toplevel-reorder", REFUSED(FLAG)},
    {"-fplugin", REFUSED(JOINED)},
    {"-traditional", REFUSED(JOINED)},
    {"-specs", REFUSED(JOINED)},
    {"-m", REFUSED(JOINED)}, // Instruction sets and ABIs that hone lacks; turning one off is fine.
    {0},
};

// A name that ends in * stands for all that start so. The negative of each is a hint too.
static const char *const TUNING_HINTS[] = {
    "-faggressive-loop-optimizations", "-falign-*", "-fallocation-dce", "-fallow-store-data-races", "-fauto-inc-dec",
    "-fbit-tests", "-fbranch-count-reg", "-fcaller-saves", "-fcanonical-system-headers", "-fchecking*",
    "-fcode-hoisting", "-fcombine-stack-adjustments", "-fcompare-elim", "-fconserve-stack", "-fcprop-registers",
    "-fcrossjumping", "-fcse-*", "-fdce", "-fdebug-types-section", "-fdefer-pop", "-fdevirtualize*", "-fdiagnostics-*",
    "-fdse", "-fdwarf2-cfi-asm", "-fearly-inlining", "-feliminate-unused-debug-*", "-fexpensive-optimizations",
    "-fextended-identifiers", "-ffinite-loops", "-ffloat-store", "-fforce-addr",
    "-fforward-propagate", "-ffp-int-builtin-inexact", "-ffunction-cse", "-fgcse*", "-fgnu-unique", "-fgraphite*",
    "-fguess-branch-probability", "-fhoist-adjacent-loads", "-fif-conversion*", "-findirect-inlining", "-finline-*",
    "-fipa-*", "-fira-*", "-fisolate-erroneous-paths-*", "-fivopts", "-fkeep-static-consts", "-flifetime-dse*",
    "-flimit-function-alignment", "-flive-range-shrinkage", "-floop-*", "-flra-remat", "-flto-*", "-fmerge-*",
    "-fmessage-length=*", "-fmodulo-sched*", "-fmove-loop-*", "-foptimize-*", "-fpartial-inlining", "-fpch-*",
    "-fpeel-loops", "-fpeephole*", "-fpredictive-commoning", "-fprefetch-loop-arrays", "-fprintf-return-value",
    "-frandom-seed*", "-frecord-gcc-switches", "-free", "-fregmove", "-frename-registers", "-freorder-*", "-frerun-*",
    "-freschedule-modulo-scheduled-loops", "-fsched*", "-fsection-anchors", "-fsel-sched-*", "-fselective-scheduling*",
    "-fshow-column", "-fshrink-wrap*", "-fsimd-cost-model=*", "-fsplit-ivs-in-unroller", "-fsplit-loops",
    "-fsplit-paths", "-fsplit-wide-types*", "-fssa-*", "-fstack-reuse=*", "-fstdarg-opt", "-fstore-merging",
    "-fstrength-reduce", "-fstrict-enums", "-fstrict-volatile-bitfields", "-ftabstop=*", "-fthread-jumps",
    "-ftoplevel-reorder", "-ftracer", "-ftrack-macro-expansion*", "-ftree-*", "-funit-at-a-time", "-funroll-*",
    "-funsafe-loop-optimizations", "-funswitch-loops", "-fvar-tracking*",
    "-fvariable-expansion-in-unroller", "-fvect-cost-model*", "-fversion-loops-for-strides", "-fvpt", "-fweb",
    "-fwhole-program", "-fworking-directory",
    "-gcolumn-info", "-gdwarf32", "-ggnu-pubnames", "-ginline-points", "-gpubnames", "-grecord-gcc-switches",
    "-gstatement-frontiers", "-gstrict-dwarf", "-gvariable-location-views", "-gz*",
    "-maccumulate-outgoing-args", "-malign-stringops", "-mbranch-cost=*", "-mcld", "-minline-*", "-mprefer-*",
    "-mpush-args", "-mstringop-strategy=*", "-mvzeroupper",
};
// clang-format on

static bool starts_with_any(const char *text, const char *words) {
    size_t length = strcspn(words, "|");
    return strncmp(text, words, length) == 0 || (words[length] && starts_with_any(text, words + length + 1));
}

bool row_applies(const Command *command, const OptionRow *row) {
    return row->apply && (!row->processor || starts_with_any(command->target->triple, row->processor));
}

bool is_tuning_hint(const char *word) {
    const char *rest = strncmp(word + 2, "no-", 3) == 0 ? word + 5 : word + 2;
    for (size_t i = 0; i < COUNT_OF(TUNING_HINTS); i++) {
        const char *hint = TUNING_HINTS[i];
        size_t length = strcspn(hint + 2, "*");
        if (hint[1] == word[1] && strncmp(hint + 2, rest, length) == 0 && (hint[2 + length] == '*' || !rest[length]))
            return true;
    }
    return false;
}
