package rtl

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clsim/host"
)

const shapesPerFamily, networksPerShape = 4, 16

// mutants name the rules that testdata/types.sv can break, from 1.
var mutants = []string{
	"gaps close behind a stall", "calls begin only with room to move on", "the interval holds at each stage with calls",
	"a read frees its slot at once", "a non-blocking write sees the start of the cycle", "a non-blocking call meets only one that waited",
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbers(fields []string) []int {
	all := make([]int, len(fields))
	for i, field := range fields {
		all[i] = must(strconv.Atoi(field))
	}
	return all
}

func command(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out[max(0, len(out)-4000):])
	}
	return string(out)
}

func buildVerilog(t *testing.T) (program string) {
	dir := t.TempDir()
	args := []string{
		"--cc", "--exe", "--build", "--Mdir", dir, "--top-module", "network", "--unroll-count", "1",
		// Compiling takes longer than running, so keep the C++ short and unoptimised.
		"-fno-expand", "-fno-inline", "-MAKEFLAGS", "VM_PARALLEL_BUILDS=0 OPT_FAST=-O0 OPT_GLOBAL=-O0",
	}
	for _, file := range []string{"types.sv", "fifo.sv", "kernel.sv", "network.sv", "main.cpp"} {
		args = append(args, must(filepath.Abs(filepath.Join("testdata", file))))
	}
	command(t, "verilator", args...)
	return filepath.Join(dir, "Vnetwork")
}

// parameters are in the order in which testdata/network.sv reads them.
func (n *network) parameters() []int {
	all := slices.Concat([]int{n.launchLatency, n.fifoLatency}, n.depths, make([]int, mostChannels-n.channels))
	for id, k := range n.kernels {
		all = append(all, n.iterations[id], k.interval, len(k.calls))
		for i, stage := range n.stages(k) {
			c, blocking := k.calls[i], 0
			if c.blocking {
				blocking = 1
			}
			first, limit := n.window(c)
			all = append(all, c.kind, c.channel, blocking, stage, c.mixes, first, limit)
		}
	}
	return append(all, slices.Repeat([]int{0, 0, 0}, mostKernels-len(n.kernels))...)
}

func onVerilator(t *testing.T, program string, networks []*network, mutant int) []*history {
	cases := fmt.Appendf(nil, "%x\n", len(networks))
	for _, n := range networks {
		for _, word := range n.parameters() {
			cases = fmt.Appendf(cases, "%x\n", word)
		}
	}
	path := filepath.Join(t.TempDir(), "cases")
	if err := os.WriteFile(path, cases, 0o644); err != nil {
		t.Fatal(err)
	}
	var histories []*history
	var h *history
	for line := range strings.Lines(command(t, program, "+cases="+path, fmt.Sprint("+mutant=", mutant))) {
		switch fields := strings.Fields(line); fields[0] {
		case "case":
			h = &history{}
			histories = append(histories, h)
		case "call":
			f := numbers(fields[1:])
			h.calls[f[0]][f[1]] = append(h.calls[f[0]][f[1]], moment{f[2], f[3]})
		case "end":
			f := numbers(fields[1:])
			h.ends[f[0]] = f[1]
		case "fifo":
			f := numbers(fields[1:])
			h.fifos[f[0]] = counters{f[1], f[2], f[3], f[4], f[5]}
		}
	}
	if len(histories) != len(networks) {
		t.Fatalf("the Verilog ran %d of %d cases", len(histories), len(networks))
	}
	return histories
}

// difference describes the first thing in which two runs differ, if any.
func difference(n *network, clsim, verilog *history) string {
	for k := range clsim.calls {
		for c, got := range clsim.calls[k] {
			if want := verilog.calls[k][c]; !slices.Equal(got, want) {
				return fmt.Sprintf("call %d of k%d has the cycles and values\n%v in clsim, and\n%v in Verilog", c, k, got, want)
			}
		}
	}
	if clsim.ends != verilog.ends {
		return fmt.Sprintf("the kernels end at %v in clsim, and %v in Verilog", clsim.ends, verilog.ends)
	}
	for i, got := range clsim.fifos {
		want := verilog.fifos[i]
		if verilog.deadlocked(n) { // a stall that never ends is counted until each side gives up
			want.writerStalls, want.readerStalls = got.writerStalls, got.readerStalls
		}
		if got != want {
			return fmt.Sprintf("links[%d] has %+v in clsim, and %+v in Verilog", i, got, want)
		}
	}
	return ""
}

func TestFIFOsAndStallsEqualVerilatorCycleForCycle(t *testing.T) {
	var networks []*network
	programs := map[*shape]*host.Program{}
	for seed := range len(families) * shapesPerFamily {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		s := newShape(families[seed%len(families)], random)
		programs[s] = must(host.Build(host.Source{Files: []host.File{{Name: "network.cl", Text: s.source()}}}))
		for range networksPerShape {
			networks = append(networks, s.newNetwork(random))
		}
	}

	verilog := buildVerilog(t)
	var runs []*history
	calls, differences, deadlocks := 0, 0, map[string]int{}
	for i, want := range onVerilator(t, verilog, networks, 0) {
		n := networks[i]
		count, lastCycle := want.moments()
		runs, calls = append(runs, n.onClsim(t, programs[n.shape], lastCycle+30)), calls+count
		if want.deadlocked(n) {
			deadlocks[n.family]++
		}
		if text := difference(n, runs[i], want); text != "" {
			if differences++; differences == 1 {
				t.Errorf("case %d, %+v: %s\n%s", i, *n, text, n.source())
			}
		}
	}
	if differences > 0 {
		t.Fatalf("%d of %d cases differ", differences, len(networks))
	}
	const perFamily = shapesPerFamily * networksPerShape
	t.Logf("%d calls in %d cases are equal; deadlocks of %d: %v", calls, len(networks), perFamily, deadlocks)
	for _, family := range families {
		if stuck := deadlocks[family]; (stuck == 0) != (family == "chain") || stuck == perFamily {
			t.Errorf("%d cases of the family %s deadlock; want none of a chain's, and some but not all of the others'", stuck, family)
		}
	}

	for i, rule := range mutants {
		caught := false
		for first := 0; first < len(networks) && !caught; first += networksPerShape {
			for j, broken := range onVerilator(t, verilog, networks[first:][:networksPerShape], i+1) {
				caught = caught || difference(networks[first+j], runs[first+j], broken) != ""
			}
		}
		if !caught {
			t.Errorf("no case depends on the rule that %s", rule)
		}
	}
}
