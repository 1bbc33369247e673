// Writes and reads an image with each of PNG's filters. It is not compressed, so that the time is libpng's.
#include <png.h>
#include <stdio.h>

enum { SIZE = 512 };
static png_byte pixels[SIZE][4 * SIZE];

static void write_image(FILE *file, int color_type, int filters) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_compression_level(png, 0);
    png_set_filter(png, 0, filters);
    png_set_IHDR(png, info, SIZE, SIZE, 8, color_type, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (int row = 0; row < SIZE; row++)
        png_write_row(png, pixels[row]);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
}

static int read_image(FILE *file) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    rewind(file);
    png_image_begin_read_from_stdio(&image, file);
    image.format = PNG_FORMAT_BGRA;
    return png_image_finish_read(&image, NULL, pixels, 0, NULL);
}

int main(void) {
    static const int filters[] = {PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH, PNG_ALL_FILTERS};
    static char buffer[2 * sizeof pixels];
    for (unsigned i = 0; i < sizeof pixels; i++)
        pixels[i / (4 * SIZE)][i % (4 * SIZE)] = (png_byte)(i * i >> 11);
    for (int i = 0; i < 60; i++) {
        FILE *file = fmemopen(buffer, sizeof buffer, "w+");
        write_image(file, i % 2 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, filters[i % 5]);
        for (int round = 0; round < 4; round++)
            if (!read_image(file))
                return 1;
        fclose(file);
    }
    printf("%d\n", pixels[SIZE / 2][SIZE]);
}
