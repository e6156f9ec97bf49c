"""Array operations and a pipe, with pyopencl.

    clsim exec -c r9nano -- python3 relay.py
"""

import numpy as np
import pyopencl as cl
import pyopencl.array as cla

SOURCE = """
kernel void produce(global const uint *in, write_only pipe uint link) {
    uint value = in[get_global_id(0)];
    while (write_pipe(link, &value)) {}
}
kernel void consume(read_only pipe uint link, global uint *out) {
    uint value;
    while (read_pipe(link, &value)) {}
    out[get_global_id(0)] = value;
}
"""


def main() -> None:
    context = cl.create_some_context(interactive=False)
    first, second = cl.CommandQueue(context), cl.CommandQueue(context)
    odd = cla.to_device(first, np.arange(1024, dtype=np.uint32)) * 2 + 1
    out = cla.empty(second, odd.shape, np.uint32)

    link = cl.Pipe(context, 0, 4, 128, ())
    program = cl.Program(context, SOURCE).build("-cl-std=CL2.0")
    program.produce(first, odd.shape, (64,), odd.data, link)
    program.consume(second, odd.shape, (64,), link, out.data)
    print("sum", cla.sum(out).get())


if __name__ == "__main__":
    main()
