// What hone and its linker plugin say to each other, over a socket that the linker inherits. The plugin only relays:
// every decision is hone's, in the process that has the command line.
//
//     REQUEST_CLAIM, name, object      ->  a count, or NOT_CLAIMED; that many OfferedSymbols; their names
//     REQUEST_RESOLVE, resolutions         for each claimed object in turn; none if the linker has left it out
//     REQUEST_COMPILE, a LinkOutput    ->  the paths of the objects
//
// Numbers are 64 bits. Bytes come behind their size, and a list of names is one run of bytes with a zero after each.
// hone closes the socket when it has reported an error.
#pragma once

#include <errno.h>
#include <sys/socket.h>

#include "support/base.h"

// Holds the socket's descriptor.
#define CHANNEL_VARIABLE "HONE_PLUGIN_CHANNEL"
#define PLUGIN_FILE "hone-lto.so"

enum { REQUEST_CLAIM, REQUEST_RESOLVE, REQUEST_COMPILE };
#define NOT_CLAIMED UINT64_MAX

// These three are in the order of the linker's interface.
typedef enum { MAKES_RELOCATABLE, MAKES_EXECUTABLE, MAKES_SHARED, MAKES_PIE } LinkOutput;
typedef enum { OFFER_DEFINITION, OFFER_WEAK_DEFINITION, OFFER_REFERENCE, OFFER_WEAK_REFERENCE, OFFER_COMMON } Offer;
typedef enum { OFFER_VISIBLE, OFFER_PROTECTED, OFFER_INTERNAL, OFFER_HIDDEN } OfferedVisibility;

typedef struct {
    uint64_t size;
    uint16_t offer;      // Offer
    uint16_t visibility; // OfferedVisibility
    uint32_t is_function;
} OfferedSymbol;

// What the linker has decided about a symbol, in one byte.
typedef enum {
    RESOLVED_ELSEWHERE, // It is no definition, or another one has won.
    RESOLVED_INTERNAL,  // It has won, and only stored units refer to it.
    RESOLVED_EXPOSED,   // It has won, and machine code or another program may refer to it.
} Resolution;

// Each of these says whether it could.
static inline bool channel_move(int channel, void *bytes, uint64_t size, bool sends) {
    for (uint64_t done = 0; done < size;) {
        char *rest = (char *)bytes + done;
        ssize_t count = sends ? send(channel, rest, size - done, MSG_NOSIGNAL) : recv(channel, rest, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += (uint64_t)MAX(count, 0);
    }
    return true;
}

static inline bool channel_receive(int channel, void *bytes, uint64_t size) {
    return channel_move(channel, bytes, size, false);
}

static inline bool channel_send_number(int channel, uint64_t number) {
    return channel_move(channel, &number, sizeof number, true);
}

static inline bool channel_send(int channel, const void *bytes, uint64_t size) {
    return channel_send_number(channel, size) && channel_move(channel, (void *)bytes, size, true);
}
