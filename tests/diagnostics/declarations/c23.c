// flags: -std=c23
int variable;
constexpr int fraction = 1.5;        // error: a constant that 'int' holds exactly
constexpr unsigned negative = -1;    // error: holds exactly
constexpr float rounded[] = {0.5, 0.1}; // error: holds exactly
constexpr int *address = &variable;  // error: holds exactly
constexpr int nothing;               // error: no initializer
enum Byte : char { LARGE = 300 };    // error: does not fit 'char'
[[nodiscard]] int answer();          // note: 'int answer(void)' is declared here

void f() {
    auto unknown;         // error: needs to be a plain name with an initializer
    variable = nullptr;   // error: assigning to 'int' from 'nullptr_t'
    variable = answer(1); // error: too many arguments
    answer();             // warning: should not be ignored
    (void)answer();
}
