package workload

import (
	"slices"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
)

// onSmallBoard runs w.yaml with 10 blocks of 512 words by 40 bits, and 8 of 32 by 20.
func onSmallBoard(t *testing.T, assignments ...string) (*Outcome, error) {
	t.Helper()
	hw, err := configs.Load("de5net", configs.Setting{Key: "devices.fpga.fifos.blocks", Value: "null"}, configs.Setting{
		Key:   "devices.fpga.fifos.blocks",
		Value: "{big: {count: 10, width: 40, depth: 512, narrowest: 40}, small: {count: 8, width: 20, depth: 32, narrowest: 20}}",
	})
	if err != nil {
		t.Fatal(err)
	}
	return Run(t.Context(), load(t, "w.yaml", settings(t, assignments...)...), hw, host.Options{})
}

const hungry = `params: {bytes: 2048}
buffers: {out: {type: int, count: 16}}
launches:
  - {kernel: send}
  - {kernel: swap, global: 16, local: 16, args: [out, {local: 64}]}
  - {kernel: swap, global: 16, local: 16, args: [out, {local: bytes}]}
source: |
  #pragma OPENCL EXTENSION cl_intel_channels : enable
  channel int c[5] __attribute__((depth(32))), unused __attribute__((depth(100000)));
  kernel void send(void) {
    #pragma unroll
    for (int i = 0; i < 5; i++) write_channel_intel(c[i], i);
  }
  __attribute__((num_compute_units(3))) kernel void swap(global int *out, local int *scratch) {
    scratch[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = scratch[15 - get_local_id(0)];
  }
`

func TestFIFOsAndKernelsTakeBlocksUntilTheDeviceHasNoMore(t *testing.T) {
	inFolder(t, "w.yaml", hungry)
	o, err := onSmallBoard(t, "params.bytes=6144")
	if err != nil {
		t.Fatal(err)
	}
	// 32 words of 32 bits are 2 small blocks, so the fifth FIFO needs a big one. 1,536 words are 3 big ones a unit.
	want := []host.RAMResult{
		{Device: "fpga", Block: "big", Available: 10, FIFOs: 1, Kernels: 9}, {Device: "fpga", Block: "small", Available: 8, FIFOs: 8},
	}
	if r := o.Result; !slices.Equal(r.RAM, want) || r.Pipes["c[0]"].FIFO.Blocks != 2 || r.Pipes["c[4]"].FIFO.Block != "big" || !r.Summary.ClockAssumed {
		t.Errorf("the blocks are %+v, and the summary %+v", r.RAM, r.Summary)
	}
	_, err = onSmallBoard(t, "params.bytes=6148")
	wantError(t, "one word more", err, "w.yaml:6", "local memory of swap needs", "12 big blocks, with 9 of 10 free (pipe c takes 1)")
	_, err = onSmallBoard(t, "pipes.c.packets=1025")
	wantError(t, "deep FIFOs", err, "--set pipes.c.packets=1025", "pipe c[3]", "3 big blocks, with 1 of 10 free (pipe c takes 9)")
	if _, err = onSmallBoard(t, "pipes.c.packets=1025", "pipes.c.placement=memory"); err != nil {
		t.Errorf("rings take blocks: %v", err)
	}
}

func TestAPinnedBufferIsReadAtTheRateOfOneBank(t *testing.T) {
	const text = `params: {bank: 1}
buffers: {in: {type: uint16, count: 32K, bank: bank}, out: {type: uint16, count: 1}}
launches: [{kernel: sum, args: [in, out]}]
source: |
  kernel void sum(global const uint16 *restrict in, global uint16 *restrict out) {
    uint16 all = 0;
    for (int i = 0; i < 16384; i++) all += in[2 * i] ^ in[2 * i + 1];
    *out = all;
  }
`
	inFolder(t, "w.yaml", text, "spread.yaml", strings.Replace(text, ", bank: bank", "", 1))
	load := func(name string) float64 { return *succeedOn(t, "de5net", name, "").Result.Totals.Memories[0].Load }
	if pinned, spread := load("w.yaml"), load("spread.yaml"); pinned > 0.5 || pinned < 0.35 || spread < 0.6 {
		t.Errorf("of two banks' peak, a pinned buffer gets %.2f and an interleaved one %.2f", pinned, spread)
	}
	_, err := runOn(t, "de5net", "w.yaml", "params.bank=2")
	wantError(t, "a third bank", err, "w.yaml:2: buffers.in.bank", "has 2 banks")
	succeedOn(t, "r7-m260", "w.yaml", "params.bank=2")
}

func TestAFullFIFOStallsItsWriterAndAnFPGAsReportHasNoWavefronts(t *testing.T) {
	r := deadlockOn(t, "de5net", "fork-join", "params.block=100", "iteration")
	if strings.Contains(r.Message, "wavefront") {
		t.Error(r.Message)
	}
	r = succeedOn(t, "de5net", "fir-chain", "params.samples=1024 pipes.filtered.placement=memory").Result
	if raw := r.Pipes["raw"]; raw.PeakFill != 16 || raw.FIFO.WriterStallCycles < r.Summary.Cycles/2 || raw.FIFO.ReaderStallCycles > r.Summary.Cycles/4 {
		t.Errorf("before a slow stage, in %d cycles: %+v, %+v", r.Summary.Cycles, raw, raw.FIFO)
	}
}
