package gpu_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"clsim/host"
)

const subGroups = `#pragma OPENCL EXTENSION cl_intel_subgroups : enable
#ifndef cl_intel_subgroups
#error no macro
#endif
%s kernel void shuffles(global uint *out) {
	uint id = get_global_id(0), lane = get_sub_group_local_id(), size = get_max_sub_group_size();
	out += 8 * id;
	out[0] = intel_sub_group_shuffle(id * id, size - 1 - lane);
	out[1] = intel_sub_group_shuffle_xor((float4)(0, 0, id, 0), size / 2).z;
	out[2] = intel_sub_group_shuffle_down(id, 1000 + id, min(size, 3u));
	out[3] = intel_sub_group_shuffle_up((ulong)(1000 + id) << 32, (ulong)id << 32, min(size, 3u)) >> 32;
	if (lane %% 2 == 0) out[4] = intel_sub_group_shuffle((double)id, (lane + 2) %% size);
	out[5] = sub_group_reduce_add(lane);
}
#define COPY(n, count) { uint at = count * (get_global_id(0) - get_sub_group_local_id()); \
	uint##n v = intel_sub_group_block_read##n(in + at); \
	intel_sub_group_block_write##n(out + at, v + 1); \
	out += count * get_global_size(0); \
	((global uint##n *)out)[get_global_id(0)] = v; \
	out += count * get_global_size(0); }
%[1]s kernel void blocks(global const uint *in, global uint *out) { COPY(8, 8) COPY(4, 4) COPY(2, 2) COPY(, 1) }`

func requiring(size int) string {
	return fmt.Sprintf("__attribute__((intel_reqd_sub_group_size(%d)))", size)
}

func expectWord(t *testing.T, what string, b *host.Buffer, i, want int) {
	t.Helper()
	if got := binary.LittleEndian.Uint32(b.Bytes()[4*i:]); got != uint32(want) {
		t.Fatalf("%s: word %d is %d, want %d", what, i, got, want)
	}
}

func TestShufflesAndBlocksFollowTheExtensionsFormulas(t *testing.T) {
	const items = 128
	for _, c := range []struct {
		preset, standard, attribute string
		size                        int
	}{
		{"hd4400", "CL1.2", requiring(8), 8}, {"hd4400", "CL3.0", requiring(16), 16}, {"r7-m260", "CL2.0", requiring(32), 32},
		{"r7-m260", "CL1.2", "", 64}, {"de5net", "CL1.2", "", 1},
	} {
		t.Run(fmt.Sprint(c.preset, "/", c.size), func(t *testing.T) {
			w, size := newWhole(t, c.preset, c.standard, fmt.Sprintf(subGroups, c.attribute)), c.size
			shuffled, in, copied := must(w.NewBuffer("shuffled", 32*items)), must(w.NewBuffer("in", 32*items)), must(w.NewBuffer("copied", 120*items))
			for i := range 8 * items {
				binary.LittleEndian.PutUint32(in.Bytes()[4*i:], uint32(i))
			}
			w.enqueue("shuffles", items, 64, shuffled)
			w.enqueue("blocks", items, 64, in, copied)
			if got := w.finish().Launches[0].WavefrontSize; size > 1 && got != size {
				t.Errorf("the result has wavefronts of %d", got)
			}
			for id := range items {
				lane, first, delta := id%size, id-id%size, min(size, 3)
				mirror, down, up, even := first+size-1-lane, id+delta, id-delta, 0
				if lane+delta >= size {
					down += 1000 - size
				}
				if lane < delta {
					up += 1000 + size
				}
				if lane%2 == 0 {
					even = first + (lane+2)%size
				}
				for i, want := range []int{mirror * mirror, id ^ size/2, down, up, even, size * (size - 1) / 2} {
					expectWord(t, "shuffle", shuffled, 8*id+i, want)
				}
				for count, base := 8, 0; count > 0; count, base = count/2, base+2*count*items {
					for i := range count {
						expectWord(t, "block write", copied, base+count*id+i, count*id+i+1)
						expectWord(t, "block read", copied, base+count*(items+id)+i, count*first+lane+i*size)
					}
				}
			}
		})
	}
}

func TestASubGroupSizeThatTheDeviceCannotGiveIsAnError(t *testing.T) {
	for preset, want := range map[string]string{"hd4400": "must be 8, 16, 32 or 64", "de5net": "needs sub-groups of 4 work-items"} {
		w := newWhole(t, preset, "CL1.2", requiring(4)+"kernel void k(global uint *out) { *out = intel_sub_group_shuffle(*out, 1); }")
		_, err := must(w.NewQueue("")).Enqueue(host.Launch{Kernel: must(w.program.Kernel("k")), Args: []host.Arg{must(w.NewBuffer("out", 4))}})
		if err == nil {
			err = w.Finish(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", preset, err)
		}
	}
}

func TestAShuffleAfterAShallowChannelNeedsABarrier(t *testing.T) {
	const source = `kernel void source(global uint *data) { for (uint i = 0; i < 32; i++) put(a, i + data[99 + i]); for (uint i = 0; i < 32; i++) data[i] = get(b); }
	kernel void sink(global uint *data) { uint x = get(a); %s put(b, intel_sub_group_shuffle_xor(x, 31)); }`
	n := newNetwork(t, wideGPU(), placements[4], 20, fmt.Sprintf(source, "sub_group_barrier(0);"))
	n.run(n.kernel("sink", 32, 32), n.kernel("source", 1, 1))
	n.expect(32, func(i int) int { return 31 - i })

	n = newNetwork(t, wideGPU(), placements[4], 20, fmt.Sprintf(source, ""))
	if _, fault := n.try(n.kernel("sink", 32, 32), n.kernel("source", 1, 1)); fault == nil || !strings.Contains(fault.Error(), "put a sub_group_barrier first") {
		t.Errorf("without one: %v", fault)
	}
}
