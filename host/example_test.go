package host_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"

	"clsim/configs"
	"clsim/host"
)

const relay = `
kernel void produce(write_only pipe uint out) {
    uint n = get_global_id(0);
    while (write_pipe(out, &n)) {}
}
kernel void consume(read_only pipe uint in, global uint *sum) {
    uint n;
    while (read_pipe(in, &n)) {}
    atomic_add(sum, n);
}`

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A producer and a consumer on two queues pass 1024 numbers through a pipe that holds 64.
func Example() {
	program := must(host.Build(host.Source{Files: []host.File{{Name: "relay.cl", Text: relay}}}))
	machine := must(host.NewMachine(must(configs.Load("r9nano")), host.Options{}))
	link := must(machine.NewPipe(host.PipeSpec{Name: "link", PacketBytes: 4, Packets: 64}))
	sum := must(machine.NewBuffer("sum", 4))

	for _, launch := range []host.Launch{
		{Kernel: must(program.Kernel("produce")), Global: []int{1024}, Args: []host.Arg{link}},
		{Kernel: must(program.Kernel("consume")), Global: []int{1024}, Args: []host.Arg{link, sum}},
	} {
		must(must(machine.NewQueue("gpu")).Enqueue(launch))
	}
	if err := machine.Finish(context.Background()); err != nil {
		log.Fatal(err)
	}

	summary := machine.Result().Summary
	fmt.Println(summary.Status, summary.PacketsRead, binary.LittleEndian.Uint32(sum.Bytes()))
	// Output: ok 1024 523776
}
