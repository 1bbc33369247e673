// Reads source files, and brings their text into the one form that the lexer knows: no byte-order mark, no trigraphs,
// and every line ended by '\n'.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "preprocess/internal.h"

enum {
    LARGEST_FILE = FIRST_EXPANSION_LOCATION - 1,
    PIPE_READ_SIZE = 64 * 1024,
    SNIFFED_BYTES = 512,      // Enough to tell text from other things.
    MOST_STRAY_ZERO_BYTES = 8 // Among those, in text.
};

// There is room behind the text for a last newline and the padding.
static InputFile *new_file(Preprocessor *pp, const char *path, char *text, size_t size) {
    if (size > LARGEST_FILE)
        fatal_error(pp->context, NO_LOCATION, "%s: larger than the limit of %d bytes", path, LARGEST_FILE);
    InputFile *file = NEW(&pp->arena, InputFile);
    file->source = (SourceFile){.path = path, .text = text, .size = (uint32_t)size};
    return file;
}

InputFile *file_from_text(Preprocessor *pp, const char *path, const char *text, size_t size) {
    char *copy = arena_allocate(&pp->arena, size + 1 + SOURCE_PADDING);
    return new_file(pp, path, memcpy(copy, text, size), size);
}

// Returns false, with errno set, on failure. A regular file takes one call; a pipe takes as many as it needs.
static bool read_all(int descriptor, const struct stat *status, size_t most, Buffer *text) {
    bool size_is_known = S_ISREG(status->st_mode) && status->st_size > 0;
    size_t wanted = size_is_known ? (size_t)MIN((uint64_t)status->st_size, most) : PIPE_READ_SIZE;
    while (wanted && text->size < most) {
        ssize_t count = read(descriptor, buffer_reserve(text, wanted + 1 + SOURCE_PADDING), wanted);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count == 0;
        text->size += (size_t)count;
        wanted -= size_is_known ? (size_t)count : 0;
    }
    return true;
}

// It has no device, and its place in the list serves as its inode.
static InputFile *read_built_in_header(Preprocessor *pp, const char *path) {
    const BuiltInHeader *headers = pp->options->built_in_headers;
    for (const BuiltInHeader *header = headers; header->name; header++)
        if (strcmp(header->name, path + strlen(BUILT_IN_FOLDER)) == 0) {
            InputFile *file = file_from_text(pp, path, header->text, strlen(header->text));
            file->inode = (ino_t)(header - headers) + 1;
            return file;
        }
    errno = ENOENT;
    return NULL;
}

InputFile *read_file(Preprocessor *pp, const char *path, size_t byte_limit, Location location) {
    if (pp->options->built_in_headers && strncmp(path, BUILT_IN_FOLDER, strlen(BUILT_IN_FOLDER)) == 0)
        return read_built_in_header(pp, path);
    size_t most = byte_limit && byte_limit <= LARGEST_FILE ? byte_limit : LARGEST_FILE + 1;
    int descriptor = context_open_file(pp->context, path);
    struct stat status;
    Buffer text = {.heap = &pp->context->heap};
    bool succeeded = descriptor >= 0 && fstat(descriptor, &status) == 0 && read_all(descriptor, &status, most, &text);
    int error = errno;
    context_close_file(pp->context);
    if (!succeeded) {
        buffer_free(&text);
        if (error != ENOENT && error != ENOTDIR && error != EISDIR)
            fatal_error(pp->context, location, "%s: %s", path, strerror(error));
        errno = error;
        return NULL;
    }
    InputFile *file = new_file(pp, path, text.bytes, text.size);
    file->device = status.st_dev;
    file->inode = status.st_ino;
    file->modified = status.st_mtime;
    return file;
}

static void refuse_unless_text(Preprocessor *pp, const SourceFile *source, Location location) {
    const char *text = source->text;
    size_t size = MIN(source->size, SNIFFED_BYTES);
    bool has_wide_mark = size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
    if (LIKELY(!has_wide_mark && !memchr(text, 0, size)))
        return;
    size_t zeros[2] = {0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += !text[i];
    if (has_wide_mark || (MIN(zeros[0], zeros[1]) == 0 && zeros[0] + zeros[1] > size / 3))
        fatal_error(pp->context, location, "%s is in UTF-16; save it as UTF-8", source->path);
    if (zeros[0] + zeros[1] > MOST_STRAY_ZERO_BYTES)
        fatal_error(pp->context, location, "%s is a binary file, not C source", source->path);
}

// These rewrite the text from `p` on, which only shrinks, and return its new end.
static char *unify_line_ends(char *p, const char *end) {
    char *output = p;
    for (; p < end; p++)
        if (*p != '\r' || p + 1 == end || p[1] != '\n')
            *output++ = *p == '\r' ? '\n' : *p;
    return output;
}

static char *replace_trigraphs(char *p, const char *end) {
    static const char meanings[256] = {['='] = '#', ['('] = '[', ['/'] = '\\', [')'] = ']', ['\''] = '^',
                                       ['<'] = '{', ['!'] = '|', ['>'] = '}',  ['-'] = '~'};
    char *output = p;
    while (p < end) {
        char meaning = end - p >= 3 && p[0] == '?' && p[1] == '?' ? meanings[(unsigned char)p[2]] : 0;
        *output++ = meaning ? meaning : *p;
        p += meaning ? 3 : 1;
    }
    return output;
}

static char *find_two_question_marks(char *p, const char *end) {
    while ((p = memchr(p, '?', (size_t)(end - p))) && (p + 1 == end || p[1] != '?'))
        p++;
    return p;
}

void normalize_file(Preprocessor *pp, InputFile *file, Location location) {
    if (file->is_normalized)
        return;
    file->is_normalized = true;
    SourceFile *source = &file->source;
    refuse_unless_text(pp, source, location);
    char *text = (char *)source->text;
    char *end = text + source->size;
    if (source->size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    char *first = memchr(text, '\r', (size_t)(end - text));
    if (first)
        end = unify_line_ends(first, end);
    if (pp->options->trigraphs && !pp->options->preprocessed && (first = find_two_question_marks(text, end)))
        end = replace_trigraphs(first, end);
    if (end == text || end[-1] != '\n')
        *end++ = '\n';
    memset(end, 0, SOURCE_PADDING);
    source->text = text;
    source->size = (uint32_t)(end - text);
}
