// flags: -Wextra
_Noreturn void stop(void);
void act(void);

void choose(int x) {
    switch (x) {
    case 0:
    case 1:
        act(); // warning: this statement may fall
    case 2: // note: into this label
        act();
        /* FALLTHRU */
    case 3:
        act();
        __attribute__((fallthrough));
    case 4:
        stop();
    case 5:
        if (x)
            return;
        else
            break;
    case 6:
        (void)0;
    case 7:
        act();
        do {
        case 8:
            act();
        } while (x--);
    default:
        break;
    }
}
