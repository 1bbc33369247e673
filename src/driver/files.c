#include "driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/cleanup.h"
#include "driver/paths.h"
#include "support/diagnostics.h"

enum { READ_SIZE = 64 * 1024 };

bool read_whole_file(const char *path, Buffer *contents) {
    Context *context = contents->heap->context;
    int descriptor = is_standard_stream(path) ? STDIN_FILENO : context_open_file(context, path);
    if (descriptor < 0)
        return false;
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, buffer_reserve(contents, READ_SIZE), READ_SIZE))) > 0)
        contents->size += (size_t)count;
    context_close_file(context);
    return count == 0;
}

Buffer read_needed_file(Context *context, const char *path) {
    Buffer contents = {.heap = &context->heap};
    if (!read_whole_file(path, &contents))
        fatal_error(context, NO_LOCATION, "%s: %s", source_name(path), strerror(errno));
    buffer_string(&contents);
    return contents;
}

bool read_start_of_file(const char *path, void *bytes, size_t size) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool succeeded = read(descriptor, bytes, size) >= 0;
    close(descriptor);
    return succeeded;
}

bool write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes + done, size - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool write_and_close(int descriptor, const char *bytes, size_t size) {
    if (descriptor < 0)
        return false;
    bool written = write_all(descriptor, bytes, size);
    // A file that was reached through a symbolic link is not removed, so it is emptied.
    int cause = errno;
    if (!written && ftruncate(descriptor, 0) != 0)
        errno = cause;
    return close(descriptor) == 0 && written;
}

bool write_whole_file(Context *context, const char *path, const Buffer *contents) {
    if (is_standard_stream(path)) {
        bool written = write_all(STDOUT_FILENO, contents->bytes, contents->size);
        if (!written)
            error_at(context, NO_LOCATION, "cannot write to standard output: %s", strerror(errno));
        return written;
    }
    // A new file rather than a truncated one: other names for the old one keep their contents, and it is quicker.
    remove_if_regular(path);
    Leftover *output = remove_at_end(context, path);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool written = write_and_close(descriptor, contents->bytes, contents->size);
    if (!written)
        error_at(context, NO_LOCATION, "cannot write '%s': %s", path, strerror(errno));
    end_output(output, written);
    return written;
}

const char *make_temporary_file(Context *context, const char *suffix) {
    const char *folder = getenv("TMPDIR");
    if (!folder || access(folder, W_OK) != 0)
        folder = "/tmp";
    char *path = arena_format(&context->arena, "%s/hone-XXXXXX%s", folder, suffix);
    remove_at_end(context, path);
    int descriptor = mkostemps(path, (int)strlen(suffix), O_CLOEXEC);
    if (descriptor < 0)
        fatal_error(context, NO_LOCATION, "cannot make a temporary file in '%s': %s", folder, strerror(errno));
    close(descriptor);
    return path;
}

const char *write_temporary_file(Context *context, const char *suffix, const void *bytes, size_t size) {
    const char *path = make_temporary_file(context, suffix);
    if (!write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size))
        fatal_error(context, NO_LOCATION, "cannot write '%s': %s", path, strerror(errno));
    return path;
}

bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && S_ISREG(a.st_mode) && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool is_regular_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0;
}

bool is_other_than_folder(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = EISDIR;
    return !S_ISDIR(status.st_mode);
}
