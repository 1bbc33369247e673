// Reading and writing the command's files.
#pragma once

#include "support/buffer.h"
#include "support/context.h"

// Appends the file, or standard input for "-". On failure, errno tells why.
bool read_whole_file(const char *path, Buffer *contents);
// On failure, errno tells why.
bool write_all(int descriptor, const char *bytes, size_t size);

// Writes the file, or standard output for "-". A file is left whole or not at all. Reports a failure.
bool write_whole_file(Context *context, const char *path, const Buffer *contents);
// A new empty file that is removed when the command ends.
const char *make_temporary_file(Context *context, const char *suffix);

bool is_same_file(const char *first, const char *second);
bool file_exists(const char *path);
