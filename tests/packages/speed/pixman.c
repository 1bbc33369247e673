// Composites images with pixman's common operators, formats, masks and filters.
#include <pixman.h>
#include <stdio.h>

enum { SIZE = 256 };
static uint32_t pixels[3][SIZE * SIZE];

static pixman_image_t *image(int which, pixman_format_code_t format) {
    return pixman_image_create_bits(format, SIZE, SIZE, pixels[which], 4 * SIZE);
}

static void composite(pixman_op_t op, pixman_image_t *source, pixman_image_t *mask, pixman_image_t *target) {
    for (int round = 0; round < 40; round++)
        pixman_image_composite32(op, source, mask, target, round % 4, 0, 0, 0, 0, 0, SIZE - 8, SIZE);
}

int main(void) {
    static const pixman_op_t ops[] = {PIXMAN_OP_SRC, PIXMAN_OP_OVER, PIXMAN_OP_IN, PIXMAN_OP_ATOP, PIXMAN_OP_ADD};
    for (uint32_t i = 0; i < 3 * SIZE * SIZE; i++)
        pixels[i % 3][i / 3] = i * 2654435761u;
    pixman_transform_t zoom;
    pixman_transform_init_scale(&zoom, pixman_double_to_fixed(0.8), pixman_double_to_fixed(0.8));
    pixman_image_t *sources[] = {image(0, PIXMAN_a8r8g8b8), image(0, PIXMAN_x8r8g8b8), image(0, PIXMAN_a8r8g8b8),
                                 pixman_image_create_solid_fill(&(pixman_color_t){0x1000, 0x2000, 0x3000, 0x8000})};
    pixman_image_set_transform(sources[2], &zoom);
    pixman_image_set_filter(sources[2], PIXMAN_FILTER_BILINEAR, NULL, 0);
    pixman_image_t *masks[] = {NULL, image(1, PIXMAN_a8), image(1, PIXMAN_a8r8g8b8)};
    pixman_image_set_component_alpha(masks[2], 1);
    pixman_image_t *targets[] = {image(2, PIXMAN_a8r8g8b8), image(2, PIXMAN_r5g6b5)};
    uint32_t sum = 0;
    for (int i = 0; i < 5 * 4 * 3 * 2; i++) {
        composite(ops[i % 5], sources[i / 5 % 4], masks[i / 20 % 3], targets[i / 60]);
        for (int j = 0; j < SIZE * SIZE; j += 7)
            sum = sum * 31 + pixels[2][j];
    }
    printf("%x\n", sum);
}
