// flags: -Wwrite-strings
char *writable = "text"; // warning: discards the 'const' qualifier
const char *readable = "text";
char copy[] = "text";
