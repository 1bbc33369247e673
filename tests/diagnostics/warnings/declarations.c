// flags: -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wdeclaration-after-statement
int level;   // note: shadowed declaration
int index(void); // warning: conflicting types for the library function 'index'
int vague(); // warning: not a prototype
static implicit; // warning: defaults to 'int'

int exported(int level) { // warning: no previous prototype for 'exported' // warning: shadows a declaration at file scope
    int index = level;    // note: shadowed declaration
    index++;
    char sized[index];    // warning: variable-length array // warning: follows a statement
    for (int index = 0;;) // warning: shadows a local
        return sized[index];
}
