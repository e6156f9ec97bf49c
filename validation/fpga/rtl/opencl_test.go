package rtl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
)

// source is the network in OpenCL. Each call is followed, in its own stage, by a write to a probe: a
// channel that never fills. The kernel watch polls all probes in every cycle, so its counter is a clock.
func (s *shape) source() string {
	var kernels, polls, prints strings.Builder
	for id, k := range s.kernels {
		fmt.Fprintf(&kernels, "kernel void k%d(uint iterations, uint packets, uint lag) {\n", id)
		fmt.Fprintf(&kernels, "#pragma ii %d\n  for (uint i = 0; i < iterations; i++) {\n    uint x = i + %d, given;\n", k.interval, 100*id)
		for j, c := range k.calls {
			shown := "given"
			if c.kind == read {
				shown = "i"
			}
			fmt.Fprintf(&kernels, "    %sgiven = x;\n    %s\n    write_channel_intel(probes[%d][%d], %s);\n",
				strings.Repeat("x = x * x ^ x >> 1; ", c.mixes), c.source(k.guarded), id, j, shown)
			fmt.Fprintf(&polls, "    bool ok%[1]d%[2]d; uint x%[1]d%[2]d = read_channel_nb_intel(probes[%[1]d][%[2]d], &ok%[1]d%[2]d);\n", id, j)
			fmt.Fprintf(&prints, "    if (ok%[1]d%[2]d) printf(\"%[1]d %[2]d %%u %%u\\n\", now, x%[1]d%[2]d);\n", id, j)
		}
		kernels.WriteString("  }\n}\n")
	}
	return fmt.Sprintf(`#pragma OPENCL EXTENSION cl_intel_channels : enable
channel uint links[%d];
channel uint probes[%d][%d] __attribute__((depth(16)));
%skernel void watch(uint cycles) {
  for (uint now = 0; now < cycles; now++) {
%s%s  }
}
`, s.channels, mostKernels, mostCalls, &kernels, &polls, &prints)
}

func (c call) source(guarded bool) string {
	guard := ""
	if c.lags {
		guard = "if (i - lag < packets) "
	} else if guarded {
		guard = "if (i < packets) "
	}
	switch {
	case c.kind == show:
		return ""
	case c.kind == read && c.blocking:
		return fmt.Sprintf("%sx += read_channel_intel(links[%d]);", guard, c.channel)
	case c.kind == read:
		return fmt.Sprintf("{ bool ok; uint y = read_channel_nb_intel(links[%d], &ok); x += ok ? y + 1 : 0; }", c.channel)
	case c.blocking:
		return fmt.Sprintf("%swrite_channel_intel(links[%d], x);", guard, c.channel)
	}
	return fmt.Sprintf("x += write_channel_nb_intel(links[%d], x);", c.channel)
}

func (n *network) hardware() *configs.Hardware {
	var settings []configs.Setting
	for _, assignment := range strings.Fields(fmt.Sprintf(
		"launch_latency=%d fifos.latency=%d operations.pipe=%v operations.multiply=%v operations.add=0 operations.logic=0",
		n.launchLatency, n.fifoLatency, n.pipe, n.multiply)) {
		key, value, _ := strings.Cut(assignment, "=")
		settings = append(settings, configs.Setting{Key: "devices.fpga." + key, Value: value})
	}
	return must(configs.Load("arria10", settings...))
}

// onClsim runs the network to its end, and watches its calls for so many cycles.
func (n *network) onClsim(t *testing.T, program *host.Program, cycles int) *history {
	var printed strings.Builder
	m := must(host.NewMachine(n.hardware(), host.Options{Printf: &printed, MaxCycles: 1e6}))
	for i, depth := range n.depths {
		must(m.NewPipe(host.PipeSpec{Channel: program.Channels()[i], Packets: depth}))
	}
	launch := func(kernel string, numbers ...int) {
		l := host.Launch{Kernel: must(program.Kernel(kernel))}
		for _, number := range numbers {
			l.Args = append(l.Args, host.Value(binary.LittleEndian.AppendUint32(nil, uint32(number))))
		}
		must(must(m.NewQueue("")).Enqueue(l))
	}
	for id, iterations := range n.iterations {
		launch(fmt.Sprint("k", id), iterations, n.packets, n.lag)
	}
	launch("watch", cycles)
	err := m.Finish(t.Context())
	if failure, ok := errors.AsType[*host.Failure](err); err != nil && (!ok || failure.Status != host.Deadlock) {
		t.Fatal(err)
	}

	h, result := &history{}, m.Result()
	for line := range strings.Lines(printed.String()) {
		f := numbers(strings.Fields(line))
		// watch starts its first iteration at launchLatency + 1, and sees a packet fifoLatency late.
		h.calls[f[0]][f[1]] = append(h.calls[f[0]][f[1]], moment{f[2] + n.launchLatency + 1 - n.fifoLatency, f[3]})
	}
	for id := range n.kernels {
		if l := result.Launches[id]; l.Ended {
			h.ends[id] = int(*l.EndCycle)
		}
	}
	for i := range n.depths {
		p := result.Pipes[fmt.Sprintf("links[%d]", i)]
		h.fifos[i] = counters{int(p.FailedWrites), int(p.FailedReads), int(p.PeakFill), int(p.FIFO.WriterStallCycles), int(p.FIFO.ReaderStallCycles)}
	}
	if h.deadlocked(n) != (err != nil) {
		t.Errorf("the kernels end at %v, but the error is %v", h.ends, err)
	}
	return h
}
