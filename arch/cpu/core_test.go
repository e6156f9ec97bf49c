package cpu_test

import (
	"fmt"
	"testing"
)

// The figures expected are arithmetic on the preset's.

// chains runs four-way unrolled multiply-adds on some values that do not depend on each other.
func chains(t *testing.T, n int) string {
	return write(t, fmt.Sprintf(`kernel void k(global float *out, float a, uint rounds) {
		float v[%[1]d], sum = 0;
		#pragma unroll
		for (int c = 0; c < %[1]d; c++) v[c] = get_local_id(0) + c;
		for (uint i = 0; i < rounds; i++) {
			#pragma unroll
			for (int c = 0; c < 4 * %[1]d; c++) v[c %% %[1]d] = fma(v[c %% %[1]d], a, 0.5f);
		}
		#pragma unroll
		for (int c = 0; c < %[1]d; c++) sum += v[c];
		out[get_global_id(0)] = sum;
	}`, n), `params: {items: 8, local: 8}
buffers: {out: {type: float, count: items}}
launches: [{kernel: k, global: [items], local: [local], args: [out, 0.5, 2000]}]`)
}

func TestArithmeticIsBoundByLatencyPortsOrIssueWidth(t *testing.T) {
	one, many := chains(t, 1), chains(t, 16)
	near(t, "one chain, at 5 cycles each", cycles(t, one, "", oneThread+noLatency), 8000*5, 0.02)
	near(t, "16 chains on two ports", cycles(t, many, "", oneThread+noLatency), 8000*16/2, 0.03)
	near(t, "one issue slot", cycles(t, many, "", oneThread+noLatency+" devices.cpu.issue_width=1"), 2000*(64+2), 0.02)
}

func TestSiblingsShareACoresPortsAndHideEachOthersLatency(t *testing.T) {
	const two, siblings = "params.items=16", "devices.cpu.cores=1" + noLatency
	near(t, "latency-bound siblings", cycles(t, chains(t, 1), two, siblings), 8000*5, 0.02)
	near(t, "port-bound siblings", cycles(t, chains(t, 16), two, siblings), 2*8000*16/2, 0.03)
	near(t, "two groups take a core each", cycles(t, chains(t, 16), two, noLatency), 8000*16/2, 0.03)
}

func TestLocalSizeOneOrAnUnvectorisedLoopWastesSevenLanes(t *testing.T) {
	w := chains(t, 16)
	full := cycles(t, w, "", oneThread+noLatency)
	near(t, "local size 1", cycles(t, w, "params.local=1", oneThread+noLatency), 8*full, 0.02)
	near(t, "without_loops", cycles(t, w, "", oneThread+noLatency+" devices.cpu.compiler.vectorise=without_loops"), 8*full, 0.02)
}

func TestAPointerChaseStepsAtEachCachesSizeWithItsLatency(t *testing.T) {
	// A full-period generator visits every line once, in no order that a prefetcher follows.
	w := write(t, `kernel void link(global uint *next) {
		uint i = get_global_id(0);
		next[i * 16] = ((i * 1664525 + 1013904223) & (get_global_size(0) - 1)) * 16;
	}
	kernel void chase(global uint *next, uint steps) {
		uint at = 0;
		for (uint i = 0; i < steps; i++) at = next[at];
		next[1] = at;
	}`, `params: {kib: 16}
buffers: {next: {type: uint, count: kib * 256}}
launches:
  - {kernel: link, global: [kib * 16], args: [next], measure: false}
  - {kernel: chase, args: [next, kib * 16], measure: false}
  - {kernel: chase, args: [next, 4096]}`)
	const memory = 36 + 57*2
	for kib, latency := range map[int]float64{32: 4, 64: 12, 256: 12, 512: 36, 4096: 36, 8192: memory} {
		got := cycles(t, w, fmt.Sprint("params.kib=", kib), oneThread+noLatency) / 4096
		near(t, fmt.Sprint(kib, " KiB"), got, latency, 0.07)
	}
}

func TestIndependentMissesOverlapUpToTheWindowAndTheMissRegisters(t *testing.T) {
	w := write(t, `kernel void k(global uint *data) {
		uint sum = 0;
		for (uint i = 0; i < 2048; i++) sum += data[i * 1040];
		data[1] = sum;
	}`, "buffers: {data: {type: uint, count: 2048 * 1040}}\nlaunches: [{kernel: k, args: [data]}]")
	const slow = oneThread + noLatency + " memories.main.latency=1000ns"
	alone := cycles(t, w, "", slow+" devices.cpu.window=1")
	near(t, "ten registers", cycles(t, w, "", slow), alone/10, 0.05)
	near(t, "five registers", cycles(t, w, "", slow+" caches.l1.mshrs=5"), alone/5, 0.05)
	wide := slow + " caches.l1.mshrs=256 caches.l2.mshrs=256 caches.l3.mshrs=256"
	near(t, "half the window", cycles(t, w, "", wide+" devices.cpu.window=96"), 2*cycles(t, w, "", wide), 0.1)
}

func TestARandomBranchIsMissedHalfTheTimeAndAPeriodicOneIsLearnt(t *testing.T) {
	w := write(t, `kernel void k(global uint *out, uint random) {
		uint x = 1;
		for (uint i = 0; i < 10000; i++) {
			x = x * 1664525 + 1013904223;
			if (((x >> 31 & random) | (i & 3) * (1 - random)) != 0) out[i & 15] = i;
		}
	}`, "params: {random: 1}\nbuffers: {out: {type: uint, count: 16}}\nlaunches: [{kernel: k, args: [out, random]}]")
	random := run(t, w, "", oneThread)
	missed := float64(random.Launches[0].Mispredictions)
	near(t, "random", missed, 5000, 0.05)
	near(t, "ten more cycles for each", cycles(t, w, "", oneThread+" devices.cpu.predictor.penalty=25")-float64(random.Summary.Cycles), 10*missed, 0.05)
	if n := run(t, w, "params.random=0", oneThread).Launches[0].Mispredictions; n > 20 {
		t.Errorf("a branch of period 4 was missed %d times", n)
	}
}

func TestAGatherCostsByTheElement(t *testing.T) {
	instructions := func(index string) float64 {
		w := write(t, "kernel void k(global float *in, global float *out) { uint i = get_global_id(0); out[i] = in["+index+"]; }",
			"buffers: {in: {type: float, count: 2048}, out: {type: float, count: 1024}}\n"+
				"launches: [{kernel: k, global: [1024], local: [256], args: [in, out]}]")
		return float64(run(t, w, "", "").Summary.WaveInstructions) / 128
	}
	near(t, "8 loads and 3 operations each, for one load", instructions("2 * i")-instructions("i + 1"), 8*4-1, 0)
}

func TestACompilerThatForgetsAtBarriersScattersAfterThem(t *testing.T) {
	w := write(t, "kernel void k(global uint *out) { uint i = get_global_id(0); barrier(CLK_GLOBAL_MEM_FENCE); out[i] = 1; }",
		"buffers: {out: {type: uint, count: 1024}}\nlaunches: [{kernel: k, global: [1024], local: [256], args: [out]}]")
	more := run(t, w, "", "devices.cpu.compiler.forgets_at_barriers=true").Summary.WaveInstructions - run(t, w, "", "").Summary.WaveInstructions
	near(t, "8 stores and 3 operations each, and a few for the id", float64(more)/128, 8*4+4, 0.1)
}

func TestAMaskedBranchCostsTheSameWhetherOrNotAnyLaneTakesIt(t *testing.T) {
	w := write(t, "kernel void k(global float *out, uint n) { uint i = get_global_id(0); if (i < n) out[i & 7] = sqrt((float)i); }",
		"params: {n: 0}\nbuffers: {out: {type: float, count: 8}}\nlaunches: [{kernel: k, global: [8192], local: [8192], args: [out, n]}]")
	const masks = oneThread + noLatency + " devices.cpu.compiler.masks_branches=true"
	near(t, "no lane, at a root every 14 cycles", cycles(t, w, "", masks), 1024*14, 0.05)
	near(t, "all lanes", cycles(t, w, "params.n=8192", masks), 1024*14, 0.05)
	near(t, "branched round, in five operations", cycles(t, w, "", oneThread+noLatency), 1024*5/4, 0.05)
}

func TestLocalMemoryLargerThanTheFirstCacheMissesInIt(t *testing.T) {
	w := write(t, `kernel void k(global uint *out, local uint *scratch, uint words) {
		for (uint round = 0; round < 8; round++) {
			for (uint i = get_local_id(0); i < words; i += 64) scratch[i] = round;
			barrier(CLK_LOCAL_MEM_FENCE);
		}
		out[get_local_id(0)] = scratch[words - 1 - get_local_id(0)];
	}`, "params: {kib: 16}\nbuffers: {out: {type: uint, count: 64}}\n"+
		"launches: [{kernel: k, global: [64], local: [64], args: [out, {local: kib * 1024}, kib * 256]}]")
	near(t, "lines filled for 16 KiB", float64(run(t, w, "", "").Totals.Caches[1].Reads), 256, 0.03)
	near(t, "lines filled for 64 KiB", float64(run(t, w, "params.kib=64", "").Totals.Caches[1].Reads), 8*1024, 0.01)
}

func TestAContendedAtomicMovesItsLineBetweenCores(t *testing.T) {
	w := write(t, "kernel void k(global uint *n) { for (int i = 0; i < 2000; i++) atomic_inc(n); }",
		"params: {groups: 1}\nbuffers: {n: {type: uint, count: 1}}\nexpect: {n: {values: [2000 * groups]}}\n"+
			"launches: [{kernel: k, global: [groups], local: [1], args: [n]}]")
	alone, both := run(t, w, "", noLatency), run(t, w, "params.groups=2", noLatency)
	near(t, "an atomic, a hit, and the loop's count and branch", float64(alone.Summary.Cycles)/2000, 15+4+2, 0.02)
	near(t, "transfers alone", float64(alone.Totals.Caches[0].Transfers), 0, 0)
	near(t, "transfers", float64(both.Totals.Caches[0].Transfers), 4000, 0.01)
	near(t, "a snoop and a last-level hit", float64(both.Summary.Cycles)/4000, 30+36, 0.1)
}
