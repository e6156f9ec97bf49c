package fpga_test

import (
	"fmt"
	"slices"
	"testing"

	"clsim/host"
)

const unrolled = `kernel void mirror(global uint *restrict in, global uint *restrict out, int n) {
	local uint rows[2 * W];
	for (int i = 0; i < 3; i++) {
		#pragma unroll
		for (int j = 0; j < W; j++) rows[(i & 1) * W + j] = in[i * W + j];
		#pragma unroll
		for (int j = 0; j < W; j++) out[i * W + j] = rows[((i + n) & 1) * W + W - 1 - j];
	}
}`

func mirror(t testing.TB, program *host.Program, in []uint32) []uint32 {
	r := newRig(t, program)
	out := r.buffer(len(in))
	r.task("mirror", r.buffer(len(in), in...), out, number(0)).finish()
	return words(out)
}

func TestWidelyUnrolledAccessesKeepTheirOrder(t *testing.T) {
	t.Parallel()
	const width = 128
	in := make([]uint32, 3*width)
	for i := range in {
		in[i] = uint32(i)
	}
	got := mirror(t, text(fmt.Sprintln("#define W", width)+unrolled), in)
	for row := range slices.Chunk(in, width) {
		slices.Reverse(row)
	}
	equal(t, "that each row is reversed", slices.Equal(got, in), true)
}

func BenchmarkScheduling4096Accesses(b *testing.B) {
	program := text("#define W 1024\n" + unrolled)
	for b.Loop() {
		mirror(b, program, make([]uint32, 3*1024))
	}
}

func TestTheHalvesOfAnUnrolledDoubleBufferAreBankedByColumn(t *testing.T) {
	t.Parallel()
	r := newRig(t, text(`kernel void flip(global uint *restrict in, global uint *restrict out, int n) {
		local uint rows[2 * 256];
		#pragma ivdep
		for (int i = 0; i < n; i++) {
			#pragma unroll
			for (int j = 0; j < 256; j += 128) rows[(i & 1) * 256 + j] = in[i] + j;
			#pragma unroll
			for (int j = 0; j < 256; j += 128) out[2 * i + j / 128] = rows[((i + n) & 1) * 256 + j];
		}
	}`))
	// Each of two columns has one write and one read, for two ports.
	equal(t, "the interval", r.task("flip", r.buffer(8), r.buffer(16), number(8)).loop().Interval, 1)
}
