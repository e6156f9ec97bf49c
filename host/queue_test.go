package host

import (
	"bytes"
	"math"
	"testing"

	"github.com/rs/zerolog"

	"clsim/sim"
)

func TestALaunchStartsInTheCycleThatTheOneBeforeItEnds(t *testing.T) {
	r := newRig(t, Options{})
	data, q := r.buffer(64), r.queue()
	r.enqueue(q, r.launch("add", 64, data, uintArg(1)))
	second := r.enqueue(q, r.launch("add", 64, data, uintArg(10)))
	third := r.launch("add", 64, data, uintArg(100))
	third.After = []*Event{second, second}
	r.enqueue(r.queue(), third)
	r.finish()
	r.start("add", 64, data, uintArg(1000))
	result := r.finish()

	var end sim.Cycle
	for _, l := range result.Launches {
		equal(t, "a start", *l.StartCycle, end)
		end = *l.EndCycle
	}
	equal(t, "cycles", result.Summary.Cycles, end)
	equal(t, "seconds at 1 GHz", result.Summary.Seconds, float64(end)/1e9)
	equal(t, "the sum", word(data, 63), 1111)
}

func TestQueuesOverlapUnlessTheDeviceRunsOneKernelAtATime(t *testing.T) {
	run := func(concurrency string) []LaunchResult {
		r := newRig(t, Options{}, "devices.gpu.concurrent_kernels="+concurrency)
		a, b := r.queue(), r.queue()
		for _, q := range []*Queue{a, a, b} {
			r.enqueue(q, r.launch("add", 64, r.buffer(64), uintArg(1)))
		}
		return r.finish().Launches
	}
	equal(t, "the other queue's start", *run("2")[2].StartCycle, 0)
	serial := run("1")
	equal(t, "the last enqueued's start", *serial[2].StartCycle, *serial[1].EndCycle)
}

func TestDevicesOverlapAndWaitForEachOtherAcrossClocks(t *testing.T) {
	r := newRig(t, Options{})
	hw := *r.hardware
	slow, params := hw.Devices[0], *gpuOf(&hw)
	params.Clock, slow.Name, slow.Next, slow.Params = 3e8, "slow", "l2", &params
	hw.Devices = append(hw.Devices[:1:1], slow)
	var err error
	r.Machine, err = NewMachine(&hw, Options{})
	r.must(err)
	other, err := r.NewQueue("slow")
	r.must(err)

	link, sum := r.pipe("link", 64), r.buffer(1)
	produce := r.start("produce", 256, link)
	r.enqueue(other, r.launch("consume", 256, link, sum))
	early := r.launch("add", 1, r.buffer(1), uintArg(1))
	early.After = []*Event{produce}
	other, _ = r.NewQueue("slow")
	r.enqueue(other, early)
	launches := r.finish().Launches
	equal(t, "the sum", word(sum, 0), 255*256/2)
	equal(t, "the start at 0.3 GHz", *launches[2].StartCycle, *launches[0].EndCycle*3/10+1)
}

func TestAWrongLaunchIsRefusedAndLeavesNoTrace(t *testing.T) {
	r, stranger := newRig(t, Options{}), newRig(t, Options{})
	data, link, one := r.buffer(64), r.pipe("link", 4), uintArg(1)
	wide, err := r.NewPipe(PipeSpec{Name: "wide", PacketBytes: 8, Packets: 4})
	r.must(err)
	add := func(l Launch) Launch {
		l.Kernel, l.Args = r.kernel("add"), []Arg{data, one}
		return l
	}
	shaped := func(global, local []int) Launch {
		return Launch{Kernel: r.kernel("shaped"), Global: global, Local: local, Args: []Arg{data}}
	}
	for want, l := range map[string]Launch{
		"has no kernel":                    {},
		"takes 2 arguments but is given 1": r.launch("add", 1, data),
		"argument 1 (uint* data) takes a buffer but is given a pipe": r.launch("add", 1, link, one),
		"takes a value but is given none":                            r.launch("add", 1, data, nil),
		"takes 4 bytes but is given 8":                               r.launch("add", 1, data, make(Value, 8)),
		"data) is not of this machine":                               r.launch("add", 1, stranger.buffer(1), one),
		"out) is not of this machine":                                r.launch("produce", 1, stranger.pipe("link", 1)),
		"pipe wide has packets of 8":                                 r.launch("produce", 1, wide),
		"cannot have 0 bytes":                                        r.launch("scratch", 1, Local(0), nil),
		"bytes of local memory, but the device allows":               r.launch("scratch", 1, Local(1<<20), nil),

		"at most 3":                 add(Launch{Global: []int{1, 1, 1, 1}}),
		"global is [4 0] but":       add(Launch{Global: []int{4, 0}}),
		"local is [0] but":          add(Launch{Global: []int{4}, Local: []int{0}}),
		"same number of dimensions": add(Launch{Global: []int{4, 4}, Local: []int{4}}),
		"offset is [-1]":            add(Launch{Global: []int{4}, Offset: []int{-1}}),
		"global plus offset":        add(Launch{Global: []int{4}, Offset: []int{math.MaxInt}}),
		"a launch may have at most": add(Launch{Global: []int{1 << 31, 1 << 31, 4}}),
		"more than the device's":    add(Launch{Global: []int{512}, Local: []int{512}}),
		"than any device has":       add(Launch{Global: []int{1, 1}, Local: []int{1 << 32, 1 << 32}}),
		"max_groups is -1":          add(Launch{MaxGroups: -1}),
		"an event that is not":      add(Launch{After: []*Event{stranger.start("greet", 1, one)}}),
		"reqd_work_group_size[8 4":  shaped([]int{8, 8}, []int{8, 8}),
		"with fewer dimensions":     shaped([]int{8}, nil),
	} {
		_, err := r.queue().Enqueue(l)
		says(t, err, want)
	}
	equal(t, "launches", len(r.finish().Launches), 0)
}

func TestEnqueueFillsInWhatALaunchLeavesOutAndCopiesTheRest(t *testing.T) {
	r := newRig(t, Options{})
	data, size, amount, q := r.buffer(4), r.buffer(1), uintArg(7), r.queue()
	r.enqueue(q, Launch{Kernel: r.kernel("add"), Offset: []int{2}, Args: []Arg{data, amount}})
	amount[0] = 9
	r.enqueue(q, Launch{Kernel: r.kernel("shaped"), Global: []int{16, 16}, Args: []Arg{size}})
	r.enqueue(q, r.launch("scratch", 1, Local(4), nil))
	equal(t, "the name", r.finish().Launches[0].Name, "add")
	equal(t, "the data", [4]uint32{word(data, 0), word(data, 1), word(data, 2), word(data, 3)}, [4]uint32{0, 0, 7, 0})
	equal(t, "the local size", word(size, 0), 84)
}

func TestPrintfAndTheLogGoWhereOptionsSay(t *testing.T) {
	var printed, logged bytes.Buffer
	r := newRig(t, Options{Printf: &printed, Log: new(zerolog.New(&logged))})
	r.start("greet", 1, uintArg(5))
	r.finish()
	equal(t, "the output", printed.String(), "hello 5\n")
	equal(t, "lines logged", bytes.Count(logged.Bytes(), []byte(`"name":"greet"`)), 2)
}

func BenchmarkAThousandSmallLaunches(b *testing.B) {
	for b.Loop() {
		r := newRig(b, Options{})
		q, l := r.queue(), r.launch("add", 64, r.buffer(64), uintArg(1))
		for range 1000 {
			r.enqueue(q, l)
		}
		r.finish()
	}
}
