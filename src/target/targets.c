// The list of supported targets, and the reading of triples.
#include "target/aarch64/target.h"
#include "target/arm/target.h"
#include "target/x86/target.h"

#ifdef __aarch64__
#define HOST_TARGET aarch64_target
#elif defined __ARM_PCS_VFP
#define HOST_TARGET arm_hard_float_target
#elif defined __arm__
#define HOST_TARGET arm_soft_float_target
#elif defined __i386__
#define HOST_TARGET i386_target
#else
#define HOST_TARGET x86_64_target
#endif

typedef struct {
    const Target *target;
    const char *processors; // What the triple's first field may be...
    const char *system;     // ...and its last ones. A vendor may stand between them.
} KnownTriple;

static const KnownTriple known_triples[] = {
    {&x86_64_target, "x86_64-", "-linux-gnu"},
    {&i386_target, "i686-i386-i486-i586-", "-linux-gnu"},
    {&arm_hard_float_target, "arm-armv7-armv7a-armv7l-", "-linux-gnueabihf"},
    {&arm_soft_float_target, "arm-armv7-armv7a-armv7l-", "-linux-gnueabi"},
    {&arm_bare_target, "arm-", "-none-eabi"},
    {&aarch64_target, "aarch64-", "-linux-gnu"},
};

static bool triple_matches(const KnownTriple *known, const char *triple) {
    size_t length = strlen(triple);
    size_t processor = strcspn(triple, "-") + 1;
    size_t system = strlen(known->system);
    if (length + 1 < processor + system || strcmp(triple + length - system, known->system) != 0)
        return false;
    const char *name = known->processors;
    while (*name && strncmp(name, triple, processor) != 0)
        name = strchr(name, '-') + 1;
    bool has_vendor = length >= processor + system;
    return *name && (!has_vendor || !memchr(triple + processor, '-', length - processor - system));
}

const Target *find_target(const char *triple) {
    if (!triple)
        return &HOST_TARGET;
    for (size_t i = 0; i < COUNT_OF(known_triples); i++)
        if (triple_matches(&known_triples[i], triple))
            return known_triples[i].target;
    return NULL;
}

const Target *target_of_width(const Target *target, unsigned pointer_size) {
    if (target != &x86_64_target && target != &i386_target)
        return target;
    return pointer_size == 8 ? &x86_64_target : &i386_target;
}

const Target *target_at(unsigned index) {
    return index < COUNT_OF(known_triples) ? known_triples[index].target : NULL;
}
