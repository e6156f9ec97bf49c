// Edges in a colour image. A work-group keeps its tile in local memory, and takes the neighbours
// beyond the tile from the image.
int brightness(uint pixel) { return ((pixel >> 16 & 255) * 66 + (pixel >> 8 & 255) * 129 + (pixel & 255) * 25 + 128 >> 8) + 16; }

#define EACH_NEIGHBOUR _Pragma("unroll") for (int dy = -1; dy <= 1; dy++) _Pragma("unroll") for (int dx = -1; dx <= 1; dx++)
#define IN_IMAGE (x + dx >= 0 && x + dx < WIDTH && y + dy >= 0 && y + dy < HEIGHT)
#define WEIGH(pixel) across += dx * (2 - dy * dy) * brightness(pixel), down += dy * (2 - dx * dx) * brightness(pixel)

__attribute__((reqd_work_group_size(TILE, TILE, 1)))
kernel void sobel(global const uint *restrict image, global uint *restrict edges) {
    local uint tile[TILE][TILE];
    int x = get_global_id(0), y = get_global_id(1), column = get_local_id(0), row = get_local_id(1);
    tile[row][column] = image[y * WIDTH + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    int across = 0, down = 0;
    EACH_NEIGHBOUR {
        bool beyond = dx < 0 && column == 0 || dx > 0 && column == TILE - 1 || dy < 0 && row == 0 || dy > 0 && row == TILE - 1;
        uint pixel = !beyond ? tile[row + dy][column + dx] : IN_IMAGE ? image[(y + dy) * WIDTH + x + dx] : 0;
        WEIGH(pixel);
    }
    edges[y * WIDTH + x] = abs(across) + abs(down) > 256;
}

kernel void untiled(global const uint *restrict image, global uint *restrict edges) {
    int x = get_global_id(0), y = get_global_id(1), across = 0, down = 0;
    EACH_NEIGHBOUR {
        uint pixel = IN_IMAGE ? image[(y + dy) * WIDTH + x + dx] : 0;
        WEIGH(pixel);
    }
    edges[y * WIDTH + x] = abs(across) + abs(down) > 256;
}
