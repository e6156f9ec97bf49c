package host_test

import (
	"context"
	"runtime"
	"testing"

	"clsim/configs"
	"clsim/host"
)

// Each launch is smaller than the last, so that none overwrites all that the last left in the machine.
func TestEndedLaunchesKeepNoMemory(t *testing.T) {
	const text = `kernel void count(global int *x) { x[get_global_id(0)]++; }`
	kernel := must(must(host.Build(host.Source{Files: []host.File{{Name: "count.cl", Text: text}}})).Kernel("count"))
	machine := must(host.NewMachine(must(configs.Load("h100")), host.Options{}))
	queue, x := must(machine.NewQueue("gpu")), must(machine.NewBuffer("x", 1<<20))
	groups := 1024
	liveAfter := func(launches int) int64 {
		for ; launches > 0; launches, groups = launches-1, groups-24 {
			must(queue.Enqueue(host.Launch{Kernel: kernel, Global: []int{groups * 256}, Local: []int{256}, Args: []host.Arg{x}}))
		}
		if err := machine.Finish(context.Background()); err != nil {
			t.Fatal(err)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := liveAfter(3)
	if grown := liveAfter(20) - before; grown > 10<<20 {
		t.Errorf("twenty more launches hold %d MiB", grown>>20)
	}
	runtime.KeepAlive(machine)
}
