// A transparent union whose member's type mentions the union.
union Self;
union __attribute__((transparent_union)) Self {
    void (*call)(void (*)(union Self));
};

void fits(union Self);
void fits(void (*)(void (*)(union Self)));

void endless(union Self);           // note: previous declaration
void endless(void (*)(union Self)); // error: conflicting types for 'endless'
