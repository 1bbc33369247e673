// What hone cannot compile is refused by name, once.
_Decimal64 money;       // error: decimal floating types are not supported
double price = 1.5dd;   // error: decimal floating constants are not supported
_BitInt(129) vast;      // error: from 1 to 128
void handler(void *) __attribute__((interrupt)); // error: attribute 'interrupt' is not supported
register long pinned asm("r12"); // error: global register variable

int f(int n) {
    struct {
        int cells[n]; // error: variable length, which hone does not support
    } s;
    int nested(int x) { // error: nested function
        return x + n;
    }
    return nested(s.cells[0]);
}
int __seg_gs *per_cpu; // error: the address space
const char *raw = R"(text)"; // error: raw string literals are not supported
