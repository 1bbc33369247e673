#include "driver/link_time.h"

#include "driver/cleanup.h"
#include "driver/compile.h"
#include "driver/files.h"
#include "driver/parts.h"
#include "driver/reports.h"
#include "driver/words.h"
#include "lto/claim.h"
#include "lto/linker_options.h"
#include "opt/pipeline.h"
#include "support/diagnostics.h"
#include "support/timing.h"
#include "target/target.h"

typedef struct {
    const Toolchain *toolchain;
    int channel;
    Context *context;
    IrModule *module;
    VEC(Claim) claims;
    uint32_t resolved_count;
    bool is_relocatable;
    Link link;
    Buffer paths; // Of the objects for the linker to add.
} Session;

static void expect(const Session *session, bool holds) {
    if (!holds)
        fatal_error(session->context, NO_LOCATION, "the linker has broken off");
}

static uint64_t receive_number(const Session *session) {
    uint64_t number;
    expect(session, channel_receive(session->channel, &number, sizeof number));
    return number;
}

// With a zero byte behind them.
static char *receive_bytes(const Session *session, size_t *size) {
    *size = (size_t)receive_number(session);
    char *bytes = arena_allocate(&session->context->arena, *size + 1);
    expect(session, channel_receive(session->channel, bytes, *size));
    bytes[*size] = '\0';
    return bytes;
}

static void answer_claim(Session *session) {
    size_t size;
    const char *path = receive_bytes(session, &size);
    const char *bytes = receive_bytes(session, &size);
    bool prefers_machine_code = session->toolchain->command->link.prefers_machine_code;
    Claim claim;
    if (!claim_object(session->module, path, (Extent){(const uint8_t *)bytes, size}, prefers_machine_code, &claim)) {
        expect(session, channel_send_number(session->channel, NOT_CLAIMED));
        return;
    }
    VEC_PUSH(&session->context->arena, session->claims, claim);
    Offers offers = offer_symbols(session->context, &claim);
    expect(session, channel_send_number(session->channel, offers.symbols.count));
    expect(session, channel_send(session->channel, offers.symbols.items, offers.symbols.count * sizeof(OfferedSymbol)));
    expect(session, channel_send(session->channel, offers.names.bytes, offers.names.size));
    buffer_free(&offers.names);
}

static void hand_back(Session *session, Extent object) {
    Context *context = session->toolchain->command->context;
    const char *path = write_temporary_file(context, ".o", object.bytes, (size_t)object.size);
    buffer_add(&session->paths, path, strlen(path) + 1);
}

static void resolve(Session *session) {
    size_t count;
    const char *answers = receive_bytes(session, &count);
    expect(session, session->resolved_count < session->claims.count);
    const Claim *claim = &session->claims.items[session->resolved_count++];
    if (count)
        accept_claim(session->context, claim, (const uint8_t *)answers, count, &session->link);
    if (count && !claim->unit)
        hand_back(session, claim->container.file);
}

static bool compile(Session *session) {
    Context *context = session->context;
    LinkOutput output = (LinkOutput)receive_number(session);
    session->link.output = session->is_relocatable ? MAKES_RELOCATABLE : output;
    // The linker would take one part's use of a wrapped name in another for a reference to redirect.
    bool must_stay_whole = session->link.wrapped.count > 0;
    if (session->link.units.count) {
        merge_units(session->module, &session->link);
        phase_enter(context, "optimize");
        optimize_module(session->module);
        if (error_count(context) ||
            !generate_parts(session->toolchain, session->module, must_stay_whole, &session->paths))
            return false;
    }
    if (context->options.time_report)
        timing_report(context);
    expect(session, channel_send(session->channel, session->paths.bytes, session->paths.size));
    return true;
}

static void answer_requests(Session *session, uint64_t request, const StringVec *words) {
    Context *context = session->context;
    start_compilation(context);
    phase_enter(context, "read IR");
    session->paths.heap = &context->heap;
    session->module = ir_module_new(context, context->target->layout.pointer_size);
    StringVec arguments = expand_response_files(context, words->items, words->count);
    session->is_relocatable = read_linker_options(context, &arguments, &session->link);
    do {
        if (request == REQUEST_CLAIM)
            answer_claim(session);
        else if (request == REQUEST_RESOLVE)
            resolve(session);
        else if (!compile(session))
            return;
    } while (channel_receive(session->channel, &request, sizeof request));
}

static void answer_or_bail_out(Session *session, uint64_t request, const StringVec *words) {
    if (!setjmp(session->context->bail_out))
        answer_requests(session, request, words);
}

void serve_plugin(const Toolchain *toolchain, int channel, const StringVec *words, const char *output) {
    uint64_t request;
    if (!channel_receive(channel, &request, sizeof request))
        return;
    Command *command = toolchain->command;
    Options options = command->options;
    options.input_name = "<link>";
    options.debug_prefix_maps.count = 0; // The units' own have been applied.
    Reports *reports = open_reports(command, output);
    Session session = {toolchain, channel,
                       .context = begin_compilation(command->context, toolchain->target, &options, reports)};
    answer_or_bail_out(&session, request, words);
    check_reports(reports);
    end_compilation(command->context->cleanup);
}
