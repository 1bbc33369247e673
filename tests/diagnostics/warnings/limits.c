// flags: -Wextra
#define IS_INDEX(i) ((i) >= 0 && (i) < 10)

int compare(unsigned u, unsigned long size, unsigned char byte, signed char small, int i) {
    i += u >= 0;       // warning: true for every value of type 'unsigned int'
    i += size < 0;     // warning: false for every value of type 'unsigned long'
    i += byte == -1;   // warning: false for every value
    i += byte <= 255;  // warning: true for every value
    i += small > 127;  // warning: false for every value
    i += small != 200; // warning: true for every value
    return i + (u > 0) + (u <= 0) + (byte < 255) + (byte == 255) + (small >= -127) + (i >= 0) + IS_INDEX(u);
}
