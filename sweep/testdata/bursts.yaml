description: Two pipes of different widths, each of which deadlocks if it cannot hold a burst
source: |
  #define SEND(to, burst, value) { reserve_id_t id; \
      do id = reserve_write_pipe(to, burst); while (!is_valid_reserve_id(id)); \
      for (uint i = 0; i < burst; i++) write_pipe(to, id, i, &value); \
      commit_write_pipe(to, id); }
  #define TAKE(from, burst, value) { reserve_id_t id; \
      do id = reserve_read_pipe(from, burst); while (!is_valid_reserve_id(id)); \
      for (uint i = 0; i < burst; i++) read_pipe(from, id, i, &value); \
      commit_read_pipe(from, id); }
  kernel void first(write_only pipe int a) {
      for (int n = 0; n < 12; n++) SEND(a, 5, n)
  }
  kernel void middle(read_only pipe int a, write_only pipe long b) {
      for (long n = 0; n < 12; n++) { int x; TAKE(a, 5, x) SEND(b, 3, n) }
  }
  kernel void last(read_only pipe long b) {
      for (int n = 0; n < 12; n++) { long x; TAKE(b, 3, x) }
  }
pipes: {a: {packets: 1}, b: {packets: 1}}
launches:
  - {kernel: first, queue: a, args: [a]}
  - {kernel: middle, queue: b, args: [a, b]}
  - {kernel: last, queue: c, args: [b]}
