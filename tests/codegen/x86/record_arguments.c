// target: x86_64
// flags: -O2
// A structure with a misaligned integer goes to the stack, and leaves rdi to the next argument. Some bit-fields count.

struct __attribute__((packed)) in_union { short lead; union { long field : 46; } inner; };
struct __attribute__((packed)) in_union_aligned { short lead; union { long field : 9; } inner; };
struct __attribute__((packed)) whole { char lead; struct { int field : 16; } inner; };
struct __attribute__((packed)) partial { char lead; struct { int field : 17; } inner; };
struct __attribute__((packed)) whole_packed { char lead; struct __attribute__((packed)) { int field : 16; } inner; };

// function: after_in_union
// check: %edi, %eax
int after_in_union(struct in_union first, int second) { return (void)first, second; }

// function: after_in_union_aligned
// check: %esi, %eax
int after_in_union_aligned(struct in_union_aligned first, int second) { return (void)first, second; }

// function: after_whole
// check: %edi, %eax
int after_whole(struct whole first, int second) { return (void)first, second; }

// function: after_partial
// check: %esi, %eax
int after_partial(struct partial first, int second) { return (void)first, second; }

// function: after_whole_packed
// check: %esi, %eax
int after_whole_packed(struct whole_packed first, int second) { return (void)first, second; }

// Only an array's first element need be aligned.
struct later_element { struct __attribute__((packed)) { float value; char tag; } items[3]; };

// function: after_later_element
// check: %edx, %eax
int after_later_element(struct later_element first, int second) { return (void)first, second; }

// An inner record is classified first.
union inner_in_memory { long words[2]; union { long double wide; int narrow; } inner; };
union inner_in_integers { long double wide; struct { float real; int whole; long rest; } inner; };

// function: after_inner_in_memory
// check: %edi, %eax
int after_inner_in_memory(union inner_in_memory first, int second) { return (void)first, second; }

// function: after_inner_in_integers
// check: %edx, %eax
int after_inner_in_integers(union inner_in_integers first, int second) { return (void)first, second; }
