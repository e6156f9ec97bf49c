package gpu_test

import "testing"

func TestAFenceTakesItsLatencyOrItsTurn(t *testing.T) {
	p := plainGPU()
	p.Fence.Latency, p.Fence.Interval = 500, 50
	r := newRig(t, p, `kernel void k(global float *out, uint rounds) {
		for (uint i = 0; i < rounds; i++) atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
	}`)
	near(t, "one wavefront", r.perRound(32, 32), 500, 0.04)
	near(t, "32 wavefronts", r.perRound(1024, 1024), 32*50, 0.02)
}

func TestGlobalLoadsCanConflictInTheBanks(t *testing.T) {
	p := plainGPU()
	p.LocalMemory.BanksGlobal, p.LocalMemory.SharesAddressUnit = true, true
	r := newRig(t, p, `kernel void k(global float *f, uint rounds, uint stride) {
		float sum = 0;
		for (uint i = 0; i < rounds; i++) sum += f[get_local_id(0) % 32 * stride + i];
		f[100000] = sum;
	}`)
	near(t, "all lanes in one bank", r.perRound(1024, 1024, 32), 32*32, 0.02)
	near(t, "in two banks", r.perRound(1024, 1024, 16), 32*16, 0.05)
}

func TestTwoStoresToOneBlockCanLeaveAsOne(t *testing.T) {
	for merges, want := range map[bool]int{false: 2, true: 1} {
		p := plainGPU()
		p.MergesStores = merges
		r := newRig(t, p, `kernel void k(global uint *p) { uint i = get_local_id(0); p[i] = i; p[i + 16] = 7; }`)
		r.cycles(16, 16)
		var words uint32
		for _, request := range r.port.requests {
			words |= request.Words
		}
		if len(r.port.requests) != want || words != 1<<32-1 {
			t.Errorf("merging %v: %d requests for the words %#x, want %d for all", merges, len(r.port.requests), words, want)
		}
	}
}
