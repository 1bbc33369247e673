#include "preprocess/unicode.h"

enum { LAST_CODE = 0x10ffff };

unsigned digit_value(char character) {
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    unsigned letter = (unsigned)((character | 0x20) - 'a');
    return letter < 6 ? letter + 10 : 16;
}

size_t utf8_sequence(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)text[0];
    size_t length = first >= 0xf8 ? 0 : first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc0 ? 2 : 0;
    *code = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    return *code >= least[length] && *code <= LAST_CODE ? length : 0;
}

size_t universal_character_name(const char *text, uint32_t *code) {
    if (text[0] != '\\' || (text[1] != 'u' && text[1] != 'U'))
        return 0;
    size_t length = text[1] == 'u' ? 6 : 10;
    *code = 0;
    for (size_t i = 2; i < length; i++) {
        if (digit_value(text[i]) >= 16)
            return 0;
        *code = *code << 4 | digit_value(text[i]);
    }
    return *code <= LAST_CODE ? length : 0;
}

void add_utf8(Buffer *buffer, uint32_t code) {
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer_add_byte(buffer, (int)(more ? 0xff80u >> more | code >> 6 * more : code));
    while (more--)
        buffer_add_byte(buffer, (int)(0x80 | (code >> 6 * more & 0x3f)));
}

// C11, annex D.1.
bool is_identifier_character(uint32_t code) {
    static const uint16_t ranges[][2] = {
        {0xa8, 0xa8},     {0xaa, 0xaa},     {0xad, 0xad},     {0xaf, 0xaf},     {0xb2, 0xb5},     {0xb7, 0xba},
        {0xbc, 0xbe},     {0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x167f},   {0x1681, 0x180d}, {0x180f, 0x1fff},
        {0x200b, 0x200d}, {0x202a, 0x202e}, {0x203f, 0x2040}, {0x2054, 0x2054}, {0x2060, 0x218f}, {0x2460, 0x24ff},
        {0x2776, 0x2793}, {0x2c00, 0x2dff}, {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff},
        {0xf900, 0xfd3d}, {0xfd40, 0xfdcf}, {0xfdf0, 0xfe44}, {0xfe47, 0xfffd},
    };
    if (code > 0xffff)
        return code <= 0xefffd && (code & 0xffff) <= 0xfffd;
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static uint32_t decode_digits(const char **text, unsigned base, unsigned most) {
    uint32_t value = 0;
    for (; most && digit_value(**text) < base; most--)
        value = value * base + digit_value(*(*text)++);
    return value;
}

uint32_t decode_character(const char **text, bool decode_utf8) {
    static const char escapes[256] = {['a'] = '\a', ['b'] = '\b', ['f'] = '\f',   ['n'] = '\n',  ['r'] = '\r',
                                      ['t'] = '\t', ['v'] = '\v', ['e'] = '\033', ['E'] = '\033'};
    uint32_t code;
    size_t length = **text == '\\' ? universal_character_name(*text, &code)
                    : decode_utf8  ? utf8_sequence(*text, &code)
                                   : 0;
    if (length) {
        *text += length;
        return code;
    }
    unsigned char byte = (unsigned char)*(*text)++;
    if (byte != '\\')
        return byte;
    if (digit_value(**text) < 8)
        return decode_digits(text, 8, 3);
    byte = (unsigned char)*(*text)++;
    return byte == 'x' ? decode_digits(text, 16, UINT32_MAX) : escapes[byte] ? (uint32_t)escapes[byte] : byte;
}
