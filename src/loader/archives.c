// Reads the archives of GNU ar, thin ones too. A member is known by the offset of its header.
//
//     magic, "/" (the index of symbols), "//" (long names), members
#include <ar.h>

#include "loader/internal.h"

struct Archive {
    const char *path;
    const char *bytes;
    size_t size;
    bool is_thin; // Its members are files of their own.
    uint32_t rank;
    uint64_t index, long_names; // Members, or zero.
    Map taken;
};

typedef struct {
    const char *name; // As the header has it.
    const char *bytes;
    uint64_t size;
    uint64_t next;
    bool is_table;
} Member;

static uint64_t read_decimal(const char *field, size_t width) {
    uint64_t number = 0;
    for (size_t i = 0; i < width && field[i] >= '0' && field[i] <= '9'; i++)
        number = number * 10 + (uint64_t)(field[i] - '0');
    return number;
}

static Member member_at(Loader *loader, const Archive *archive, uint64_t offset) {
    if (offset > archive->size || archive->size - offset < sizeof(struct ar_hdr))
        refuse_damaged(loader, archive->path);
    const struct ar_hdr *header = (const struct ar_hdr *)(archive->bytes + offset);
    uint64_t start = offset + sizeof *header;
    Member member = {
        .name = header->ar_name,
        .bytes = archive->bytes + start,
        .size = read_decimal(header->ar_size, sizeof header->ar_size),
        .is_table = header->ar_name[0] == '/' && (header->ar_name[1] < '0' || header->ar_name[1] > '9'),
    };
    uint64_t stored = archive->is_thin && !member.is_table ? 0 : member.size;
    if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0 || stored > archive->size - start)
        refuse_damaged(loader, archive->path);
    member.next = align_up(start + stored, 2);
    return member;
}

Archive *read_archive(Loader *loader, const char *path) {
    Archive *archive = NEW(loader->arena, Archive);
    archive->path = path;
    archive->rank = loader->input_count;
    archive->bytes = map_file(loader, path, &archive->size);
    archive->is_thin = archive->size >= SARMAG && memcmp(archive->bytes, THIN_ARCHIVE_MAGIC, SARMAG) == 0;
    for (uint64_t offset = SARMAG; offset < archive->size;) {
        Member member = member_at(loader, archive, offset);
        if (!member.is_table)
            break;
        *(member.name[1] == '/' ? &archive->long_names : &archive->index) = offset;
        offset = member.next;
    }
    return archive;
}

uint32_t archive_rank(const Archive *archive) {
    return archive->rank;
}

// `member` is zero at first, and so is the result after the last.
static uint64_t next_member(Loader *loader, const Archive *archive, uint64_t member) {
    uint64_t offset = member ? member_at(loader, archive, member).next : SARMAG;
    while (offset < archive->size && member_at(loader, archive, offset).is_table)
        offset = member_at(loader, archive, offset).next;
    return offset < archive->size ? offset : 0;
}

static uint64_t read_big_endian(const char *bytes, unsigned size) {
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | (uint8_t)bytes[i];
    return number;
}

// The index is a count, that many offsets, and that many names.
void visit_index(Loader *loader, Archive *archive, void (*visit)(Loader *, const char *name, Archive *, uint64_t)) {
    if (!archive->index && next_member(loader, archive, 0))
        fatal_error(loader->context, NO_LOCATION, "%s: the archive has no index; run ranlib to add one", archive->path);
    if (!archive->index)
        return;
    Member index = member_at(loader, archive, archive->index);
    unsigned width = index.name[1] == 'S' ? 8 : 4; // "/SYM64/"
    uint64_t count = index.size >= width ? read_big_endian(index.bytes, width) : 0;
    if (count >= index.size / width)
        refuse_damaged(loader, archive->path);
    const char *name = index.bytes + (count + 1) * width;
    for (uint64_t i = 0; i < count; i++) {
        const char *end = memchr(name, 0, (size_t)(index.bytes + index.size - name));
        if (!end)
            refuse_damaged(loader, archive->path);
        visit(loader, name, archive, read_big_endian(index.bytes + (i + 1) * width, width));
        name = end + 1;
    }
}

// A short name ends at a slash. "/N" is an offset into the long names, which end in a slash and a newline.
static const char *member_name(Loader *loader, const Archive *archive, const Member *member) {
    enum { FIELD_WIDTH = sizeof((struct ar_hdr *)0)->ar_name };
    const char *name = member->name;
    const char *end = memchr(name, '/', FIELD_WIDTH);
    if (end != name)
        return arena_string(loader->arena, name, end ? (size_t)(end - name) : FIELD_WIDTH);
    Member names = member_at(loader, archive, archive->long_names);
    uint64_t offset = read_decimal(name + 1, FIELD_WIDTH - 1);
    end = offset < names.size ? memmem(names.bytes + offset, (size_t)(names.size - offset), "/\n", 2) : NULL;
    if (!end)
        refuse_damaged(loader, archive->path);
    return arena_string(loader->arena, names.bytes + offset, (size_t)(end - (names.bytes + offset)));
}

static const char *thin_member_path(Loader *loader, const Archive *archive, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(archive->path, '/');
    return arena_format(loader->arena, "%.*s%s", slash ? (int)(slash + 1 - archive->path) : 0, archive->path, name);
}

InputObject *take_member(Loader *loader, Archive *archive, uint64_t offset) {
    if (map_slot(loader->arena, &archive->taken, offset)->number++)
        return NULL;
    Member member = member_at(loader, archive, offset);
    const char *name = member_name(loader, archive, &member);
    size_t size = (size_t)member.size;
    const char *bytes = member.bytes;
    if (archive->is_thin && !member.is_table)
        bytes = map_file(loader, thin_member_path(loader, archive, name), &size);
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return NULL;
    if ((uintptr_t)bytes % sizeof(uint64_t))
        bytes = arena_copy(loader->arena, bytes, size);
    return read_object(loader, arena_format(loader->arena, "%s(%s)", archive->path, name), bytes, size);
}

void visit_objects(Loader *loader, const LoaderInput *input, void (*visit)(Loader *, InputObject *)) {
    if (input->kind == LOAD_OBJECT) {
        size_t size = input->size;
        const char *bytes = input->bytes ? input->bytes : map_file(loader, input->name, &size);
        visit(loader, read_object(loader, input->name, bytes, size));
        return;
    }
    Archive *archive = read_archive(loader, input->name);
    for (uint64_t member = 0; (member = next_member(loader, archive, member));) {
        InputObject *object = take_member(loader, archive, member);
        if (object)
            visit(loader, object);
    }
}

void visit_all_objects(Loader *loader, const LoaderInputs *inputs, void (*visit)(Loader *, InputObject *)) {
    VEC_EACH (const LoaderInput, input, *inputs)
        if (input->kind != LOAD_SHARED && !input->is_fallback)
            visit_objects(loader, input, visit);
}
