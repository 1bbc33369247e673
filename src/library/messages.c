#include "library/messages.h"

#include <stdlib.h>

#include "support/diagnostics.h"

struct Message {
    Message *next;
    char text[];
};

void keep_message(void *client, OutputKind kind, const char *text, size_t size) {
    (void)kind;
    Messages *messages = client;
    Message *message = malloc(sizeof(Message) + size + 1);
    if (!message) {
        messages->has_lost_some = true;
        return;
    }
    message->next = NULL;
    memcpy(message->text, text, size);
    message->text[size] = '\0';
    *(messages->last ? &messages->last->next : &messages->first) = message;
    messages->last = message;
}

bool deliver_messages(Messages *messages, void (*deliver)(void *client, const char *text), void *client) {
    Messages taken = *messages;
    *messages = (Messages){0};
    while (taken.first) {
        Message *message = taken.first;
        taken.first = message->next;
        if (deliver)
            deliver(client, message->text);
        free(message);
    }
    if (taken.has_lost_some && deliver)
        deliver(client, OUT_OF_MEMORY_MESSAGE);
    return !taken.has_lost_some;
}
