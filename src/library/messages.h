// The messages of a call of the library, kept until it is about to return.
#pragma once

#include "support/context.h"

typedef struct Message Message;

// Zeroed, it is empty.
typedef struct {
    Message *first, *last;
    bool has_lost_some; // There was no memory for them.
} Messages;

// A WriteOutput whose client is a Messages. It takes no memory from a context, so it can tell that there is none.
void keep_message(void *client, OutputKind kind, const char *text, size_t size);
// Empties the list. `deliver` may be null. Returns false if messages were lost.
bool deliver_messages(Messages *messages, void (*deliver)(void *client, const char *text), void *client);
