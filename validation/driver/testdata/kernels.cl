kernel void produce(write_only pipe int link) {
    for (int i = 0; i < 100; i++) while (write_pipe(link, &i)) {}
}
kernel void consume(read_only pipe int link, global int *out) {
    int sum = 0;
    for (int i = 0, value; i < 100; i++, sum += value) while (read_pipe(link, &value)) {}
    *out = sum;
}
typedef struct { int add; char times; } change;
kernel void apply(global int *x, change c) { x[get_global_id(0)] = x[get_global_id(0)] * c.times + c.add; }
typedef struct node { global struct node *next; int value; } node;
kernel void walk(global node *n, global int *out) { for (*out = 0; n; n = n->next) *out += n->value; }
kernel void look(read_only image2d_t image, sampler_t s, global int *out) { *out = read_imagei(image, s, (int2)(1, 9)).x; }
kernel void turn(read_only image2d_t from, sampler_t s, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagei(to, at, 10 * read_imagei(from, s, (convert_float2(at) + (float2)(1.5f, 0.5f)) / 2));
}
kernel void spin(volatile global uint *x) { for (;;) ++*x; }
