package validation

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func h100Workload(name string) string { return filepath.Join("h100", "workloads", name+".yaml") }

func TestTheH100WorkloadsEqualPoCL(t *testing.T) {
	t.Parallel()
	// Either side may fuse a multiply and an add, which is worth half a unit for each term of a sum.
	cases := []struct {
		name, params string
		tolerance
	}{
		{"banks", "stride=3 groups=3 rounds=20", exact},
		{"chase", "bytes=4096 steps=77", exact},
		{"copy", "bytes=65536", exact},
		{"dispatch", "groups=300", exact},
		{"diverge", "spread=3 rounds=5 items=1024", exact},
		{"fir", "items=2048", tolerance{ulps: 8}},
		{"fma", "groups=2 rounds=3", exact},
		{"gemm_naive", "side=48", tolerance{ulps: 24}},
		{"gemm_tiled", "side=48", tolerance{ulps: 24}},
		{"histogram", "items=10000 groups=4", exact},
		{"jacobi", "side=96", exact},
		{"nbody", "count=256 others=50", tolerance{ulps: 32, floor: 50}},
		{"reduce", "items=4096", exact},
		{"reread", "mib=1 groups=5 reads=60", exact},
		{"saxpy", "items=4096", tolerance{ulps: 1}},
		// The standard's bounds for rsqrt, exp, division, sqrt, log and sin, on each side.
		{"special", "op=0 groups=2 rounds=3", tolerance{ulps: 2 * 2}},
		{"special", "op=1 groups=2 rounds=3", tolerance{ulps: 2 * 3}},
		{"special", "op=2 groups=2 rounds=3", tolerance{ulps: 2 * 2.5}},
		{"special", "op=3 groups=2 rounds=3", tolerance{ulps: 2 * 3}},
		{"special", "op=4 groups=2 rounds=3", tolerance{ulps: 2 * 3}},
		{"special", "op=5 groups=2 rounds=3", tolerance{ulps: 2 * 4}},
		{"special", "op=6 groups=2 rounds=3", exact},
		{"spmv", "rows=1024 per_row=7", tolerance{ulps: 3.5}},
		{"strided", "items=1024 stride=9", exact},
		{"transpose", "side=96", exact},
	}
	tested := []string{h100Workload("atomics"), h100Workload("ring")} // by arithmetic
	for _, c := range cases {
		tested = append(tested, h100Workload(c.name))
		t.Run(c.name+"/"+strings.Fields(c.params)[0], func(t *testing.T) {
			t.Parallel()
			w := load(t, h100Workload(c.name), c.params)
			want := onPoCL(t, w)
			h100.simulate(t, w).equals(t, want, c.tolerance)
			arria10.simulate(t, w).equals(t, want, c.tolerance)
		})
	}
	measured, err := os.ReadFile(filepath.Join("h100", "measured.csv"))
	check(t, err)
	for _, row := range strings.Split(strings.TrimSpace(string(measured)), "\n")[1:] {
		name, _, _ := strings.Cut(row, ",")
		if file := h100Workload(name); !slices.Contains(tested, file) {
			t.Errorf("%s has no test", file)
		}
	}
}

// lines lays out counters as the workloads do, 32 words apart.
func lines(counters ...uint32) []uint32 {
	all := make([]uint32, 32*len(counters))
	for i, counter := range counters {
		all[32*i] = counter
	}
	return all
}

func TestAtomicsGiveOutEveryCountOnce(t *testing.T) {
	t.Parallel()
	const bumps = 60 / 3 * 7
	r := h100.simulate(t, load(t, h100Workload("atomics"), "counters=3 waves=60 rounds=7"))
	r.holds(t, "words", lines(bumps, bumps, bumps), exact)
	var seen [3]uint32
	for wave, sum := range words(r.Bytes("out")) {
		seen[wave%3] += sum
	}
	if want := uint32(bumps * (bumps - 1) / 2); seen != [3]uint32{want, want, want} {
		t.Errorf("the counts seen add up to %v, want %d each", seen, want)
	}
}

func TestTheRingDeliversEveryChunkOnce(t *testing.T) {
	t.Parallel()
	const chunks, slots, producers, consumers = 32, 4, 8, 2
	var total uint32
	for chunk := range uint32(chunks) {
		for lid := range uint32(256) {
			for k := range uint32(8) {
				total += chunk + lid + k + 1
			}
		}
	}
	eachMachine(t, func(t *testing.T, g machine) {
		r := g.simulate(t, load(t, h100Workload("ring"), "kib=128 total_mib=1 groups=10"))
		r.holds(t, "total", []uint32{total, 0}, exact)
		r.holds(t, "tickets", lines(chunks+producers, chunks+consumers), exact)
		r.holds(t, "turns", slices.Repeat(lines(2*chunks/slots), slots), exact)
	})
}
