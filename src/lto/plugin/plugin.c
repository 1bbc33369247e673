// The linker plugin: a shared object of its own, which relays between the linker and the hone that runs it.
// Without that hone it does nothing.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lto/container.h"
#include "lto/plugin/linker_interface.h"
#include "lto/protocol.h"

typedef struct Claim {
    void *handle;
    LinkerSymbol *symbols; // The linker keeps pointers to these and their names.
    uint64_t count;
    char witness[32];
    struct Claim *next;
} Claim;

enum { WITNESS_SYMBOLS = 2 };

// The linker's hooks take no pointer of the plugin's.
static struct {
    int channel, output;
    AddSymbols *add_symbols, *add_typed_symbols;
    GetSymbols *get_symbols, *get_included_symbols;
    AddFile *add_file;
    Message *message;
    pthread_mutex_t lock;
    Claim *claims, **end_of_claims;
    unsigned claim_count;
    bool has_compiled;
    bool is_mold; // It gives up if an object with gcc's IR is not claimed, even one that has machine code too.
} plugin = {.lock = PTHREAD_MUTEX_INITIALIZER, .end_of_claims = &plugin.claims};

static Status give_up(void) {
    plugin.message(MESSAGE_FATAL, "link-time optimization failed");
    return STATUS_ERROR;
}

// Null if it cannot.
static char *receive_bytes(uint64_t *size) {
    char *bytes = channel_receive(plugin.channel, size, sizeof *size) ? malloc(*size + 1) : NULL;
    if (bytes && channel_receive(plugin.channel, bytes, *size))
        return bytes;
    free(bytes);
    return NULL;
}

static bool receive_symbols(Claim *claim) {
    uint64_t size;
    OfferedSymbol *offered = (void *)receive_bytes(&size);
    char *name = offered ? receive_bytes(&size) : NULL;
    claim->symbols = name ? calloc(claim->count + WITNESS_SYMBOLS, sizeof(LinkerSymbol)) : NULL;
    if (!claim->symbols || !claim->count)
        free(name);
    for (uint64_t i = 0; claim->symbols && i < claim->count; i++) {
        LinkerSymbol *symbol = &claim->symbols[i];
        symbol->name = name;
        symbol->offer = (uint8_t)offered[i].offer;
        symbol->visibility = offered[i].visibility;
        symbol->size = offered[i].size;
        if (plugin.add_typed_symbols)
            symbol->type = offered[i].is_function ? SYMBOL_FUNCTION : SYMBOL_VARIABLE;
        name += strlen(name) + 1;
    }
    free(offered);
    return claim->symbols;
}

// GNU ld offers an archive's member also when it only wants a look at it, and does not say whether it took it in the
// end. So the object gets a name of its own, which it both defines and refers to: that reference stays undefined if the
// object is left out.
static void add_witness(Claim *claim) {
    snprintf(claim->witness, sizeof claim->witness, "__hone_unit_%u", plugin.claim_count++);
    LinkerSymbol witness = {.name = claim->witness, .offer = OFFER_WEAK_DEFINITION, .visibility = OFFER_HIDDEN};
    claim->symbols[claim->count++] = witness;
    witness.offer = OFFER_WEAK_REFERENCE;
    claim->symbols[claim->count++] = witness;
}

static bool offer_object(const LinkerFile *file, const char *bytes, int *is_claimed) {
    int channel = plugin.channel;
    uint64_t count;
    if (!channel_send_number(channel, REQUEST_CLAIM) || !channel_send(channel, file->name, strlen(file->name)) ||
        !channel_send(channel, bytes, (uint64_t)file->size) || !channel_receive(channel, &count, sizeof count))
        return false;
    if (count == NOT_CLAIMED)
        return true;
    Claim *claim = malloc(sizeof *claim);
    if (!claim)
        return false;
    *claim = (Claim){.handle = file->handle, .count = count};
    *plugin.end_of_claims = claim;
    plugin.end_of_claims = &claim->next;
    *is_claimed = true;
    AddSymbols *add_symbols = plugin.add_typed_symbols ? plugin.add_typed_symbols : plugin.add_symbols;
    if (!receive_symbols(claim))
        return false;
    if (!plugin.get_included_symbols)
        add_witness(claim);
    return add_symbols(file->handle, (int)claim->count, claim->symbols) == STATUS_OK;
}

// Most links have no IR, and should not pay for a message about each object.
static Status claim_file(const LinkerFile *file, int *is_claimed) {
    *is_claimed = false;
    int64_t skipped = file->offset % sysconf(_SC_PAGESIZE);
    size_t size = (size_t)(skipped + file->size);
    char *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->descriptor, (off_t)(file->offset - skipped));
    if (mapping == MAP_FAILED)
        return STATUS_OK;
    bool succeeded = true;
    Container container = open_container(mapping + skipped, (uint64_t)file->size);
    if (!plugin.has_compiled && (container.has_unit || (container.has_gcc_ir && plugin.is_mold))) {
        pthread_mutex_lock(&plugin.lock);
        succeeded = offer_object(file, mapping + skipped, is_claimed);
        pthread_mutex_unlock(&plugin.lock);
    }
    munmap(mapping, size);
    return succeeded ? STATUS_OK : give_up();
}

static Resolution resolution_of(const LinkerSymbol *symbol) {
    if (symbol->resolution == PREVAILS_FOR_IR_ONLY)
        return RESOLVED_INTERNAL;
    bool prevails = symbol->resolution == PREVAILS || symbol->resolution == PREVAILS_AND_IS_EXPORTED;
    return prevails ? RESOLVED_EXPOSED : RESOLVED_ELSEWHERE;
}

static bool report_resolutions(const Claim *claim) {
    GetSymbols *get_symbols = plugin.get_included_symbols ? plugin.get_included_symbols : plugin.get_symbols;
    Status status = get_symbols(claim->handle, (int)claim->count, claim->symbols);
    bool is_witnessed = plugin.get_included_symbols || claim->symbols[claim->count - 1].resolution != IS_UNDEFINED;
    uint64_t count = status == STATUS_OK && is_witnessed ? claim->count : 0;
    uint8_t *resolutions = status <= STATUS_NO_SYMBOLS ? malloc(count + 1) : NULL;
    for (uint64_t i = 0; resolutions && i < count; i++)
        resolutions[i] = (uint8_t)resolution_of(&claim->symbols[i]);
    bool is_sent = resolutions && channel_send_number(plugin.channel, REQUEST_RESOLVE) &&
                   channel_send(plugin.channel, resolutions, count);
    free(resolutions);
    return is_sent;
}

static Status compile_claimed_files(void) {
    plugin.has_compiled = true;
    if (!plugin.claims)
        return STATUS_OK;
    bool succeeded = true;
    for (const Claim *claim = plugin.claims; claim && succeeded; claim = claim->next)
        succeeded = report_resolutions(claim);
    succeeded = succeeded && channel_send_number(plugin.channel, REQUEST_COMPILE) &&
                channel_send_number(plugin.channel, (uint64_t)plugin.output);
    uint64_t size;
    char *paths = succeeded ? receive_bytes(&size) : NULL;
    succeeded = paths;
    for (const char *path = paths; succeeded && path < paths + size; path += strlen(path) + 1)
        succeeded = plugin.add_file(path) == STATUS_OK;
    free(paths);
    return succeeded ? STATUS_OK : give_up();
}

static void take_service(const Service *service) {
    const char *linker = "", *linker_version;
    switch (service->tag) {
    case TAG_OUTPUT:
        plugin.output = service->number;
        break;
    case TAG_SET_CLAIM_HOOK:
        service->set_claim_hook(claim_file);
        break;
    case TAG_SET_ALL_READ_HOOK:
        service->set_hook(compile_claimed_files);
        break;
    case TAG_ADD_SYMBOLS:
        plugin.add_symbols = service->add_symbols;
        break;
    case TAG_ADD_SYMBOLS_2:
        plugin.add_typed_symbols = service->add_symbols;
        break;
    case TAG_GET_SYMBOLS_2:
        plugin.get_symbols = service->get_symbols;
        break;
    case TAG_GET_SYMBOLS_3:
        plugin.get_included_symbols = service->get_symbols;
        break;
    case TAG_ADD_FILE:
        plugin.add_file = service->add_file;
        break;
    case TAG_MESSAGE:
        plugin.message = service->message;
        break;
    case TAG_AGREE_ON_LEVEL:
        service->agree_on_level("hone", "1", 0, INTERFACE_LEVEL, &linker, &linker_version);
        plugin.is_mold = strcmp(linker, "mold") == 0;
        break;
    default:
        break;
    }
}

Status onload(const Service *services) {
    const char *channel = getenv(CHANNEL_VARIABLE);
    if (!channel)
        return STATUS_OK;
    plugin.channel = (int)strtol(channel, NULL, 10);
    for (const Service *service = services; service->tag != TAG_END; service++)
        take_service(service);
    return STATUS_OK;
}
