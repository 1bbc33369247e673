// Reading and writing the command's files.
#pragma once

#include "support/buffer.h"
#include "support/context.h"

// Appends the file, or standard input for "-". On failure, errno tells why.
bool read_whole_file(const char *path, Buffer *contents);
// The same with a zero byte behind the contents. A failure is a fatal error.
Buffer read_needed_file(Context *context, const char *path);
// Leaves the rest of `bytes` alone if the file is shorter. On failure, errno tells why.
bool read_start_of_file(const char *path, void *bytes, size_t size);
// On failure, errno tells why.
bool write_all(int descriptor, const char *bytes, size_t size);

// Writes the file, or standard output for "-". A file is left whole or not at all. Reports a failure.
bool write_whole_file(Context *context, const char *path, const Buffer *contents);
// A new empty file that is removed when the command ends.
const char *make_temporary_file(Context *context, const char *suffix);
// The same with contents. A failure is a fatal error.
const char *write_temporary_file(Context *context, const char *suffix, const void *bytes, size_t size);

bool is_same_file(const char *first, const char *second);
bool is_regular_file(const char *path);
bool file_exists(const char *path);
// Whether the path names something that could be read as a file. If not, errno tells why.
bool is_other_than_folder(const char *path);
